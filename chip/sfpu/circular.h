/* Sine, cosine and arc tangent, in the manner of elementary.h. */
#pragma once
#include "chip/sfpu/elementary.h"

/* An angle as a whole number of quarter turns and a fraction of one. */
struct ttg_quarters {
    double whole, fraction;
};

/* Adds x / (pi / 2). x has at most 24 significant bits, so its product with a 28-bit piece of 2 / pi is exact, and
 * whole turns drop out exactly however large x is. The sum ends with the first piece below 2^-60. */
TTG_LANE_INLINE struct ttg_quarters ttg_add_quarters(struct ttg_quarters angle, double x, int pieces)
{
    static const double two_over_pi[] = {0xA2F9836p-28,  0xE4E4415p-56,  0x29FC275p-84,  0x7D1F534p-112,
                                         0xDDC0DB6p-140, 0x295993Cp-168, 0x439041Fp-196, 0xE5163ABp-224,
                                         0xDEBBC56p-252, 0x1B7246Ep-280, 0x3A424DDp-308, 0x2E00649p-336};
    double last = 1;
    TTG_LANE_UNROLLED
    for (int i = 0; i < pieces; i++) {
        const double piece = x * two_over_pi[i], within_a_turn = piece - 4 * trunc(piece / 4);
        const double fraction = angle.fraction + (fabs(piece) < 0x1p20 ? piece : within_a_turn);
        const double whole = trunc(fraction + copysign(0.5, fraction)) + 0.0; /* never minus zero */
        angle.whole += last < 0x1p-60 ? 0 : whole;
        angle.fraction = last < 0x1p-60 ? angle.fraction : fraction - whole;
        last = last < fabs(piece) ? last : fabs(piece);
    }
    return angle;
}

/* sin(x + quarters * pi / 2), where x is a float, or with `wide` the product of two. */
TTG_LANE_INLINE double ttg_shifted_sine(double x, double quarters, bool wide)
{
    const double stretched = x * (0x1p29 + 1);
    const double head = stretched - (stretched - x);
    struct ttg_quarters turned = ttg_add_quarters((struct ttg_quarters){quarters, 0}, head, wide ? 12 : 8);
    turned = ttg_add_quarters(turned, x - head, wide ? 12 : 1);
    const double angle = turned.fraction * M_PI_2, quadrant = turned.whole - 4 * floor(turned.whole / 4);
    const double cosine = quadrant - 2 * floor(quadrant / 2);
    double sum = 1;
    TTG_LANE_UNROLLED
    for (int n = 17; n > 1; n -= 2)
        sum = 1 - sum * angle * angle / ((n - cosine) * (n - 1 - cosine));
    return (quadrant < 2 ? sum : -sum) * (cosine == 0 ? angle : 1);
}

TTG_LANE_INLINE double ttg_sin(double x) { return ttg_shifted_sine(x, 0, true); }
TTG_LANE_INLINE double ttg_cos(double x) { return ttg_shifted_sine(x, 1, true); }
TTG_LANE_INLINE double ttg_sin_of_float(double x) { return ttg_shifted_sine(x, 0, false); }
TTG_LANE_INLINE double ttg_cos_of_float(double x) { return ttg_shifted_sine(x, 1, false); }

TTG_LANE_INLINE double ttg_atan2(double y, double x)
{
    const double across = fabs(x), up = fabs(y);
    double tangent = (up < across ? up : across) / (up < across ? across : up);
    tangent = up == across ? 1 : tangent;
    tangent = ((up == 0) & (across >= 0)) ? 0 : tangent;
    TTG_LANE_UNROLLED
    for (int halving = 0; halving < 2; halving++)
        tangent /= 1 + sqrt(1 + tangent * tangent);
    double angle = 4 * ttg_odd_reciprocal_series(tangent, -1);
    angle = up > across ? M_PI_2 - angle : angle;
    return copysign(copysign(1, x) < 0 ? M_PI - angle : angle, y);
}
