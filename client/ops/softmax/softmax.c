/* softmax along one dimension (docs/operations.md). */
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

/* ttnn takes the approximate exp only in its attention kernel, which has the last dimension up to rank 4. Unlike
 * there, a 32-bit DST on narrower tensors keeps the true exp (docs/operations.md). */
static bool approximates(const struct ttg_op_call *call)
{
    const int64_t rank = call->inputs[0].rank, dim = ttg_op_int(call, "params.dim", -1);
    const bool widened = call->compute.fp32_dest_acc_en && !ttg_op_has_float32(call);
    return call->compute.math_approx_mode && !widened && strategy_of(call) == NONE && rank <= 4 &&
           (dim == -1 || dim >= rank - 1);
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
        .approximate = approximates(call),
        .numeric_stable = ttg_op_bool(call, "params.numeric_stable", true),
    };
    status = choose_residence(call, &job);
    return status != TTGRID_OK ? status : ttg_line_job_run(call, &job);
}

/* exp turns an absolute error of its argument into a relative one. */
struct softmax_errors {
    double of_result, of_input, of_difference;
};

static struct softmax_errors errors_of(const struct ttg_op_call *call)
{
    const bool narrow = !call->compute.fp32_dest_acc_en;
    return (struct softmax_errors){
        .of_result = ttg_line_error(call) + (approximates(call) ? 0.08 : 0x1p-18),
        .of_input = narrow && call->inputs[0].dtype == TTGRID_FLOAT32 ? 0x1p-7 : 0,
        .of_difference = ttg_line_on_sfpu(call) ? 0x1p-22 : 0x1p-7,
    };
}

static void softmax_of_line(const double *x, double *y, double *errors, size_t length, size_t step,
                            struct softmax_errors model)
{
    double largest = -INFINITY, total = 0;
    for (size_t i = 0; i < length * step; i += step)
        largest = fmax(largest, x[i]);
    for (size_t i = 0; i < length * step; i += step)
        total += y[i] = exp(x[i] - largest);
    for (size_t i = 0; i < length * step; i += step) {
        const double slack = model.of_input * (fabs(x[i]) + fabs(largest)) + model.of_difference * (largest - x[i]);
        y[i] /= total;
        errors[i] = isfinite(slack) ? fmin(exp(x[i] - largest + slack) / total * (1 + model.of_result) - y[i], 1) : 0;
    }
}

static enum ttgrid_status softmax_on_host(const struct ttg_op_call *call, const double *const *inputs,
                                          struct ttg_reference *reference)
{
    const struct ttg_operand *a = &call->inputs[0];
    uint32_t dim = 0;
    read_dim(call, &dim);
    size_t length = a->rank > 0 ? a->shape[dim] : 1, step = 1;
    for (uint32_t inner = dim + 1; inner < a->rank; inner++)
        step *= a->shape[inner];
    const struct softmax_errors model = errors_of(call);
    for (size_t slab = 0; slab < a->volume; slab += length * step)
        for (size_t i = slab; i < slab + step; i++)
            softmax_of_line(inputs[0] + i, reference->values + i, reference->errors + i, length, step, model);
    /* Across the last dimension the padding is lines of its own, which come out uniform. */
    for (size_t i = 0; dim + 1 < a->rank && i < a->volume; i++)
        if (ttg_beside_padding(&call->output, i))
            reference->errors[i] += ttg_packing_error(call->output.dtype) / (double)length;
    if (!ttg_op_bool(call, "params.numeric_stable", true))
        reference->advice = "turn on numeric_stable";
    return TTGRID_OK;
}

static struct ttg_op_compute default_compute(const struct ttg_op_call *call)
{
    return (struct ttg_op_compute){.math_fidelity = TTG_OP_HIFI4, .fp32_dest_acc_en = ttg_op_has_float32(call)};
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
    .reference = softmax_on_host,
};
