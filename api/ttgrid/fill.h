/* Helpers for data-movement kernels, in C or C++, that write scalers, masks, constants and padding into tiles. A tile
 * is named by its L1 address and the buffer that gives it its format: float32, bfloat16, bfloat8_b or bfloat4_b. */
#pragma once
#include "ttk/common.h"
#include "ttk/dataflow.h"
#include "ttk/functions.h"

enum { TTL_FLOAT32 = 0, TTL_BFLOAT16 = 5, TTL_BFLOAT8_B = 6, TTL_BFLOAT4_B = 7 };
/* A segment is one row of a face. In a block format, its values share an exponent. */
enum { TTL_TILE_SIDE = 32, TTL_SEGMENT_VALUES = 16, TTL_SEGMENTS = 64 };

enum ttl_padding { TTL_PAD_ZERO, TTL_PAD_MINUS_INFINITY };

TTK_INLINE uint32_t ttl_float_bits(float value) { return ttk_float_bits(value); }

TTK_INLINE uint32_t ttl_segment_row(uint32_t segment) { return segment / 32 * 16 + segment % 16; }

/* How many of a segment's values lie in the first `columns` columns of the tile. */
TTK_INLINE uint32_t ttl_segment_share(uint32_t segment, uint32_t columns)
{
    const uint32_t first = segment / 16 % 2 * TTL_SEGMENT_VALUES;
    if (columns <= first)
        return 0;
    return columns - first < TTL_SEGMENT_VALUES ? columns - first : (uint32_t)TTL_SEGMENT_VALUES;
}

/* Stores a code, which is a value as the format holds it, at positions [first, end) of a segment. */
TTK_INLINE void ttl_store_codes(uint32_t tile, uint32_t format, uint32_t segment, uint32_t first, uint32_t end,
                                uint32_t code)
{
    uint8_t *const bytes = (uint8_t *)(uintptr_t)tile;
    for (uint32_t i = segment * TTL_SEGMENT_VALUES + first; i < segment * TTL_SEGMENT_VALUES + end; i++) {
        if (format == TTL_FLOAT32) {
            ((uint32_t *)(uintptr_t)tile)[i] = code;
        } else if (format == TTL_BFLOAT16) {
            ((uint16_t *)(uintptr_t)tile)[i] = (uint16_t)code;
        } else if (format == TTL_BFLOAT8_B) {
            bytes[TTL_SEGMENTS + i] = (uint8_t)code;
        } else if (format == TTL_BFLOAT4_B) {
            /* Even positions come first and clear their neighbour, so a byte is read only after it was written. */
            uint8_t *const pair = &bytes[TTL_SEGMENTS + i / 2];
            *pair = (uint8_t)(i % 2 ? (*pair & 0xFU) | code << 4 : code);
        } else {
            ttk_unsupported("filling a tile that is not of a float format");
        }
    }
}

TTK_INLINE void ttl_store_exponent(uint32_t tile, uint32_t format, uint32_t segment, uint32_t exponent)
{
    if (format == TTL_BFLOAT8_B || format == TTL_BFLOAT4_B)
        ((uint8_t *)(uintptr_t)tile)[segment] = (uint8_t)exponent;
}

/* Rounds to nearest. A block format's code goes with the value's own exponent. */
TTK_INLINE uint32_t ttl_encode(uint32_t format, uint32_t bits)
{
    if (format == TTL_FLOAT32)
        return bits;
    if (format == TTL_BFLOAT16)
        return (bits & 0x7FFFFFFFU) > 0x7F800000U ? 0x7FC0U : (bits + 0x7FFFU + (bits >> 16 & 1)) >> 16;
    if (!(bits & 0x7F800000U))
        return 0;
    const uint32_t width = format == TTL_BFLOAT8_B ? 7 : 3, largest = (1U << width) - 1;
    const uint32_t magnitude = ((((bits & 0x7FFFFFU) | 0x800000U) >> (23 - width)) + 1) / 2;
    return bits >> 31 << width | (magnitude < largest ? magnitude : largest);
}

