#include "core/compute/unpack/source.h"

#include "chip/math/words.h"

enum ttg_format ttg_register_format(const struct ttg_engine *engine, const struct ttg_format_info *format)
{
    if (engine->five_bit_exponents)
        return TTG_FLOAT16;
    const bool has_more_bits = format && (format->format == TTG_FLOAT32 || format->format == TTG_FP8_E4M3);
    return has_more_bits && ttg_dst_is_wide(engine->mode.dst_format) ? TTG_TF32 : TTG_BFLOAT16;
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
        engine->math.unpack_broadcast(out, source->bytes, source->format->format,
                                      ttg_register_format(engine, source->format), broadcast, row);
}

/* A copy puts a UInt16 in the low half of a 32-bit word. The table of true functions reads the whole word. */
static void copy_to_low_halves(struct ttg_engine *engine, const ttg_loose16 *values, bool keeps_upper,
                               struct ttg_tile *out)
{
    const uint32_t kept = keeps_upper && !engine->sfpu.uses_table ? TTG_BF16_MASK : 0;
    for (size_t i = 0; i < TTG_TILE_VALUES; i++)
        out->bits[i] = (kept ? out->bits[i] & kept : 0) | values[i];
}

void ttg_unpack_to_dst(struct ttg_engine *engine, const struct ttg_source *source, const void *bytes,
                       enum ttg_move_way way, struct ttg_tile *out)
{
    const struct ttg_format_info *format = source->format;
    const bool wide = ttg_dst_is_wide(engine->mode.dst_format);
    if (engine->skip_math)
        return;
    if (format->format == TTG_UINT16 && wide && (way == TTG_MOVE_AS_COPY || way == TTG_MOVE_ONTO_VALUES)) {
        copy_to_low_halves(engine, bytes, way == TTG_MOVE_ONTO_VALUES, out);
        return;
    }
    const bool whole =
        format->format == TTG_FLOAT32 && way != TTG_MOVE_AS_BFLOAT16 && ttg_goes_straight_to_dst(engine, source);
    const enum ttg_format target = way == TTG_MOVE_AS_BFLOAT16 ? TTG_BFLOAT16 : ttg_register_format(engine, format);
    engine->math.unpack(out, bytes, format->format, whole ? TTG_FLOAT32 : target);
    const bool adds = way == TTG_MOVE_BY_ADDING || (wide && way == TTG_MOVE_AS_COPY);
    if (!whole && format->kind != TTG_INTEGER && (adds || !engine->fpu.keeps_denormals))
        engine->math.move(out, out, adds ? TTG_DST_FLOAT32 : TTG_DST_BFLOAT16);
}

static void gather(uint8_t *tile, const uint8_t *from, const struct ttg_source *rows)
{
    const size_t row_bytes = TTG_FACE_SIDE * rows->format->value_bytes, across = ttg_faces_in_a_row(rows->shape);
    for (size_t face = 0; face < rows->shape.faces; face++) {
        const uint8_t *first = from + face / across * rows->shape.face_rows * rows->stride + face % across * row_bytes;
        for (size_t row = 0; row < rows->shape.face_rows; row++)
            memcpy(tile + (face * TTG_FACE_SIDE + row) * row_bytes, first + row * rows->stride, row_bytes);
    }
}

static void pad(uint8_t *tile, const struct ttg_source *rows, enum ttk_padding padding)
{
    const struct ttg_format_info *format = rows->format;
    const uint32_t lowest = format->format == TTG_FLOAT16 ? 0xFFFF : 0xFF800000U >> 8 * (4 - format->value_bytes);
    memset(tile, 0, format->tile_bytes);
    for (size_t i = 0; padding == TTK_PAD_MINUS_INFINITY && i < (size_t)rows->shape.faces * TTG_FACE_VALUES; i++)
        memcpy(tile + i * format->value_bytes, &lowest, format->value_bytes);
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
                                  enum ttk_padding padding, struct ttg_gathered_tile *room)
{
    if (!ttg_tile_is_full(rows->shape))
        pad(room->bytes, rows, padding);
    if (!engine->skip_math)
        gather(room->bytes, rows->bytes, rows);
    if (rows->marks)
        gather(memset(room->marks, TTG_DEFINED, rows->format->tile_bytes), rows->marks, rows);
    return tile_in(room, *rows);
}

struct ttg_source ttg_fill_up_tile(const struct ttg_source *tiles, uint32_t index, uint32_t face_step,
                                   struct ttg_gathered_tile *room)
{
    const struct ttg_format_info *format = tiles->format;
    const size_t offset = (size_t)index * tiles->stride;
    ttg_copy_faces(format, tiles->shape, face_step, memset(room->bytes, 0, format->tile_bytes), tiles->bytes + offset,
                   true);
    if (tiles->marks)
        ttg_copy_faces(format, tiles->shape, face_step, memset(room->marks, TTG_DEFINED, format->tile_bytes),
                       tiles->marks + offset, true);
    return tile_in(room, *tiles);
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
