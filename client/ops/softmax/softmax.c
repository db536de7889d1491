/* softmax along one dimension (docs/ops/softmax.md). */
#include <inttypes.h>
#include <math.h>

#include "client/ops/reduce/lines.h"

enum strategy { NONE, SMALL_W, SMALL_H, LARGE_W, LARGE_H, LARGE_C };
static const char *const strategy_names[] = {"NONE", "SMALL_W", "SMALL_H", "LARGE_W", "LARGE_H", "LARGE_C", NULL};

static enum strategy strategy_of(const struct ttg_op_call *call)
{
    return (enum strategy)ttg_op_choice(call, "params.strategy", NONE);
}

static enum ttgrid_status read_dim(const struct ttg_op_call *call, uint32_t *dim)
{
    return ttg_line_dim(call, ttg_op_int(call, "params.dim", -1), dim);
}

static enum ttgrid_status check_strategy(const struct ttg_op_call *call, uint32_t dim)
{
    const struct ttg_operand *a = &call->inputs[0];
    const enum strategy strategy = strategy_of(call);
    const char *needed = NULL;
    if ((strategy == SMALL_W || strategy == LARGE_W) && dim + 1 < a->rank)
        needed = "the last dimension";
    else if ((strategy == SMALL_H || strategy == LARGE_H) && dim + 2 != a->rank)
        needed = "the last dimension but one";
    else if (strategy == LARGE_C && dim + 2 >= a->rank)
        needed = "a dimension before the last two";
    if (!needed)
        return TTGRID_OK;
    return ttg_op_refuse(call, "the strategy %s needs dim to be %s, not dimension %u of %s", strategy_names[strategy],
                         needed, dim, ttg_shape_text(a).text);
}

/* Decides whether a line stays in L1. */
static enum ttgrid_status choose_residence(const struct ttg_op_call *call, struct ttg_line_job *job)
{
    const enum strategy strategy = strategy_of(call);
    const bool small = strategy == SMALL_W || strategy == SMALL_H;
    job->resident = small || (strategy == NONE && job->lines.axis != LINE_ALONG_OUTER);
    const uint64_t needed = ttg_line_job_bytes(call, job), free_bytes = ttgrid_device_get(call->device, TTGRID_L1_FREE);
    if (needed <= free_bytes)
        return TTGRID_OK;
    if (small)
        return ttg_op_refuse(call,
                             "the strategy %s keeps a line of %u tiles in L1, which takes %" PRIu64
                             " bytes where %" PRIu64 " are free; use %s",
                             strategy_names[strategy], job->lines.length, needed, free_bytes,
                             strategy_names[strategy == SMALL_W ? LARGE_W : LARGE_H]);
    job->resident = false;
    return TTGRID_OK;
}

static enum ttgrid_status run(struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[0];
    uint32_t dim = 0;
    enum ttgrid_status status = ttg_line_check_tensors(call);
    if (status == TTGRID_OK)
        status = read_dim(call, &dim);
    if (status == TTGRID_OK)
        status = check_strategy(call, dim);
    if (status == TTGRID_OK)
        status = ttg_op_output(call, a->spec);
    if (status != TTGRID_OK || a->volume == 0)
        return status;

    struct ttg_line_job job = {
        .work = TTG_LINE_SOFTMAX,
        .lines = ttg_lines_along(a, dim, dim),
        .input = a,
        .output = &call->output,
        .numeric_stable = ttg_op_bool(call, "params.numeric_stable", true),
    };
    status = choose_residence(call, &job);
    return status != TTGRID_OK ? status : ttg_line_job_run(call, &job);
}

static void reference_line(const double *x, double *y, size_t length, size_t step)
{
    double largest = -INFINITY, total = 0;
    for (size_t i = 0; i < length; i++)
        largest = fmax(largest, x[i * step]);
    for (size_t i = 0; i < length; i++)
        total += y[i * step] = exp(x[i * step] - largest);
    for (size_t i = 0; i < length; i++)
        y[i * step] /= total;
}

static void reference(const struct ttg_op_call *call, const double *const *inputs, double *output)
{
    const struct ttg_operand *a = &call->inputs[0];
    uint32_t dim = 0;
    read_dim(call, &dim);
    size_t length = a->rank > 0 ? a->shape[dim] : 1, step = 1;
    for (uint32_t inner = dim + 1; inner < a->rank; inner++)
        step *= a->shape[inner];
    for (size_t slab = 0; slab < a->volume; slab += length * step)
        for (size_t start = slab; start < slab + step; start++)
            reference_line(inputs[0] + start, output + start, length, step);
}

static double tolerance(const struct ttg_op_call *call) { return ttg_line_tolerance(call, 2); }

/* The unpacker cuts a float32 input to TF32 or bfloat16, and exp turns that absolute error into a relative one. */
static double error_norm(const struct ttg_op_call *call, const double *const *inputs, const double *output)
{
    if (call->inputs[0].dtype != TTGRID_FLOAT32)
        return 0;
    const double cut = call->compute.fp32_dest_acc_en ? 0x1p-10 : 0x1p-7;
    double norm = 0;
    for (size_t i = 0; i < call->output.volume; i++)
        if (output[i] > 0)
            norm = hypot(norm, output[i] * fmin(fabs(inputs[0][i]) * cut, 1));
    return norm;
}

static struct ttg_op_compute default_compute(const struct ttg_op_call *call)
{
    return (struct ttg_op_compute){
        .math_fidelity = TTG_OP_HIFI4,
        .math_approx_mode = true,
        .fp32_dest_acc_en = call->inputs[0].dtype == TTGRID_FLOAT32,
    };
}

static const struct ttgrid_field fields[] = {
    {.name = "params.dim",
     .type = TTGRID_INT,
     .help = "the dimension to normalize; negative ones count from the end (-1)"},
    {.name = "params.numeric_stable", .type = TTGRID_BOOL, .help = "subtract the maximum before taking exp (true)"},
    {.name = "params.strategy",
     .type = TTGRID_CHOICE,
     .choices = strategy_names,
     .help = "whether a line stays in L1 or is read again for each step (NONE: it stays if it fits)"},
    {0},
};

const struct ttgrid_op ttg_op_softmax = {
    .name = "softmax",
    .summary = "take the softmax along one dimension",
    .inputs = {{.role = "a", .help = "the tensor to normalize"}},
    .fields = fields,
    .default_compute = default_compute,
    .run = run,
    .reference = reference,
    .tolerance = tolerance,
    .error_norm = error_norm,
};
