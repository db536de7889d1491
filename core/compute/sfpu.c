#include "core/compute/sfpu.h"

#include <string.h>

#include "chip/sfpu/lane.h"
#include "chip/sfpu/welford.h"
#include "core/compute/buffers.h"
#include "core/compute/dst.h"
#include "core/compute/sfpu_table.h"

static struct ttg_welford welford;

void ttg_sfpu_reset(void) { welford = (struct ttg_welford){0}; }

/* A rough cost for the time model. A tile is 32 vectors; each is loaded and stored, and its formula adds the rest. */
static uint32_t cycles(const struct ttg_sfpu_function *function)
{
    static const struct {
        const char *word;
        uint32_t instructions;
    } costs[] = {{"exp", 20},  {"log", 20},  {"pow", 40}, {"sin", 24}, {"cos", 24},   {"tan", 20},    {"erf", 16},
                 {"sqrt", 14}, {"cbrt", 24}, {"/", 10},   {"mod", 30}, {"gamma", 50}, {"bessel", 30}, {"gcd", 150}};
    uint32_t instructions = 4 + function->tiles;
    for (size_t i = 0; i < sizeof costs / sizeof costs[0]; i++)
        if (strstr(function->formula, costs[i].word))
            instructions += costs[i].instructions;
    return 32 * instructions;
}

void ttk_sfpu(enum ttk_sfpu_function function, uint32_t faces, uint32_t dst_out, uint32_t dst_x, uint32_t dst_y,
              uint32_t dst_z, uint32_t a, uint32_t b, uint32_t c)
{
    static struct ttg_tile result;
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_engine_check_argument(engine, "SFPU function", function, TTK_SFPU_FUNCTION_COUNT);
    ttg_engine_check_argument(engine, "mask of faces", faces, TTK_ALL_FACES + 1);
    if (!engine->setup.sfpu_ready)
        ttg_engine_note_style(engine, TTG_INIT_MISMATCH, "runs an SFPU function before any SFPU init");

    const struct ttg_sfpu_function *row = &ttg_sfpu_functions[function];
    const bool in_place = row->tiles > 0 && (dst_out == dst_x || (row->tiles > 1 && dst_out == dst_y));
    struct ttg_tile *out = ttg_dst_update(engine, dst_out, 1);
    const uint32_t slots[] = {dst_x, dst_y, dst_z};
    const uint32_t *operands[3];
    for (uint32_t i = 0; i < 3; i++)
        operands[i] = i < row->tiles ? ttg_dst_read(engine, slots[i])->bits : out->bits;
    if (!in_place)
        *ttg_dst_state(engine, dst_out) = TTG_SLOT_WRITTEN;

    if (!engine->skip_math) {
        row->apply(result.bits, operands[0], operands[1], operands[2], (const uint32_t[]){a, b, c}, engine->mode.dst32);
        for (uint32_t face = 0; face < 4; face++)
            if (faces >> face & 1)
                memcpy(&out->bits[face * TTG_FACE_VALUES], &result.bits[face * TTG_FACE_VALUES], sizeof result / 4);
    }
    if (engine->thread->options.events)
        ttg_engine_log_math(engine, TTG_MATH_SFPU, 1, cycles(row) * (uint32_t)__builtin_popcount(faces) / 4);
}

enum { WELFORD_ROW_CYCLES = 12, WELFORD_MOVE_CYCLES = 16 };

/* One over the number of samples up to and with this one. */
static float reciprocal(struct ttg_engine *engine, uint32_t sample, const uint32_t *table, uint32_t table_size)
{
    if (table_size == 0)
        return 1 / ((float)sample + 1);
    if (sample >= table_size)
        ttg_fail(engine->thread, ttg_here(engine->thread, TTG_BUFFER_OVERRUN),
                 "{0} needs entry %u of a table of %u reciprocals.", sample, table_size);
    return ttg_lane_load(table[sample]);
}

void ttk_welford_clear(void)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    engine->setup.sfpu_ready = true;
    ttg_sfpu_reset();
}

void ttk_welford_update(uint32_t dst, uint32_t first_sample, uint32_t first_row, uint32_t rows,
                        const uint32_t *reciprocals, uint32_t reciprocal_count)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_engine_check_argument(engine, "first row", first_row, TTG_TILE_SIDE + 1);
    ttg_engine_check_argument(engine, "number of rows", rows, TTG_TILE_SIDE + 1 - first_row);
    ttg_finish_deferred_waits(engine); /* the table is usually in a CB */
    const struct ttg_tile *tile = ttg_dst_read(engine, dst);
    float weights[TTG_TILE_SIDE];
    for (uint32_t i = 0; i < rows; i++)
        weights[i] = reciprocal(engine, first_sample + i, reciprocals, reciprocal_count);
    if (!engine->skip_math)
        ttg_welford_update(&welford, tile, first_row, rows, weights);
    ttg_engine_log_math(engine, TTG_MATH_SFPU, 1, rows * WELFORD_ROW_CYCLES);
}

static void store_state(struct ttg_engine *engine, bool to_row, uint32_t dst, uint32_t group)
{
    ttg_engine_check_argument(engine, "group", group, TTG_LANE_GROUPS);
    struct ttg_tile *tiles = ttg_dst_update(engine, dst, 2);
    const float *lanes[] = {welford.mean, welford.m2};
    for (uint32_t i = 0; i < 2; i++) {
        if (to_row)
            ttg_lanes_store_row(&tiles[i], lanes[i], engine->mode.dst32);
        else
            ttg_lanes_store(&tiles[i], group, lanes[i], engine->mode.dst32);
    }
    ttg_engine_log_math(engine, TTG_MATH_SFPU, 1, WELFORD_MOVE_CYCLES);
}

void ttk_welford_save(uint32_t dst, uint32_t group) { store_state(TTG_ENGINE_ENTER(), false, dst, group); }

void ttk_welford_restore(uint32_t dst, uint32_t group)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    ttg_engine_check_argument(engine, "group", group, TTG_LANE_GROUPS);
    ttg_lanes_load(welford.mean, ttg_dst_read(engine, dst), group);
    ttg_lanes_load(welford.m2, ttg_dst_read(engine, dst + 1), group);
    ttg_engine_log_math(engine, TTG_MATH_SFPU, 1, WELFORD_MOVE_CYCLES);
}

void ttk_welford_finalize(bool to_row, uint32_t dst, uint32_t group, uint32_t last_sample, const uint32_t *reciprocals,
                          uint32_t reciprocal_count)
{
    struct ttg_engine *engine = TTG_ENGINE_ENTER();
    const float scale = reciprocal(engine, last_sample, reciprocals, reciprocal_count);
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
        welford.m2[column] *= scale;
    store_state(engine, to_row, dst, group);
}
