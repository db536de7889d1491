/* A reader that retiles a bfloat16 or float32 tensor to another shape of the same volume, one tile to a line. Dropping
 * one of the last two dimensions needs this. */
#include "kernels/reduce/walk.h"

static uint32_t position_in_tile(uint32_t row, uint32_t column)
{
    const uint32_t face = row / FACE_HEIGHT * 2 + column / FACE_WIDTH;
    return face * FACE_HW + row % FACE_HEIGHT * FACE_WIDTH + column % FACE_WIDTH;
}

static void copy_value(uint32_t to, uint32_t from, uint32_t bytes)
{
    if (bytes == sizeof(uint32_t))
        *(uint32_t *)l1_pointer(to) = *(const uint32_t *)l1_pointer(from);
    else
        *(uint16_t *)l1_pointer(to) = *(const uint16_t *)l1_pointer(from);
}

/* Fills the start of one row of a tile with the source's elements from `first` on, in row-major order. */
static void gather_row(const struct line_gather_args *args, const struct TensorAccessor *source, uint64_t first,
                       uint32_t tile, uint32_t row, uint32_t columns)
{
    const uint32_t value_bytes = source->page_size / TILE_HW;
    uint32_t staged[TILE_WIDTH];
    uint32_t slot = get_write_ptr(LINE_CB_OTHER) - source->page_size, page_in_slot = UINT32_MAX;
    for (uint32_t i = 0; i < columns; i++) {
        const uint64_t stick = (first + i) / args->source_width;
        const uint32_t batch = (uint32_t)(stick / args->source_height), y = (uint32_t)(stick % args->source_height);
        const uint32_t x = (uint32_t)((first + i) % args->source_width);
        const uint32_t tile_row = batch * tiles_across(args->source_height) + y / TILE_HEIGHT;
        const uint32_t page = tile_row * tiles_across(args->source_width) + x / TILE_WIDTH;
        if (i == 0 || page != page_in_slot) {
            slot += source->page_size;
            page_in_slot = page;
            noc_async_read_page(page, source, slot);
        }
        staged[i] = slot + position_in_tile(y % TILE_HEIGHT, x % TILE_WIDTH) * value_bytes;
    }
    noc_async_read_barrier();
    for (uint32_t i = 0; i < columns; i++)
        copy_value(tile + position_in_tile(row, i) * value_bytes, staged[i], value_bytes);
}

void kernel_main(void)
{
    const struct line_gather_args args = LINE_ARGS(struct line_gather_args);
    const struct TensorAccessor source =
        TensorAccessor(LINE_WORDS(struct line_gather_args), args.address, get_tile_size(LINE_CB_IN));
    const uint32_t first = get_arg_val(0), count = get_arg_val(1);

    cb_reserve_back(LINE_CB_OTHER, LINE_STAGED_PAGES);
    for (uint32_t page = first; page < first + count; page++) {
        const struct tile_extent extent = extent_of_page(page, args.height, args.width);
        cb_reserve_back(LINE_CB_IN, 1);
        const uint32_t tile = get_write_ptr(LINE_CB_IN);
        ttl_fill_padding(LINE_CB_IN, tile, 0, 0, TTL_PAD_ZERO);
        for (uint32_t row = 0; row < extent.rows && args.source_width > 0; row++) {
            const uint64_t stick = (uint64_t)extent.batch * args.height + extent.row + row;
            gather_row(&args, &source, stick * args.width + extent.column, tile, row, extent.columns);
        }
        cb_push_back(LINE_CB_IN, 1);
    }
}
