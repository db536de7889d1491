/* Data formats, and where a tile keeps its values. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { TTG_TILE_SIDE = 32, TTG_TILE_VALUES = 1024, TTG_FACE_SIDE = 16, TTG_FACE_VALUES = 256 };

/* The shape of the tiles in a circular buffer or a tensor. The registers are 32x32 whatever it is. */
struct ttg_tile_shape {
    uint32_t height, width;
};

#define TTG_FULL_TILE ((struct ttg_tile_shape){TTG_TILE_SIDE, TTG_TILE_SIDE})

/* The chip also has smaller tiles, which are not modelled. */
static inline bool ttg_tile_shape_is_supported(struct ttg_tile_shape shape)
{
    return shape.height == TTG_TILE_SIDE && shape.width == TTG_TILE_SIDE;
}

/* How DST holds a float. The wider format leaves it half as many slots. */
enum ttg_dst_format { TTG_DST_BFLOAT16, TTG_DST_FLOAT32, TTG_DST_FORMAT_COUNT };

static inline bool ttg_dst_is_wide(enum ttg_dst_format format) { return format == TTG_DST_FLOAT32; }

/* The codes are those of tt-metal's DataFormat. */
enum ttg_format {
    TTG_FLOAT32 = 0,
    TTG_FLOAT16 = 1,
    TTG_TF32 = 4, /* only inside the source registers */
    TTG_BFLOAT16 = 5,
    TTG_BFLOAT8_B = 6,
    TTG_BFLOAT4_B = 7,
    TTG_INT32 = 8,
    TTG_UINT16 = 9,
    TTG_INT8 = 14,
    TTG_UINT32 = 24,
    TTG_FP8_E4M3 = 26,
    TTG_UINT8 = 30,
    TTG_NO_FORMAT = 255,
};

struct ttg_format_info {
    enum ttg_format format;
    const char *name;       /* as a tensor's dtype: "bfloat16" */
    const char *metal_name; /* as tt-metal's DataFormat: "Float16_b" */
    uint32_t tile_bytes;
    uint32_t value_bytes; /* 0 for block formats, whose values share exponents */
    enum { TTG_FLOAT, TTG_BLOCK_FLOAT, TTG_INTEGER } kind;
};

/* Every format that memory can hold. The last row has a null name. */
extern const struct ttg_format_info ttg_formats[];

/* Returns NULL unless code is in ttg_formats. */
const struct ttg_format_info *ttg_format_info(uint32_t code);

/* Also knows the formats that only a circular buffer may have, such as Float16, and that the compute engine refuses. */
const struct ttg_format_info *ttg_cb_format_info(uint32_t code);

/* A tile is four row-major faces: top left, top right, bottom left, bottom right. */
static inline uint32_t ttg_tile_position(uint32_t row, uint32_t column)
{
    return 512 * (row / 16) + 256 * (column / 16) + 16 * (row % 16) + column % 16;
}
