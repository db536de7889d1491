/* What a matmul call asks for, and the rules that hold whatever the program config. */
#include "client/ops/matmul/matmul.h"

const char *const ttg_matmul_activation_names[] = {
    [MATMUL_NO_ACTIVATION] = "none",
    [MATMUL_RELU] = "relu",
    [MATMUL_RELU6] = "relu6",
    [MATMUL_GELU] = "gelu",
    [MATMUL_GELU_APPROX] = "gelu_approx",
    [MATMUL_SILU] = "silu",
    [MATMUL_SIGMOID] = "sigmoid",
    [MATMUL_SIGMOID_APPROX] = "sigmoid_approx",
    [MATMUL_HARDSIGMOID] = "hardsigmoid",
    [MATMUL_TANH] = "tanh",
    [MATMUL_SOFTPLUS] = "softplus",
    [MATMUL_EXP] = "exp",
    [MATMUL_ABS] = "abs",
    [MATMUL_SIGN] = "sign",
    [MATMUL_SQUARE] = "square",
    [MATMUL_SQRT] = "sqrt",
    [MATMUL_RSQRT] = "rsqrt",
    [MATMUL_RECIP] = "recip",
    [MATMUL_LOG] = "log",
    NULL,
};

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
    p->batch = p->in0->batch == 1 ? p->in1->batch : p->in0->batch;
    p->m = p->transpose_in0 ? p->in0->width : p->in0->height;
    p->k = p->transpose_in0 ? p->in0->height : p->in0->width;
    p->n = p->transpose_in1 ? p->in1->height : p->in1->width;
    p->m_tiles = ttg_div_up(p->m, TTG_TILE_SIDE);
    p->k_tiles = p->k ? ttg_div_up(p->k, TTG_TILE_SIDE) : 1;
    p->n_tiles = ttg_div_up(p->n, TTG_TILE_SIDE);
}

/* An operand's shape without its last few dimensions. */
static struct ttg_matmul_shape leading(const struct ttg_operand *operand, uint32_t dropped)
{
    struct ttg_matmul_shape shape = {0};
    for (; shape.rank + dropped < operand->rank; shape.rank++)
        shape.sizes[shape.rank] = operand->shape[shape.rank];
    return shape;
}

/* numpy's rule. Returns whether the two agree; *both is some shape even if they do not. */
static bool broadcast(struct ttg_matmul_shape a, struct ttg_matmul_shape b, struct ttg_matmul_shape *both)
{
    bool agree = true;
    both->rank = a.rank > b.rank ? a.rank : b.rank;
    for (uint32_t dim = 0; dim < both->rank; dim++) {
        const uint32_t in_a = ttg_matmul_size(a.sizes, a.rank, dim), in_b = ttg_matmul_size(b.sizes, b.rank, dim);
        both->sizes[both->rank - 1 - dim] = in_a == 1 ? in_b : in_a;
        agree &= in_a == in_b || in_a == 1 || in_b == 1;
    }
    return agree;
}

static void describe_output(const struct ttg_op_call *call, struct ttg_matmul_problem *p)
{
    bool has_dtype = ttgrid_spec_has(call->wanted.spec, TTGRID_DTYPE);
    p->out_dtype = has_dtype ? call->wanted.dtype : call->inputs[TTG_MATMUL_A].dtype;
    broadcast(leading(p->in0, 2), leading(p->in1, 2), &p->product);
    if (p->in0->rank > 1)
        p->product.sizes[p->product.rank++] = p->m;
    if (p->in1->rank > 1)
        p->product.sizes[p->product.rank++] = p->n;
    broadcast(p->product, leading(&call->inputs[TTG_MATMUL_BIAS], 0), &p->out);
}

struct ttg_matmul_problem ttg_matmul_describe(const struct ttg_op_call *call)
{
    struct ttg_matmul_problem p = {0};
    describe_operands(call, &p);
    describe_output(call, &p);

    const struct ttg_operand *bias = &call->inputs[TTG_MATMUL_BIAS];
    if (bias->spec && bias->batch == 1 && bias->height == 1 && bias->width == p.n)
        p.row_bias = bias;
    else if (bias->spec)
        p.later_bias = bias;

