/* LayerNorm and RMSNorm in every layout. For each band: the rows' statistics, then one pass that applies them. */
#include "kernels/norm/statistics.h"

struct step {
    enum ttk_binary_op op;
    enum ttk_broadcast broadcast;
    struct tiles operand;
};

/* What happens to x on its way out: centre, scale, weight, bias. */
struct recipe {
    struct step steps[4];
    uint32_t count;
};

static struct recipe recipe_for(const struct job *job, uint32_t row)
{
    struct recipe recipe = {.count = 0};
    if (job->config.method != NORM_RMS)
        recipe.steps[recipe.count++] = (struct step){ELWSUB, BCAST_COL, mean_of(job, row)};
    recipe.steps[recipe.count++] = (struct step){ELWMUL, BCAST_COL, scale_of(job, row)};
    if (job->config.weight.present)
        recipe.steps[recipe.count++] = (struct step){ELWMUL, BCAST_ROW, {NORM_CB_WEIGHT, 0}};
    if (job->config.bias.present)
        recipe.steps[recipe.count++] = (struct step){ELWADD, BCAST_ROW, {NORM_CB_BIAS, 0}};
    return recipe;
}

static void normalise_block(const struct job *job, const struct recipe *recipe, struct span block, bool ragged,
                            struct tiles x, struct tiles output)
{
    struct tiles source = skip(x, block.first);
    tile_regs_acquire();
    for (uint32_t i = 0; i < recipe->count; i++) {
        const struct step *step = &recipe->steps[i];
        const struct tiles operand = skip(step->operand, step->broadcast == BCAST_ROW ? block.first : 0);
        if (i == 0) {
            binary_to_dst(job, step->op, step->broadcast, source, operand, block.count);
        } else if (job->config.on_sfpu) {
            apply_on_sfpu(step->op, step->broadcast, operand, block.count);
        } else {
            /* The matrix unit takes its operands from L1. */
            source = pack_to_scratch(job, NORM_CB_SCRATCH + i % 2, block.count);
            tile_regs_acquire();
            binary_to_dst(job, step->op, step->broadcast, source, operand, block.count);
            drop_scratch(job, source);
        }
    }
    /* In a block-float output, large padding would take the shared exponent from its neighbours. */
    if (ragged)
        mask_slot(0, NORM_CB_MASK);
    pack_dst(skip(output, block.first), block.count);
}

static void normalise_row(const struct job *job, uint32_t row)
{
    const struct norm_config *config = &job->config;
    const struct recipe recipe = recipe_for(job, row);
    for (struct span chunk = chunk_at(job, 0); chunk.count; chunk = chunk_at(job, span_end(chunk))) {
        struct tiles x = open_x(job, LAST_PASS, row, chunk), output = {NORM_CB_OUTPUT, 0};
        if (config->weight.present)
            cb_wait_front(NORM_CB_WEIGHT, config->chunk_tiles);
        if (config->bias.present)
            cb_wait_front(NORM_CB_BIAS, config->chunk_tiles);
        if (config->output_on_shard)
            output.first = row * config->shard_tiles + chunk.first;
        else
            cb_reserve_back(NORM_CB_OUTPUT, config->chunk_tiles);

        for (struct span block = block_at(job, chunk, 0); block.count; block = block_at(job, chunk, span_end(block)))
            normalise_block(job, &recipe, block, is_ragged(job, chunk, block), x, output);

        if (!config->output_on_shard)
            cb_push_back(NORM_CB_OUTPUT, config->chunk_tiles);
        if (config->large && config->weight.present)
            cb_pop_front(NORM_CB_WEIGHT, config->chunk_tiles);
        if (config->large && config->bias.present)
            cb_pop_front(NORM_CB_BIAS, config->chunk_tiles);
        close_x(job, LAST_PASS);
    }
}

static void normalise_band(const struct job *job, struct span band)
{
    enum norm_method method = job->config.method;
    if (method == NORM_TWO_PASS)
        find_statistics(job, SUM_OF_VALUES, band, NORM_CB_MEAN);
    find_statistics(job, method == NORM_WELFORD ? MEAN_AND_VARIANCE : SUM_OF_SQUARES, band, NORM_CB_SCALE);
    for (uint32_t row = band.first; row < span_end(band); row++)
        normalise_row(job, row);
    if (method == NORM_TWO_PASS)
        cb_pop_front(NORM_CB_MEAN, norm_band_tiles(&job->config));
    cb_pop_front(NORM_CB_SCALE, norm_band_tiles(&job->config));
}

void kernel_main(void)
{
    struct job job;
    read_job(&job);
    compute_kernel_hw_startup(NORM_CB_INPUT, NORM_CB_INPUT, NORM_CB_OUTPUT);
    if (job.ragged_columns)
        cb_wait_front(NORM_CB_MASK, 1);
    if (job.config.reciprocal_count)
        cb_wait_front(NORM_CB_RECIPROCALS, norm_reciprocal_tiles(&job.config));

    uint32_t shard_pages = job.share.rows * job.config.shard_tiles;
    if (job.config.output_on_shard)
        cb_reserve_back(NORM_CB_OUTPUT, shard_pages);
    for (struct span band = band_at(&job, 0); band.count; band = band_at(&job, span_end(band)))
        normalise_band(&job, band);
    if (job.config.output_on_shard)
        cb_push_back(NORM_CB_OUTPUT, shard_pages);
}
