#include "chip/sfpu/topk.h"

#include "chip/math/words.h"

enum { LENGTH = 2 * TTG_TILE_SIDE };

static uint32_t *cell(struct ttg_tile *pair, uint32_t position, uint32_t column)
{
    return &pair[position / TTG_TILE_SIDE].bits[ttg_tile_position(position % TTG_TILE_SIDE, column)];
}

static int64_t index_at(struct ttg_tile tiles[4], uint32_t position, uint32_t column, struct ttg_topk_order order)
{
    const uint32_t word = *cell(tiles + 2, position, column);
    return order.cells ? ttg_cell_of_word(word) : word;
}

static void order_pair(struct ttg_tile tiles[4], uint32_t first, uint32_t second, struct ttg_topk_order order)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
        int64_t rise = ttg_topk_rank(*cell(tiles, second, column)) - ttg_topk_rank(*cell(tiles, first, column));
        if (rise == 0)
            rise = order.ties * (index_at(tiles, second, column, order) - index_at(tiles, first, column, order));
        if (order.ascending ? rise >= 0 : rise <= 0)
            continue;
        for (struct ttg_tile *pair = tiles; pair < tiles + (order.keys_only ? 2 : 4); pair += 2) {
            const uint32_t held = *cell(pair, first, column);
            *cell(pair, first, column) = *cell(pair, second, column);
            *cell(pair, second, column) = held;
        }
    }
}

/* Runs a phase's steps, a bit for each, on `runs` runs that start `spacing` apart. As on the chip, runs shorter than
 * 16 begin descending whatever is asked. */
static void run_phase(struct ttg_tile tiles[4], uint32_t phase, uint32_t steps, uint32_t runs, uint32_t spacing,
                      struct ttg_topk_order order)
{
    const uint32_t length = 2U << phase;
    for (uint32_t run = 0; run < runs && run * spacing + length <= LENGTH; run++) {
        struct ttg_topk_order run_order = order;
        run_order.ascending = (order.ascending && length >= 16) != (run % 2);
        for (uint32_t distance = length / 2; distance > 0; distance /= 2)
            for (uint32_t i = 0; i < length && steps & distance; i++)
                if (!(i & distance))
                    order_pair(tiles, run * spacing + i, run * spacing + i + distance, run_order);
    }
}

void ttg_topk_sort(struct ttg_tile tiles[4], struct ttg_topk_order order, struct ttg_topk_phases phases)
{
    uint32_t steps = 0xF;
    for (uint32_t step = 5; step <= TTG_TOPK_PHASES; step++)
        if (phases.first != phases.last || (step <= phases.first_step && step > phases.end_step))
            steps |= 1U << (step - 1);
    for (uint32_t phase = phases.first; phase <= phases.last; phase++)
        run_phase(tiles, phase, steps, LENGTH, 2U << phase, order);
}

static uint32_t at_most_a_tile(uint64_t distance)
{
    return distance < TTG_TILE_SIDE ? (uint32_t)distance : TTG_TILE_SIDE;
}

/* How many runs of k values are still candidates: two at least. */
static uint32_t live_runs(uint32_t round, uint32_t k) { return (LENGTH >> round) / k > 2 ? (LENGTH >> round) / k : 2; }

static void tag_row(struct ttg_tile *pair, uint32_t position, uint32_t rank, uint32_t mask, bool largest)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE && mask; column++)
        *cell(pair, position, column) = ttg_topk_tagged(*cell(pair, position, column), rank, mask, largest);
}

void ttg_topk_merge(struct ttg_tile tiles[4], struct ttg_topk_order order, uint32_t round, uint32_t k,
                    uint32_t tag_mask)
{
    const uint32_t last_rank = 2 * k - 1;
    k = at_most_a_tile(k);
    const uint32_t distance = at_most_a_tile((uint64_t)k << round);
    for (uint32_t run = 0; run + 1 < live_runs(round, k); run += 2) {
        for (uint32_t rank = 0, i = run * distance; rank < k && i + distance < LENGTH; rank++, i++) {
            tag_row(tiles, i, rank, tag_mask, !order.ascending);
            tag_row(tiles, i + distance, rank ^ last_rank, tag_mask, !order.ascending);
            order_pair(tiles, i, i + distance, order);
        }
    }
}

void ttg_topk_rebuild(struct ttg_tile tiles[4], struct ttg_topk_order order, uint32_t round, uint32_t log_k,
                      bool skip_second)
{
    const uint32_t k = 1U << log_k;
    const uint32_t runs = live_runs(round + 1, k) >> (skip_second && k < TTG_TILE_SIDE);
    run_phase(tiles, log_k - 1, UINT32_MAX, runs, at_most_a_tile((uint64_t)k << (round + 1)), order);
}
