/* Cuts a norm into bands, chunks and blocks whose buffers fit L1, and gives the cores of a group their roles. */
#include "chip/format.h"
#include "client/ops/norm/norm.h"

enum { LARGE_CHUNK_TILES = 32 };

static void add(struct ttg_norm_buffers *buffers, bool needed, enum norm_cb cb, enum ttgrid_dtype dtype, uint32_t tiles)
{
    if (needed)
        buffers->list[buffers->count++] = (struct ttg_norm_buffer){cb, dtype, tiles};
}

struct ttg_norm_buffers ttg_norm_buffers(const struct ttg_op_call *call, const struct ttg_norm_plan *plan)
{
    const struct norm_config *c = &plan->config;
    const struct ttg_operand *inputs = call->inputs;
    enum ttgrid_dtype working = call->compute.fp32_dest_acc_en ? TTGRID_FLOAT32 : TTGRID_BFLOAT16;
    uint32_t stream = plan->stream_depth * c->chunk_tiles, vector = c->large ? stream : c->chunk_tiles;
    bool interleaved = !c->shard_tiles, exchanges = c->members > 1;

    struct ttg_norm_buffers b = {.count = 0};
    add(&b, interleaved, NORM_CB_INPUT, inputs[TTG_NORM_A].dtype, stream);
    add(&b, interleaved && c->has_residual, NORM_CB_RESIDUAL, inputs[TTG_NORM_RESIDUAL].dtype, stream);
    add(&b, c->weight.present, NORM_CB_WEIGHT, inputs[TTG_NORM_WEIGHT].dtype, vector);
    add(&b, c->bias.present, NORM_CB_BIAS, inputs[TTG_NORM_BIAS].dtype, vector);
    add(&b, !c->output_on_shard, NORM_CB_OUTPUT, plan->output_dtype, stream);

    /* With no bfloat16 buffer at all, the chip would unpack float32 to float16. So the scaler is always there. */
    add(&b, true, NORM_CB_SCALER, TTGRID_BFLOAT16, 1);
    add(&b, c->width % TTG_TILE_SIDE, NORM_CB_MASK, TTGRID_BFLOAT16, 1);
    add(&b, c->reciprocal_count, NORM_CB_RECIPROCALS, TTGRID_FLOAT32, norm_reciprocal_tiles(c));

    add(&b, c->has_residual, NORM_CB_SUM, working, c->band_rows * c->chunk_tiles);
    add(&b, !c->on_sfpu, NORM_CB_SCRATCH, working, c->block_tiles);
    add(&b, !c->on_sfpu, NORM_CB_SCRATCH + 1, working, c->block_tiles);
    add(&b, c->on_sfpu && c->method != NORM_RMS, NORM_CB_ANCHOR, working, 1);
    add(&b, true, NORM_CB_TOTAL, TTGRID_FLOAT32, norm_statistic_tiles(c));
    add(&b, c->method == NORM_TWO_PASS, NORM_CB_MEAN, working, norm_band_tiles(c));
    add(&b, true, NORM_CB_SCALE, working, norm_band_tiles(c));

    add(&b, exchanges, NORM_CB_PARTIAL, working, norm_band_tiles(c));
    add(&b, exchanges, NORM_CB_GATHERED, working, norm_gathered_tiles(c));
    add(&b, norm_lines(c) > 1, NORM_CB_LINE, working, norm_worker_tiles(c));
    add(&b, exchanges, NORM_CB_FINAL, working, norm_worker_tiles(c));
    return b;
}

static struct norm_vector vector_of(const struct ttg_operand *vector)
{
    return (struct norm_vector){
        .present = vector->spec != NULL,
        .address = vector->address,
        .page_bytes = vector->page_bytes,
        .page_values = vector->layout == TTGRID_ROW_MAJOR ? vector->width : 0,
    };
}

/* What holds however the work is cut. */
static struct norm_config fixed_config(const struct ttg_op_call *call, const struct ttg_operand *a)
{
    /* The unpacker will truncate the mean to 11 bits. Raised by less than that step, it is rounded instead, and the
     * mean of a constant row stays exact although 1 / width is not. The SFPU arrives with the mean itself. */
    const double round_up = 1 + 0x1p-12;
    const double mean_factor = ttg_norm_on_sfpu(call)                  ? 1
                               : ttg_norm_method(call) == NORM_WELFORD ? round_up
                                                                       : round_up / a->width;
    return (struct norm_config){
        .method = ttg_norm_method(call),
        .width = a->width,
        .width_tiles = a->width_tiles,
        .fp32_reduction =
            call->compute.fp32_dest_acc_en && !ttg_op_bool(call, "program_config.legacy_reduction", false),
        .on_sfpu = ttg_norm_on_sfpu(call),
        .epsilon = ttg_float_bits((float)ttg_op_float(call, "params.epsilon", TTG_NORM_EPSILON)),
        .mean_factor = ttg_float_bits((float)mean_factor),
        .variance_factor = ttg_float_bits((float)(1.0 / a->width)),
        .members = 1,
        .line_members = 1,
        .has_residual = call->inputs[TTG_NORM_RESIDUAL].spec != NULL,
        .weight = vector_of(&call->inputs[TTG_NORM_WEIGHT]),
        .bias = vector_of(&call->inputs[TTG_NORM_BIAS]),
    };
}

