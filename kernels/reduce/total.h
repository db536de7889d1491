/* Reducing a line of any axis, and summing a long one accurately.
 *
 * A 16-bit DST stops growing once the total is 256 times a term. So each block of tiles is summed alone, and the
 * subtotals are added in a tree whose levels each keep one running tile. So does a float32 sum that is to stay
 * within 1e-6 at any length. The matrix unit with a 32-bit DST needs just one level. */
#pragma once
#include "kernels/lib/vector_unit.h"
#include "kernels/reduce/args.h"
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

static inline void fetch_tile(const struct ttl_reduction *reduction, uint32_t index, uint32_t dst)
{
    if (reduction->input != TTL_PERSISTENT) {
        take_tile(BCAST_NONE, reduction->cb_in, dst);
        return;
    }
    cb_wait_front(reduction->cb_in, reduction->first_tile + index + 1);
    load_tile(BCAST_NONE, reduction->cb_in, reduction->first_tile + index, dst);
}

/* Reduces a row of tiles to one, element by element. If that ends a line on the SFPU, the tile itself comes next. */
static inline void fold_tiles(const struct line_compute_args *args, const struct ttl_reduction *reduction,
                              const struct ttl_accumulation *accumulation, bool ends_line)
{
    const bool reload = accumulation && accumulation->iteration > 0;
    tile_regs_acquire();
    if (reload)
        take_tile(BCAST_NONE, accumulation->cb, 0);
    else
        fetch_tile(reduction, 0, 0);
    for (uint32_t i = reload ? 0 : 1; i < reduction->columns; i++) {
        fetch_tile(reduction, i, 1);
        if (reduction->pool == POOL_MAX) {
            binary_max_tile_init();
            binary_max_tile(0, 1, 0);
        } else {
            combine_slots(ELWADD, 0, 1);
        }
    }
    if (ends_line && args->on_sfpu && args->axis != LINE_ALONG_OUTER) {
        reduce_slot(reduction->pool, args->axis == LINE_ALONG_W ? REDUCE_ROW : REDUCE_COL, 0);
        /* In a block-float output, what is left beside a total would take the shared exponent from it. */
        cb_wait_front(LINE_CB_SCALER, 1);
        mask_slot(0, LINE_CB_SCALER);
    }
    if (reduction->post_op)
        reduction->post_op(0, reduction->post_op_context);
    pack_results(reduction->cb_out, 1);
}

/* Reduces reduction.columns tiles of a line to one. This fills in the dim, the shape and the scaler's buffer. */
static inline void reduce_line(const struct line_compute_args *args, struct ttl_reduction reduction,
                               const struct ttl_accumulation *accumulation, bool ends_line)
{
    if (args->axis == LINE_ALONG_OUTER || args->on_sfpu) {
        fold_tiles(args, &reduction, accumulation, ends_line);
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
            fold_tiles(args, &step, &subtotal, top && last);
        } else {
            step.cb_in = total->cb_in;
            step.columns = tiles;
            step.input = total->input;
            step.first_tile = first;
            step.last_scaler = last;
            reduce_line(args, step, &subtotal, top && last);
        }
        if (top || !full)
            return;
        index /= fan_in;
    }
}
