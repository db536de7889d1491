/* The part of the exact tile product that each instruction set arranges in its own way. */
#pragma once
#include "chip/math/vector/accumulate.h"

enum { BLOCK_ROWS = 4, BLOCK_VECTORS = 2 * BLOCK_ROWS };

/* These keep an operand's unbiased exponents as signed bytes, in the order that the product wants. */
void TUNED(note_left_exponents)(struct ttg_tile *exponents, const uint32_t *words);
void TUNED(note_right_exponents)(struct ttg_tile *exponents, const uint32_t *words);

/* From those bytes, the largest exponent among each group's products, for BLOCK_ROWS rows of outputs. */
INLINE void find_largest_exponents(integers largest[BLOCK_ROWS], const uint32_t *b, const uint32_t *a)
{
    UNROLLED
    for (size_t r = 0; r < BLOCK_ROWS; r++)
        largest[r] = MM(set1_epi8)(EMPTY_GROUP);
    UNROLLED
    for (size_t k = 0; k < GROUP_LANES; k++) {
        integers columns = as_words(in_register(load(a + k * LANES)));
        UNROLLED
        for (size_t r = 0; r < BLOCK_ROWS; r++) {
            integers sums = MM(adds_epi8)(columns, as_words(splat_bits(b[r * TTG_FACE_SIDE + k])));
            largest[r] = as_words(in_register(as_floats(MM(max_epi8)(largest[r], sums))));
        }
    }
}

/* Both operands and DST must be ordinary. */
ttg_product_fn TUNED(ordinary_product);
