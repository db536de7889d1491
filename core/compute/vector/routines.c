#include "core/compute/vector/routines.h"

#include <string.h>

#include "chip/math/words.h"
#include "chip/sfpu/lane.h"
#include "core/checks/compute_watch.h"
#include "core/compute/dst.h"

enum { VECTOR_ROWS = 4 };

static uint32_t *cell(struct ttg_tile *tile, uint32_t row, uint32_t column)
{
    return &tile->bits[ttg_tile_position(row, column)];
}

static uint32_t store(const struct ttg_routine_call *call, double value)
{
    return ttg_lane_store((float)value, call->engine->mode.dst_format);
}

static void clear_carry(const struct ttg_routine_call *call)
{
    memset(call->engine->sfpu.carry, 0, sizeof call->engine->sfpu.carry);
}

static void scan(const struct ttg_routine_call *call, struct ttg_tile *out, double keep, double weight)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
            float *carry = &call->engine->sfpu.carry[column];
            *carry = (float)(keep * *carry + weight * ttg_lane_load(*cell(call->tiles, row, column)));
            *cell(out, row, column) = store(call, *carry);
        }
    }
}

static void cumsum(const struct ttg_routine_call *call)
{
    if (call->arguments[0])
        clear_carry(call);
    scan(call, call->tiles, 1, 1);
}

static void ema(const struct ttg_routine_call *call)
{
    scan(call, call->tiles + 1, ttg_lane_load(call->arguments[0]), ttg_lane_load(call->arguments[1]));
}

static void scatter_rows(const struct ttg_routine_call *call)
{
    const uint8_t *targets = ttg_l1(call->engine->thread, call->arguments[0], TTG_TILE_SIDE);
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        const uint32_t target = targets[row];
        for (uint32_t column = 0; column < TTG_TILE_SIDE && target < TTG_TILE_SIDE; column++) {
            uint32_t *sum = cell(call->tiles + 1, target, column);
            *sum = store(call, ttg_lane_load(*sum) + ttg_lane_load(*cell(call->tiles, row, column)));
        }
    }
}

static void rotate_pairs(const struct ttg_routine_call *call)
{
    for (uint32_t *pair = call->tiles->bits; pair < call->tiles->bits + TTG_TILE_VALUES; pair += 2) {
        const uint32_t real = pair[0];
        pair[0] = store(call, -ttg_lane_load(pair[1]));
        pair[1] = real;
    }
}

static void fold_columns(const struct ttg_routine_call *call)
{
    for (uint32_t row = VECTOR_ROWS; row < TTG_TILE_SIDE; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
            *cell(call->tiles, row % VECTOR_ROWS, column) += *cell(call->tiles, row, column);
}

static void fold_rows(const struct ttg_routine_call *call)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        for (uint32_t column = 0; column < TTG_FACE_SIDE; column += 2) {
            uint32_t *left = cell(call->tiles, row, column);
            const uint32_t *right = cell(call->tiles, row, column + TTG_FACE_SIDE);
            left[0] += left[1] + right[0] + right[1];
        }
    }
}

enum { POOL_MIN = TTK_POOL_MAX + 1 };

static bool pools_integers(const struct ttg_routine_call *call)
{
    const struct ttg_format_info *format = ttg_format_info(call->arguments[1]);
    return format && format->kind == TTG_INTEGER;
}

/* A double holds every sum of integers exactly. */
static double pooled_value(const struct ttg_routine_call *call, bool integers, uint32_t bits)
{
    if (!integers)
        return ttg_lane_load(bits);
    if (call->arguments[1] == TTG_INT32)
        return (int32_t)bits;
    return ttg_dst_is_wide(call->engine->mode.dst_format) ? bits : ttg_cell_of_word(bits);
}

static bool beats(const struct ttg_routine_call *call, double value, double other)
{
    return call->arguments[0] == POOL_MIN ? value < other : value > other;
}

