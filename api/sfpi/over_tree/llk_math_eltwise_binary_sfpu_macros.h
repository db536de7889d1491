#pragma once
#include_next <llk_math_eltwise_binary_sfpu_macros.h>
#include <ttgrid_sfpi/calls.h>

TTGRID_ENCLOSE_INIT(llk_math_eltwise_binary_sfpu_init)
#define llk_math_eltwise_binary_sfpu_init TTGRID_THIS_INIT(llk_math_eltwise_binary_sfpu_init)

// gcd_tile names a template whose parameters have defaults, which only gcc takes for a function.
#undef SFPU_BINARY_CALL_NO_TEMPLATE_ARGS
#define SFPU_BINARY_CALL_NO_TEMPLATE_ARGS(sync, wide, function, ...)                                                   \
    _llk_math_eltwise_binary_sfpu_params_([](auto &&...arguments) { ::ckernel::sfpu::function(arguments...); },        \
                                          __VA_ARGS__)
