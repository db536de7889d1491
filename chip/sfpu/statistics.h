/* Mean and variance of each column in two passes, in the registers that Welford's method uses. */
#pragma once
#include "chip/sfpu/welford.h"

/* The first pass keeps an anchor in `mean`, and the sum of the differences from it in `m2`. */
void ttg_sum_shifted(struct ttg_welford *state, const struct ttg_tile *tile, uint32_t first_row, uint32_t rows,
                     bool take_anchor);
void ttg_finish_mean(struct ttg_welford *state, float reciprocal);
void ttg_sum_squares(struct ttg_welford *state, const struct ttg_tile *tile, uint32_t first_row, uint32_t rows);

/* Merges `earlier` into a state of `count` samples. `reciprocal` is one over the samples of both. */
void ttg_combine_blocks(struct ttg_welford *state, const struct ttg_welford *earlier, float reciprocal, float count);

/* Gives every lane the mean and variance of all 32 columns together. Without `average`, the variance is 32 times that.
 */
void ttg_combine_lanes(struct ttg_welford *state, float reciprocal, bool average);
