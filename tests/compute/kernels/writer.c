#include "scenarios.h"
#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    const struct TensorAccessor tensor = TensorAccessor(0, get_arg_val(0), get_tile_size(CB_OUT));
    for (uint32_t tile = 0; tile < get_arg_val(1); tile++) {
        cb_wait_front(CB_OUT, 1);
        noc_async_write_page(get_arg_val(2) + tile, &tensor, get_read_ptr(CB_OUT));
        noc_async_write_barrier();
        cb_pop_front(CB_OUT, 1);
    }
}
