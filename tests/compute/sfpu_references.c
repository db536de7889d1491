/* Each function by its definition in PyTorch or tt-metal's documents, through libm. Nothing here may come from the
 * table's formulas, its types or chip/sfpu/. */
#include "tests/compute/sfpu_references.h"

#include <float.h>
#include <math.h>
#include <stdlib.h>

bool floats_are_near(uint32_t got, uint32_t want, uint32_t units)
{
    if (isnan(value_of(got)) || isnan(value_of(want)))
        return got == bits_of(NAN) && isnan(value_of(want));
    if (fabsf(value_of(got)) <= FLT_MIN && fabsf(value_of(want)) <= FLT_MIN)
        return true;
    return (got > want ? got - want : want - got) <= units;
}

bool sfpu_result_agrees(const struct sfpu_reference *reference, uint32_t got, uint32_t want, enum ttg_dst_format format)
{
    if (!reference->gives_float)
        return got == want;
    return ttg_dst_is_wide(format) ? floats_are_near(got, want, 0x400)
                                   : floats_are_near(got, want, 0x10000) && got << 16 == 0;
}

/* libm lacks these four. */

static double erfinv(double x)
{
    if (!(fabs(x) < 1))
        return fabs(x) == 1 ? x * INFINITY : NAN;
    double low = fabs(x) / 2;
    double high = fabs(x) * 5;
    for (int i = 0; i < 32; i++)
        *(erf((low + high) / 2) < fabs(x) ? &low : &high) = (low + high) / 2;
    return copysign(low, x);
}

/* Poisson's integral, by the midpoint rule. */
static double bessel_i(int order, double x)
{
    if (!(fabs(x) < 200))
        return isnan(x) ? x : order ? x * INFINITY : INFINITY;
    const int points = 8 + (int)fabs(x) / 2;
    double sum = 0;
    for (int i = 0; i < points; i++) {
        const double cosine = cos(M_PI * (i + 0.5) / points);
        sum += cosh(x * cosine) * (order ? x * (1 - cosine * cosine) : 1);
    }
    return sum / points;
}

static double digamma(double x)
{
    if (x <= 0)
        return x == floor(x) ? NAN : digamma(1 - x) - M_PI / tan(M_PI * remainder(x, 1));
    if (isinf(x))
        return x;
    const long double step = x * 1e-5L;
    return (double)((lgammal(x + step) - lgammal(x - step)) / (2 * step));
}

/* Term by term, with the midpoint rule's integral for the rest. From far below zero the sum starts 300 terms back,
 * and the integral has the terms before those. */
static double hurwitz_zeta(double s, double x)
{
    enum { TERMS = 300 };
    if (!(s >= 2) || s != floor(s) || isnan(x) || (x <= 0 && x == floor(x)))
        return NAN;
    double sum = 0;
    if (x < -TERMS) {
        const double start = x - floor(x) - TERMS;
        sum = (pow(x - 0.5, 1 - s) - pow(start - 0.5, 1 - s)) / (s - 1);
        x = start;
    }
    for (int k = 0; k < 2 * TERMS; k++)
        sum += pow(x + k, -s);
    return sum + pow(x + 2 * TERMS - 0.5, 1 - s) / (s - 1);
}

static double maximum(double x, double y) { return isunordered(x, y) ? NAN : fmax(x, y); }
static double minimum(double x, double y) { return -maximum(-x, -y); }
static double logistic(double x) { return x < 0 ? exp(x) / (exp(x) + 1) : (1 + tanh(x / 2)) / 2; }
static double softplus(double x) { return x > 40 ? x : (double)log1pl(expl(x)); }
static double normal_cdf(double x) { return x < 0 ? erfc(fabs(x) / sqrt(2)) / 2 : (1 + erf(x / sqrt(2))) / 2; }
static double python_mod(double x, double y) { return fmod(x, y) * y < 0 ? fmod(x, y) + y : fmod(x, y); }
static double normal(double x) { return fabs(x) < FLT_MIN ? copysign(0, x) : x; }
static double float_in(int64_t word) { return normal(value_of((uint32_t)word)); }