static void keep_better(const struct ttg_routine_call *call, uint32_t *kept, uint32_t *other)
{
    const uint32_t beaten = *kept;
    const bool integers = pools_integers(call);
    if (beats(call, pooled_value(call, integers, *other), pooled_value(call, integers, beaten))) {
        *kept = *other;
        *other = beaten;
    }
}

/* In each face a row of the vector keeps the best of every fourth, and the best of those rises to the top. */
static void select_in_column(const struct ttg_routine_call *call, uint32_t column)
{
    uint32_t values[TTG_TILE_SIDE];
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
        values[row] = *cell(call->tiles, row, column);
    for (uint32_t *face = values; face < values + TTG_TILE_SIDE; face += TTG_FACE_SIDE)
        for (uint32_t row = TTG_FACE_SIDE - 1; row > 0; row--)
            keep_better(call, &face[row < VECTOR_ROWS ? row - 1 : row % VECTOR_ROWS], &face[row]);
    for (uint32_t row = 0; row < VECTOR_ROWS; row++) {
        keep_better(call, &values[row], &values[TTG_FACE_SIDE + row]);
        *cell(call->tiles, row, column) = values[row];
    }
}

static uint32_t pooled_word(const struct ttg_routine_call *call, double result, uint32_t count)
{
    if (call->arguments[0] == TTK_POOL_AVG)
        result /= count * TTG_TILE_SIDE;
    if (!pools_integers(call))
        return store(call, result);
    const uint32_t word = (uint32_t)(int64_t)result;
    return ttg_dst_is_wide(call->engine->mode.dst_format) ? word : ttg_word_of_cell(word);
}

/* Row 0 gets the sum. Rows 1 to 3 are left with partial ones: of the upper face, from row 4, 8 and 12 down. */
static void sum_column(const struct ttg_routine_call *call, uint32_t column)
{
    const bool integers = pools_integers(call);
    double sums[VECTOR_ROWS] = {0};
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        const double value = pooled_value(call, integers, *cell(call->tiles, row, column));
        for (uint32_t i = 0; i <= (row < TTG_FACE_SIDE ? row / VECTOR_ROWS : 0); i++)
            sums[i] += value;
    }
    for (uint32_t row = 0; row < VECTOR_ROWS; row++)
        *cell(call->tiles, row, column) = pooled_word(call, sums[row], 1);
}

/* Pools a row of `count` tiles into its first value. */
static void pool_row(const struct ttg_routine_call *call, uint32_t row, uint32_t count)
{
    const bool integers = pools_integers(call);
    double result = 0;
    for (uint32_t i = 0; i < count * TTG_TILE_SIDE; i++) {
        const double value =
            pooled_value(call, integers, *cell(call->tiles + i / TTG_TILE_SIDE, row, i % TTG_TILE_SIDE));
        if (call->arguments[0] < TTK_POOL_MAX)
            result += value;
        else if (i == 0 || beats(call, value, result))
            result = value;
    }
    *cell(call->tiles, row, 0) = pooled_word(call, result, count);
}

static void pool_lines(const struct ttg_routine_call *call, bool along_rows, uint32_t count)
{
    ttg_engine_check_argument(call->engine, "kind of pooling", call->arguments[0], POOL_MIN + 1);
    if (count > 0)
        ttg_dst_update(call->engine, call->dst, count);
    for (uint32_t line = 0; line < TTG_TILE_SIDE && count > 0; line++) {
        if (along_rows)
            pool_row(call, line, count);
        else if (call->arguments[0] >= TTK_POOL_MAX)
            select_in_column(call, line);
        else
            sum_column(call, line);
    }
    *ttg_dst_state(call->engine, call->dst) = TTG_SLOT_REDUCED;
}

static void pool_columns(const struct ttg_routine_call *call) { pool_lines(call, false, 1); }
static void pool_rows(const struct ttg_routine_call *call) { pool_lines(call, true, call->arguments[2]); }

static void seed(const struct ttg_routine_call *call)
{
    call->engine->sfpu.prng = (uint64_t)call->arguments[1] << 32 | call->arguments[0];
}

