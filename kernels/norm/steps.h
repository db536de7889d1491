/* The compute kernel's small steps: getting at a chunk of x = input + residual, and moving blocks through DST. */
#pragma once
#include "kernels/lib/vector_unit.h"
#include "kernels/norm/job.h"

/* Consecutive tiles of a buffer, counted from its read pointer or, as a target, from its write pointer. */
struct tiles {
    uint32_t cb, first;
};

enum pass { FIRST_PASS, MIDDLE_PASS, LAST_PASS };

static inline struct tiles skip(struct tiles tiles, uint32_t count)
{
    return (struct tiles){tiles.cb, tiles.first + count};
}

/* A ragged tile is a block of its own, which leaves room in DST for its mask. */
static inline struct span block_at(const struct job *job, struct span chunk, uint32_t index)
{
    struct span block = span_at(index, job->config.block_tiles, chunk.count);
    if (job->ragged_columns && block.count > 1 && chunk.first + span_end(block) == job->tiles)
        block.count--;
    return block;
}

static inline bool is_ragged(const struct job *job, struct span chunk, struct span block)
{
    return job->ragged_columns && chunk.first + span_end(block) == job->tiles;
}

static inline void copy_to_dst(struct tiles source, uint32_t dst, uint32_t count)
{
    reconfig_data_format_srca(source.cb);
    copy_tile_init(source.cb);
    for (uint32_t i = 0; i < count; i++)
        copy_tile(source.cb, source.first + i, dst + i);
}

/* DST[i] = DST[i] op right[i], with DST[count] to spare. A column broadcast has one tile for the whole row. */
static inline void apply_on_sfpu(enum ttk_binary_op op, enum ttk_broadcast broadcast, struct tiles right,
                                 uint32_t count)
{
    for (uint32_t i = 0; i < count; i++) {
        if (i == 0 || broadcast != BCAST_COL)
            load_tile(broadcast, right.cb, right.first + i, count);
        combine_slots(op, i, count);
    }
}

/* DST[i] = left[i] op right[i], likewise, in the unit that the job computes with. */
static inline void binary_to_dst(const struct job *job, enum ttk_binary_op op, enum ttk_broadcast broadcast,
                                 struct tiles left, struct tiles right, uint32_t count)
{
    if (job->config.on_sfpu) {
        copy_to_dst(left, 0, count);
        apply_on_sfpu(op, broadcast, right, count);
        return;
    }
    reconfig_data_format(left.cb, right.cb);
    bcast_init_short(op, broadcast, left.cb, right.cb);
    for (uint32_t i = 0; i < count; i++)
        any_tiles_bcast(op, broadcast, left.cb, right.cb, left.first + i,
                        right.first + (broadcast == BCAST_COL ? 0 : i), i);
}

/* Ends a DST cycle by packing its first tiles into reserved pages. */
static inline void pack_dst(struct tiles target, uint32_t count)
{
    tile_regs_commit();
    tile_regs_wait();
    pack_reconfig_data_format(target.cb);
    for (uint32_t i = 0; i < count; i++)
        pack_tile_at(i, target.cb, target.first + i);
    tile_regs_release();
}

/* Ends a DST cycle by passing its first tiles on to the next step, which calls drop_scratch(). */
static inline struct tiles pack_to_scratch(const struct job *job, uint32_t cb, uint32_t count)
{
    struct tiles scratch = {cb, 0};
    cb_reserve_back(cb, job->config.block_tiles);
    pack_dst(scratch, count);
    cb_push_back(cb, job->config.block_tiles);
    cb_wait_front(cb, job->config.block_tiles);
    return scratch;
}

static inline void drop_scratch(const struct job *job, struct tiles scratch)
{
    cb_pop_front(scratch.cb, job->config.block_tiles);
}

static inline struct tiles open_input(const struct job *job, uint32_t cb, uint32_t row, struct span chunk)
{
    uint32_t shard_tiles = job->config.shard_tiles;
    cb_wait_front(cb, shard_tiles ? job->share.rows * shard_tiles : job->config.chunk_tiles);
    return (struct tiles){cb, shard_tiles ? row * shard_tiles + chunk.first : 0};
}

static inline void close_input(const struct job *job, uint32_t cb)
{
    if (!job->config.shard_tiles)
        cb_pop_front(cb, job->config.chunk_tiles);
}

static inline void add_residual(const struct job *job, uint32_t row, struct span chunk)
{
    struct tiles input = open_input(job, NORM_CB_INPUT, row, chunk);
    struct tiles residual = open_input(job, NORM_CB_RESIDUAL, row, chunk);
    cb_reserve_back(NORM_CB_SUM, job->config.chunk_tiles);
    for (struct span block = block_at(job, chunk, 0); block.count; block = block_at(job, chunk, span_end(block))) {
        tile_regs_acquire();
        binary_to_dst(job, ELWADD, BCAST_NONE, skip(input, block.first), skip(residual, block.first), block.count);
        pack_dst((struct tiles){NORM_CB_SUM, block.first}, block.count);
    }
    cb_push_back(NORM_CB_SUM, job->config.chunk_tiles);
    close_input(job, NORM_CB_RESIDUAL);
    close_input(job, NORM_CB_INPUT);
}

/* A chunk of x. Except in large-tensor mode, the first pass makes a band of it and the last pops it row by row. */
static inline struct tiles open_x(const struct job *job, enum pass pass, uint32_t row, struct span chunk)
{
    if (!job->config.has_residual)
        return open_input(job, NORM_CB_INPUT, row, chunk);
    if (pass == FIRST_PASS || job->config.large)
        add_residual(job, row, chunk);
    uint32_t first = pass == LAST_PASS ? 0 : row % job->config.band_rows * job->config.chunk_tiles;
    cb_wait_front(NORM_CB_SUM, first + job->config.chunk_tiles);
    return (struct tiles){NORM_CB_SUM, first};
}

static inline void close_x(const struct job *job, enum pass pass)
{
    if (pass != LAST_PASS && !job->config.large)
        return;
    if (job->config.has_residual)
        cb_pop_front(NORM_CB_SUM, job->config.chunk_tiles);
    else
        close_input(job, NORM_CB_INPUT);
}

/* Where the results for a row of the current band are. */
static inline struct tiles mean_of(const struct job *job, uint32_t row)
{
    uint32_t cb = job->config.method == NORM_WELFORD ? NORM_CB_SCALE : NORM_CB_MEAN;
    return (struct tiles){cb, row % job->config.band_rows * norm_statistic_tiles(&job->config)};
}

static inline struct tiles scale_of(const struct job *job, uint32_t row)
{
    return (struct tiles){NORM_CB_SCALE, (row % job->config.band_rows + 1) * norm_statistic_tiles(&job->config) - 1};
}
