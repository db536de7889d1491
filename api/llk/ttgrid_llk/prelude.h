// What tt-metal's firmware gives a compute kernel before its first line. This is precompiled, so nothing in it may
// depend on the kernel's defines or descriptors.
#pragma once
#include <ckernel.h>

#include <ckernel_globals.h>
#include <ckernel_gpr_map.h>
#include <llk_param_structs.h>
#include <sanitizer/api.h>
#include <tensor_shape.h>
#include <ttgrid_llk/terms.h>
#include <ttgrid_llk/unmodelled.h>

#ifndef TRISC_UNPACK
#include <lltt.h>
#include <sfpi.h>
#endif
#ifdef TRISC_MATH
#include <llk_math_common.h>
#endif

using namespace ckernel;
