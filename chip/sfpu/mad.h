/* SFPMAD, the SFPU's multiply-add, on the bits of floats. It is not IEEE's: it keeps three bits below the result, has
 * no denormals, and makes its own NaNs. There are no branches, so that loops over it vectorise. */
#pragma once
#include "chip/arch.h"
#include "chip/sfpu/lane.h"

#define TTG_LANE_SIGN 0x80000000U
#define TTG_LANE_INFINITY 0x7F800000U

/* A term of the sum. With a significand of 2^26, it is 2^(exponent - 127). */
struct ttg_mad_term {
    uint32_t sign, significand;
    int32_t exponent;
};

TTG_LANE_INLINE int32_t ttg_lane_magnitude(uint32_t bits) { return (int32_t)(bits & ~TTG_LANE_SIGN); }
TTG_LANE_INLINE int32_t ttg_lane_exponent(uint32_t bits) { return ttg_lane_magnitude(bits) >> 23; }
TTG_LANE_INLINE int32_t ttg_lane_min(int32_t x, int32_t y) { return x < y ? x : y; }
TTG_LANE_INLINE int32_t ttg_lane_max(int32_t x, int32_t y) { return x > y ? x : y; }

TTG_LANE_INLINE uint32_t ttg_lane_significand(uint32_t bits)
{
    return ttg_lane_select(ttg_lane_exponent(bits) != 0, (bits & 0x7FFFFF) | 0x800000, 0);
}

TTG_LANE_INLINE struct ttg_mad_term ttg_mad_product(uint32_t a, uint32_t b)
{
    const uint32_t x = ttg_lane_significand(a), y = ttg_lane_significand(b);
    /* In halves of 12 bits, since few processors multiply vectors into 64. */
    const uint32_t low = (x & 0xFFF) * (y & 0xFFF);
    const uint32_t middle = (x >> 12) * (y & 0xFFF) + (x & 0xFFF) * (y >> 12) + (low >> 12);
    const uint32_t kept = ((x >> 12) * (y >> 12) << 4) + (middle >> 8);
    const int32_t exponent = ttg_lane_exponent(a) + ttg_lane_exponent(b) - 127;
    const bool vanishes = (kept == 0) | (exponent < 0);
    return (struct ttg_mad_term){(a ^ b) & TTG_LANE_SIGN,
                                 ttg_lane_select(vanishes, 0, kept | (((middle & 0xFF) | (low & 0xFFF)) != 0)),
                                 (int32_t)ttg_lane_select(vanishes, 0, (uint32_t)exponent)};
}

/* Lost bits leave a trace in bit 0 only if something remains. */
TTG_LANE_INLINE int32_t ttg_mad_aligned(struct ttg_mad_term term, int32_t exponent)
{
    const int32_t places = ttg_lane_min(exponent - term.exponent, 31);
    const uint32_t kept = term.significand >> places;
    return (int32_t)(kept | ((kept != 0) & (kept << places != term.significand)));
}

/* The sum of two finite terms, rounded. */
TTG_LANE_INLINE uint32_t ttg_mad_sum(struct ttg_mad_term product, struct ttg_mad_term addend, bool blackhole)
{
    const int32_t common = ttg_lane_max(product.exponent, addend.exponent);
    const int32_t p = ttg_mad_aligned(product, common), z = ttg_mad_aligned(addend, common);
    const uint32_t sign = ttg_lane_select(p >= z, product.sign, addend.sign);
    const uint32_t sum =
        ttg_lane_select(product.sign == addend.sign, (uint32_t)(p + z), (uint32_t)ttg_lane_max(p - z, z - p));
    /* A conversion finds the top bit. Clearing the one below it keeps that from rounding up. */
    const int32_t top = ttg_lane_exponent((union ttg_lane){.value = (float)(int32_t)(sum & ~(sum >> 1))}.bits) - 127;
    const int32_t exponent = common + top - 26;
    const bool tiny = blackhole & (exponent <= 0);
    const int32_t places = ttg_lane_max(top, 0) - 26 + tiny, right = ttg_lane_max(places, 0);
    const uint32_t sticky_bits = ttg_lane_select(blackhole, (uint32_t)right | 1, 1);
    const uint32_t normal = sum >> right << ttg_lane_max(-places, 0) | ((right > 0) & ((sum & sticky_bits) != 0));
    const uint32_t cut = (uint32_t)ttg_lane_max(exponent, 0) << 23 | (normal >> 3 & 0x7FFFFF);
    const uint32_t rounded = ttg_lane_select(exponent >= 255, TTG_LANE_INFINITY, cut + ((normal & 7) + (cut & 1) > 4));
    const bool zero = (sum == 0) | (rounded < 0x800000) | (!blackhole & (exponent < 0));
    const uint32_t zero_sign = ttg_lane_select(sum == 0, product.sign & addend.sign, sign);
    return ttg_lane_select(zero, ttg_lane_select(blackhole, zero_sign, 0), sign | rounded);
}

/* a * b + c */
TTG_LANE_INLINE uint32_t ttg_mad(uint32_t a, uint32_t b, uint32_t c, enum ttg_mad_kind kind)
{
    const bool blackhole = kind == TTG_MAD_BLACKHOLE;
    const int32_t infinity = TTG_LANE_INFINITY;
    const int32_t larger_factor = ttg_lane_max(ttg_lane_magnitude(a), ttg_lane_magnitude(b));
    const bool zero_factor = ttg_lane_min(ttg_lane_exponent(a), ttg_lane_exponent(b)) == 0;
    struct ttg_mad_term product = ttg_mad_product(a, b);
    const struct ttg_mad_term addend = {c & TTG_LANE_SIGN, ttg_lane_significand(c) << 3, ttg_lane_exponent(c)};
    const bool infinite_product = (larger_factor >= infinity) | (product.exponent >= 255);
    const bool infinite_addend = ttg_lane_magnitude(c) == infinity;
    product.exponent = ttg_lane_min(product.exponent, 255);
    const uint32_t sum = ttg_mad_sum(product, addend, blackhole);

    const bool product_is_to_blame = (larger_factor > infinity) | ((larger_factor == infinity) & zero_factor) |
                                     (infinite_product & infinite_addend & (product.sign != addend.sign));
    /* Wormhole's NaN takes in the bits of the sum's magnitude. */
    const uint32_t nan = ttg_lane_select(blackhole, 0x7FC00000,
                                         ttg_lane_select(product_is_to_blame, product.sign, addend.sign) | 0x7F800001 |
                                             (sum & ~TTG_LANE_SIGN));
    const uint32_t number =
        ttg_lane_select(infinite_addend, c, ttg_lane_select(infinite_product, product.sign | TTG_LANE_INFINITY, sum));
    return ttg_lane_select(product_is_to_blame | (ttg_lane_magnitude(c) > infinity), nan, number);
}
