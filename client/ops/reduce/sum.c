/* sum and mean: a pass for each run of outer dimensions, one for H and one for W, then a retiling if the output drops
 * either of those two (docs/operations.md). */
#include <stdlib.h>
#include <string.h>

#include "client/ops/reduce/lines.h"

extern const struct ttgrid_op ttg_op_mean;

struct shape {
    uint32_t rank, sizes[TTGRID_MAX_RANK];
};

/* Sets a bit for each dimension to reduce. */
static enum ttgrid_status read_dims(const struct ttg_op_call *call, uint32_t *dims)
{
    size_t count;
    const int64_t *given = ttg_op_ints(call, "params.dim", &count);
    *dims = count == 0 ? (1U << call->inputs[0].rank) - 1 : 0;
    for (size_t i = 0; i < count; i++) {
        uint32_t dim;
        enum ttgrid_status status = ttg_line_dim(call, given[i], &dim);
        if (status != TTGRID_OK)
            return status;
        if (*dims >> dim & 1)
            return ttg_op_refuse(call, "dim must name each dimension once, but it repeats dimension %u", dim);
        *dims |= 1U << dim;
    }
    return TTGRID_OK;
}

/* Reduced dimensions are dropped, except that those in `kept` stay with a size of 1. */
static struct shape reduced_shape(const struct ttg_operand *a, uint32_t dims, uint32_t kept)
{
    struct shape shape = {0};
    for (uint32_t dim = 0; dim < a->rank; dim++) {
        if (!(dims >> dim & 1))
            shape.sizes[shape.rank++] = a->shape[dim];
        else if (kept >> dim & 1)
            shape.sizes[shape.rank++] = 1;
    }
    return shape;
}

static uint32_t outer_dims(const struct ttg_operand *a) { return a->rank > 2 ? (1U << (a->rank - 2)) - 1 : 0; }

/* Without keepdim, ttnn drops every reduced dimension and moreh only the outer ones. The user's shape may be either. */
static struct shape output_shape(const struct ttg_op_call *call, uint32_t dims)
{
    const struct ttg_operand *a = &call->inputs[0], *wanted = &call->wanted;
    if (ttg_op_bool(call, "params.keepdim", false))
        return reduced_shape(a, dims, dims);
    const struct shape moreh = reduced_shape(a, dims, ~outer_dims(a));
    if (wanted->rank == moreh.rank && memcmp(wanted->shape, moreh.sizes, moreh.rank * sizeof *moreh.sizes) == 0)
        return moreh;
    return reduced_shape(a, dims, 0);
}

/* The factor for each total. */
static double scale_of(const struct ttg_op_call *call)
{
    return call->op == &ttg_op_mean ? (double)call->output.volume / (double)call->inputs[0].volume : 1;
}

/* Takes the dimensions of the next pass out of *dims. Those of size 1 need no pass. */
static struct ttg_lines next_pass(const struct ttg_operand *source, uint32_t *dims)
{
    for (uint32_t dim = 0; dim < TTGRID_MAX_RANK; dim++)
        if (dim >= source->rank || source->shape[dim] == 1)
            *dims &= ~(1U << dim);
    if (*dims == 0)
        return ttg_lines_of_one_tile(source);
    const uint32_t first = (uint32_t)__builtin_ctz(*dims);
    uint32_t last = first;
    while ((*dims & outer_dims(source)) >> (last + 1) & 1)
        last++;
    *dims &= UINT32_MAX << (last + 1);
    return ttg_lines_along(source, first, last);
}

static enum ttgrid_status make_scratch(struct ttg_op_call *call, struct shape shape, struct ttg_operand *scratch)
{
    struct ttgrid_spec *spec = ttg_op_spec(call, NULL);
    ttgrid_spec_set_shape(spec, shape.sizes, shape.rank);
    ttgrid_spec_set_dtype(spec, ttg_line_dtype(call));
    return ttg_op_scratch(call, spec, NULL, scratch);
}

static enum ttgrid_status retile(struct ttg_op_call *call, const struct ttg_operand *source)
{
    const struct ttg_line_job job = {.work = TTG_LINE_RETILE,
                                     .lines = ttg_lines_of_one_tile(&call->output),
                                     .input = source,
                                     .output = &call->output};
    return ttg_line_job_run(call, &job);
}

