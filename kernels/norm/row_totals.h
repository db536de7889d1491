/* One pass over this core's part of a tile row. Each leaves its statistics in column 0 of NORM_CB_TOTAL.
 *
 * On the SFPU a mean is found as its distance from the row's first value, the anchor. So a constant row has its exact
 * mean, and a large offset does not swallow the spread. */
#pragma once
#include "kernels/norm/steps.h"
#include "ttgrid/reduce.h"

enum statistic { SUM_OF_VALUES, SUM_OF_SQUARES, MEAN_AND_VARIANCE };

/* The packer adds each block's sums to the total in float32: a 16-bit DST would stop growing on a long row. */
static inline void add_to_total(const struct job *job, struct tiles source, uint32_t count, bool is_first)
{
    if (!is_first) {
        cb_wait_front(NORM_CB_TOTAL, 1);
        cb_pop_front(NORM_CB_TOTAL, 1);
    }
    const struct ttl_reduction row_sums = {
        .pool = POOL_SUM,
        .dim = REDUCE_ROW,
        .cb_in = source.cb,
        .cb_scaler = NORM_CB_SCALER,
        .cb_out = NORM_CB_TOTAL,
        .columns = count,
        .input = TTL_PRELOADED,
        .first_tile = source.first,
        .reconfig = TTL_RECONFIG_INPUT,
        .fp32_accumulation = job->config.fp32_reduction,
    };
    pack_reconfig_data_format(NORM_CB_TOTAL);
    pack_reconfig_l1_acc(!is_first);
    ttl_reduce(&row_sums, 0);
    pack_reconfig_l1_acc(false);
}

/* Leaves in DST[0] the sum of the block's squared deviations, position by position. */
static inline void square_block(const struct job *job, uint32_t row, struct tiles x, uint32_t count)
{
    if (job->config.method == NORM_RMS)
        copy_to_dst(x, 0, count);
    else
        binary_to_dst(job, ELWSUB, BCAST_COL, x, mean_of(job, row), count);
    square_tile_init();
    for (uint32_t i = 0; i < count; i++)
        square_tile(i);
    add_binary_tile_init();
    for (uint32_t step = 1; step < count; step *= 2)
        for (uint32_t i = 0; i + step < count; i += 2 * step)
            add_binary_tile(i, i + step, i);
}

static inline void sum_chunk(const struct job *job, enum statistic statistic, uint32_t row, struct span chunk,
                             struct tiles x)
{
    for (struct span block = block_at(job, chunk, 0); block.count; block = block_at(job, chunk, span_end(block))) {
        bool is_first = chunk.first + block.first == 0, ragged = is_ragged(job, chunk, block);
        if (statistic == SUM_OF_VALUES && !ragged) {
            add_to_total(job, skip(x, block.first), block.count, is_first);
            continue;
        }
        tile_regs_acquire();
        if (statistic == SUM_OF_VALUES)
            copy_to_dst(skip(x, block.first), 0, 1);
        else
            square_block(job, row, skip(x, block.first), block.count);
        if (ragged)
            mask_slot(0, NORM_CB_MASK);
        struct tiles scratch = pack_to_scratch(job, NORM_CB_SCRATCH, 1);
        add_to_total(job, scratch, 1, is_first);
        drop_scratch(job, scratch);
    }
}

static inline const uint32_t *reciprocal_table(const struct job *job)
{
    return job->config.reciprocal_count ? l1_pointer(get_tile_address(NORM_CB_RECIPROCALS, 0)) : 0;
}

/* Leaves the means in column 0 of DST[0], and the variances in that of DST[1]. */
static inline void finalize_welford(const struct job *job)
{
    welford_finalize_to_row(job->config.reciprocal_count, 0, job->share.columns - 1, reciprocal_table(job));
    transpose_wh_dest_init_short();
    transpose_wh_dest(0);
    transpose_wh_dest(1);
}

/* Welford's state lies in the vector unit's registers, so nothing else may use that unit until the row is done. */
static inline void welford_chunk(const struct job *job, struct span chunk, struct tiles x)
{
    const uint32_t *table = reciprocal_table(job);
    reconfig_data_format_srca(x.cb);
    transpose_wh_init_short(x.cb);
    tile_regs_acquire();
    for (uint32_t i = 0; i < chunk.count; i++) {
        struct span columns = span_at((chunk.first + i) * TILE_WIDTH, TILE_WIDTH, job->share.columns);
        transpose_wh_tile(x.cb, x.first + i, 0);
        welford_update_rows(job->config.reciprocal_count, 0, columns.first, 0, columns.count, table);
    }
    if (span_end(chunk) < job->tiles) {
        pack_dst((struct tiles){NORM_CB_TOTAL, 0}, 0);
        return;
    }
    finalize_welford(job);
    cb_reserve_back(NORM_CB_TOTAL, 2);
    pack_dst((struct tiles){NORM_CB_TOTAL, 0}, 2);
    cb_push_back(NORM_CB_TOTAL, 2);
}

