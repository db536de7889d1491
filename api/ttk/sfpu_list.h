/* The elementwise SFPU functions. Ids, C and C++ names and implementations all derive from here.
 *
 * A row is X(name, tiles, scalars, cycles, type, formula). `cycles` is a rough cost for each vector of 32 values. The
 * formula sees the DST operands as x, y and z, the scalar arguments as a, b and c, and the chip's kind of multiply-add
 * as mad. The type says how their bits are read and how the result is stored. Words that libm does not have are defined
 * in chip/sfpu/. Every row needs a reference in tests/compute/sfpu_references.c. */
#pragma once

/* clang-format off */

/* Called as name(dst, scalars...) with one tile, and as name(dst0, dst1, ..., dst_out, scalars...) with more. */
#define TTK_SFPU_REGULAR(X) \
    X(abs_tile,                     1, 0,   4, FLOAT,  fabs(x)) \
    X(negative_tile,                1, 0,   4, FLOAT,  -x) \
    X(sign_tile,                    1, 0,   8, FLOAT,  x > 0 ? 1 : x < 0 ? -1 : 0) \
    X(signbit_tile,                 1, 0,   5, FLOAT,  copysign(1, x) < 0) \
    X(square_tile,                  1, 0,   8, FLOAT,  x * x) \
    X(sqrt_tile,                    1, 0,  31, FLOAT,  sqrt(x)) \
    X(rsqrt_tile,                   1, 0,  30, FLOAT,  1 / sqrt(x)) \
    X(recip_tile,                   1, 0,  17, FLOAT,  1 / x) \
    X(exp2_tile,                    1, 0,  28, FLOAT,  exp(x * M_LN2)) \
    X(expm1_tile,                   1, 0,  42, FLOAT,  expm1(x)) \
    X(log_tile,                     1, 0,  29, FLOAT,  log(x)) \
    X(log1p_tile,                   1, 0,  30, FLOAT,  log1p(x)) \
    X(sin_tile,                     1, 0,  29, FLOAT,  sin(x)) \
    X(cos_tile,                     1, 0,  36, FLOAT,  cos(x)) \
    X(tan_tile,                     1, 0,  49, FLOAT,  sin(x) / cos(x)) \
    X(asin_tile,                    1, 0,  68, FLOAT,  atan2(x, sqrt(1 - x * x))) \
    X(acos_tile,                    1, 0,  71, FLOAT,  atan2(sqrt(1 - x * x), x)) \
    X(atan_tile,                    1, 0,  49, FLOAT,  atan2(x, 1)) \
    X(sinh_tile,                    1, 0,  50, FLOAT,  (expm1(x) - expm1(-x)) / 2) \
    X(cosh_tile,                    1, 0,  43, FLOAT,  (exp(x) + exp(-x)) / 2) \
    X(asinh_tile,                   1, 0,  29, FLOAT,  asinh(x)) \
    X(acosh_tile,                   1, 0,  39, FLOAT,  log(x + sqrt(x - 1) * sqrt(x + 1))) \
    X(atanh_tile,                   1, 0,  35, FLOAT,  (log1p(x) - log1p(-x)) / 2) \
    X(erf_tile,                     1, 0,  54, FLOAT,  erf(x)) \
    X(erfc_tile,                    1, 0,  88, FLOAT,  erfc(x)) \
    X(erfinv_tile,                  1, 0,  85, FLOAT,  erfinv(x)) \
    X(i0_tile,                      1, 0,  35, FLOAT,  bessel_i(0, x)) \
    X(i1_tile,                      1, 0,  35, FLOAT,  bessel_i(1, x)) \
    X(digamma_tile,                 1, 0,  55, FLOAT,  digamma(x)) \
    X(lgamma_stirling_tile,         1, 0,  55, FLOAT,  fabs(x) < 1e-8 ? 0.5772156649 * x : lgamma(x < 0.5 ? 1 - x : x)) \
    X(floor_tile,                   1, 0,  15, FLOAT,  floor(x)) \
    X(ceil_tile,                    1, 0,  15, FLOAT,  ceil(x)) \
    X(trunc_tile,                   1, 0,  11, FLOAT,  trunc(x)) \
    X(frac_tile,                    1, 0,  12, FLOAT,  x - trunc(x)) \
    X(relu_tile,                    1, 0,   7, FLOAT,  x < 0 ? 0 : x) \
    X(gelu_tanh_tile,               1, 0,  35, FLOAT,  gate(x, 1 / (1 + exp(-1.59576912160573 * x * (1 + .044715 * x * x))))) \
    X(gelu_derivative_tile,         1, 0,  65, FLOAT,  erfc(-x * M_SQRT1_2) / 2 + gate(x, exp(-x * x / 2) / sqrt(2 * M_PI))) \
    X(silu_tile,                    1, 0,  48, FLOAT,  gate(x, 1 / (1 + exp(-x)))) \
    X(mish_tile,                    1, 0,  55, FLOAT,  gate(x, tanh(log1p(exp(x))))) \
    X(hardsigmoid_tile,             1, 0,  10, FLOAT,  clamp(x / 6 + 0.5, 0, 1)) \
    X(softsign_tile,                1, 0,  23, FLOAT,  x / (1 + fabs(x))) \
    X(tanhshrink_tile,              1, 0,  35, FLOAT,  fabs(x) < 0.001 ? x * x * x * (5 - 2 * x * x) / 15 : x - tanh(x)) \
    X(tanh_derivative_tile,         1, 0,  35, FLOAT,  4 / (exp(2 * x) + 2 + exp(-2 * x))) \
    X(eqz_tile,                     1, 0,   8, FLOAT,  x == 0) \
    X(nez_tile,                     1, 0,   8, FLOAT,  x != 0) \
    X(ltz_tile,                     1, 0,   8, FLOAT,  x < 0) \
    X(lez_tile,                     1, 0,   8, FLOAT,  x <= 0) \
    X(gtz_tile,                     1, 0,   8, FLOAT,  x > 0) \
    X(gez_tile,                     1, 0,   8, FLOAT,  x >= 0) \
    X(logical_not_unary_tile,       1, 0,   5, FLOAT,  x == 0) \
    X(isinf_tile,                   1, 0,   5, FLOAT,  fabs(x) == INFINITY) \
    X(isposinf_tile,                1, 0,   5, FLOAT,  x == INFINITY) \
    X(isneginf_tile,                1, 0,   5, FLOAT,  x == -INFINITY) \
    X(isnan_tile,                   1, 0,   5, FLOAT,  isnan(x) != 0) \
    X(isfinite_tile,                1, 0,   5, FLOAT,  fabs(x) < INFINITY) \
    X(add_unary_tile,               1, 1,   6, FLOAT,  x + a) \
    X(sub_unary_tile,               1, 1,   6, FLOAT,  x - a) \
    X(mul_unary_tile,               1, 1,   6, FLOAT,  x * a) \
    X(div_unary_tile,               1, 1,   6, FLOAT,  x * a) \
    X(rsub_unary_tile,              1, 1,   6, FLOAT,  a - x) \
    X(rsub_tile,                    1, 1,   6, FLOAT,  a - x) \
    X(rpow_tile,                    1, 1,  91, FLOAT,  pow(a, x)) \
    X(log_with_base_tile,           1, 1,  30, FLOAT,  log(x) * a) \
    X(unary_max_tile,               1, 1,   5, FLOAT,  larger(x, a)) \
    X(unary_min_tile,               1, 1,   5, FLOAT,  smaller(x, a)) \
    X(relu_max_tile,                1, 1,   5, FLOAT,  larger(smaller(x, a), 0)) \
    X(relu_min_tile,                1, 1,   5, FLOAT,  larger(x, a)) \
    X(leaky_relu_tile,              1, 1,   9, FLOAT,  x < 0 ? x * a : x) \
    X(prelu_tile,                   1, 1,   9, FLOAT,  x < 0 ? x * a : x) \
    X(elu_tile,                     1, 1,  42, FLOAT,  x < 0 ? a * expm1(x) : x) \
    X(softshrink_tile,              1, 1,   5, FLOAT,  x > a ? x - a : x < -a ? x + a : 0) \
    X(hardshrink_tile,              1, 1,   5, FLOAT,  fabs(x) <= a ? 0 : x) \
    X(heaviside_tile,               1, 1,   5, FLOAT,  x < 0 ? 0 : x > 0 ? 1 : a) \
    X(unary_eq_tile,                1, 1,   5, FLOAT,  x == a) \
    X(unary_ne_tile,                1, 1,   5, FLOAT,  x != a) \
    X(unary_lt_tile,                1, 1,   5, FLOAT,  x < a) \
    X(unary_le_tile,                1, 1,   5, FLOAT,  x <= a) \
    X(unary_gt_tile,                1, 1,   5, FLOAT,  x > a) \
    X(unary_ge_tile,                1, 1,   5, FLOAT,  x >= a) \
    X(clamp_tile,                   1, 2,   5, FLOAT,  clamp(x, a, b)) \
    X(hardtanh_tile,                1, 2,   5, FLOAT,  clamp(x, a, b)) \
    X(threshold_tile,               1, 2,   5, FLOAT,  x <= a ? b : x) \
    X(celu_tile,                    1, 2,  42, FLOAT,  x < 0 ? a * expm1(x * b) : x) \
    X(selu_tile,                    1, 2,  42, FLOAT,  a * (x < 0 ? b * expm1(x) : x)) \
    X(xielu_tile,                   1, 2,  35, FLOAT,  x / 2 + (x > 0 ? a * x * x : b * (expm1(smaller(x, -1e-6)) - x))) \
    X(softcap_tile,                 1, 2,  25, FLOAT,  a * tanh(x * b)) \
    X(polygamma_tile,               1, 2, 105, FLOAT,  b * hurwitz_zeta(a + 1, x)) \
    X(softplus_tile,                1, 3,  36, FLOAT,  x * a > c ? x : b * (larger(x * a, 0) + log1p(exp(-fabs(x * a))))) \
    X(add_binary_tile,              2, 0,   6, FLOAT,  x + y) \
    X(sub_binary_tile,              2, 0,   6, FLOAT,  x - y) \
    X(mul_binary_tile,              2, 0,   6, FLOAT,  x * y) \
    X(div_binary_tile,              2, 0,  16, FLOAT,  x / y) \
    X(rsub_binary_tile,             2, 0,   6, FLOAT,  y - x) \
    X(power_binary_tile,            2, 0,  92, FLOAT,  pow(x, y)) \
    X(fmod_binary_tile,             2, 0,  36, FLOAT,  fmod(x, y)) \
    X(remainder_binary_tile,        2, 0,  36, FLOAT,  floor_mod(x, y)) \
    X(atan2_binary_tile,            2, 0,  26, FLOAT,  atan2(x, y)) \
    X(xlogy_binary_tile,            2, 0,  26, FLOAT,  x == 0 && !isnan(y) ? 0 : x * log(y)) \
    X(logaddexp_binary_tile,        2, 0,  66, FLOAT,  larger(x, y) + log1p(exp(-distance(x, y)))) \
    X(logaddexp2_binary_tile,       2, 0,  76, FLOAT,  larger(x, y) + log1p(exp(-distance(x, y) * M_LN2)) / M_LN2) \
    X(nextafter_binary_tile,        2, 0,   6, FLOAT,  step_towards(x, y, 1)) \
    X(nextafter_bf16_binary_tile,   2, 0,   6, FLOAT,  step_towards(x, y, 0x10000)) \
    X(binary_max_tile,              2, 0,   6, FLOAT,  larger(x, y)) \
    X(binary_min_tile,              2, 0,   6, FLOAT,  smaller(x, y)) \
    X(eq_binary_tile,               2, 0,   6, FLOAT,  x == y) \
    X(ne_binary_tile,               2, 0,   6, FLOAT,  x != y) \
    X(lt_binary_tile,               2, 0,   6, FLOAT,  x < y) \
    X(le_binary_tile,               2, 0,   6, FLOAT,  x <= y) \
    X(gt_binary_tile,               2, 0,   6, FLOAT,  x > y) \
    X(ge_binary_tile,               2, 0,   6, FLOAT,  x >= y) \
    X(logsigmoid_tile,              2, 0,  46, FLOAT,  x > 4 ? -y : smaller(x, 0) - log1p(exp(-fabs(x)))) \
    X(lgamma_stirling_float_tile,   2, 0,  56, FLOAT,  fabs(x) < 1e-8 ? 0.5772156649 * x : lgamma(x < 0.5 ? 1 - x : x)) \
    X(situ_glu_tile,                2, 0,  56, FLOAT,  4 * tanh(x / 4) / (1 + exp(-x)) * 25 * tanh(y / 25)) \
    X(clamped_silu_glu_tile,        2, 0,  36, FLOAT,  gate(smaller(x, 10), 1 / (1 + exp(-smaller(x, 10)))) * clamp(y, -10, 10)) \
    X(lgamma_adjusted_tile,         3, 0,  27, FLOAT,  z < 0.5 ? log(M_PI) - y - x : x) \
    X(lerp_tile,                    3, 0,   7, FLOAT,  x + z * (y - x)) \
    X(mac_tile,                     3, 0,   7, FLOAT,  x * y + z) \
    X(snake_beta_tile,              3, 0,  41, FLOAT,  x + sin_of_product(x, y) * sin_of_product(x, y) / z) \
    X(addcdiv_tile,                 3, 1,  17, FLOAT,  x + a * y / z) \
    X(identity_tile,                1, 0,   5, UINT,   x) \
    X(identity_tile_uint32,         1, 0,   5, UINT,   x) \
    X(abs_tile_int32,               1, 0,   5, INT,    x < 0 ? -x : x) \
    X(negative_tile_int32,          1, 0,   5, INT,    -x) \
    X(signbit_tile_int32,           1, 0,   5, INT,    x < 0) \
    X(relu_tile_int32,              1, 0,   5, INT,    x < 0 ? 0 : x) \
    X(bitwise_not_tile,             1, 0,   5, UINT,   ~x) \
    X(eqz_tile_int32,               1, 0,   5, INT,    x == 0) \
    X(eqz_tile_uint32,              1, 0,   5, UINT,   x == 0) \
    X(eqz_tile_uint16,              1, 0,   5, UINT16, x == 0) \
    X(nez_tile_int32,               1, 0,   5, INT,    x != 0) \
    X(nez_tile_uint32,              1, 0,   5, UINT,   x != 0) \
    X(nez_tile_uint16,              1, 0,   5, UINT16, x != 0) \
    X(ltz_tile_int32,               1, 0,   5, INT,    x < 0) \
    X(lez_tile_int32,               1, 0,   5, INT,    x <= 0) \
    X(gtz_tile_int32,               1, 0,   5, INT,    x > 0) \
    X(gez_tile_int32,               1, 0,   5, INT,    x >= 0) \
    X(logical_not_unary_tile_int32, 1, 0,   5, INT,    x == 0) \
    X(logical_not_unary_tile_uint32, 1, 0,   5, UINT,   x == 0) \
    X(logical_not_unary_tile_uint16, 1, 0,   5, UINT16, x == 0) \
    X(add_unary_tile_int32,         1, 1,   5, INT,    x + a) \
    X(sub_unary_tile_int32,         1, 1,   5, INT,    x - a) \
    X(rsub_unary_int32_tile,        1, 1,   5, INT,    a - x) \
    X(remainder_tile_uint32,        1, 1,   5, UINT,   a == 0 ? x : x % a) \
    X(bitwise_and_tile,             1, 1,   5, UINT,   x & a) \
    X(bitwise_or_tile,              1, 1,   5, UINT,   x | a) \
    X(bitwise_xor_tile,             1, 1,   5, UINT,   x ^ a) \
    X(left_shift_tile,              1, 1,   5, UINT,   a < 32 ? x << a : 0) \
    X(unary_max_int32_tile,         1, 1,   5, INT,    x > a ? x : a) \
    X(unary_max_uint32_tile,        1, 1,   5, UINT,   x > a ? x : a) \
    X(unary_min_int32_tile,         1, 1,   5, INT,    x < a ? x : a) \
    X(unary_min_uint32_tile,        1, 1,   5, UINT,   x < a ? x : a) \
    X(relu_max_tile_uint32,         1, 1,   5, UINT,   x < a ? x : a) \
    X(relu_max_tile_uint16,         1, 1,   5, UINT16, x < a ? x : a) \
    X(relu_min_tile_int32,          1, 1,   5, INT,    x > a ? x : a) \
    X(relu_min_tile_uint32,         1, 1,   5, UINT,   x > a ? x : a) \
    X(relu_min_tile_uint16,         1, 1,   5, UINT16, x > a ? x : a) \
    X(unary_eq_tile_int32,          1, 1,   5, INT,    x == a) \
    X(unary_ne_tile_int32,          1, 1,   5, INT,    x != a) \
    X(unary_lt_tile_int32,          1, 1,   5, INT,    x < a) \
    X(unary_le_tile_int32,          1, 1,   5, INT,    x <= a) \
    X(unary_gt_tile_int32,          1, 1,   5, INT,    x > a) \
    X(unary_ge_tile_int32,          1, 1,   5, INT,    x >= a) \
    X(clamp_tile_int32,             1, 2,   5, INT,    x > b || a > b ? b : x < a ? a : x) \
    X(add_int_tile,                 2, 0,   6, INT,    x + y) \
    X(sub_int_tile,                 2, 0,   6, INT,    x - y) \
    X(rsub_int_tile,                2, 0,   6, INT,    y - x) \
    X(mul_int_tile,                 2, 0,   6, INT,    x * y) \
    X(div_int32_trunc_tile,         2, 0,  16, INT,    y == 0 ? 0 : x / y) \
    X(div_int32_floor_tile,         2, 0,  46, INT,    y == 0 ? 0 : (x - floor_mod_int(x, y)) / y) \
    X(div_int32_tile,               2, 0,  16, INT_TO_FLOAT, (double)x / (double)y) \
    X(fmod_int32_tile,              2, 0,   6, INT,    y == 0 ? x : x % y) \
    X(remainder_int32_tile,         2, 0,  36, INT,    y == 0 ? x : floor_mod_int(x, y)) \
    X(remainder_uint32_tile,        2, 0,   6, UINT,   y == 0 ? x : x % y) \
    X(gcd_tile,                     2, 0, 156, INT,    gcd(x, y)) \
    X(lcm_tile,                     2, 0, 166, INT,    x == 0 ? 0 : llabs(x / gcd(x, y) * y)) \
    X(bitwise_and_binary_tile,      2, 0,   6, UINT,   x & y) \
    X(bitwise_or_binary_tile,       2, 0,   6, UINT,   x | y) \
    X(bitwise_xor_binary_tile,      2, 0,   6, UINT,   x ^ y) \
    X(binary_left_shift_tile,       2, 0,   6, UINT,   y < 32 ? x << y : 0) \
    X(binary_logical_right_shift_tile, 2, 0,   6, UINT,   y < 32 ? x >> y : 0) \
    X(binary_max_int32_tile,        2, 0,   6, INT,    x > y ? x : y) \
    X(binary_max_uint32_tile,       2, 0,   6, UINT,   x > y ? x : y) \
    X(binary_min_int32_tile,        2, 0,   6, INT,    x < y ? x : y) \
    X(binary_min_uint32_tile,       2, 0,   6, UINT,   x < y ? x : y) \
    X(eq_int_tile,                  2, 0,   6, INT,    x == y) \
    X(ne_int_tile,                  2, 0,   6, INT,    x != y) \
    X(lt_int32_tile,                2, 0,   6, INT,    x < y) \
    X(le_int32_tile,                2, 0,   6, INT,    x <= y) \
    X(gt_int32_tile,                2, 0,   6, INT,    x > y) \
    X(ge_int32_tile,                2, 0,   6, INT,    x >= y)

