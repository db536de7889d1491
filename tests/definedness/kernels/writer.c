/* Arguments: the output's address, and the CB whose tile goes there. */
#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    const uint32_t cb = get_arg_val(1);
    const struct TensorAccessor out = TensorAccessor(0, get_arg_val(0), get_tile_size(cb));
    cb_wait_front(cb, 1);
    noc_async_write_page(0, &out, get_read_ptr(cb)); /* @write */
    noc_async_write_barrier();
    cb_pop_front(cb, 1);
}
