// The tree's headers that cost its own kernels the most time. They are precompiled for those kernels alone, since they
// would hide a missing include from a user's. Each is in every release, and needs no setting of the compute engine.
#pragma once
#include <api/dataflow/dataflow_buffer.h>

#include <api/dataflow/circular_buffer.h>
#include <api/tensor/tensor_binding_token.h>
#include <tt-metalium/constants.hpp>

#ifndef TTGRID_COMPUTE
#include <api/dataflow/endpoints.h>
#include <api/dataflow/noc_semaphore.h>
#include <api/tensor/noc_traits.h>
#else
#include <ckernel_debug.h>
#endif

#if defined(TRISC_MATH) || defined(TRISC_PACK)
#include <llk_math_eltwise_unary_sfpu_macros.h>

#include <ckernel_sfpu_exp.h>
#include <ckernel_sfpu_piecewise_rational.h>
#include <ckernel_sfpu_recip.h>
#include <ckernel_sfpu_relu.h>
#include <ckernel_sfpu_sigmoid.h>
#include <ckernel_sfpu_silu.h>
#include <ckernel_sfpu_tanh.h>
#endif

#ifdef TRISC_MATH
#include <llk_math_eltwise_binary_sfpu_macros.h>

#include <ckernel_sfpu_abs.h>
#include <ckernel_sfpu_add_top_row.h>
#include <ckernel_sfpu_alt_complex_rotate90.h>
#include <ckernel_sfpu_atan2.h>
#include <ckernel_sfpu_binary.h>
#include <ckernel_sfpu_binary_bitwise.h>
#include <ckernel_sfpu_binary_comp.h>
#include <ckernel_sfpu_binary_fmod.h>
#include <ckernel_sfpu_binary_max_min.h>
#include <ckernel_sfpu_binary_pow.h>
#include <ckernel_sfpu_binary_remainder.h>
#include <ckernel_sfpu_comp.h>
#include <ckernel_sfpu_conversions.h>
#include <ckernel_sfpu_copy_dest_values.h>
#include <ckernel_sfpu_div_int32.h>
#include <ckernel_sfpu_div_int32_floor.h>
#include <ckernel_sfpu_exp2.h>
#include <ckernel_sfpu_expm1.h>
#include <ckernel_sfpu_gcd.h>
#include <ckernel_sfpu_heaviside.h>
#include <ckernel_sfpu_isclose.h>
#include <ckernel_sfpu_lcm.h>
#include <ckernel_sfpu_log.h>
#include <ckernel_sfpu_log1p.h>
#include <ckernel_sfpu_mask.h>
#include <ckernel_sfpu_max_pool_indices.h>
#include <ckernel_sfpu_mul_int32.h>
#include <ckernel_sfpu_negative.h>
#include <ckernel_sfpu_quant.h>
#include <ckernel_sfpu_rdiv.h>
#include <ckernel_sfpu_reduce.h>
#include <ckernel_sfpu_rpow.h>
#include <ckernel_sfpu_rsqrt.h>
#include <ckernel_sfpu_rsub_int32.h>
#include <ckernel_sfpu_shift.h>
#include <ckernel_sfpu_sign.h>
#include <ckernel_sfpu_signbit.h>
#include <ckernel_sfpu_sqrt.h>
#include <ckernel_sfpu_square.h>
#include <ckernel_sfpu_tiled_prod.h>
#include <ckernel_sfpu_trigonometry.h>
#include <ckernel_sfpu_typecast.h>
#include <ckernel_sfpu_unary_comp.h>
#include <ckernel_sfpu_unary_max_min.h>
#include <ckernel_sfpu_unary_power.h>
#endif
