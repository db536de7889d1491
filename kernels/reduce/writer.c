/* Writes lines of results, with zeros in their padding. */
#include "kernels/reduce/walk.h"

void kernel_main(void)
{
    const struct line_walk walk = LINE_ARGS(struct line_walk);
    const struct TensorAccessor output =
        TensorAccessor(LINE_WORDS(struct line_walk), walk.address, get_tile_size(LINE_CB_OUT));
    const uint32_t first_line = get_arg_val(0), steps = walk_steps(&walk);

    for (uint32_t step = 0; step < steps; step += walk.burst) {
        const uint32_t tiles = line_min(walk.burst, steps - step);
        cb_wait_front(LINE_CB_OUT, tiles);
        const uint32_t base = get_read_ptr(LINE_CB_OUT);
        for (uint32_t i = 0; i < tiles; i++) {
            const uint32_t page = walk_page(&walk, first_line, step + i), tile = base + i * output.page_size;
            const struct tile_extent extent = extent_of_page(page, walk.height, walk.width);
            ttl_fill_padding(LINE_CB_OUT, tile, extent.rows, extent.columns, TTL_PAD_ZERO);
            noc_async_write_page(page, &output, tile);
        }
        noc_async_writes_flushed();
        cb_pop_front(LINE_CB_OUT, tiles);
    }
    noc_async_write_barrier();
}