/* Writes value at the first `count` positions of a segment, and zeros after them. */
TTK_INLINE void ttl_fill_segment(uint32_t tile, uint32_t format, uint32_t segment, uint32_t count, float value)
{
    const uint32_t bits = ttl_float_bits(value);
    ttl_store_exponent(tile, format, segment, count ? bits >> 23 : 0);
    ttl_store_codes(tile, format, segment, 0, count, ttl_encode(format, bits));
    ttl_store_codes(tile, format, segment, count, TTL_SEGMENT_VALUES, 0);
}

/* Writes value in the top left rows x columns of a tile, and zeros elsewhere. */
TTK_INLINE void ttl_fill_corner(uint32_t cb, uint32_t tile, uint32_t rows, uint32_t columns, float value)
{
    const uint32_t format = ttk_cb_format(cb);
    for (uint32_t segment = 0; segment < TTL_SEGMENTS; segment++)
        ttl_fill_segment(tile, format, segment,
                         ttl_segment_row(segment) < rows ? ttl_segment_share(segment, columns) : 0, value);
}

/* A scaler, which is value in row 0 of each face, that weighs the first `count` columns (TTK_REDUCE_ROW) or rows
 * (TTK_REDUCE_COL) and drops the rest. */
TTK_INLINE void ttl_fill_scaler(uint32_t cb, uint32_t tile, enum ttk_reduce_dim dim, uint32_t count, float value)
{
    const uint32_t format = ttk_cb_format(cb);
    for (uint32_t segment = 0; segment < TTL_SEGMENTS; segment++) {
        /* Row 0 of each face weighs that face's 16 columns or rows. For rows, lower faces count as right ones do. */
        const uint32_t share = ttl_segment_share(dim == TTK_REDUCE_COL ? segment / 2 : segment, count);
        ttl_fill_segment(tile, format, segment, segment % 16 == 0 ? share : 0, value);
    }
}

/* Overwrites all but the top left rows x columns of a tile, whatever was there. */
TTK_INLINE void ttl_fill_padding(uint32_t cb, uint32_t tile, uint32_t rows, uint32_t columns, enum ttl_padding padding)
{
    if (rows >= TTL_TILE_SIDE && columns >= TTL_TILE_SIDE)
        return;
    const uint32_t format = ttk_cb_format(cb);
    uint32_t code = 0;
    /* The unpacker reads a block format's negative zero as minus infinity, under any exponent. */
    if (padding == TTL_PAD_MINUS_INFINITY)
        code = format == TTL_BFLOAT8_B ? 0x80 : format == TTL_BFLOAT4_B ? 0x8 : ttl_encode(format, 0xFF800000U);
    for (uint32_t segment = 0; segment < TTL_SEGMENTS; segment++) {
        const uint32_t kept = ttl_segment_row(segment) < rows ? ttl_segment_share(segment, columns) : 0;
        if (kept == 0)
            ttl_store_exponent(tile, format, segment, 0);
        ttl_store_codes(tile, format, segment, kept, TTL_SEGMENT_VALUES, code);
    }
}

/* Each of these reserves, fills and pushes one tile. */

TTK_INLINE void ttl_push_corner(uint32_t cb, uint32_t rows, uint32_t columns, float value)
{
    ttk_cb_reserve_back(cb, 1);
    ttl_fill_corner(cb, ttk_cb_write_address(cb), rows, columns, value);
    ttk_cb_push_back(cb, 1);
}

TTK_INLINE void ttl_push_constant(uint32_t cb, float value)
{
    ttl_push_corner(cb, TTL_TILE_SIDE, TTL_TILE_SIDE, value);
}

TTK_INLINE void ttl_push_mask(uint32_t cb, uint32_t rows, uint32_t columns) { ttl_push_corner(cb, rows, columns, 1); }

TTK_INLINE void ttl_push_partial_scaler(uint32_t cb, enum ttk_reduce_dim dim, uint32_t count, float value)
{
    ttk_cb_reserve_back(cb, 1);
    ttl_fill_scaler(cb, ttk_cb_write_address(cb), dim, count, value);
    ttk_cb_push_back(cb, 1);
}

TTK_INLINE void ttl_push_scaler(uint32_t cb, float value)
{
    ttl_push_partial_scaler(cb, TTK_REDUCE_ROW, TTL_TILE_SIDE, value);
}
