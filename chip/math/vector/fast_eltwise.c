/* Addition, subtraction and multiplication in plain floats, in one pass from tiles in L1 to DST. */
#include "chip/math/vector/vector.h"

/* What each loop is compiled for, so that it holds no tests. */
struct form {
    enum ttg_eltwise_op op;
    bool wide_a, wide_b; /* Float32, not bfloat16 */
    bool one_b;          /* a row of a face has one value of b, not sixteen */
    bool dst32;
};

/* Where b's values are for each face, and how far on they are for each row of it. */
struct walk {
    uint32_t faces[4], row_step;
};

static struct walk walk_of(enum ttg_broadcast kind, uint32_t row)
{
    enum { FACE = TTG_FACE_VALUES };
    const uint32_t first = ttg_tile_position(row, 0);
    switch (kind) {
    case TTG_BROADCAST_NONE:
        return (struct walk){{0, FACE, 2 * FACE, 3 * FACE}, TTG_FACE_SIDE};
    case TTG_BROADCAST_ROW:
        return (struct walk){{first, first + FACE, first, first + FACE}, 0};
    case TTG_BROADCAST_COLUMN:
        return (struct walk){{0, 0, 2 * FACE, 2 * FACE}, TTG_FACE_SIDE};
    default:
        return (struct walk){{0}, 0};
    }
}

INLINE void load_row(floats out[ROW_VECTORS], const void *tile, size_t at, bool wide, bool one_value)
{
    if (one_value)
        for (size_t i = 0; i < ROW_VECTORS; i++)
            out[i] =
                splat_bits(wide ? ((const ttg_loose32 *)tile)[at] : (uint32_t)((const ttg_loose16 *)tile)[at] << 16);
    else
        load_face_row(out, tile, at, wide);
}

INLINE floats combine(enum ttg_eltwise_op op, floats a, floats b)
{
    if (op != TTG_ELTWISE_MUL)
        return op == TTG_ELTWISE_ADD ? a + b : a - b;
    /* As on the chip, zero times anything is zero. */
    const integers least = MM(min_epi32)(as_words(keep(a, TTG_EXPONENT)), as_words(keep(b, TTG_EXPONENT)));
    return zero_with(a * b, least);
}

INLINE void compute_tile(struct ttg_tile *dst, struct ttg_l1_eltwise call, struct form form, uint32_t phases)
{
    const bool multiplies = form.op == TTG_ELTWISE_MUL;
    const uint32_t source_mask = ttg_source_mask(ttg_source_format(form.dst32));
    const uint32_t a_mask = source_mask & (multiplies ? ttg_a_mask(phases) : UINT32_MAX);
    const uint32_t b_mask = source_mask & (multiplies ? ttg_b_mask(phases) : UINT32_MAX);
    const struct walk walk = walk_of(call.broadcast, call.row);
#pragma GCC unroll 1
    for (size_t face = 0; face < 4; face++) {
        size_t b_at = walk.faces[face];
#pragma GCC unroll 1
        for (size_t at = face * TTG_FACE_VALUES; at < (face + 1) * TTG_FACE_VALUES; at += TTG_FACE_SIDE) {
            floats a[ROW_VECTORS], b[ROW_VECTORS];
            load_row(a, call.a, at, form.wide_a, false);
            load_row(b, call.b, b_at, form.wide_b, form.one_b);
            b_at += walk.row_step;
            for (size_t i = 0; i < ROW_VECTORS; i++) {
                const floats x = form.wide_a || multiplies ? keep(a[i], a_mask) : a[i];
                const floats y = form.wide_b || multiplies ? keep(b[i], b_mask) : b[i];
                const floats value = combine(form.op, x, y);
                store(&dst->bits[at + i * LANES], form.dst32 ? value : round_to_bf16(value));
            }
        }
    }
}

void TUNED(fast_l1_eltwise)(struct ttg_tile *dst, const struct ttg_l1_eltwise *call, struct ttg_math_mode mode)
{
    enum { FORMS = 16 * (TTG_ELTWISE_MUL + 1) };
    const bool one_b = call->broadcast == TTG_BROADCAST_COLUMN || call->broadcast == TTG_BROADCAST_SCALAR;
    const uint32_t wanted = call->op * 16 + (ttg_dst_is_wide(mode.dst_format) ? 8U : 0) +
                            (call->a_format == TTG_FLOAT32 ? 4U : 0) + (call->b_format == TTG_FLOAT32 ? 2U : 0) +
                            (one_b ? 1U : 0);
    UNROLLED
    for (uint32_t form = 0; form < FORMS; form++)
        if (form == wanted)
            compute_tile(dst, *call, (struct form){form / 16, form & 4, form & 2, form & 1, form & 8}, mode.phases);
}
