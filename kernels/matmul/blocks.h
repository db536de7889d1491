/* Moves blocks of tiles between a tensor and a circular buffer. */
#pragma once
#include "kernels/matmul/load.h"
#include "ttgrid/dataflow.h"
#include "ttgrid/fill.h"

/* A tensor, with the buffer that its tiles pass through. */
struct tensor {
    struct matmul_matrix matrix;
    struct TensorAccessor pages;
    uint32_t cb;
};

/* A rectangle of tiles. Rows count from the start of the batch. */
struct block {
    uint32_t batch, row, column, height, width;
};

TTK_INLINE struct tensor open_tensor(struct matmul_matrix matrix, uint32_t cb, uint32_t accessor_offset)
{
    return (struct tensor){matrix, TensorAccessor(accessor_offset, matrix.address, get_tile_size(cb)), cb};
}

TTK_INLINE uint32_t tiles_of(uint32_t elements) { return (elements + TILE_WIDTH - 1) / TILE_WIDTH; }

/* The blocks that this core computes, in the order of the loops. */
TTK_INLINE struct block output_block(const struct matmul_args *args, const struct matmul_core_args *core,
                                     uint32_t index)
{
    return (struct block){
        .batch = index / args->blocks_w / args->blocks_h,
        .row = core->first_row + index / args->blocks_w % args->blocks_h * args->block_h,
        .column = core->first_column + index % args->blocks_w * args->block_w,
        .height = args->block_h,
        .width = args->block_w,
    };
}

TTK_INLINE struct block in0_block(const struct matmul_args *args, struct block out, uint32_t k)
{
    return (struct block){out.batch, out.row, k * args->block_k, out.height, args->block_k};
}

TTK_INLINE struct block in1_block(const struct matmul_args *args, struct block out, uint32_t k)
{
    return (struct block){out.batch, k * args->block_k, out.column, args->block_k, out.width};
}

/* Where a tile is stored, and how many of its stored rows and columns hold values: none if it is beyond the tensor. */
struct tile {
    uint32_t page, rows, columns;
};

static inline struct tile locate_tile(const struct matmul_matrix *matrix, struct block block, uint32_t index)
{
    uint32_t row = block.row + index / block.width, column = block.column + index % block.width;
    uint32_t height = tiles_of(matrix->height), width = tiles_of(matrix->width);
    if (row >= matrix->rows || column >= width || height == 0)
        return (struct tile){0};
    row += block.batch * matrix->batch_rows;
    uint32_t first_page = row / height * height * width;
    row %= height;
    uint32_t rows = smaller(TILE_HEIGHT, matrix->height - row * TILE_HEIGHT);
    uint32_t columns = smaller(TILE_WIDTH, matrix->width - column * TILE_WIDTH);
    if (matrix->transposed)
        return (struct tile){first_page + column * height + row, .rows = columns, .columns = rows};
    return (struct tile){first_page + row * width + column, rows, columns};
}

/* Whether the block lies within one matrix, and has no padding. */
static inline bool is_plain(const struct matmul_matrix *matrix, struct block block)
{
    if (block.row + block.height > matrix->rows || matrix->height == 0)
        return false;
    uint32_t row = (block.row + block.batch * matrix->batch_rows) % tiles_of(matrix->height);
    return row + block.height <= matrix->height / TILE_HEIGHT &&
           block.column + block.width <= matrix->width / TILE_WIDTH;
}

/* To locate each tile would take the processor longer than to ask for it. */
static inline void read_plain_block(const struct tensor *tensor, struct block block)
{
    const struct matmul_matrix *matrix = &tensor->matrix;
    const uint32_t down = matrix->transposed ? 1 : tiles_of(matrix->width);
    const uint32_t across = matrix->transposed ? tiles_of(matrix->height) : 1;
    uint32_t page = locate_tile(matrix, block, 0).page, address = get_write_ptr(tensor->cb);
    for (uint32_t row = 0; row < block.height; row++, page += down)
        for (uint32_t column = 0; column < block.width; column++, address += tensor->pages.page_size)
            noc_async_read_tile(page + column * across, &tensor->pages, address);
    noc_async_read_barrier();
}

/* Fills reserved pages with a block, row by row, with zeros wherever the tensor has no values. Padding along K would
 * enter every sum, and along N it would set the exponent that a block-float result shares with its neighbours. */
static inline void read_block(const struct tensor *tensor, struct block block)
{
    if (is_plain(&tensor->matrix, block)) {
        read_plain_block(tensor, block);
        return;
    }
    uint32_t base = get_write_ptr(tensor->cb), tile_bytes = tensor->pages.page_size, tiles = block.height * block.width;
    bool ragged = false;
    for (uint32_t i = 0; i < tiles; i++) {
        struct tile tile = locate_tile(&tensor->matrix, block, i);
        if (tile.rows)
            noc_async_read_tile(tile.page, &tensor->pages, base + i * tile_bytes);
        ragged |= tile.rows * tile.columns < TILE_HW;
    }
    noc_async_read_barrier();
    for (uint32_t i = 0; ragged && i < tiles; i++) {
        struct tile tile = locate_tile(&tensor->matrix, block, i);
        ttl_fill_padding(tensor->cb, base + i * tile_bytes, tile.rows, tile.columns, TTL_PAD_ZERO);
    }
}

/* Writes an output block, which arrives one subblock after another, and drops the tiles beyond the tensor. */
static inline void write_block(const struct matmul_args *args, const struct tensor *out, struct block block)
{
    uint32_t written = 0;
    for (uint32_t h = 0; h < block.height; h += args->subblock_h) {
        cb_wait_front(out->cb, (h + args->subblock_h) * block.width);
        uint32_t base = get_read_ptr(out->cb);
        for (uint32_t w = 0; w < block.width; w += args->subblock_w) {
            struct block subblock = {block.batch, block.row + h, block.column + w, args->subblock_h, args->subblock_w};
            for (uint32_t i = 0; i < subblock.height * subblock.width; i++, written++) {
                struct tile tile = locate_tile(&out->matrix, subblock, i);
                if (tile.rows)
                    noc_async_write_tile(tile.page, &out->pages, base + written * out->pages.page_size);
            }
        }
    }
    noc_async_write_barrier();
    cb_pop_front(out->cb, written);
}
