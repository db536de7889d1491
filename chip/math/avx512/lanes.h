/* What the files of vector/ need from AVX-512. avx2/lanes.h describes each name. */
#pragma once
#include <immintrin.h>

#include "chip/math/variant.h"

#define MM(name) _mm512_##name
#define MM_WHOLE(name) _mm512_##name##_si512
#define ANY_REGISTER "+v"

enum { LANES = 16 };

typedef __m512 floats;
typedef __m512i integers;

INLINE integers to_integers_down(floats v)
{
    return _mm512_cvt_roundps_epi32(v, _MM_FROUND_TO_NEG_INF | _MM_FROUND_NO_EXC);
}
INLINE integers to_integers_up(floats v)
{
    return _mm512_cvt_roundps_epi32(v, _MM_FROUND_TO_POS_INF | _MM_FROUND_NO_EXC);
}
INLINE uint32_t zero_lanes(integers v) { return _mm512_testn_epi32_mask(v, v); }
INLINE bool all_zero(integers v) { return _mm512_test_epi32_mask(v, v) == 0; }

INLINE floats zero_with(floats v, integers test) { return _mm512_maskz_mov_ps(_mm512_test_epi32_mask(test, test), v); }

INLINE integers load_signed_bytes(const uint8_t *bytes)
{
    return _mm512_cvtepi8_epi32(_mm_loadu_si128((const void *)bytes));
}

INLINE floats load_pieces(const uint8_t *first, size_t step)
{
    const __m256i low = _mm256_loadu2_m128i((const void *)(first + step), (const void *)first);
    const __m256i high = _mm256_loadu2_m128i((const void *)(first + 3 * step), (const void *)(first + 2 * step));
    return (floats)_mm512_inserti64x4(_mm512_castsi256_si512(low), high, 1);
}

INLINE integers in_order(integers packed)
{
    return _mm512_permutexvar_epi64(_mm512_setr_epi64(0, 2, 4, 6, 1, 3, 5, 7), packed);
}

INLINE void widen_face_row(floats *out, const void *halves)
{
    out[0] = (floats)_mm512_slli_epi32(_mm512_cvtepu16_epi32(_mm256_loadu_si256(halves)), 16);
}
