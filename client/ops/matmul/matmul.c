/* The operation "matmul": its fields, its defaults and the steps of a run. */
#include "client/ops/matmul/matmul.h"

const char *const ttg_matmul_activation_names[] = {
    [MATMUL_NO_ACTIVATION] = "none",
    [MATMUL_RELU] = "relu",
    [MATMUL_RELU6] = "relu6",
    [MATMUL_GELU] = "gelu",
    [MATMUL_GELU_APPROX] = "gelu_approx",
    [MATMUL_SILU] = "silu",
    [MATMUL_SIGMOID] = "sigmoid",
    [MATMUL_SIGMOID_APPROX] = "sigmoid_approx",
    [MATMUL_HARDSIGMOID] = "hardsigmoid",
    [MATMUL_TANH] = "tanh",
    [MATMUL_SOFTPLUS] = "softplus",
    [MATMUL_EXP] = "exp",
    [MATMUL_ABS] = "abs",
    [MATMUL_SIGN] = "sign",
    [MATMUL_SQUARE] = "square",
    [MATMUL_SQRT] = "sqrt",
    [MATMUL_RSQRT] = "rsqrt",
    [MATMUL_RECIP] = "recip",
    [MATMUL_LOG] = "log",
    NULL,
};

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

static struct ttg_op_compute default_compute(const struct ttg_op_call *call)
{
    enum ttgrid_dtype a = call->inputs[TTG_MATMUL_A].dtype, b = call->inputs[TTG_MATMUL_B].dtype;
    bool tuned = ttg_op_has_any(call, TTG_MATMUL_FIELD("")) || ttg_op_has(call, "params.core_grid");
    bool float32_out = ttg_matmul_describe(call).out_dtype == TTGRID_FLOAT32;
    struct ttg_op_compute compute = {
        .math_fidelity = TTG_OP_HIFI2, .fp32_dest_acc_en = float32_out, .packer_l1_acc = !float32_out};
    if (a == TTGRID_FLOAT32 && b == TTGRID_FLOAT32)
        compute.math_fidelity = TTG_OP_HIFI4;
    else if (tuned || (ttg_matmul_is_block_float(a) && ttg_matmul_is_block_float(b)))
        compute.math_fidelity = TTG_OP_LOFI;
    return compute;
}

/* With a config, proposes one per-core block on each working core as the shard. */
static enum ttgrid_status make_output(struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                      const struct ttg_matmul_config *config)
{
    struct ttgrid_spec *spec = ttg_op_spec(call, NULL);
    ttgrid_spec_set_shape(spec, problem->out_shape, problem->out_rank);
    ttgrid_spec_set_dtype(spec, problem->out_dtype);
    if (config) {
        struct ttgrid_range cores = ttg_matmul_working_cores(config);
        ttgrid_spec_set_memory(spec, TTGRID_BLOCK_SHARDED);
        ttgrid_spec_set_shard(spec, &cores, 1, config->m.per_core * TTG_TILE_SIDE, config->n.per_core * TTG_TILE_SIDE,
                              config->transpose_mcast ? TTGRID_SHARD_COL_MAJOR : TTGRID_SHARD_ROW_MAJOR);
    }
    return ttg_op_output(call, spec);
}

static enum ttgrid_status run(struct ttg_op_call *call)
{
    struct ttg_matmul_problem problem = ttg_matmul_describe(call);
    enum ttgrid_status status = ttg_matmul_check_problem(call, &problem);
    if (status != TTGRID_OK)
        return status;
    if (problem.batch == 0 || problem.m == 0 || problem.n == 0)
        return make_output(call, &problem, NULL);

    bool derive_shard = call->wanted.sharded && !ttgrid_spec_has(call->wanted.spec, TTGRID_SHARD);
    struct ttg_matmul_config config;
    if (!derive_shard && (status = make_output(call, &problem, NULL)) != TTGRID_OK)
        return status;
    if ((status = ttg_matmul_configure(call, &problem, &config)) != TTGRID_OK)
        return status;
    if (derive_shard && (status = make_output(call, &problem, &config)) != TTGRID_OK)
        return status;

    status = ttg_matmul_multiply(call, &problem, &config);
    if (status == TTGRID_OK && problem.matrix_bias)
        status = ttg_matmul_finish(call, problem.matrix_bias, problem.fused_activation);
    if (status == TTGRID_OK && problem.later_activation)
        status = ttg_matmul_finish(call, NULL, problem.later_activation);
    return status;
}

const struct ttgrid_op ttg_op_matmul = {
    .name = "matmul",
    .summary = "multiply matrices, multicasting a along rows of cores and b along columns",
    .inputs = {{"a", "the left matrix, or a batch of them: [..., M, K]", false},
               {"b", "the right matrix, or a batch of them: [..., K, N]", false},
               {"bias", "N values added to every row, or an M by N matrix", true}},
    .fields = fields,
    .default_compute = default_compute,
    .run = run,
    .reference = ttg_matmul_reference,
    .tolerance = ttg_matmul_tolerance,
    .error_norm = ttg_matmul_error_norm,
};
