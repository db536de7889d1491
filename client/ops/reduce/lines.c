/* One program for every reduction: a reader, a compute kernel and a writer on each core that gets lines. */
#include "client/ops/reduce/lines.h"

#include <inttypes.h>

enum { BURST_TILES = 2 * LINE_BLOCK, CB_COUNT = LINE_CB_LEVELS + LINE_MAX_LEVELS };

struct ttg_lines ttg_lines_of_one_tile(const struct ttg_operand *operand)
{
    return (struct ttg_lines){LINE_ALONG_OUTER, 1, 1, operand->batch * operand->height_tiles * operand->width_tiles};
}

struct ttg_lines ttg_lines_along(const struct ttg_operand *operand, uint32_t first, uint32_t last)
{
    struct ttg_lines lines = ttg_lines_of_one_tile(operand);
    if (last + 1 >= operand->rank) {
        lines.axis = LINE_ALONG_W;
        lines.length = operand->width_tiles;
    } else if (last + 2 == operand->rank) {
        lines.axis = LINE_ALONG_H;
        lines.length = operand->height_tiles;
        lines.stride = operand->width_tiles;
    } else {
        lines.stride = operand->height_tiles * operand->width_tiles;
        for (uint32_t dim = first; dim + 2 < operand->rank; dim++)
            *(dim <= last ? &lines.length : &lines.stride) *= operand->shape[dim];
    }
    lines.count /= lines.length;
    return lines;
}

/* Levels of subtotals: the blocks, then as many as fold them into one. */
static uint32_t level_count(const struct ttg_op_call *call, const struct ttg_line_job *job)
{
    uint32_t levels = 1;
    if (!call->compute.fp32_dest_acc_en || ttg_line_on_sfpu(call))
        for (uint32_t left = ttg_div_up(job->lines.length, LINE_BLOCK); left > 1 && levels < LINE_MAX_LEVELS; levels++)
            left = ttg_div_up(left, LINE_FAN_IN);
    return levels;
}

/* A resident line is indexed from its start, so it must not straddle the end of its buffer. */
static uint32_t input_burst(const struct ttg_line_job *job)
{
    return job->resident ? job->lines.length * ttg_div_up(BURST_TILES, job->lines.length) : BURST_TILES;
}

struct buffers {
    struct buffer {
        enum ttgrid_dtype dtype;
        uint32_t tiles; /* 0 if unused */
    } at[CB_COUNT];
};

static struct buffers plan_buffers(const struct ttg_op_call *call, const struct ttg_line_job *job, uint32_t bursts)
{
    const enum ttgrid_dtype inner = ttg_line_dtype(call);
    const uint32_t levels = level_count(call, job);
    struct buffers plan = {{
        [LINE_CB_IN] = {job->input->dtype, bursts * input_burst(job)},
        [LINE_CB_SCALER] = {TTGRID_BFLOAT16, 2},
        [LINE_CB_OUT] = {job->output->dtype, bursts * BURST_TILES},
        [LINE_CB_CARRY] = {inner, levels > 1},
    }};
    for (uint32_t level = 0; level < levels; level++)
        plan.at[LINE_CB_LEVELS + level] = (struct buffer){inner, 1};

    if (job->work == TTG_LINE_RETILE) {
        plan.at[LINE_CB_IN].dtype = inner;
        plan.at[LINE_CB_OTHER] = (struct buffer){inner, LINE_STAGED_PAGES};
    } else if (job->work == TTG_LINE_DOT) {
        plan.at[LINE_CB_OTHER] = (struct buffer){job->other->dtype, bursts * BURST_TILES};
        plan.at[LINE_CB_TERMS] = (struct buffer){inner, LINE_BLOCK};
    } else if (job->work == TTG_LINE_SOFTMAX) {
        plan.at[LINE_CB_TERMS] = (struct buffer){inner, job->resident ? job->lines.length : LINE_BLOCK};
        plan.at[LINE_CB_MAX] = (struct buffer){inner, job->numeric_stable};
        plan.at[LINE_CB_RECIPROCAL] = (struct buffer){inner, 1};
    }
    return plan;
}

static uint64_t buffer_bytes(struct buffers plan)
{
    uint64_t bytes = 0;
    for (size_t i = 0; i < CB_COUNT; i++)
        bytes += (uint64_t)plan.at[i].tiles * ttgrid_tile_bytes(plan.at[i].dtype);
    return bytes;
}

uint64_t ttg_line_job_bytes(const struct ttg_op_call *call, const struct ttg_line_job *job)
{
    return buffer_bytes(plan_buffers(call, job, 1));
}

static struct line_walk walk_of(const struct ttg_operand *operand, const struct ttg_lines *lines, uint32_t burst)
{
    return (struct line_walk){
        operand->address, operand->height, operand->width, lines->length, lines->stride, 1, burst};
}

static struct ttgrid_kernel *add_gatherer(struct ttgrid_program *program, const struct ttg_split *split,
                                          const struct ttg_line_job *job)
{
    const struct ttg_operand *source = job->input;
    const struct line_gather_args args = {source->address, source->height, source->volume > 0 ? source->width : 0,
                                          job->output->height, job->output->width};
    struct ttgrid_kernel *kernel =
        ttgrid_program_add_kernel(program, "builtin:reduce/gather", TTGRID_READER, split->ranges, split->range_count);
    ttgrid_kernel_add_compile_args(kernel, TTG_WORDS(args));
    ttgrid_kernel_add_accessor_args(kernel, source->volume > 0 ? source->tensor : NULL);
    return kernel;
}

