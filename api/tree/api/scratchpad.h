// The tree's header. It finds a scratchpad through a common argument; in a job, a circular buffer provides it.
#pragma once
#include <api/core_local_mem.h>
#include <experimental/kernel_args.h>

namespace ttgrid
{
constexpr uint32_t cb_start_arguments = 1 << 16; // past all real ones

template <class T>
TTGRID_INLINE T scratchpad_address(uint32_t argument)
{
    if (argument < cb_start_arguments)
        return get_common_arg_val<T>(argument);
    const LocalCBInterface &fifo = get_local_cb_interface(argument - cb_start_arguments);
    return (fifo.fifo_limit - fifo.fifo_size) << cb_addr_shift;
}
} // namespace ttgrid

TTGRID_BEGIN_INLINING
#define get_common_arg_val ::ttgrid::scratchpad_address
#include_next <api/scratchpad.h>
#undef get_common_arg_val
TTGRID_END_INLINING
