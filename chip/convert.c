#include "chip/convert.h"

#include <math.h>

#include "chip/math/words.h"

/* The loops below are written for the vectorizer, and the loader picks the copy that the processor can run. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORIZED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VECTORIZED
#endif

uint16_t ttg_float_to_fp16(float value)
{
    const uint32_t sign = ttg_float_bits(value) >> 16 & 0x8000, magnitude = ttg_float_bits(value) & ~TTG_SIGN;
    if (magnitude > TTG_EXPONENT)
        return 0x7E00;
    if (fabsf(value) < 0x1p-14F)
        return (uint16_t)(sign | (uint32_t)nearbyintf(fabsf(value) * 0x1p24F));
    const uint32_t rounded = (magnitude - (TTG_FP16_REBIAS << 23) + 0xFFF + (magnitude >> 13 & 1)) >> 13;
    return (uint16_t)(sign | (uint32_t)ttg_min((int32_t)rounded, 0x7C00));
}

float ttg_fp16_to_float(uint16_t fp16)
{
    const uint32_t magnitude = fp16 & 0x7FFFU;
    const uint32_t word = magnitude < 0x400     ? ttg_float_bits((float)magnitude * 0x1p-24F)
                          : magnitude >= 0x7C00 ? magnitude << 13 | TTG_EXPONENT
                                                : (magnitude << 13) + (TTG_FP16_REBIAS << 23);
    return ttg_bits_float(word | (fp16 & 0x8000U) << 16);
}

static inline void encode_run(enum ttg_format format, void *restrict bytes, const void *restrict values, size_t count)
{
    const ttg_loose32 *in = values;
    if (format == TTG_BFLOAT16) {
        for (size_t i = 0; i < count; i++)
            ((ttg_loose16 *)bytes)[i] = ttg_float_to_bf16(ttg_bits_float(in[i]));
    } else if (format == TTG_UINT16) {
        for (size_t i = 0; i < count; i++)
            ((ttg_loose16 *)bytes)[i] = (uint16_t)in[i];
    } else if (format == TTG_FLOAT16) {
        for (size_t i = 0; i < count; i++)
            ((ttg_loose16 *)bytes)[i] = ttg_float_to_fp16(ttg_bits_float(in[i]));
    } else if (format == TTG_UINT8 || format == TTG_INT8) {
        for (size_t i = 0; i < count; i++)
            ((uint8_t *)bytes)[i] = (uint8_t)in[i];
    } else {
        memcpy(bytes, values, count * sizeof *in);
    }
}

static inline void decode_run(enum ttg_format format, void *restrict values, const void *restrict bytes, size_t count)
{
    ttg_loose32 *out = values;
    if (format == TTG_BFLOAT16 || format == TTG_UINT16) {
        uint32_t shift = format == TTG_BFLOAT16 ? 16 : 0;
        for (size_t i = 0; i < count; i++)
            out[i] = (uint32_t)((const ttg_loose16 *)bytes)[i] << shift;
    } else if (format == TTG_UINT8) {
        for (size_t i = 0; i < count; i++)
            out[i] = ((const uint8_t *)bytes)[i];
    } else if (format == TTG_INT8) {
        for (size_t i = 0; i < count; i++)
            out[i] = (((const uint8_t *)bytes)[i] ^ 128U) - 128U;
    } else if (format == TTG_FLOAT16) {
        for (size_t i = 0; i < count; i++)
            out[i] = ttg_float_bits(ttg_fp16_to_float(((const ttg_loose16 *)bytes)[i]));
    } else {
        memcpy(values, bytes, count * sizeof *out);
    }
}

static void encode_blocks(enum ttg_format format, uint8_t *restrict tile, const uint32_t *restrict words)
{
    uint32_t width = ttg_block_magnitude_bits(format);
    uint32_t dropped = 24 - width;
    int32_t shared[TTG_TILE_VALUES];
    ttg_share_exponents(tile, shared, words);

    uint8_t codes[TTG_TILE_VALUES];
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        uint32_t aligned = (uint32_t)ttg_significand(words[i]) >> ttg_min(shared[i] - ttg_exponent(words[i]), 31);
        uint32_t rounded = (aligned + (1U << (dropped - 1)) - 1 + (aligned >> dropped & 1)) >> dropped;
        uint32_t magnitude = (uint32_t)ttg_min((int32_t)rounded, (1 << width) - 1);
        codes[i] = (uint8_t)(magnitude ? magnitude | words[i] >> 31 << width : 0);
    }
    ttg_store_block_codes(format, tile, codes);
}

static void decode_blocks(enum ttg_format format, uint32_t *restrict words, const uint8_t *restrict tile)
{
    uint8_t spare[TTG_TILE_VALUES];
    const uint8_t *codes = ttg_load_block_codes(format, tile, spare);
    for (size_t row = 0; row < TTG_FACE_ROWS; row++)
        for (size_t i = 0; i < TTG_FACE_SIDE; i++)
            words[row * TTG_FACE_SIDE + i] = tile[row];
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        words[i] = (ttg_block_magnitude(codes[i], words[i]) & (codes[i] & 127 ? UINT32_MAX : 0)) |
                   (uint32_t)(codes[i] >> 7) << 31;

    /* Under so small an exponent a value may be denormal, which the host keeps. */
    for (size_t row = 0; row < TTG_FACE_ROWS; row++)
        for (size_t i = row * TTG_FACE_SIDE; tile[row] < 7 && i < (row + 1) * TTG_FACE_SIDE; i++)
            if (codes[i] & 127)
                words[i] = (words[i] & TTG_SIGN) | ttg_float_bits(ldexpf((float)(codes[i] & 127), tile[row] - 133));
}

