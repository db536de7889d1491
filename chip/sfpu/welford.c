#include "chip/sfpu/welford.h"

#include "chip/sfpu/lane.h"

TTG_VECTORISED static void update_half(float *restrict mean, float *restrict m2, const uint32_t *row, float reciprocal)
{
    for (uint32_t i = 0; i < TTG_FACE_SIDE; i++) {
        const double x = ttg_lane_load(row[i]);
        /* The SFPU's multiply-adds round once. */
        const double deviation = (float)(x - mean[i]);
        mean[i] = (float)(mean[i] + deviation * reciprocal);
        m2[i] = (float)(m2[i] + deviation * (float)(x - mean[i]));
    }
}

void ttg_welford_update(struct ttg_welford *state, const struct ttg_tile *tile, uint32_t first_row, uint32_t rows,
                        const float *reciprocals)
{
    for (uint32_t i = 0; i < rows; i++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            update_half(&state->mean[column], &state->m2[column], &tile->bits[ttg_tile_position(first_row + i, column)],
                        reciprocals[i]);
}

/* The register's four rows of eight lanes hold the even and odd columns of the left face, then of the right. */
uint32_t ttg_lane_position(uint32_t group, uint32_t column)
{
    const uint32_t face_row = 4 * group + column / TTG_FACE_SIDE * 2 + column % 2;
    return face_row * TTG_FACE_SIDE + column % TTG_FACE_SIDE / 2 * 2;
}

void ttg_lanes_store(struct ttg_tile *tile, uint32_t group, const float lanes[TTG_TILE_SIDE],
                     enum ttg_dst_format format)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
        tile->bits[ttg_lane_position(group, column)] = ttg_lane_store(lanes[column], format);
}

void ttg_lanes_load(float lanes[TTG_TILE_SIDE], const struct ttg_tile *tile, uint32_t group)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
        lanes[column] = ttg_lane_load(tile->bits[ttg_lane_position(group, column)]);
}

void ttg_lanes_store_row(struct ttg_tile *tile, uint32_t first_row, const float lanes[TTG_TILE_SIDE],
                         enum ttg_dst_format format)
{
    for (uint32_t row = 0; row < 4; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column++)
            tile->bits[ttg_tile_position(first_row + row, column)] =
                row == 0 ? ttg_lane_store(lanes[column], format) : 0;
}
