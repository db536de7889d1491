/* Marks through the SFPU's work across a tile. The results of a routine that is not followed here count as defined. */
#include <string.h>

#include "chip/sfpu/welford.h"
#include "core/checks/register_marks.h"

void ttg_shadow_welford_clear(struct ttg_engine *engine) { engine->watch.statistics = (struct ttg_lane_marks){0}; }

static const struct ttg_tile *input(struct ttg_engine *engine, uint32_t dst)
{
    const uint32_t reg = ttg_shadow_slot(engine, dst);
    return ttg_marks(engine, reg) ? ttg_marks_computed(engine, reg, engine->thread->site) : NULL;
}

/* NULL if there is nothing to store and nothing to clear. */
static struct ttg_tile *output(struct ttg_engine *engine, uint32_t dst, const struct ttg_lane_marks *lanes)
{
    const uint32_t reg = ttg_shadow_slot(engine, dst);
    return ttg_all_defined((const uint8_t *)lanes, sizeof *lanes) ? ttg_marks(engine, reg)
                                                                  : ttg_marks_to_write(engine, reg);
}

static void add_rows(struct ttg_lane_marks *lanes, const struct ttg_tile *marks, uint32_t first_row, uint32_t rows)
{
    for (uint32_t row = first_row; marks && row < first_row + rows; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
            lanes->marks[column] = ttg_either(lanes->marks[column], marks->bits[ttg_tile_position(row, column)]);
}

static void add_group(struct ttg_lane_marks *lanes, const struct ttg_tile *marks, uint32_t group)
{
    for (uint32_t column = 0; marks && column < TTG_TILE_SIDE; column++)
        lanes->marks[column] = ttg_either(lanes->marks[column], marks->bits[ttg_lane_position(group, column)]);
}

static void store_group(struct ttg_engine *engine, uint32_t dst, uint32_t group, const struct ttg_lane_marks *lanes)
{
    struct ttg_tile *marks = output(engine, dst, lanes);
    for (uint32_t column = 0; marks && column < TTG_TILE_SIDE; column++)
        marks->bits[ttg_lane_position(group, column)] = lanes->marks[column];
}

/* Three rows of zeros follow it. */
static void store_row(struct ttg_engine *engine, uint32_t dst, uint32_t first_row, const struct ttg_lane_marks *lanes)
{
    struct ttg_tile *marks = output(engine, dst, lanes);
    for (uint32_t row = 0; marks && row < 4; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
            marks->bits[ttg_tile_position(first_row + row, column)] = row == 0 ? lanes->marks[column] : TTG_DEFINED;
}

void ttg_shadow_welford_update(struct ttg_engine *engine, uint32_t dst, uint32_t first_row, uint32_t rows)
{
    add_rows(&engine->watch.statistics, input(engine, dst), first_row, rows);
}

void ttg_shadow_welford_restore(struct ttg_engine *engine, uint32_t dst, uint32_t group)
{
    engine->watch.statistics = (struct ttg_lane_marks){0};
    add_group(&engine->watch.statistics, input(engine, dst), group);
}

void ttg_shadow_welford_store(struct ttg_engine *engine, bool to_row, uint32_t dst, uint32_t group)
{
    for (uint32_t slot = dst; slot < dst + 2; slot++)
        (to_row ? store_row : store_group)(engine, slot, to_row ? 0 : group, &engine->watch.statistics);
}

static void scan(struct ttg_engine *engine, uint32_t from, uint32_t to)
{
    const struct ttg_tile *marks = input(engine, from);
    struct ttg_tile *out =
        marks ? ttg_marks_to_write(engine, ttg_shadow_slot(engine, to)) : output(engine, to, &engine->watch.carry);
    for (uint32_t row = 0; out && row < TTG_TILE_SIDE; row++) {
        add_rows(&engine->watch.carry, marks, row, 1);
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
            out->bits[ttg_tile_position(row, column)] = engine->watch.carry.marks[column];
    }
}

static void pool(struct ttg_engine *engine, uint32_t dst, uint32_t count, bool along_rows)
{
    struct ttg_lane_marks totals = {0};
    for (uint32_t slot = dst; slot < dst + count; slot++) {
        const struct ttg_tile *marks = input(engine, slot);
        for (uint32_t line = 0; marks && line < TTG_TILE_SIDE; line++)
            for (uint32_t k = 0; k < TTG_TILE_SIDE; k++)
                totals.marks[line] =
                    ttg_either(totals.marks[line],
                               marks->bits[along_rows ? ttg_tile_position(line, k) : ttg_tile_position(k, line)]);
    }
    struct ttg_tile *out = count > 0 ? output(engine, dst, &totals) : NULL;
    for (uint32_t line = 0; out && line < TTG_TILE_SIDE; line++)
        out->bits[along_rows ? ttg_tile_position(line, 0) : ttg_tile_position(0, line)] = totals.marks[line];
}

/* Returns false for a routine that does not share Welford's registers, or that is not followed. */
static bool follow_statistics(struct ttg_engine *engine, enum ttk_routine routine, uint32_t dst,
                              const uint32_t *arguments)
{
    switch (routine) {
    case TTK_SUM_SHIFTED:
    case TTK_SUM_SQUARES:
        if (routine == TTK_SUM_SHIFTED && arguments[1] > 0 && arguments[2])
            ttg_shadow_welford_clear(engine);
        ttg_shadow_welford_update(engine, dst, arguments[0], arguments[1]);
        return true;
    case TTK_FINISH_MEAN:
        engine->watch.anchor = engine->watch.statistics;
        return true;
    case TTK_SAVE_ANCHOR:
        store_group(engine, dst, arguments[0], &engine->watch.anchor);
        return true;
    case TTK_RESTORE_ANCHOR:
        engine->watch.anchor = (struct ttg_lane_marks){0};
        add_group(&engine->watch.anchor, input(engine, dst), arguments[0]);
        return true;
    case TTK_COMBINE_BLOCK:
        add_group(&engine->watch.statistics, input(engine, dst), 0);
        ttg_shadow_welford_store(engine, false, dst, 0);
        return true;
    case TTK_SPLIT_MEAN_TO_ROW:
        store_row(engine, dst, 0, &engine->watch.anchor);
        store_row(engine, dst, TTG_FACE_SIDE, &engine->watch.statistics);
        return true;
    case TTK_VARIANCE_TO_ROW:
        store_row(engine, dst, 0, &engine->watch.statistics);
        return true;
    default:
        return false;
    }
}

void ttg_shadow_routine(struct ttg_engine *engine, enum ttk_routine routine, uint32_t dst, uint32_t slots,
                        const uint32_t *arguments)
{
    if (!engine->thread->shadow || follow_statistics(engine, routine, dst, arguments))
        return;
    /* These leave each value where it is. */
    if (routine == TTK_DROPOUT || routine == TTK_ROUND_STOCHASTICALLY || routine == TTK_TOPK_STAMP)
        return;
    if (routine == TTK_CLEAR_CARRY || (routine == TTK_CUMSUM && arguments[0]))
        engine->watch.carry = (struct ttg_lane_marks){0};
    if (routine == TTK_CUMSUM || routine == TTK_EMA)
        scan(engine, dst, dst + slots - 1);
    else if (routine == TTK_POOL_COLUMNS || routine == TTK_POOL_ROWS)
        pool(engine, dst, routine == TTK_POOL_ROWS ? arguments[2] : 1, routine == TTK_POOL_ROWS);
    else
        for (uint32_t slot = dst; slot < dst + slots; slot++)
            ttg_marks_clear(engine, ttg_shadow_slot(engine, slot));
}
