/* The exact tile product. An ordinary operand is prepared as its two pieces, in face order, and its exponents as
 * signed bytes. Any other stays whole and takes the general code. */
#include "chip/math/avx2/accumulate.h"

enum { GROUP_LANES = 8, GROUPS = 4, ROW_VECTORS = 4, BLOCK_ROWS = 2 };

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

/* For each group of lanes, the anchors of the outputs in BLOCK_ROWS rows. */
struct anchors {
    __m256 at[GROUPS][BLOCK_ROWS][ROW_VECTORS];
};

INLINE void store_anchors(__m256 *out, __m256i exponents)
{
    __m256i fields = _mm256_add_epi8(exponents, _mm256_set1_epi8((char)(127 + ANCHOR_EXPONENT)));
    __m256i half = _mm256_set1_epi8((char)0x80);
    __m256i left = _mm256_srli_epi16(_mm256_unpacklo_epi8(half, fields), 1);
    __m256i right = _mm256_srli_epi16(_mm256_unpackhi_epi8(half, fields), 1);
    out[0] = as_floats(left);
    out[1] = as_floats(_mm256_slli_epi32(left, 16));
    out[2] = as_floats(right);
    out[3] = as_floats(_mm256_slli_epi32(right, 16));
}

INLINE void find_anchors(struct anchors *anchors, const uint32_t *left_rows, const uint32_t *right_exponents)
{
    UNROLLED
    for (uint32_t group = 0; group < GROUPS; group++) {
        __m256i largest[BLOCK_ROWS] = {_mm256_set1_epi8(EMPTY_GROUP), _mm256_set1_epi8(EMPTY_GROUP)};
        UNROLLED
        for (uint32_t k = group * GROUP_LANES; k < (group + 1) * GROUP_LANES; k++) {
            __m256i a = as_words(load(right_exponents + k * LANES));
            UNROLLED
            for (uint32_t r = 0; r < BLOCK_ROWS; r++) {
                __m256i b = as_words(splat_bits(left_rows[ttg_tile_position(r, k)]));
                largest[r] = _mm256_max_epi8(largest[r], _mm256_adds_epi8(a, b));
            }
        }
        UNROLLED
        for (uint32_t r = 0; r < BLOCK_ROWS; r++)
            store_anchors(anchors->at[group][r], largest[r]);
    }
}

/* One phase of two rows of a SrcB face by a SrcA face: eight independent chains of multiply-adds. `anchors` points at
 * the first of the two groups, and `vector` is where the face's columns start in it. */
INLINE void multiply_rows(uint32_t *dst, const float *b, const uint32_t *a, __m256 (*anchors)[BLOCK_ROWS][ROW_VECTORS],
                          size_t vector, uint32_t phase, struct ttg_unit unit)
{
    __m256 sums[2][BLOCK_ROWS * 2];
    UNROLLED
    for (size_t i = 0; i < BLOCK_ROWS * 2; i++) {
        sums[0][i] = anchors[0][i / 2][vector + i % 2];
        sums[1][i] = anchors[1][i / 2][vector + i % 2];
    }
    UNROLLED
    for (size_t step = 0; step < TTG_FACE_SIDE; step++) {
        size_t group = step % 2, k = group * GROUP_LANES + step / 2;
        UNROLLED
        for (size_t i = 0; i < BLOCK_ROWS * 2; i++)
            sums[group][i] = _mm256_fmadd_ps(splat(b[i / 2 * TTG_FACE_SIDE + k]),
                                             load(a + k * TTG_FACE_SIDE + i % 2 * LANES), sums[group][i]);
    }
    /* Loading the anchors again is cheaper than the spills that keeping them would cause. */
    __asm__ volatile("" ::: "memory");
    UNROLLED
    for (size_t i = 0; i < BLOCK_ROWS * 2; i++) {
        __m256 first = anchors[0][i / 2][vector + i % 2], second = anchors[1][i / 2][vector + i % 2];
        struct group groups[] = {{sums[0][i] - first, first}, {sums[1][i] - second, second}};
        store(dst + i * LANES, add_to_dst(load(dst + i * LANES), groups, 2, phase, unit));
    }
}

INLINE void ordinary_product(struct ttg_tile *dst, const struct ttg_matmul_operand *left,
                             const struct ttg_matmul_operand *right, struct ttg_unit unit)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row += BLOCK_ROWS) {
        size_t start = ttg_tile_position(row, 0);
        struct anchors anchors;
        find_anchors(&anchors, &left->exponents.bits[start], right->exponents.bits);
        UNROLLED
        for (uint32_t phase = 0; phase < unit.phases; phase++) {
#pragma GCC unroll 1
            for (size_t face = 0; face < 4; face++)
                multiply_rows(&dst->bits[start + face % 2 * TTG_FACE_VALUES],
                              &left->pieces[phase / 2].values[start + face / 2 * TTG_FACE_VALUES],
                              &right->pieces[phase % 2].bits[face * TTG_FACE_VALUES], &anchors.at[face / 2 * 2],
                              face % 2 * 2, phase, unit);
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
