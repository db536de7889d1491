/* Exact sums of products for values that are too small to be ordinary, as the weights of a sharp softmax are.
 *
 * Each operand is lifted by a power of two, which puts the chip's whole range of results among the normal floats. The
 * method is then that of accumulate.h, with exponents as words, and with the chip's underflow written out. */
#include "chip/math/vector/accumulate.h"

enum { LIFT = 20, SUM_LIFT = 2 * LIFT, LOWEST = -127, HIGHEST_SMALL_OPERAND = 30, HIGHEST_SMALL_DST = 60 };

/* The exponent of a zero: too low for any other to make up for. */
enum { NO_EXPONENT = -1024 };

INLINE floats zero_where(floats v, signed_words test) { return MM(andnot_ps)((floats)test, v); }
INLINE signed_words field_of(floats v) { return (signed_words)as_words(power_of(v)) >> 23; }

/* The chip takes a denormal for zero. */
INLINE floats lifted(floats v, int32_t lift) { return zero_where(add_bits(v, lift << 23), field_of(v) == 0); }

static bool is_at_most(const uint32_t *words, size_t count, int32_t highest)
{
    struct range range = range_of(words, count);
    range.least_less_one = empty_range().least_less_one;
    return within(range, 0, highest);
}

INLINE void lift_operand(struct ttg_matmul_operand *out, const uint32_t *words, size_t count, bool is_srca)
{
    for (size_t i = 0; i < count; i += LANES) {
        const floats value = lifted(load(words + i), LIFT);
        UNROLLED
        for (uint32_t low = 0; low < 2; low++) {
            const floats part = is_srca ? a_piece(value, low) : b_piece(value, low);
            store(&out->pieces[low].bits[i], part * splat(is_srca ? AWAY : 1));
        }
        const signed_words field = field_of(value);
        store(&out->exponents.bits[i], (floats)(field - 127 + ((field == 0) & NO_EXPONENT)));
    }
}

/* One row of a SrcB face and LANES columns of a SrcA face, as positions in their operands. */
struct meeting {
    const struct ttg_matmul_operand *a, *b;
    size_t a_at, b_at;
};

INLINE integers largest_exponent(struct meeting at, size_t group)
{
    integers largest = MM(set1_epi32)(NO_EXPONENT);
    UNROLLED
    for (size_t k = group * GROUP_LANES; k < (group + 1) * GROUP_LANES; k++)
        largest = MM(max_epi32)(largest, MM(add_epi32)(load_loose(&at.a->exponents.bits[at.a_at + k * TTG_FACE_SIDE]),
                                                       as_words(splat_bits(at.b->exponents.bits[at.b_at + k]))));
    return largest;
}

/* A group that underflows adds nothing, and has an exponent below that of any value. */
INLINE struct group sum_group(struct meeting at, size_t group, integers largest, uint32_t phase)
{
    const int32_t underflow = LOWEST + SUM_LIFT + ttg_phase_offset(phase);
    const signed_words exponent = (signed_words)MM(max_epi32)(largest, MM(set1_epi32)(underflow));
    const floats anchor = add_bits((floats)((exponent + 127) << 23), POWER_TO_ANCHOR);
    floats sum = anchor;
    UNROLLED
    for (size_t k = group * GROUP_LANES; k < (group + 1) * GROUP_LANES; k++)
        sum = MM(fmadd_ps)(splat(at.b->pieces[phase / 2].values[at.b_at + k]),
                           load(&at.a->pieces[phase % 2].bits[at.a_at + k * TTG_FACE_SIDE]), sum);
    return (struct group){zero_where(sum - anchor, exponent == underflow), anchor};
}

/* With two halves, the inner dimension goes on in SrcB's next face and in the SrcA face below. */
INLINE void add_products(uint32_t *totals, struct meeting first, size_t halves, struct ttg_unit unit)
{
    const struct meeting at[] = {first,
                                 {first.a, first.b, first.a_at + 2 * TTG_FACE_VALUES, first.b_at + TTG_FACE_VALUES}};
    integers largest[2][2];
    UNROLLED
    for (size_t i = 0; i < 2 * halves; i++)
        largest[i / 2][i % 2] = largest_exponent(at[i / 2], i % 2);
    floats total = lifted(load(totals), SUM_LIFT);
    for (uint32_t phase = 0; phase < unit.phases; phase++) {
        UNROLLED
        for (size_t half = 0; half < halves; half++) {
            const struct group groups[] = {sum_group(at[half], 0, largest[half][0], phase),
                                           sum_group(at[half], 1, largest[half][1], phase)};
            total = add_to_dst(total, groups, 2, phase, unit);
            total = zero_where(total, field_of(total) <= SUM_LIFT);
        }
    }
    store(totals, zero_where(add_bits(total, -(SUM_LIFT << 23)), field_of(total) == 0));
}

bool TUNED(small_product)(struct ttg_tile *dst, const struct ttg_tile *left, const struct ttg_tile *right,
                          struct ttg_unit unit)
{
    if (!is_at_most(left->bits, TTG_TILE_VALUES, HIGHEST_SMALL_OPERAND) ||
        !is_at_most(right->bits, TTG_TILE_VALUES, HIGHEST_SMALL_OPERAND) ||
        !is_at_most(dst->bits, TTG_TILE_VALUES, HIGHEST_SMALL_DST))
        return false;
    struct ttg_matmul_operand a, b;
    lift_operand(&a, right->bits, TTG_TILE_VALUES, true);
    lift_operand(&b, left->bits, TTG_TILE_VALUES, false);
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column += LANES)
        for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
            add_products(&dst->bits[ttg_tile_position(row, column)],
                         (struct meeting){&a, &b, ttg_tile_position(0, column), ttg_tile_position(row, 0)}, 2, unit);
    return true;
}

bool TUNED(small_pool)(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit)
{
    if (!is_at_most(face, TTG_FACE_VALUES, HIGHEST_SMALL_OPERAND) ||
        !is_at_most(scaler, TTG_FACE_SIDE, HIGHEST_SMALL_OPERAND) ||
        !is_at_most(totals, TTG_FACE_SIDE, HIGHEST_SMALL_DST))
        return false;
    struct ttg_matmul_operand a, b;
    lift_operand(&a, face, TTG_FACE_VALUES, true);
    lift_operand(&b, scaler, TTG_FACE_SIDE, false);
    for (size_t column = 0; column < TTG_FACE_SIDE; column += LANES)
        add_products(totals + column, (struct meeting){&a, &b, column, 0}, 1, unit);
    return true;
}
