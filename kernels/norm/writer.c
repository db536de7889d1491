/* For each band: the exchanges with the cores that share its rows, then the output, unless compute packs it in place.
 */
#include "kernels/norm/exchange.h"

static void write_row(const struct job *job, const struct TensorAccessor *output, uint32_t row)
{
    for (struct span chunk = chunk_at(job, 0); chunk.count; chunk = chunk_at(job, span_end(chunk))) {
        cb_wait_front(NORM_CB_OUTPUT, job->config.chunk_tiles);
        uint32_t address = get_read_ptr(NORM_CB_OUTPUT);
        for (uint32_t i = 0; i < chunk.count; i++)
            noc_async_write_tile(page_of(job, row, chunk.first + i), output, address + i * output->page_size);
        noc_async_write_barrier();
        cb_pop_front(NORM_CB_OUTPUT, job->config.chunk_tiles);
    }
}

void kernel_main(void)
{
    struct job job;
    read_job(&job);
    struct exchange exchange = {.job = &job};
    const struct TensorAccessor output =
        TensorAccessor(NORM_CONFIG_WORDS, job.config.output_address, get_tile_size(NORM_CB_OUTPUT));

    for (struct span band = band_at(&job, 0); band.count; band = band_at(&job, span_end(band))) {
        if (job.config.members > 1 && job.config.method == NORM_TWO_PASS)
            exchange_statistics(&exchange, band, NORM_CB_MEAN);
        if (job.config.members > 1)
            exchange_statistics(&exchange, band, NORM_CB_SCALE);
        for (uint32_t row = band.first; row < span_end(band) && !job.config.output_on_shard; row++)
            write_row(&job, &output, row);
    }
    noc_async_full_barrier();
}
