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

/* For formats that the matrix unit takes with 8-bit exponents: keeps the bits of each word that are in the mask. */
void VARIANT(unpack_cut)(uint32_t *restrict words, const void *restrict l1, enum ttg_format format, uint32_t mask)
{
    if (format == TTG_BFLOAT16) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            words[i] = (uint32_t)((const ttg_loose16 *)l1)[i] << 16 & mask;
    } else if (format == TTG_FLOAT32) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            words[i] = ((const ttg_loose32 *)l1)[i] & mask;
    } else if (format == TTG_UINT16) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            words[i] = ttg_word_of_cell(((const ttg_loose16 *)l1)[i]) & mask;
    } else {
        unpack_blocks(words, l1, format);
        for (size_t i = 0; i < TTG_TILE_VALUES && mask != UINT32_MAX; i++)
            words[i] &= mask;
    }
}

void VARIANT(unpack)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target)
{
    const uint8_t *bytes = l1;
    if (format == TTG_FLOAT32 && target == TTG_FLOAT16) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            out->bits[i] = ttg_word_of_fp16(ttg_fp16_of_word(((const ttg_loose32 *)l1)[i]));
    } else if (format == TTG_FLOAT16) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            out->bits[i] = ttg_word_of_fp16(((const ttg_loose16 *)l1)[i]);
    } else if (format == TTG_FP8_E4M3) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            out->bits[i] = ttg_word_of_fp16(ttg_fp16_of_fp8(bytes[i])) & ttg_source_mask(target);
    } else if (format == TTG_INT8) {
        for (size_t i = 0; i < TTG_TILE_VALUES; i++)
            out->bits[i] = bytes[i] & 127 ? (bytes[i] & 128U) << 24 | (bytes[i] & 127U) : 0;
    } else if (format == TTG_INT32 || format == TTG_UINT32 || format == TTG_UINT8) {
        ttg_decode_values(format, out->bits, l1, TTG_TILE_VALUES);
    } else {
        VARIANT(unpack_cut)(out->bits, l1, format, format == TTG_FLOAT32 ? ttg_source_mask(target) : UINT32_MAX);
    }
}
