/* The host's conversions between plain values and the formats of chip/format.h. They round to nearest even, as
 * tt-metal's host code does; the packer (chip/math/tile_math.h) rounds differently.
 *
 * A "value" is 32 bits wide: a float for the float and block formats, an int32_t or uint32_t for the integer ones,
 * of which the narrow formats keep the low bits. Int8 is in two's complement, as ttnn stores it.
 * Formats must be in ttg_formats. Nothing needs to be aligned. */
#pragma once
#include <stddef.h>
#include <stdint.h>
#include <string.h>

#include "chip/format.h"

static inline uint32_t ttg_float_bits(float value)
{
    uint32_t bits;
    memcpy(&bits, &value, sizeof bits);
    return bits;
}

static inline float ttg_bits_float(uint32_t bits)
{
    float value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

/* Keeps denormals. Every NaN becomes 0x7FC0. */
static inline uint16_t ttg_float_to_bf16(float value)
{
    uint32_t bits = ttg_float_bits(value);
    if ((bits & 0x7FFFFFFF) > 0x7F800000)
        return 0x7FC0;
    return (uint16_t)((bits + 0x7FFF + (bits >> 16 & 1)) >> 16);
}

static inline float ttg_bf16_to_float(uint16_t bf16) { return ttg_bits_float((uint32_t)bf16 << 16); }

/* IEEE's binary16, as numpy has it. The chip takes its highest exponent for an ordinary one. */
uint16_t ttg_float_to_fp16(float value);
float ttg_fp16_to_float(uint16_t fp16);

/* Writes one full tile from a row-major window whose rows start `stride` values apart. Only the first `rows` by
 * `columns` values (at most 32 each) are read; the rest of the tile is zero. */
void ttg_tilize(enum ttg_format format, void *tile, const void *window, size_t stride, uint32_t rows, uint32_t columns);

/* The inverse, which is exact. Only the first `rows` by `columns` values of the window are written. */
void ttg_untilize(enum ttg_format format, void *window, size_t stride, uint32_t rows, uint32_t columns,
                  const void *tile);

/* The same for a tile of any shape. */
void ttg_tilize_as(enum ttg_format format, struct ttg_tile_shape shape, void *tile, const void *window, size_t stride,
                   uint32_t rows, uint32_t columns);
void ttg_untilize_as(enum ttg_format format, struct ttg_tile_shape shape, void *window, size_t stride, uint32_t rows,
                     uint32_t columns, const void *tile);

/* A run of values to row-major bytes, and back. Block formats have no row-major form and must not be passed. */
void ttg_encode_values(enum ttg_format format, void *bytes, const void *values, size_t count);
void ttg_decode_values(enum ttg_format format, void *values, const void *bytes, size_t count);
