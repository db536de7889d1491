// Named arguments and bindings. The builder makes TTGRID_BINDINGS from the kernel's named compile-time arguments.
#pragma once
#include <api/dataflow/dfb_binding_token.h>
#include <api/dataflow/semaphore_binding_token.h>
#include <api/debug/assert.h>
#include <api/tensor/tensor_accessor_args.h>

#define TT_KERNEL static

struct ScratchpadBindingToken {
    uint32_t cb;
};

namespace ttgrid
{
template <uint32_t index>
using BoundTensor = tensor_accessor::TensorBindingToken<accessor_position<index, 0>(), 4 * index>;
template <uint32_t... index>
using BoundTensors = std::tuple<BoundTensor<index>...>;
} // namespace ttgrid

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

// tensor::get_token_if_present<"name">() and its kin point to a binding, or are null. Only C++20 can spell that.
// clang-format off
#if __cplusplus >= 202002
namespace ttgrid
{
template <size_t length>
struct Literal {
    char text[length] = {};
    constexpr Literal(const char (&letters)[length]) { for (size_t i = 0; i < length; i++) text[i] = letters[i]; }
};
} // namespace ttgrid

#define TTGRID_LOOK_UP_IN(space, Absent)                                                                               \
    namespace space {                                                                                                  \
    template <ttgrid::Literal> constexpr const Absent *ttgrid_token = nullptr;                                         \
    template <ttgrid::Literal name> constexpr auto get_token_if_present() { return ttgrid_token<name>; }               \
    }
TTGRID_LOOK_UP_IN(dfb, DFBBindingToken<>)
TTGRID_LOOK_UP_IN(scratch, ScratchpadBindingToken)
TTGRID_LOOK_UP_IN(sem, SemaphoreBindingToken)
TTGRID_LOOK_UP_IN(tensor, tensor_accessor::NullTensorBindingToken)
#define TTGRID_PUBLISH(name) template <> constexpr auto ttgrid_token<#name> = &name;
#else
#define TTGRID_PUBLISH(name)
#endif

#define TTGRID_BIND_cta(name, value) namespace args { constexpr experimental::CtaVal<uint32_t> name{value}; }
#define TTGRID_BIND_rta(name, index) namespace args { constexpr experimental::RtaArg<uint32_t> name{4 * index}; }
#define TTGRID_BIND_crta(name, index) namespace args { constexpr experimental::CrtaArg<uint32_t> name{4 * index}; }
#define TTGRID_BIND(space, Token, name, ...) namespace space { constexpr Token name{__VA_ARGS__}; TTGRID_PUBLISH(name) }
#define TTGRID_BIND_dfb(name, cb) TTGRID_BIND(dfb, DFBBindingToken<>, name, cb)
#define TTGRID_BIND_sem(name, id) TTGRID_BIND(sem, SemaphoreBindingToken, name, id)
#define TTGRID_BIND_scratch(name, cb) TTGRID_BIND(scratch, ScratchpadBindingToken, name, cb)
#define TTGRID_BIND_tensor(name, index)                                                                                \
    namespace tensor { using name##_t = ttgrid::BoundTensor<index>; }                                                  \
    TTGRID_BIND(tensor, name##_t, name)
#define TTGRID_BIND_tensors(name, ...) namespace tensor { constexpr ttgrid::BoundTensors<__VA_ARGS__> name; }

namespace args {}
TTGRID_BINDINGS
// clang-format on

// Unnamed arguments follow the named ones.

TTGRID_INLINE uint32_t get_vararg(uint32_t index) { return get_arg_val<uint32_t>(TTGRID_NAMED_RTAS + index); }

TTGRID_INLINE uint32_t get_common_vararg(uint32_t index)
{
    return get_common_arg_val<uint32_t>(TTGRID_NAMED_CRTAS + index);
}

namespace ttgrid
{
constexpr uint32_t first_compile_time_vararg = accessor_position<TTGRID_BOUND_TENSORS, 0>();
}

constexpr uint32_t get_num_compile_time_varargs()
{
    return kernel_compile_time_args.size() - ttgrid::first_compile_time_vararg;
}

template <uint32_t index>
constexpr uint32_t get_compile_time_vararg()
{
    return get_ct_arg<ttgrid::first_compile_time_vararg + index>();
}

TTGRID_INLINE constexpr uint32_t get_compile_time_vararg(uint32_t index)
{
    ASSERT(index < get_num_compile_time_varargs());
    return kernel_compile_time_args[ttgrid::first_compile_time_vararg + index];
}

// A kernel with bindings has their classes without including them.
#ifdef TTGRID_HAS_BINDINGS
#include <api/dataflow/dataflow_buffer.h>
#include <api/scratchpad.h>
#ifndef TTGRID_COMPUTE
#include <api/semaphore.h>
#endif
#endif