/* SplitMix64, and not the chip's generator. */
static uint32_t next_random(const struct ttg_routine_call *call)
{
    uint64_t mixed = call->engine->sfpu.prng += 0x9E3779B97F4A7C15;
    mixed = (mixed ^ mixed >> 30) * 0xBF58476D1CE4E5B9;
    mixed = (mixed ^ mixed >> 27) * 0x94D049BB133111EB;
    return (uint32_t)((mixed ^ mixed >> 31) >> 32);
}

static void fill_random(const struct ttg_routine_call *call)
{
    const double from = ttg_lane_load(call->arguments[0]);
    const double scale = ttg_lane_load(call->arguments[1]);
    for (uint32_t i = 0; i < TTG_TILE_VALUES; i++)
        call->tiles->bits[i] = store(call, from + scale * (next_random(call) >> 9) * 0x1p-23);
}

static void dropout(const struct ttg_routine_call *call)
{
    const double scale = ttg_lane_load(call->arguments[1]);
    for (uint32_t *bits = call->tiles->bits; bits < call->tiles->bits + TTG_TILE_VALUES; bits++)
        *bits = next_random(call) >> 1 < call->arguments[0] ? 0 : store(call, scale * ttg_lane_load(*bits));
}

static void round_stochastically(const struct ttg_routine_call *call)
{
    for (uint32_t *bits = call->tiles->bits; bits < call->tiles->bits + TTG_TILE_VALUES; bits++) {
        const uint32_t value = ttg_lane_store(ttg_lane_load(*bits), TTG_DST_FLOAT32);
        *bits = (value + (next_random(call) >> 16)) & 0xFFFF0000;
    }
}

static void add_top_rows(const struct ttg_routine_call *call)
{
    const struct ttg_tile *x = ttg_dst_read(call->engine, call->arguments[0]);
    const struct ttg_tile *y = ttg_dst_read(call->engine, call->arguments[1]);
    for (uint32_t i = 0; i < VECTOR_ROWS * TTG_TILE_SIDE; i++) {
        const uint32_t at = ttg_tile_position(i / TTG_TILE_SIDE, i % TTG_TILE_SIDE);
        call->tiles->bits[at] = call->arguments[2]
                                    ? x->bits[at] + y->bits[at]
                                    : store(call, ttg_lane_load(x->bits[at]) + ttg_lane_load(y->bits[at]));
    }
}

/* A vector is every other column of four rows of a face. As on the chip, each face's product takes in a ninth, which
 * is the first of the next face or slot. */
static void multiply_vectors(const struct ttg_routine_call *call)
{
    enum { LANES = 32, FACE_VECTORS = 8, TILE_VECTORS = 4 * FACE_VECTORS };
    for (uint32_t first = 0; first < TILE_VECTORS; first += FACE_VECTORS) {
        for (uint32_t lane = 0; lane < LANES; lane++) {
            float product = 1;
            for (uint32_t vector = first; vector <= first + FACE_VECTORS; vector++) {
                uint32_t *bits = &call->tiles[vector / TILE_VECTORS]
                                      .bits[vector % TILE_VECTORS / 2 * 2 * LANES + 2 * lane + vector % 2];
                product *= ttg_lane_load(*bits);
                *bits = store(call, product);
            }
        }
    }
}

/* Solves L X = B by forward substitution. L has ones on its diagonal, whatever the tile holds. */
static void solve_triangle(const struct ttg_routine_call *call)
{
    struct ttg_tile lower;
    struct ttg_engine *engine = call->engine;
    const enum ttg_format format = call->arguments[2] == TTG_BFLOAT16 ? TTG_BFLOAT16 : TTG_FLOAT32;
    const double sign = call->arguments[3] ? 1 : -1;
    engine->math.unpack(&lower, ttg_l1(engine->thread, call->arguments[1], ttg_format_info(format)->tile_bytes), format,
                        TTG_FLOAT32);
    const struct ttg_tile *right = ttg_dst_read(engine, call->arguments[0]);
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
            double rest = ttg_lane_load(right->bits[ttg_tile_position(row, column)]);
            for (uint32_t k = 0; k < row; k++)
                rest += sign * ttg_lane_load(*cell(&lower, row, k)) * ttg_lane_load(*cell(call->tiles, k, column));
            *cell(call->tiles, row, column) = store(call, rest);
        }
    }
}

