/* Elementary functions from IEEE additions, multiplications, divisions and square roots alone. libm's results vary
 * with its version and the processor; these do not. They are accurate to about 1e-9 wherever the result is in the
 * range of a float. Those defined in headers have no branches, so that loops over them vectorise. */
#pragma once
#include <math.h>
#include <string.h>

#include "chip/sfpu/lane.h"

/* Splits e^x into scale * (1 + the result). Beyond +-700, x counts as that bound. */
TTG_LANE_INLINE double ttg_exp_parts(double x, double *scale)
{
    x = x < -700 ? -700 : x;
    x = x > 700 ? 700 : x;
    /* The addition rounds x / ln 2 to an integer, and leaves it with the exponent's bias in the low bits. */
    const double shifter = 0x1.8p52 + 1023;
    const double shifted = x * M_LOG2E + shifter;
    uint64_t bits;
    memcpy(&bits, &shifted, sizeof bits);
    bits <<= 52;
    memcpy(scale, &bits, sizeof bits);

    const double r = x - (shifted - shifter) * M_LN2;
    const double r2 = r * r;
    const double low = 1. / 2 + r * (1. / 6) + r2 * (1. / 24 + r * (1. / 120));
    const double high = 1. / 720 + r * (1. / 5040) + r2 * (1. / 40320 + r * (1. / 362880));
    return r + r2 * (low + r2 * r2 * high);
}

TTG_LANE_INLINE double ttg_exp(double x)
{
    double scale;
    const double fraction = ttg_exp_parts(x, &scale);
    scale = x < -700 ? 0 : scale;
    scale = x > 700 ? INFINITY : scale;
    return scale * (1 + fraction);
}

TTG_LANE_INLINE double ttg_expm1(double x)
{
    double scale;
    const double fraction = ttg_exp_parts(x, &scale);
    return scale * fraction + (scale - 1);
}

TTG_LANE_INLINE double ttg_tanh(double x)
{
    const double grown = ttg_expm1(2 * x);
    return grown / (grown + 2);
}

/* erfc(z) = t * exp(-z^2) * P(t - 1/2) with t = 2 / (2 + z), where P is a least-squares fit for z from 0 to 15. */
TTG_LANE_INLINE double ttg_erfc(double x)
{
    const double t = 2 / (2 + fabs(x));
    const double u = t - 0.5;
    const double u2 = u * u;
    const double low = 0.510791353031262 + u * 0.687160693772995 + u2 * (0.55894402656564 + u * 0.145767725294751);
    const double middle =
        -0.172074740188709 - u * 0.103627036462374 + u2 * (0.0986267781409785 + u * 0.0531145768841852);
    const double high =
        -0.0815226059976927 - u * 0.00750107457859313 + u2 * (0.0542557717046933 - u * 0.0236389098792455);
    const double tail = t * ttg_exp(-x * x) * (low + u2 * u2 * (middle + u2 * u2 * high));
    return x < 0 ? 2 - tail : tail;
}

TTG_LANE_INLINE double ttg_erf(double x)
{
    double sum = 0;
    TTG_LANE_UNROLLED
    for (int n = 16; n >= 0; n--)
        sum = 1. / (2 * n + 1) - sum * x * x / (n + 1);
    const double beyond = 1 - ttg_erfc(x);
    return fabs(x) < 1 ? M_2_SQRTPI * x * sum : beyond;
}

/* s + sign * s^3 / 3 + s^5 / 5 + ...: atanh for a sign of 1 and atan for -1. Exact to rounding for |s| < 0.2. */
TTG_LANE_INLINE double ttg_odd_reciprocal_series(double s, double sign)
{
    double sum = 0;
    TTG_LANE_UNROLLED
    for (int n = 21; n > 0; n -= 2)
        sum = 1. / n + sign * s * s * sum;
    return s * sum;
}

/* x must not be denormal, which no float is as a double. */
TTG_LANE_INLINE double ttg_log(double x)
{
    const uint64_t fraction_bits = (1ULL << 52) - 1, bits = (union ttg_wide_lane){.value = x}.bits;
    const double half_to_one = (union ttg_wide_lane){.bits = (bits & fraction_bits) | 1022ULL << 52}.value;
    /* Few processors convert vectors of 64-bit integers, so the field is laid under 2^52. */
    const double exponent = (union ttg_wide_lane){.bits = bits >> 52 | 1075ULL << 52}.value - (0x1p52 + 1022);
    const double doubled = half_to_one < M_SQRT1_2 ? 1 : 0, mantissa = half_to_one + half_to_one * doubled;
    double result = (exponent - doubled) * M_LN2 + 2 * ttg_odd_reciprocal_series((mantissa - 1) / (mantissa + 1), 1);
    result = x < INFINITY ? result : x;
    result = x == 0 ? -INFINITY : result;
    return x < 0 ? NAN : result;
}

TTG_LANE_INLINE double ttg_log1p(double x)
{
    const double near = 2 * ttg_odd_reciprocal_series(x / (2 + x), 1), far = ttg_log(1 + x);
    return fabs(x) < 0.25 ? near : far;
}

/* For a whole exponent within +-127. Repeated squaring keeps small powers exact. */
TTG_LANE_INLINE double ttg_integer_power(double x, double exponent)
{
    double result = 1, rest = fabs(exponent);
    TTG_LANE_UNROLLED
    for (int bit = 0; bit < 7; bit++) {
        const double half = floor(rest / 2);
        result *= ttg_choose(rest == 2 * half, 1, x);
        x *= x;
        rest = half;
    }
    const double inverse = 1 / result;
    return ttg_choose(exponent < 0, inverse, result);
}

TTG_LANE_INLINE double ttg_pow(double x, double y)
{
    const double magnitude = ttg_exp(y * ttg_log(fabs(x))), by_squaring = ttg_integer_power(x, y);
    const double odd = ttg_choose(y - 2 * floor(y / 2) == 1, copysign(magnitude, x), magnitude);
    const double whole = ttg_choose(fabs(y) <= 64, by_squaring, odd);
    const double broken = ttg_choose(x < 0, ttg_choose(x > -INFINITY, NAN, magnitude), magnitude);
    const double general = ttg_choose(y == floor(y), whole, broken);
    return ttg_choose(ttg_choose(fabs(y) == INFINITY, fabs(x), x) == 1, 1, general);
}

TTG_LANE_INLINE double ttg_cbrt(double x) { return copysign(ttg_exp(ttg_log(fabs(x)) / 3), x); }

TTG_LANE_INLINE double ttg_asinh(double x)
{
    const double finite = copysign(ttg_log1p(fabs(x) + x * x / (1 + sqrt(1 + x * x))), x);
    return fabs(x) == INFINITY ? x : finite;
}

double ttg_erfinv(double x);
/* The modified Bessel function of the first kind, of order 0 or 1. */
double ttg_bessel_i(int order, double x);
/* For positive x only. */
double ttg_lgamma(double x);
double ttg_digamma(double x);
/* The sum of (x + k)^-s over k = 0, 1, 2 and on, for a whole s from 2 to 32. */
double ttg_hurwitz_zeta(double s, double x);
