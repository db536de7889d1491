/* Brings in all that compute reads: constants, the input and residual unless they are shards, the weight and bias. */
#include "kernels/norm/job.h"
#include "ttgrid/dataflow.h"
#include "ttgrid/fill.h"

struct sources {
    struct TensorAccessor input, residual, weight, bias, reciprocals;
};

static struct sources find_sources(const struct norm_config *config)
{
    struct sources s;
    s.input = TensorAccessor(NORM_CONFIG_WORDS, config->input_address, get_tile_size(NORM_CB_INPUT));
    s.residual = TensorAccessor(s.input.next_compile_time_args_offset, config->residual_address,
                                config->has_residual ? get_tile_size(NORM_CB_RESIDUAL) : 0);
    s.weight =
        TensorAccessor(s.residual.next_compile_time_args_offset, config->weight.address, config->weight.page_bytes);
    s.bias = TensorAccessor(s.weight.next_compile_time_args_offset, config->bias.address, config->bias.page_bytes);
    s.reciprocals = TensorAccessor(s.bias.next_compile_time_args_offset, config->reciprocal_address,
                                   config->reciprocal_count * (uint32_t)sizeof(float));
    return s;
}

static void start_reading_tiles(const struct job *job, uint32_t cb, const struct TensorAccessor *tensor,
                                struct span pages)
{
    cb_reserve_back(cb, job->config.chunk_tiles);
    uint32_t address = get_write_ptr(cb);
    for (uint32_t i = 0; i < pages.count; i++)
        noc_async_read_tile(pages.first + i, tensor, address + i * tensor->page_size);
}

static void read_inputs(const struct job *job, const struct sources *sources, uint32_t row, struct span chunk)
{
    struct span pages = {page_of(job, row, chunk.first), chunk.count};
    start_reading_tiles(job, NORM_CB_INPUT, &sources->input, pages);
    if (job->config.has_residual)
        start_reading_tiles(job, NORM_CB_RESIDUAL, &sources->residual, pages);
    noc_async_read_barrier();
    if (job->config.has_residual)
        cb_push_back(NORM_CB_RESIDUAL, job->config.chunk_tiles);
    cb_push_back(NORM_CB_INPUT, job->config.chunk_tiles);
}

/* Puts a row-major vector into row 0 of each tile. The row's right half belongs in the second face, but DRAM cannot
 * always be read from the middle of 32 values, so they land together and the half is moved within L1. */
static void start_reading_sticks(const struct job *job, uint32_t cb, const struct TensorAccessor *tensor,
                                 uint32_t page_values, struct span tiles)
{
    cb_reserve_back(cb, job->config.chunk_tiles);
    uint32_t address = get_write_ptr(cb), tile_bytes = get_tile_size(cb), value_bytes = tile_bytes / TILE_HW;
    for (uint32_t i = 0; i < tiles.count; i++) {
        uint32_t column = (tiles.first + i) * TILE_WIDTH, values = norm_min(TILE_WIDTH, job->config.width - column);
        noc_async_read(get_page_noc_addr(column / page_values, tensor) + column % page_values * value_bytes,
                       address + i * tile_bytes, values * value_bytes);
    }
    noc_async_read_barrier();
    for (uint32_t i = 0; i < tiles.count; i++) {
        uint32_t tile = address + i * tile_bytes;
        uint32_t values = norm_min(TILE_WIDTH, job->config.width - (tiles.first + i) * TILE_WIDTH);
        if (values > FACE_WIDTH)
            noc_async_read(get_local_noc_addr(tile + FACE_WIDTH * value_bytes), tile + FACE_HW * value_bytes,
                           (values - FACE_WIDTH) * value_bytes);
    }
}

static void start_reading_vector(const struct job *job, uint32_t cb, const struct norm_vector *vector,
                                 const struct TensorAccessor *tensor, struct span chunk)
{
    if (!vector->present)
        return;
    struct span tiles = {job->share.first_tile + chunk.first, chunk.count};
    if (vector->page_values)
        start_reading_sticks(job, cb, tensor, vector->page_values, tiles);
    else
        start_reading_tiles(job, cb, tensor, tiles);
}

static void read_vectors(const struct job *job, const struct sources *sources, struct span chunk)
{
    const struct norm_config *config = &job->config;
    if (!config->weight.present && !config->bias.present)
        return;
    start_reading_vector(job, NORM_CB_WEIGHT, &config->weight, &sources->weight, chunk);
    start_reading_vector(job, NORM_CB_BIAS, &config->bias, &sources->bias, chunk);
    noc_async_read_barrier();
    if (config->weight.present)
        cb_push_back(NORM_CB_WEIGHT, config->chunk_tiles);
    if (config->bias.present)
        cb_push_back(NORM_CB_BIAS, config->chunk_tiles);
}

static void read_pass(const struct job *job, const struct sources *sources, uint32_t row, bool with_vectors)
{
    for (struct span chunk = chunk_at(job, 0); chunk.count; chunk = chunk_at(job, span_end(chunk))) {
        if (!job->config.shard_tiles)
            read_inputs(job, sources, row, chunk);
        if (with_vectors)
            read_vectors(job, sources, chunk);
    }
}

static void push_shard(const struct job *job, uint32_t cb)
{
    cb_reserve_back(cb, job->share.rows * job->config.shard_tiles);
    cb_push_back(cb, job->share.rows * job->config.shard_tiles);
}

static void push_constants(const struct job *job, const struct sources *sources)
{
    if (job->config.method != NORM_WELFORD && !job->config.on_sfpu)
        ttl_push_scaler(NORM_CB_SCALER, 1);
    if (job->ragged_columns)
        ttl_push_mask(NORM_CB_MASK, TILE_HEIGHT, job->ragged_columns);
    if (job->config.reciprocal_count) {
        cb_reserve_back(NORM_CB_RECIPROCALS, norm_reciprocal_tiles(&job->config));
        noc_async_read_page(0, &sources->reciprocals, get_write_ptr(NORM_CB_RECIPROCALS));
        noc_async_read_barrier();
        cb_push_back(NORM_CB_RECIPROCALS, norm_reciprocal_tiles(&job->config));
    }
}

void kernel_main(void)
{
    struct job job;
    read_job(&job);
    const struct sources sources = find_sources(&job.config);
    push_constants(&job, &sources);
    if (job.config.shard_tiles) {
        if (job.config.has_residual)
            push_shard(&job, NORM_CB_RESIDUAL);
        push_shard(&job, NORM_CB_INPUT);
    }

    uint32_t statistic_passes = job.config.method == NORM_TWO_PASS ? 2 : 1;
    for (uint32_t row = 0; row < job.share.rows; row++) {
        for (uint32_t pass = 0; pass < statistic_passes && job.config.large; pass++)
            read_pass(&job, &sources, row, false);
        read_pass(&job, &sources, row, row == 0 || job.config.large);
    }
}