/* An activation x * weight(x) tends to 0 at minus infinity. */
static double weighted(double x, double weight) { return x == -INFINITY ? 0 : x * weight; }

/* Near 0, where 1 - x would round, by its slope. */
static double reflected_lgamma(double x)
{
    return fabs(x) < 1e-12 ? -digamma(1) * x : (double)lgammal(0.5L + fabsl(x - 0.5L));
}

static double log_of_sum(double x, double y, double base)
{
    if (isunordered(x, y) || isinf(x) || isinf(y))
        return maximum(x, y);
    return fmax(x, y) + (double)(log1pl(powl(base, (long double)fmin(x, y) - fmax(x, y))) / logl(base));
}

static double next_bfloat16(double x, double y)
{
    if (isunordered(x, y) || x == y)
        return isnan(x) ? x : y;
    const uint32_t one_step = bits_of(nextafterf((float)x, (float)y)) - bits_of((float)x);
    return x == 0 ? 0 : value_of(bits_of((float)x) + (one_step << 16));
}

static double nearest_bfloat16(double x)
{
    int exponent = 0;
    const double fraction = frexp(x, &exponent);
    return ldexp(nearbyint(fraction * 256), exponent - 8);
}

static int64_t greatest_divisor(int64_t x, int64_t y) { return y ? greatest_divisor(y, x % y) : llabs(x); }
static int64_t floor_quotient(int64_t x, int64_t y) { return (int64_t)floorl((long double)x / y); }
static int64_t halved(int64_t x, int64_t times) { return (int64_t)floor(ldexp((double)x, -(int)times)); }
static int64_t larger(int64_t x, int64_t y) { return (x + y + llabs(x - y)) / 2; }
static int64_t smaller(int64_t x, int64_t y) { return x + y - larger(x, y); }

/* The nearest integer within bounds, ties away from zero. A NaN gives the lower. */
static int64_t within(double x, double low, double high) { return llround(fmin(fmax(x, low), high)); }
static int64_t signed_byte(double x) { return (uint8_t)(within(x + 128, 0, 255) - 128); }

/* Linear between the powers of two. */
static double rough_exp2(double x) { return ldexp(1 + x - floor(x), (int)floor(x)); }
static double fast_exp(double x, double scale)
{
    return rough_exp2(roundf(fmaf((float)x, (float)(256 / M_LN2) * (float)scale, 32500.818F)) / 256 - 127);
}

/* tt-metal's tables, which the chip keeps in float16. */
static double half_precision(double x) { return x == 0 ? 0 : ldexp(round(ldexp(x, 10 - ilogb(x))), ilogb(x) - 10); }
static double six_lines(double x, const double lines[6][2])
{
    const double *line = lines[fabs(x) < 2 ? (int)(2 * fabs(x)) : fabs(x) < 3 ? 4 : 5];
    return (float)(half_precision(line[0]) * fabs(x) + half_precision(line[1]));
}
static const double gelu_lines[6][2] = {{0.1928, -0.00010443}, {0.4939, -0.1604}, {0.6188, -0.2795},
                                        {0.6099, -0.2635},     {0.5402, -0.1194}, {0.5, 0}};
static const double tanh_lines[6][2] = {{0.9619, 0},       {0.5762, 0.19287}, {0.2871, 0.4819},
                                        {0.09644, 0.7681}, {0.03906, 0.8828}, {0, 1}};

/* REAL has floats for operands and result. INT, UINT and UINT16 have integers of that type, and a result that wraps.
 * TO_INT has float operands, and FROM_INT and FROM_UINT a float result. The operands are x, y and z, and the scalars
 * a, b and c. Within an expression, ONLY(condition, value) limits the domain. */
