/* Moves between the source registers and DST, and rearrangements within a tile. */
#include "chip/math/variant.h"

/* A move into a 32-bit DST is an addition of zero, which also turns a NaN into an infinity. */
void VARIANT(move)(struct ttg_tile *dst, const struct ttg_tile *source, enum ttg_dst_format format)
{
    int32_t largest = ttg_dst_is_wide(format) ? (int32_t)TTG_EXPONENT : INT32_MAX;
    for (size_t i = 0; i < TTG_TILE_VALUES; i++) {
        uint32_t word = source->bits[i];
        uint32_t moved = (word & TTG_SIGN) | (uint32_t)ttg_min((int32_t)(word & ~TTG_SIGN), largest);
        dst->bits[i] = word & TTG_EXPONENT ? moved : 0;
    }
}

void VARIANT(narrow)(struct ttg_tile *out, const struct ttg_tile *dst, enum ttg_format target)
{
    uint32_t mask = ttg_source_mask(target);
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        out->bits[i] = dst->bits[i] & mask;
}

void VARIANT(transpose_face)(uint32_t *restrict out, const uint32_t *restrict face)
{
    for (size_t row = 0; row < TTG_FACE_SIDE; row++)
        for (size_t column = 0; column < TTG_FACE_SIDE; column++)
            out[row * TTG_FACE_SIDE + column] = face[column * TTG_FACE_SIDE + row];
}

void VARIANT(transpose)(struct ttg_tile *tile)
{
    static const size_t opposite_face[] = {0, 2, 1, 3};
    struct ttg_tile old = *tile;
    for (size_t face = 0; face < 4; face++)
        TUNED(transpose_face)(&tile->bits[opposite_face[face] * TTG_FACE_VALUES], &old.bits[face * TTG_FACE_VALUES]);
}

/* Eight words, which any instruction set stores in one or two steps. */
typedef uint32_t eight_words __attribute__((vector_size(32), may_alias));

static void repeat_row(struct ttg_tile *restrict tile, const uint32_t *restrict row)
{
    eight_words parts[4];
    memcpy(parts, row, sizeof parts);
    for (size_t face = 0; face < 4; face++) {
        eight_words *out = (eight_words *)&tile->bits[face * TTG_FACE_VALUES];
        for (size_t i = 0; i < TTG_FACE_SIDE; i++) {
            out[2 * i] = parts[face % 2 * 2];
            out[2 * i + 1] = parts[face % 2 * 2 + 1];
        }
    }
}

static void repeat_column(struct ttg_tile *restrict tile, const uint32_t *restrict column)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++) {
        eight_words *left = (eight_words *)&tile->bits[ttg_tile_position(row, 0)];
        eight_words *right = (eight_words *)&tile->bits[ttg_tile_position(row, TTG_FACE_SIDE)];
        left[0] = left[1] = right[0] = right[1] = (eight_words){0} + column[row];
    }
}

/* Spreads one line of a tile of 16- or 32-bit floats, which may be out itself. */
static inline void spread(struct ttg_tile *out, const void *values, bool wide, uint32_t mask, enum ttg_broadcast kind,
                          uint32_t row)
{
    uint32_t line[TTG_TILE_SIDE];
    for (uint32_t i = 0; i < TTG_TILE_SIDE; i++) {
        uint32_t at = kind == TTG_BROADCAST_ROW      ? ttg_tile_position(row % TTG_TILE_SIDE, i)
                      : kind == TTG_BROADCAST_COLUMN ? ttg_tile_position(i, 0)
                                                     : 0;
        line[i] = wide ? ((const ttg_loose32 *)values)[at] & mask : (uint32_t)((const ttg_loose16 *)values)[at] << 16;
    }
    (kind == TTG_BROADCAST_COLUMN ? repeat_column : repeat_row)(out, line);
}

void VARIANT(broadcast)(struct ttg_tile *tile, enum ttg_broadcast kind, uint32_t row)
{
    if (kind != TTG_BROADCAST_NONE)
        spread(tile, tile->bits, true, UINT32_MAX, kind, row);
}

void VARIANT(unpack_broadcast)(struct ttg_tile *out, const void *l1, enum ttg_format format, enum ttg_format target,
                               enum ttg_broadcast kind, uint32_t row)
{
    if (kind != TTG_BROADCAST_NONE && (format == TTG_BFLOAT16 || (format == TTG_FLOAT32 && target != TTG_FLOAT16))) {
        spread(out, l1, format == TTG_FLOAT32, ttg_source_mask(target), kind, row);
    } else {
        VARIANT(unpack)(out, l1, format, target);
        VARIANT(broadcast)(out, kind, row);
    }
}
