/* The SFPU's routines that compare values and carry their indices along. */
#include "chip/sfpu/topk.h"
#include "core/compute/dst.h"
#include "core/compute/vector/routines.h"

enum { TOPK_ROUNDS = 24 };

static struct ttg_topk_order order_of(const struct ttg_routine_call *call)
{
    const uint32_t word = call->arguments[0];
    return (struct ttg_topk_order){.ascending = word & TTK_SORT_ASCENDING,
                                   .ties = word & TTK_TIES_ASCENDING    ? 1
                                           : word & TTK_TIES_DESCENDING ? -1
                                                                        : 0,
                                   .keys_only = word & TTK_KEYS_ONLY,
                                   .cells = !ttg_dst_is_wide(call->engine->mode.dst_format)};
}

void ttg_routine_topk_sort(const struct ttg_routine_call *call)
{
    const uint32_t *arguments = call->arguments;
    ttg_engine_check_argument(call->engine, "last phase", arguments[1], TTG_TOPK_PHASES);
    ttg_topk_sort(
        call->tiles, order_of(call),
        (struct ttg_topk_phases){
            .last = arguments[1], .first = arguments[2], .end_step = arguments[3], .first_step = arguments[4]});
}

void ttg_routine_topk_merge(const struct ttg_routine_call *call)
{
    const uint32_t *arguments = call->arguments;
    ttg_engine_check_argument(call->engine, "round", arguments[1], TOPK_ROUNDS);
    if (arguments[2] > 0)
        ttg_topk_merge(call->tiles, order_of(call), arguments[1], arguments[2], arguments[3]);
}

void ttg_routine_topk_rebuild(const struct ttg_routine_call *call)
{
    const uint32_t *arguments = call->arguments;
    ttg_engine_check_argument(call->engine, "round", arguments[1], TOPK_ROUNDS);
    ttg_engine_check_argument(call->engine, "logarithm of k", arguments[2], TTG_TOPK_PHASES + 1);
    if (arguments[2] > 0)
        ttg_topk_rebuild(call->tiles, order_of(call), arguments[1], arguments[2], arguments[3] & 1);
}

void ttg_routine_topk_stamp(const struct ttg_routine_call *call)
{
    const uint32_t largest = call->arguments[0], mask = call->arguments[1], first_rank = call->arguments[2];
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
            uint32_t *bits = &call->tiles->bits[ttg_tile_position(row, column)];
            const bool zero = (*bits & ~mask) << 1 == 0;
            *bits = ttg_topk_tagged(zero ? 0 : *bits, first_rank + row, mask, largest);
        }
    }
}

enum { INDEX_MASK = 0xFFFF };

void ttg_routine_topk_fuse(const struct ttg_routine_call *call)
{
    for (struct ttg_tile *values = call->tiles; values < call->tiles + 2; values++)
        for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
            values->bits[i] = ttg_topk_tagged(values->bits[i], values[2].bits[i], INDEX_MASK, call->arguments[0]);
}

void ttg_routine_topk_defuse(const struct ttg_routine_call *call)
{
    struct ttg_tile *keys = call->tiles, *indices = call->tiles + 2;
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++) {
        const uint32_t key = keys->bits[i];
        indices->bits[i] = ttg_topk_tagged(key, key, INDEX_MASK, call->arguments[0]) & INDEX_MASK;
        keys->bits[i] = key & ~(uint32_t)INDEX_MASK;
    }
}

static void keep_larger(struct ttg_tile *values, struct ttg_tile *indices, uint32_t best, uint32_t value,
                        uint32_t index)
{
    if (ttg_topk_rank(value) <= ttg_topk_rank(values->bits[best]))
        return;
    values->bits[best] = value;
    indices->bits[best] = index;
}

void ttg_routine_max_with_index(const struct ttg_routine_call *call)
{
    const uint32_t rows = call->arguments[1], row_major = call->arguments[2];
    const uint32_t accumulates = call->arguments[3], chunk = call->arguments[4];
    ttg_engine_check_argument(call->engine, "number of rows", rows, TTG_TILE_SIDE + 1);
    struct ttg_tile *values = ttg_dst_update(call->engine, call->dst, accumulates ? 2 : 1);
    struct ttg_tile *indices = ttg_dst_update(call->engine, call->arguments[0], accumulates ? 2 : 1);
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
        const uint32_t best = row_major ? column : ttg_tile_position(0, column);
        for (uint32_t row = 1; row < rows; row++) {
            const uint32_t at = row_major ? row * TTG_TILE_SIDE + column : ttg_tile_position(row, column);
            keep_larger(values, indices, best, values->bits[at], indices->bits[at]);
        }
        if (!accumulates)
            continue;
        if (chunk > 0)
            keep_larger(values, indices, best, values[1].bits[best], indices[1].bits[best]);
        values[1].bits[best] = values->bits[best];
        indices[1].bits[best] = indices->bits[best];
    }
}
