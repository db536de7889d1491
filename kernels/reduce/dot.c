/* Multiplies two lines and sums the products. */
#include "kernels/reduce/total.h"

static void multiply_block(uint32_t tiles)
{
    cb_wait_front(LINE_CB_IN, tiles);
    cb_wait_front(LINE_CB_OTHER, tiles);
    tile_regs_acquire();
    reconfig_data_format(LINE_CB_IN, LINE_CB_OTHER);
    mul_tiles_init(LINE_CB_IN, LINE_CB_OTHER);
    for (uint32_t i = 0; i < tiles; i++)
        mul_tiles(LINE_CB_IN, LINE_CB_OTHER, i, i, i);
    cb_pop_front(LINE_CB_IN, tiles);
    cb_pop_front(LINE_CB_OTHER, tiles);
    pack_results(LINE_CB_TERMS, tiles);
}

static void multiply_on_sfpu(uint32_t tiles)
{
    for (uint32_t i = 0; i < tiles; i++) {
        tile_regs_acquire();
        take_tile(BCAST_NONE, LINE_CB_IN, 0);
        take_tile(BCAST_NONE, LINE_CB_OTHER, 1);
        combine_slots(ELWMUL, 0, 1);
        pack_results(LINE_CB_TERMS, 1);
    }
}

void kernel_main(void)
{
    const struct line_compute_args args = LINE_ARGS(struct line_compute_args);
    const struct line_total total = {.args = &args,
                                     .block = LINE_BLOCK,
                                     .cb_in = LINE_CB_TERMS,
                                     .cb_out = LINE_CB_OUT,
                                     .input = TTL_STREAMING_BATCHED};
    binary_op_init_common(LINE_CB_IN, LINE_CB_OTHER, LINE_CB_TERMS);
    for (uint32_t first = 0; first < args.length; first += LINE_BLOCK) {
        (args.on_sfpu ? multiply_on_sfpu : multiply_block)(line_min(LINE_BLOCK, args.length - first));
        total_add_block(&total, first);
    }
}
