#include "chip/sfpu/elementary.h"

#include "chip/sfpu/circular.h"

/* Newton's method. Near 1 it works on the logarithm of erfc, which is nearly a parabola. */
double ttg_erfinv(double x)
{
    const double target = fabs(x);
    if (!(target < 1))
        return target == 1 ? x * INFINITY : NAN;
    double root = target < 0.5 ? target : sqrt(-ttg_log(1 - target));
    for (int step = 0; step < 6; step++) {
        const double slope = M_2_SQRTPI * ttg_exp(-root * root);
        const double tail = ttg_erfc(root);
        root += (target < 0.5 ? target - ttg_erf(root) : tail * ttg_log(tail / (1 - target))) / slope;
    }
    return copysign(root, x);
}

double ttg_bessel_i(int order, double x)
{
    double term = order == 0 ? 1 : x / 2;
    if (!(fabs(x) < 100))
        return isnan(x) ? x : term * INFINITY;
    double sum = term;
    for (int n = 1; fabs(term) > fabs(sum) * 1e-12; n++) {
        term *= x * x / (4 * n * (n + order));
        sum += term;
    }
    return sum;
}

/* Below this, the gamma function's recurrence raises the argument until Stirling's series is accurate. */
static const double stirling_start = 16;

double ttg_lgamma(double x)
{
    const double euler = 0.5772156649015329;
    if (x == 2 || isinf(x))
        return isinf(x) ? INFINITY : 0;
    if (fabs(x - 1) < 1e-5) /* where the general formula cancels */
        return (x - 1) * (M_PI * M_PI / 12 * (x - 1) - euler);
    double product = 1;
    while (x < stirling_start)
        product *= x++;
    const double r2 = 1 / (x * x);
    const double series = (1. / 12 - r2 * (1. / 360 - r2 * (1. / 1260 - r2 * (1. / 1680 - r2 / 1188)))) / x;
    return (x - 0.5) * ttg_log(x) - x + series + ttg_log(sqrt(2 * M_PI) / product);
}

double ttg_digamma(double x)
{
    double result = 0;
    if (x <= 0) {
        const double angle = M_PI * (x - floor(x + 0.5));
        if (angle == 0)
            return NAN;
        result = -M_PI * ttg_cos(angle) / ttg_sin(angle);
        x = 1 - x;
    }
    while (x < stirling_start)
        result -= 1 / x++;
    const double r2 = 1 / (x * x);
    return result + ttg_log(x) - 0.5 / x -
           r2 * (1. / 12 - r2 * (1. / 120 - r2 * (1. / 252 - r2 * (1. / 240 - r2 / 132))));
}

/* Sums the first terms, and takes the rest from the Euler-Maclaurin formula. */
static double zeta_of_positive(double s, double x)
{
    static const double bernoulli_over_factorial[] = {1. / 12, -1. / 720, 1. / 30240, -1. / 1209600, 1. / 47900160};
    double sum = 0;
    while (x < s + 8)
        sum += ttg_integer_power(x++, -s);
    const double power = ttg_integer_power(x, -s);
    double tail = 0.5, factor = s / x;
    for (size_t i = 0; i < sizeof bernoulli_over_factorial / sizeof *bernoulli_over_factorial; i++) {
        tail += bernoulli_over_factorial[i] * factor;
        factor *= (s + (double)(2 * i + 1)) * (s + (double)(2 * i + 2)) / (x * x);
    }
    return sum + power * tail + ttg_integer_power(x, 1 - s) / (s - 1);
}

double ttg_hurwitz_zeta(double s, double x)
{
    if (!(s >= 2 && s <= 32) || s != floor(s) || (x <= 0 && x == floor(x)))
        return NAN;
    if (!(x < 0))
        return zeta_of_positive(s, x);
    /* The negative terms are the difference of two sums that run the other way. */
    const double fraction = x - floor(x), sign = fmod(s, 2) == 0 ? 1 : -1;
    return zeta_of_positive(s, fraction) + sign * zeta_of_positive(s, ceil(x) - x) - sign * zeta_of_positive(s, 1 - x);
}
