/* The coarse approximations of tt-metal, step by step as the SFPU runs them. Operands and results are the bits of
 * floats. docs/standalone.md says which have been compared with ttsim. */
#pragma once
#include "chip/sfpu/mad.h"

TTG_LANE_INLINE uint32_t ttg_lane_bits(float value) { return (union ttg_lane){.value = value}.bits; }

/* The SFPU orders floats by sign and magnitude, with the NaNs at both ends. */
TTG_LANE_INLINE bool ttg_lane_is_below(uint32_t x, uint32_t y)
{
    return (int32_t)(x ^ (uint32_t)((int32_t)x >> 31) >> 1) < (int32_t)(y ^ (uint32_t)((int32_t)y >> 31) >> 1);
}

/* Schraudolph's method: the bits of a float are nearly linear in its logarithm. This finds the exponent and 8 bits of
 * the fraction, as a float that is yet to be rounded to an integer. */
TTG_LANE_INLINE uint32_t ttg_exp_top_bits(uint32_t x, uint32_t scale, enum ttg_mad_kind mad)
{
    const float slope = 256 * 1.44269504F * ttg_lane_load(scale);
    return ttg_mad(ttg_lane_bits(slope), x, ttg_lane_bits(32500.818359375F), mad);
}

/* The nearest integer to the magnitude, ties away from zero, and no more than `most`. A NaN gives `most`. */
TTG_LANE_INLINE uint32_t ttg_rounded_magnitude(uint32_t x, int32_t most)
{
    const int32_t halves =
        (int32_t)(ttg_lane_significand(x) >> ttg_lane_min(ttg_lane_max(149 - ttg_lane_exponent(x), 0), 31));
    return (uint32_t)ttg_lane_min((halves + 1) >> 1, most);
}

/* Inputs below -88.5 count as that. */
TTG_LANE_INLINE uint32_t approximate_exp(uint32_t x, uint32_t scale, enum ttg_mad_kind mad)
{
    const uint32_t lowest = ttg_lane_bits(-88.5F / ttg_lane_load(scale));
    const uint32_t clamped = ttg_lane_select(ttg_lane_is_below(x, lowest), lowest, x);
    return ttg_rounded_magnitude(ttg_exp_top_bits(clamped, scale, mad), 0xFFFF) << 15;
}

/* Stops rising at x = 0.72, and is negative below -88. */
TTG_LANE_INLINE uint32_t approximate_exp_unclamped(uint32_t x, uint32_t scale, enum ttg_mad_kind mad)
{
    const uint32_t top = ttg_exp_top_bits(x, scale, mad), magnitude = ttg_rounded_magnitude(top, 0x7FFF);
    return ttg_lane_select(magnitude != 0, top & TTG_LANE_SIGN, 0) | magnitude << 15;
}

/* The same method with no correction. Adding 192 leaves x / ln 2 in the low bits, in fixed point. */
TTG_LANE_INLINE uint32_t approximate_exp_piecewise(uint32_t x, uint32_t scale, bool overflows, enum ttg_mad_kind mad)
{
    const uint32_t scaled = ttg_mad(x, scale, 0, mad);
    const uint32_t bits = (ttg_mad(scaled, ttg_lane_bits(1.442695F), ttg_lane_bits(192), mad) + 0xBD3F0000) << 7;
    return ttg_lane_select(overflows & !ttg_lane_is_below(scaled, ttg_lane_bits(89)), TTG_LANE_INFINITY,
                           ttg_lane_select(ttg_lane_is_below(scaled, ttg_lane_bits(-42)), 0, bits));
}

/* A table of the SFPU is straight pieces in |x|. These lines hold for |x| below 0.5, 1, 1.5, 2, 3, and beyond. */
struct ttg_pieces {
    float slopes[6], intercepts[6];
};

TTG_LANE_INLINE uint32_t ttg_look_up(uint32_t x, struct ttg_pieces table, enum ttg_mad_kind mad)
{
    const float starts[] = {0, 0.5F, 1, 1.5F, 2, 3};
    uint32_t slope = 0, intercept = 0;
    TTG_LANE_UNROLLED
    for (int i = 0; i < 6; i++) {
        const bool reached = ttg_lane_magnitude(x) >= (int32_t)ttg_lane_bits(starts[i]);
        slope = ttg_lane_select(reached, ttg_lane_bits(table.slopes[i]), slope);
        intercept = ttg_lane_select(reached, ttg_lane_bits(table.intercepts[i]), intercept);
    }
    return ttg_mad(slope, x & ~TTG_LANE_SIGN, intercept, mad);
}

TTG_LANE_INLINE uint32_t ttg_look_up_odd(uint32_t x, struct ttg_pieces table, enum ttg_mad_kind mad)
{
    return (ttg_look_up(x, table, mad) & ~TTG_LANE_SIGN) | (x & TTG_LANE_SIGN);
}

/* The tables are as the chip holds them: in float16, or in 8 bits where there are three pieces. */

TTG_LANE_INLINE uint32_t approximate_gelu(uint32_t x, enum ttg_mad_kind mad)
{
    const struct ttg_pieces even_part = {{0x1.8ACp-3F, 0x1.F9Cp-2F, 0x1.3CCp-1F, 0x1.384p-1F, 0x1.148p-1F, 0.5F},
                                         {-0x1.B6p-14F, -0x1.488p-3F, -0x1.1E4p-2F, -0x1.0DCp-2F, -0x1.E9p-4F, 0}};
    return ttg_mad(x, ttg_lane_bits(0.5F), ttg_look_up(x, even_part, mad), mad);
}

TTG_LANE_INLINE uint32_t approximate_sigmoid(uint32_t x, enum ttg_mad_kind mad)
{
    const struct ttg_pieces odd_part = {{0.2265625F, 0.2265625F, 0.265625F, 0.265625F, 0, 0},
                                        {0, 0, -0.046875F, -0.046875F, 0.5F, 0.5F}};
    return ttg_mad(ttg_look_up_odd(x, odd_part, mad), ttg_lane_bits(1), ttg_lane_bits(0.5F), mad);
}

TTG_LANE_INLINE uint32_t approximate_tanh(uint32_t x, enum ttg_mad_kind mad)
{
    const struct ttg_pieces table = {{0.96191406F, 0.57617188F, 0.28710938F, 0.096435547F, 0.0390625F, 0},
                                     {0, 0.19287109F, 0.48193359F, 0.76806641F, 0.8828125F, 1}};
    return ttg_look_up_odd(x, table, mad);
}

TTG_LANE_INLINE uint32_t approximate_tanh_coarsely(uint32_t x, enum ttg_mad_kind mad)
{
    const struct ttg_pieces table = {{0.90625F, 0.90625F, 0.09375F, 0.09375F, 0, 0}, {0, 0, 0.8125F, 0.8125F, 1, 1}};
    return ttg_look_up_odd(x, table, mad);
}
