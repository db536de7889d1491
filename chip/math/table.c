/* Binds one instruction set's functions into the table, for each kind of arithmetic. */
#include "chip/math/variant.h"

static void exact_left(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format,
                       struct ttg_math_mode mode)
{
    VARIANT(unpack)(&out->pieces[0], l1, format, ttg_source_format(ttg_dst_is_wide(mode.dst_format)));
    TUNED(prepare_left)(out, mode.phases);
}

static void exact_right(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format, bool transpose,
                        struct ttg_math_mode mode)
{
    VARIANT(unpack)(&out->pieces[0], l1, format, ttg_source_format(ttg_dst_is_wide(mode.dst_format)));
    if (transpose)
        VARIANT(transpose)(&out->pieces[0]);
    TUNED(prepare_right)(out, mode.phases);
}

/* The table's functions take no context, so each kind of arithmetic gets its own set. */
#define DEFINE_ARITHMETIC(kind, has_defect, in_float16, FUNCTION)                                                      \
    static struct ttg_unit kind##_unit(struct ttg_math_mode mode)                                                      \
    {                                                                                                                  \
        return (struct ttg_unit){mode.phases, ttg_dst_is_wide(mode.dst_format), (has_defect),                          \
                                 (in_float16) && mode.dst_format != TTG_DST_FLOAT32};                                  \
    }                                                                                                                  \
    static void kind##_eltwise(struct ttg_tile *dst, const struct ttg_tile *a, const struct ttg_tile *b,               \
                               enum ttg_eltwise_op op, bool accumulate, struct ttg_math_mode mode)                     \
    {                                                                                                                  \
        FUNCTION(eltwise)(dst->bits, a->bits, b->bits, TTG_TILE_VALUES, op, accumulate, kind##_unit(mode));            \
    }                                                                                                                  \
    static void kind##_reduce(struct ttg_tile *dst, const struct ttg_tile *data, const struct ttg_tile *scaler,        \
                              const struct ttg_reduction *reduction, struct ttg_math_mode mode)                        \
    {                                                                                                                  \
        VARIANT(reduce)(dst, data, scaler, reduction, kind##_unit(mode), FUNCTION(pool));                              \
    }                                                                                                                  \
    static void kind##_matmul(struct ttg_tile *dst, const struct ttg_matmul_operand *left,                             \
                              const struct ttg_matmul_operand *right, struct ttg_math_mode mode)                       \
    {                                                                                                                  \
        FUNCTION(product)(dst, left, right, kind##_unit(mode));                                                        \
    }                                                                                                                  \
    static void use_##kind(struct ttg_tile_math *math)                                                                 \
    {                                                                                                                  \
        math->eltwise = kind##_eltwise;                                                                                \
        math->reduce = kind##_reduce;                                                                                  \
        math->matmul = kind##_matmul;                                                                                  \
    }

#define FAST(name) VARIANT(fast_##name)

DEFINE_ARITHMETIC(exact, false, false, TUNED)
DEFINE_ARITHMETIC(exact_with_defect, true, false, TUNED)
DEFINE_ARITHMETIC(fast, false, false, FAST)
DEFINE_ARITHMETIC(float16, false, true, VARIANT)
DEFINE_ARITHMETIC(float16_with_defect, true, true, VARIANT)

/* Operands that have no tuned code and no fast form stay whole. */
static void whole_right(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format, bool transpose,
                        struct ttg_math_mode mode)
{
    (void)mode;
    VARIANT(unpack)(&out->pieces[0], l1, format, TTG_FLOAT16);
    if (transpose)
        VARIANT(transpose)(&out->pieces[0]);
}

static void whole_left(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format,
                       struct ttg_math_mode mode)
{
    whole_right(out, l1, format, false, mode);
}

void VARIANT(fill)(struct ttg_tile_math *math, struct ttg_math_choice choice)
{
    *math = (struct ttg_tile_math){
        .unpack = VARIANT(unpack),
        .move = VARIANT(move),
        .narrow = VARIANT(narrow),
        .transpose = VARIANT(transpose),
        .broadcast = VARIANT(broadcast),
        .unpack_broadcast = VARIANT(unpack_broadcast),
        .prepare_left = choice.fast ? FAST(prepare_left) : exact_left,
        .prepare_right = choice.fast ? FAST(prepare_right) : exact_right,
        .pack = VARIANT(pack),
        .vector_steps = VARIANT(vector_steps),
    };
    if (choice.operands != TTG_WIDE_EXPONENTS) {
        math->prepare_left = whole_left;
        math->prepare_right = whole_right;
        (choice.operands == TTG_INT8_OPERANDS ? VARIANT(use_integers)
         : choice.defect                      ? use_float16_with_defect
                                              : use_float16)(math);
        return;
    }
    if (choice.fast)
        use_fast(math);
    else if (choice.defect)
        use_exact_with_defect(math);
    else
        use_exact(math);
#ifdef HAS_TUNED_CODE
    if (choice.fast)
        math->from_l1 = (struct ttg_shortcuts){TUNED(fast_l1_eltwise), TUNED(fast_l1_row_sums), TUNED(fast_chain)};
#endif
}
