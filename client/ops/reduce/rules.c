/* The rules, the default output and the tolerance that the reductions share. */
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

double ttg_line_tolerance(const struct ttg_op_call *call, unsigned multiplications)
{
    /* LoFi cuts one operand to 5 bits and the other to 7. HiFi2 restores the first, and HiFi3 the second. */
    static const double cut[] = {
        [TTG_OP_LOFI] = 0x1p-4 + 0x1p-6, [TTG_OP_HIFI2] = 0x1p-6, [TTG_OP_HIFI3] = 0x1p-9, [TTG_OP_HIFI4] = 0x1p-9};
    double tolerance =
        (call->compute.fp32_dest_acc_en ? 0x1p-9 : 0x1p-5) + multiplications * cut[call->compute.math_fidelity];
    switch (call->output.dtype) {
    case TTGRID_BFLOAT16:
        return tolerance + 0x1p-8;
    case TTGRID_BFLOAT8_B:
        return tolerance + 0x1p-5;
    case TTGRID_BFLOAT4_B:
        return tolerance + M_SQRT1_2;
    default:
        return tolerance;
    }
}

void ttg_cancellation_add(struct ttg_cancellation *terms, double term)
{
    terms->total += term;
    terms->peak = fmax(terms->peak, fabs(terms->total));
    terms->squares += term * term;
}

double ttg_cancellation_size(const struct ttg_cancellation *terms)
{
    return sqrt(terms->squares) + terms->peak - fabs(terms->total);
}
