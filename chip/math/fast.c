/* The matrix unit in plain floats. Operands are still cut to what the fidelity sees, and a 16-bit DST is rounded once
 * for each call. The cut operands multiply exactly, so fused and separate multiply-adds agree. */
#include "chip/math/variant.h"

static inline float cut(uint32_t word, uint32_t mask) { return ttg_bits_float(word & mask); }

/* An infinity has no low piece; subtracting would make a NaN of it. */
static inline float b_low_piece(uint32_t b)
{
    uint32_t finite = (b & TTG_EXPONENT) == TTG_EXPONENT ? 0 : b;
    return cut(finite, TTG_B_WHOLE_MASK) - cut(finite, TTG_B_HIGH_MASK);
}

/* Likewise an infinity must not meet a low piece of zero. */
static inline float finite_a_high_piece(uint32_t a)
{
    return cut((a & TTG_EXPONENT) == TTG_EXPONENT ? 0 : a, TTG_A_HIGH_MASK);
}

static inline float multiply(uint32_t a, uint32_t b, uint32_t phases)
{
    float product = cut(a, ttg_a_mask(phases)) * cut(b, ttg_b_mask(phases));
    return phases == 3 ? product + finite_a_high_piece(a) * b_low_piece(b) : product;
}

/* Ties go away from zero. */
static inline uint32_t to_dst(float value, bool dst32)
{
    uint32_t unit = dst32 ? 1 : 1U << 16;
    return (ttg_float_bits(value) + unit / 2) & -unit;
}

/* As on the chip, zero times anything is zero. Kernels rely on that to mask padding. */
static inline float masking_multiply(uint32_t a, uint32_t b, uint32_t phases)
{
    uint32_t kept = ttg_min((int32_t)(a & TTG_EXPONENT), (int32_t)(b & TTG_EXPONENT)) ? UINT32_MAX : 0;
    return cut(ttg_float_bits(multiply(a, b, phases)), kept);
}

static inline void eltwise_loop(uint32_t *dst, const uint32_t *a, const uint32_t *b, size_t count,
                                enum ttg_eltwise_op op, bool accumulate, struct ttg_unit unit)
{
#ifndef __clang__
#pragma GCC ivdep /* dst is either an operand or apart from both */
#endif
    for (size_t i = 0; i < count; i++) {
        float value = op == TTG_ELTWISE_MUL   ? masking_multiply(a[i], b[i], unit.phases)
                      : op == TTG_ELTWISE_ADD ? ttg_bits_float(a[i]) + ttg_bits_float(b[i])
                                              : ttg_bits_float(a[i]) - ttg_bits_float(b[i]);
        dst[i] = to_dst(accumulate ? ttg_bits_float(dst[i]) + value : value, unit.dst32);
    }
}

/* A constant operation lets the compiler move the remaining tests out of each loop. */
__attribute__((flatten)) void VARIANT(fast_eltwise)(uint32_t *dst, const uint32_t *a, const uint32_t *b, size_t count,
                                                    enum ttg_eltwise_op op, bool accumulate, struct ttg_unit unit)
{
    if (op == TTG_ELTWISE_ADD)
        eltwise_loop(dst, a, b, count, TTG_ELTWISE_ADD, accumulate, unit);
    else if (op == TTG_ELTWISE_SUB)
        eltwise_loop(dst, a, b, count, TTG_ELTWISE_SUB, accumulate, unit);
    else if (unit.phases == 3)
        eltwise_loop(dst, a, b, count, TTG_ELTWISE_MUL, accumulate,
                     (struct ttg_unit){.phases = 3, .dst32 = unit.dst32});
    else
        eltwise_loop(dst, a, b, count, TTG_ELTWISE_MUL, accumulate, unit);
}

void VARIANT(fast_pool)(uint32_t *totals, const uint32_t *face, const uint32_t *scaler, struct ttg_unit unit)
{
    float sums[TTG_FACE_SIDE];
    memcpy(sums, totals, sizeof sums);
    for (size_t k = 0; k < TTG_FACE_SIDE; k++) {
        /* Kernels drop padding with a scaler of zero, and padding may hold anything. */
        if (ttg_exponent(scaler[k]) == 0)
            continue;
#pragma GCC unroll 1 /* leaves the loop for the vectorizer */
        for (size_t c = 0; c < TTG_FACE_SIDE; c++)
            sums[c] += multiply(face[k * TTG_FACE_SIDE + c], scaler[k], unit.phases);
    }
    for (size_t c = 0; c < TTG_FACE_SIDE; c++)
        totals[c] = to_dst(sums[c], unit.dst32);
}

void VARIANT(fast_prepare_left)(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format,
                                struct ttg_math_mode mode)
{
    uint32_t source_mask = ttg_source_mask(ttg_source_format(ttg_dst_is_wide(mode.dst_format)));
    VARIANT(unpack_cut)(out->pieces[0].bits, l1, format, source_mask & ttg_b_mask(mode.phases));
    if (mode.phases != 3)
        return;
    VARIANT(unpack_cut)(out->pieces[1].bits, l1, format, source_mask);
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        out->pieces[1].values[i] = b_low_piece(out->pieces[1].bits[i]);
}

void VARIANT(fast_prepare_right)(struct ttg_matmul_operand *out, const void *l1, enum ttg_format format, bool transpose,
                                 struct ttg_math_mode mode)
{
    uint32_t source_mask = ttg_source_mask(ttg_source_format(ttg_dst_is_wide(mode.dst_format)));
    VARIANT(unpack_cut)(out->pieces[0].bits, l1, format, source_mask & ttg_a_mask(mode.phases));
    if (transpose)
        VARIANT(transpose)(&out->pieces[0]);
    for (size_t i = 0; mode.phases == 3 && i < TTG_TILE_VALUES; i++)
        out->pieces[1].values[i] = finite_a_high_piece(out->pieces[0].bits[i]);
}

void VARIANT(fast_pass)(struct ttg_tile *dst, const struct ttg_tile *left, const struct ttg_tile *right, bool round)
{
    for (uint32_t at = 0; at < TTG_TILE_VALUES; at += TTG_FACE_SIDE) {
        uint32_t row = at / 512 * TTG_FACE_SIDE + at / TTG_FACE_SIDE % TTG_FACE_SIDE;
        uint32_t column = at / TTG_FACE_VALUES % 2 * TTG_FACE_SIDE;
        float sums[TTG_FACE_SIDE];
        memcpy(sums, &dst->values[at], sizeof sums);
        for (uint32_t k = 0; k < TTG_TILE_SIDE; k++) {
            float factor = left->values[ttg_tile_position(row, k)];
            const float *others = &right->values[ttg_tile_position(k, column)];
            for (size_t c = 0; c < TTG_FACE_SIDE; c++)
                sums[c] += factor * others[c];
        }
        for (size_t c = 0; c < TTG_FACE_SIDE; c++)
            dst->bits[at + c] = to_dst(sums[c], !round);
    }
}

void VARIANT(fast_product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                           const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    if (unit.phases == 3)
        TUNED(fast_pass)(dst, &left->pieces[1], &right->pieces[1], false);
    TUNED(fast_pass)(dst, &left->pieces[0], &right->pieces[0], !unit.dst32);
}
