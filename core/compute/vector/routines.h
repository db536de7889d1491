/* The SFPU's work across the values of a tile. */
#pragma once
#include "core/compute/engine.h"

struct ttg_routine_call {
    struct ttg_engine *engine;
    struct ttg_tile *tiles; /* as many slots as the routine's row asks for */
    uint32_t dst;
    const uint32_t *arguments;
};

/* Those that share Welford's registers, in statistics.c. */
void ttg_routine_sum_shifted(const struct ttg_routine_call *call);
void ttg_routine_finish_mean(const struct ttg_routine_call *call);
void ttg_routine_sum_squares(const struct ttg_routine_call *call);
void ttg_routine_save_anchor(const struct ttg_routine_call *call);
void ttg_routine_restore_anchor(const struct ttg_routine_call *call);
void ttg_routine_combine_block(const struct ttg_routine_call *call);
void ttg_routine_combine_lanes(const struct ttg_routine_call *call);
void ttg_routine_split_mean_to_row(const struct ttg_routine_call *call);
void ttg_routine_variance_to_row(const struct ttg_routine_call *call);

/* Those that compare, in sorting.c. */
void ttg_routine_topk_sort(const struct ttg_routine_call *call);
void ttg_routine_topk_merge(const struct ttg_routine_call *call);
void ttg_routine_topk_rebuild(const struct ttg_routine_call *call);
void ttg_routine_topk_stamp(const struct ttg_routine_call *call);
void ttg_routine_topk_fuse(const struct ttg_routine_call *call);
void ttg_routine_topk_defuse(const struct ttg_routine_call *call);
void ttg_routine_max_with_index(const struct ttg_routine_call *call);
