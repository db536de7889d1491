#include "chip/sfpu/elementary.h"

/* s + sign * s^3 / 3 + s^5 / 5 + ...: atanh for a sign of 1 and atan for -1. Exact to rounding for |s| < 0.2. */
static double odd_reciprocal_series(double s, double sign)
{
    double sum = 0;
    for (int n = 21; n > 0; n -= 2)
        sum = 1. / n + sign * s * s * sum;
    return s * sum;
}

double ttg_log(double x)
{
    if (!(x > 0 && x < INFINITY))
        return x == 0 ? -INFINITY : x < 0 ? NAN : x;
    int exponent;
    double mantissa = frexp(x, &exponent);
    if (mantissa < M_SQRT1_2) {
        mantissa *= 2;
        exponent--;
    }
    return exponent * M_LN2 + 2 * odd_reciprocal_series((mantissa - 1) / (mantissa + 1), 1);
}

double ttg_log1p(double x) { return fabs(x) < 0.25 ? 2 * odd_reciprocal_series(x / (2 + x), 1) : ttg_log(1 + x); }

/* Repeated squaring keeps small powers exact. */
static double integer_power(double x, int exponent)
{
    double result = 1;
    for (int rest = exponent < 0 ? -exponent : exponent; rest > 0; rest /= 2) {
        if (rest % 2)
            result *= x;
        x *= x;
    }
    return exponent < 0 ? 1 / result : result;
}

double ttg_pow(double x, double y)
{
    const bool whole = y == floor(y);
    if (x == 1 || (x == -1 && isinf(y)))
        return 1;
    if (whole && fabs(y) <= 64)
        return integer_power(x, (int)y);
    if (x < 0 && !whole && !isinf(x))
        return NAN;
    const double magnitude = ttg_exp(y * ttg_log(fabs(x)));
    return fabs(fmod(y, 2)) == 1 ? copysign(magnitude, x) : magnitude;
}

double ttg_cbrt(double x) { return copysign(ttg_exp(ttg_log(fabs(x)) / 3), x); }

/* Adds x / (pi / 2) to a number of quarter turns and a fraction of one. x has at most 24 significant bits, so its
 * product with a 28-bit piece of 2 / pi is exact, and whole turns drop out exactly however large x is. */
static void add_quarters(double x, int *quarters, double *fraction)
{
    static const double two_over_pi[] = {0xA2F9836p-28,  0xE4E4415p-56,  0x29FC275p-84,  0x7D1F534p-112,
                                         0xDDC0DB6p-140, 0x295993Cp-168, 0x439041Fp-196, 0xE5163ABp-224,
                                         0xDEBBC56p-252, 0x1B7246Ep-280, 0x3A424DDp-308, 0x2E00649p-336};
    for (size_t i = 0; i < sizeof two_over_pi / sizeof two_over_pi[0]; i++) {
        const double piece = x * two_over_pi[i];
        *fraction += fabs(piece) < 0x1p20 ? piece : fmod(piece, 4);
        const int whole = (int)(*fraction + copysign(0.5, *fraction));
        *quarters += whole;
        *fraction -= whole;
        if (fabs(piece) < 0x1p-60)
            break;
    }
}

/* sin(x + quarters * pi / 2), where x is a float or the product of two. */
static double shifted_sine(double x, int quarters)
{
    if (!isfinite(x))
        return NAN;
    const double stretched = x * (0x1p29 + 1);
    const double head = stretched - (stretched - x);
    double fraction = 0;
    add_quarters(head, &quarters, &fraction);
    add_quarters(x - head, &quarters, &fraction);
    const double angle = fraction * M_PI_2;
    const bool cosine = quarters & 1;
    double sum = 1;
    for (int n = cosine ? 16 : 17; n > 1; n -= 2)
        sum = 1 - sum * angle * angle / (n * (n - 1));
    return (quarters & 2 ? -sum : sum) * (cosine ? 1 : angle);
}

double ttg_sin(double x) { return shifted_sine(x, 0); }
double ttg_cos(double x) { return shifted_sine(x, 1); }

double ttg_atan2(double y, double x)
{
    const double across = fabs(x);
    const double up = fabs(y);
    double tangent = up == 0 && !isnan(x) ? 0 : up == across ? 1 : up < across ? up / across : across / up;
    for (int halving = 0; halving < 2; halving++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double angle = 4 * odd_reciprocal_series(tangent, -1);
    if (up > across)
        angle = M_PI_2 - angle;
    return copysign(signbit(x) ? M_PI - angle : angle, y);
}

double ttg_asinh(double x) { return isinf(x) ? x : copysign(ttg_log1p(fabs(x) + x * x / (1 + sqrt(1 + x * x))), x); }

double ttg_erf(double x)
{
    if (!(fabs(x) < 1))
        return 1 - ttg_erfc(x);
    double sum = 0;
    for (int n = 16; n >= 0; n--)
        sum = 1. / (2 * n + 1) - sum * x * x / (n + 1);
    return M_2_SQRTPI * x * sum;
}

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
        sum += ttg_pow(x++, -s);
    const double power = ttg_pow(x, -s);
    double tail = 0.5, factor = s / x;
    for (size_t i = 0; i < sizeof bernoulli_over_factorial / sizeof *bernoulli_over_factorial; i++) {
        tail += bernoulli_over_factorial[i] * factor;
        factor *= (s + (double)(2 * i + 1)) * (s + (double)(2 * i + 2)) / (x * x);
    }
    return sum + power * tail + ttg_pow(x, 1 - s) / (s - 1);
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
