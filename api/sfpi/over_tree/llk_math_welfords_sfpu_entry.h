// Its functions stand between the API's and the ones that are enclosed (ttgrid_sfpi/calls.h), so they must be inlined.
#pragma once
#include <llk_math_common_api.h>
#include <llk_math_welfords_sfpu.h>
#include <llk_math_welfords_sfpu_params.h>

#define inline inline __attribute__((always_inline))
#include_next <llk_math_welfords_sfpu_entry.h>
#undef inline
