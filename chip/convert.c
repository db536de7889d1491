#include "chip/convert.h"

#include <math.h>

#include "chip/math/words.h"

/* The loops below are written for the vectorizer, and the loader picks the copy that the processor can run. */
#if defined(__x86_64__) && defined(__GLIBC__) && !defined(__clang__)
#define VECTORIZED __attribute__((target_clones("avx2", "default"), flatten))
#else
#define VECTORIZED
#endif

static inline void encode_run(enum ttg_format format, void *restrict bytes, const void *restrict values, size_t count)
{
    const ttg_loose32 *in = values;
    if (format == TTG_BFLOAT16) {
        for (size_t i = 0; i < count; i++)
            ((ttg_loose16 *)bytes)[i] = ttg_float_to_bf16(ttg_bits_float(in[i]));
    } else if (format == TTG_UINT16) {
        for (size_t i = 0; i < count; i++)
            ((ttg_loose16 *)bytes)[i] = (uint16_t)in[i];
    } else if (format == TTG_UINT8) {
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
