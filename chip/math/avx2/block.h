/* What product.c and block.S share: the work on four rows of an exact tile product. */
#pragma once

/* A vector of outputs is counted as 4 * row + part, where a part is eight columns. */
#define BLOCK_GROUP_BYTES (16 * 32)
#define BLOCK_PHASE_BYTES (4 * BLOCK_GROUP_BYTES)

#ifndef __ASSEMBLER__
#include "chip/math/vector/product.h"

enum { GROUPS = 4, ROW = TTG_TILE_SIDE / LANES, OUTPUTS = BLOCK_ROWS * ROW };

struct ttg_group_vectors {
    floats at[GROUPS][OUTPUTS];
};
_Static_assert(sizeof(struct ttg_group_vectors) == BLOCK_PHASE_BYTES, "block.S has this size");

/* `bias` is the upper half of the anchor for exponent 0, twice. */
void ttg_find_anchors(struct ttg_group_vectors *anchors, const uint32_t *left_exponents,
                      const uint32_t *right_exponents, uint32_t bias);

/* These give the sums of groups for one phase, or for two that share the left piece and have both right ones. Those for
 * a 16-bit DST take negative anchors, and are a quarter of a step too high, which settles their ties in the total. */
typedef void ttg_sum_groups_fn(struct ttg_group_vectors *sums, const struct ttg_group_vectors *anchors,
                               const float *left, const uint32_t *right);
ttg_sum_groups_fn ttg_sum_wide_phase, ttg_sum_wide_phases, ttg_sum_narrow_phase, ttg_sum_narrow_phases;

/* Does what accumulate16 does, for every phase. A total is scaled between steps, which comes free with its rounding:
 * each of the two steps of a phase adds its word of `roundings` to the total's bits. `last_scale` undoes the rest. */
void ttg_add_narrow_totals(uint32_t *dst, const struct ttg_group_vectors *anchors, const struct ttg_group_vectors *sums,
                           const uint32_t *roundings, size_t steps, float last_scale);
#endif
