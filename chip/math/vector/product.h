/* The part of the exact tile product that each instruction set arranges in its own way. */
#pragma once
#include "chip/math/vector/accumulate.h"

enum { BLOCK_ROWS = 4 };

/* These keep an operand's unbiased exponents as signed bytes, in the order that the product wants. */
void TUNED(note_left_exponents)(struct ttg_tile *exponents, const uint32_t *words);
void TUNED(note_right_exponents)(struct ttg_tile *exponents, const uint32_t *words);

/* Both operands and DST must be ordinary. */
ttg_product_fn TUNED(ordinary_product);