    enum matmul_activation activation = (enum matmul_activation)ttg_op_choice(call, "params.activation", 0);
    /* A derived shard leaves no place for the product but the output, whose block format would spoil it. */
    bool must_fuse = ttg_matmul_derives_shard(call) && ttg_matmul_is_block_float(p.out_dtype) &&
                     !ttg_op_has_any(call, TTG_MATMUL_FIELD("")) && ttg_matmul_sums_are_free(call);
    if (ttg_op_has(call, "params.core_grid") || must_fuse) {
        p.fused_activation = activation;
    } else {
        p.fused_activation = (enum matmul_activation)ttg_op_choice(call, TTG_MATMUL_FIELD("fused_activation"), 0);
        p.later_activation = activation;
    }
    return p;
}

bool ttg_matmul_is_delicate(const struct ttg_matmul_problem *p)
{
    enum {
        GENTLE = 1 << MATMUL_NO_ACTIVATION | 1 << MATMUL_RELU | 1 << MATMUL_GELU | 1 << MATMUL_GELU_APPROX |
                 1 << MATMUL_SILU | 1 << MATMUL_SOFTPLUS | 1 << MATMUL_ABS,
    };
    return ((1 << p->fused_activation | 1 << p->later_activation) & ~GENTLE) != 0;
}

bool ttg_matmul_needs_scratch(const struct ttg_op_call *call, const struct ttg_matmul_problem *p)
{
    const bool has_later_program = p->later_bias || p->later_activation;
    const bool coarse =
        ttg_matmul_is_block_float(p->out_dtype) || (p->out_dtype == TTGRID_BFLOAT16 && ttg_matmul_is_delicate(p));
    return ttg_matmul_volume(p->product) != ttg_matmul_volume(p->out) ||
           (has_later_program && coarse && ttg_matmul_sums_are_free(call) && !ttg_matmul_derives_shard(call));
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
    if (a->rank == 1 && b->batch != 1)
        return ttg_op_refuse(call, "a vector a needs an unbatched b, not %s; give a the shape [1, %u]", b_shape.text,
                             a->width);
    uint32_t in1_k = p->transpose_in1 ? p->in1->width : p->in1->height;
    if (p->k != in1_k)
        return ttg_op_refuse(call, "the inner dimensions must be equal, but a %s has K = %u and b %s has K = %u",
                             a_shape.text, p->in0 == a ? p->k : in1_k, b_shape.text, p->in0 == a ? in1_k : p->k);
    struct ttg_matmul_shape batches;
    bool same_batches = broadcast(leading(a, 2), leading(b, 2), &batches) && a->batch == b->batch &&
                        ttg_matmul_volume(batches) == a->batch;
    if (a->batch != 1 && b->batch != 1 && !same_batches)
        return ttg_op_refuse(call,
                             "a batched b must match a batched a in its batch dimensions, but a is %s and b is %s",
                             a_shape.text, b_shape.text);
    return TTGRID_OK;
}

static enum ttgrid_status check_bias(const struct ttg_op_call *call, const struct ttg_matmul_problem *p)
{
    const struct ttg_operand *bias = &call->inputs[TTG_MATMUL_BIAS];
    struct ttg_matmul_shape out;
    if (broadcast(p->product, leading(bias, 0), &out))
        return TTGRID_OK;
    return ttg_op_refuse(
        call,
        "the bias %s does not broadcast with the product %s: from the last on, their dimensions must be equal or 1",
        ttg_shape_text(bias).text, ttg_sizes_text(p->product.sizes, p->product.rank).text);
}

static enum ttgrid_status check_activation(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                                           enum matmul_activation activation)
{
    enum { SHARING_AN_EXPONENT = 16 };
    const uint32_t width = ttg_matmul_size(p->out.sizes, p->out.rank, 0);
    bool infinite_at_zero = activation == MATMUL_RSQRT || activation == MATMUL_RECIP || activation == MATMUL_LOG;
    if (infinite_at_zero && ttg_matmul_is_block_float(p->out_dtype) && width % SHARING_AN_EXPONENT)
        return ttg_op_refuse(call,
                             "%s makes the padding infinite, which would wipe out the %s values that share its "
                             "exponent; N must be a multiple of 16, not %u",
                             ttg_matmul_activation_names[activation], ttgrid_dtype_name(p->out_dtype), width);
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
    if (ttg_matmul_derives_shard(call) && ttg_matmul_volume(p->out) != ttg_matmul_volume(p->product))
        return ttg_op_refuse(call, "the bias makes the output larger than the product, so its shard must be given");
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
