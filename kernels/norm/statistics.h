/* From the rows' totals to their means and scales: the compute kernel's side of the exchange. */
#pragma once
#include "kernels/norm/row_totals.h"

/* Statistics of the same rows over neighbouring runs of columns. */
struct parts {
    struct tiles tiles;
    uint32_t count, stride;  /* stride counts tiles from one part to the next */
    uint32_t columns, total; /* of each part but the last, and of all */
    bool whole;              /* they cover the rows, so what they combine to is finished */
};

/* Moves DST[dst] towards DST[part] by `weight` of the way, and leaves that step in DST[part]. */
static inline void blend(uint32_t dst, uint32_t part, float weight)
{
    combine_slots(ELWSUB, part, dst);
    binop_with_scalar_tile_init();
    mul_unary_tile(part, ttk_float_bits(weight));
    combine_slots(ELWADD, dst, part);
}

/* Chan's formula. DST holds a mean and a variance, then those of a part that makes up `weight` of the union. */
static inline void merge_moments(float weight)
{
    enum { MEAN, VARIANCE, PART_MEAN, PART_VARIANCE };
    blend(MEAN, PART_MEAN, weight);
    blend(VARIANCE, PART_VARIANCE, weight);

    /* The shift of the mean adds weight * (1 - weight) * difference^2. */
    square_tile_init();
    square_tile(PART_MEAN);
    binop_with_scalar_tile_init();
    mul_unary_tile(PART_MEAN, ttk_float_bits((1 - weight) / weight));
    combine_slots(ELWADD, VARIANCE, PART_MEAN);
}

static inline void finish(const struct job *job, enum statistic statistic)
{
    binop_with_scalar_tile_init();
    mul_unary_tile(0, statistic == SUM_OF_SQUARES ? job->config.variance_factor : job->config.mean_factor);
    if (statistic == SUM_OF_VALUES)
        return;
    uint32_t variance = statistic == MEAN_AND_VARIANCE ? 1 : 0;
    add_unary_tile(variance, job->config.epsilon);
    rsqrt_tile_init();
    rsqrt_tile(variance);
}

static inline void combine(const struct job *job, enum statistic statistic, struct parts parts, struct tiles target)
{
    uint32_t tiles = norm_statistic_tiles(&job->config);
    tile_regs_acquire();
    copy_to_dst(parts.tiles, 0, tiles);
    for (uint32_t i = 1; i < parts.count; i++) {
        copy_to_dst(skip(parts.tiles, i * parts.stride), tiles, tiles);
        const struct span columns = span_at(i * parts.columns, parts.columns, parts.total);
        const float weight = (float)columns.count / (float)span_end(columns);
        if (statistic == MEAN_AND_VARIANCE)
            merge_moments(weight);
        else if (statistic == SUM_OF_VALUES && job->config.on_sfpu)
            blend(0, 1, weight);
        else
            combine_slots(ELWADD, 0, 1);
    }
    if (parts.whole)
        finish(job, statistic);
    pack_dst(target, tiles);
}

/* One stage of a worker: combines what the writer has gathered from `count` sources, which cover `columns`. */
static inline void combine_gathered(const struct job *job, enum statistic statistic, struct span band, uint32_t count,
                                    uint32_t source_columns, uint32_t columns)
{
    const struct norm_config *config = &job->config;
    bool whole = columns == config->width;
    uint32_t cb = whole ? NORM_CB_FINAL : NORM_CB_LINE, tiles = norm_statistic_tiles(config);
    cb_wait_front(NORM_CB_GATHERED, norm_gathered_tiles(config));
    cb_reserve_back(cb, norm_worker_tiles(config));
    for (uint32_t row = 0; row < worker_rows(job, job->place, band).count; row++) {
        struct parts parts = {
            {NORM_CB_GATHERED, row * tiles}, count, norm_worker_tiles(config), source_columns, columns, whole};
        combine(job, statistic, parts, (struct tiles){cb, row * tiles});
    }
    cb_pop_front(NORM_CB_GATHERED, norm_gathered_tiles(config));
    cb_push_back(cb, norm_worker_tiles(config));
}

static inline void work_for_group(const struct job *job, enum statistic statistic, struct span band)
{
    const struct norm_config *config = &job->config;
    uint32_t shard_columns = config->shard_tiles * TILE_WIDTH, line_columns = config->line_members * shard_columns;
    struct span columns = span_at(job->line_first * shard_columns, line_columns, config->width);
    combine_gathered(job, statistic, band, job->line_members, shard_columns, columns.count);
    if (job->line_first == 0 && norm_lines(config) > 1)
        combine_gathered(job, statistic, band, norm_lines(config), line_columns, config->width);
}

/* Returns when the band's results are at the front of results_cb. */
static inline void find_statistics(const struct job *job, enum statistic statistic, struct span band,
                                   uint32_t results_cb)
{
    const struct norm_config *config = &job->config;
    bool alone = config->members == 1;
    uint32_t cb = alone ? results_cb : NORM_CB_PARTIAL, tiles = norm_statistic_tiles(config);
    cb_reserve_back(cb, norm_band_tiles(config));
    for (uint32_t i = 0; i < band.count; i++) {
        total_row(job, statistic, band.first + i);
        cb_wait_front(NORM_CB_TOTAL, tiles);
        combine(job, statistic, (struct parts){.tiles = {NORM_CB_TOTAL, 0}, .count = 1, .whole = alone},
                (struct tiles){cb, i * tiles});
        cb_pop_front(NORM_CB_TOTAL, tiles);
    }
    cb_push_back(cb, norm_band_tiles(config));
    if (!alone && job->is_worker)
        work_for_group(job, statistic, band);
    cb_wait_front(results_cb, norm_band_tiles(config));
}
