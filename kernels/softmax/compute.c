/* Softmax of each line: its maximum, the sum of exp(x - max), and each exponential times the reciprocal of that.
 *
 * A resident line is read once, and its exponentials are kept. Any other arrives once for each of the three steps. */
#include "kernels/reduce/total.h"

/* How a line's maximum and reciprocal spread over its tiles. */
static enum ttk_broadcast broadcast_of(const struct line_compute_args *args)
{
    if (args->axis == LINE_ALONG_OUTER)
        return BCAST_NONE;
    return args->axis == LINE_ALONG_W ? BCAST_COL : BCAST_ROW;
}

static void invert_total(uint32_t dst, const void *context)
{
    (void)context;
    recip_tile_init();
    recip_tile(dst);
}

static void find_maximum(const struct line_compute_args *args)
{
    const struct ttl_reduction maximum = {
        .pool = POOL_MAX,
        .cb_in = LINE_CB_IN,
        .cb_out = LINE_CB_MAX,
        .columns = args->length,
        .input = args->resident ? TTL_PERSISTENT : TTL_STREAMING,
    };
    reduce_line(args, maximum, 0, true);
    cb_wait_front(LINE_CB_MAX, 1);
}

/* Takes tiles from cb into DST, each combined with the line's one tile in cb_line. */
static void combine_block(const struct line_compute_args *args, enum ttk_binary_op op, uint32_t cb, uint32_t cb_line,
                          uint32_t tiles)
{
    if (args->on_sfpu) {
        load_tile(broadcast_of(args), cb_line, 0, tiles);
        for (uint32_t i = 0; i < tiles; i++) {
            take_tile(BCAST_NONE, cb, i);
            combine_slots(op, i, tiles);
        }
        return;
    }
    reconfig_data_format(cb, cb_line);
    bcast_init_short(op, broadcast_of(args), cb, cb_line);
    for (uint32_t i = 0; i < tiles; i++) {
        cb_wait_front(cb, 1);
        any_tiles_bcast(op, broadcast_of(args), cb, cb_line, 0, 0, i);
        cb_pop_front(cb, 1);
    }
}

/* The SFPU needs a slot of DST for the line's own tile. */
static uint32_t cycle_tiles(const struct line_compute_args *args)
{
    return args->on_sfpu ? LINE_BLOCK / 2 : LINE_BLOCK;
}

static void exponentiate_cycle(const struct line_compute_args *args, uint32_t tiles)
{
    tile_regs_acquire();
    if (args->numeric_stable)
        combine_block(args, ELWSUB, LINE_CB_IN, LINE_CB_MAX, tiles);
    else
        for (uint32_t i = 0; i < tiles; i++)
            take_tile(BCAST_NONE, LINE_CB_IN, i);
    if (args->approximate) {
        exp_approx_tile_init();
        for (uint32_t i = 0; i < tiles; i++)
            exp_approx_tile(i, ttk_float_bits(1));
    } else {
        exp_tile_init();
        for (uint32_t i = 0; i < tiles; i++)
            exp_tile(i);
    }
    pack_results(LINE_CB_TERMS, tiles);
}

static void sum_exponentials(const struct line_compute_args *args)
{
    const struct line_total total = {
        .args = args,
        .block = LINE_BLOCK,
        .cb_in = LINE_CB_TERMS,
        .cb_out = LINE_CB_RECIPROCAL,
        .input = args->resident ? TTL_PERSISTENT : TTL_STREAMING,
        .post_op = invert_total,
    };
    for (uint32_t first = 0; first < args->length; first += LINE_BLOCK) {
        const uint32_t end = line_min(first + LINE_BLOCK, args->length);
        for (uint32_t tile = first; tile < end; tile += cycle_tiles(args))
            exponentiate_cycle(args, line_min(cycle_tiles(args), end - tile));
        total_add_block(&total, first);
    }
    cb_wait_front(LINE_CB_RECIPROCAL, 1);
}

static void normalize(const struct line_compute_args *args)
{
    for (uint32_t first = 0; first < args->length; first += cycle_tiles(args)) {
        const uint32_t tiles = line_min(cycle_tiles(args), args->length - first);
        if (!args->resident)
            exponentiate_cycle(args, tiles);
        tile_regs_acquire();
        combine_block(args, ELWMUL, LINE_CB_TERMS, LINE_CB_RECIPROCAL, tiles);
        pack_results(LINE_CB_OUT, tiles);
    }
    cb_pop_front(LINE_CB_RECIPROCAL, 1);
}

void kernel_main(void)
{
    const struct line_compute_args args = LINE_ARGS(struct line_compute_args);
    binary_op_init_common(LINE_CB_IN, LINE_CB_SCALER, LINE_CB_OUT);
    for (uint32_t lines = get_arg_val(1); lines > 0; lines--) {
        if (args.numeric_stable)
            find_maximum(&args);
        sum_exponentials(&args);
        normalize(&args);
        if (args.numeric_stable)
            cb_pop_front(LINE_CB_MAX, 1);
    }
}
