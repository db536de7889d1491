/* The exact operations that the formulas of ttk/sfpu_list.h are written in, beyond C's own. */
#pragma once
#include <math.h>
#include <stdlib.h>

#include "chip/sfpu/lane.h"

/* A NaN in either operand is the result. */
TTG_LANE_INLINE double larger(double x, double y) { return (!(x <= y) & !isnan(y)) ? x : y; }
TTG_LANE_INLINE double smaller(double x, double y) { return (!(x >= y) & !isnan(y)) ? x : y; }
TTG_LANE_INLINE double clamp(double x, double low, double high) { return smaller(larger(x, low), high); }

/* Like clamp, but NaN gives `low`, so that the result can become an integer. */
TTG_LANE_INLINE double saturate(double x, double low, double high) { return x > high ? high : x > low ? x : low; }

/* The chip's conversion to a byte drops the sign. For Int8 it works on x + 128, and gives the bits of the byte. */
TTG_LANE_INLINE double to_uint8(double x) { return saturate(round(fabs(x)), 0, 255); }
TTG_LANE_INLINE int64_t to_int8(double x) { return (int64_t)saturate(round(x + 128), 0, 255) ^ 0x80; }

/* x * weight, where a weight of zero also silences an infinity. */
TTG_LANE_INLINE double gate(double x, double weight) { return weight == 0 ? 0 : x * weight; }

/* Equal infinities are no distance apart. */
TTG_LANE_INLINE double distance(double x, double y) { return x == y ? 0 : fabs(x - y); }

TTG_LANE_INLINE bool is_close(double x, double y, double rtol, double atol)
{
    return x == y || (fabs(x - y) < INFINITY && fabs(x - y) <= atol + rtol * fabs(y));
}

/* Remainders with the sign of the divisor. */
static inline double floor_mod(double x, double y)
{
    const double rest = fmod(x, y);
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

static inline int64_t floor_mod_int(int64_t x, int64_t y)
{
    const int64_t rest = x % y;
    return rest != 0 && (rest < 0) != (y < 0) ? rest + y : rest;
}

static inline int64_t gcd(int64_t x, int64_t y)
{
    while (y != 0) {
        const int64_t rest = x % y;
        x = y;
        y = rest;
    }
    return llabs(x);
}

TTG_LANE_INLINE double as_float(int64_t bits) { return ttg_lane_load((uint32_t)bits); }
TTG_LANE_INLINE uint32_t nearest_bfloat16(uint32_t bits) { return ttg_lane_narrow(ttg_lane_quieten(bits)); }

/* Moves the float x towards y by `step` in its bit pattern. */
static inline double step_towards(double x, double y, uint32_t step)
{
    if (isnan(x) || isnan(y))
        return NAN;
    if (x == y)
        return y;
    if (x == 0)
        return copysign(0, y);
    const uint32_t bits = ttg_lane_store((float)x, TTG_DST_FLOAT32);
    return ttg_lane_load((y > x) == (x > 0) ? bits + step : bits - step);
}
