/* The exact product of ordinary tiles, in 32 registers of sixteen words.
 *
 * A SrcB face by a row of SrcA faces is two groups of lanes for each of two faces of outputs. The exponents of those
 * four share a word, as bytes in that order, so that one addition serves them all. */
#include "chip/math/vector/product.h"

/* Word k of a row holds the exponent of value k twice, and then that of value k + 8 twice. */
void TUNED(note_left_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    const integers top_bytes = _mm512_broadcast_i32x4(_mm_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F));
#pragma GCC unroll 4
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        const integers b = load_loose(words + i), fields = _mm512_shuffle_epi8(_mm512_add_epi32(b, b), top_bytes);
        const integers paired = _mm512_mask_blend_epi16(0xAAAAAAAA, fields, _mm512_shuffle_i64x2(fields, fields, 0x4E));
        store_loose(&exponents->bits[i], _mm512_sub_epi8(paired, _mm512_set1_epi8(127)));
    }
}

/* One vector for each lane of a group, first for the upper faces and then for the lower. */
void TUNED(note_right_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    for (uint32_t lane = 0; lane < 2 * GROUP_LANES; lane++) {
        const uint32_t k = lane / GROUP_LANES * TTG_FACE_SIDE + lane % GROUP_LANES;
        integers fields = _mm512_setzero_si512();
        UNROLLED
        for (uint32_t byte = 0; byte < 4; byte++) {
            const floats a = load(words + ttg_tile_position(k + byte / 2 * GROUP_LANES, byte % 2 * TTG_FACE_SIDE));
            fields |= _mm512_rolv_epi32(as_words(power_of(a)), _mm512_set1_epi32((int32_t)(9 + 8 * byte)));
        }
        store_loose(&exponents->bits[lane * LANES], _mm512_sub_epi8(fields, _mm512_set1_epi8(127)));
    }
}

/* For each of the two groups, the anchors of BLOCK_ROWS whole rows of outputs. */
struct anchors {
    floats at[2][BLOCK_VECTORS];
};

INLINE void find_anchors(struct anchors *anchors, const uint32_t *b, const uint32_t *a)
{
    integers largest[BLOCK_ROWS];
    find_largest_exponents(largest, b, a);
    UNROLLED
    for (size_t r = 0; r < BLOCK_ROWS; r++) {
        const integers fields = _mm512_add_epi8(largest[r], _mm512_set1_epi8((char)(127 + ANCHOR_EXPONENT)));
        UNROLLED
        for (uint32_t byte = 0; byte < 4; byte++) {
            const floats field = as_floats(_mm512_rorv_epi32(fields, _mm512_set1_epi32((int32_t)(9 + 8 * byte))));
            anchors->at[byte / 2][2 * r + byte % 2] = as_floats(as_words(power_of(field)) | _mm512_set1_epi32(1 << 22));
        }
    }
}

/* One phase of BLOCK_ROWS rows of a SrcB face. Each multiply-add rounds its product onto the anchor's grid. */
INLINE void multiply_rows(uint32_t *dst, const float *b, const uint32_t *a, const struct anchors *anchors,
                          uint32_t phase, struct ttg_unit unit)
{
    floats sums[2][BLOCK_VECTORS];
    UNROLLED
    for (size_t i = 0; i < 2 * BLOCK_VECTORS; i++)
        sums[i % 2][i / 2] = anchors->at[i % 2][i / 2];
    UNROLLED
    for (size_t i = 0; i < TTG_FACE_SIDE; i++) {
        const size_t group = i % 2, k = group * GROUP_LANES + i / 2;
        multiply_add_rows(sums[group], BLOCK_ROWS, b + k, a + k * TTG_FACE_SIDE);
    }
    __asm__ volatile("" ::: "memory"); /* keeps the anchors in memory, as registers would not hold them all */
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        const floats first = in_register(anchors->at[0][i]), second = in_register(anchors->at[1][i]);
        const struct group groups[] = {{sums[0][i] - first, first}, {sums[1][i] - second, second}};
        store(dst + place_of_sum(i), add_to_dst(in_register(load(dst + place_of_sum(i))), groups, 2, phase, unit));
    }
}

INLINE void multiply_tiles(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                           const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row += BLOCK_ROWS) {
        const size_t start = ttg_tile_position(row, 0);
        struct anchors anchors[2];
#pragma GCC unroll 1
        for (size_t half = 0; half < 2; half++)
            find_anchors(&anchors[half], &left->exponents.bits[start + half * TTG_FACE_VALUES],
                         &right->exponents.bits[half * GROUP_LANES * LANES]);
        for (uint32_t pass = 0; pass < 2U * unit.phases; pass++) {
            const uint32_t phase = pass / 2, half = pass % 2;
            multiply_rows(&dst->bits[start], &left->pieces[phase / 2].values[start + half * TTG_FACE_VALUES],
                          &right->pieces[phase % 2].bits[half * 2 * TTG_FACE_VALUES], &anchors[half], phase, unit);
        }
    }
}

void TUNED(ordinary_product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                             const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    if (unit.dst32)
        multiply_tiles(dst, left, right, (struct ttg_unit){unit.phases, true, unit.defect, false});
    else
        multiply_tiles(dst, left, right, (struct ttg_unit){.phases = unit.phases});
}
