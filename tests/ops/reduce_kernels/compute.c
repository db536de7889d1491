#include "ttgrid/compute.h"
#include "probe.h"
#include "ttgrid/reduce.h"

static void double_result(uint32_t dst, const void *context)
{
    mul_unary_tile_init();
    mul_unary_tile(dst, *(const uint32_t *)context);
}

/* Leaves wrong exactly those formats that the helper is told to set. */
static void spoil_formats(const struct ttl_reduction *reduction)
{
    const bool input = reduction->reconfig == TTL_RECONFIG_BOTH || reduction->reconfig == TTL_RECONFIG_INPUT;
    const bool output = reduction->reconfig == TTL_RECONFIG_BOTH || reduction->reconfig == TTL_RECONFIG_OUTPUT;
    reconfig_data_format(input ? PROBE_DECOY : PROBE_IN, input ? PROBE_DECOY : PROBE_SCALER);
    pack_reconfig_data_format(output ? PROBE_DECOY : reduction->cb_out);
}

void kernel_main(void)
{
    const struct probe probe = *(const struct probe *)l1_pointer(get_common_arg_addr(0));
    const uint32_t two = 0x40000000;
    compute_kernel_hw_startup(PROBE_IN, PROBE_SCALER, PROBE_OUT);
    for (uint32_t call = 0; call < probe.calls; call++) {
        const bool last = call + 1 == probe.calls;
        const struct ttl_reduction reduction = {
            .pool = probe.pool,
            .dim = probe.dim,
            .cb_in = PROBE_IN,
            .cb_scaler = PROBE_SCALER,
            .cb_out = last ? PROBE_OUT : PROBE_ACCUMULATOR,
            .columns = probe.columns,
            .rows = probe.rows,
            .batches = probe.batches,
            .input = probe.input,
            .first_tile = probe.first_tile,
            .row_stride = probe.row_stride,
            .batch_stride = probe.batch_stride,
            .column_chunk = probe.column_chunk,
            .last_scaler = probe.last_count < 32,
            .reconfig = probe.reconfig,
            .fp32_accumulation = probe.dst32,
            .skip_init = probe.shared_init && call > 0,
            .skip_uninit = probe.shared_init && !last,
            .post_op = last && probe.doubled ? double_result : 0,
            .post_op_context = &two,
        };
        const struct ttl_accumulation accumulation = {PROBE_ACCUMULATOR, call, probe.dst};
        spoil_formats(&reduction);
        if (probe.input == TTL_PRELOADED)
            cb_wait_front(PROBE_IN, probe.tiles_per_call);
        ttl_reduce(&reduction, call == 0 && (last || probe.plain_first) ? 0 : &accumulation);
        if (probe.input == TTL_PRELOADED || probe.input == TTL_PERSISTENT)
            cb_pop_front(PROBE_IN, probe.tiles_per_call);
    }
}
