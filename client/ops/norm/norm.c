/* LayerNorm and RMSNorm as operations: their fields, defaults and reference. */
#include "client/ops/norm/norm.h"

#include <float.h>
#include <math.h>

static const struct ttgrid_field fields[] = {
    {.name = "params.epsilon", .type = TTGRID_FLOAT, .max = FLT_MAX, .help = "added to the variance (1e-12)"},
    {.name = "program_config.use_welford",
     .type = TTGRID_BOOL,
     .help = "find mean and variance in one pass; layernorm only (off)"},
    {.name = "program_config.legacy_reduction",
     .type = TTGRID_BOOL,
     .help = "narrow row sums to the source format, even with a 32-bit DST (off)"},
    {.name = "program_config.legacy_rsqrt", .type = TTGRID_BOOL, .help = "accepted as in ttnn; both forms agree (off)"},
    {.name = "program_config.inplace", .type = TTGRID_BOOL, .help = "write the output over the input (off)"},
    {.name = "program_config.compute_with_storage_grid_size",
     .type = TTGRID_PAIR,
     .min = 1,
     .help = "sharded: the size that the shards' cores must fit (the grid)"},
    {.name = "program_config.block_h", .type = TTGRID_INT, .min = 1, .help = "sharded: a shard's height in tiles"},
    {.name = "program_config.block_w", .type = TTGRID_INT, .min = 1, .help = "sharded: a shard's width in tiles"},
    {.name = "program_config.subblock_w",
     .type = TTGRID_INT,
     .min = 1,
     .help = "sharded: tiles in DST at once (as many as fit)"},
    {0},
};

static struct ttg_op_compute default_compute(const struct ttg_op_call *call)
{
    bool rms = ttg_norm_method(call) == NORM_RMS;
    /* ttnn's RMSNorm has a 16-bit DST, and its subblocks may need one. */
    bool narrow = rms && (!ttg_op_has_float32(call) || ttg_op_u32(call, "program_config.subblock_w", 1) > 4);
    return (struct ttg_op_compute){.math_fidelity = TTG_OP_HIFI4, .fp32_dest_acc_en = !narrow};
}

static enum ttgrid_status run(struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[TTG_NORM_A];
    enum ttgrid_status status = ttg_norm_check(call);
    if (status == TTGRID_OK)
        status = ttg_norm_in_place(call) ? ttg_op_output_view(call, a->tensor, NULL, 0) : ttg_op_output(call, a->spec);
    return status != TTGRID_OK || a->volume == 0 ? status : ttg_norm_launch(call);
}

static double value_or(const double *values, size_t index, double otherwise)
{
    return values ? values[index] : otherwise;
}

static double x_at(const double *const *inputs, size_t index)
{
    return inputs[TTG_NORM_A][index] + value_or(inputs[TTG_NORM_RESIDUAL], index, 0);
}

struct row_statistics {
    double mean, scale;
};

static struct row_statistics statistics_of(const struct ttg_op_call *call, const double *const *inputs, size_t first)
{
    size_t width = call->output.width;
    double sum = 0, squares = 0;
    for (size_t i = first; i < first + width; i++)
        sum += x_at(inputs, i);
    double mean = ttg_norm_method(call) == NORM_RMS ? 0 : sum / (double)width;
    for (size_t i = first; i < first + width; i++)
        squares += (x_at(inputs, i) - mean) * (x_at(inputs, i) - mean);
    double epsilon = ttg_op_float(call, "params.epsilon", TTG_NORM_EPSILON);
    return (struct row_statistics){mean, 1 / sqrt(squares / (double)width + epsilon)};
}

/* Relative errors: of the result, and of x and its mean, which are much where those dwarf the row's spread. */
struct norm_errors {
    double of_result, of_x;
};

static struct norm_errors errors_of(const struct ttg_op_call *call)
{
    if (ttg_norm_on_sfpu(call))
        return (struct norm_errors){0x1p-20 + 0x1p-24 * call->output.width, 0x1p-22};
    const double product = ttg_product_error(&call->compute);
    struct norm_errors errors = {(call->compute.fp32_dest_acc_en ? 0.004 : 0.025) + 2 * product,
                                 fmax(call->compute.fp32_dest_acc_en ? 0x1p-10 : 0x1p-7, product / 2)};
    if (call->compute.math_fidelity == TTG_OP_LOFI)
        errors.of_x = product;
    if (ttg_op_bool(call, "program_config.legacy_reduction", false))
        errors.of_x += 0x1p-6; /* it truncates after every tile */
    return errors;
}

static enum ttgrid_status normalise_on_host(const struct ttg_op_call *call, const double *const *inputs,
                                            struct ttg_reference *reference)
{
    const struct norm_errors model = errors_of(call);
    for (size_t first = 0; first < call->output.volume; first += call->output.width) {
        const struct row_statistics row = statistics_of(call, inputs, first);
        for (size_t column = 0, i = first; column < call->output.width; column++, i++) {
            const double weight = value_or(inputs[TTG_NORM_WEIGHT], column, 1);
            const double bias = value_or(inputs[TTG_NORM_BIAS], column, 0),
                         y = (x_at(inputs, i) - row.mean) * row.scale;
            const double size = fabs(row.mean) + fabs(value_or(inputs[TTG_NORM_RESIDUAL], i, 0));
            reference->values[i] = y * weight + bias;
            reference->errors[i] = model.of_result * (hypot(y, 0.5) * fabs(weight) + fabs(bias)) +
                                   model.of_x * size * row.scale * fabs(weight);
        }
    }
    if (ttg_op_bool(call, "program_config.legacy_reduction", false))
        reference->advice = "turn off legacy_reduction and give no compute config";
    else if (call->compute.fp32_dest_acc_en && call->compute.math_fidelity == TTG_OP_HIFI4 && !ttg_norm_on_sfpu(call))
        reference->advice = "make the input float32, so that the vector unit does the arithmetic";
    else if (!call->compute.fp32_dest_acc_en && ttg_op_has_float32(call))
        reference->advice = "turn on fp32_dest_acc_en";
    return TTGRID_OK;
}

#define NORM_OP(op_name, op_summary)                                                                                   \
    {                                                                                                                  \
        .name = (op_name), .summary = (op_summary),                                                                    \
        .inputs = {[TTG_NORM_A] = {"a", "the tensor whose last dimension is normalised", false},                       \
                   [TTG_NORM_WEIGHT] = {"weight", "a vector that multiplies each normalised row", true},               \
                   [TTG_NORM_BIAS] = {"bias", "a vector that is added last", true},                                    \
                   [TTG_NORM_RESIDUAL] = {"residual", "a tensor that is added to the input first", true}},             \
        .fields = fields, .default_compute = default_compute, .place = ttg_norm_place, .run = run,                     \
        .reference = normalise_on_host,                                                                                \
    }

const struct ttgrid_op ttg_op_layernorm = NORM_OP("layernorm", "give each row a mean of 0 and a variance of 1");
const struct ttgrid_op ttg_op_rmsnorm = NORM_OP("rmsnorm", "divide each row by its root mean square");
