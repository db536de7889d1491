/* A core's part in a norm, as each of its kernels works it out from the arguments. */
#pragma once
#include "kernels/norm/args.h"
#include "ttgrid/common.h"

struct job {
    union {
        struct norm_config config;
        uint32_t config_words[NORM_CONFIG_WORDS];
    };
    union {
        struct norm_share share;
        uint32_t share_words[NORM_SHARE_WORDS];
    };
    uint32_t tiles;          /* in this core's part of a row */
    uint32_t ragged_columns; /* of the last tile, or 0 if it is full */
    uint32_t line_first, line_members;
    uint32_t place; /* in the line */
    bool is_worker;
};

/* Tile rows of a core, or tiles of a row. */
struct span {
    uint32_t first, count;
};

static inline void read_job(struct job *job)
{
    for (uint32_t i = 0; i < NORM_CONFIG_WORDS; i++)
        job->config_words[i] = get_compile_time_arg_val(i);
    for (uint32_t i = 0; i < NORM_SHARE_WORDS; i++)
        job->share_words[i] = get_arg_val(i);
    job->tiles = norm_div_up(job->share.columns, TILE_WIDTH);
    job->ragged_columns = job->share.columns % TILE_WIDTH;
    job->place = job->share.member % job->config.line_members;
    job->line_first = job->share.member - job->place;
    job->line_members = norm_min(job->config.line_members, job->config.members - job->line_first);
    job->is_worker = job->place < job->config.workers;
}

/* At most `most` items from `first` on. It is empty at and past `end`. */
static inline struct span span_at(uint32_t first, uint32_t most, uint32_t end)
{
    return (struct span){first, first < end ? norm_min(most, end - first) : 0};
}

static inline uint32_t span_end(struct span span) { return span.first + span.count; }

static inline struct span band_at(const struct job *job, uint32_t row)
{
    return span_at(row, job->config.band_rows, job->share.rows);
}

static inline struct span chunk_at(const struct job *job, uint32_t tile)
{
    return span_at(tile, job->config.chunk_tiles, job->tiles);
}

/* The rows of a band, counted from its start, that the worker in this place combines. */
static inline struct span worker_rows(const struct job *job, uint32_t place, struct span band)
{
    return span_at(place * job->config.worker_rows, job->config.worker_rows, band.count);
}

/* The page that holds one of this core's tiles. */
static inline uint32_t page_of(const struct job *job, uint32_t row, uint32_t tile)
{
    return (job->share.first_row + row) * job->config.width_tiles + job->share.first_tile + tile;
}
