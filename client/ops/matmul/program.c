/* Builds the program of a valid config: the role of each core, its arguments and its buffers.
 *
 * "Row" and "column" are the output's. Cores that share rows share in0, and the first of them sends it. */
#include "client/ops/matmul/matmul.h"

enum { RISCV_0, RISCV_1 };

struct builder {
    const struct ttg_op_call *call;
    const struct ttg_matmul_problem *problem;
    const struct ttg_matmul_config *config;
    struct ttgrid_program *program;
    struct matmul_args args;
    uint32_t rows, columns, owners; /* of cores */
};

/* Rows and columns of cores; the ends are excluded. */
struct area {
    uint32_t row, column, end_row, end_column;
};

enum role { IN0_SENDER, IN0_RECEIVER, IN0_ROTATING, IN1_SENDER, IN1_RECEIVER };

static const struct {
    const char *source;
    uint32_t processor;
} roles[] = {
    [IN0_SENDER] = {"builtin:matmul/in0_sender", RISCV_1},
    [IN0_RECEIVER] = {"builtin:matmul/in0_receiver", RISCV_1},
    [IN0_ROTATING] = {"builtin:matmul/in0_rotating", RISCV_1},
    [IN1_SENDER] = {"builtin:matmul/in1_sender_writer", RISCV_0},
    [IN1_RECEIVER] = {"builtin:matmul/in1_receiver_writer", RISCV_0},
};

static struct ttgrid_range range_of(const struct ttg_matmul_config *config, struct area area)
{
    struct ttgrid_core first = ttg_matmul_core(config, area.row, area.column);
    struct ttgrid_core last = ttg_matmul_core(config, area.end_row - 1, area.end_column - 1);
    return (struct ttgrid_range){first.x, first.y, last.x, last.y};
}

struct ttgrid_range ttg_matmul_working_cores(const struct ttg_matmul_config *config)
{
    return range_of(config, (struct area){0, 0, ttg_matmul_cores(config->m), ttg_matmul_cores(config->n)});
}

uint32_t ttg_matmul_owners(const struct ttg_matmul_problem *problem, const struct ttg_matmul_config *config)
{
    if (!config->follows_in0 || problem->in0->memory != TTGRID_BLOCK_SHARDED)
        return 0;
    return ttg_div_up(problem->k_tiles, problem->in0->shard_width / TTG_TILE_SIDE);
}

/* A per-core size beyond the whole tensor adds no blocks. */
static uint32_t blocks_with_work(struct ttg_matmul_cut cut)
{
    return ttg_div_up(cut.per_core < cut.total ? cut.per_core : cut.total, cut.block);
}

static struct matmul_args compile_time_args(const struct builder *b, const struct ttg_matmul_buffers *buffers)
{
    const struct ttg_matmul_problem *p = b->problem;
    const struct ttg_matmul_config *c = b->config;
    uint32_t packs = c->short_sums ? ttg_div_up(c->block_k, ttg_matmul_most_dst_k(b->call)) : 1;
    uint32_t in0_batch_rows = p->in0->batch > 1 ? p->m_tiles : 0;
    uint32_t in1_batch_rows = p->in1->batch > 1 ? p->k_tiles : 0;
    return (struct matmul_args){
        .batches = c->fuse_batch ? 1 : p->batch,
        .blocks_h = blocks_with_work(c->m),
        /* A shard is packed in order, so its rows must be filled to their end. */
        .blocks_w = c->follows_out ? c->n.per_core / c->n.block : blocks_with_work(c->n),
        .blocks_k = p->k_tiles / c->block_k,
        .block_h = c->m.block,
        .block_w = c->n.block,
        .block_k = c->block_k,
        .dst_k = ttg_div_up(c->block_k, packs),
        .subblock_h = c->m.subblock,
        .subblock_w = c->n.subblock,
        .double_buffered = c->double_buffered,
        .has_bias = p->row_bias != NULL,
        .activation = p->later_bias ? MATMUL_NO_ACTIVATION : p->fused_activation,
        .l1_acc = buffers->l1_acc,
        .ends_in_partials = buffers->ends_in_partials,
        .out_in_place = c->follows_out,
        .partials_in_out = buffers->partials_in_out,
        .blocks_per_owner = b->owners ? p->in0->shard_width / TTG_TILE_SIDE / c->block_k : 0,
        .in0 = {p->in0->address, p->m, p->k, p->transpose_in0, c->m.total, in0_batch_rows},
        .in1 = {p->in1->address, p->k, p->n, p->transpose_in1, p->k_tiles, in1_batch_rows},
        .bias = {b->call->inputs[TTG_MATMUL_BIAS].address, 1, p->n, .rows = 1},
        .out = {b->call->output.address, p->m, p->n, false, c->m.total, p->m_tiles},
    };
}

