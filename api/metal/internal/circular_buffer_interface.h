// A thread's own pointers into its circular buffers.
#pragma once
#include <tensix_types.h>

using LocalCBInterface = ttk_cb_interface;

TTGRID_INLINE LocalCBInterface &get_local_cb_interface(uint32_t cb) { return *ttk_cb_pointers(cb); }

#define CIRCULAR_BUFFER_COMPUTE_ADDR_SHIFT 4
#ifdef TTGRID_COMPUTE
constexpr uint32_t cb_addr_shift = CIRCULAR_BUFFER_COMPUTE_ADDR_SHIFT;
#else
constexpr uint32_t cb_addr_shift = 0;
#endif
