/* Pushes the tiles of both inputs, one at a time and in turn. */
#include "scenarios.h"
#include "ttgrid/dataflow.h"

static void push_tile(uint32_t cb, uint32_t address, uint32_t tile)
{
    const struct TensorAccessor tensor = TensorAccessor(0, address, get_tile_size(cb));
    cb_reserve_back(cb, 1);
    noc_async_read_page(tile, &tensor, get_write_ptr(cb));
    noc_async_read_barrier();
    cb_push_back(cb, 1);
}

void kernel_main(void)
{
    const uint32_t a_tiles = get_arg_val(1);
    const uint32_t b_tiles = get_arg_val(3);
    for (uint32_t tile = 0; tile < a_tiles || tile < b_tiles; tile++) {
        if (tile < a_tiles)
            push_tile(CB_A, get_arg_val(0), tile);
        if (tile < b_tiles)
            push_tile(CB_B, get_arg_val(2), tile);
    }
}
