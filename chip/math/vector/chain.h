/* Where the operands of a chain of products lie. They come from another thread, and are seldom in the cache. */
#pragma once
#include "chip/math/vector/vector.h"

enum { CACHE_LINE = 64, FACE_BYTES = 2 * TTG_FACE_VALUES, TILE_BYTES = 2 * TTG_TILE_VALUES };

/* Bytes from a step's first left tile to the start of a row of the block. */
static inline size_t row_offset(const struct ttg_product_chain *chain, uint32_t row)
{
    return (size_t)(row / TTG_TILE_SIDE) * chain->left_stride + 2 * ttg_tile_position(row % TTG_TILE_SIDE, 0);
}

/* Where a row of the block starts in DST. */
static inline uint32_t *dst_row(struct ttg_tile *dst, const struct ttg_product_chain *chain, uint32_t row)
{
    return &dst[row / TTG_TILE_SIDE * chain->columns].bits[ttg_tile_position(row % TTG_TILE_SIDE, 0)];
}

/* Nothing could run beside these fetches, but all at once they take a fraction of the time. */
INLINE void fetch_first_operands(const struct ttg_product_chain *chain)
{
    for (uint32_t step = 0; step < chain->steps; step++)
        for (uint32_t line = 0; line < 2 * FACE_BYTES / CACHE_LINE; line++)
            __builtin_prefetch(chain->left[step] + line * CACHE_LINE, 0, 2);
    for (uint32_t column = 0; column < chain->columns; column++)
        for (uint32_t step = 0; step < chain->steps; step++)
            for (uint32_t line = 0; line < TILE_BYTES / CACHE_LINE; line++)
                __builtin_prefetch(chain->right[step] + (size_t)column * chain->right_stride + line * CACHE_LINE, 0, 2);
}
