/* Inits and reconfigs, and the checks that an operation finds the engine set up for it. */
#pragma once
#include "core/compute/engine.h"

/* Describes the unpacker's call in progress, and reports init-mismatch unless the unit is as that init would leave it.
 */
struct ttg_mop ttg_unpacker_call(struct ttg_engine *engine, enum ttk_init_kind kind, uint32_t op, uint32_t variant);

/* The same check for the matrix unit. It also fails unless the feed, if there is one, was unpacked for this call. */
void ttg_require_math_init(struct ttg_engine *engine, const struct ttg_feed *feed, enum ttk_init_kind kind, uint32_t op,
                           uint32_t variant);

/* The same for the packer's mode. */
void ttg_require_pack_mode(struct ttg_engine *engine, bool untilize);

/* Returns the format in which the unit will take the CB's bytes, and reports format-mismatch if it is not theirs. */
const struct ttg_format_info *ttg_unit_format(struct ttg_engine *engine, enum ttk_unit unit, uint32_t cb);

static inline enum ttg_dim ttg_reduced_dim(enum ttk_reduce_dim dim)
{
    return dim == TTK_REDUCE_ROW ? TTG_DIM_ROW : dim == TTK_REDUCE_COL ? TTG_DIM_COLUMN : TTG_DIM_SCALAR;
}

static inline enum ttg_broadcast ttg_broadcast_kind(enum ttk_broadcast broadcast)
{
    static const enum ttg_broadcast kinds[] = {
        [TTK_BCAST_NONE] = TTG_BROADCAST_NONE,
        [TTK_BCAST_COL] = TTG_BROADCAST_COLUMN,
        [TTK_BCAST_ROW] = TTG_BROADCAST_ROW,
        [TTK_BCAST_SCALAR] = TTG_BROADCAST_SCALAR,
    };
    return kinds[broadcast];
}

/* For the unpacker's call of a matmul whose block has more rows than columns. */
void ttg_check_matmul_depth(struct ttg_engine *engine, const struct ttg_mop *call, uint32_t kt_dim);
