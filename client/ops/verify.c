/* The option "verify": an operation's output against its double-precision reference. */
#include <math.h>
#include <stdlib.h>

#include "client/lib/result.h"
#include "client/ops/call.h"

/* The caller frees *values, on failure too. */
static enum ttgrid_status read_doubles(const struct ttg_operand *operand, double **values)
{
    size_t count = operand->volume;
    bool integer = ttgrid_dtype_is_integer(operand->dtype);
    void *raw = calloc(count + 1, integer ? sizeof(int64_t) : sizeof(float));
    *values = calloc(count + 1, sizeof **values);
    enum ttgrid_status status = !raw || !*values ? ttg_no_memory()
                                : integer        ? ttgrid_tensor_read_ints(operand->tensor, raw, count)
                                                 : ttgrid_tensor_read(operand->tensor, raw, count);
    for (size_t i = 0; status == TTGRID_OK && i < count; i++)
        (*values)[i] = integer ? (double)((int64_t *)raw)[i] : ((float *)raw)[i];
    free(raw);
    return status;
}

struct accuracy {
    double relative_error, max_error;
    double scale;          /* what the error is relative to */
    size_t wrong_specials; /* elements that are infinite or NaN on one side only */
};

static struct accuracy measure(const double *got, const double *want, size_t count)
{
    struct accuracy accuracy = {0};
    double error_squares = 0, want_squares = 0;
    for (size_t i = 0; i < count; i++) {
        /* Where the reference has no finite value the chip's answer is its own: it knows no NaN. */
        if (!isfinite((float)want[i]))
            continue;
        double error = fabs(got[i] - want[i]);
        want_squares += want[i] * want[i];
        if (isfinite(error)) {
            error_squares += error * error;
            accuracy.max_error = fmax(accuracy.max_error, error);
        } else {
            accuracy.wrong_specials++;
        }
    }
    /* A reference of all zeros has no scale, so the error is then absolute. */
    accuracy.scale = sqrt(want_squares > 0 ? want_squares : (double)count + (count == 0));
    accuracy.relative_error = sqrt(error_squares) / accuracy.scale;
    return accuracy;
}

static enum ttgrid_status judge(struct ttg_op_call *call, struct accuracy accuracy, double error_norm)
{
    double tolerance = call->op->tolerance(call) + (isfinite(error_norm) ? error_norm / accuracy.scale : 0);
    json_t *figures = json_pack("{sfsfsf}", "relative_error", accuracy.relative_error, "max_error", accuracy.max_error,
                                "tolerance", tolerance);
    json_object_set_new(ttg_result_step(call->state->result), "verify", figures);
    if (accuracy.wrong_specials > 0)
        return ttg_fail(TTGRID_FAULT,
                        "%s does not verify: %zu values are infinite or NaN where the reference's are not",
                        call->op->name, accuracy.wrong_specials);
    if (accuracy.relative_error > tolerance)
        return ttg_fail(TTGRID_FAULT, "%s does not verify: its relative error is %.3g, and the tolerance is %.3g",
                        call->op->name, accuracy.relative_error, tolerance);
    return TTGRID_OK;
}

static enum ttgrid_status compare(struct ttg_op_call *call, const double *const *inputs)
{
    double *got = NULL, *want = calloc(call->output.volume + 1, sizeof *want);
    enum ttgrid_status status = want ? read_doubles(&call->output, &got) : ttg_no_memory();
    if (status == TTGRID_OK) {
        call->op->reference(call, inputs, want);
        double error_norm = call->op->error_norm ? call->op->error_norm(call, inputs, want) : 0;
        status = judge(call, measure(got, want, call->output.volume), error_norm);
    }
    free(got);
    free(want);
    return status;
}

enum ttgrid_status ttg_op_run_verified(struct ttg_op_call *call)
{
    /* Read first, since an operation in place overwrites its input. */
    double *inputs[TTG_OP_MAX_INPUTS] = {0};
    enum ttgrid_status status = TTGRID_OK;
    for (size_t i = 0; i < TTG_OP_MAX_INPUTS && status == TTGRID_OK; i++)
        if (call->inputs[i].tensor)
            status = read_doubles(&call->inputs[i], &inputs[i]);
    if (status == TTGRID_OK)
        status = call->op->run(call);
    if (status == TTGRID_OK)
        status = compare(call, (const double *const *)inputs);
    for (size_t i = 0; i < TTG_OP_MAX_INPUTS; i++)
        free(inputs[i]);
    return status;
}
