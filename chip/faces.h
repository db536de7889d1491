/* A smaller tile as a part of a full one of its format. Each face takes the top of a whole face there. */
#pragma once
#include <string.h>

#include "chip/format.h"

static inline bool ttg_tile_is_narrow(struct ttg_tile_shape shape) { return shape.width < TTG_TILE_SIDE; }

static inline uint32_t ttg_faces_in_a_row(struct ttg_tile_shape shape)
{
    return ttg_tile_is_narrow(shape) || shape.faces == 1 ? 1 : 2;
}

/* What the unpacker reads or the packer writes of one tile. */
static inline uint32_t ttg_moved_bytes(const struct ttg_format_info *format, struct ttg_tile_shape shape)
{
    return ttg_exponent_bytes(format, shape) +
           ttg_run_bytes(format, (uint32_t)shape.faces * shape.face_rows * TTG_FACE_SIDE);
}

/* Copies the faces, or their marks, one way or the other. In the full tile they lie `face_step` faces apart. */
static inline void ttg_copy_faces(const struct ttg_format_info *format, struct ttg_tile_shape shape, uint32_t face_step,
                                  uint8_t *to, const uint8_t *from, bool to_full)
{
    const uint32_t face_bytes = ttg_run_bytes(format, (uint32_t)shape.face_rows * TTG_FACE_SIDE);
    for (uint32_t face = 0; face < shape.faces; face++) {
        const uint32_t small = ttg_exponent_bytes(format, shape) + face * face_bytes;
        const uint32_t full =
            ttg_exponent_bytes(format, TTG_FULL_TILE) + ttg_run_bytes(format, face * face_step * TTG_FACE_VALUES);
        memcpy(to + (to_full ? full : small), from + (to_full ? small : full), face_bytes);
        const uint32_t small_exponents = face * shape.face_rows, full_exponents = face * face_step * TTG_FACE_SIDE;
        if (format->kind == TTG_BLOCK_FLOAT)
            memcpy(to + (to_full ? full_exponents : small_exponents),
                   from + (to_full ? small_exponents : full_exponents), shape.face_rows);
    }
}
