/* Finding a wrong tile, row, column or value, which the figures of a large tensor as a whole do not show. */
#pragma once
#include "client/job/pairs.h"

/* undone is pairs->got without the dtype's rounding. Describes the worst part in miss, if any is wrong. Fails only if
 * memory ran out. */
enum ttgrid_status ttg_judge_parts(const struct ttg_pairs *pairs, const double *undone, char *miss, size_t size);
