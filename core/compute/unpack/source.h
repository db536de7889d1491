/* How the unpacker turns bytes into the values of a register, and rearranges them. The marks take the same ways. */
#pragma once
#include "core/compute/engine.h"

/* The format that such floats have once they are in SrcA or SrcB. It may be NULL. */
enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_format_info *format);

/* The arithmetic that the matrix unit uses for that operand. */
static inline const struct ttg_tile_math *ttg_arithmetic(const struct ttg_engine *engine,
                                                         const struct ttg_source *source)
{
    return source->format->value_bytes == 1 ? &engine->int8_math
           : engine->five_bit_exponents     ? &engine->float16_math
                                            : &engine->math;
}

/* Whether a move of it leaves the source registers and the matrix unit out. */
bool ttg_goes_straight_to_dst(const struct ttg_engine *engine, const struct ttg_source *source);

/* Unpacks an operand of the matrix unit. */
void ttg_unpack_operand(struct ttg_engine *engine, const struct ttg_source *source, enum ttg_broadcast broadcast,
                        uint32_t row, struct ttg_tile *out);

/* A move is plain, or is an addition of zero. A copy is the second only in a 32-bit DST. */
enum ttg_move_way {
    TTG_MOVE_AS_COPY,
    TTG_MOVE_ONTO_VALUES,
    /* a copy of UInt16 into a slot that is in use */ TTG_MOVE_PLAINLY,
    TTG_MOVE_AS_BFLOAT16,
    TTG_MOVE_BY_ADDING
};

/* Takes one full tile's bytes, in the source's format, to the values that the move leaves in DST. */
void ttg_unpack_to_dst(struct ttg_engine *engine, const struct ttg_source *source, const void *bytes,
                       enum ttg_move_way way, struct ttg_tile *out);

/* Room for a tile that does not lie in L1 as a full one. What these calls return keeps the shape that it came from. */
struct ttg_gathered_tile {
    uint8_t bytes[sizeof(struct ttg_tile)], marks[sizeof(struct ttg_tile)];
};

/* Makes a tile of rows. They fill their shape's faces, and padding the rest. */
struct ttg_source ttg_gather_tile(const struct ttg_engine *engine, const struct ttg_source *rows,
                                  enum ttk_padding padding, struct ttg_gathered_tile *room);
/* Makes a full tile of one of the source's, with zeros. Its faces come to lie `face_step` apart. */
struct ttg_source ttg_fill_up_tile(const struct ttg_source *tiles, uint32_t index, uint32_t face_step,
                                   struct ttg_gathered_tile *room);

/* Lays a tile out in rows that are `tiles` wide. */
void ttg_scatter_tile(uint32_t *rows, uint32_t tiles, uint32_t index, const struct ttg_tile *tile);

/* `flags` are TTK_TRANSPOSE_FACES and TTK_TRANSPOSE_WITHIN_FACES, which together make a whole transpose. */
void ttg_transpose_parts(struct ttg_engine *engine, struct ttg_tile *tile, uint32_t flags);

/* Makes a window's scaler. The first row serves every face, and zeros take the missing faces out of a reduction. */
void ttg_repeat_first_row(struct ttg_tile *tile, uint32_t faces);
