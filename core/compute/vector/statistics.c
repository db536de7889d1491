/* The mean and variance of each column: by Welford's method, or in two passes. */
#include "chip/sfpu/statistics.h"

#include <string.h>

#include "chip/sfpu/lane.h"
#include "core/checks/compute_watch.h"
#include "core/compute/dst.h"
#include "core/compute/vector/routines.h"

static void check_rows(struct ttg_engine *engine, uint32_t first_row, uint32_t rows)
{
    ttg_engine_check_argument(engine, "first row", first_row, TTG_TILE_SIDE + 1);
    ttg_engine_check_argument(engine, "number of rows", rows, TTG_TILE_SIDE + 1 - first_row);
}

/* One over the number of samples up to and with this one. */
static float reciprocal(struct ttg_engine *engine, uint32_t sample, const uint32_t *table, uint32_t table_size)
{
    if (table_size == 0)
        return 1 / ((float)sample + 1);
    if (sample >= table_size)
        ttg_fault(engine->thread, ttg_here(engine->thread, TTG_BUFFER_OVERRUN),
                  "{0} needs entry %u of a table of %u reciprocals.", sample, table_size);
    return ttg_lane_load(table[sample]);
}

void ttk_math_welford_clear(void)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    engine->sfpu.ready = true;
    memset(engine->sfpu.welford.mean, 0, sizeof engine->sfpu.welford.mean);
    memset(engine->sfpu.welford.m2, 0, sizeof engine->sfpu.welford.m2);
    ttg_watch_welford_clear(engine);
}

void ttk_math_welford_update(uint32_t dst, uint32_t first_sample, uint32_t first_row, uint32_t rows,
                             const uint32_t *reciprocals, uint32_t reciprocal_count)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    check_rows(engine, first_row, rows);
    const struct ttg_tile *tile = ttg_dst_read(engine, dst);
    float weights[TTG_TILE_SIDE];
    for (uint32_t i = 0; i < rows; i++)
        weights[i] = reciprocal(engine, first_sample + i, reciprocals, reciprocal_count);
    if (!engine->skip_math)
        ttg_welford_update(&engine->sfpu.welford, tile, first_row, rows, weights);
    ttg_watch_welford_update(engine, dst, first_row, rows);
}

static void store_state(struct ttg_engine *engine, bool to_row, uint32_t dst, uint32_t group)
{
    ttg_engine_check_argument(engine, "group", group, TTG_LANE_GROUPS);
    struct ttg_tile *tiles = ttg_dst_update(engine, dst, 2);
    const float *lanes[] = {engine->sfpu.welford.mean, engine->sfpu.welford.m2};
    for (uint32_t i = 0; i < 2; i++) {
        if (to_row)
            ttg_lanes_store_row(&tiles[i], 0, lanes[i], engine->mode.dst_format);
        else
            ttg_lanes_store(&tiles[i], group, lanes[i], engine->mode.dst_format);
    }
}

static void load_state(struct ttg_engine *engine, struct ttg_welford *state, uint32_t dst, uint32_t group)
{
    ttg_engine_check_argument(engine, "group", group, TTG_LANE_GROUPS);
    ttg_lanes_load(state->mean, ttg_dst_read(engine, dst), group);
    ttg_lanes_load(state->m2, ttg_dst_read(engine, dst + 1), group);
}

static void scale_m2(struct ttg_engine *engine, float scale)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
        engine->sfpu.welford.m2[column] *= scale;
}

void ttk_math_welford_save(uint32_t dst, uint32_t group)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    store_state(engine, false, dst, group);
    ttg_watch_welford_store(engine, false, dst, group);
}

void ttk_math_welford_restore(uint32_t dst, uint32_t group)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    load_state(engine, &engine->sfpu.welford, dst, group);
    ttg_watch_welford_restore(engine, dst, group);
}

void ttk_math_welford_finalize(bool to_row, uint32_t dst, uint32_t group, uint32_t last_sample,
                               const uint32_t *reciprocals, uint32_t reciprocal_count)
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    scale_m2(engine, reciprocal(engine, last_sample, reciprocals, reciprocal_count));
    store_state(engine, to_row, dst, group);
    ttg_watch_welford_store(engine, to_row, dst, group);
}

void ttg_routine_sum_shifted(const struct ttg_routine_call *call)
{
    check_rows(call->engine, call->arguments[0], call->arguments[1]);
    ttg_sum_shifted(&call->engine->sfpu.welford, call->tiles, call->arguments[0], call->arguments[1],
                    call->arguments[2]);
}

void ttg_routine_finish_mean(const struct ttg_routine_call *call)
{
    ttg_finish_mean(&call->engine->sfpu.welford, ttg_lane_load(call->arguments[0]));
}

void ttg_routine_sum_squares(const struct ttg_routine_call *call)
{
    check_rows(call->engine, call->arguments[0], call->arguments[1]);
    ttg_sum_squares(&call->engine->sfpu.welford, call->tiles, call->arguments[0], call->arguments[1]);
}

void ttg_routine_save_anchor(const struct ttg_routine_call *call)
{
    ttg_engine_check_argument(call->engine, "group", call->arguments[0], TTG_LANE_GROUPS);
    ttg_lanes_store(call->tiles, call->arguments[0], call->engine->sfpu.welford.anchor, call->engine->mode.dst_format);
}

void ttg_routine_restore_anchor(const struct ttg_routine_call *call)
{
    ttg_engine_check_argument(call->engine, "group", call->arguments[0], TTG_LANE_GROUPS);
    ttg_lanes_load(call->engine->sfpu.welford.anchor, call->tiles, call->arguments[0]);
}

void ttg_routine_combine_block(const struct ttg_routine_call *call)
{
    struct ttg_welford earlier;
    load_state(call->engine, &earlier, call->dst, 0);
    ttg_combine_blocks(&call->engine->sfpu.welford, &earlier, ttg_lane_load(call->arguments[0]),
                       ttg_lane_load(call->arguments[1]));
    store_state(call->engine, false, call->dst, 0);
}

void ttg_routine_combine_lanes(const struct ttg_routine_call *call)
{
    const uint32_t group = call->arguments[0];
    ttg_combine_lanes(&call->engine->sfpu.welford, ttg_lane_load(call->arguments[1]), call->arguments[2]);
    store_state(call->engine, false, call->dst, group);
    /* Unlike a saved state, the results fill the odd columns too. */
    for (struct ttg_tile *tile = call->tiles; tile < call->tiles + 2; tile++)
        for (uint32_t i = group * 4 * TTG_FACE_SIDE; i < (group + 1) * 4 * TTG_FACE_SIDE; i += 2)
            tile->bits[i + 1] = tile->bits[i];
}

void ttg_routine_split_mean_to_row(const struct ttg_routine_call *call)
{
    float corrections[TTG_TILE_SIDE];
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
        corrections[column] = call->engine->sfpu.welford.anchor[column] - call->engine->sfpu.welford.mean[column];
    ttg_lanes_store_row(call->tiles, 0, call->engine->sfpu.welford.anchor, call->engine->mode.dst_format);
    ttg_lanes_store_row(call->tiles, TTG_FACE_SIDE, corrections, call->engine->mode.dst_format);
}

void ttg_routine_variance_to_row(const struct ttg_routine_call *call)
{
    scale_m2(call->engine, ttg_lane_load(call->arguments[0]));
    ttg_lanes_store_row(call->tiles, 0, call->engine->sfpu.welford.m2, call->engine->mode.dst_format);
}
