/* The geometry that the readers and the writer share. */
#pragma once
#include "kernels/reduce/args.h"
#include "ttgrid/dataflow.h"
#include "ttgrid/fill.h"

/* The part of a tile that lies inside its tensor, and where that begins. */
struct tile_extent {
    uint32_t batch, row, column;
    uint32_t rows, columns;
};

static inline uint32_t tiles_across(uint32_t elements) { return (elements - 1) / TILE_WIDTH + 1; }

static inline struct tile_extent extent_of_page(uint32_t page, uint32_t height, uint32_t width)
{
    const uint32_t tile_row = page / tiles_across(width);
    const uint32_t row = tile_row % tiles_across(height) * TILE_HEIGHT,
                   column = page % tiles_across(width) * TILE_WIDTH;
    return (struct tile_extent){tile_row / tiles_across(height), row, column, line_min(height - row, TILE_HEIGHT),
                                line_min(width - column, TILE_WIDTH)};
}

/* The number of tiles that this core visits. */
static inline uint32_t walk_steps(const struct line_walk *walk)
{
    return get_arg_val(1) * walk->repeats * walk->length;
}

static inline uint32_t walk_page(const struct line_walk *walk, uint32_t first_line, uint32_t step)
{
    const uint32_t line = first_line + step / (walk->repeats * walk->length);
    return (line / walk->stride * walk->length + step % walk->length) * walk->stride + line % walk->stride;
}
