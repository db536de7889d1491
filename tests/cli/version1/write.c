#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    struct TensorAccessor tensor = TensorAccessor(0, get_common_arg_val(0), get_tile_size(16));
    cb_wait_front(16, 1);
    noc_async_write_page(0, &tensor, get_read_ptr(16));
    noc_async_write_barrier();
    cb_pop_front(16, 1);
}