/* clang-format off */
#define REFERENCES \
    REAL(abs_tile, signbit(x) ? -x : x) \
    REAL(negative_tile, 0 - x) \
    REAL(sign_tile, isgreater(x, 0) - isless(x, 0)) \
    REAL(signbit_tile, signbit(x) != 0) \
    REAL(square_tile, pow(x, 2)) \
    REAL(sqrt_tile, x < 0 ? NAN : pow(x, 0.5)) \
    REAL(rsqrt_tile, x < 0 ? NAN : copysign(pow(x, -0.5), x)) \
    REAL(recip_tile, pow(x, -1)) \
    REAL(cbrt_tile, cbrt(x)) \
    REAL(exp_tile, exp(a * x)) \
    REAL(exp2_tile, exp2(x)) \
    REAL(expm1_tile, expm1(x)) \
    REAL(log_tile, log(x)) \
    REAL(log1p_tile, log1p(x)) \
    REAL(log_with_base_tile, log2(x) * M_LN2 * a) \
    REAL(sin_tile, sin(x)) \
    REAL(cos_tile, cos(x)) \
    REAL(tan_tile, tan(x)) \
    REAL(asin_tile, asin(x)) \
    REAL(acos_tile, acos(x)) \
    REAL(atan_tile, atan(x)) \
    REAL(sinh_tile, sinh(x)) \
    REAL(cosh_tile, cosh(x)) \
    REAL(tanh_tile, tanh(x)) \
    REAL(asinh_tile, asinh(x)) \
    REAL(acosh_tile, acosh(x)) \
    REAL(atanh_tile, atanh(x)) \
    REAL(erf_tile, erf(x)) \
    REAL(erfc_tile, erfc(x)) \
    REAL(erfinv_tile, erfinv(x)) \
    REAL(i0_tile, bessel_i(0, x)) \
    REAL(i1_tile, bessel_i(1, x)) \
    REAL(digamma_tile, digamma(x)) \
    REAL(polygamma_tile, hurwitz_zeta(1 + a, x) * b) \
    REAL(lgamma_stirling_tile, reflected_lgamma(x)) \
    REAL(lgamma_stirling_float_tile, reflected_lgamma(x)) \
    REAL(lgamma_adjusted_tile, isless(z, 0.5) ? 1.1447298858494002 - y - x : x) \
    REAL(floor_tile, -ceil(-x)) \
    REAL(ceil_tile, -floor(-x)) \
    REAL(trunc_tile, copysign(floor(fabs(x)), x)) \
    REAL(frac_tile, fmod(x, 1)) \
    REAL(round_tile, ONLY(a == rint(a), rint(x * exp10(a)) * exp10(-a))) \
    \
    REAL(relu_tile, maximum(0, x)) \
    REAL(relu_max_tile, maximum(0, minimum(a, x))) \
    REAL(relu_min_tile, maximum(a, x)) \
    REAL(leaky_relu_tile, maximum(0, x) + a * minimum(0, x)) \
    REAL(prelu_tile, maximum(0, x) + a * minimum(0, x)) \
    REAL(elu_tile, maximum(0, x) + a * expm1(minimum(0, x))) \
    REAL(celu_tile, maximum(0, x) + a * expm1(b * minimum(0, x))) \
    REAL(selu_tile, a * maximum(0, x) + a * b * expm1(minimum(0, x))) \
    REAL(xielu_tile, x > 0 ? a * pow(x, 2) + 0.5 * x : b * (expm1(minimum(x, -1e-6)) - x) + 0.5 * x) \
    REAL(sigmoid_tile, logistic(x)) \
    REAL(logsigmoid_tile, isgreater(x, 4) ? -y : -softplus(-x)) \
    REAL(silu_tile, weighted(x, logistic(x))) \
    REAL(gelu_tile, weighted(x, normal_cdf(x))) \
    REAL(gelu_tanh_tile, weighted(x, logistic(2 * sqrt(2 / M_PI) * (x + 0.044715 * pow(x, 3))))) \
    REAL(gelu_derivative_tile, normal_cdf(x) + (isinf(x) ? 0 : x * exp(-0.5 * pow(x, 2)) * M_2_SQRTPI / sqrt(8))) \
    REAL(mish_tile, weighted(x, tanh(softplus(x)))) \
    REAL(hardmish_tile, ONLY(isfinite(x), x * minimum(1, maximum(0, a * x + b)))) \
    REAL(hardsigmoid_tile, x <= -3 ? 0 : x >= 3 ? 1 : (x + 3) / 6) \
    REAL(softsign_tile, x / (fabs(x) + 1)) \
    REAL(softplus_tile, isgreater(a * x, c) ? x : softplus(a * x) * b) \
    REAL(softcap_tile, tanh(b * x) * a) \
    REAL(tanhshrink_tile, fabs(x) < 1e-5 ? pow(x, 3) / 3 : (double)(x - tanhl(x))) \
    REAL(tanh_derivative_tile, pow(cosh(x), -2)) \
    REAL(softshrink_tile, ONLY(a >= 0 && !isnan(x), copysign(fdim(fabs(x), a), x))) \
    REAL(hardshrink_tile, ONLY(a >= 0, x >= -a && x <= a ? 0 : x)) \
    REAL(heaviside_tile, islessgreater(x, 0) ? !signbit(x) : a) \
    REAL(threshold_tile, x > a || isnan(x) ? x : b) \
    REAL(clamp_tile, minimum(b, maximum(a, x))) \
    REAL(hardtanh_tile, minimum(b, maximum(a, x))) \
    REAL(situ_glu_tile, (4 * tanh(0.25 * x) * logistic(x)) * (25 * tanh(0.04 * y))) \
    REAL(clamped_silu_glu_tile, weighted(minimum(10, x), logistic(minimum(10, x))) * maximum(-10, minimum(10, y))) \
    REAL(snake_beta_tile, x + pow(sin(y * x), 2) / z) \
    \
    REAL(exp_approx_tile, ONLY(a > 0 && a * x < 88, fast_exp(fmax(x, -88.5 / a), a) * (a * x > -87.99))) \
    REAL(exp_approx_unclamped_tile, ONLY(a * x > -87.99, fmin(fast_exp(fmin(fmax(x, -999), 999), a), 2 - 0x1p-8))) \
    REAL(exp_approx_piecewise_tile, ONLY(a * x < 44 || (a * x >= 89 && b == 0), \
         a * x >= 89 ? INFINITY : a * x < -42 ? 0 : rough_exp2(rint(a * x / M_LN2 * 0x1p16) / 0x1p16))) \
    REAL(gelu_approx_tile, ONLY(isfinite(x), x / 2 + six_lines(x, gelu_lines))) \
    REAL(tanh_approx_tile, ONLY(isfinite(x), copysign(six_lines(x, tanh_lines), x))) \
    REAL(tanh_approx_coarse_tile, ONLY(isfinite(x), \
         copysign(fmin(fmin(29 * fabs(x), 3 * fabs(x) + 26), 32) / 32, x))) \
    REAL(sigmoid_approx_tile, ONLY(isfinite(x), \
         0.5 + copysign(fabs(x) < 1 ? 29 * fabs(x) : fabs(x) < 2 ? 34 * fabs(x) - 6 : 64, x) / 128)) \
    \
    REAL(eqz_tile, fpclassify(x) == FP_ZERO) \
    REAL(nez_tile, fpclassify(x) != FP_ZERO) \
    REAL(logical_not_unary_tile, fpclassify(x) == FP_ZERO) \
    REAL(ltz_tile, isless(x, 0)) \
    REAL(lez_tile, islessequal(x, 0)) \
    REAL(gtz_tile, isgreater(x, 0)) \
    REAL(gez_tile, isgreaterequal(x, 0)) \
    REAL(isinf_tile, fpclassify(x) == FP_INFINITE) \
    REAL(isposinf_tile, x > DBL_MAX) \
    REAL(isneginf_tile, x < -DBL_MAX) \
    REAL(isnan_tile, fpclassify(x) == FP_NAN) \
    REAL(isfinite_tile, isfinite(x) != 0) \
    REAL(unary_eq_tile, x <= a && x >= a) \
    REAL(unary_ne_tile, !(x <= a && x >= a)) \
    REAL(unary_lt_tile, isless(x, a)) \
    REAL(unary_le_tile, islessequal(x, a)) \
    REAL(unary_gt_tile, isgreater(x, a)) \
    REAL(unary_ge_tile, isgreaterequal(x, a)) \
    REAL(eq_binary_tile, x <= y && x >= y) \
    REAL(ne_binary_tile, !(x <= y && x >= y)) \
    REAL(lt_binary_tile, isless(x, y)) \
    REAL(le_binary_tile, islessequal(x, y)) \
    REAL(gt_binary_tile, isgreater(x, y)) \
    REAL(ge_binary_tile, isgreaterequal(x, y)) \
    REAL(isclose_binary_tile, isunordered(x, y) ? isnan(x) && isnan(y) && c != 0 \
                              : isinf(x) || isinf(y) || x == y ? x == y : fabs(y - x) <= fabs(y) * a + b) \
    \
    REAL(add_unary_tile, a + x) \
    REAL(sub_unary_tile, -a + x) \
    REAL(mul_unary_tile, a * x) \
    REAL(div_unary_tile, x / (1 / a)) \
    REAL(rsub_unary_tile, -x + a) \
    REAL(rsub_tile, -x + a) \
    REAL(rdiv_tile, a * pow(x, -1)) \
    REAL(rdiv_trunc_tile, copysign(floor(fabs(a) / fabs(x)), a / x)) \
    REAL(rdiv_floor_tile, -ceil(-a / x)) \
    REAL(fmod_tile, fmodf((float)x, (float)a)) \
    REAL(remainder_tile, python_mod(x, a)) \
    REAL(rpow_tile, pow(a, x)) \
    REAL(power_tile, pow(x, a)) \
    REAL(power_iterative_tile, pow(x, a)) \
    REAL(unary_max_tile, maximum(x, a)) \
    REAL(unary_min_tile, minimum(x, a)) \
    REAL(add_binary_tile, y + x) \
    REAL(sub_binary_tile, -y + x) \
    REAL(rsub_binary_tile, -x + y) \
    REAL(mul_binary_tile, y * x) \
    REAL(div_binary_tile, x * pow(y, -1)) \
    REAL(power_binary_tile, pow(x, y)) \
    REAL(fmod_binary_tile, fmodf((float)x, (float)y)) \
    REAL(remainder_binary_tile, python_mod(x, y)) \
    REAL(atan2_binary_tile, atan2(x, y)) \
    REAL(xlogy_binary_tile, isnan(y) ? NAN : x == 0 ? 0 : log(y) * x) \
    REAL(logaddexp_binary_tile, log_of_sum(x, y, M_E)) \
    REAL(logaddexp2_binary_tile, log_of_sum(x, y, 2)) \
    REAL(nextafter_bf16_binary_tile, next_bfloat16(x, y)) \
    REAL(binary_max_tile, maximum(x, y)) \
    REAL(binary_min_tile, minimum(x, y)) \
    REAL(lerp_tile, (y - x) * z + x) \
    REAL(mac_tile, fma(x, y, z)) \
    REAL(addcmul_tile, fma(a * y, z, x)) \
    REAL(addcdiv_tile, y / z * a + x) \
    REAL(fill_tile, a) \
    UINT(mask_tile, x * !!y) \
    UINT(mask_posinf_tile, y ? x : bits_of(INFINITY)) \
    \
    UINT(identity_tile, x) \
    UINT(identity_tile_uint32, x) \
    UINT(copy_dest_values, x) \
    UINT(fill_tile_int, a) \
    UINT(where_tile, !x ? z : y) \
    UINT(mask_tile_int, x * !!y) \
    INT(abs_tile_int32, llabs(x)) \
    INT(negative_tile_int32, ~x + 1) \
    UINT(signbit_tile_int32, x / 0x80000000) \
    INT(relu_tile_int32, larger(x, 0)) \
    INT(relu_max_tile_int32, larger(smaller(x, a), 0)) \
    UINT(relu_max_tile_uint32, smaller(x, a)) \
    UINT16(relu_max_tile_uint16, smaller(x, a)) \
    INT(relu_min_tile_int32, larger(x, a)) \
    UINT(relu_min_tile_uint32, larger(x, a)) \
    UINT16(relu_min_tile_uint16, larger(x, a)) \
    INT(clamp_tile_int32, smaller(larger(x, a), b)) \
    INT(unary_max_int32_tile, larger(x, a)) \
    UINT(unary_max_uint32_tile, larger(x, a)) \
    INT(unary_min_int32_tile, smaller(x, a)) \
    UINT(unary_min_uint32_tile, smaller(x, a)) \
    INT(binary_max_int32_tile, larger(x, y)) \
    UINT(binary_max_uint32_tile, larger(x, y)) \
    INT(binary_min_int32_tile, smaller(x, y)) \
    UINT(binary_min_uint32_tile, smaller(x, y)) \
    \
    INT(eqz_tile_int32, !x) \
    UINT(eqz_tile_uint32, !x) \
    UINT16(eqz_tile_uint16, !x) \
    INT(nez_tile_int32, !!x) \
    UINT(nez_tile_uint32, !!x) \
    UINT16(nez_tile_uint16, !!x) \
    INT(logical_not_unary_tile_int32, !x) \
    UINT(logical_not_unary_tile_uint32, !x) \
    UINT16(logical_not_unary_tile_uint16, !x) \
    INT(ltz_tile_int32, x <= -1) \
    INT(lez_tile_int32, x < 1) \
    INT(gtz_tile_int32, x >= 1) \
    INT(gez_tile_int32, x > -1) \
    INT(unary_eq_tile_int32, !(x - a)) \
    INT(unary_ne_tile_int32, !!(x - a)) \
    INT(unary_lt_tile_int32, a - x > 0) \
    INT(unary_le_tile_int32, a - x >= 0) \
    INT(unary_gt_tile_int32, a - x < 0) \
    INT(unary_ge_tile_int32, a - x <= 0) \
    INT(eq_int_tile, !(x - y)) \
    INT(ne_int_tile, !!(x - y)) \
    INT(lt_int32_tile, y - x > 0) \
    INT(le_int32_tile, y - x >= 0) \
    INT(gt_int32_tile, y - x < 0) \
    INT(ge_int32_tile, y - x <= 0) \
    UINT(lt_uint_tile, y - x > 0) \
    UINT(le_uint_tile, y - x >= 0) \
    \
    INT(add_unary_tile_int32, a + x) \
    INT(sub_unary_tile_int32, -a + x) \
    INT(rsub_unary_int32_tile, -x + a) \
    INT(add_int_tile, y + x) \
    INT(sub_int_tile, -y + x) \
    INT(rsub_int_tile, -x + y) \
    INT(mul_int_tile, y * x) \
    INT(addcmul_tile_int, (int32_t)(y * z) * a + x) \
    INT(div_int32_trunc_tile, y ? lldiv(x, y).quot : 0) \
    INT(div_int32_floor_tile, y ? floor_quotient(x, y) : 0) \
    FROM_INT(div_int32_tile, (double)x * pow((double)y, -1)) \
    INT(fmod_int32_tile, y ? lldiv(x, y).rem : x) \
    INT(remainder_int32_tile, y ? x - y * floor_quotient(x, y) : x) \
    UINT(remainder_uint32_tile, y ? lldiv(x, y).rem : x) \
    UINT(remainder_tile_uint32, a ? lldiv(x, a).rem : x) \
    INT(gcd_tile, greatest_divisor(x, y)) \
    INT(lcm_tile, x && y ? llabs(x * y) / greatest_divisor(x, y) : 0) \
    \
    UINT(bitwise_not_tile, UINT32_MAX - x) \
    UINT(bitwise_and_tile, ~(~x | ~a)) \
    UINT(bitwise_or_tile, ~(~x & ~a)) \
    UINT(bitwise_xor_tile, (x | a) - (x & a)) \
    UINT(bitwise_and_binary_tile, ~(~x | ~y)) \
    UINT(bitwise_or_binary_tile, ~(~x & ~y)) \
    UINT(bitwise_xor_binary_tile, (x | y) - (x & y)) \
    UINT(left_shift_tile, a > 31 ? 0 : halved(x, -a)) \
    UINT(binary_left_shift_tile, y > 31 ? 0 : halved(x, -y)) \
    INT(right_shift_tile, halved(x, smaller((uint32_t)a, 31))) \
    UINT(right_shift_tile_uint, halved(x, smaller(a, 31))) \
    INT(binary_right_shift_tile, (uint32_t)y > 31 ? 0 : halved(x, y)) \
    UINT(binary_right_shift_tile_uint, halved(x, smaller(y, 31))) \
    UINT(binary_logical_right_shift_tile, halved(x, smaller(y, 32))) \
    \
    TO_INT(nextafter_binary_tile, ONLY(x != 0 && !isunordered(x, y), \
           bits_of((float)normal(nextafterf((float)x, (float)y))))) \
    TO_INT(cast_float_to_bfloat16, ONLY(x != 0 && !isnan(x), bits_of((float)nearest_bfloat16(x)))) \
    TO_INT(cast_float_to_int32, x > INT32_MIN && x <= INT32_MAX ? (int32_t)x : INT32_MIN) \
    TO_INT(cast_float_to_uint32, within(floor(x), 0, UINT32_MAX)) \
    TO_INT(cast_float_to_uint16, within(x, 0, UINT16_MAX)) \
    TO_INT(cast_float_to_uint8, x > INT32_MIN && x <= INT32_MAX ? (uint8_t)(int32_t)x : 0) \
    FROM_INT(cast_int32_to_float, (double)x) \
    FROM_UINT(cast_uint32_to_float, (double)x) \
    TO_INT(quant_tile, within(fma(x, y, a), -127, 127)) \
    TO_INT(quant_uint8_tile, within(fabs(fma(x, y, a)), 0, 255)) \
    TO_INT(quant_int8_tile, signed_byte(fma(x, y, a))) \
    INT(requant_tile, within(float_in(a) + float_in(y) * (double)(b ^ x), -127, 127)) \
    INT(requant_uint8_tile, within(fabs(float_in(a) + float_in(y) * (double)(b ^ x)), 0, 255)) \
    INT(requant_int8_tile, signed_byte(float_in(a) + float_in(y) * (double)(b ^ x))) \
    FROM_INT(dequant_tile, float_in(y) * (float_in(a) + (double)(b ^ x)))
