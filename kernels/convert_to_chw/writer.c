/* Copies each channel's 32 values from a transposed tile to that channel's row of the output's shard. */
#include "kernels/convert_to_chw/args.h"
#include "ttgrid/dataflow.h"

void kernel_main(void)
{
    const uint32_t batch = get_compile_time_arg_val(CHW_ARG_BATCH);
    const uint32_t channels = get_compile_time_arg_val(CHW_ARG_CHANNELS);
    const uint32_t row_bytes = get_compile_time_arg_val(CHW_ARG_ROW_BYTES);
    const uint32_t tile_bytes = get_tile_size(CHW_CB_TRANSPOSED), stick_bytes = tile_bytes / TILE_HEIGHT;

    cb_reserve_back(CHW_CB_OUT, channels);
    uint32_t column = get_write_ptr(CHW_CB_OUT);
    for (uint32_t left = get_arg_val(0); left > 0; left -= chw_next_count(left, batch)) {
        uint32_t count = chw_next_count(left, batch);
        cb_wait_front(CHW_CB_TRANSPOSED, count);
        uint64_t tile = get_local_noc_addr(get_read_ptr(CHW_CB_TRANSPOSED));
        for (uint32_t i = 0; i < count; i++, tile += tile_bytes, column += stick_bytes)
            for (uint32_t channel = 0; channel < channels; channel++)
                noc_async_read(tile + channel * stick_bytes, column + channel * row_bytes, stick_bytes);
        /* The pop lets compute pack over these pages, so the reads must be done. */
        noc_async_read_barrier();
        cb_pop_front(CHW_CB_TRANSPOSED, count);
    }
    cb_push_back(CHW_CB_OUT, channels);
}
