// What tt-metal's host would generate, for a kernel of a job. The builder makes TTGRID_BINDINGS from its named
// compile-time arguments.
#pragma once

namespace ttgrid
{
template <uint32_t index>
constexpr uint32_t bound_accessor()
{
    if constexpr (index == 0)
        return 0;
    else
        return TensorAccessorArgs<bound_accessor<index - 1>()>::next_compile_time_args_offset();
}

template <uint32_t index>
using BoundTensor = tensor_accessor::TensorBindingToken<bound_accessor<index>(), 4 * index>;

// A tree's token of 0.81 wants the tensor's format, and takes "none" for an answer.
template <uint32_t index>
constexpr BoundTensor<index> bound_tensor()
{
    if constexpr (std::is_default_constructible_v<BoundTensor<index>>)
        return {};
    else
        return BoundTensor<index>({});
}

template <uint32_t... index>
constexpr std::tuple<BoundTensor<index>...> bound_tensors{bound_tensor<index>()...};
} // namespace ttgrid

// tensor::get_token_if_present<"name">() and its kin point to a binding, or are null.
// clang-format off
#ifdef TTGRID_LOOKS_UP_TOKENS
#include <internal/template_string.h>

#define TTGRID_LOOK_UP_IN(space, Absent)                                                                               \
    namespace space {                                                                                                  \
    template <::internal::TemplateString> constexpr const Absent *ttgrid_token = nullptr;                              \
    template <::internal::TemplateString name> constexpr auto get_token_if_present() { return ttgrid_token<name>; }    \
    }
TTGRID_LOOK_UP_IN(dfb, TTGRID_DFB_TOKEN)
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
#define TTGRID_BIND_dfb(name, cb) TTGRID_BIND(dfb, TTGRID_DFB_TOKEN, name, cb)
#define TTGRID_BIND_sem(name, id) namespace sem { constexpr TTGRID_SEM_TOKEN(name, id); TTGRID_PUBLISH(name) }
#define TTGRID_BIND_scratch(name, cb) namespace scratch { TTGRID_SCRATCH_TOKEN(name, cb); TTGRID_PUBLISH(name) }
#define TTGRID_BIND_tensor(name, index)                                                                                \
    namespace tensor { using name##_t = ttgrid::BoundTensor<index>; }                                                  \
    TTGRID_BIND(tensor, name##_t, name, ttgrid::bound_tensor<index>())
#define TTGRID_BIND_tensors(name, ...) namespace tensor { constexpr auto name = ttgrid::bound_tensors<__VA_ARGS__>; }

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
constexpr uint32_t first_compile_time_vararg = bound_accessor<TTGRID_BOUND_TENSORS>();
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
