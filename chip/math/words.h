/* The fields of a binary32 word and the layout of block formats. Nothing here branches, so loops over it vectorize. */
#pragma once
#include <stddef.h>
#include <stdint.h>

#include "chip/convert.h"
#include "chip/format.h"

#define TTG_SIGN 0x80000000U
#define TTG_EXPONENT 0x7F800000U /* also the pattern of infinity */
#define TTG_BF16_MASK 0xFFFF0000U
#define TTG_TF32_MASK 0xFFFFE000U
#define TTG_FP16_REBIAS 112U /* from the exponent field of a Float16 to that of a word */

/* What the multiplier sees of each operand: its high piece, and its high and low pieces together. */
#define TTG_A_HIGH_MASK 0xFFF80000U
#define TTG_A_WHOLE_MASK 0xFFFFC000U
#define TTG_B_HIGH_MASK 0xFFFE0000U
#define TTG_B_WHOLE_MASK TTG_TF32_MASK

/* A tile has this many rows of 16 values, and a block format starts with one exponent byte for each. */
enum { TTG_FACE_ROWS = TTG_TILE_VALUES / TTG_FACE_SIDE };

/* For memory of any alignment and any declared type. */
typedef uint32_t ttg_loose32 __attribute__((aligned(1), may_alias));
typedef uint16_t ttg_loose16 __attribute__((aligned(1), may_alias));

static inline int32_t ttg_min(int32_t a, int32_t b) { return a < b ? a : b; }
static inline int32_t ttg_max(int32_t a, int32_t b) { return a > b ? a : b; }

static inline int32_t ttg_exponent(uint32_t word) { return (int32_t)(word >> 23 & 255); }

/* All 24 bits, or 0 for a zero or a denormal. */
static inline int32_t ttg_significand(uint32_t word)
{
    return word & TTG_EXPONENT ? (int32_t)((word & 0x7FFFFF) | 0x800000) : 0;
}

/* value / 2^shift to the nearest integer, ties upwards, for |value| < 2^30 and any shift >= 0. */
static inline int32_t ttg_shift_rounding(int32_t value, int32_t shift)
{
    return ((value * 2 >> ttg_min(shift, 31)) + 1) >> 1;
}

static inline uint32_t ttg_nan_to_infinity(uint32_t word)
{
    return (word & TTG_SIGN) | (uint32_t)ttg_min((int32_t)(word & ~TTG_SIGN), TTG_EXPONENT);
}

/* Registers hold a Float16 as a word of the same value. Its highest exponent is an ordinary one, and it has no
 * denormals. Cutting truncates and saturates. */
#define TTG_FP16_LEAST ((TTG_FP16_REBIAS + 1) << 23)
#define TTG_FP16_MOST ((TTG_FP16_REBIAS << 23) + (0x7FFFU << 13))

static inline uint32_t ttg_cut_to_fp16(uint32_t word)
{
    const uint32_t magnitude = word & ~TTG_SIGN & TTG_TF32_MASK;
    return (word & TTG_SIGN) | (magnitude < TTG_FP16_LEAST ? 0 : magnitude > TTG_FP16_MOST ? TTG_FP16_MOST : magnitude);
}

/* A denormal keeps its fraction, and so is one as a word too. */
static inline uint32_t ttg_word_of_fp16(uint32_t half)
{
    return (half & 0x8000) << 16 | (((half & 0x7FFF) << 13) + (half & 0x7C00 ? TTG_FP16_REBIAS << 23 : 0));
}

/* Truncates and saturates. The exponent just below the least gives a denormal with the word's fraction. */
static inline uint16_t ttg_fp16_of_word(uint32_t word)
{
    const int32_t magnitude = (int32_t)((word & ~TTG_SIGN) >> 13) - (int32_t)(TTG_FP16_REBIAS << 10);
    return (uint16_t)((word >> 16 & 0x8000) | (uint32_t)ttg_min(ttg_max(magnitude, 0), 0x7FFF));
}

/* Fp8_e4m3 reaches the registers as Float16. It has no denormals there, and its NaN is the largest value below 512. */
static inline uint32_t ttg_fp16_of_fp8(uint32_t code)
{
    const uint32_t magnitude = (code & 127) << 7 | ((code & 127) == 127 ? 127 : 0);
    return (code & 128) << 8 | (code & 0x78 ? magnitude + (8 << 10) : 0);
}

