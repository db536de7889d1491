/* The exact product of ordinary tiles, in 16 registers of eight words. */
#include "chip/math/vector/product.h"

enum { GROUPS = 4 };

/* Each exponent fills a word, four times over, because a word is the least that a load alone can broadcast. */
void TUNED(note_left_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    const integers top_bytes =
        _mm256_broadcastsi128_si256(_mm_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F));
#pragma GCC unroll 4
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        integers b = load_loose(words + i);
        integers fields = _mm256_shuffle_epi8(_mm256_add_epi32(b, b), top_bytes);
        store_loose(&exponents->bits[i], _mm256_sub_epi8(fields, _mm256_set1_epi8(127)));
    }
}

/* The unbiased exponents of a row of 16 values, columns 0-7 in the upper halves of the words and 8-15 in the lower. */
INLINE integers interleaved_exponents(const uint32_t *row)
{
    integers halves = _mm256_blend_epi16(as_words(load(row)), _mm256_srli_epi32(as_words(load(row + LANES)), 16), 0x55);
    return _mm256_sub_epi16(_mm256_srli_epi16(_mm256_add_epi16(halves, halves), 8), _mm256_set1_epi16(127));
}

/* The 32 exponents of a row fill one vector, in the order that find_anchors undoes. */
void TUNED(note_right_exponents)(struct ttg_tile *exponents, const uint32_t *words)
{
    for (uint32_t k = 0; k < TTG_TILE_SIDE; k++) {
        const uint32_t *row = words + ttg_tile_position(k, 0);
        integers bytes = _mm256_packs_epi16(interleaved_exponents(row), interleaved_exponents(row + TTG_FACE_VALUES));
        store_loose(&exponents->bits[k * LANES], bytes);
    }
}

/* The anchors of one group of lanes, for the outputs of BLOCK_ROWS rows of a face. */
struct anchors {
    floats at[BLOCK_VECTORS];
};

/* Takes 16 pairs of bytes: 0x80, which gives the anchor's 1.5, under an exponent field. */
INLINE void store_anchors(floats *row, integers pairs)
{
    integers halves = _mm256_srli_epi16(pairs, 1);
    row[0] = as_floats(halves);
    row[1] = as_floats(_mm256_slli_epi32(halves, 16));
}

/* For one group of lanes and all 32 columns. */
INLINE void find_anchors(struct anchors *left_face, struct anchors *right_face, const uint32_t *b, const uint32_t *a)
{
    integers largest[BLOCK_ROWS];
    find_largest_exponents(largest, b, a);
    const integers half = _mm256_set1_epi8((char)0x80);
    UNROLLED
    for (size_t r = 0; r < BLOCK_ROWS; r++) {
        integers fields = _mm256_add_epi8(largest[r], _mm256_set1_epi8((char)(127 + ANCHOR_EXPONENT)));
        store_anchors(&left_face->at[2 * r], _mm256_unpacklo_epi8(half, fields));
        store_anchors(&right_face->at[2 * r], _mm256_unpackhi_epi8(half, fields));
    }
}

/* Eight independent chains of multiply-adds, each of which rounds its product onto the anchor's grid. The loop is
 * only partly unrolled: longer code falls out of the micro-op cache when the core is shared. */
INLINE void sum_group(floats *sums, const struct anchors *anchors, const float *b, const uint32_t *a)
{
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++)
        sums[i] = anchors->at[i];
#pragma GCC unroll 2
    for (size_t k = 0; k < GROUP_LANES; k++)
        multiply_add_rows(sums, BLOCK_ROWS, b + k, a + k * TTG_FACE_SIDE);
}

/* One phase of BLOCK_ROWS rows of a SrcB face by a SrcA face, which is two groups. */
INLINE void multiply_rows(uint32_t *dst, const float *b, const uint32_t *a, const struct anchors *anchors,
                          uint32_t phase, struct ttg_unit unit)
{
    floats sums[BLOCK_VECTORS], first_sums[BLOCK_VECTORS];
    sum_group(sums, &anchors[0], b, a);
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++)
        first_sums[i] = sums[i];
    /* The barriers keep the first sums and the anchors in memory. Left to choose, the compiler spills far more. */
    __asm__ volatile("" : "+m"(first_sums)::"memory");
    sum_group(sums, &anchors[1], b + GROUP_LANES, a + GROUP_LANES * TTG_FACE_SIDE);
    __asm__ volatile("" ::: "memory");
    UNROLLED
    for (size_t i = 0; i < BLOCK_VECTORS; i++) {
        floats first = in_register(anchors[0].at[i]), second = in_register(anchors[1].at[i]);
        struct group groups[] = {{first_sums[i] - first, first}, {sums[i] - second, second}};
        store(dst + i * LANES, add_to_dst(in_register(load(dst + i * LANES)), groups, 2, phase, unit));
    }
}

INLINE void multiply_tiles(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                           const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row += BLOCK_ROWS) {
        size_t start = ttg_tile_position(row, 0);
        struct anchors anchors[2][GROUPS];
#pragma GCC unroll 1
        for (uint32_t group = 0; group < GROUPS; group++)
            find_anchors(&anchors[0][group], &anchors[1][group],
                         &left->exponents.bits[start + ttg_tile_position(0, group * GROUP_LANES)],
                         &right->exponents.bits[group * GROUP_LANES * LANES]);
        UNROLLED
        for (uint32_t phase = 0; phase < unit.phases; phase++) {
#pragma GCC unroll 1
            for (size_t face = 0; face < 4; face++) {
                size_t k_half = face / 2, column_half = face % 2;
                multiply_rows(&dst->bits[start + column_half * TTG_FACE_VALUES],
                              &left->pieces[phase / 2].values[start + k_half * TTG_FACE_VALUES],
                              &right->pieces[phase % 2].bits[face * TTG_FACE_VALUES], &anchors[column_half][2 * k_half],
                              phase, unit);
            }
        }
    }
}

void TUNED(ordinary_product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                             const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    FOR_MODE(unit, multiply_tiles(dst, left, right, unit));
}
