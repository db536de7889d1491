/* The matrix unit as it would be with whole floats in its source registers and a 32-bit DST. */
#include "chip/math/variant.h"

static void unpack_whole(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target)
{
    (void)target;
    ttg_portable_unpack(out, l1, format, TTG_FLOAT32);
}

static void broadcast_whole(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target,
                            enum ttg_broadcast kind, uint32_t row)
{
    (void)target;
    ttg_portable_unpack_broadcast(out, l1, format, TTG_FLOAT32, kind, row);
}

static void keep_whole(struct ttg_tile *out, const struct ttg_tile *dst, enum ttg_format target)
{
    (void)target;
    *out = *dst;
}

/* As on the chip, zero times anything is zero. */
static float multiply(uint32_t a, uint32_t b)
{
    return a & TTG_EXPONENT && b & TTG_EXPONENT ? ttg_bits_float(a) * ttg_bits_float(b) : 0;
}

static void eltwise(struct ttg_tile *dst, const struct ttg_tile *a, const struct ttg_tile *b, enum ttg_eltwise_op op,
                    bool accumulate, struct ttg_math_mode mode)
{
    (void)mode;
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        const float value = op == TTG_ELTWISE_MUL   ? multiply(a->bits[i], b->bits[i])
                            : op == TTG_ELTWISE_ADD ? a->values[i] + b->values[i]
                                                    : a->values[i] - b->values[i];
        dst->values[i] = accumulate ? dst->values[i] + value : value;
    }
}

static void pool(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit)
{
    (void)unit;
    for (size_t k = 0; k < TTG_FACE_SIDE; k++)
        for (size_t c = 0; c < TTG_FACE_SIDE; c++)
            totals[c] = ttg_float_bits(ttg_bits_float(totals[c]) + multiply(face[k * TTG_FACE_SIDE + c], scaler[k]));
}

static void reduce(struct ttg_tile *dst, const struct ttg_tile *data, const struct ttg_tile *scaler,
                   const struct ttg_reduction *reduction, struct ttg_math_mode mode)
{
    struct ttg_reduction whole = *reduction;
    whole.source = TTG_FLOAT32;
    ttg_portable_reduce(dst, data, scaler, &whole, (struct ttg_unit){.phases = mode.phases, .dst32 = true}, pool);
}

static void prepare_right(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format, bool transpose,
                          struct ttg_math_mode mode)
{
    (void)mode;
    unpack_whole(&out->pieces[0], l1, format, TTG_FLOAT32);
    if (transpose)
        ttg_portable_transpose(&out->pieces[0]);
}

static void prepare_left(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format,
                         struct ttg_math_mode mode)
{
    prepare_right(out, l1, format, false, mode);
}

/* The fast product multiplies whatever it is given in plain floats. */
void ttg_tile_math_init_unrounded(struct ttg_tile_math *math, enum ttg_isa isa)
{
    ttg_tile_math_init(math, (struct ttg_math_choice){.isa = isa, .fast = true});
    math->unpack = unpack_whole;
    math->unpack_broadcast = broadcast_whole;
    math->narrow = keep_whole;
    math->eltwise = eltwise;
    math->reduce = reduce;
    math->from_l1 = (struct ttg_shortcuts){0};
    math->prepare_left = prepare_left;
    math->prepare_right = prepare_right;
}
