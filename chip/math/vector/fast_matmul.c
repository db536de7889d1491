/* The tile product in plain floats. */
#include "chip/math/vector/vector.h"

enum { MOST_ROWS = 6 };

/* Some rows of the output, two vectors wide. `left` starts at the same row, and `right` at the same column. */
INLINE void multiply_rows(uint32_t *dst, const float *left, const uint32_t *right, size_t rows, bool round)
{
    floats sums[MOST_ROWS * 2];
    UNROLLED
    for (size_t i = 0; i < rows * 2; i++)
        sums[i] = load(dst + place_of_sum(i));
#pragma GCC unroll 1
    for (size_t half = 0; half < 2; half++, left += TTG_FACE_VALUES, right += 2 * TTG_FACE_VALUES) {
#pragma GCC unroll 2 /* longer code falls out of the micro-op cache when the core is shared */
        for (size_t k = 0; k < TTG_FACE_SIDE; k++)
            multiply_add_rows(sums, rows, left + k, right + k * TTG_FACE_SIDE);
    }
    UNROLLED
    for (size_t i = 0; i < rows * 2; i++)
        store(dst + place_of_sum(i), round ? round_to_bf16(sums[i]) : sums[i]);
}

/* Splitting a face as 6 + 5 + 5 rows keeps at least ten multiply-adds in flight. */
void TUNED(fast_pass)(struct ttg_tile *dst, const struct ttg_tile *left, const struct ttg_tile *right, bool round)
{
#pragma GCC unroll 1
    for (size_t face = 0; face < 4; face += 2 / ROW_VECTORS) {
        uint32_t *out = &dst->bits[face * TTG_FACE_VALUES];
        const float *rows = &left->values[face / 2 * 2 * TTG_FACE_VALUES];
        const uint32_t *columns = &right->bits[face % 2 * TTG_FACE_VALUES];
        multiply_rows(out, rows, columns, MOST_ROWS, round);
#pragma GCC unroll 1
        for (size_t row = MOST_ROWS; row < TTG_FACE_SIDE; row += 5)
            multiply_rows(out + row * TTG_FACE_SIDE, rows + row * TTG_FACE_SIDE, columns, 5, round);
    }
}
