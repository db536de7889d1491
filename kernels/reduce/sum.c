/* Sums each line, and scales the total for a mean. */
#include "kernels/reduce/total.h"

static void scale_total(uint32_t dst, const void *context)
{
    const struct line_compute_args *args = context;
    mul_unary_tile_init();
    mul_unary_tile(dst, args->scale);
}

void kernel_main(void)
{
    const struct line_compute_args args = LINE_ARGS(struct line_compute_args);
    const struct line_total total = {
        .args = &args,
        .block = args.levels == 1 ? args.length : LINE_BLOCK,
        .cb_in = LINE_CB_IN,
        .cb_out = LINE_CB_OUT,
        .post_op = args.scale ? scale_total : 0,
    };
    compute_kernel_hw_startup(LINE_CB_IN, LINE_CB_SCALER, LINE_CB_OUT);
    for (uint32_t lines = get_arg_val(1); lines > 0; lines--)
        for (uint32_t first = 0; first < args.length; first += total.block)
            total_add_block(&total, first);
}
