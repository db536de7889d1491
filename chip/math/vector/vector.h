/* LANES words at a time, seen as floats or as integers. MM names an intrinsic of that width. */
#pragma once
#ifdef TTG_VARIANT_AVX512
#include "chip/math/avx512/lanes.h"
#else
#include "chip/math/avx2/lanes.h"
#endif

/* Instrumenting the unrolled code would take the compiler over a minute. */
#ifdef __SANITIZE_ADDRESS__
#define UNROLLED _Pragma("GCC unroll 1")
#else
#define UNROLLED _Pragma("GCC unroll 64")
#endif

enum { ROW_VECTORS = TTG_FACE_SIDE / LANES };

/* From one vector of a tile's row to the next: the rest of the face's row, or the same row of the next face. */
enum { NEXT_VECTOR = ROW_VECTORS == 2 ? LANES : TTG_FACE_VALUES };

/* For comparisons, which give -1 or 0 in each place. */
typedef int16_t signed_halves __attribute__((vector_size(sizeof(integers))));
typedef int32_t signed_words __attribute__((vector_size(sizeof(integers))));

INLINE integers as_words(floats v) { return (integers)v; }
INLINE floats as_floats(integers v) { return (floats)v; }
INLINE integers load_loose(const void *l1) { return MM_WHOLE(loadu)(l1); }
INLINE void store_loose(void *l1, integers v) { MM_WHOLE(storeu)(l1, v); }
INLINE floats load(const uint32_t *words) { return as_floats(load_loose(words)); }
INLINE void store(uint32_t *words, floats v) { store_loose(words, as_words(v)); }
INLINE floats splat(float value) { return MM(set1_ps)(value); }
INLINE floats splat_bits(uint32_t word) { return as_floats(MM(set1_epi32)((int32_t)word)); }

/* Makes a value that is used twice be loaded once. The compiler would load it for each use, and loads are scarce. */
INLINE floats in_register(floats v)
{
    __asm__("" : ANY_REGISTER(v));
    return v;
}

INLINE floats keep(floats v, uint32_t mask) { return MM(and_ps)(v, splat_bits(mask)); }

/* Sixteen values of a Float32 or bfloat16 tile in L1, from position `at` on. */
INLINE void load_face_row(floats out[ROW_VECTORS], const void *tile, size_t at, bool wide)
{
    if (wide)
        for (size_t i = 0; i < ROW_VECTORS; i++)
            out[i] = as_floats(load_loose((const ttg_loose32 *)tile + at + i * LANES));
    else
        widen_face_row(out, (const ttg_loose16 *)tile + at);
}

/* Four neighbouring words of each of LANES rows, as one vector for each column. */
INLINE void load_columns(floats columns[4], const void *first, size_t row_bytes)
{
    floats rows[4];
    UNROLLED
    for (size_t i = 0; i < 4; i++)
        rows[i] = load_pieces((const uint8_t *)first + i * row_bytes, 4 * row_bytes);
    const floats low01 = MM(unpacklo_ps)(rows[0], rows[1]), high01 = MM(unpackhi_ps)(rows[0], rows[1]);
    const floats low23 = MM(unpacklo_ps)(rows[2], rows[3]), high23 = MM(unpackhi_ps)(rows[2], rows[3]);
    columns[0] = MM(shuffle_ps)(low01, low23, 0x44);
    columns[1] = MM(shuffle_ps)(low01, low23, 0xEE);
    columns[2] = MM(shuffle_ps)(high01, high23, 0x44);
    columns[3] = MM(shuffle_ps)(high01, high23, 0xEE);
}

/* 2^exponent */
INLINE uint32_t power_bits(int32_t exponent) { return (uint32_t)(exponent + 127) << 23; }
INLINE floats power(int32_t exponent) { return splat_bits(power_bits(exponent)); }

/* Integer operations on floats, which run on more ports and sooner than the float ones. */
INLINE floats add_bits(floats v, int32_t bits) { return as_floats(MM(add_epi32)(as_words(v), MM(set1_epi32)(bits))); }
INLINE floats max_positive(floats a, floats b) { return as_floats(MM(max_epi32)(as_words(a), as_words(b))); }
INLINE floats round_to_bf16(floats v) { return keep(add_bits(v, 0x8000), TTG_BF16_MASK); }

/* Adds one column of a left face, times one row of a right tile, to `rows` rows of two vectors of sums. */
INLINE void multiply_add_rows(floats *sums, size_t rows, const float *left_column, const uint32_t *right_row)
{
    floats halves[] = {in_register(load(right_row)), in_register(load(right_row + NEXT_VECTOR))};
    UNROLLED
    for (size_t i = 0; i < rows * 2; i++)
        sums[i] = MM(fmadd_ps)(splat(left_column[i / 2 * TTG_FACE_SIDE]), halves[i % 2], sums[i]);
}

INLINE size_t place_of_sum(size_t i) { return i / 2 * TTG_FACE_SIDE + i % 2 * NEXT_VECTOR; }

/* The least non-zero and the greatest magnitude seen, with the sign shifted out. */
struct range {
    integers least_less_one;
    integers greatest;
};

INLINE struct range empty_range(void) { return (struct range){MM(set1_epi32)(-1), MM_WHOLE(setzero)()}; }

INLINE void widen(struct range *range, floats v)
{
    integers magnitude = MM(add_epi32)(as_words(v), as_words(v));
    range->least_less_one = MM(min_epu32)(range->least_less_one, MM(add_epi32)(magnitude, MM(set1_epi32)(-1)));
    range->greatest = MM(max_epu32)(range->greatest, magnitude);
}

/* Whether every value was zero or had an exponent from `lowest` to `highest`. */
INLINE bool within(struct range range, int32_t lowest, int32_t highest)
{
    integers least = MM(set1_epi32)((int32_t)(power_bits(lowest) * 2 - 1));
    integers greatest = MM(set1_epi32)((int32_t)(power_bits(highest + 1) * 2 - 1));
    return all_zero((MM(min_epu32)(range.least_less_one, least) ^ least) |
                    (MM(max_epu32)(range.greatest, greatest) ^ greatest));
}

INLINE struct range range_of(const uint32_t *words, size_t count)
{
    struct range range = empty_range();
#pragma GCC unroll 4
    for (size_t i = 0; i < count; i += LANES)
        widen(&range, load(words + i));
    return range;
}
