#pragma once
#include_next <llk_math_eltwise_unary_sfpu_macros.h>
#include <ttgrid_sfpi/calls.h>

TTGRID_ENCLOSE_INIT(llk_math_eltwise_unary_sfpu_init)
#define llk_math_eltwise_unary_sfpu_init TTGRID_THIS_INIT(llk_math_eltwise_unary_sfpu_init)
