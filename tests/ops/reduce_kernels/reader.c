#include "probe.h"
#include "ttgrid/dataflow.h"
#include "ttgrid/fill.h"

void kernel_main(void)
{
    const struct probe probe = *(const struct probe *)l1_pointer(get_common_arg_addr(0));
    const struct TensorAccessor input = TensorAccessor(0, probe.address, get_tile_size(PROBE_IN));
    const float weight = probe.pool == TTK_POOL_AVG ? 0.5F : 1;
    ttl_push_scaler(PROBE_SCALER, weight);
    ttl_push_partial_scaler(PROBE_SCALER, probe.dim, probe.last_count, weight);
    for (uint32_t page = 0; page < probe.calls * probe.tiles_per_call; page++) {
        cb_reserve_back(PROBE_IN, 1);
        noc_async_read_page(page, &input, get_write_ptr(PROBE_IN));
        noc_async_read_barrier();
        cb_push_back(PROBE_IN, 1);
    }
}
