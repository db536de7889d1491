/* The order in which a reduction visits faces, and where it keeps its running totals. */
#include "chip/math/variant.h"

/* What a maximum reads from a cleared row of DST. */
#define LOWEST UINT32_MAX
#define EXPONENT_OF_ONE 127

struct pooling {
    const struct ttg_reduction *reduction;
    const struct ttg_tile *scaler;
    struct ttg_unit unit;
    ttg_pool_fn *sum;
};

/* Maps sign and magnitude to an integer of the same order, and back. */
static inline int32_t ordered(uint32_t word) { return (int32_t)(word ^ (uint32_t)((int32_t)word >> 31) >> 1); }

/* A maximum applies only the scaler's exponent, and a scaler of zero removes the value. */
static uint32_t scale_for_max(uint32_t word, uint32_t scaler)
{
    if (ttg_exponent(scaler) == 0)
        return LOWEST;
    int32_t exponent = ttg_exponent(word) + ttg_exponent(scaler) - EXPONENT_OF_ONE;
    if (ttg_exponent(word) == 0 || exponent <= 0)
        return 0;
    return exponent > 255 ? (word & TTG_SIGN) | TTG_EXPONENT : (word & ~TTG_EXPONENT) | (uint32_t)exponent << 23;
}

static void pool_max(uint32_t *totals, const uint32_t *face, size_t rows, const uint32_t *scaler, struct ttg_unit unit)
{
    int32_t best[TTG_FACE_SIDE];
    for (size_t c = 0; c < TTG_FACE_SIDE; c++)
        best[c] = ordered(totals[c]);
    for (size_t k = 0; k < rows; k++, face += TTG_FACE_SIDE) {
        if (ttg_exponent(scaler[k]) == EXPONENT_OF_ONE) {
#pragma GCC unroll 1 /* leaves the loop for the vectorizer */
            for (size_t c = 0; c < TTG_FACE_SIDE; c++)
                best[c] = ttg_max(best[c], ordered(face[c] & TTG_EXPONENT ? face[c] : 0));
        } else {
            for (size_t c = 0; c < TTG_FACE_SIDE; c++)
                best[c] = ttg_max(best[c], ordered(scale_for_max(face[c], scaler[k])));
        }
    }
    for (size_t c = 0; c < TTG_FACE_SIDE; c++)
        totals[c] =
            (uint32_t)ordered((uint32_t)best[c]) & ttg_source_mask(ttg_source_format(unit.dst32 || unit.float16));
}

/* A maximum also clears the next three rows of DST. */
static void pool(const struct pooling *pooling, uint32_t *totals, const uint32_t *face, size_t rows, size_t scaler_face)
{
    const uint32_t *scaler = &pooling->scaler->bits[scaler_face * TTG_FACE_VALUES];
    if (pooling->reduction->max) {
        pool_max(totals, face, rows, scaler, pooling->unit);
        memset(totals + TTG_FACE_SIDE, 0, 3 * sizeof *totals * TTG_FACE_SIDE);
    } else {
        pooling->sum(totals, face, scaler, pooling->unit);
    }
}

static void pool_columns(const struct pooling *pooling, uint32_t *totals, const struct ttg_tile *data, size_t face)
{
    pool(pooling, totals, &data->bits[face * TTG_FACE_VALUES], TTG_FACE_SIDE - pooling->reduction->missing_rows, face);
}

static void start_totals(const struct pooling *pooling, uint32_t *totals, bool cleared)
{
    for (size_t c = 0; cleared && c < TTG_FACE_SIDE; c++)
        totals[c] = pooling->reduction->max ? LOWEST : 0;
}

static void reduce_columns(const struct pooling *pooling, struct ttg_tile *dst, const struct ttg_tile *data)
{
    const size_t across = ttg_faces_across(pooling->reduction);
    for (size_t face = 0; face < ttg_faces_reduced(pooling->reduction); face++) {
        uint32_t *totals = &dst->bits[face % across * TTG_FACE_VALUES];
        start_totals(pooling, totals, pooling->reduction->dst_cleared && face < across);
        pool_columns(pooling, totals, data, face);
    }
}

/* The totals live in row 0 of the two left faces. On their way to column 0 they pass through SrcB and an addition of
 * zero, unless enforce_fp32 moves them in two halves. That overwrites the whole face. */
