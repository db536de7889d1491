/* The rules, the defaults and the reference that the reductions share. */
#include <inttypes.h>
#include <math.h>

#include "client/ops/reduce/lines.h"

static enum ttgrid_status check_tensor(const struct ttg_op_call *call, const char *name,
                                       const struct ttg_operand *operand)
{
    if (!operand->spec)
        return TTGRID_OK;
    if (operand->layout != TTGRID_TILE)
        return ttg_op_refuse(call, "%s must have the TILE layout, not %s", name, ttgrid_layout_name(operand->layout));
    if (ttgrid_dtype_is_integer(operand->dtype))
        return ttg_op_refuse(call, "%s must have a float dtype, not %s", name, ttgrid_dtype_name(operand->dtype));
    return TTGRID_OK;
}

enum ttgrid_status ttg_line_check_tensors(const struct ttg_op_call *call)
{
    enum ttgrid_status status = TTGRID_OK;
    for (size_t i = 0; i < TTG_OP_MAX_INPUTS && status == TTGRID_OK; i++)
        status = check_tensor(call, call->op->inputs[i].role, &call->inputs[i]);
    return status != TTGRID_OK ? status : check_tensor(call, "the output", &call->wanted);
}

enum ttgrid_status ttg_line_dim(const struct ttg_op_call *call, int64_t given, uint32_t *dim)
{
    const struct ttg_operand *a = &call->inputs[0];
    const int64_t rank = a->rank > 0 ? a->rank : 1;
    if (given < -rank || given >= rank)
        return ttg_op_refuse(call, "dim must be from %" PRId64 " to %" PRId64 " for the shape %s, not %" PRId64, -rank,
                             rank - 1, ttg_shape_text(a).text, given);
    *dim = (uint32_t)(given < 0 ? given + rank : given);
    return TTGRID_OK;
}

enum ttgrid_status ttg_line_output(struct ttg_op_call *call, const uint32_t *shape, size_t rank)
{
    struct ttgrid_spec *proposal = ttg_op_spec(call, NULL);
    ttgrid_spec_set_shape(proposal, shape, rank);
    ttgrid_spec_set_dtype(proposal, call->inputs[0].dtype);
    ttgrid_spec_set_memory(proposal, call->inputs[0].memory == TTGRID_DRAM ? TTGRID_DRAM : TTGRID_L1);
    return ttg_op_output(call, proposal);
}

struct ttg_op_compute ttg_line_default_compute(const struct ttg_op_call *call)
{
    (void)call;
    return (struct ttg_op_compute){.math_fidelity = TTG_OP_HIFI4, .fp32_dest_acc_en = true};
}

static const double float32_error = 0x1p-20;

double ttg_line_error(const struct ttg_op_call *call)
{
    if (ttg_line_on_sfpu(call))
        return float32_error;
    return (call->compute.fp32_dest_acc_en ? 0 : 0x1p-5) + 2 * ttg_product_error(&call->compute);
}

void ttg_host_total_add(struct ttg_host_total *total, double term)
{
    total->total += term;
    total->peak = fmax(total->peak, fabs(total->total));
    total->squares += term * term;
}

void ttg_line_reference(const struct ttg_op_call *call, const struct ttg_host_total *totals,
                        struct ttg_reference *reference)
{
    const double error = ttg_line_error(call);
    for (size_t i = 0; i < call->output.volume; i++) {
        const double size = sqrt(totals[i].squares) + totals[i].peak;
        reference->values[i] = totals[i].total;
        reference->errors[i] = error * size;
        if (isfinite(size))
            reference->noise = hypot(reference->noise, float32_error * size);
    }
    if (call->compute.fp32_dest_acc_en && !ttg_line_on_sfpu(call))
        reference->advice = "give no compute config, so that the vector unit adds in float32";
}
