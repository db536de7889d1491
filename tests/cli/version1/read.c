#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    struct TensorAccessor tensor = TensorAccessor(0, get_common_arg_val(0), get_tile_size(0));
    cb_reserve_back(0, 1);
    noc_async_read_page(0, &tensor, get_write_ptr(0));
    noc_async_read_barrier();
    cb_push_back(0, 1);
}
