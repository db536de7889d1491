// Reads one tile and multicasts it into circular buffer 1 of every other core.
#include "api/dataflow/dataflow_api.h"

void kernel_main()
{
    constexpr auto cb_x = tt::CBIndex::c_0, cb_b = tt::CBIndex::c_1;
    const auto b = TensorAccessor(TensorAccessorArgs<0>(), get_common_arg_val<uint32_t>(0), get_tile_size(cb_b));
    const uint32_t receivers = get_common_arg_val<uint32_t>(1);
    const uint64_t grid = get_noc_multicast_addr(get_common_arg_val<uint32_t>(2), get_common_arg_val<uint32_t>(3),
                                                 get_common_arg_val<uint32_t>(4), get_common_arg_val<uint32_t>(5), 0);
    const uint32_t ready = get_semaphore(0), arrived = get_semaphore(1);

    cb_push_back(cb_x, 1); // the shard is in place already

    cb_reserve_back(cb_b, 1);
    const uint32_t tile = get_write_ptr(cb_b);
    noc_async_read_page(0, b, tile);
    noc_async_read_barrier();

    noc_semaphore_wait(reinterpret_cast<volatile tt_l1_ptr uint32_t *>(ready), receivers);
    noc_semaphore_set(reinterpret_cast<volatile tt_l1_ptr uint32_t *>(arrived), VALID);
    // Multicasts from one core arrive in order, so the flag needs no barrier before it.
    noc_async_write_multicast(tile, grid | tile, get_tile_size(cb_b), receivers);
    noc_semaphore_set_multicast(arrived, grid | arrived, receivers);
    noc_async_write_barrier();
    cb_push_back(cb_b, 1);
}