/* Truncates and saturates. */
static inline uint8_t ttg_fp8_of_fp16(uint32_t half)
{
    const int32_t magnitude = (int32_t)((half & 0x7FFF) >> 7) - (8 << 3);
    return (uint8_t)((half >> 8 & 128) | (magnitude < 8 ? 0 : (uint32_t)ttg_min(magnitude, 127)));
}

static inline int32_t ttg_from_sign_magnitude(uint32_t word)
{
    return word & TTG_SIGN ? -(int32_t)(word & ~TTG_SIGN) : (int32_t)word;
}

/* Onto a word of sign and magnitude. */
static inline uint32_t ttg_add_saturating(uint32_t word, int32_t addend)
{
    const int64_t sum = (int64_t)ttg_from_sign_magnitude(word) + addend, magnitude = sum < 0 ? -sum : sum;
    return (sum < 0 ? TTG_SIGN : 0) | (uint32_t)(magnitude > INT32_MAX ? INT32_MAX : magnitude);
}

/* DST keeps the fields of a bfloat16 in another order: sign, fraction, exponent. A UInt16 lies there as it is, so each
 * looks shuffled to a reader of the other. These go between such a cell and the upper half of a word. */
static inline uint32_t ttg_word_of_cell(uint32_t cell)
{
    return (cell & 0x8000) << 16 | (cell & 0xFF) << 23 | (cell & 0x7F00) << 8;
}

static inline uint32_t ttg_cell_of_word(uint32_t word)
{
    return (word >> 16 & 0x8000) | (word >> 23 & 0xFF) | (word >> 8 & 0x7F00);
}

static inline uint32_t ttg_block_magnitude_bits(enum ttg_format format) { return format == TTG_BFLOAT8_B ? 7 : 3; }

/* The unsigned word for a Bfp8_b code of non-zero magnitude. An exponent below 0 wraps. */
static inline uint32_t ttg_block_magnitude(uint32_t code, uint32_t shared_exponent)
{
    return (ttg_float_bits((float)(int32_t)(code & 127)) + ((shared_exponent - 133) << 23)) & ~TTG_SIGN;
}

/* Writes the exponent bytes of a block tile, and repeats each in `shared` for the values that it serves. */
static inline void ttg_share_exponents(uint8_t *restrict tile, int32_t *restrict shared, const uint32_t *restrict words)
{
    for (size_t row = 0; row < TTG_FACE_ROWS; row++) {
        int32_t largest = 0;
#pragma GCC unroll 1 /* unrolled, it is no longer seen as a reduction */
        for (size_t i = 0; i < TTG_FACE_SIDE; i++)
            largest = ttg_max(largest, ttg_exponent(words[row * TTG_FACE_SIDE + i]));
        tile[row] = (uint8_t)largest;
        for (size_t i = 0; i < TTG_FACE_SIDE; i++)
            shared[row * TTG_FACE_SIDE + i] = largest;
    }
}

/* Takes one code of the format's own width for each value. */
static inline void ttg_store_block_codes(enum ttg_format format, uint8_t *restrict tile, const uint8_t *restrict codes)
{
    if (format == TTG_BFLOAT8_B) {
        memcpy(tile + TTG_FACE_ROWS, codes, TTG_TILE_VALUES);
        return;
    }
    for (size_t i = 0; i < TTG_TILE_VALUES / 2; i++)
        tile[TTG_FACE_ROWS + i] = (uint8_t)(codes[2 * i] | codes[2 * i + 1] << 4);
}

/* Returns one Bfp8_b code for each value. Bfp4_b codes are widened into `spare`. */
static inline const uint8_t *ttg_load_block_codes(enum ttg_format format, const uint8_t *restrict tile,
                                                  uint8_t *restrict spare)
{
    if (format == TTG_BFLOAT8_B)
        return tile + TTG_FACE_ROWS;
    for (size_t i = 0; i < TTG_TILE_VALUES / 2; i++) {
        spare[2 * i] = (uint8_t)(tile[TTG_FACE_ROWS + i] << 4);
        spare[2 * i + 1] = tile[TTG_FACE_ROWS + i] & 0xF0;
    }
    return spare;
}
