/* The matrix unit's sums in floats, bit for bit, for values of ordinary size.
 *
 * The chip rounds each lane onto a grid 10 bits below the largest exponent of its group. A float near 1.5 * 2^23 grid
 * steps, here called an anchor, has exactly that grid as its last place, so adding to an anchor rounds as the chip
 * does, except on ties. Those are settled beforehand by a nudge too small to change any other case. */
#pragma once
#include "chip/math/vector/vector.h"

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

INLINE floats power_of(floats v) { return keep(v, TTG_EXPONENT); }

/* Takes a power of two, or zero for an empty group. */
INLINE floats anchor_of(floats largest) { return add_bits(max_positive(largest, power(EMPTY_GROUP)), POWER_TO_ANCHOR); }

INLINE floats piece(floats v, uint32_t high_mask, uint32_t whole_mask, bool low)
{
    return low ? MM(sub_ps)(keep(v, whole_mask), keep(v, high_mask)) : keep(v, high_mask);
}

INLINE floats true_a_piece(floats a, bool low) { return piece(a, TTG_A_HIGH_MASK, TTG_A_WHOLE_MASK, low); }
INLINE floats true_b_piece(floats b, bool low) { return piece(b, TTG_B_HIGH_MASK, TTG_B_WHOLE_MASK, low); }

/* These scale a low piece up by its offset, so that one anchor serves a group in all phases. */
INLINE floats a_piece(floats a, bool low) { return true_a_piece(a, low) * splat(low ? 0x1p5F : 1); }
INLINE floats b_piece(floats b, bool low) { return true_b_piece(b, low) * splat(low ? 0x1p7F : 1); }

/* Both are 2^offset times their true size. The low 16 bits of an anchor may hold anything. */
struct group {
    floats sum;
    floats anchor;
};

INLINE floats largest_anchor(const struct group *groups, size_t count)
{
    return count == 2 ? max_positive(groups[0].anchor, groups[1].anchor) : groups[0].anchor;
}

/* The chip rounds a group upwards twice, the second time by 13 bits, which comes to floor(x + 1/2 + 2^-14) steps of
 * the common grid. The nudge is 1.125 * 2^-14 of such a step, or 3/16 of the group's own where that is more, so that a
 * large sum cannot absorb it. */
INLINE floats accumulate16(floats old, const struct group *groups, size_t count, int32_t offset)
{
    floats anchor = max_positive(add_bits(largest_anchor(groups, count), -offset * (1 << 23)),
                                 add_bits(power_of(old), POWER_TO_ANCHOR));
    floats least_nudge = add_bits(anchor, (offset - 11) * (1 << 23) - (3 << 20));
    floats total = MM(fmadd_ps)(old, splat(AWAY), anchor);
    UNROLLED
    for (size_t i = 0; i < count; i++) {
        floats nudged = MM(fmadd_ps)(max_positive(groups[i].anchor, least_nudge), power(-26), groups[i].sum);
        if (__builtin_constant_p(offset) && offset == 0)
            total += nudged; /* leaves the multipliers free */
        else
            total = MM(fmadd_ps)(nudged, power(-offset), total);
    }
    return round_to_bf16(total - anchor);
}

/* Rounds an integer below 2^30 to a float, ties away from zero. */
INLINE floats convert_away(integers total)
{
    integers low_bits = MM(set1_epi32)(63);
    floats high = MM(cvtepi32_ps)(MM_WHOLE(andnot)(low_bits, total));
    return high + MM(fmadd_ps)(high, power(-31), MM(cvtepi32_ps)(MM_WHOLE(and)(low_bits, total)));
}

/* The total has up to 30 bits, so it is formed in integers, in steps of 2^-23 of the largest exponent. */
INLINE floats accumulate32(floats old, const struct group *groups, size_t count, int32_t offset, bool defect)
{
    floats from_groups = add_bits(largest_anchor(groups, count), -(offset + ANCHOR_EXPONENT) * (1 << 23));
    floats largest = max_positive(power_of(from_groups), power_of(old));
    floats to_steps = as_floats(MM(sub_epi32)(as_words(power(127 + 23)), as_words(largest)));
    floats group_to_steps = add_bits(to_steps, -offset * (1 << 23));

    floats almost_half = MM(or_ps)(keep(old, TTG_SIGN), splat(0x1.fffffep-2F));
    integers total = MM(cvttps_epi32)(MM(fmadd_ps)(old, to_steps, almost_half));
    UNROLLED
    for (size_t i = 0; i < count; i++)
        total = MM(add_epi32)(total, to_integers_down(MM(fmadd_ps)(groups[i].sum, group_to_steps, splat(0.5F))));
    /* -1 - 2^27 rounds to -2^27. No total equals INT32_MIN. */
    integers struck = (integers)((signed_words)total == (defect ? -1 : INT32_MIN));
    total = MM(add_epi32)(total, MM(slli_epi32)(struck, 27));
    return convert_away(total) * add_bits(largest, -23 * (1 << 23));
}

INLINE floats add_to_dst(floats old, const struct group *groups, size_t count, uint32_t phase, struct ttg_unit unit)
{
    int32_t offset = ttg_phase_offset(phase);
    return unit.dst32 ? accumulate32(old, groups, count, offset, unit.defect)
                      : accumulate16(old, groups, count, offset);
}

/* For values that are not ordinary. They return false, having changed nothing, if any is too large. */
bool TUNED(small_product)(struct ttg_tile *dst, const struct ttg_tile *left, const struct ttg_tile *right,
                          struct ttg_unit unit);
bool TUNED(small_pool)(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit);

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