/* C calls these in the same way. C++ picks among them by a template argument, the generation or the last init. */
#define TTK_SFPU_VARIANTS(X) \
    X(power_tile,                   1, 1,  91, FLOAT,  pow(x, a)) \
    X(tanh_tile,                    1, 0,  20, FLOAT,  tanh(x)) \
    X(gelu_tile,                    1, 0,  75, FLOAT,  gate(x, erfc(-x * M_SQRT1_2) / 2)) \
    X(exp_approx_tile,              1, 1,   4, BITS,   approximate_exp(x, a, mad)) \
    X(exp_approx_unclamped_tile,    1, 1,   3, BITS,   approximate_exp_unclamped(x, a, mad)) \
    X(exp_approx_piecewise_tile,    1, 2,  14, BITS,   approximate_exp_piecewise(x, a, b == 0, mad)) \
    X(gelu_approx_tile,             1, 0,   5, BITS,   approximate_gelu(x, mad)) \
    X(sigmoid_approx_tile,          1, 0,   5, BITS,   approximate_sigmoid(x, mad)) \
    X(tanh_approx_tile,             1, 0,   4, BITS,   approximate_tanh(x, mad)) \
    X(tanh_approx_coarse_tile,      1, 0,   4, BITS,   approximate_tanh_coarsely(x, mad)) \
    X(cbrt_tile,                    1, 0,  29, FLOAT,  cbrt(x)) \
    X(relu_max_tile_int32,          1, 1,   5, INT,    x < 0 || a < 0 ? 0 : x < a ? x : a) \
    X(binary_right_shift_tile,      2, 0,   6, INT,    y >= 0 && y < 32 ? x >> y : 0) \
    X(rdiv_tile,                    1, 1,  15, FLOAT,  a / x) \
    X(rdiv_trunc_tile,              1, 1,  15, FLOAT,  trunc(a / x)) \
    X(rdiv_floor_tile,              1, 1,  15, FLOAT,  floor(a / x)) \
    X(fmod_tile,                    1, 1,  35, FLOAT,  fmod(x, a)) \
    X(remainder_tile,               1, 1,  35, FLOAT,  floor_mod(x, a)) \
    X(addcmul_tile,                 3, 1,   7, FLOAT,  x + a * y * z) \
    X(addcmul_tile_int,             3, 1,   7, UINT,   x + a * y * z) \
    X(isclose_binary_tile,          2, 3,   6, FLOAT,  is_close(x, y, a, b) || (c != 0 && isnan(x) && isnan(y))) \
    X(right_shift_tile,             1, 1,   5, INT,    x >> (a >= 0 && a < 32 ? a : 31)) \
    X(right_shift_tile_uint,        1, 1,   5, UINT,   x >> (a < 32 ? a : 31)) \
    X(binary_right_shift_tile_uint, 2, 0,   6, UINT,   x >> (y < 32 ? y : 31)) \
    X(lt_uint_tile,                 2, 0,   6, UINT,   x < y) \
    X(le_uint_tile,                 2, 0,   6, UINT,   x <= y) \
    X(cast_float_to_int32,          1, 0,   5, FLOAT_TO_INT, fabs(x) < 0x1p31 ? trunc(x) : -0x1p31) \
    X(cast_float_to_uint32,         1, 0,   5, FLOAT_TO_INT, saturate(trunc(x), 0, 0xFFFFFFFF)) \
    X(cast_float_to_uint16,         1, 0,   5, FLOAT_TO_INT, saturate(round(x), 0, 0xFFFF)) \
    X(cast_float_to_uint8,          1, 0,  35, FLOAT_TO_INT, fabs(x) < 0x1p31 ? floor_mod(trunc(x), 256) : 0) \
    X(cast_float_to_bfloat16,       1, 0,   5, UINT,   nearest_bfloat16((uint32_t)x)) \
    X(cast_int32_to_float,          1, 0,   5, INT_TO_FLOAT, x) \
    X(cast_uint32_to_float,         1, 0,   5, INT_TO_FLOAT, x & 0xFFFFFFFF) \
    X(quant_tile,                   2, 1,   6, FLOAT_TO_INT, saturate(round(x * y + a), -127, 127)) \
    X(quant_uint8_tile,             2, 1,   6, FLOAT_TO_INT, to_uint8(x * y + a)) \
    X(quant_int8_tile,              2, 1,   6, FLOAT_TO_INT, to_int8(x * y + a)) \
    X(requant_tile,                 2, 2,   6, INT,    saturate(round((double)(x ^ b) * as_float(y) + as_float(a)), -127, 127)) \
    X(requant_uint8_tile,           2, 2,   6, INT,    to_uint8((double)(x ^ b) * as_float(y) + as_float(a))) \
    X(requant_int8_tile,            2, 2,   6, INT,    to_int8((double)(x ^ b) * as_float(y) + as_float(a))) \
    X(dequant_tile,                 2, 2,   6, INT_TO_FLOAT, ((double)(x ^ b) + as_float(a)) * as_float(y))

