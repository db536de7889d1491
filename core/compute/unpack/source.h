/* How the unpacker turns bytes into the values of a register, and rearranges them. The marks take the same ways. */
#pragma once
#include "core/compute/engine.h"

/* Bytes of L1 that have been checked and logged, and the format in which the unpacker takes them. */
struct ttg_source {
    const uint8_t *bytes;
    uint32_t cb, address;
    uint32_t stride; /* from one tile or row to the next */
    const struct ttg_format_info *format;
};

/* The format that a source has once it is in SrcA or SrcB. */
enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_source *source);

/* Unpacks an operand of the matrix unit. */
void ttg_unpack_operand(struct ttg_engine *engine, const struct ttg_source *source, enum ttg_broadcast broadcast,
                        uint32_t row, struct ttg_tile *out);

/* Takes one tile's bytes, in the source's format, to the values that a copy leaves in DST. */
void ttg_unpack_to_dst(struct ttg_engine *engine, const struct ttg_source *source, const void *bytes,
                       struct ttg_tile *out);

/* Copies tile `index` of some rows into the first `face_rows` rows of 2 or 4 faces, and leaves the rest of the tile. */
void ttg_gather_tile(uint8_t *tile, const struct ttg_source *rows, uint32_t index, uint32_t face_rows, uint32_t faces);
/* The reverse, into rows that are `tiles` wide. */
void ttg_scatter_tile(uint32_t *rows, uint32_t tiles, uint32_t index, const struct ttg_tile *tile);

/* `flags` are TTK_TRANSPOSE_FACES and TTK_TRANSPOSE_WITHIN_FACES, which together make a whole transpose. */
void ttg_transpose_parts(struct ttg_engine *engine, struct ttg_tile *tile, uint32_t flags);

/* Makes a window's scaler. The first row serves every face, and zeros take the missing faces out of a reduction. */
void ttg_repeat_first_row(struct ttg_tile *tile, uint32_t faces);
