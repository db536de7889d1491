/* The matrix unit's sums in floats, bit for bit, for values of ordinary size.
 *
 * The chip rounds each lane onto a grid 10 bits below the largest exponent of its group. A float near 1.5 * 2^23 grid
 * steps, here called an anchor, has exactly that grid as its last place, so adding to an anchor rounds as the chip
 * does, except on ties. Those are settled beforehand by a nudge too small to change any other case. */
#pragma once
#include "chip/math/avx2/vector.h"

/* Operands must be zero or have exponents in this range. Sums of two then fit a signed byte, a zero operand (-127)
 * gives a sum below every real one, and nothing below overflows or becomes denormal. */
enum { LOWEST_OPERAND = -44, HIGHEST_OPERAND = 38 };

/* A group of nothing but zeros takes this exponent. It has no effect as long as DST is zero or no smaller. */
enum { EMPTY_GROUP = 2 * LOWEST_OPERAND - 1, HIGHEST_DST = 100 };

/* Turns the word of 2^e into that of the anchor for exponent e, 1.5 * 2^(e + 13). */
enum { ANCHOR_EXPONENT = 13, POWER_TO_ANCHOR = ANCHOR_EXPONENT << 23 | 1 << 22 };

/* A factor that moves ties away from zero, for values of at most 12 bits. */
#define AWAY (1 + 0x1p-14F)

INLINE bool ordinary_operands(struct range range) { return within(range, LOWEST_OPERAND, HIGHEST_OPERAND); }
INLINE bool ordinary_dst(struct range range) { return within(range, EMPTY_GROUP, HIGHEST_DST); }

INLINE __m256 power_of(__m256 v) { return keep(v, TTG_EXPONENT); }

/* Takes a power of two, or zero for an empty group. */
INLINE __m256 anchor_of(__m256 largest) { return add_bits(max_positive(largest, power(EMPTY_GROUP)), POWER_TO_ANCHOR); }

INLINE __m256 piece(__m256 v, uint32_t high_mask, uint32_t whole_mask, bool low)
{
    return low ? _mm256_sub_ps(keep(v, whole_mask), keep(v, high_mask)) : keep(v, high_mask);
}

INLINE __m256 true_a_piece(__m256 a, bool low) { return piece(a, TTG_A_HIGH_MASK, TTG_A_WHOLE_MASK, low); }
INLINE __m256 true_b_piece(__m256 b, bool low) { return piece(b, TTG_B_HIGH_MASK, TTG_B_WHOLE_MASK, low); }

/* These scale a low piece up by its offset, so that one anchor serves a group in all phases. */
INLINE __m256 a_piece(__m256 a, bool low) { return true_a_piece(a, low) * splat(low ? 0x1p5F : 1); }
INLINE __m256 b_piece(__m256 b, bool low) { return true_b_piece(b, low) * splat(low ? 0x1p7F : 1); }

/* Both are 2^offset times their true size. The low 16 bits of an anchor may hold anything. */
struct group {
    __m256 sum;
    __m256 anchor;
};

INLINE __m256 largest_anchor(const struct group *groups, size_t count)
{
    return count == 2 ? max_positive(groups[0].anchor, groups[1].anchor) : groups[0].anchor;
}

/* The chip rounds a group upwards twice, the second time by 13 bits, which comes to floor(x + 1/2 + 2^-14) steps of
 * the common grid. The nudge is 1.125 * 2^-14 of such a step, or 3/16 of the group's own where that is more, so that a
 * large sum cannot absorb it. */