static struct ttgrid_core noc_core(const struct builder *b, uint32_t row, uint32_t column)
{
    return ttgrid_device_noc_core(b->call->device, ttg_matmul_core(b->config, row, column));
}

/* A multicast names first the corner that its NoC meets first: the high one on NoC 1. */
static void set_receivers(const struct builder *b, struct matmul_core_args *args, struct area line, uint32_t noc)
{
    args->receivers = (line.end_row - line.row) * (line.end_column - line.column);
    if (args->receivers == 0)
        return;
    struct ttgrid_core low = noc_core(b, line.row, line.column);
    struct ttgrid_core high = noc_core(b, line.end_row - 1, line.end_column - 1);
    struct ttgrid_core start = noc == 0 ? low : high, end = noc == 0 ? high : low;
    args->start_x = start.x;
    args->start_y = start.y;
    args->end_x = end.x;
    args->end_y = end.y;
}

static void add_core_args(const struct builder *b, struct ttgrid_kernel *kernel, enum role role, uint32_t noc,
                          uint32_t row, uint32_t column)
{
    struct ttgrid_core sender = roles[role].processor == RISCV_1 ? noc_core(b, row, 0) : noc_core(b, 0, column);
    struct matmul_core_args args = {
        .first_row = row * b->config->m.per_core,
        .first_column = column * b->config->n.per_core,
        .sender_x = sender.x,
        .sender_y = sender.y,
        .position = column,
        .has_work = column < b->columns,
    };
    if (role == IN0_SENDER)
        set_receivers(b, &args, (struct area){row, 1, row + 1, b->columns}, noc);
    if (role == IN1_SENDER)
        set_receivers(b, &args, (struct area){1, column, b->rows, column + 1}, noc);
    if (role == IN0_ROTATING) {
        set_receivers(b, &args, (struct area){row, 0, row + 1, b->columns}, noc);
        args.receivers -= args.has_work;
    }
    struct ttgrid_range core = ttg_one_core(ttg_matmul_core(b->config, row, column));
    ttgrid_kernel_add_runtime_args(kernel, core, TTG_WORDS(args));
    for (uint32_t i = 0; role == IN0_ROTATING && i < b->owners; i++) {
        struct ttgrid_core owner = noc_core(b, row, i);
        ttgrid_kernel_add_runtime_args(kernel, core, TTG_WORDS(owner));
    }
}

/* in0 travels on NoC 1 and in1 on NoC 0, unless the cores exchange them. Empty areas are left out. */
static void add_role(const struct builder *b, enum role role, bool exchange_nocs, struct area first, struct area second)
{
    struct area areas[2];
    struct ttgrid_range ranges[2];
    size_t count = 0;
    for (size_t i = 0; i < 2; i++) {
        areas[count] = i == 0 ? first : second;
        ranges[count] = range_of(b->config, areas[count]);
        count += areas[count].row < areas[count].end_row && areas[count].column < areas[count].end_column;
    }
    if (count == 0)
        return;
    uint32_t processor = roles[role].processor, noc = processor ^ exchange_nocs;
    struct ttgrid_kernel *kernel =
        ttg_op_movement_kernel(b->program, roles[role].source, processor, noc, ranges, count);
    ttgrid_kernel_add_compile_args(kernel, TTG_WORDS(b->args));
    if (role == IN0_SENDER || role == IN0_ROTATING)
        ttgrid_kernel_add_accessor_args(kernel, b->problem->in0->tensor);
    if (processor == RISCV_0)
        ttgrid_kernel_add_accessor_args(kernel, b->call->output.tensor);
    if (role == IN1_SENDER)
        ttgrid_kernel_add_accessor_args(kernel, b->problem->in1->tensor);
    if (role == IN1_SENDER && b->problem->row_bias)
        ttgrid_kernel_add_accessor_args(kernel, b->problem->row_bias->tensor);

    for (size_t i = 0; i < count; i++)
        for (uint32_t row = areas[i].row; row < areas[i].end_row; row++)
            for (uint32_t column = areas[i].column; column < areas[i].end_column; column++)
                add_core_args(b, kernel, role, noc, row, column);
}