/* Those whose calls follow no rule. Each API layer spells them out. */
#define TTK_SFPU_IRREGULAR(X) \
    X(exp_tile,                     1, 1,  21, FLOAT,  exp(x * a)) \
    X(sigmoid_tile,                 1, 0,  46, FLOAT,  1 / (1 + exp(-x))) \
    X(hardmish_tile,                1, 2,   5, FLOAT,  gate(x, clamp(x * a + b, 0, 1))) \
    X(power_iterative_tile,         1, 1,  45, FLOAT,  pow(x, a)) \
    X(round_tile,                   1, 1,  55, FLOAT,  nearbyint(x * pow(10, a)) / pow(10, a)) \
    X(fill_tile,                    0, 1,   4, FLOAT,  a) \
    X(fill_tile_int,                0, 1,   4, UINT,   a) \
    X(mask_tile,                    2, 0,   6, RAW,    y == 0 ? 0 : x) \
    X(mask_posinf_tile,             2, 0,   6, RAW,    y == 0 ? 0x7F800000 : x) \
    X(mask_tile_int,                2, 0,   6, UINT,   y == 0 ? 0 : x) \
    X(where_tile,                   3, 0,   7, UINT,   x != 0 ? y : z) \
    X(copy_dest_values,             1, 0,   5, UINT,   x)

