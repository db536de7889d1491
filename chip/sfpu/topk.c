#include "chip/sfpu/topk.h"

enum { LENGTH = 2 * TTG_TILE_SIDE };

/* The SFPU orders floats by sign and magnitude, which gives NaNs a place too. */
static int64_t rank(uint32_t bits) { return bits >> 31 ? -(int64_t)(bits & 0x7FFFFFFF) - 1 : bits; }

static uint32_t *cell(struct ttg_tile *pair, uint32_t position, uint32_t column)
{
    return &pair[position / TTG_TILE_SIDE].bits[ttg_tile_position(position % TTG_TILE_SIDE, column)];
}

static void order_pair(struct ttg_tile tiles[4], uint32_t first, uint32_t second, bool ascending)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
        const int64_t rise = rank(*cell(tiles, second, column)) - rank(*cell(tiles, first, column));
        if (ascending ? rise >= 0 : rise <= 0)
            continue;
        for (struct ttg_tile *pair = tiles; pair < tiles + 4; pair += 2) {
            const uint32_t held = *cell(pair, first, column);
            *cell(pair, first, column) = *cell(pair, second, column);
            *cell(pair, second, column) = held;
        }
    }
}

/* Runs a phase's steps, a bit for each, on `runs` runs that start `spacing` apart. As on the chip, runs shorter than
 * 16 begin descending whatever is asked. */
static void run_phase(struct ttg_tile tiles[4], uint32_t phase, uint32_t steps, uint32_t runs, uint32_t spacing,
                      bool ascending)
{
    const uint32_t length = 2U << phase;
    for (uint32_t run = 0; run < runs && run * spacing + length <= LENGTH; run++) {
        const bool rising = (ascending && length >= 16) != (run % 2);
        for (uint32_t distance = length / 2; distance > 0; distance /= 2)
            for (uint32_t i = 0; i < length && steps & distance; i++)
                if (!(i & distance))
                    order_pair(tiles, run * spacing + i, run * spacing + i + distance, rising);
    }
}

void ttg_topk_sort(struct ttg_tile tiles[4], bool ascending, struct ttg_topk_phases phases)
{
    uint32_t steps = 0xF;
    for (uint32_t step = 5; step <= TTG_TOPK_PHASES; step++)
        if (phases.first != phases.last || (step <= phases.first_step && step > phases.end_step))
            steps |= 1U << (step - 1);
    for (uint32_t phase = phases.first; phase <= phases.last; phase++)
        run_phase(tiles, phase, steps, LENGTH, 2U << phase, ascending);
}

static uint32_t at_most_a_tile(uint64_t distance)
{
    return distance < TTG_TILE_SIDE ? (uint32_t)distance : TTG_TILE_SIDE;
}

/* How many runs of k values are still candidates: two at least. */
static uint32_t live_runs(uint32_t round, uint32_t k) { return (LENGTH >> round) / k > 2 ? (LENGTH >> round) / k : 2; }

void ttg_topk_merge(struct ttg_tile tiles[4], bool ascending, uint32_t round, uint32_t k)
{
    k = at_most_a_tile(k);
    const uint32_t distance = at_most_a_tile((uint64_t)k << round);
    for (uint32_t run = 0; run + 1 < live_runs(round, k); run += 2)
        for (uint32_t i = run * distance; i < run * distance + k && i + distance < LENGTH; i++)
            order_pair(tiles, i, i + distance, ascending);
}

void ttg_topk_rebuild(struct ttg_tile tiles[4], bool ascending, uint32_t round, uint32_t log_k, bool skip_second)
{
    const uint32_t k = 1U << log_k;
    const uint32_t runs = live_runs(round + 1, k) >> (skip_second && k < TTG_TILE_SIDE);
    run_phase(tiles, log_k - 1, UINT32_MAX, runs, at_most_a_tile((uint64_t)k << (round + 1)), ascending);
}
