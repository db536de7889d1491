/* A pack, and where in L1 its values go. */
#pragma once
#include "core/compute/engine.h"

/* One DST slot on its way to L1. */
struct ttg_pack {
    uint32_t slot; /* from the start of DST */
    uint32_t cb, address;
    uint32_t page; /* after the write pointer */
    const struct ttg_format_info *format;
    struct ttg_pack_settings settings;
    /* Untilized, the first `face_rows` rows of `face_lines` lines of faces go out as rows of `row_values` values. */
    uint32_t face_rows, face_lines, row_values, row_stride;
    uint32_t leading_bytes;      /* or else only so much of the tile goes out, if not 0 */
    struct ttg_tile_shape shape; /* or else these faces, if there are any */
};

static inline bool ttg_is_whole_tile(const struct ttg_pack *pack)
{
    return (pack->face_rows | pack->leading_bytes | pack->shape.faces) == 0;
}

/* A tile is one run of bytes, and each untilized row is one, `row_stride` after the last. */
struct ttg_pack_runs {
    uint32_t count, bytes;
};

static inline struct ttg_pack_runs ttg_pack_runs(const struct ttg_pack *pack)
{
    const struct ttg_format_info *format = pack->format;
    if (pack->shape.faces)
        return (struct ttg_pack_runs){1, ttg_moved_bytes(format, pack->shape)};
    return pack->face_rows
               ? (struct ttg_pack_runs){pack->face_rows * pack->face_lines, pack->row_values * format->value_bytes}
               : (struct ttg_pack_runs){1, pack->leading_bytes ? pack->leading_bytes : format->tile_bytes};
}

/* Moves the values that a pack of less than a whole tile covers, between a packed tile and the rows in L1. */
static inline void ttg_move_rows(const struct ttg_pack *pack, uint8_t *tile, uint8_t *rows, bool to_rows)
{
    const struct ttg_format_info *format = pack->format;
    const uint32_t value_bytes = format->value_bytes;
    if (to_rows && pack->shape.faces)
        memset(rows, 0, ttg_exponent_bytes(format, pack->shape));
    ttg_copy_faces(format, pack->shape, 1, to_rows ? rows : tile, to_rows ? tile : rows, !to_rows);
    memcpy(to_rows ? rows : tile, to_rows ? tile : rows, pack->leading_bytes);
    for (uint32_t row = 0; row < pack->face_rows * pack->face_lines; row++) {
        const uint32_t tile_row = row / pack->face_rows * TTG_FACE_SIDE + row % pack->face_rows;
        for (uint32_t column = 0; column < pack->row_values; column += TTG_FACE_SIDE) {
            const uint32_t values =
                pack->row_values - column < TTG_FACE_SIDE ? pack->row_values - column : TTG_FACE_SIDE;
            uint8_t *in_tile = tile + ttg_tile_position(tile_row, column) * value_bytes;
            uint8_t *in_rows = rows + (size_t)row * pack->row_stride + column * value_bytes;
            memcpy(to_rows ? in_rows : in_tile, to_rows ? in_tile : in_rows, (size_t)values * value_bytes);
        }
    }
}
