/* The exact tile product. An ordinary operand is prepared as its two pieces, in face order, and its exponents as
 * signed bytes. Any other stays whole and takes slower code. */
#include "chip/math/vector/product.h"

void TUNED(prepare_left)(struct ttg_matmul_operand *operand, uint32_t phases)
{
    uint32_t *words = operand->pieces[0].bits;
    operand->ordinary = ordinary_operands(range_of(words, TTG_TILE_VALUES));
    if (!operand->ordinary)
        return;
    TUNED(note_left_exponents)(&operand->exponents, words);
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        floats b = load(words + i);
        store(words + i, b_piece(b, false));
        if (phases > 2)
            store(&operand->pieces[1].bits[i], b_piece(b, true));
    }
}

void TUNED(prepare_right)(struct ttg_matmul_operand *operand, uint32_t phases)
{
    uint32_t *words = operand->pieces[0].bits;
    operand->ordinary = ordinary_operands(range_of(words, TTG_TILE_VALUES));
    if (!operand->ordinary)
        return;
    TUNED(note_right_exponents)(&operand->exponents, words);
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        floats a = load(words + i);
        store(words + i, a_piece(a, false) * splat(AWAY));
        if (phases > 1)
            store(&operand->pieces[1].bits[i], a_piece(a, true) * splat(AWAY));
    }
}

/* Returns the operand as the general code takes it, which for an ordinary one means joining its pieces in `spare`. */
static const struct ttg_matmul_operand *whole(const struct ttg_matmul_operand *operand, bool right, uint32_t phases,
                                              struct ttg_matmul_operand *spare)
{
    if (!operand->ordinary)
        return operand;
    uint32_t low_phase = right ? 1 : 2;
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        /* The mask drops the nudge. */
        floats value = keep(load(&operand->pieces[0].bits[i]), TTG_BF16_MASK);
        if (phases > low_phase)
            value += keep(load(&operand->pieces[1].bits[i]), TTG_BF16_MASK) * power(-ttg_phase_offset(low_phase));
        store(&spare->pieces[0].bits[i], value);
    }
    return spare;
}

static __attribute__((noinline)) void general_product(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                                                      const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    struct ttg_matmul_operand spares[2];
    left = whole(left, false, unit.phases, &spares[0]);
    right = whole(right, true, unit.phases, &spares[1]);
    if (!TUNED(small_product)(dst, &left->pieces[0], &right->pieces[0], unit))
        VARIANT(product)(dst, left, right, unit);
}

void TUNED(product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left, const struct ttg_matmul_operand *right,
                    struct ttg_unit unit)
{
    if (left->ordinary && right->ordinary && ordinary_dst(range_of(dst->bits, TTG_TILE_VALUES)))
        TUNED(ordinary_product)(dst, left, right, unit);
    else
        general_product(dst, left, right, unit);
}
