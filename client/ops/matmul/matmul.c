/* The operation "matmul": its fields, its defaults and the steps of a run. */
#include "client/ops/matmul/matmul.h"

/* The bound is far above what L1 or DRAM holds, and keeps sums and products of sizes within 64 bits. */
#define TILES(field, text)                                                                                             \
    {                                                                                                                  \
        .name = TTG_MATMUL_FIELD(field), .type = TTGRID_INT, .min = 1, .max = 1 << 24, .help = (text)                  \
    }

static const struct ttgrid_field fields[] = {
    {.name = "params.transpose_a", .type = TTGRID_BOOL, .help = "a is stored as K by M (false)"},
    {.name = "params.transpose_b", .type = TTGRID_BOOL, .help = "b is stored as N by K (false)"},
    {.name = "params.core_grid", .type = TTGRID_PAIR, .min = 1, .help = "choose a program config for this grid (none)"},
    {.name = "params.activation",
     .type = TTGRID_CHOICE,
     .choices = ttg_matmul_activation_names,
     .help = "applied to the result: fused with core_grid, else by a second program (none)"},
    {.name = TTG_MATMUL_FIELD("compute_with_storage_grid_size"),
     .type = TTGRID_PAIR,
     .min = 1,
     .help = "the cores that the output is spread over (the grid)"},
    TILES("in0_block_w", "tiles of K in a block (chosen)"),
    TILES("out_subblock_h", "tile rows in DST at once (chosen)"),
    TILES("out_subblock_w", "tile columns in DST at once (chosen)"),
    TILES("out_block_h", "tile rows of output in L1 at once (per_core_M, if that fits)"),
    TILES("out_block_w", "tile columns of output in L1 at once (per_core_N, if that fits)"),
    TILES("per_core_M", "tile rows of output on a core (chosen)"),
    TILES("per_core_N", "tile columns of output on a core (chosen)"),
    {.name = TTG_MATMUL_FIELD("transpose_mcast"),
     .type = TTGRID_BOOL,
     .help = "spread M over x and N over y (only for COL_MAJOR block shards)"},
    {.name = TTG_MATMUL_FIELD("fused_activation"),
     .type = TTGRID_CHOICE,
     .choices = ttg_matmul_activation_names,
     .help = "applied before the result is packed (none)"},
    {.name = TTG_MATMUL_FIELD("fuse_batch"),
     .type = TTGRID_BOOL,
     .help = "stack the batches into M (unless b is batched)"},
    {0},
};

/* With a program config these are ttnn's. Without one they are whatever keeps the result within 3%. */
static struct ttg_op_compute default_compute(const struct ttg_op_call *call)
{
    const struct ttg_matmul_problem p = ttg_matmul_describe(call);
    const enum ttgrid_dtype a = p.in0->dtype, b = p.in1->dtype;
    const bool tuned = ttg_op_has_any(call, TTG_MATMUL_FIELD("")), float32_out = p.out_dtype == TTGRID_FLOAT32;
    const bool delicate = !tuned && ttg_matmul_is_delicate(&p);
    struct ttg_op_compute compute = {
        .math_fidelity = TTG_OP_HIFI2,
        .fp32_dest_acc_en = float32_out || delicate || (!tuned && (a == TTGRID_FLOAT32 || b == TTGRID_FLOAT32)),
        .packer_l1_acc = !float32_out,
    };
    if ((a == TTGRID_FLOAT32 && b == TTGRID_FLOAT32) || delicate)
        compute.math_fidelity = TTG_OP_HIFI4;
    else if (tuned || (ttg_matmul_is_block_float(a) && b == TTGRID_BFLOAT4_B)) /* LoFi sees all the bits of those */
        compute.math_fidelity = TTG_OP_LOFI;
    return compute;
}

