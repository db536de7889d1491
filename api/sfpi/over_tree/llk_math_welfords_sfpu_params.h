#pragma once
#include_next <llk_math_welfords_sfpu_params.h>
#include <ttgrid_sfpi/calls.h>

TTGRID_ENCLOSE_FUNCTION(_llk_math_welfords_sfpu_params_)
#define _llk_math_welfords_sfpu_params_(...) _llk_math_welfords_sfpu_params_(TTGRID_THIS_FUNCTION, __VA_ARGS__)
