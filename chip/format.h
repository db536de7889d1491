/* Data formats, and where a tile keeps its values. */
#pragma once
#include <stdbool.h>
#include <stdint.h>

enum { TTG_TILE_SIDE = 32, TTG_TILE_VALUES = 1024, TTG_FACE_SIDE = 16, TTG_FACE_VALUES = 256 };

/* The shape of the tiles in a circular buffer or a tensor. The registers are 32x32 whatever it is. */
struct ttg_tile_shape {
    uint8_t height, width;
    uint8_t face_rows, faces; /* what the unpacker and the packer move. A buffer of rows may have fewer than fit. */
    bool transposed;          /* the host stores a tensor's tiles column by column */
};

#define TTG_FULL_TILE ((struct ttg_tile_shape){TTG_TILE_SIDE, TTG_TILE_SIDE, TTG_FACE_SIDE, 4, false})

/* These return false, and leave the shape alone, unless tt-metal has such tiles. The second follows the first. */
bool ttg_make_tile_shape(struct ttg_tile_shape *shape, uint32_t height, uint32_t width, bool transposed);
bool ttg_set_face_geometry(struct ttg_tile_shape *shape, uint32_t face_rows, uint32_t faces);

/* What to tell the user when they do. */
#define TTG_TILE_SHAPE_RULE "a tile is 1, 2, 4, 8, 16 or 32 high and 16 or 32 wide, and at least 16 high if transposed"
#define TTG_FACE_GEOMETRY_RULE "a tile has 1, 2 or 4 faces of 1 to 16 rows"

static inline bool ttg_tile_is_full(struct ttg_tile_shape shape)
{
    return shape.faces == 4 && shape.face_rows == TTG_FACE_SIDE && !shape.transposed;
}

/* Whether its faces are other than those of its height and width. */
bool ttg_has_face_geometry(struct ttg_tile_shape shape);

/* How DST holds a float. Float32 leaves it half as many slots. A 16-bit DST follows the format of the operands. */
enum ttg_dst_format { TTG_DST_BFLOAT16, TTG_DST_FLOAT32, TTG_DST_FLOAT16 };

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
    uint32_t tile_bytes;    /* of a full tile */
    uint32_t value_bytes;   /* 0 for block formats, whose values share exponents */
    enum { TTG_FLOAT, TTG_BLOCK_FLOAT, TTG_INTEGER } kind;
};

/* Every format that memory can hold. The last row has a null name. */
extern const struct ttg_format_info ttg_formats[];

/* Returns NULL unless code is in ttg_formats. */
const struct ttg_format_info *ttg_format_info(uint32_t code);

/* Also knows the formats that only a circular buffer may have. */
const struct ttg_format_info *ttg_cb_format_info(uint32_t code);

/* A tile of a block format begins with one exponent for each row of a face, padded to a multiple of 16. */
static inline uint32_t ttg_exponent_bytes(const struct ttg_format_info *format, struct ttg_tile_shape shape)
{
    return format->kind == TTG_BLOCK_FLOAT ? ((uint32_t)shape.height * shape.width / 16 + 15) / 16 * 16 : 0;
}

/* The bytes of so many values, without any exponents that they share. */
static inline uint32_t ttg_run_bytes(const struct ttg_format_info *format, uint32_t values)
{
    return format->value_bytes ? values * format->value_bytes : format->format == TTG_BFLOAT4_B ? values / 2 : values;
}

static inline uint32_t ttg_tile_bytes(const struct ttg_format_info *format, struct ttg_tile_shape shape)
{
    return ttg_exponent_bytes(format, shape) + ttg_run_bytes(format, (uint32_t)shape.height * shape.width);
}

/* A full tile is four row-major faces: top left, top right, bottom left, bottom right. */
static inline uint32_t ttg_tile_position(uint32_t row, uint32_t column)
{
    return 512 * (row / 16) + 256 * (column / 16) + 16 * (row % 16) + column % 16;
}

/* The same for a tile of any shape, as memory holds it. */
static inline uint32_t ttg_stored_position(struct ttg_tile_shape shape, uint32_t row, uint32_t column)
{
    const uint32_t down = shape.transposed ? column : row, across = shape.transposed ? row : column;
    const uint32_t faces_across = (shape.transposed ? shape.height : shape.width) / 16U;
    return (down / 16 * faces_across + across / 16) * shape.face_rows * 16 + down % 16 * 16 + across % 16;
}