static struct ttgrid_kernel *add_reader(const struct ttg_op_call *call, struct ttgrid_program *program,
                                        const struct ttg_split *split, const struct ttg_line_job *job)
{
    struct line_reader_args args = {
        .walk = walk_of(job->input, &job->lines, input_burst(job)),
        .axis = job->lines.axis,
        .pad_with_minus_infinity = job->work == TTG_LINE_SOFTMAX,
        .on_sfpu = ttg_line_on_sfpu(call),
        .has_other = job->other != NULL,
        .other_address = job->other ? job->other->address : 0,
    };
    if (job->work == TTG_LINE_SOFTMAX && !job->resident)
        args.walk.repeats = job->numeric_stable ? 3 : 2;
    struct ttgrid_kernel *kernel =
        ttgrid_program_add_kernel(program, "builtin:reduce/reader", TTGRID_READER, split->ranges, split->range_count);
    ttgrid_kernel_add_compile_args(kernel, TTG_WORDS(args));
    ttgrid_kernel_add_accessor_args(kernel, job->input->tensor);
    if (job->other)
        ttgrid_kernel_add_accessor_args(kernel, job->other->tensor);
    return kernel;
}

static struct ttgrid_kernel *add_writer(struct ttgrid_program *program, const struct ttg_split *split,
                                        const struct ttg_line_job *job)
{
    const struct ttg_lines lines = job->work == TTG_LINE_SOFTMAX ? job->lines : ttg_lines_of_one_tile(job->output);
    const struct line_walk walk = walk_of(job->output, &lines, BURST_TILES);
    struct ttgrid_kernel *kernel =
        ttgrid_program_add_kernel(program, "builtin:reduce/writer", TTGRID_WRITER, split->ranges, split->range_count);
    ttgrid_kernel_add_compile_args(kernel, TTG_WORDS(walk));
    ttgrid_kernel_add_accessor_args(kernel, job->output->tensor);
    return kernel;
}

/* The float32 buffers that the matrix unit never reads, a bit for each. */
static uint32_t copied_buffers(const struct ttg_op_call *call, const struct ttg_line_job *job,
                               const struct buffers *plan)
{
    uint32_t float32 = 0;
    for (uint32_t cb = 0; cb < CB_COUNT; cb++)
        if (plan->at[cb].tiles > 0 && plan->at[cb].dtype == TTGRID_FLOAT32)
            float32 |= 1U << cb;
    if (ttg_line_on_sfpu(call))
        return float32;
    const bool input_too = job->work != TTG_LINE_SOFTMAX && job->lines.axis == LINE_ALONG_OUTER;
    return float32 & (1U << LINE_CB_LEVELS | (uint32_t)input_too << LINE_CB_IN);
}

static struct ttgrid_kernel *add_compute(const struct ttg_op_call *call, struct ttgrid_program *program,
                                         const struct ttg_split *split, const struct ttg_line_job *job)
{
    static const char *const sources[] = {
        [TTG_LINE_SUM] = "builtin:reduce/sum",
        [TTG_LINE_RETILE] = "builtin:reduce/sum",
        [TTG_LINE_DOT] = "builtin:reduce/dot",
        [TTG_LINE_SOFTMAX] = "builtin:softmax/compute",
    };
    const struct line_compute_args args = {
        .axis = job->lines.axis,
        .length = job->lines.length,
        .levels = level_count(call, job),
        .dst32 = call->compute.fp32_dest_acc_en,
        .on_sfpu = ttg_line_on_sfpu(call),
        .scale = ttg_float_bits(job->scale),
        .resident = job->resident,
        .approximate = job->approximate,
        .numeric_stable = job->numeric_stable,
    };
    struct ttgrid_kernel *kernel =
        ttg_op_compute_kernel(call, program, sources[job->work], split->ranges, split->range_count);
    ttgrid_kernel_add_compile_args(kernel, TTG_WORDS(args));
    return kernel;
}

enum ttgrid_status ttg_line_job_run(struct ttg_op_call *call, const struct ttg_line_job *job)
{
    const uint64_t free_bytes = ttgrid_device_get(call->device, TTGRID_L1_FREE);
    struct buffers plan = plan_buffers(call, job, 2);
    if (buffer_bytes(plan) > free_bytes)
        plan = plan_buffers(call, job, 1);
    if (buffer_bytes(plan) > free_bytes)
        return ttg_op_refuse(call, "its circular buffers need %" PRIu64 " bytes of L1, and tensors leave %" PRIu64,
                             buffer_bytes(plan), free_bytes);

    const struct ttg_split split = ttg_split_work(call->grid, job->lines.count);
    struct ttgrid_program *program = ttg_op_program(call);
    for (uint32_t cb = 0; cb < CB_COUNT; cb++)
        if (plan.at[cb].tiles > 0)
            ttg_op_cb(program, split.ranges, split.range_count, cb, plan.at[cb].dtype, plan.at[cb].tiles);

    struct ttgrid_kernel *reader =
        job->work == TTG_LINE_RETILE ? add_gatherer(program, &split, job) : add_reader(call, program, &split, job);
    struct ttgrid_kernel *compute = add_compute(call, program, &split, job);
    struct ttgrid_kernel *writer = add_writer(program, &split, job);
    if (call->compute.fp32_dest_acc_en)
        ttg_op_unpack_to_dest(compute, copied_buffers(call, job, &plan));
    for (uint32_t i = 0; i < split.core_count; i++) {
        const struct ttg_share share = ttg_split_share(&split, i);
        const uint32_t args[] = {share.first, share.count};
        ttgrid_kernel_add_runtime_args(reader, ttg_one_core(share.core), TTG_WORDS(args));
        ttgrid_kernel_add_runtime_args(compute, ttg_one_core(share.core), TTG_WORDS(args));
        ttgrid_kernel_add_runtime_args(writer, ttg_one_core(share.core), TTG_WORDS(args));
    }
    return ttg_op_launch(call, program);
}
