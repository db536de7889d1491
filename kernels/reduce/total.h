/* Reducing a line of any axis, and summing a long one accurately.
 *
 * A 16-bit DST stops growing once the total is 256 times a term. So each block of tiles is summed alone, and the
 * subtotals are added in a tree whose levels each keep one running tile. A 32-bit DST needs just one level. */
#pragma once
#include "kernels/reduce/args.h"
#include "ttgrid/compute.h"
#include "ttgrid/reduce.h"

/* Packs the first `tiles` slots, and ends the DST cycle. They are pushed singly, so that after the short block at the
 * end of a line no block straddles the end of the buffer. */
static inline void pack_results(uint32_t cb, uint32_t tiles)
{
    tile_regs_commit();
    pack_reconfig_data_format(cb);
    tile_regs_wait();
    for (uint32_t i = 0; i < tiles; i++) {
        cb_reserve_back(cb, 1);
        pack_tile(i, cb);
        cb_push_back(cb, 1);
    }
    tile_regs_release();
}

static inline void take_tile(uint32_t cb, uint32_t dst)
{
    cb_wait_front(cb, 1);
    copy_tile(cb, 0, dst);
    cb_pop_front(cb, 1);
}

/* As ttl_reduce does within tiles, this reduces across a row of streamed ones, element by element. */
static inline void fold_tiles(const struct ttl_reduction *reduction, const struct ttl_accumulation *accumulation)
{
    const bool reload = accumulation && accumulation->iteration > 0;
    const uint32_t cb_first = reload ? accumulation->cb : reduction->cb_in;
    tile_regs_acquire();
    reconfig_data_format_srca(cb_first);
    copy_tile_init(cb_first);
    take_tile(cb_first, 0);

    copy_tile_to_dst_init_short_with_dt(cb_first, reduction->cb_in);
    if (reduction->pool == POOL_MAX)
        binary_max_tile_init();
    else
        add_binary_tile_init();
    for (uint32_t i = reload ? 0 : 1; i < reduction->columns; i++) {
        take_tile(reduction->cb_in, 1);
        if (reduction->pool == POOL_MAX)
            binary_max_tile(0, 1, 0);
        else
            add_binary_tile(0, 1, 0);
    }
    if (reduction->post_op)
        reduction->post_op(0, reduction->post_op_context);
    pack_results(reduction->cb_out, 1);
}

/* Reduces reduction.columns tiles of a line to one. This fills in the dim, the shape and the scaler's buffer. */
static inline void reduce_line(const struct line_compute_args *args, struct ttl_reduction reduction,
                               const struct ttl_accumulation *accumulation)
{
    if (args->axis == LINE_ALONG_OUTER) {
        fold_tiles(&reduction, accumulation);
        return;
    }
    reduction.cb_scaler = LINE_CB_SCALER;
    reduction.fp32_accumulation = args->dst32 && reduction.pool != POOL_MAX;
    reduction.dim = REDUCE_ROW;
    if (args->axis == LINE_ALONG_H) {
        reduction.dim = REDUCE_COL;
        reduction.rows = reduction.columns;
        reduction.columns = 1;
    }
    ttl_reduce(&reduction, accumulation);
}

/* The sum of one line, taken a block at a time. */
struct line_total {
    const struct line_compute_args *args;
    uint32_t block; /* tiles in every block but the last */
    uint32_t cb_in, cb_out;
    enum ttl_reduce_input input;
    ttl_post_op *post_op; /* runs once, on the total, with args as its context */
};

/* Adds the block that begins at tile `first` of the line. The last block pushes the total. */
static inline void total_add_block(const struct line_total *total, uint32_t first)
{
    const struct line_compute_args *args = total->args;
    const uint32_t tiles = line_min(total->block, args->length - first);
    const bool last = first + tiles == args->length;

    uint32_t index = first / total->block;
    for (uint32_t level = 0;; level++) {
        const bool top = level + 1 == args->levels;
        const uint32_t fan_in = top ? UINT32_MAX : level == 0 ? 1 : LINE_FAN_IN;
        const struct ttl_accumulation subtotal = {.cb = LINE_CB_LEVELS + level, .iteration = index % fan_in};
        const bool full = last || subtotal.iteration + 1 == fan_in;
        struct ttl_reduction step = {
            .pool = POOL_SUM,
            .cb_in = LINE_CB_CARRY,
            .cb_out = !full ? subtotal.cb
                      : top ? total->cb_out
                            : LINE_CB_CARRY,
            .columns = 1,
            .post_op = top && last ? total->post_op : 0,
            .post_op_context = args,
        };
        if (level > 0) {
            fold_tiles(&step, &subtotal);
        } else {
            step.cb_in = total->cb_in;
            step.columns = tiles;
            step.input = total->input;
            step.first_tile = first;
            step.last_scaler = last;
            reduce_line(args, step, &subtotal);
        }
        if (top || !full)
            return;
        index /= fan_in;
    }
}
