#include "core/compute/unpack/source.h"

enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_source *source)
{
    return source->format->format == TTG_FLOAT32 && ttg_dst_is_wide(engine->mode.dst_format) ? TTG_TF32 : TTG_BFLOAT16;
}

bool ttg_goes_straight_to_dst(const struct ttg_engine *engine, const struct ttg_source *source)
{
    if (source->format->format != TTG_FLOAT32)
        return source->format->value_bytes == 4;
    return ttg_dst_is_wide(engine->mode.dst_format) && engine->thread->launch->compute.unpack_to_dest >> source->cb & 1;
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
    const bool whole_floats = format->format == TTG_FLOAT32 && ttg_goes_straight_to_dst(engine, source);
    engine->math.unpack(out, bytes, format->format, whole_floats ? TTG_FLOAT32 : ttg_register_format(engine, source));
    if (!whole_floats && format->kind != TTG_INTEGER)
        engine->math.move(out, out, engine->mode.dst_format);
}

static void gather(uint8_t *tile, const uint8_t *from, const struct ttg_source *rows, uint32_t face_rows)
{
    const size_t value_bytes = rows->format->value_bytes;
    for (uint32_t row = 0; row < rows->runs; row++)
        for (uint32_t column = 0; column < TTG_TILE_SIDE; column += TTG_FACE_SIDE)
            memcpy(tile +
                       ttg_tile_position(row < face_rows ? row : row - face_rows + TTG_FACE_SIDE, column) * value_bytes,
                   from + (size_t)row * rows->stride + column * value_bytes, TTG_FACE_SIDE * value_bytes);
}

static void pad(uint8_t *tile, const struct ttg_format_info *format, const struct ttk_window *window)
{
    const uint32_t minus_infinity = 0xFF800000U >> 8 * (4 - format->value_bytes);
    memset(tile, 0, format->tile_bytes);
    for (size_t i = 0; window->padding == TTK_PAD_MINUS_INFINITY && i < window->faces * TTG_FACE_VALUES; i++)
        memcpy(tile + i * format->value_bytes, &minus_infinity, format->value_bytes);
}

static struct ttg_source tile_in(const struct ttg_gathered_tile *room, struct ttg_source source)
{
    source.bytes = room->bytes;
    source.marks = source.marks ? room->marks : NULL;
    source.runs = 1;
    source.stride = source.run_bytes = source.format->tile_bytes;
    return source;
}

struct ttg_source ttg_gather_tile(const struct ttg_engine *engine, const struct ttg_source *rows,
                                  const struct ttk_window *window, struct ttg_gathered_tile *room)
{
    if (rows->runs < TTG_TILE_SIDE)
        pad(room->bytes, rows->format, window);
    if (!engine->skip_math)
        gather(room->bytes, rows->bytes, rows, window->face_rows);
    if (rows->marks)
        gather(memset(room->marks, TTG_DEFINED, rows->format->tile_bytes), rows->marks, rows, window->face_rows);
    return tile_in(room, *rows);
}

struct ttg_source ttg_fill_up_tile(const struct ttg_source *part, struct ttg_gathered_tile *room)
{
    const uint32_t tile_bytes = part->format->tile_bytes;
    if (part->run_bytes == tile_bytes)
        return *part;
    memcpy(memset(room->bytes, 0, tile_bytes), part->bytes, part->run_bytes);
    if (part->marks)
        memcpy(memset(room->marks, TTG_DEFINED, tile_bytes), part->marks, part->run_bytes);
    return tile_in(room, *part);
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
