// Makes room in circular buffer 1, tells the sender, and waits for its tile.
#include "api/dataflow/dataflow_api.h"

void kernel_main()
{
    constexpr auto cb_x = tt::CBIndex::c_0, cb_b = tt::CBIndex::c_1;
    const uint32_t sender_x = get_common_arg_val<uint32_t>(0), sender_y = get_common_arg_val<uint32_t>(1);
    const uint32_t ready = get_semaphore(0), arrived = get_semaphore(1);

    cb_push_back(cb_x, 1); // the shard is in place already

    cb_reserve_back(cb_b, 1);
    noc_semaphore_inc(get_noc_addr(sender_x, sender_y, ready), 1);
    noc_semaphore_wait(reinterpret_cast<volatile tt_l1_ptr uint32_t *>(arrived), VALID);
    cb_push_back(cb_b, 1);
    noc_async_atomic_barrier();
}
