// Blackhole's puts an attribute before a lambda's parameters, where clang takes none.
#pragma once
#include <ckernel_sfpu_recip.h>
#include <cmath_common.h>
#include <sfpu/ckernel_sfpu_converter.h>
#include <sfpu/ckernel_sfpu_polyval.h>

#define __attribute__(attributes)
#include_next <ckernel_sfpu_polygamma.h>
#undef __attribute__
