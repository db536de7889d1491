/* Eight words at a time, seen as floats or as integers. */
#pragma once
#include <immintrin.h>

#include "chip/math/variant.h"

#define INLINE static inline __attribute__((always_inline))

/* Instrumenting the unrolled code would take the compiler over a minute. */
#ifdef __SANITIZE_ADDRESS__
#define UNROLLED _Pragma("GCC unroll 1")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif

enum { LANES = 8 };

INLINE __m256i as_words(__m256 v) { return _mm256_castps_si256(v); }
INLINE __m256 as_floats(__m256i v) { return _mm256_castsi256_ps(v); }
INLINE __m256 load(const uint32_t *words) { return as_floats(_mm256_loadu_si256((const __m256i *)words)); }
INLINE void store(uint32_t *words, __m256 v) { _mm256_storeu_si256((__m256i *)words, as_words(v)); }
INLINE __m256 splat(float value) { return _mm256_set1_ps(value); }
INLINE __m256 splat_bits(uint32_t word) { return as_floats(_mm256_set1_epi32((int32_t)word)); }

/* Makes a value that is used twice be loaded once. The compiler would load it for each use, and loads are scarce. */
INLINE __m256 in_register(__m256 v)
{
    __asm__("" : "+x"(v));
    return v;
}

INLINE __m256 keep(__m256 v, uint32_t mask) { return _mm256_and_ps(v, splat_bits(mask)); }

INLINE __m256i load_loose(const void *l1) { return _mm256_loadu_si256(l1); }

/* Sixteen bfloat16 values to floats, in order. */
INLINE void widen_halves(__m256 out[2], __m256i halves)
{
    const __m256i crossed = _mm256_permute4x64_epi64(halves, 0xD8);
    out[0] = as_floats(_mm256_unpacklo_epi16(_mm256_setzero_si256(), crossed));
    out[1] = as_floats(_mm256_unpackhi_epi16(_mm256_setzero_si256(), crossed));
}

/* Sixteen values of a Float32 or bfloat16 tile in L1, from position `at` on. */
INLINE void load_face_row(__m256 out[2], const void *tile, size_t at, bool wide)
{
    if (wide) {
        out[0] = as_floats(load_loose((const ttg_loose32 *)tile + at));
        out[1] = as_floats(load_loose((const ttg_loose32 *)tile + at + LANES));
    } else {
        widen_halves(out, load_loose((const ttg_loose16 *)tile + at));
    }
}

/* Four neighbouring words of each of eight rows, as one vector for each column. */
INLINE void load_columns(__m256 columns[4], const void *first, size_t row_bytes)
{
    __m256 rows[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++) {
        const uint8_t *upper = (const uint8_t *)first + i * row_bytes;
        rows[i] = as_floats(_mm256_loadu2_m128i((const void *)(upper + 4 * row_bytes), (const void *)upper));
    }
    const __m256 low01 = _mm256_unpacklo_ps(rows[0], rows[1]), high01 = _mm256_unpackhi_ps(rows[0], rows[1]);
    const __m256 low23 = _mm256_unpacklo_ps(rows[2], rows[3]), high23 = _mm256_unpackhi_ps(rows[2], rows[3]);
    columns[0] = _mm256_shuffle_ps(low01, low23, 0x44);
    columns[1] = _mm256_shuffle_ps(low01, low23, 0xEE);
    columns[2] = _mm256_shuffle_ps(high01, high23, 0x44);
    columns[3] = _mm256_shuffle_ps(high01, high23, 0xEE);
}

/* 2^exponent */
INLINE uint32_t power_bits(int32_t exponent) { return (uint32_t)(exponent + 127) << 23; }
INLINE __m256 power(int32_t exponent) { return splat_bits(power_bits(exponent)); }

/* Integer operations on floats, which run on more ports and sooner than the float ones. */
INLINE __m256 add_bits(__m256 v, int32_t bits)
{
    return as_floats(_mm256_add_epi32(as_words(v), _mm256_set1_epi32(bits)));
}
INLINE __m256 max_positive(__m256 a, __m256 b) { return as_floats(_mm256_max_epi32(as_words(a), as_words(b))); }
INLINE __m256 round_to_bf16(__m256 v) { return keep(add_bits(v, 0x8000), TTG_BF16_MASK); }

/* Adds one column of a left face, times one row of a right face, to `rows` rows of 16 sums. */
INLINE void multiply_add_rows(__m256 *sums, size_t rows, const float *left_column, const uint32_t *right_row)
{
    __m256 halves[] = {in_register(load(right_row)), in_register(load(right_row + LANES))};
    UNROLLED
    for (size_t i = 0; i < rows * 2; i++)
        sums[i] = _mm256_fmadd_ps(splat(left_column[i / 2 * TTG_FACE_SIDE]), halves[i % 2], sums[i]);
}

/* The least non-zero and the greatest magnitude seen, with the sign shifted out. */
struct range {
    __m256i least_less_one;
    __m256i greatest;
};

INLINE struct range empty_range(void) { return (struct range){_mm256_set1_epi32(-1), _mm256_setzero_si256()}; }

INLINE void widen(struct range *range, __m256 v)
{
    __m256i magnitude = _mm256_add_epi32(as_words(v), as_words(v));
    range->least_less_one = _mm256_min_epu32(range->least_less_one, _mm256_add_epi32(magnitude, _mm256_set1_epi32(-1)));
    range->greatest = _mm256_max_epu32(range->greatest, magnitude);
}

/* Whether every value was zero or had an exponent from `lowest` to `highest`. */
INLINE bool within(struct range range, int32_t lowest, int32_t highest)
{
    __m256i least = _mm256_set1_epi32((int32_t)(power_bits(lowest) * 2 - 1));
    __m256i greatest = _mm256_set1_epi32((int32_t)(power_bits(highest + 1) * 2 - 1));
    __m256i above = _mm256_cmpeq_epi32(_mm256_min_epu32(range.least_less_one, least), least);
    __m256i below = _mm256_cmpeq_epi32(_mm256_max_epu32(range.greatest, greatest), greatest);
    return _mm256_movemask_epi8(_mm256_and_si256(above, below)) == -1;
}

INLINE struct range range_of(const uint32_t *words, size_t count)
{
    struct range range = empty_range();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += LANES)
        widen(&range, load(words + i));
    return range;
}
