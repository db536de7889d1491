/* What the files of vector/ need from AVX2. */
#pragma once
#include <immintrin.h>

#include "chip/math/variant.h"

#define MM(name) _mm256_##name
#define MM_WHOLE(name) _mm256_##name##_si256
#define ANY_REGISTER "+x"

enum { LANES = 8 };

typedef __m256 floats;
typedef __m256i integers;

INLINE integers to_integers_down(floats v) { return _mm256_cvtps_epi32(_mm256_floor_ps(v)); }
INLINE integers to_integers_up(floats v) { return _mm256_cvtps_epi32(_mm256_ceil_ps(v)); }
INLINE bool all_zero(integers v) { return _mm256_testz_si256(v, v); }

/* A bit for each word that is zero. */
INLINE uint32_t zero_lanes(integers v)
{
    return (uint32_t)_mm256_movemask_ps((floats)_mm256_cmpeq_epi32(v, _mm256_setzero_si256()));
}

/* Zero wherever the test is. No test may be negative. */
INLINE floats zero_with(floats v, integers test) { return (floats)_mm256_sign_epi32((integers)v, test); }

INLINE integers load_signed_bytes(const uint8_t *bytes) { return _mm256_cvtepi8_epi32(_mm_loadu_si64(bytes)); }

/* Sixteen bytes from each of `first`, `first + step` and so on. */
INLINE floats load_pieces(const uint8_t *first, size_t step)
{
    return (floats)_mm256_loadu2_m128i((const void *)(first + step), (const void *)first);
}

/* A pack mixes its two operands, eight bytes at a time. This puts the first before the second. */
INLINE integers in_order(integers packed) { return _mm256_permute4x64_epi64(packed, 0xD8); }

/* Sixteen bfloat16 values to floats. */
INLINE void widen_face_row(floats *out, const void *halves)
{
    const integers crossed = in_order(_mm256_loadu_si256(halves));
    out[0] = (floats)_mm256_unpacklo_epi16(_mm256_setzero_si256(), crossed);
    out[1] = (floats)_mm256_unpackhi_epi16(_mm256_setzero_si256(), crossed);
}
