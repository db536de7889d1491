/* What a matmul call asks for, and the rules that hold whatever the program config. */
#include <string.h>

#include "client/ops/matmul/matmul.h"

static void describe_operands(const struct ttg_op_call *call, struct ttg_matmul_problem *p)
{
    const struct ttg_operand *a = &call->inputs[TTG_MATMUL_A], *b = &call->inputs[TTG_MATMUL_B];
    bool transpose_a = a->rank > 1 && ttg_op_bool(call, "params.transpose_a", false);
    /* Vectors are stored as rows, the result too. So a times a vector is that vector times the transpose of a. */
    bool swap = b->rank == 1;
    p->in0 = swap ? b : a;
    p->in1 = swap ? a : b;
    p->transpose_in0 = !swap && transpose_a;
    p->transpose_in1 = swap ? !transpose_a : ttg_op_bool(call, "params.transpose_b", false);
    p->batch = p->in0->batch;
    p->m = p->transpose_in0 ? p->in0->width : p->in0->height;
    p->k = p->transpose_in0 ? p->in0->height : p->in0->width;
    p->n = p->transpose_in1 ? p->in1->height : p->in1->width;
    p->m_tiles = ttg_div_up(p->m, TTG_TILE_SIDE);
    p->k_tiles = p->k ? ttg_div_up(p->k, TTG_TILE_SIDE) : 1;
    p->n_tiles = ttg_div_up(p->n, TTG_TILE_SIDE);
}

static void describe_output(const struct ttg_op_call *call, struct ttg_matmul_problem *p)
{
    const struct ttg_operand *in0 = p->in0, *in1 = p->in1;
    bool has_dtype = ttgrid_spec_has(call->wanted.spec, TTGRID_DTYPE);
    p->out_dtype = has_dtype ? call->wanted.dtype : call->inputs[TTG_MATMUL_A].dtype;
    for (uint32_t from_end = in0->rank > in1->rank ? in0->rank : in1->rank; from_end > 2; from_end--)
        p->out_shape[p->out_rank++] = from_end <= in0->rank ? in0->shape[in0->rank - from_end] : 1;
    if (in0->rank > 1)
        p->out_shape[p->out_rank++] = p->m;
    if (in1->rank > 1)
        p->out_shape[p->out_rank++] = p->n;
}

struct ttg_matmul_problem ttg_matmul_describe(const struct ttg_op_call *call)
{
    struct ttg_matmul_problem p = {0};
    describe_operands(call, &p);
    describe_output(call, &p);

    const struct ttg_operand *bias = &call->inputs[TTG_MATMUL_BIAS];
    if (bias->spec && bias->height > 1 && bias->height == p.m)
        p.matrix_bias = bias;
    else if (bias->spec)
        p.row_bias = bias;

    enum matmul_activation activation = (enum matmul_activation)ttg_op_choice(call, "params.activation", 0);
    if (ttg_op_has(call, "params.core_grid")) {
        p.fused_activation = activation;
    } else {
        p.fused_activation = (enum matmul_activation)ttg_op_choice(call, TTG_MATMUL_FIELD("fused_activation"), 0);
        p.later_activation = activation;
    }
    return p;
}

static enum ttgrid_status check_format(const struct ttg_op_call *call, const char *name, enum ttgrid_layout layout,
                                       enum ttgrid_dtype dtype)
{
    if (layout != TTGRID_TILE)
        return ttg_op_refuse(call, "%s must have TILE layout, not %s", name, ttgrid_layout_name(layout));
    if (ttgrid_dtype_is_integer(dtype))
        return ttg_op_refuse(call, "%s must have a floating-point dtype, not %s", name, ttgrid_dtype_name(dtype));
    return TTGRID_OK;
}

static enum ttgrid_status check_formats(const struct ttg_op_call *call, const struct ttg_matmul_problem *p)
{
    for (size_t i = 0; i <= TTG_MATMUL_BIAS; i++) {
        const struct ttg_operand *input = &call->inputs[i];
        if (input->spec && check_format(call, call->op->inputs[i].role, input->layout, input->dtype) != TTGRID_OK)
            return TTGRID_INVALID;
    }
    return check_format(call, "the output", call->wanted.layout, p->out_dtype);
}

