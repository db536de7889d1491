/* Moves between the source registers and DST, and rearrangements within a tile. */
#include "chip/math/variant.h"

/* A move into a 32-bit DST is an addition of zero, which also turns a NaN into an infinity. */
void VARIANT(move)(struct ttg_tile *dst, const struct ttg_tile *source, bool dst32)
{
    int32_t largest = dst32 ? (int32_t)TTG_EXPONENT : INT32_MAX;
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

static inline void fill_row(struct ttg_tile *tile, uint32_t row, uint32_t word)
{
    uint32_t *left = &tile->bits[ttg_tile_position(row, 0)];
    for (size_t i = 0; i < TTG_FACE_SIDE; i++)
        left[i] = left[TTG_FACE_VALUES + i] = word;
}

static void repeat_row(struct ttg_tile *tile, uint32_t source_row)
{
    for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE) {
        uint32_t half[TTG_FACE_SIDE];
        memcpy(half, &tile->bits[ttg_tile_position(source_row, column)], sizeof half);
        for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
            memcpy(&tile->bits[ttg_tile_position(row, column)], half, sizeof half);
    }
}

void VARIANT(broadcast)(struct ttg_tile *tile, enum ttg_broadcast kind, uint32_t row)
{
    if (kind == TTG_BROADCAST_ROW)
        repeat_row(tile, row % TTG_TILE_SIDE);
    else if (kind != TTG_BROADCAST_NONE)
        for (uint32_t r = 0; r < TTG_TILE_SIDE; r++)
            fill_row(tile, r, tile->bits[kind == TTG_BROADCAST_COLUMN ? ttg_tile_position(r, 0) : 0]);
}
