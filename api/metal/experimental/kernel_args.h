// Named arguments and bindings.
#pragma once
#include <api/dataflow/dfb_binding_token.h>
#include <api/dataflow/semaphore_binding_token.h>
#include <api/debug/assert.h>
#include <api/tensor/tensor_accessor_args.h>

#define TT_KERNEL static

struct ScratchpadBindingToken {
    uint32_t cb;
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

#define TTGRID_LOOKS_UP_TOKENS
// clang-format off
#define TTGRID_SEM_TOKEN(name, id) SemaphoreBindingToken name{id}
#define TTGRID_SCRATCH_TOKEN(name, cb) constexpr ScratchpadBindingToken name{cb}
// clang-format on
#include <ttgrid_cxx/job_bindings.h>

// A kernel with bindings has their classes without including them.
#ifdef TTGRID_HAS_BINDINGS
#include <api/dataflow/dataflow_buffer.h>
#include <api/scratchpad.h>
#ifndef TTGRID_COMPUTE
#include <api/semaphore.h>
#endif
#endif
