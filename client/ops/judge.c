#include "client/ops/judge.h"

#include <float.h>
#include <math.h>
#include <stdio.h>

#include "chip/format.h"

/* Beyond these relative errors a result is far from its reference, whatever explains them. LoFi alone costs up to 8%. A
 * part of the output, or an output of few values, strays further by chance. */
static const double far_for_whole = 0.125, far_for_part = 0.25;
enum { FEW_VALUES = 16 };

/* One value for each element of the output. */
struct comparison {
    const struct ttg_operand *output;
    const double *want, *explained;
    const double *excess; /* the error that is left after the output's own format is allowed for */
};

/* A rectangle of one of the output's matrices, or sizes of such. */
struct region {
    size_t matrix, row, column, height, width;
};

struct norms {
    double want, explained, excess;
    size_t count;
};

static size_t smaller(size_t a, size_t b) { return a < b ? a : b; }

/* How far the output's format may move a value, when `largest` is the largest of those that share its exponent. */
static double format_step(enum ttgrid_dtype dtype, double value, double largest)
{
    if (dtype != TTGRID_BFLOAT8_B && dtype != TTGRID_BFLOAT4_B)
        return FLT_MIN + fabs(value) * (dtype == TTGRID_BFLOAT16 ? 0x1p-8 : 0x1p-24);
    return largest < FLT_MIN ? FLT_MIN : ldexp(1, ilogb(largest) - (dtype == TTGRID_BFLOAT8_B ? 6 : 2));
}

/* Where the reference has no finite value the chip's answer is its own: it knows no NaN. */
static void drop_undefined(double *got, struct ttg_reference reference, size_t count)
{
    for (size_t i = 0; i < count; i++)
        if (!isfinite((float)reference.values[i]))
            got[i] = reference.values[i] = reference.errors[i] = 0;
}

/* Turns values that share an exponent into their excesses. */
static void take_excesses(enum ttgrid_dtype dtype, double *got, const double *want, const double *explained,
                          size_t count, struct ttg_op_judgement *judgement, double *error_squares)
{
    double largest = 0;
    for (size_t i = 0; i < count; i++) /* an error, or the packer's first rounding, may carry it over a power of two */
        largest = fmax(largest, fabs(want[i]) * (1 + 0x1p-6) + fmin(explained[i], fabs(want[i]) * far_for_whole));
    for (size_t i = 0; i < count; i++) {
        const double error = isfinite(got[i]) ? fabs(got[i] - want[i]) : 0, step = format_step(dtype, want[i], largest);
        judgement->not_finite += isfinite(got[i]) ? 0U : 1U;
        judgement->max_error = fmax(judgement->max_error, error);
        *error_squares += error * error;
        got[i] = fmax(0, error - step);
    }
}

static struct norms norms_of(const struct comparison *c, struct region region)
{
    struct norms norms = {.count = region.height * region.width};
    for (size_t row = 0; row < region.height; row++) {
        const size_t first = (region.matrix * c->output->height + region.row + row) * c->output->width + region.column;
        for (size_t i = first; i < first + region.width; i++) {
            norms.want += c->want[i] * c->want[i];
            norms.explained += c->explained[i] * c->explained[i];
            norms.excess += c->excess[i] * c->excess[i];
        }
    }
    /* The errors of few values do not average out. */
    const double margin = 1 + 3 / sqrt(fmax((double)norms.count, 1));
    return (struct norms){sqrt(norms.want), margin * sqrt(norms.explained), sqrt(norms.excess), norms.count};
}

static enum ttg_op_verdict verdict_of(struct norms norms, double far)
{
    return norms.excess > norms.explained ? TTG_OP_BEYOND_ROUNDING
           : norms.excess > far           ? TTG_OP_ROUNDED_AWAY
                                          : TTG_OP_SOUND;
}

static void name_part(const struct ttg_operand *output, struct region part, struct ttg_op_judgement *judgement)
{
    char matrix[40] = "";
    if (output->batch > 1)
        snprintf(matrix, sizeof matrix, " of matrix %zu", part.matrix);
    if (part.height == 1 && part.width == output->width)
        snprintf(judgement->part, sizeof judgement->part, "row %zu%s", part.row, matrix);
    else if (part.width == 1 && part.height == output->height)
        snprintf(judgement->part, sizeof judgement->part, "column %zu%s", part.column, matrix);
    else
        snprintf(judgement->part, sizeof judgement->part, "the tile at row %u, column %u%s", (uint32_t)part.row,
                 (uint32_t)part.column, matrix);
}

/* Cuts the output into parts of this size. One whose reference is small is far only by the standard of a usual one. */
static void judge_parts(const struct comparison *c, uint32_t height, uint32_t width, double usual_value,
                        struct ttg_op_judgement *judgement)
{
    const struct ttg_operand *output = c->output;
    const size_t across = ttg_div_up(output->width, width), down = ttg_div_up(output->height, height);
    for (size_t i = 0; i < output->batch * down * across && judgement->verdict == TTG_OP_SOUND; i++) {
        struct region part = {i / across / down, i / across % down * height, i % across * width, 0, 0};
        part.height = smaller(height, output->height - part.row);
        part.width = smaller(width, output->width - part.column);
        const struct norms norms = norms_of(c, part);
        const double usual = usual_value * sqrt((double)norms.count);
        judgement->verdict =
            verdict_of(norms, norms.count < FEW_VALUES ? INFINITY : far_for_part * fmax(norms.want, usual));
        if (judgement->verdict != TTG_OP_SOUND) {
            name_part(output, part, judgement);
            judgement->part_error = norms.excess / (norms.want > 0 ? norms.want : usual);
        }
    }
}

struct ttg_op_judgement ttg_op_judge(const struct ttg_operand *output, double *got, struct ttg_reference reference)
{
    struct ttg_op_judgement judgement = {0};
    if (output->batch == 0 || output->height == 0 || output->width == 0)
        return judgement;
    drop_undefined(got, reference, output->volume);
    double error_squares = 0;
    for (size_t row = 0; row < output->volume; row += output->width)
        for (size_t i = row; i < row + output->width; i += TTG_FACE_SIDE)
            take_excesses(output->dtype, got + i, reference.values + i, reference.errors + i,
                          smaller(TTG_FACE_SIDE, row + output->width - i), &judgement, &error_squares);

    const struct comparison c = {output, reference.values, reference.errors, got};
    const struct norms whole = norms_of(&c, (struct region){0, 0, 0, output->volume / output->width, output->width});
    /* A reference of all zeros has no scale, so the error is then absolute. */
    const double scale = whole.want > 0 ? whole.want : sqrt((double)whole.count);
    const double far = fmax(scale * (whole.count < FEW_VALUES ? far_for_part : far_for_whole), reference.noise);
    judgement.relative_error = sqrt(error_squares) / scale;
    judgement.tolerance = judgement.relative_error + (fmin(whole.explained, far) - whole.excess) / scale;
    judgement.verdict = judgement.not_finite ? TTG_OP_NOT_FINITE : verdict_of(whole, far);

    const double usual_value = far / far_for_whole / sqrt((double)whole.count);
    judge_parts(&c, TTG_TILE_SIDE, TTG_TILE_SIDE, usual_value, &judgement);
    judge_parts(&c, 1, output->width, usual_value, &judgement);
    judge_parts(&c, output->height, 1, usual_value, &judgement);
    return judgement;
}
