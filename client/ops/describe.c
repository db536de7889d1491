/* What an operation says about itself, and the fields that all of them have. */
#include "client/ops/call.h"

const struct ttgrid_field ttg_op_common_fields[] = {
    {.name = "grid", .type = TTGRID_PAIR, .min = 1, .help = "the cores that the operation may use (the whole grid)"},
    {.name = "compute.math_fidelity",
     .type = TTGRID_CHOICE,
     .choices = ttg_fidelity_names,
     .help = "how many passes the matrix unit makes over its operands' mantissas"},
    {.name = "compute.math_approx_mode", .type = TTGRID_BOOL, .help = "use the vector unit's approximations"},
    {.name = "compute.fp32_dest_acc_en", .type = TTGRID_BOOL, .help = "keep float32 in DST"},
    {.name = "compute.packer_l1_acc", .type = TTGRID_BOOL, .help = "let the packer add partial sums in L1"},
    {.name = "compute.dst_full_sync_en", .type = TTGRID_BOOL, .help = "use all of DST at once, not its halves in turn"},
    {0},
};

const char *ttgrid_op_name(const struct ttgrid_op *op) { return op->name; }
const char *ttgrid_op_summary(const struct ttgrid_op *op) { return op->summary; }

const char *ttgrid_op_input_at(const struct ttgrid_op *op, size_t index)
{
    return index < TTG_OP_MAX_INPUTS ? op->inputs[index].role : NULL;
}

const char *ttgrid_op_input_help(const struct ttgrid_op *op, size_t index)
{
    return index < TTG_OP_MAX_INPUTS ? op->inputs[index].help : NULL;
}

size_t ttg_op_input_count(const struct ttgrid_op *op)
{
    size_t count = 0;
    while (ttgrid_op_input_at(op, count))
        count++;
    return count;
}

size_t ttgrid_op_required_inputs(const struct ttgrid_op *op)
{
    size_t count = 0;
    while (ttgrid_op_input_at(op, count) && !op->inputs[count].optional)
        count++;
    return count;
}

const struct ttgrid_field *ttgrid_op_field_at(const struct ttgrid_op *op, size_t index)
{
    return ttg_field_at((const struct ttgrid_field *const[]){op->fields, ttg_op_common_fields}, index);
}
