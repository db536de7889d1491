/* The part of the C kernel API that data-movement and compute kernels share. Names and meanings are tt-metal's. */
#pragma once
#include "ttk/common.h"

/* Every kernel defines this. */
#ifndef TTK_ENTRY
#define TTK_ENTRY "ttk_entry"
#endif
void kernel_main(void) __asm__(TTK_ENTRY) __attribute__((visibility("default")));

enum DataFormat {
    DataFormat_Float32 = 0,
    DataFormat_Float16_b = 5,
    DataFormat_Bfp8_b = 6,
    DataFormat_Bfp4_b = 7,
    DataFormat_Int32 = 8,
    DataFormat_UInt16 = 9,
    DataFormat_UInt32 = 24,
    DataFormat_UInt8 = 30,
    DataFormat_Invalid = 255,
};

enum { TILE_HEIGHT = 32, TILE_WIDTH = 32, TILE_HW = 1024, FACE_HEIGHT = 16, FACE_WIDTH = 16, FACE_HW = 256 };
enum { MEM_ZEROS_BASE = TTK_ZEROS_BASE, MEM_ZEROS_SIZE = TTK_ZEROS_SIZE };

/* In C these are read at run time, so one module serves every configuration. */
TTK_INLINE uint32_t get_compile_time_arg_val(uint32_t index) { return *ttk_compile_time_args(index, 1); }

TTK_INLINE uint32_t get_arg_val(uint32_t index) { return ttk_arg(false, index); }
TTK_INLINE uint32_t get_common_arg_val(uint32_t index) { return ttk_arg(true, index); }
TTK_INLINE uint32_t get_arg_addr(uint32_t index) { return ttk_arg_address(false, index); }
TTK_INLINE uint32_t get_common_arg_addr(uint32_t index) { return ttk_arg_address(true, index); }

TTK_INLINE uint32_t get_absolute_logical_x(void) { return ttk_this_core()->logical_x; }
TTK_INLINE uint32_t get_absolute_logical_y(void) { return ttk_this_core()->logical_y; }
TTK_INLINE uint32_t get_relative_logical_x(void) { return ttk_this_core()->relative_x; }
TTK_INLINE uint32_t get_relative_logical_y(void) { return ttk_this_core()->relative_y; }

TTK_INLINE enum DataFormat get_dataformat(uint32_t cb) { return (enum DataFormat)ttk_cb_format(cb); }
TTK_INLINE uint32_t get_tile_size(uint32_t cb) { return ttk_cb_tile_bytes(cb); }
TTK_INLINE struct ttk_cb_interface *get_local_cb_interface(uint32_t cb) { return ttk_cb_pointers(cb); }

/* L1 is mapped at its real address. */
TTK_INLINE void *l1_pointer(uint32_t address) { return (void *)(uintptr_t)address; }
TTK_INLINE void invalidate_l1_cache(void) { ttk_yield(); }

#define DPRINTF(...) ttk_printf(__VA_ARGS__)
#define ASSERT(condition) ((condition) ? (void)0 : ttk_assert_failed(#condition))