/* A group that is longer than a row of its cores (a column, for COL_MAJOR) reduces along those lines first. */
static void form_groups(struct ttg_norm_plan *plan, const struct ttg_operand *a)
{
    struct norm_config *config = &plan->config;
    uint32_t x = a->bounds.x1 - a->bounds.x0 + 1, y = a->bounds.y1 - a->bounds.y0 + 1;
    uint32_t line = a->orientation == TTGRID_SHARD_ROW_MAJOR ? x : y;
    config->shard_tiles = a->shard_width / TTG_TILE_SIDE;
    config->members = ttg_div_up(a->width_tiles, config->shard_tiles);
    config->line_members = line > 1 ? norm_min(line, config->members) : config->members;
    plan->core_rows = norm_min(a->shard_height / TTG_TILE_SIDE, ttg_norm_tile_rows(a));
}

/* Settles the sizes, and returns whether they fit. Every line needs the same workers, so the last line limits them. */
static bool try_sizes(const struct ttg_op_call *call, struct ttg_norm_plan *plan, uint32_t band_rows,
                      uint32_t chunk_tiles, uint32_t stream_depth, uint64_t budget)
{
    struct norm_config *config = &plan->config;
    uint32_t last_line = (config->members - 1) % config->line_members + 1;
    plan->stream_depth = stream_depth;
    config->band_rows = band_rows;
    config->chunk_tiles = chunk_tiles;
    /* The SFPU needs a slot of DST for its second operand. */
    uint32_t most_tiles = norm_min(chunk_tiles, ttg_dst_tiles(&call->compute) - config->on_sfpu);
    config->block_tiles = norm_min(most_tiles, ttg_op_u32(call, "program_config.subblock_w", most_tiles));
    config->worker_rows = ttg_div_up(band_rows, last_line);
    config->workers = ttg_div_up(band_rows, config->worker_rows);

    struct ttg_norm_buffers buffers = ttg_norm_buffers(call, plan);
    uint64_t bytes = 0;
    for (size_t i = 0; i < buffers.count; i++)
        bytes += (uint64_t)buffers.list[i].tiles * ttgrid_tile_bytes(buffers.list[i].dtype);
    return plan->fits = bytes <= budget;
}

struct ttg_norm_plan ttg_norm_plan(const struct ttg_op_call *call, const struct ttg_operand *a,
                                   const struct ttg_operand *output, uint64_t budget)
{
    struct ttg_norm_plan plan = {.config = fixed_config(call, a), .output_dtype = output->dtype};
    struct norm_config *config = &plan.config;
    if (a->sharded)
        form_groups(&plan, a);
    else
        plan.core_rows = ttg_div_up(ttg_norm_tile_rows(a), call->grid.x * call->grid.y);
    config->output_on_shard = a->sharded && ttg_same_placement(a, output);
    uint32_t row_tiles = a->sharded ? norm_min(config->shard_tiles, a->width_tiles) : a->width_tiles;
    if (config->method == NORM_WELFORD && row_tiles <= TTG_NORM_MOST_RECIPROCALS / TTG_TILE_SIDE)
        config->reciprocal_count = row_tiles * TTG_TILE_SIDE;

    /* Taller bands mean fewer exchanges, and do nothing for a core that has its rows to itself. */
    uint32_t band_rows = config->members > 1 ? plan.core_rows : 1;
    for (; band_rows > 1; band_rows = ttg_div_up(band_rows, 2))
        if (try_sizes(call, &plan, band_rows, row_tiles, 2, budget))
            return plan;
    for (uint32_t depth = norm_min(2, plan.core_rows); depth > 0; depth--)
        if (try_sizes(call, &plan, 1, row_tiles, depth, budget))
            return plan;

    config->large = true;
    for (uint32_t chunk_tiles = norm_min(LARGE_CHUNK_TILES, row_tiles); chunk_tiles > 0; chunk_tiles /= 2)
        if (try_sizes(call, &plan, 1, chunk_tiles, 2, budget))
            break;
    return plan;
}
