/* The double-precision product that the option "verify" compares with, and the error that the chip may show. */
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

static void add_panel(const struct ttg_matmul_problem *p, struct view in0, struct view in1, size_t k0, size_t n0,
                      double *out)
{
    size_t depth = p->k - k0 < PANEL_DEPTH ? p->k - k0 : PANEL_DEPTH;
    size_t width = p->n - n0 < PANEL_WIDTH ? p->n - n0 : PANEL_WIDTH;
    double panel[PANEL_DEPTH][PANEL_WIDTH];
    for (size_t k = 0; k < depth; k++)
        for (size_t n = 0; n < PANEL_WIDTH; n++)
            panel[k][n] = n < width ? at(in1, k0 + k, n0 + n) : 0;
    for (size_t m = 0; m < p->m; m++) {
        double sums[PANEL_WIDTH] = {0};
        for (size_t k = 0; k < depth; k++) {
            double left = at(in0, m, k0 + k);
#pragma GCC unroll 16
            for (size_t n = 0; n < PANEL_WIDTH; n++)
                sums[n] += left * panel[k][n];
        }
        for (size_t n = 0; n < width; n++)
            out[m * p->n + n0 + n] += sums[n];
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

static double activations(const struct ttg_matmul_problem *p, double x)
{
    return activate(p->later_activation, activate(p->fused_activation, x));
}

/* Adds the product and the bias to sums. */
static void multiply(const struct ttg_op_call *call, const struct ttg_matmul_problem *p, const double *const *inputs,
                     double *sums)
{
    const double *bias = inputs[TTG_MATMUL_BIAS];
    size_t bias_stride = p->matrix_bias ? p->matrix_bias->width : 0;
    for (size_t batch = 0; batch < p->batch; batch++, sums += (size_t)p->m * p->n) {
        struct view in0 = view_of(call, inputs, p->in0, p->transpose_in0, batch);
        struct view in1 = view_of(call, inputs, p->in1, p->transpose_in1, batch);
        for (size_t k = 0; k < p->k; k += PANEL_DEPTH)
            for (size_t n = 0; n < p->n; n += PANEL_WIDTH)
                add_panel(p, in0, in1, k, n, sums);
        for (size_t m = 0; bias && m < p->m; m++)
            for (size_t n = 0; n < p->n; n++)
                sums[m * p->n + n] += bias[m * bias_stride + n];
    }
}

void ttg_matmul_reference(const struct ttg_op_call *call, const double *const *inputs, double *output)
{
    struct ttg_matmul_problem p = ttg_matmul_describe(call);
    multiply(call, &p, inputs, output);
    for (size_t i = 0; i < call->output.volume; i++)
        output[i] = activations(&p, output[i]);
}

/* The error of packing a value, relative to the values around it. The packer truncates to bfloat4_b. */
static double packing_error(enum ttgrid_dtype dtype)
{
    return dtype == TTGRID_BFLOAT4_B ? 0.4 : dtype == TTGRID_BFLOAT8_B ? 0x1p-6 : dtype == TTGRID_BFLOAT16 ? 0x1p-8 : 0;
}

double ttg_matmul_tolerance(const struct ttg_op_call *call)
{
    /* The bits of the operands that the multiplier never sees, and the rounding of each product to 11 bits. */
    static const double fidelity_error[] = {0x1p-4 + 0x1p-6, 0x1p-6, 0x1p-8, 0x1p-8};
    struct ttg_matmul_problem p = ttg_matmul_describe(call);
    const struct ttg_op_compute *compute = &call->compute;
    double error = fidelity_error[compute->math_fidelity] + packing_error(p.out_dtype);
    if (p.transpose_in0 && ttg_matmul_is_block_float(p.in0->dtype))
        error += packing_error(p.in0->dtype);

    double block_k = ttg_op_u32(call, TTG_MATMUL_FIELD("in0_block_w"), 0), k_tiles = p.k_tiles;
    double most_blocks = block_k > 0 ? k_tiles / block_k : k_tiles;
    if (compute->fp32_dest_acc_en)
        return error + (compute->packer_l1_acc ? 0 : 0x1p-11 * most_blocks); /* each reload truncates to TF32 */

    /* A 16-bit DST is rounded twice for each tile and phase, with a bias upwards, until the packer takes the sum. */
    if (block_k == 0)
        block_k = p.in0->memory == TTGRID_HEIGHT_SHARDED ? k_tiles : TTG_MATMUL_MOST_CHOSEN_BLOCK_K;
    double tiles_in_dst = compute->packer_l1_acc ? fmin(k_tiles, 2 * block_k) : k_tiles;
    double roundings = 2 * (compute->math_fidelity + 1) * tiles_in_dst;
    error += 0x1p-9 * sqrt(roundings + most_blocks) + 0x1p-13 * roundings;
    error += 0x1p-7 * ((p.in0->dtype == TTGRID_FLOAT32) + (p.in1->dtype == TTGRID_FLOAT32));
    if (ttg_matmul_is_block_float(p.out_dtype))
        error += packing_error(p.out_dtype) * sqrt(compute->packer_l1_acc ? 1 : most_blocks);
    return error;
}

/* The sum of the squares of all the products that are added up. */
static double squares_of_terms(const struct ttg_op_call *call, const struct ttg_matmul_problem *p,
                               const double *const *inputs)
{
    double total = 0;
    for (size_t batch = 0; batch < p->batch; batch++) {
        struct view in0 = view_of(call, inputs, p->in0, p->transpose_in0, batch);
        struct view in1 = view_of(call, inputs, p->in1, p->transpose_in1, batch);
        for (size_t k = 0; k < p->k; k++) {
            double left = 0, right = 0;
            for (size_t m = 0; m < p->m; m++)
                left += at(in0, m, k) * at(in0, m, k);
            for (size_t n = 0; n < p->n; n++)
                right += at(in1, k, n) * at(in1, k, n);
            total += left * right;
        }
    }
    return total;
}

static double finite_square(double x) { return isfinite(x) ? x * x : 0; }

/* A sum's error follows the size of its terms even where they cancel, and an activation may magnify it. Returns how far
 * that goes beyond the tolerance. */
double ttg_matmul_error_norm(const struct ttg_op_call *call, const double *const *inputs, const double *output)
{
    struct ttg_matmul_problem p = ttg_matmul_describe(call);
    size_t count = call->output.volume;
    double tolerance = ttg_matmul_tolerance(call), terms = squares_of_terms(call, &p, inputs);
    double error_squares = tolerance * tolerance * terms, output_squares = 0;
    for (size_t i = 0; i < count; i++)
        output_squares += finite_square(output[i]);

    double *sums = p.fused_activation || p.later_activation ? calloc(count + 1, sizeof *sums) : NULL;
    if (sums) {
        multiply(call, &p, inputs, sums);
        error_squares = 0;
        for (size_t i = 0; i < count; i++) {
            double slack = tolerance * fmax(fabs(sums[i]), sqrt(terms / (double)count));
            error_squares += fmax(finite_square(activations(&p, sums[i] - slack) - output[i]),
                                  finite_square(activations(&p, sums[i] + slack) - output[i]));
        }
        free(sums);
    }
    return fmax(0, sqrt(error_squares) - tolerance * sqrt(output_squares));
}
