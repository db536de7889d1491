/* The matrix unit in integers, for every input. This is the definition that the tuned code must match. */
#include "chip/math/variant.h"

/* A lane, or the sum of a group of lanes. It stands for value * 2^(exponent - 137). */
struct term {
    int32_t value;
    int32_t exponent;
};

static inline int32_t with_sign_of(int32_t value, uint32_t word) { return word & TTG_SIGN ? -value : value; }

/* Ties go away from zero. */
static inline int32_t align_lane(struct term lane, int32_t exponent)
{
    int32_t magnitude = ttg_shift_rounding(lane.value < 0 ? -lane.value : lane.value, exponent - lane.exponent);
    return lane.value < 0 ? -magnitude : magnitude;
}

/* The multiplier is 5 bits by 7, so each phase takes one piece of each significand. */
static inline struct term product_lane(uint32_t a, uint32_t b, uint32_t phase)
{
    int32_t a_piece = ttg_significand(a) >> (phase & 1 ? 14 : 19) & 31;
    int32_t b_piece = ttg_significand(b) >> (phase & 2 ? 10 : 17) & (phase & 2 ? 120 : 127);
    int32_t exponent = ttg_exponent(a) + ttg_exponent(b) - 127 - ttg_phase_offset(phase);
    bool zero = ttg_min(ttg_exponent(a), ttg_exponent(b)) == 0;
    return (struct term){with_sign_of(a_piece * b_piece, a ^ b), zero ? 0 : exponent};
}

static inline struct term sum_of_two(uint32_t a, uint32_t b)
{
    struct term first = {with_sign_of(ttg_significand(a) >> 13, a), ttg_exponent(a)};
    struct term second = {with_sign_of(ttg_significand(b) >> 13, b), ttg_exponent(b)};
    int32_t exponent = ttg_max(first.exponent, second.exponent);
    return (struct term){align_lane(first, exponent) + align_lane(second, exponent), exponent};
}

/* The highest exponent that underflows. */
static inline int32_t floor_of(struct ttg_unit unit) { return unit.float16 ? TTG_FP16_REBIAS : 0; }

/* Rounds total * 2^(exponent - 150) to the width of DST. */
static inline uint32_t normalize(int32_t total, int32_t exponent, struct ttg_unit dst)
{
    int32_t magnitude = total < 0 ? -total : total;
    /* A conversion to float finds the leading bit. Clearing the bit below it keeps rounding from carrying. */
    int32_t leading = ttg_exponent(ttg_float_bits((float)((magnitude & ~(magnitude >> 1)) | 1))) - 127;
    uint32_t top_aligned = (uint32_t)magnitude << (30 - leading);
    uint32_t unit = dst.dst32 ? 1U << 7 : dst.float16 ? 1U << 20 : 1U << 23;
    uint32_t significand = ((top_aligned + unit / 2) & -unit) >> 7;
    int32_t field = exponent - 23 + leading + (int32_t)(significand >> 24);
    uint32_t word = (uint32_t)ttg_min(field, 255) << 23 | (significand & (field >= 255 ? 0 : 0x7FFFFF));
    word = (uint32_t)ttg_min((int32_t)word, dst.float16 ? TTG_FP16_MOST : TTG_EXPONENT);
    return (word | ((uint32_t)total & TTG_SIGN)) & (ttg_min(magnitude, field - floor_of(dst)) > 0 ? UINT32_MAX : 0);
}

static inline int32_t align_group(struct term group, int32_t exponent, struct ttg_unit unit)
{
    return ttg_shift_rounding(group.exponent > floor_of(unit) ? group.value * 8192 : 0, exponent - group.exponent);
}

static inline uint32_t add_to_dst(uint32_t old, struct term first, struct term second, struct ttg_unit unit)
{
    int32_t exponent = ttg_max(ttg_max(first.exponent, second.exponent), ttg_exponent(old));
    /* A 16-bit DST rounds each addend a second time, by 13 more bits. */
    int32_t step = unit.dst32 ? 1 : 8192;
    int32_t kept = (ttg_shift_rounding(ttg_significand(old), exponent - ttg_exponent(old)) + step / 2) & -step;
    int32_t total = with_sign_of(kept, old) + ((align_group(first, exponent, unit) + step / 2) & -step) +
                    ((align_group(second, exponent, unit) + step / 2) & -step);
    int32_t minus_one = unit.defect ? -(1 << 27) : -1;
    return normalize(total == -1 ? minus_one : total, exponent, unit);
}

