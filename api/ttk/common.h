/* What the worker exports to every kernel. Kernels use it through ttgrid/ (C) or metal/ (C++), not directly. */
#pragma once
#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>

#ifdef __cplusplus
#define TTK_API extern "C" __attribute__((visibility("default")))
#else
#define TTK_API __attribute__((visibility("default")))
#endif

/* The worker takes a call's return address as its place in the user's source, so no layer may add a frame. Under
 * clang, a line that holds only such a call has no code to break at, unless the callee has no lines of its own. */
#if defined(__clang__) && !defined(__OPTIMIZE__)
#define TTK_NO_FRAME inline __attribute__((always_inline, nodebug))
#else
#define TTK_NO_FRAME inline __attribute__((always_inline))
#endif
#define TTK_INLINE static TTK_NO_FRAME

/* Fixed places in L1. */
enum { TTK_ZEROS_BASE = 0x10000, TTK_ZEROS_SIZE = 512, TTK_WALL_CLOCK = 0x10300 };

struct ttk_core {
    uint32_t logical_x, logical_y;
    uint32_t relative_x, relative_y; /* from the first of the kernel's cores */
    uint32_t noc_x, noc_y;
    uint32_t noc; /* the kernel's own */
    uint32_t dram_banks, l1_banks;
    uint32_t dram_alignment, max_packet_bytes;
};

TTK_API const struct ttk_core *ttk_this_core(void);

/* Reading an argument that was not given is arg-mismatch. Taking its address is not. */
TTK_API uint32_t ttk_arg(bool common, uint32_t index);
TTK_API uint32_t ttk_arg_address(bool common, uint32_t index);

/* For prebuilt kernels: count compile-time arguments from index on. */
TTK_API const uint32_t *ttk_compile_time_args(uint32_t index, uint32_t count);

/* Each processor has its own, and may write to it. It counts bytes in data movement, and 16-byte units in compute. */
struct ttk_cb_interface {
    uint32_t fifo_size, fifo_limit, fifo_page_size, fifo_num_pages;
    uint32_t fifo_rd_ptr, fifo_wr_ptr, fifo_wr_tile_ptr;
};

TTK_API struct ttk_cb_interface *ttk_cb_pointers(uint32_t cb);

/* A CB that is not declared on this core has format 255, whose tiles have 0 bytes. */
TTK_API uint32_t ttk_cb_format(uint32_t cb);
TTK_API uint32_t ttk_cb_tile_bytes(uint32_t cb);
TTK_API uint32_t ttk_cb_tile_height(uint32_t cb);

TTK_API uint32_t ttk_semaphore_address(uint32_t id);

/* Lets other threads run, and the router see this one's requests. It belongs in every loop that polls L1. */
TTK_API void ttk_yield(void);

/* Queues of words from each processor of a core to each other. */
enum ttk_processor { TTK_RISCV_0, TTK_RISCV_1, TTK_UNPACK, TTK_MATH, TTK_PACK };
TTK_API void ttk_mail_send(uint32_t to, uint32_t word);
TTK_API uint32_t ttk_mail_receive(uint32_t from);
/* Lets the other processors run first, so a loop may poll it. */
TTK_API bool ttk_mail_is_waiting(uint32_t from);

/* Text reaches the client a line at a time. */
TTK_API void ttk_print(const char *text, uint32_t length);
TTK_API void ttk_printf(const char *format, ...) __attribute__((format(printf, 1, 2)));

TTK_API void ttk_zone_begin(const char *name);
TTK_API void ttk_zone_end(void);

TTK_API void ttk_assert_failed(const char *condition) __attribute__((noreturn));
TTK_API void ttk_unsupported(const char *what) __attribute__((noreturn));

/* Every kernel module defines this. */
TTK_API void ttk_entry(void);
