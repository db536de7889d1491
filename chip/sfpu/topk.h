/* The steps of a bitonic top-k. Each column of tiles[0] and tiles[1] is a sequence of 64 values, and tiles[2] and
 * tiles[3] hold their indices, which move with them. */
#pragma once
#include "chip/math/tile_math.h"

enum { TTG_TOPK_PHASES = 6 };

/* Phase p turns bitonic runs of 2^(p+1) values into sorted runs of alternating direction. Of phases 4 and 5, when run
 * alone, the steps above 4 run only from first_step down to just above end_step. */
struct ttg_topk_phases {
    uint32_t first, last, first_step, end_step;
};

void ttg_topk_sort(struct ttg_tile tiles[4], bool ascending, struct ttg_topk_phases phases);
/* Leaves the better k of each pair of runs, which are k << round apart, in the first of the two. */
void ttg_topk_merge(struct ttg_tile tiles[4], bool ascending, uint32_t round, uint32_t k);
/* Sorts the runs that a merge has left. */
void ttg_topk_rebuild(struct ttg_tile tiles[4], bool ascending, uint32_t round, uint32_t log_k, bool skip_second);
