#include "chip/format.h"

#include <stddef.h>

const struct ttg_format_info ttg_formats[] = {
    {TTG_BFLOAT16, "bfloat16", "Float16_b", 2048, 2, TTG_FLOAT},
    {TTG_FLOAT32, "float32", "Float32", 4096, 4, TTG_FLOAT},
    {TTG_BFLOAT8_B, "bfloat8_b", "Bfp8_b", 1088, 0, TTG_BLOCK_FLOAT},
    {TTG_BFLOAT4_B, "bfloat4_b", "Bfp4_b", 576, 0, TTG_BLOCK_FLOAT},
    {TTG_INT32, "int32", "Int32", 4096, 4, TTG_INTEGER},
    {TTG_UINT32, "uint32", "UInt32", 4096, 4, TTG_INTEGER},
    {TTG_UINT16, "uint16", "UInt16", 2048, 2, TTG_INTEGER},
    {TTG_UINT8, "uint8", "UInt8", 1024, 1, TTG_INTEGER},
    {TTG_INT8, "int8", "Int8", 1024, 1, TTG_INTEGER},
    {TTG_FLOAT16, "float16", "Float16", 2048, 2, TTG_FLOAT},
    {.format = TTG_NO_FORMAT},
};

/* Only a circular buffer may have these. */
static const struct ttg_format_info cb_formats[] = {
    {TTG_FP8_E4M3, "fp8_e4m3", "Fp8_e4m3", 1024, 1, TTG_FLOAT},
    {.format = TTG_NO_FORMAT},
};

static const struct ttg_format_info *find_format(const struct ttg_format_info *table, uint32_t code)
{
    for (const struct ttg_format_info *info = table; info->name; info++)
        if (info->format == code)
            return info;
    return NULL;
}

const struct ttg_format_info *ttg_format_info(uint32_t code) { return find_format(ttg_formats, code); }

const struct ttg_format_info *ttg_cb_format_info(uint32_t code)
{
    const struct ttg_format_info *info = ttg_format_info(code);
    return info ? info : find_format(cb_formats, code);
}

bool ttg_make_tile_shape(struct ttg_tile_shape *shape, uint32_t height, uint32_t width, bool transposed)
{
    const uint32_t lowest = transposed ? TTG_FACE_SIDE : 1;
    if (height < lowest || height > TTG_TILE_SIDE || (height & (height - 1)) ||
        (width != TTG_FACE_SIDE && width != TTG_TILE_SIDE))
        return false;
    const uint32_t face_rows = height < TTG_FACE_SIDE ? height : TTG_FACE_SIDE;
    *shape = (struct ttg_tile_shape){(uint8_t)height, (uint8_t)width, (uint8_t)face_rows,
                                     (uint8_t)(height / face_rows * width / TTG_FACE_SIDE), transposed};
    return true;
}

/* As tt-metal's host does, it also takes the height and width that those faces make, if there is such a tile. */
bool ttg_set_face_geometry(struct ttg_tile_shape *shape, uint32_t face_rows, uint32_t faces)
{
    if (face_rows < 1 || face_rows > TTG_FACE_SIDE || (faces != 1 && faces != 2 && faces != 4))
        return false;
    if (face_rows == shape->face_rows && faces == shape->faces)
        return true;
    ttg_make_tile_shape(shape, faces == 4 ? 2 * face_rows : face_rows, faces == 1 ? TTG_FACE_SIDE : TTG_TILE_SIDE,
                        false);
    shape->face_rows = (uint8_t)face_rows;
    shape->faces = (uint8_t)faces;
    return true;
}

bool ttg_has_face_geometry(struct ttg_tile_shape shape)
{
    struct ttg_tile_shape plain = shape;
    ttg_make_tile_shape(&plain, shape.height, shape.width, false);
    return plain.face_rows != shape.face_rows || plain.faces != shape.faces;
}
