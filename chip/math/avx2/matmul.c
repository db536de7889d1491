/* The exact tile product. An ordinary operand is prepared as its two pieces, in face order, and its exponents as
 * signed bytes. Any other stays whole and takes the general code. */
#include "chip/math/avx2/accumulate.h"

enum { GROUPS = 4, BLOCK_ROWS = 4, BLOCK_VECTORS = 2 * BLOCK_ROWS };

/* Each exponent fills a word, four times over, because a word is the least that a load alone can broadcast. */
void TUNED(prepare_left)(struct ttg_matmul_operand *operand, uint32_t phases)
{
    uint32_t *words = operand->pieces[0].bits;
    operand->ordinary = ordinary_operands(range_of(words, TTG_TILE_VALUES));
    if (!operand->ordinary)
        return;
    const __m256i top_bytes =
        _mm256_broadcastsi128_si256(_mm_setr_epi32(0x03030303, 0x07070707, 0x0B0B0B0B, 0x0F0F0F0F));
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        __m256 b = load(words + i);
        __m256i fields = _mm256_shuffle_epi8(_mm256_add_epi32(as_words(b), as_words(b)), top_bytes);
        store(&operand->exponents.bits[i], as_floats(_mm256_sub_epi8(fields, _mm256_set1_epi8(127))));
        store(words + i, b_piece(b, false));
        if (phases > 2)
            store(&operand->pieces[1].bits[i], b_piece(b, true));
    }
}

/* The unbiased exponents of a row of 16 values, columns 0-7 in the upper halves of the words and 8-15 in the lower. */
INLINE __m256i interleaved_exponents(const uint32_t *row)
{
    __m256i halves = _mm256_blend_epi16(as_words(load(row)), _mm256_srli_epi32(as_words(load(row + LANES)), 16), 0x55);
    return _mm256_sub_epi16(_mm256_srli_epi16(_mm256_add_epi16(halves, halves), 8), _mm256_set1_epi16(127));
}

/* The 32 exponents of a row fill one vector, in the order that find_anchors undoes. */
void TUNED(prepare_right)(struct ttg_matmul_operand *operand, uint32_t phases)
{
    uint32_t *words = operand->pieces[0].bits;
    operand->ordinary = ordinary_operands(range_of(words, TTG_TILE_VALUES));
    if (!operand->ordinary)
        return;
    for (uint32_t k = 0; k < TTG_TILE_SIDE; k++) {
        const uint32_t *row = words + ttg_tile_position(k, 0);
        __m256i bytes = _mm256_packs_epi16(interleaved_exponents(row), interleaved_exponents(row + TTG_FACE_VALUES));
        store(&operand->exponents.bits[k * LANES], as_floats(bytes));
    }
    for (size_t i = 0; i < TTG_TILE_VALUES; i += LANES) {
        __m256 a = load(words + i);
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
        __m256 value = keep(load(&operand->pieces[0].bits[i]), TTG_BF16_MASK);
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
    VARIANT(product)
    (dst, whole(left, false, unit.phases, &spares[0]), whole(right, true, unit.phases, &spares[1]), unit);
}

/* The anchors of one group of lanes, for the outputs of BLOCK_ROWS rows of a face. */
struct anchors {
    __m256 at[BLOCK_VECTORS];
};

/* Takes 16 pairs of bytes: 0x80, which gives the anchor's 1.5, under an exponent field. */
INLINE void store_anchors(__m256 *row, __m256i pairs)
{
    __m256i halves = _mm256_srli_epi16(pairs, 1);
    row[0] = as_floats(halves);
    row[1] = as_floats(_mm256_slli_epi32(halves, 16));
}

/* Finds the largest exponent among eight products, for 32 columns at a time. */
INLINE void find_anchors(struct anchors *left_face, struct anchors *right_face, const uint32_t *b, const uint32_t *a)
{
    __m256i largest[BLOCK_ROWS];
    UNROLLED
    for (size_t r = 0; r < BLOCK_ROWS; r++)
        largest[r] = _mm256_set1_epi8(EMPTY_GROUP);
    UNROLLED
    for (size_t k = 0; k < GROUP_LANES; k++) {
        __m256i columns = as_words(in_register(load(a + k * LANES)));
        UNROLLED
        for (size_t r = 0; r < BLOCK_ROWS; r++) {
            __m256i sums = _mm256_adds_epi8(columns, as_words(splat_bits(b[r * TTG_FACE_SIDE + k])));
            largest[r] = as_words(in_register(as_floats(_mm256_max_epi8(largest[r], sums))));
        }
    }
    const __m256i half = _mm256_set1_epi8((char)0x80);
    UNROLLED
    for (size_t r = 0; r < BLOCK_ROWS; r++) {
        __m256i fields = _mm256_add_epi8(largest[r], _mm256_set1_epi8((char)(127 + ANCHOR_EXPONENT)));
        store_anchors(&left_face->at[2 * r], _mm256_unpacklo_epi8(half, fields));
        store_anchors(&right_face->at[2 * r], _mm256_unpackhi_epi8(half, fields));
    }
}

/* Eight independent chains of multiply-adds, each of which rounds its product onto the anchor's grid. The loop is
 * only partly unrolled: longer code falls out of the micro-op cache when the core is shared. */
INLINE void sum_group(__m256 *sums, const struct anchors *anchors, const float *b, const uint32_t *a)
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
    __m256 sums[BLOCK_VECTORS], first_sums[BLOCK_VECTORS];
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
        __m256 first = in_register(anchors[0].at[i]), second = in_register(anchors[1].at[i]);
        struct group groups[] = {{first_sums[i] - first, first}, {sums[i] - second, second}};
        store(dst + i * LANES, add_to_dst(in_register(load(dst + i * LANES)), groups, 2, phase, unit));
    }
}

INLINE void ordinary_product(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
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

void TUNED(product)(struct ttg_tile *dst, const struct ttg_matmul_operand *left, const struct ttg_matmul_operand *right,
                    struct ttg_unit unit)
{
    if (left->ordinary && right->ordinary && ordinary_dst(range_of(dst->bits, TTG_TILE_VALUES)))
        FOR_MODE(unit, ordinary_product(dst, left, right, unit));
    else
        general_product(dst, left, right, unit);
}