static bool has_output_tiles(const struct ttg_op_call *call, struct shape shape)
{
    return call->output.width == (shape.rank > 0 ? shape.sizes[shape.rank - 1] : 1) &&
           call->output.height == (shape.rank > 1 ? shape.sizes[shape.rank - 2] : 1);
}

static enum ttgrid_status run_passes(struct ttg_op_call *call, uint32_t dims)
{
    struct ttg_operand source = call->inputs[0];
    uint32_t left = dims;
    do {
        struct ttg_operand target = call->output;
        struct ttg_line_job job = {
            .work = TTG_LINE_SUM, .lines = next_pass(&source, &left), .input = &source, .output = &target};
        if (left == 0 && scale_of(call) != 1)
            job.scale = (float)scale_of(call);

        const struct shape shape = reduced_shape(&source, dims & ~left, dims);
        enum ttgrid_status status = TTGRID_OK;
        if (left != 0 || !has_output_tiles(call, shape))
            status = make_scratch(call, shape, &target);
        if (status == TTGRID_OK)
            status = ttg_line_job_run(call, &job);
        if (status != TTGRID_OK)
            return status;
        source = target;
    } while (left != 0);
    return source.tensor == call->output.tensor ? TTGRID_OK : retile(call, &source);
}

static enum ttgrid_status run(struct ttg_op_call *call)
{
    const struct ttg_operand *a = &call->inputs[0];
    uint32_t dims = 0;
    enum ttgrid_status status = ttg_line_check_tensors(call);
    if (status == TTGRID_OK)
        status = read_dims(call, &dims);
    if (status != TTGRID_OK)
        return status;
    const struct shape shape = output_shape(call, dims);
    status = ttg_line_output(call, shape.sizes, shape.rank);
    if (status != TTGRID_OK || call->output.volume == 0)
        return status;
    if (a->volume > 0)
        return run_passes(call, dims);
    if (call->op == &ttg_op_mean)
        return ttg_op_refuse(call, "a reduced dimension must not be empty, as one of %s is", ttg_shape_text(a).text);
    return retile(call, a);
}

/* The element of the output that an element of the input goes into. */
static size_t target_of(const struct ttg_operand *a, uint32_t dims, size_t element)
{
    size_t target = 0, step = 1;
    for (uint32_t dim = a->rank; dim-- > 0; element /= a->shape[dim]) {
        if (!(dims >> dim & 1)) {
            target += element % a->shape[dim] * step;
            step *= a->shape[dim];
        }
    }
    return target;
}

static enum ttgrid_status sum_on_host(const struct ttg_op_call *call, const double *const *inputs,
                                      struct ttg_reference *reference)
{
    struct ttg_host_total *totals = calloc(call->output.volume, sizeof *totals);
    if (!totals)
        return ttg_no_memory();
    uint32_t dims = 0;
    read_dims(call, &dims);
    for (size_t i = 0; i < call->inputs[0].volume; i++)
        ttg_host_total_add(&totals[target_of(&call->inputs[0], dims, i)], inputs[0][i] * scale_of(call));
    ttg_line_reference(call, totals, reference);
    free(totals);
    return TTGRID_OK;
}

static const struct ttgrid_field fields[] = {
    {.name = "params.dim",
     .type = TTGRID_INTS,
     .help = "the dimensions to reduce; negative ones count from the end (all)"},
    {.name = "params.keepdim", .type = TTGRID_BOOL, .help = "keep each reduced dimension, with a size of 1 (false)"},
    {0},
};

#define REDUCTION(op_name, op_summary)                                                                                 \
    {                                                                                                                  \
        .name = (op_name), .summary = (op_summary), .inputs = {{.role = "a", .help = "the tensor to reduce"}},         \
        .fields = fields, .default_compute = ttg_line_default_compute, .run = run, .reference = sum_on_host,           \
    }

const struct ttgrid_op ttg_op_sum = REDUCTION("sum", "sum a tensor over some of its dimensions");
const struct ttgrid_op ttg_op_mean = REDUCTION("mean", "average a tensor over some of its dimensions");
