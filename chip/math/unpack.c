/* The unpacker: the bytes of a tile to words. It never rounds. */
#include "chip/math/variant.h"

/* A zero magnitude is +0, or minus infinity if its sign is set. */
void VARIANT(unpack_codes)(uint32_t *restrict words, const uint8_t *exponents, const uint8_t *codes)
{
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        uint32_t negative = codes[i] >> 7;
        uint32_t magnitude = ttg_block_magnitude(codes[i], exponents[i / TTG_FACE_SIDE]);
        words[i] = negative << 31 | (codes[i] & 127 ? magnitude : negative * TTG_EXPONENT);
    }
}

static void unpack_blocks(uint32_t *words, const uint8_t *l1, enum ttg_format format)
{
    uint8_t spare[TTG_TILE_VALUES];
    TUNED(unpack_codes)(words, l1, ttg_load_block_codes(format, l1, spare));
}

static void unpack_bf16(uint32_t *restrict words, const ttg_loose16 *restrict l1)
{
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        words[i] = (uint32_t)l1[i] << 16;
}

static void unpack_float32(uint32_t *restrict words, const ttg_loose32 *restrict l1, uint32_t mask)
{
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        words[i] = l1[i] & mask;
}

void VARIANT(unpack)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target)
{
    if (format == TTG_BFLOAT16)
        unpack_bf16(out->bits, l1);
    else if (format == TTG_FLOAT32)
        unpack_float32(out->bits, l1, ttg_source_mask(target));
    else if (format == TTG_BFLOAT8_B || format == TTG_BFLOAT4_B)
        unpack_blocks(out->bits, l1, format);
    else
        ttg_decode_values(format, out->bits, l1, TTG_TILE_VALUES);
}
