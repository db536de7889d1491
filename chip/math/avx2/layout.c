/* Conversions and rearrangements for which compilers do not find good shuffles. */
#include "chip/math/avx2/vector.h"

void TUNED(transpose_face)(uint32_t *restrict out, const uint32_t *restrict face)
{
    for (size_t row = 0; row < TTG_FACE_SIDE; row += LANES) {
        for (size_t column = 0; column < TTG_FACE_SIDE; column += 4) {
            __m256 columns[4];
            load_columns(columns, face + row * TTG_FACE_SIDE + column, sizeof *face * TTG_FACE_SIDE);
            UNROLLED
            for (size_t i = 0; i < 4; i++)
                store(out + (column + i) * TTG_FACE_SIDE + row, columns[i]);
        }
    }
}

void TUNED(unpack_codes)(uint32_t *restrict words, const uint8_t *exponents, const uint8_t *codes)
{
    for (size_t row = 0; row < TTG_FACE_ROWS; row++) {
        int32_t scale = (exponents[row] - 133) * (1 << 23);
        UNROLLED
        for (size_t half = 0; half < 2; half++, words += LANES, codes += LANES) {
            __m256 code = as_floats(_mm256_cvtepi8_epi32(_mm_loadu_si64(codes)));
            __m256i magnitude = as_words(keep(code, 127));
            __m256 word = keep(add_bits(_mm256_cvtepi32_ps(magnitude), scale), ~TTG_SIGN);
            /* A sign that has been extended fills the exponent field too. */
            __m256 is_zero = as_floats(_mm256_cmpeq_epi32(magnitude, _mm256_setzero_si256()));
            store(words, _mm256_or_ps(_mm256_blendv_ps(word, keep(code, TTG_EXPONENT), is_zero), keep(code, TTG_SIGN)));
        }
    }
}

void TUNED(pack_bf16)(void *restrict l1, const struct ttg_tile *restrict dst)
{
    const __m256i sign = _mm256_set1_epi16(INT16_MIN);
    for (size_t i = 0; i < TTG_TILE_VALUES; i += 2 * LANES) {
        __m256 first = load(&dst->bits[i]), second = load(&dst->bits[i + LANES]);
        __m256i signs = _mm256_and_si256(_mm256_packs_epi32(as_words(first), as_words(second)), sign);
        __m256i magnitudes =
            _mm256_packus_epi32(_mm256_srli_epi32(as_words(add_bits(keep(first, ~TTG_SIGN), 0x8000)), 16),
                                _mm256_srli_epi32(as_words(add_bits(keep(second, ~TTG_SIGN), 0x8000)), 16));
        magnitudes = _mm256_min_epu16(magnitudes, _mm256_set1_epi16(TTG_EXPONENT >> 16));
        __m256i normal = _mm256_cmpgt_epi16(magnitudes, _mm256_set1_epi16(0x7F));
        __m256i halves = _mm256_and_si256(_mm256_or_si256(magnitudes, signs), normal);
        _mm256_storeu_si256((__m256i *)((ttg_loose16 *)l1 + i), _mm256_permute4x64_epi64(halves, 0xD8));
    }
}

/* Rounds two vectors of sums to the nearest bfloat16, ties to even. */
INLINE __m256i narrow_sums(const __m256 sums[2])
{
    __m256i halves[2];
    for (size_t i = 0; i < 2; i++) {
        const __m256i odd = as_words(keep(as_floats(_mm256_srli_epi32(as_words(sums[i]), 16)), 1));
        halves[i] = _mm256_srli_epi32(_mm256_add_epi32(as_words(add_bits(sums[i], 0x7FFF)), odd), 16);
    }
    return _mm256_packus_epi32(halves[0], halves[1]);
}

/* Matmul does this for every block of K, so a run with special values is left to the general code. They all show in
 * the sum: it is infinite, a NaN, minus zero or below 2^-100. Any other is too large for a denormal to have changed it.
 */
void TUNED(add_bf16)(void *restrict l1, const uint32_t *restrict words, size_t count)
{
    enum { ROWS = 4, RUN = ROWS * TTG_FACE_SIDE, LEAST = (127 - 100) << 7, INFINITE = TTG_EXPONENT >> 16 };
    const __m256i zero = _mm256_setzero_si256();
    ttg_loose16 *halves = l1;
    for (; count > 0; count -= RUN, halves += RUN, words += RUN) {
        __m256i rows[ROWS], farthest = zero;
        UNROLLED
        for (size_t row = 0; row < ROWS; row++) {
            __m256 sums[2];
            widen_halves(sums, load_loose(halves + row * TTG_FACE_SIDE));
            for (size_t i = 0; i < 2; i++)
                sums[i] += load(words + row * TTG_FACE_SIDE + i * LANES);
            rows[row] = narrow_sums(sums);
            const __m256i magnitude = _mm256_and_si256(rows[row], _mm256_set1_epi16(INT16_MAX));
            const __m256i above_least = _mm256_sub_epi16(magnitude, _mm256_set1_epi16(LEAST));
            farthest =
                _mm256_max_epu16(farthest, _mm256_andnot_si256(_mm256_cmpeq_epi16(rows[row], zero), above_least));
        }
        const __m256i excess = _mm256_subs_epu16(farthest, _mm256_set1_epi16(INFINITE - 1 - LEAST));
        if (!_mm256_testz_si256(excess, excess)) {
            VARIANT(add_bf16)(halves, words, RUN);
            continue;
        }
        UNROLLED
        for (size_t row = 0; row < ROWS; row++)
            _mm256_storeu_si256((__m256i *)(halves + row * TTG_FACE_SIDE), _mm256_permute4x64_epi64(rows[row], 0xD8));
    }
}
