/* How the unpacker turns bytes into the values of a register, and rearranges them. The marks take the same ways. */
#pragma once
#include "core/compute/engine.h"

/* The format that a source has once it is in SrcA or SrcB. */
enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_source *source);

/* Whether a move of it leaves the source registers and the matrix unit out. */
bool ttg_goes_straight_to_dst(const struct ttg_engine *engine, const struct ttg_source *source);

/* Unpacks an operand of the matrix unit. */
void ttg_unpack_operand(struct ttg_engine *engine, const struct ttg_source *source, enum ttg_broadcast broadcast,
                        uint32_t row, struct ttg_tile *out);

/* Takes one tile's bytes, in the source's format, to the values that a copy leaves in DST. */
void ttg_unpack_to_dst(struct ttg_engine *engine, const struct ttg_source *source, const void *bytes,
                       struct ttg_tile *out);

/* Room for a tile that does not lie in L1 as one. */
struct ttg_gathered_tile {
    uint8_t bytes[sizeof(struct ttg_tile)], marks[sizeof(struct ttg_tile)];
};

/* Makes a tile of rows of 32 values. They fill the window's faces, and padding the rest. */
struct ttg_source ttg_gather_tile(const struct ttg_engine *engine, const struct ttg_source *rows,
                                  const struct ttk_window *window, struct ttg_gathered_tile *room);
/* Makes a tile of the beginning of one, with zeros. */
struct ttg_source ttg_fill_up_tile(const struct ttg_source *part, struct ttg_gathered_tile *room);

/* Lays a tile out in rows that are `tiles` wide. */
void ttg_scatter_tile(uint32_t *rows, uint32_t tiles, uint32_t index, const struct ttg_tile *tile);

/* `flags` are TTK_TRANSPOSE_FACES and TTK_TRANSPOSE_WITHIN_FACES, which together make a whole transpose. */
void ttg_transpose_parts(struct ttg_engine *engine, struct ttg_tile *tile, uint32_t flags);

/* Makes a window's scaler. The first row serves every face, and zeros take the missing faces out of a reduction. */
void ttg_repeat_first_row(struct ttg_tile *tile, uint32_t faces);
