/* Weighted sums of rows in plain floats, in one pass from tiles in L1 to DST. */
#include "chip/math/vector/vector.h"

/* Row 0 of one face of the scaler. */
struct weights {
    alignas(floats) float values[TTG_FACE_SIDE];
    uint32_t zeros; /* a bit for each column that is left out, whatever it holds */
};

INLINE struct weights read_weights(const struct ttg_l1_row_sums *call, size_t face, uint32_t mask)
{
    struct weights weights = {.zeros = 0};
    floats row[ROW_VECTORS];
    load_face_row(row, call->scaler, face * TTG_FACE_VALUES, call->scaler_format == TTG_FLOAT32);
    for (size_t i = 0; i < ROW_VECTORS; i++) {
        weights.zeros |= zero_lanes(as_words(keep(row[i], TTG_EXPONENT))) << i * LANES;
        MM(store_ps)(&weights.values[i * LANES], keep(row[i], mask));
    }
    return weights;
}

INLINE floats add_column(floats sums, floats column, const struct weights *weights, size_t k)
{
    if (weights->zeros >> k & 1)
        return sums;
    return sums + column * splat(weights->values[k]);
}

/* Adds LANES rows of a face to their sums, from left to right. */
INLINE floats add_rows(floats sums, const uint8_t *rows, const struct weights *weights, uint32_t mask, bool wide)
{
    const size_t row_bytes = TTG_FACE_SIDE * (wide ? 4 : 2);
    UNROLLED
    for (size_t word = 0; word < row_bytes / 4; word += 4) {
        floats columns[4];
        load_columns(columns, rows + 4 * word, row_bytes);
        UNROLLED
        for (size_t i = 0; i < 4; i++) {
            if (!wide) {
                const floats even = as_floats(MM(slli_epi32)(as_words(columns[i]), 16));
                sums = add_column(sums, keep(even, mask), weights, 2 * (word + i));
            }
            sums = add_column(sums, keep(columns[i], mask), weights, wide ? word + i : 2 * (word + i) + 1);
        }
    }
    return sums;
}

INLINE void sum_tile(struct ttg_tile *dst, const struct ttg_l1_row_sums *call, bool wide, struct ttg_math_mode mode)
{
    const uint32_t source_mask = ttg_source_mask(ttg_source_format(ttg_dst_is_wide(mode.dst_format)));
    const uint32_t mask = (wide ? source_mask : TTG_BF16_MASK) & ttg_a_mask(mode.phases);
#pragma GCC unroll 1
    for (size_t face = 0; face < 4; face++) {
        const struct weights weights = read_weights(call, face, source_mask & ttg_b_mask(mode.phases));
        uint32_t *totals = &dst->bits[face / 2 * 2 * TTG_FACE_VALUES];
#pragma GCC unroll 1
        for (size_t row = 0; row < TTG_FACE_SIDE; row += LANES) {
            const size_t first = (face * TTG_FACE_VALUES + row * TTG_FACE_SIDE) * (wide ? 4 : 2);
            floats sums = call->reduction.dst_cleared && face % 2 == 0 ? splat(0) : load(totals + row);
            sums = add_rows(sums, (const uint8_t *)call->data + first, &weights, mask, wide);
            store(totals + row, ttg_dst_is_wide(mode.dst_format) ? sums : round_to_bf16(sums));
        }
    }
}

void TUNED(fast_l1_row_sums)(struct ttg_tile *dst, const struct ttg_l1_row_sums *call, struct ttg_math_mode mode)
{
    if (call->data_format == TTG_FLOAT32)
        sum_tile(dst, call, true, mode);
    else
        sum_tile(dst, call, false, mode);
    for (size_t left = 0; left < 4; left += 2)
        VARIANT(turn_row_totals)
    (&dst->bits[left * TTG_FACE_VALUES], &call->reduction, ttg_dst_is_wide(mode.dst_format));
}
