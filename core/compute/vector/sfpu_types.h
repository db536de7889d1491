/* The types of ttk/sfpu_list.h: what an operand is, how it is loaded from a word, and how the result is stored.
 * Operands are wider than their words, so that formulas neither overflow nor round. */
#pragma once
#include "chip/sfpu/lane.h"

#define TTG_OPERAND_FLOAT double
#define TTG_LOAD_FLOAT(word) ttg_lane_load(word)
#define TTG_STORE_FLOAT(result) ttg_lane_store((float)(result), TTG_DST_FLOAT32)

#define TTG_OPERAND_INT int64_t
#define TTG_LOAD_INT(word) ((int32_t)(word))
#define TTG_STORE_INT(result) ((uint32_t)(int64_t)(result))

#define TTG_OPERAND_UINT uint64_t
#define TTG_LOAD_UINT(word) (word)
#define TTG_STORE_UINT TTG_STORE_INT

#define TTG_OPERAND_UINT16 uint64_t
#define TTG_LOAD_UINT16(word) ((uint16_t)(word))
#define TTG_STORE_UINT16(result) ((uint16_t)(result))

#define TTG_OPERAND_FLOAT_TO_INT TTG_OPERAND_FLOAT
#define TTG_LOAD_FLOAT_TO_INT TTG_LOAD_FLOAT
#define TTG_STORE_FLOAT_TO_INT TTG_STORE_INT

#define TTG_OPERAND_INT_TO_FLOAT TTG_OPERAND_INT
#define TTG_LOAD_INT_TO_FLOAT TTG_LOAD_INT
#define TTG_STORE_INT_TO_FLOAT TTG_STORE_FLOAT

/* The bits of floats, for a formula that follows the chip's own steps. */
#define TTG_OPERAND_BITS uint32_t
#define TTG_LOAD_BITS(word) (word)
#define TTG_STORE_BITS(result) ttg_lane_flush(result)

/* Floats that are only moved, or compared with +0. A denormal or -0 stays what it is. */
#define TTG_OPERAND_RAW uint32_t
#define TTG_LOAD_RAW(word) (word)
#define TTG_STORE_RAW(result) (result)

/* What a 16-bit DST does to the result. */
enum ttg_narrowing { TTG_KEPT, TTG_ROUNDED, TTG_TRUNCATED };
#define TTG_NARROWING_FLOAT TTG_ROUNDED
#define TTG_NARROWING_INT TTG_KEPT
#define TTG_NARROWING_UINT TTG_KEPT
#define TTG_NARROWING_UINT16 TTG_KEPT
#define TTG_NARROWING_FLOAT_TO_INT TTG_KEPT
#define TTG_NARROWING_INT_TO_FLOAT TTG_ROUNDED
#define TTG_NARROWING_BITS TTG_TRUNCATED
#define TTG_NARROWING_RAW TTG_KEPT

/* Whether the operands, and the result, are integers. */
enum { TTG_READS_INTEGERS = 1, TTG_WRITES_INTEGERS = 2 };
#define TTG_INTEGERS_FLOAT 0
#define TTG_INTEGERS_INT (TTG_READS_INTEGERS | TTG_WRITES_INTEGERS)
#define TTG_INTEGERS_UINT TTG_INTEGERS_INT
#define TTG_INTEGERS_UINT16 TTG_INTEGERS_INT
#define TTG_INTEGERS_FLOAT_TO_INT TTG_WRITES_INTEGERS
#define TTG_INTEGERS_INT_TO_FLOAT TTG_READS_INTEGERS
#define TTG_INTEGERS_BITS 0
#define TTG_INTEGERS_RAW 0

/* These declare the names that a formula may use. */
#define TTG_SFPU_NAME(type, name, word) __attribute__((unused)) const TTG_OPERAND_##type name = TTG_LOAD_##type(word)
#define TTG_SFPU_NAME_SCALARS(type, words)                                                                             \
    TTG_SFPU_NAME(type, a, (words)[0]);                                                                                \
    TTG_SFPU_NAME(type, b, (words)[1]);                                                                                \
    TTG_SFPU_NAME(type, c, (words)[2])
#define TTG_SFPU_NAME_LANES(type, x_word, y_word, z_word)                                                              \
    TTG_SFPU_NAME(type, x, x_word);                                                                                    \
    TTG_SFPU_NAME(type, y, y_word);                                                                                    \
    TTG_SFPU_NAME(type, z, z_word)
