/* The option "verify": an operation's output against its double-precision reference. */
#include <stdio.h>
#include <stdlib.h>

#include "client/lib/result.h"
#include "client/ops/call.h"
#include "client/ops/judge.h"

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

static const char *advice_of(const struct ttg_op_call *call, const struct ttg_reference *reference)
{
    const bool low_fidelity = call->compute.math_fidelity < TTG_OP_HIFI4;
    if (reference->advice)
        return reference->advice;
    if (!call->compute.fp32_dest_acc_en)
        return low_fidelity ? "turn on fp32_dest_acc_en and raise math_fidelity" : "turn on fp32_dest_acc_en";
    return low_fidelity ? "raise math_fidelity"
                        : "rescale or centre the inputs, since terms cancel or their errors are magnified";
}

static enum ttgrid_status report(const struct ttg_op_call *call, const struct ttg_reference *reference,
                                 struct ttg_op_judgement judgement)
{
    json_t *figures = json_pack("{sfsfsf}", "relative_error", judgement.relative_error, "max_error",
                                judgement.max_error, "tolerance", judgement.tolerance);
    json_object_set_new(ttg_result_step(call->state->result), "verify", figures);
    if (judgement.verdict == TTG_OP_SOUND)
        return TTGRID_OK;
    if (judgement.verdict == TTG_OP_NOT_FINITE)
        return ttg_fail(TTGRID_FAULT,
                        "%s does not verify: %zu values are infinite or NaN where the reference's are not%s%s",
                        call->op->name, judgement.not_finite, reference->advice ? "; " : "",
                        reference->advice ? reference->advice : "");

    char error[sizeof judgement.part + 64];
    if (judgement.part[0])
        snprintf(error, sizeof error, "%s has a relative error of %.3g", judgement.part, judgement.part_error);
    else
        snprintf(error, sizeof error, "its relative error is %.3g, and the tolerance is %.3g", judgement.relative_error,
                 judgement.tolerance);
    if (judgement.verdict == TTG_OP_BEYOND_ROUNDING)
        return ttg_fail(TTGRID_FAULT, "%s does not verify: %s. The configuration's rounding does not explain that",
                        call->op->name, error);
    return ttg_fail(TTGRID_FAULT, "%s does not verify: %s. The configuration's rounding explains that: %s",
                    call->op->name, error, advice_of(call, reference));
}

static enum ttgrid_status compare(struct ttg_op_call *call, const double *const *inputs)
{
    double *got = NULL;
    struct ttg_reference reference = {.values = calloc(call->output.volume + 1, sizeof(double)),
                                      .errors = calloc(call->output.volume + 1, sizeof(double))};
    enum ttgrid_status status =
        reference.values && reference.errors ? read_doubles(&call->output, &got) : ttg_no_memory();
    if (status == TTGRID_OK && call->output.volume > 0)
        status = call->op->reference(call, inputs, &reference);
    if (status == TTGRID_OK)
        status = report(call, &reference, ttg_op_judge(&call->output, got, reference));
    free(got);
    free(reference.values);
    free(reference.errors);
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
