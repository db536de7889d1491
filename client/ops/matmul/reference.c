/* The double-precision product that the option "verify" compares with, and the error that the chip may show. */
#include <float.h>
#include <math.h>
#include <stdlib.h>

#include "client/ops/matmul/matmul.h"

/* A piece of in1 that stays in the cache. Its constant width lets the compiler vectorise. */
enum { PANEL_DEPTH = 256, PANEL_WIDTH = 16 };

struct view {
    const double *values;
    size_t row_stride, column_stride;
};

static struct view view_of(const struct ttg_op_call *call, const double *const *inputs,
                           const struct ttg_operand *operand, bool transposed, size_t batch)
{
    const double *values = inputs[operand - call->inputs] + batch % operand->batch * operand->height * operand->width;
    return transposed ? (struct view){values, 1, operand->width} : (struct view){values, operand->width, 1};
}

static double at(struct view view, size_t row, size_t column)
{
    return view.values[row * view.row_stride + column * view.column_stride];
}

/* An element of the product. Its error follows the size of its terms and of its partial sums, even if they cancel. */
struct sum {
    double total, squares, peak;
};

static void add_panel(const struct ttg_matmul_problem *p, struct view in0, struct view in1, size_t k0, size_t n0,
                      struct sum *out)
{
    size_t depth = p->k - k0 < PANEL_DEPTH ? p->k - k0 : PANEL_DEPTH;
    size_t width = p->n - n0 < PANEL_WIDTH ? p->n - n0 : PANEL_WIDTH;
    double panel[PANEL_DEPTH][PANEL_WIDTH];
    for (size_t k = 0; k < depth; k++)
        for (size_t n = 0; n < PANEL_WIDTH; n++)
            panel[k][n] = n < width ? at(in1, k0 + k, n0 + n) : 0;
    for (size_t m = 0; m < p->m; m++) {
        double sums[PANEL_WIDTH] = {0}, squares[PANEL_WIDTH] = {0};
        for (size_t k = 0; k < depth; k++) {
            double left = at(in0, m, k0 + k);
#pragma GCC unroll 16
            for (size_t n = 0; n < PANEL_WIDTH; n++) {
                double term = left * panel[k][n];
                sums[n] += term;
                squares[n] += term * term;
            }
        }
        for (size_t n = 0; n < width; n++) {
            struct sum *sum = &out[m * p->n + n0 + n];
            sum->total += sums[n];
            sum->squares += squares[n];
            sum->peak = fmax(sum->peak, fabs(sum->total));
        }
    }
}

static void multiply(const struct ttg_op_call *call, const struct ttg_matmul_problem *p, const double *const *inputs,
                     struct sum *sums)
{
    for (size_t batch = 0; batch < p->batch; batch++, sums += (size_t)p->m * p->n) {
        struct view in0 = view_of(call, inputs, p->in0, p->transpose_in0, batch);
        struct view in1 = view_of(call, inputs, p->in1, p->transpose_in1, batch);
        for (size_t k = 0; k < p->k; k += PANEL_DEPTH)
            for (size_t n = 0; n < p->n; n += PANEL_WIDTH)
                add_panel(p, in0, in1, k, n, sums);
    }
}

static double activate(enum matmul_activation activation, double x)
{
    /* clang-format off */
    switch (activation) {
    case MATMUL_NO_ACTIVATION:  break;
    case MATMUL_RELU:           return fmax(x, 0);
    case MATMUL_RELU6:          return fmin(fmax(x, 0), 6);
    case MATMUL_GELU:
    case MATMUL_GELU_APPROX:    return x * erfc(-x * M_SQRT1_2) / 2;
    case MATMUL_SILU:           return x / (1 + exp(-x));
    case MATMUL_SIGMOID:
    case MATMUL_SIGMOID_APPROX: return 1 / (1 + exp(-x));
    case MATMUL_HARDSIGMOID:    return fmin(fmax(x / 6 + 0.5, 0), 1);
    case MATMUL_TANH:           return tanh(x);
    case MATMUL_SOFTPLUS:       return x > 20 ? x : log1p(exp(x));
    case MATMUL_EXP:            return exp(x);
    case MATMUL_ABS:            return fabs(x);
    case MATMUL_SIGN:           return (x > 0) - (x < 0);
    case MATMUL_SQUARE:         return x * x;
    case MATMUL_SQRT:           return sqrt(x);
    case MATMUL_RSQRT:          return 1 / sqrt(x);
    case MATMUL_RECIP:          return 1 / x;
    case MATMUL_LOG:            return log(x);
    }
    /* clang-format on */
    return x;
}

/* The most that the chip's approximation is off. */
static double approximation_error(enum matmul_activation activation)
{
    return activation == MATMUL_SIGMOID_APPROX ? 0.125 : activation == MATMUL_GELU_APPROX ? 0.03 : 0;
}

/* Takes a value and its error through an activation, whose result is rounded by the fraction `rounding`. */
static void pass_through(enum matmul_activation activation, double rounding, double *value, double *error)
{
    if (activation == MATMUL_NO_ACTIVATION)
        return;
    const double x = *value, y = activate(activation, x);
    double change = fmax(fabs(activate(activation, x - *error) - y), fabs(activate(activation, x + *error) - y));
    if (fabs(x) < *error) /* several have a turn, a step or a pole at 0 */
        change = fmax(change, fabs(activate(activation, 0) - y));
    *value = y;
    *error = fmin(change, FLT_MAX) + rounding * fabs(y) + approximation_error(activation) + 0x1p-20;
}

/* Fractions of a sum's size. */
struct sum_errors {
    double scatter;
    double drift;   /* further, where the terms have one sign, so that their roundings do too */
    double packing; /* of sums that pass through the output's format before they are finished */
};