/* Takes a whole window of 32 by 32 values. */
VECTORIZED static void encode_faces(enum ttg_format format, uint8_t *tile, const ttg_loose32 *window, size_t stride)
{
    uint32_t words[TTG_TILE_VALUES];
    const struct ttg_format_info *info = ttg_format_info(format);
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            memcpy(&words[ttg_tile_position(row, column)], &window[row * stride + column], sizeof *words * 16);
    if (info->kind == TTG_BLOCK_FLOAT)
        encode_blocks(format, tile, words);
    else
        encode_run(format, tile, words, TTG_TILE_VALUES);
}

VECTORIZED static void decode_faces(enum ttg_format format, ttg_loose32 *window, size_t stride, const uint8_t *tile)
{
    uint32_t words[TTG_TILE_VALUES];
    if (ttg_format_info(format)->kind == TTG_BLOCK_FLOAT)
        decode_blocks(format, words, tile);
    else
        decode_run(format, words, tile, TTG_TILE_VALUES);
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            memcpy(&window[row * stride + column], &words[ttg_tile_position(row, column)], sizeof *words * 16);
}

void ttg_tilize(enum ttg_format format, void *tile, const void *window, size_t stride, uint32_t rows, uint32_t columns)
{
    if (rows == TTG_TILE_SIDE && columns == TTG_TILE_SIDE) {
        encode_faces(format, tile, window, stride);
        return;
    }
    uint32_t padded[TTG_TILE_VALUES] = {0};
    for (size_t row = 0; row < rows; row++)
        memcpy(&padded[row * TTG_TILE_SIDE], (const ttg_loose32 *)window + row * stride, columns * sizeof *padded);
    encode_faces(format, tile, padded, TTG_TILE_SIDE);
}

void ttg_untilize(enum ttg_format format, void *window, size_t stride, uint32_t rows, uint32_t columns,
                  const void *tile)
{
    if (rows == TTG_TILE_SIDE && columns == TTG_TILE_SIDE) {
        decode_faces(format, window, stride, tile);
        return;
    }
    uint32_t padded[TTG_TILE_VALUES];
    decode_faces(format, padded, TTG_TILE_SIDE, tile);
    for (size_t row = 0; row < rows; row++)
        memcpy((ttg_loose32 *)window + row * stride, &padded[row * TTG_TILE_SIDE], columns * sizeof *padded);
}

/* The values of a smaller tile lie as the first ones of a full tile do, but behind fewer exponents. */
void ttg_tilize_as(enum ttg_format format, struct ttg_tile_shape shape, void *tile, const void *window, size_t stride,
                   uint32_t rows, uint32_t columns)
{
    if (ttg_tile_is_full(shape)) {
        ttg_tilize(format, tile, window, stride, rows, columns);
        return;
    }
    const struct ttg_format_info *info = ttg_format_info(format);
    const uint32_t count = (uint32_t)shape.height * shape.width, exponents = ttg_exponent_bytes(info, shape);
    uint32_t words[TTG_TILE_VALUES] = {0};
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            words[ttg_stored_position(shape, row, column)] = ((const ttg_loose32 *)window)[row * stride + column];
    if (info->kind != TTG_BLOCK_FLOAT) {
        ttg_encode_values(format, tile, words, count);
        return;
    }
    uint8_t full[TTG_FACE_ROWS + TTG_TILE_VALUES];
    encode_blocks(format, full, words);
    memcpy(tile, full, exponents);
    memcpy((uint8_t *)tile + exponents, full + TTG_FACE_ROWS, ttg_run_bytes(info, count));
}

void ttg_untilize_as(enum ttg_format format, struct ttg_tile_shape shape, void *window, size_t stride, uint32_t rows,
                     uint32_t columns, const void *tile)
{
    if (ttg_tile_is_full(shape)) {
        ttg_untilize(format, window, stride, rows, columns, tile);
        return;
    }
    const struct ttg_format_info *info = ttg_format_info(format);
    const uint32_t count = (uint32_t)shape.height * shape.width, exponents = ttg_exponent_bytes(info, shape);
    uint32_t words[TTG_TILE_VALUES] = {0};
    if (info->kind == TTG_BLOCK_FLOAT) {
        uint8_t full[TTG_FACE_ROWS + TTG_TILE_VALUES] = {0};
        memcpy(full, tile, exponents);
        memcpy(full + TTG_FACE_ROWS, (const uint8_t *)tile + exponents, ttg_run_bytes(info, count));
        decode_blocks(format, words, full);
    } else {
        ttg_decode_values(format, words, tile, count);
    }
    for (uint32_t row = 0; row < rows; row++)
        for (uint32_t column = 0; column < columns; column++)
            ((ttg_loose32 *)window)[row * stride + column] = words[ttg_stored_position(shape, row, column)];
}

VECTORIZED static void encode_long_run(enum ttg_format format, void *bytes, const void *values, size_t count)
{
    encode_run(format, bytes, values, count);
}

VECTORIZED static void decode_long_run(enum ttg_format format, void *values, const void *bytes, size_t count)
{
    decode_run(format, values, bytes, count);
}

/* The clones stay static because gcc would export their dispatchers from a shared library. */
void ttg_encode_values(enum ttg_format format, void *bytes, const void *values, size_t count)
{
    encode_long_run(format, bytes, values, count);
}

void ttg_decode_values(enum ttg_format format, void *values, const void *bytes, size_t count)
{
    decode_long_run(format, values, bytes, count);
}
