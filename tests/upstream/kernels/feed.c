/* Pushes whole tensors into buffers that have room for them. The arguments are a count, and then for each tensor its
 * CB, address, tiles and pages. */
#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    for (uint32_t at = 1; at < 1 + 4 * get_arg_val(0); at += 4) {
        const uint32_t cb = get_arg_val(at), tiles = get_arg_val(at + 2), pages = get_arg_val(at + 3);
        const struct TensorAccessor tensor = TensorAccessor(0, get_arg_val(at + 1), get_tile_size(cb));
        cb_reserve_back(cb, pages);
        for (uint32_t tile = 0; tile < tiles; tile++)
            noc_async_read_page(tile, &tensor, get_write_ptr(cb) + tile * get_tile_size(cb));
        noc_async_read_barrier();
        cb_push_back(cb, pages);
    }
}