void VARIANT(turn_row_totals)(uint32_t *totals, const struct ttg_reduction *reduction, bool dst32)
{
    uint32_t mask = ttg_source_mask(reduction->source);
    if (!reduction->enforce_fp32 || !dst32)
        for (size_t i = 0; i < TTG_FACE_SIDE; i++)
            totals[i] = totals[i] & TTG_EXPONENT ? ttg_nan_to_infinity(totals[i] & mask) : 0;
    if (reduction->onto_values)
        memset(totals + TTG_FACE_SIDE, 0, (TTG_FACE_VALUES - TTG_FACE_SIDE) * sizeof *totals);
    for (size_t i = 1; i < TTG_FACE_SIDE; i++)
        totals[i * TTG_FACE_SIDE] = totals[i];
}

static void reduce_rows(const struct pooling *pooling, struct ttg_tile *dst, const struct ttg_tile *data)
{
    const struct ttg_reduction *reduction = pooling->reduction;
    const size_t across = ttg_faces_across(reduction);
    for (size_t left = 0; left < ttg_faces_reduced(reduction); left += across) {
        uint32_t *totals = &dst->bits[left * TTG_FACE_VALUES];
        start_totals(pooling, totals, reduction->dst_cleared);
        for (size_t face = left; face < left + across; face++) {
            alignas(struct ttg_tile) uint32_t transposed[TTG_FACE_VALUES];
            TUNED(transpose_face)(transposed, &data->bits[face * TTG_FACE_VALUES]);
            pool(pooling, totals, transposed, TTG_FACE_SIDE, face);
        }
        VARIANT(turn_row_totals)(totals, reduction, pooling->unit.dst32);
    }
}

/* The totals are in column 0 of the left faces, and the scaler's other rows weigh the other columns. */
static void multiply_rows(const struct pooling *pooling, struct ttg_tile *dst, const struct ttg_tile *data)
{
    const size_t across = ttg_faces_across(pooling->reduction), rows = TTG_FACE_SIDE - pooling->reduction->missing_rows;
    for (size_t face = 0; face < ttg_faces_reduced(pooling->reduction); face++) {
        alignas(struct ttg_tile) uint32_t weights[TTG_FACE_VALUES];
        TUNED(transpose_face)(weights, &pooling->scaler->bits[face * TTG_FACE_VALUES]);
        for (size_t at = 0; at < rows * TTG_FACE_SIDE; at += TTG_FACE_SIDE)
            pooling->sum(&dst->bits[(face - face % across) * TTG_FACE_VALUES + at], weights,
                         &data->bits[face * TTG_FACE_VALUES + at], pooling->unit);
    }
}

/* Pools all faces into a scratch row of DST and then pools that row, which applies the scaler a second time. */
static void reduce_scalar(const struct pooling *pooling, struct ttg_tile *dst, const struct ttg_tile *data)
{
    const size_t faces = ttg_faces_reduced(pooling->reduction);
    uint32_t *scratch = &dst->bits[TTG_SCRATCH_ROW * TTG_FACE_SIDE];
    start_totals(pooling, scratch, !pooling->reduction->onto_values);
    for (size_t face = 0; face < faces; face++)
        pool_columns(pooling, scratch, data, face);

    alignas(struct ttg_tile) uint32_t column[TTG_FACE_VALUES] = {0};
    for (size_t i = 0; i < TTG_FACE_SIDE; i++)
        column[i * TTG_FACE_SIDE] = scratch[i] & ttg_source_mask(pooling->reduction->source);
    start_totals(pooling, dst->bits, pooling->reduction->dst_cleared);
    memset(scratch, 0, TTG_FACE_SIDE * sizeof *scratch);
    pool(pooling, dst->bits, column, TTG_FACE_SIDE, faces - 1);
}

void VARIANT(reduce)(struct ttg_tile *dst, const struct ttg_tile *data, const struct ttg_tile *scaler,
                     const struct ttg_reduction *reduction, struct ttg_unit unit, ttg_pool_fn *sum)
{
    struct pooling pooling = {reduction, scaler, unit, sum};
    if (reduction->as_product)
        multiply_rows(&pooling, dst, data);
    else if (reduction->dim == TTG_DIM_ROW)
        reduce_rows(&pooling, dst, data);
    else if (reduction->dim == TTG_DIM_COLUMN)
        reduce_columns(&pooling, dst, data);
    else
        reduce_scalar(&pooling, dst, data);
}
