/* Writes out whole buffers. The arguments are those of feed.c. */
#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    for (uint32_t at = 1; at < 1 + 4 * get_arg_val(0); at += 4) {
        const uint32_t cb = get_arg_val(at), tiles = get_arg_val(at + 2), pages = get_arg_val(at + 3);
        const struct TensorAccessor tensor = TensorAccessor(0, get_arg_val(at + 1), get_tile_size(cb));
        cb_wait_front(cb, pages);
        for (uint32_t tile = 0; tile < tiles; tile++)
            noc_async_write_page(tile, &tensor, get_read_ptr(cb) + tile * get_tile_size(cb));
        noc_async_write_barrier();
        cb_pop_front(cb, pages);
    }
}