INLINE __m256 accumulate16(__m256 old, const struct group *groups, size_t count, int32_t offset)
{
    __m256 anchor = max_positive(add_bits(largest_anchor(groups, count), -offset * (1 << 23)),
                                 add_bits(power_of(old), POWER_TO_ANCHOR));
    __m256 least_nudge = add_bits(anchor, (offset - 11) * (1 << 23) - (3 << 20));
    __m256 total = _mm256_fmadd_ps(old, splat(AWAY), anchor);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        __m256 nudged = _mm256_fmadd_ps(max_positive(groups[i].anchor, least_nudge), power(-26), groups[i].sum);
        total = offset ? _mm256_fmadd_ps(nudged, power(-offset), total) : _mm256_add_ps(total, nudged);
    }
    return round_to_bf16(total - anchor);
}

/* Rounds an integer below 2^30 to a float, ties away from zero. */
INLINE __m256 convert_away(__m256i total)
{
    __m256i low_bits = _mm256_set1_epi32(63);
    __m256 high = _mm256_cvtepi32_ps(_mm256_andnot_si256(low_bits, total));
    return high + _mm256_fmadd_ps(high, power(-31), _mm256_cvtepi32_ps(_mm256_and_si256(low_bits, total)));
}

/* The total has up to 30 bits, so it is formed in integers, in steps of 2^-23 of the largest exponent. */
INLINE __m256 accumulate32(__m256 old, const struct group *groups, size_t count, int32_t offset, bool defect)
{
    __m256 from_groups = add_bits(largest_anchor(groups, count), -(offset + ANCHOR_EXPONENT) * (1 << 23));
    __m256 largest = max_positive(power_of(from_groups), power_of(old));
    __m256 to_steps = as_floats(_mm256_sub_epi32(as_words(power(127 + 23)), as_words(largest)));
    __m256 group_to_steps = add_bits(to_steps, -offset * (1 << 23));

    __m256 almost_half = _mm256_or_ps(keep(old, TTG_SIGN), splat(0x1.fffffep-2F));
    __m256i total = _mm256_cvttps_epi32(_mm256_fmadd_ps(old, to_steps, almost_half));
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        __m256 steps = _mm256_floor_ps(_mm256_fmadd_ps(groups[i].sum, group_to_steps, splat(0.5F)));
        total = _mm256_add_epi32(total, _mm256_cvttps_epi32(steps));
    }
    /* -1 - 2^27 rounds to -2^27. No total equals INT32_MIN. */
    __m256i struck = _mm256_cmpeq_epi32(total, _mm256_set1_epi32(defect ? -1 : INT32_MIN));
    total = _mm256_add_epi32(total, _mm256_slli_epi32(struck, 27));
    return convert_away(total) * add_bits(largest, -23 * (1 << 23));
}

INLINE __m256 add_to_dst(__m256 old, const struct group *groups, size_t count, uint32_t phase, struct ttg_unit unit)
{
    int32_t offset = ttg_phase_offset(phase);
    return unit.dst32 ? accumulate32(old, groups, count, offset, unit.defect)
                      : accumulate16(old, groups, count, offset);
}

/* Runs a statement with the phases and the width of `unit` as constants, so that each mode gets its own code. */
#define FOR_MODE(unit, statement)                                                                                      \
    do {                                                                                                               \
        switch ((unit).phases * 2 + (unit).dst32) {                                                                    \
            MODE_CASE(unit, 1, false, statement)                                                                       \
            MODE_CASE(unit, 1, true, statement)                                                                        \
            MODE_CASE(unit, 2, false, statement)                                                                       \
            MODE_CASE(unit, 2, true, statement)                                                                        \
            MODE_CASE(unit, 3, false, statement)                                                                       \
            MODE_CASE(unit, 3, true, statement)                                                                        \
            MODE_CASE(unit, 4, false, statement)                                                                       \
            MODE_CASE(unit, 4, true, statement)                                                                        \
        }                                                                                                              \
    } while (0)

#define MODE_CASE(unit, count, wide, statement)                                                                        \
    case (count)*2 + (wide):                                                                                           \
        (unit).phases = (count);                                                                                       \
        (unit).dst32 = (wide);                                                                                         \
        (statement);                                                                                                   \
        break;
