/* dot: the inner product of two vectors, on one core (docs/operations.md). */
#include "client/ops/reduce/lines.h"

static enum ttgrid_status check_vectors(const struct ttg_op_call *call)
{
    for (size_t i = 0; i < 2; i++) {
        const struct ttg_operand *operand = &call->inputs[i];
        if (operand->batch != 1 || operand->height != 1)
            return ttg_op_refuse(call, "%s must be a vector, with every dimension but the last of size 1, not %s",
                                 call->op->inputs[i].role, ttg_shape_text(operand).text);
    }
    if (call->inputs[0].width != call->inputs[1].width)
        return ttg_op_refuse(call, "a and b must have the same length, not %u and %u", call->inputs[0].width,
                             call->inputs[1].width);
    return ttg_line_check_tensors(call);
}

static enum ttgrid_status run(struct ttg_op_call *call)
{
    static const uint32_t ones[TTGRID_MAX_RANK] = {1, 1, 1, 1, 1, 1, 1, 1};
    const struct ttg_operand *a = &call->inputs[0];
    enum ttgrid_status status = check_vectors(call);
    if (status == TTGRID_OK)
        status = ttg_line_output(call, ones, a->rank);
    if (status != TTGRID_OK)
        return status;

    struct ttg_line_job job = {.input = a, .output = &call->output};
    if (a->volume == 0) {
        job.work = TTG_LINE_RETILE;
        job.lines = ttg_lines_of_one_tile(&call->output);
    } else {
        job.work = TTG_LINE_DOT;
        job.lines = ttg_lines_along(a, a->rank, a->rank);
        job.other = &call->inputs[1];
    }
    return ttg_line_job_run(call, &job);
}

static enum ttgrid_status dot_on_host(const struct ttg_op_call *call, const double *const *inputs,
                                      struct ttg_reference *reference)
{
    struct ttg_host_total total = {0};
    for (size_t i = 0; i < call->inputs[0].volume; i++)
        ttg_host_total_add(&total, inputs[0][i] * inputs[1][i]);
    ttg_line_reference(call, &total, reference);
    return TTGRID_OK;
}

const struct ttgrid_op ttg_op_dot = {
    .name = "dot",
    .summary = "take the inner product of two vectors",
    .inputs = {{.role = "a", .help = "a vector, such as [W] or [1, 1, 1, W]"},
               {.role = "b", .help = "a vector of the same length"}},
    .default_compute = ttg_line_default_compute,
    .run = run,
    .reference = dot_on_host,
};
