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

struct ttg_topk_order {
    bool ascending;
    int ties; /* of equal values, the one with the larger index counts as larger (1) or smaller (-1), or neither */
    bool keys_only; /* there are no tiles of indices */
    bool cells;     /* the indices are UInt16s in a 16-bit DST */
};

/* The SFPU orders floats by sign and magnitude, which gives NaNs a place too. */
static inline int64_t ttg_topk_rank(uint32_t bits) { return bits >> 31 ? -(int64_t)(bits & 0x7FFFFFFF) - 1 : bits; }

/* Puts a tag into the masked bits of a value, so that of equal values the one with the lower tag is the better. */
static inline uint32_t ttg_topk_tagged(uint32_t bits, uint32_t tag, uint32_t mask, bool largest)
{
    return (bits & ~mask) | (((bits >> 31 == 0) == largest ? ~tag : tag) & mask);
}

void ttg_topk_sort(struct ttg_tile tiles[4], struct ttg_topk_order order, struct ttg_topk_phases phases);
/* Leaves the better k of each pair of runs, which are k << round apart, in the first of the two. With a
 * tag_mask, it first tags the values with their places, the second run's counted backwards. */
void ttg_topk_merge(struct ttg_tile tiles[4], struct ttg_topk_order order, uint32_t round, uint32_t k,
                    uint32_t tag_mask);
/* Sorts the runs that a merge has left. */
void ttg_topk_rebuild(struct ttg_tile tiles[4], struct ttg_topk_order order, uint32_t round, uint32_t log_k,
                      bool skip_second);