struct row_of_terms {
    int32_t values[TTG_FACE_SIDE];
    int32_t exponents[TTG_FACE_SIDE];
};

static inline struct term term_at(const struct row_of_terms *row, size_t column)
{
    return (struct term){row->values[column], row->exponents[column]};
}

/* Each lane is rounded onto the grid of the largest one before it is added. */
static void sum_group(struct row_of_terms *restrict sum, const uint32_t *a_rows, const uint32_t *b, uint32_t phase)
{
    struct row_of_terms lanes[GROUP_LANES];
    *sum = (struct row_of_terms){0};
    for (size_t k = 0; k < GROUP_LANES; k++) {
#pragma GCC unroll 1 /* leaves the loop for the vectorizer */
        for (size_t c = 0; c < TTG_FACE_SIDE; c++) {
            struct term lane = product_lane(a_rows[k * TTG_FACE_SIDE + c], b[k], phase);
            lanes[k].values[c] = lane.value;
            lanes[k].exponents[c] = lane.exponent;
            sum->exponents[c] = ttg_max(sum->exponents[c], lane.exponent);
        }
    }
    for (size_t k = 0; k < GROUP_LANES; k++) {
#pragma GCC unroll 1
        for (size_t c = 0; c < TTG_FACE_SIDE; c++)
            sum->values[c] += align_lane(term_at(&lanes[k], c), sum->exponents[c]);
    }
}

/* One phase of one row of SrcB by one face of SrcA. */
static void multiply_row(uint32_t *totals, const uint32_t *face, const uint32_t *row, uint32_t phase,
                         struct ttg_unit unit)
{
    struct row_of_terms first, second;
    sum_group(&first, face, row, phase);
    sum_group(&second, face + GROUP_LANES * TTG_FACE_SIDE, row + GROUP_LANES, phase);
    for (size_t c = 0; c < TTG_FACE_SIDE; c++)
        totals[c] = add_to_dst(totals[c], term_at(&first, c), term_at(&second, c), unit);
}

void VARIANT(pool)(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit)
{
    for (uint32_t phase = 0; phase < unit.phases; phase++)
        multiply_row(totals, face, scaler, phase, unit);
}

/* This code splits operands as it goes, so it leaves them whole in pieces[0]. */
void VARIANT(prepare_left)(struct ttg_matmul_operand *operand, uint32_t phases)
{
    (void)phases;
    operand->ordinary = false;
}

void VARIANT(prepare_right)(struct ttg_matmul_operand *operand, uint32_t phases)
{
    VARIANT(prepare_left)(operand, phases);
}

void VARIANT(product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                      const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    for (uint32_t phase = 0; phase < unit.phases; phase++)
        for (uint32_t k = 0; k < TTG_TILE_SIDE; k += TTG_FACE_SIDE)
            for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
                for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
                    multiply_row(&dst->bits[ttg_tile_position(row, column)],
                                 &right->pieces[0].bits[ttg_tile_position(k, column)],
                                 &left->pieces[0].bits[ttg_tile_position(row, k)], phase, unit);
}

void VARIANT(eltwise)(uint32_t *dst, const uint32_t *a, const uint32_t *b, size_t count, enum ttg_eltwise_op op,
                      bool accumulate, struct ttg_unit unit)
{
    const struct term none = {0, 0};
    uint32_t flip = op == TTG_ELTWISE_SUB ? TTG_SIGN : 0;
    for (size_t at = 0; at < count; at += TTG_TILE_SIDE) {
        uint32_t totals[TTG_TILE_SIDE] = {0}; /* apart from dst, which may be an operand */
        if (accumulate)
            memcpy(totals, dst + at, sizeof totals);
        if (op == TTG_ELTWISE_MUL) {
            for (uint32_t phase = 0; phase < unit.phases; phase++)
                for (size_t i = 0; i < TTG_TILE_SIDE; i++)
                    totals[i] = add_to_dst(totals[i], product_lane(a[at + i], b[at + i], phase), none, unit);
        } else {
            for (size_t i = 0; i < TTG_TILE_SIDE; i++)
                totals[i] = add_to_dst(totals[i], sum_of_two(a[at + i], b[at + i] ^ flip), none, unit);
        }
        memcpy(dst + at, totals, sizeof totals);
    }
}
