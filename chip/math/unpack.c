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

/* For float formats: keeps the bits of each word that are in the mask. */
void VARIANT(unpack_cut)(uint32_t *restrict words, const void *restrict l1, enum ttg_format format, uint32_t mask)
{
    if (format == TTG_BFLOAT16) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            words[i] = (uint32_t)((const ttg_loose16 *)l1)[i] << 16 & mask;
    } else if (format == TTG_FLOAT32) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            words[i] = ((const ttg_loose32 *)l1)[i] & mask;
    } else {
        unpack_blocks(words, l1, format);
        for (size_t i = 0; i < TTG_TILE_VALUES && mask != UINT32_MAX; i++)
            words[i] &= mask;
    }
}

void VARIANT(unpack)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target)
{
    if (format == TTG_FLOAT32)
        VARIANT(unpack_cut)(out->bits, l1, format, ttg_source_mask(target));
    else if (format == TTG_BFLOAT16 || format == TTG_BFLOAT8_B || format == TTG_BFLOAT4_B)
        VARIANT(unpack_cut)(out->bits, l1, format, UINT32_MAX);
    else
        ttg_decode_values(format, out->bits, l1, TTG_TILE_VALUES);
}
