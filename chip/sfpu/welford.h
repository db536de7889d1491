/* Welford's running mean and sum of squared deviations, for each of a tile's 32 columns. */
#pragma once
#include "chip/math/tile_math.h"

struct ttg_welford {
    float mean[TTG_TILE_SIDE];
    float m2[TTG_TILE_SIDE];
    float anchor[TTG_TILE_SIDE]; /* only for the two-pass method */
};

/* Feeds `rows` rows from first_row on. reciprocals[i] is one over the number of samples up to and with row i of them.
 */
void ttg_welford_update(struct ttg_welford *state, const struct ttg_tile *tile, uint32_t first_row, uint32_t rows,
                        const float *reciprocals);

/* A vector register of 32 lanes covers every second column of four face rows. A tile has room for 16 such groups. */
enum { TTG_LANE_GROUPS = 16 };
void ttg_lanes_store(struct ttg_tile *tile, uint32_t group, const float lanes[TTG_TILE_SIDE],
                     enum ttg_dst_format format);
void ttg_lanes_load(float lanes[TTG_TILE_SIDE], const struct ttg_tile *tile, uint32_t group);

/* Writes the lanes to a row, and zeros to the three below it. */
void ttg_lanes_store_row(struct ttg_tile *tile, uint32_t first_row, const float lanes[TTG_TILE_SIDE],
                         enum ttg_dst_format format);

/* Where ttg_lanes_store puts the lane of a column. */
uint32_t ttg_lane_position(uint32_t group, uint32_t column);
