/* The matrix unit on 8-bit integers. It is exact but for the pieces that a low fidelity leaves out, and saturates. */
#include "chip/math/variant.h"

static inline int32_t piece(uint32_t word, uint32_t bits) { return ttg_from_sign_magnitude(word & (TTG_SIGN | bits)); }

static inline int32_t product(uint32_t a, uint32_t b, uint32_t phase)
{
    return piece(a, phase & 1 ? 0x1F : 0xE0) * piece(b, phase & 2 ? 0xF : 0x3F0);
}

static void eltwise(struct ttg_tile *dst, const struct ttg_tile *a, const struct ttg_tile *b, enum ttg_eltwise_op op,
                    bool accumulate, struct ttg_math_mode mode)
{
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        const int32_t x = ttg_from_sign_magnitude(a->bits[i]), y = ttg_from_sign_magnitude(b->bits[i]);
        int32_t value = op == TTG_ELTWISE_ADD ? x + y : op == TTG_ELTWISE_SUB ? x - y : 0;
        for (uint32_t phase = 0; op == TTG_ELTWISE_MUL && phase < mode.phases; phase++)
            value += product(a->bits[i], b->bits[i], phase);
        dst->bits[i] = ttg_add_saturating(accumulate ? dst->bits[i] : 0, value);
    }
}

static void multiply_row(uint32_t *totals, const uint32_t *face, const uint32_t *row, uint32_t phase)
{
    int32_t sums[TTG_FACE_SIDE] = {0};
    for (size_t k = 0; k < TTG_FACE_SIDE; k++)
        for (size_t c = 0; c < TTG_FACE_SIDE; c++)
            sums[c] += product(face[k * TTG_FACE_SIDE + c], row[k], phase);
    for (size_t c = 0; c < TTG_FACE_SIDE; c++)
        totals[c] = ttg_add_saturating(totals[c], sums[c]);
}

static void pool(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit)
{
    for (uint32_t phase = 0; phase < unit.phases; phase++)
        multiply_row(totals, face, scaler, phase);
}

/* Only for the sums that stay in DST: of columns, and of rows as a product. */
static void reduce(struct ttg_tile *dst, const struct ttg_tile *data, const struct ttg_tile *scaler,
                   const struct ttg_reduction *reduction, struct ttg_math_mode mode)
{
    VARIANT(reduce)(dst, data, scaler, reduction, (struct ttg_unit){.phases = mode.phases, .dst32 = true}, pool);
}

static void matmul(struct ttg_tile *dst, const struct ttg_matmul_operand *left, const struct ttg_matmul_operand *right,
                   struct ttg_math_mode mode)
{
    for (uint32_t phase = 0; phase < mode.phases; phase++)
        for (uint32_t k = 0; k < TTG_TILE_SIDE; k += TTG_FACE_SIDE)
            for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
                for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
                    multiply_row(&dst->bits[ttg_tile_position(row, column)],
                                 &right->pieces[0].bits[ttg_tile_position(k, column)],
                                 &left->pieces[0].bits[ttg_tile_position(row, k)], phase);
}

void VARIANT(use_integers)(struct ttg_tile_math *math)
{
    math->eltwise = eltwise;
    math->reduce = reduce;
    math->matmul = matmul;
}
