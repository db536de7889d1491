/* The unpacker: the bytes of a tile to words. It never rounds. */
#include "chip/math/variant.h"

static void unpack_blocks(uint32_t *restrict words, const uint8_t *restrict l1, enum ttg_format format)
{
    uint8_t spare[TTG_TILE_VALUES];
    const uint8_t *codes = ttg_load_block_codes(format, l1, spare);
    for (size_t row = 0; row < TTG_FACE_ROWS; row++)
        for (size_t i = 0; i < TTG_FACE_SIDE; i++)
            words[row * TTG_FACE_SIDE + i] = l1[row];
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        uint32_t code = codes[i];
        uint32_t word = ttg_block_magnitude(code, words[i]) | code >> 7 << 31;
        /* A zero magnitude is +0, or minus infinity if its sign is set. */
        uint32_t zero = -(code >> 7) << 23;
        uint32_t is_zero = code & 127 ? 0 : UINT32_MAX;
        words[i] = (word & ~is_zero) | (zero & is_zero);
    }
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