static void add_movement_kernels(const struct builder *b)
{
    const struct area none = {0};
    uint32_t rows = b->rows, columns = b->columns;

    /* Of the cores that only receive, those in the right half of the grid exchange the NoCs, which spreads the
     * output's writes over both. */
    struct area inner = {1, 1, rows, columns}, exchanged = inner;
    uint32_t grid_width = b->config->transpose_mcast ? rows : columns;
    uint32_t split = !b->config->follows_in0 && grid_width > 2 ? grid_width / 2 + 1 : grid_width;
    if (b->config->transpose_mcast)
        inner.end_row = exchanged.row = split;
    else
        inner.end_column = exchanged.column = split;

    if (b->owners) {
        add_role(b, IN0_ROTATING, false, (struct area){0, 0, rows, b->owners > columns ? b->owners : columns}, none);
    } else {
        add_role(b, IN0_SENDER, false, (struct area){0, 0, rows, 1}, none);
        add_role(b, IN0_RECEIVER, false, (struct area){0, 1, 1, columns}, inner);
        add_role(b, IN0_RECEIVER, true, exchanged, none);
    }
    add_role(b, IN1_SENDER, false, (struct area){0, 0, 1, columns}, none);
    add_role(b, IN1_RECEIVER, false, (struct area){1, 0, rows, 1}, inner);
    add_role(b, IN1_RECEIVER, true, exchanged, none);
}

static void add_buffers(const struct builder *b, const struct ttg_matmul_buffers *buffers)
{
    const struct ttg_matmul_problem *p = b->problem;
    struct ttgrid_range working = ttg_matmul_working_cores(b->config);
    struct ttgrid_range all =
        range_of(b->config, (struct area){0, 0, b->rows, b->owners > b->columns ? b->owners : b->columns});
    for (uint32_t id = 0; id <= MATMUL_SEM_VALID; id++)
        ttgrid_program_add_semaphore(b->program, id, &all, 1, id == MATMUL_SEM_VALID);

    ttg_op_cb(b->program, &all, 1, MATMUL_CB_IN0, p->in0->dtype, buffers->in0);
    ttg_op_cb(b->program, &working, 1, MATMUL_CB_IN1, p->in1->dtype, buffers->in1);
    if (p->transpose_in0)
        ttg_op_cb(b->program, &working, 1, MATMUL_CB_IN0_TRANSPOSED, buffers->transposed_dtype, buffers->in0);
    if (p->row_bias)
        ttg_op_cb(b->program, &working, 1, MATMUL_CB_BIAS, p->row_bias->dtype, buffers->bias);
    if (b->config->follows_out)
        ttg_op_shard_cb(b->program, MATMUL_CB_OUT, &b->call->output);
    else
        ttg_op_cb(b->program, &working, 1, MATMUL_CB_OUT, p->out_dtype, buffers->out);
    if (buffers->partials_in_out)
        ttgrid_program_add_cb_format(b->program, MATMUL_CB_PARTIALS, p->out_dtype, b->call->output.tile_bytes);
    else if (buffers->partials)
        ttg_op_cb(b->program, &working, 1, MATMUL_CB_PARTIALS, buffers->partials_dtype, buffers->partials);
}

enum ttgrid_status ttg_matmul_multiply(struct ttg_op_call *call, const struct ttg_matmul_problem *problem,
                                       const struct ttg_matmul_config *config)
{
    struct ttg_matmul_buffers buffers = ttg_matmul_buffers(call, problem, config);
    struct builder b = {
        .call = call,
        .problem = problem,
        .config = config,
        .program = ttg_op_program(call),
        .rows = ttg_matmul_cores(config->m),
        .columns = ttg_matmul_cores(config->n),
        .owners = ttg_matmul_owners(problem, config),
    };
    b.args = compile_time_args(&b, &buffers);
    add_buffers(&b, &buffers);
    add_movement_kernels(&b);
    struct ttgrid_range working = ttg_matmul_working_cores(config);
    struct ttgrid_kernel *compute = ttg_op_compute_kernel(call, b.program, "builtin:matmul/compute", &working, 1);
    ttgrid_kernel_add_compile_args(compute, TTG_WORDS(b.args));
    /* As in ttnn, float32 partial sums come back to DST whole. */
    if (buffers.partials && call->compute.fp32_dest_acc_en)
        ttg_op_unpack_to_dest(compute, 1U << MATMUL_CB_PARTIALS);
    return ttg_op_launch(call, b.program);
}
