// Writes the tiles of circular buffer 16 to a tensor.
#include "api/dataflow/dataflow_api.h"

void kernel_main()
{
    constexpr auto cb_sum = tt::CBIndex::c_16;
    const auto sum = TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(0), get_tile_size(cb_sum));
    const uint32_t first = get_arg_val<uint32_t>(0), count = get_arg_val<uint32_t>(1);

    for (uint32_t tile = first; tile < first + count; tile++) {
        cb_wait_front(cb_sum, 1);
        noc_async_write_page(tile, sum, get_read_ptr(cb_sum));
        noc_async_write_barrier();
        cb_pop_front(cb_sum, 1);
    }
}