/* clang-format on */

#define ONLY(condition, value) ((promised = (condition)) ? (value) : 0)
#define FLOAT_BITS(value) bits_of((float)(value))

#define REAL(name, value) REFERENCE(name, double, float_in, true, FLOAT_BITS, true, value)
#define TO_INT(name, value) REFERENCE(name, double, float_in, true, (uint32_t), false, value)
#define INT(name, value) REFERENCE(name, int64_t, (int32_t), false, (uint32_t), false, value)
#define UINT(name, value) REFERENCE(name, int64_t, (uint32_t), false, (uint32_t), false, value)
#define UINT16(name, value) REFERENCE(name, int64_t, (uint16_t), false, (uint16_t), false, value)
#define FROM_INT(name, value) REFERENCE(name, int64_t, (int32_t), false, FLOAT_BITS, true, value)
#define FROM_UINT(name, value) REFERENCE(name, int64_t, (uint32_t), false, FLOAT_BITS, true, value)

#define REFERENCE(name, type, read, takes_floats, write, gives_float, value)                                           \
    static bool name(const uint32_t words[6], uint32_t *result)                                                        \
    {                                                                                                                  \
        __attribute__((unused)) const type x = read(words[0]), y = read(words[1]), z = read(words[2]),                 \
                                           a = read(words[3]), b = read(words[4]), c = read(words[5]);                 \
        bool promised = true;                                                                                          \
        *result = write(value);                                                                                        \
        return promised;                                                                                               \
    }
REFERENCES
#undef REFERENCE

#define REFERENCE(name, type, read, takes_floats, write, gives_float, value)                                           \
    [TTK_SFPU_##name] = {name, takes_floats, gives_float},
const struct sfpu_reference sfpu_references[TTK_SFPU_FUNCTION_COUNT] = {REFERENCES};
