#include "chip/sfpu/statistics.h"

#include "chip/sfpu/lane.h"

static float value_at(const struct ttg_tile *tile, uint32_t row, uint32_t column)
{
    return ttg_lane_load(tile->bits[ttg_tile_position(row, column)]);
}

void ttg_sum_shifted(struct ttg_welford *state, const struct ttg_tile *tile, uint32_t first_row, uint32_t rows,
                     bool take_anchor)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE && rows > 0; column++) {
        if (take_anchor) {
            state->mean[column] = value_at(tile, first_row, column);
            state->m2[column] = 0;
        }
        for (uint32_t row = first_row; row < first_row + rows; row++)
            state->m2[column] += value_at(tile, row, column) - state->mean[column];
    }
}

void ttg_finish_mean(struct ttg_welford *state, float reciprocal)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
        state->anchor[column] = state->mean[column];
        state->mean[column] = (float)(state->mean[column] + (double)state->m2[column] * reciprocal);
        state->m2[column] = 0;
    }
}

void ttg_sum_squares(struct ttg_welford *state, const struct ttg_tile *tile, uint32_t first_row, uint32_t rows)
{
    for (uint32_t row = first_row; row < first_row + rows; row++) {
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
            const double deviation = value_at(tile, row, column) - state->mean[column];
            state->m2[column] = (float)(state->m2[column] + deviation * deviation);
        }
    }
}

void ttg_combine_blocks(struct ttg_welford *state, const struct ttg_welford *earlier, float reciprocal, float count)
{
    const double share = (double)count * reciprocal;
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
        const double gap = state->mean[column] - earlier->mean[column];
        state->mean[column] = (float)(earlier->mean[column] + gap * share);
        state->m2[column] = (float)(earlier->m2[column] + state->m2[column] + gap * gap * count * (1 - share));
    }
}

void ttg_combine_lanes(struct ttg_welford *state, float reciprocal, bool average)
{
    double mean = 0;
    double variance = 0;
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
        mean += (double)state->mean[column] / TTG_TILE_SIDE;
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
        variance +=
            (double)state->m2[column] * reciprocal + (state->mean[column] - mean) * (state->mean[column] - mean);
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++) {
        state->mean[column] = (float)mean;
        state->m2[column] = (float)(average ? variance / TTG_TILE_SIDE : variance);
    }
}
