#include "core/compute/unpack/source.h"

enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_source *source)
{
    return source->format->format == TTG_FLOAT32 && ttg_dst_is_wide(engine->mode.dst_format) ? TTG_TF32 : TTG_BFLOAT16;
}

void ttg_unpack_operand(struct ttg_engine *engine, const struct ttg_source *source, enum ttg_broadcast broadcast,
                        uint32_t row, struct ttg_tile *out)
{
    if (!engine->skip_math)
        engine->math.unpack_broadcast(out, source->bytes, source->format->format, ttg_register_format(engine, source),
                                      broadcast, row);
}

void ttg_unpack_to_dst(struct ttg_engine *engine, const struct ttg_source *source, const void *bytes,
                       struct ttg_tile *out)
{
    const struct ttg_format_info *format = source->format;
    if (engine->skip_math)
        return;
    const bool whole_floats = format->format == TTG_FLOAT32 && ttg_dst_is_wide(engine->mode.dst_format) &&
                              engine->thread->launch->compute.unpack_to_dest >> source->cb & 1;
    engine->math.unpack(out, bytes, format->format, whole_floats ? TTG_FLOAT32 : ttg_register_format(engine, source));
    if (!whole_floats && format->kind != TTG_INTEGER)
        engine->math.move(out, out, engine->mode.dst_format);
}

void ttg_gather_tile(uint8_t *tile, const struct ttg_source *rows, uint32_t index, uint32_t face_rows, uint32_t faces)
{
    const size_t value_bytes = rows->format->value_bytes;
    for (uint32_t row = 0; row < face_rows * faces / 2; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            memcpy(tile +
                       ttg_tile_position(row < face_rows ? row : row - face_rows + TTG_FACE_SIDE, column) * value_bytes,
                   rows->bytes + (size_t)row * rows->stride + (index * TTG_TILE_SIDE + column) * value_bytes,
                   TTG_FACE_SIDE * value_bytes);
}

void ttg_scatter_tile(uint32_t *rows, uint32_t tiles, uint32_t index, const struct ttg_tile *tile)
{
    for (uint32_t row = 0; row < TTG_TILE_SIDE; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            memcpy(&rows[((size_t)row * tiles + index) * TTG_TILE_SIDE + column],
                   &tile->bits[ttg_tile_position(row, column)], TTG_FACE_SIDE * sizeof *rows);
}

void ttg_transpose_parts(struct ttg_engine *engine, struct ttg_tile *tile, uint32_t flags)
{
    const bool faces = flags & TTK_TRANSPOSE_FACES;
    const bool within_faces = flags & TTK_TRANSPOSE_WITHIN_FACES;
    if (within_faces)
        engine->math.transpose(tile);
    if (faces != within_faces) {
        uint32_t face[TTG_FACE_VALUES];
        memcpy(face, &tile->bits[TTG_FACE_VALUES], sizeof face);
        memcpy(&tile->bits[TTG_FACE_VALUES], &tile->bits[2 * TTG_FACE_VALUES], sizeof face);
        memcpy(&tile->bits[2 * TTG_FACE_VALUES], face, sizeof face);
    }
}

void ttg_repeat_first_row(struct ttg_tile *tile, uint32_t faces)
{
    memset(&tile->bits[TTG_FACE_SIDE], 0, sizeof *tile - TTG_FACE_SIDE * sizeof *tile->bits);
    for (uint32_t face = 1; face < faces; face++)
        memcpy(&tile->bits[face * TTG_FACE_VALUES], tile->bits, TTG_FACE_SIDE * sizeof *tile->bits);
}
