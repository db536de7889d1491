/* Elementary functions from IEEE additions, multiplications, divisions and square roots alone. libm's results vary
 * with its version and the processor; these do not. They are accurate to about 1e-9 wherever the result is in the
 * range of a float. Those in this header have no branches, so that loops over them vectorise. */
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

double ttg_log(double x);
double ttg_log1p(double x);
double ttg_pow(double x, double y);
double ttg_cbrt(double x);
double ttg_sin(double x);
double ttg_cos(double x);
double ttg_atan2(double y, double x);
double ttg_asinh(double x);
double ttg_erf(double x);
double ttg_erfinv(double x);
/* The modified Bessel function of the first kind, of order 0 or 1. */
double ttg_bessel_i(int order, double x);
/* For positive x only. */
double ttg_lgamma(double x);
double ttg_digamma(double x);
/* The sum of (x + k)^-s over k = 0, 1, 2 and on, for a whole s from 2 to 32. */
double ttg_hurwitz_zeta(double s, double x);