/* With a config, proposes one per-core block on each working core as the shard. */
static enum ttgrid_status make_output(struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                      const struct ttg_matmul_config *config)
{
    struct ttgrid_spec *spec = ttg_op_spec(call, NULL);
    ttgrid_spec_set_shape(spec, problem->out.sizes, problem->out.rank);
    ttgrid_spec_set_dtype(spec, problem->out_dtype);
    if (config) {
        struct ttgrid_range cores = ttg_matmul_working_cores(config);
        ttgrid_spec_set_memory(spec, TTGRID_BLOCK_SHARDED);
        ttgrid_spec_set_shard(spec, &cores, 1, config->m.per_core * TTG_TILE_SIDE, config->n.per_core * TTG_TILE_SIDE,
                              config->transpose_mcast ? TTGRID_SHARD_COL_MAJOR : TTGRID_SHARD_ROW_MAJOR);
    }
    return ttg_op_output(call, spec);
}

static enum ttgrid_status multiply_into_output(struct ttg_op_call *call, const struct ttg_matmul_problem *problem)
{
    struct ttg_matmul_config config;
    enum ttgrid_status status = ttg_matmul_configure(call, problem, &config);
    if (status == TTGRID_OK && !call->output.tensor)
        status = make_output(call, problem, &config);
    return status == TTGRID_OK ? ttg_matmul_multiply(call, problem, &config) : status;
}

static enum ttgrid_status multiply_into_scratch(struct ttg_op_call *call, struct ttg_matmul_problem problem,
                                                struct ttg_operand *product)
{
    struct ttgrid_spec *spec = ttg_op_spec(call, NULL);
    problem.out_dtype = call->compute.fp32_dest_acc_en ? TTGRID_FLOAT32 : TTGRID_BFLOAT16;
    ttgrid_spec_set_shape(spec, problem.product.sizes, problem.product.rank);
    ttgrid_spec_set_dtype(spec, problem.out_dtype);
    enum ttgrid_status status = ttg_op_scratch(call, spec, NULL, product);
    struct ttg_op_call inner = *call;
    inner.wanted = inner.output = *product;
    return status == TTGRID_OK ? multiply_into_output(&inner, &problem) : status;
}

static enum ttgrid_status run(struct ttg_op_call *call)
{
    struct ttg_matmul_problem problem = ttg_matmul_describe(call);
    enum ttgrid_status status = ttg_matmul_check_problem(call, &problem);
    const bool empty = ttg_matmul_volume(problem.out) == 0;
    if (status == TTGRID_OK && (empty || !ttg_matmul_derives_shard(call)))
        status = make_output(call, &problem, NULL);
    if (status != TTGRID_OK || empty)
        return status;

    struct ttg_operand scratch = {0};
    status = ttg_matmul_needs_scratch(call, &problem) ? multiply_into_scratch(call, problem, &scratch)
                                                      : multiply_into_output(call, &problem);
    const struct ttg_operand *product = scratch.tensor ? &scratch : &call->output;
    if (status != TTGRID_OK || !(problem.later_bias || problem.later_activation))
        return status;
    if (!problem.later_bias || !problem.fused_activation)
        return ttg_matmul_finish(call, product, problem.later_bias, problem.later_activation);
    status = ttg_matmul_finish(call, product, problem.later_bias, problem.fused_activation);
    if (status == TTGRID_OK && problem.later_activation)
        status = ttg_matmul_finish(call, &call->output, NULL, problem.later_activation);
    return status;
}

const struct ttgrid_op ttg_op_matmul = {
    .name = "matmul",
    .summary = "multiply matrices, multicasting a along rows of cores and b along columns",
    .inputs = {{"a", "the left matrix, or a batch of them: [..., M, K]", false},
               {"b", "the right matrix, or a batch of them: [..., K, N]", false},
               {"bias", "added to the product, with broadcasting: [N], [..., M, N] and so on", true}},
    .fields = fields,
    .default_compute = default_compute,
    .run = run,
    .reference = ttg_matmul_reference,
};