static enum ttgrid_status check_shapes(const struct ttg_op_call *call, const struct ttg_matmul_problem *p)
{
    const struct ttg_operand *a = &call->inputs[TTG_MATMUL_A], *b = &call->inputs[TTG_MATMUL_B];
    struct ttg_shape_text a_shape = ttg_shape_text(a), b_shape = ttg_shape_text(b);
    if (a->rank == 0 || b->rank == 0)
        return ttg_op_refuse(call, "a and b need at least one dimension, but are %s and %s", a_shape.text,
                             b_shape.text);
    if (b->rank == 1 && a->batch != 1)
        return ttg_op_refuse(call, "a vector b needs an unbatched a, not %s; give b the shape [%u, 1]", a_shape.text,
                             b->width);
    uint32_t in1_k = p->transpose_in1 ? p->in1->width : p->in1->height;
    if (p->k != in1_k)
        return ttg_op_refuse(call, "the inner dimensions must be equal, but a %s has K = %u and b %s has K = %u",
                             a_shape.text, p->in0 == a ? p->k : in1_k, b_shape.text, p->in0 == a ? in1_k : p->k);
    if (b->batch != 1 && (a->rank != b->rank || memcmp(a->shape, b->shape, (b->rank - 2) * sizeof *b->shape) != 0))
        return ttg_op_refuse(call, "a batched b must match a in rank and batch dimensions, but a is %s and b is %s",
                             a_shape.text, b_shape.text);
    return TTGRID_OK;
}

static enum ttgrid_status check_bias(const struct ttg_op_call *call, const struct ttg_matmul_problem *p)
{
    const struct ttg_operand *bias = &call->inputs[TTG_MATMUL_BIAS];
    if (!bias->spec)
        return TTGRID_OK;
    if (p->in1->batch != 1)
        return ttg_op_refuse(call, "a bias needs an unbatched b, not %s", ttg_shape_text(p->in1).text);
    if (bias->batch != 1)
        return ttg_op_refuse(call, "the bias must be unbatched, not %s", ttg_shape_text(bias).text);
    if (bias->width < p->n || bias->width_tiles != p->n_tiles)
        return ttg_op_refuse(call, "the bias must be as wide as the output, %u, but is %s", p->n,
                             ttg_shape_text(bias).text);
    if (p->row_bias && bias->height_tiles != 1)
        return ttg_op_refuse(call, "the bias must be one tile high or have the output's %u rows, but is %s", p->m,
                             ttg_shape_text(bias).text);
    return TTGRID_OK;
}

static enum ttgrid_status check_activation(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                           enum matmul_activation activation)
{
    enum { SHARING_AN_EXPONENT = 16 };
    bool infinite_at_zero = activation == MATMUL_RSQRT || activation == MATMUL_RECIP || activation == MATMUL_LOG;
    if (infinite_at_zero && ttg_matmul_is_block_float(p->out_dtype) && p->n % SHARING_AN_EXPONENT)
        return ttg_op_refuse(call,
                             "%s makes the padding infinite, which would wipe out the %s values that share its "
                             "exponent; N must be a multiple of 16, not %u",
                             ttg_matmul_activation_names[activation], ttgrid_dtype_name(p->out_dtype), p->n);
    return TTGRID_OK;
}

static enum ttgrid_status check_params(const struct ttg_op_call *call, const struct ttg_matmul_problem *p)
{
    if (ttg_op_has(call, "params.core_grid") && ttg_op_has_any(call, TTG_MATMUL_FIELD("")))
        return ttg_op_refuse(call, "core_grid and program_config exclude each other");
    if (ttg_op_choice(call, "params.activation", 0) && (p->in0->sharded || p->in1->sharded))
        return ttg_op_refuse(call, "sharded inputs take the program config's fused_activation, not activation");
    const struct ttg_operand *out = &call->wanted;
    if (out->sharded && out->memory != TTGRID_BLOCK_SHARDED && !ttgrid_spec_has(out->spec, TTGRID_SHARD))
        return ttg_op_refuse(call, "only a BLOCK_SHARDED output can have its shard derived, not a %s one",
                             ttgrid_memory_name(out->memory));
    if (check_activation(call, p, p->fused_activation) != TTGRID_OK)
        return TTGRID_INVALID;
    return check_activation(call, p, p->later_activation);
}

enum ttgrid_status ttg_matmul_check_problem(const struct ttg_op_call *call, const struct ttg_matmul_problem *problem)
{
    bool broken = check_formats(call, problem) || check_shapes(call, problem) || check_bias(call, problem) ||
                  check_params(call, problem);
    return broken ? TTGRID_INVALID : TTGRID_OK;
}