/* clang-format on */

#define TTK_SFPU_FUNCTIONS(X) TTK_SFPU_REGULAR(X) TTK_SFPU_VARIANTS(X) TTK_SFPU_IRREGULAR(X)

#define TTK_SFPU_ID(name, ...) TTK_SFPU_##name,
enum ttk_sfpu_function { TTK_SFPU_FUNCTIONS(TTK_SFPU_ID) TTK_SFPU_FUNCTION_COUNT };
#undef TTK_SFPU_ID

/* For the API layers: TTK_SFPU_CALL(F, name, tiles, scalars) is F(name, (parameters), the operands of ttk_sfpu). */
#define TTK_SFPU_CALL(F, name, tiles, scalars) TTK_SFPU_CALL_##tiles##_##scalars(F, name)
#define TTK_SFPU_CALL_1_0(F, name) F(name, (uint32_t dst), dst, dst, 0, 0, 0, 0, 0)
#define TTK_SFPU_CALL_1_1(F, name) F(name, (uint32_t dst, uint32_t a), dst, dst, 0, 0, a, 0, 0)
#define TTK_SFPU_CALL_1_2(F, name) F(name, (uint32_t dst, uint32_t a, uint32_t b), dst, dst, 0, 0, a, b, 0)
#define TTK_SFPU_CALL_1_3(F, name) F(name, (uint32_t dst, uint32_t a, uint32_t b, uint32_t c), dst, dst, 0, 0, a, b, c)
#define TTK_SFPU_CALL_2_0(F, name) F(name, (uint32_t x, uint32_t y, uint32_t out), out, x, y, 0, 0, 0, 0)
#define TTK_SFPU_CALL_2_1(F, name) F(name, (uint32_t x, uint32_t y, uint32_t out, uint32_t a), out, x, y, 0, a, 0, 0)
#define TTK_SFPU_CALL_2_2(F, name)                                                                                     \
    F(name, (uint32_t x, uint32_t y, uint32_t out, uint32_t a, uint32_t b), out, x, y, 0, a, b, 0)
#define TTK_SFPU_CALL_2_3(F, name)                                                                                     \
    F(name, (uint32_t x, uint32_t y, uint32_t out, uint32_t a, uint32_t b, uint32_t c), out, x, y, 0, a, b, c)
#define TTK_SFPU_CALL_3_0(F, name) F(name, (uint32_t x, uint32_t y, uint32_t z, uint32_t out), out, x, y, z, 0, 0, 0)
#define TTK_SFPU_CALL_3_1(F, name)                                                                                     \
    F(name, (uint32_t x, uint32_t y, uint32_t z, uint32_t out, uint32_t a), out, x, y, z, a, 0, 0)