/* The slots of DST on the SFPU. The running statistics lie below these, and a sum's mask above its term. */
enum { SLOT_TERM = 1, SLOT_SAMPLES = 2, SLOT_CENTRE = 3 };

static inline void keep_anchor(struct tiles x)
{
    tile_regs_acquire();
    copy_to_dst(x, 0, 1);
    cb_reserve_back(NORM_CB_ANCHOR, 1);
    pack_dst((struct tiles){NORM_CB_ANCHOR, 0}, 1);
    cb_push_back(NORM_CB_ANCHOR, 1);
    cb_wait_front(NORM_CB_ANCHOR, 1);
}

static inline void add_tile_on_sfpu(const struct job *job, enum statistic statistic, struct tiles x, uint32_t tile)
{
    const struct span columns = span_at(tile * TILE_WIDTH, TILE_WIDTH, job->share.columns);
    const uint32_t slot = statistic == MEAN_AND_VARIANCE ? SLOT_SAMPLES : SLOT_TERM;
    copy_to_dst(x, slot, 1);
    if (job->config.method != NORM_RMS)
        combine_slots(ELWSUB, slot, SLOT_CENTRE);
    if (statistic == MEAN_AND_VARIANCE) {
        transpose_wh_dest_init_short();
        transpose_wh_dest(slot);
        welford_restore_state(0, 0);
        welford_update_rows(job->config.reciprocal_count, slot, columns.first, 0, columns.count, reciprocal_table(job));
        welford_save_state(0, 0);
        return;
    }
    if (columns.count < TILE_WIDTH)
        mask_slot(slot, NORM_CB_MASK);
    if (statistic == SUM_OF_SQUARES)
        combine_slots(ELWMUL, slot, slot);
    combine_slots(ELWADD, 0, slot);
}

static inline void finish_row_on_sfpu(const struct job *job, enum statistic statistic)
{
    if (statistic == MEAN_AND_VARIANCE)
        finalize_welford(job);
    else
        reduce_slot(POOL_SUM, REDUCE_ROW, 0);
    if (statistic == SUM_OF_VALUES) {
        binop_with_scalar_tile_init();
        mul_unary_tile(0, ttk_float_bits(1 / (float)job->share.columns));
    }
    if (statistic != SUM_OF_SQUARES) {
        combine_slots(ELWADD, 0, SLOT_CENTRE);
        cb_pop_front(NORM_CB_ANCHOR, 1);
    }
}

/* In place of a sum of values, this leaves their mean. */
static inline void total_chunk_on_sfpu(const struct job *job, enum statistic statistic, uint32_t row, struct span chunk,
                                       struct tiles x)
{
    const uint32_t tiles = norm_statistic_tiles(&job->config);
    const struct tiles centre = statistic == SUM_OF_SQUARES ? mean_of(job, row) : (struct tiles){NORM_CB_ANCHOR, 0};
    if (chunk.first == 0 && statistic != SUM_OF_SQUARES)
        keep_anchor(x);
    tile_regs_acquire();
    for (uint32_t i = 0; i < tiles; i++) {
        if (chunk.first > 0) {
            take_tile(BCAST_NONE, NORM_CB_TOTAL, i);
        } else {
            fill_tile_init();
            fill_tile(i, 0);
        }
    }
    if (job->config.method != NORM_RMS)
        load_tile(BCAST_COL, centre.cb, centre.first, SLOT_CENTRE);
    for (uint32_t i = 0; i < chunk.count; i++)
        add_tile_on_sfpu(job, statistic, skip(x, i), chunk.first + i);
    if (span_end(chunk) == job->tiles)
        finish_row_on_sfpu(job, statistic);
    cb_reserve_back(NORM_CB_TOTAL, tiles);
    pack_dst((struct tiles){NORM_CB_TOTAL, 0}, tiles);
    cb_push_back(NORM_CB_TOTAL, tiles);
}

static inline void total_row(const struct job *job, enum statistic statistic, uint32_t row)
{
    enum pass pass = statistic == SUM_OF_SQUARES && job->config.method == NORM_TWO_PASS ? MIDDLE_PASS : FIRST_PASS;
    if (statistic == MEAN_AND_VARIANCE)
        welford_init();
    for (struct span chunk = chunk_at(job, 0); chunk.count; chunk = chunk_at(job, span_end(chunk))) {
        struct tiles x = open_x(job, pass, row, chunk);
        if (job->config.on_sfpu)
            total_chunk_on_sfpu(job, statistic, row, chunk, x);
        else if (statistic == MEAN_AND_VARIANCE)
            welford_chunk(job, chunk, x);
        else
            sum_chunk(job, statistic, row, chunk, x);
        close_x(job, pass);
    }
}
