// Named arguments and bindings.
#pragma once
#include <api/dataflow/dfb_binding_token.h>
#include <api/dataflow/semaphore_binding_token.h>
#include <api/debug/assert.h>
#include <api/tensor/tensor_accessor_args.h>

#define TT_KERNEL static

// tt-metal's host gives a scratchpad's size, and its address in a common argument. A job gives a circular buffer.
struct ScratchpadBindingToken {
    uint32_t index, bytes = 0;
    binding_details::LLKMetadata tiles = {};
};

namespace experimental
{
template <class T>
struct CtaVal {
    T value;
};

template <class T>
struct RtaArg {
    uint32_t byte_offset;
};

template <class T>
struct CrtaArg {
    uint32_t byte_offset;
};

template <class T>
constexpr T get_arg(CtaVal<T> arg)
{
    return arg.value;
}

template <class T>
TTGRID_INLINE T get_arg(RtaArg<T> arg)
{
    return get_arg_val<T>(arg.byte_offset / 4);
}

template <class T>
TTGRID_INLINE T get_arg(CrtaArg<T> arg)
{
    return get_common_arg_val<T>(arg.byte_offset / 4);
}
} // namespace experimental

#ifndef TTGRID_GENERATED
#define TTGRID_LOOKS_UP_TOKENS
#define TTGRID_SEM_TOKEN(name, id)                                                                                     \
    SemaphoreBindingToken name { id }
#define TTGRID_SCRATCH_TOKEN(name, cb)                                                                                 \
    constexpr ScratchpadBindingToken name { cb }
#include <ttgrid_cxx/job_bindings.h>
#elif defined(TTGRID_COMPUTE)
#include <api/compute/common.h>
#endif

// A kernel with bindings has their classes without including them.
#ifdef TTGRID_HAS_BINDINGS
#include <api/dataflow/dataflow_buffer.h>
#include <api/scratchpad.h>
#ifndef TTGRID_COMPUTE
#include <api/semaphore.h>
#endif
#endif