static const struct {
    void (*run)(const struct ttg_routine_call *call);
    uint32_t slots;
    uint32_t cycles; /* a rough cost, for the time model */
} routines[TTK_ROUTINE_COUNT] = {
    [TTK_CUMSUM] = {cumsum, 1, 200},
    [TTK_EMA] = {ema, 2, 250},
    [TTK_CLEAR_CARRY] = {clear_carry, 0, 0},
    [TTK_SCATTER_ROWS] = {scatter_rows, 2, 600},
    [TTK_ROTATE_PAIRS] = {rotate_pairs, 1, 100},
    [TTK_FOLD_COLUMNS] = {fold_columns, 1, 200},
    [TTK_FOLD_ROWS] = {fold_rows, 1, 200},
    [TTK_POOL_COLUMNS] = {pool_columns, 1, 150},
    [TTK_POOL_ROWS] = {pool_rows, 1, 300},
    [TTK_SEED] = {seed, 0, 0},
    [TTK_RANDOM] = {fill_random, 1, 300},
    [TTK_DROPOUT] = {dropout, 1, 300},
    [TTK_TOPK_SORT] = {ttg_routine_topk_sort, 4, 3000},
    [TTK_TOPK_MERGE] = {ttg_routine_topk_merge, 4, 350},
    [TTK_TOPK_REBUILD] = {ttg_routine_topk_rebuild, 4, 1000},
    [TTK_SUM_SHIFTED] = {ttg_routine_sum_shifted, 1, 130},
    [TTK_FINISH_MEAN] = {ttg_routine_finish_mean, 0, 0},
    [TTK_SUM_SQUARES] = {ttg_routine_sum_squares, 1, 130},
    [TTK_SAVE_ANCHOR] = {ttg_routine_save_anchor, 1, 2},
    [TTK_RESTORE_ANCHOR] = {ttg_routine_restore_anchor, 1, 2},
    [TTK_COMBINE_BLOCK] = {ttg_routine_combine_block, 2, 24},
    [TTK_COMBINE_LANES] = {ttg_routine_combine_lanes, 2, 120},
    [TTK_SPLIT_MEAN_TO_ROW] = {ttg_routine_split_mean_to_row, 1, 24},
    [TTK_VARIANCE_TO_ROW] = {ttg_routine_variance_to_row, 1, 16},
    [TTK_TOPK_STAMP] = {ttg_routine_topk_stamp, 1, 450},
    [TTK_TOPK_FUSE] = {ttg_routine_topk_fuse, 4, 580},
    [TTK_TOPK_DEFUSE] = {ttg_routine_topk_defuse, 3, 320},
    [TTK_MAX_WITH_INDEX] = {ttg_routine_max_with_index, 1, 150},
    [TTK_ROUND_STOCHASTICALLY] = {round_stochastically, 1, 130},
    [TTK_ADD_TOP_ROWS] = {add_top_rows, 1, 16},
    [TTK_MULTIPLY_VECTORS] = {multiply_vectors, 2, 150},
    [TTK_SOLVE_TRIANGLE] = {solve_triangle, 1, 3000},
};

void ttk_math_routine(enum ttk_routine routine, uint32_t dst, const uint32_t arguments[TTK_ROUTINE_ARGUMENTS])
{
    struct ttg_engine *engine = TTG_MATH_ENTER();
    ttg_engine_check_argument(engine, "SFPU routine", routine, TTK_ROUTINE_COUNT);
    const uint32_t slots = routines[routine].slots;
    engine->sfpu.uses_table = true;
    routines[routine].run(
        &(struct ttg_routine_call){engine, slots ? ttg_dst_update(engine, dst, slots) : NULL, dst, arguments});
    ttg_watch_routine(engine, routine, dst, slots, arguments, routines[routine].cycles);
}