static struct sum_errors errors_of(const struct ttg_op_call *call, const struct ttg_matmul_problem *p)
{
    const struct ttg_op_compute *compute = &call->compute;
    const bool free_sums = ttg_matmul_sums_are_free(call), tuned = ttg_op_has_any(call, TTG_MATMUL_FIELD(""));
    struct sum_errors errors = {.scatter = ttg_product_error(compute)};
    if (p->transpose_in0 && ttg_matmul_is_block_float(p->in0->dtype) && !free_sums)
        errors.scatter += ttg_packing_error(p->in0->dtype);
    if ((p->later_bias || p->later_activation) && !ttg_matmul_needs_scratch(call, p))
        errors.packing = ttg_packing_error(p->out_dtype);
    if (compute->fp32_dest_acc_en)
        return errors;

    /* A 16-bit DST is rounded twice for each tile and phase, until the packer takes the sum. */
    double block_k = ttg_op_u32(call, TTG_MATMUL_FIELD("in0_block_w"), 0), k_tiles = p->k_tiles;
    double blocks = block_k > 0 ? k_tiles / block_k : k_tiles;
    if (block_k == 0)
        block_k = p->in0->memory == TTGRID_HEIGHT_SHARDED ? k_tiles : (double)TTG_MATMUL_MOST_CHOSEN_BLOCK_K;
    double tiles_in_dst = compute->packer_l1_acc ? fmin(k_tiles, 2 * block_k) : k_tiles;
    if (free_sums && !tuned) {
        tiles_in_dst = fmin(k_tiles, ttg_matmul_most_dst_k(call));
        blocks = 1;
    }
    double roundings = 2 * (compute->math_fidelity + 1) * tiles_in_dst + blocks;
    errors.scatter += 0x1p-9 * sqrt(roundings) + 0x1p-13 * roundings + 0x1p-7;
    errors.scatter += 0x1p-7 * ((p->in0->dtype == TTGRID_FLOAT32) + (p->in1->dtype == TTGRID_FLOAT32));
    errors.drift = 0x1p-9 * roundings;
    if (ttg_matmul_is_block_float(p->out_dtype) && (blocks > 1 || (p->row_bias && !free_sums)))
        errors.packing += ttg_packing_error(p->out_dtype) * sqrt(compute->packer_l1_acc ? 1 : blocks);
    return errors;
}

/* The element of a tensor of this shape that is broadcast to an element of the output. */
static size_t source_of(const struct ttg_matmul_shape *out, const uint32_t *shape, uint32_t rank, size_t element)
{
    size_t source = 0;
    for (size_t dim = 0, step = 1; dim < rank; step *= shape[rank - 1 - dim++]) {
        source += element % out->sizes[out->rank - 1 - dim] % shape[rank - 1 - dim] * step;
        element /= out->sizes[out->rank - 1 - dim];
    }
    return source;
}

/* The largest of the sums that share a block-float exponent with this one. */
static double largest_near(const struct ttg_matmul_problem *p, const struct sum *sums, size_t element)
{
    const size_t column = element % p->n, first = element - column % TTG_FACE_SIDE;
    double largest = 0;
    for (size_t i = first; i < first + TTG_FACE_SIDE && i < element - column + p->n; i++)
        largest = fmax(largest, fmax(sums[i].peak, sqrt(sums[i].squares)));
    return largest;
}

static const char *advice_of(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                             struct sum_errors model)
{
    if (approximation_error(p->fused_activation) + approximation_error(p->later_activation) > 0)
        return "use the activation without _approx";
    if (model.packing > ttg_packing_error(TTGRID_BFLOAT16))
        return call->compute.fp32_dest_acc_en ? "give the output a wider dtype"
                                              : "give the output a wider dtype, or turn on fp32_dest_acc_en";
    return NULL;
}

enum ttgrid_status ttg_matmul_reference(const struct ttg_op_call *call, const double *const *inputs,
                                        struct ttg_reference *reference)
{
    const struct ttg_matmul_problem p = ttg_matmul_describe(call);
    struct sum *sums = calloc(ttg_matmul_volume(p.product), sizeof *sums);
    if (!sums)
        return ttg_no_memory();
    multiply(call, &p, inputs, sums);

    const struct ttg_operand *bias = &call->inputs[TTG_MATMUL_BIAS];
    const struct sum_errors model = errors_of(call, &p);
    const double rounding = call->compute.fp32_dest_acc_en ? 0x1p-9 : 0x1p-6;
    const double padding = activate(p.later_activation, activate(p.fused_activation, 0));
    for (size_t i = 0; i < call->output.volume; i++) {
        const size_t element = source_of(&p.out, p.product.sizes, p.product.rank, i);
        const double terms = sqrt(sums[element].squares), peak = sums[element].peak;
        const double added = bias->spec ? inputs[TTG_MATMUL_BIAS][source_of(&p.out, bias->shape, bias->rank, i)] : 0;
        double value = sums[element].total + added;
        double error =
            model.scatter * fmax(terms, peak) + model.drift * fmax(0, peak - 2 * terms) + rounding * fabs(added);
        if (model.packing > 0)
            error += model.packing * largest_near(&p, sums, element);
        pass_through(p.fused_activation, rounding, &value, &error);
        if (p.fused_activation && p.later_activation) /* the first may leave its result in the output */
            error += ttg_packing_error(p.out_dtype) * fmax(fabs(value), largest_near(&p, sums, element));
        pass_through(p.later_activation, rounding, &value, &error);
        if (ttg_beside_padding(&call->output, i))
            error += ttg_packing_error(p.out_dtype) * fabs(padding);
        reference->values[i] = value;
        reference->errors[i] = error;
    }
    reference->advice = advice_of(call, &p, model);
    free(sums);
    return TTGRID_OK;
}
