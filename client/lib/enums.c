/* The names of the public enums' values. */
#include "client/lib/enums.h"

#include "chip/format.h"
#include "client/lib/names.h"

const char *const ttg_kernel_type_names[] = {
    [TTGRID_READER] = "reader",
    [TTGRID_WRITER] = "writer",
    [TTGRID_DATA_MOVEMENT] = "data_movement",
    [TTGRID_COMPUTE] = "compute",
    NULL,
};
const char *const ttg_layout_names[] = {"TILE", "ROW_MAJOR", NULL};
static const char *const ttnn_layout_names[] = {"TILE_LAYOUT", "ROW_MAJOR_LAYOUT", NULL};
const char *const ttg_memory_names[] = {"DRAM", "L1", "HEIGHT_SHARDED", "WIDTH_SHARDED", "BLOCK_SHARDED", NULL};
static const char *const ttnn_memory_names[] = {"DRAM_MEMORY_CONFIG",
                                                "L1_MEMORY_CONFIG",
                                                "L1_HEIGHT_SHARDED_MEMORY_CONFIG",
                                                "L1_WIDTH_SHARDED_MEMORY_CONFIG",
                                                "L1_BLOCK_SHARDED_MEMORY_CONFIG",
                                                NULL};
const char *const ttg_orientation_names[] = {"ROW_MAJOR", "COL_MAJOR", NULL};

enum { MOST_FORMATS = 32 };
const char *ttg_dtype_names[MOST_FORMATS + 1];

__attribute__((constructor)) static void list_dtypes(void)
{
    for (size_t i = 0; i < MOST_FORMATS && ttg_formats[i].name; i++)
        ttg_dtype_names[i] = ttg_formats[i].name;
}

const char *ttgrid_dtype_name(enum ttgrid_dtype dtype)
{
    const struct ttg_format_info *info = ttg_format_info(dtype);
    return info ? info->name : NULL;
}

uint32_t ttgrid_tile_bytes(enum ttgrid_dtype dtype)
{
    const struct ttg_format_info *info = ttg_format_info(dtype);
    return info ? info->tile_bytes : 0;
}

uint32_t ttgrid_tile_bytes_of(enum ttgrid_dtype dtype, uint32_t height, uint32_t width)
{
    const struct ttg_format_info *info = ttg_format_info(dtype);
    struct ttg_tile_shape shape;
    return info && ttg_make_tile_shape(&shape, height, width, false) ? ttg_tile_bytes(info, shape) : 0;
}

bool ttgrid_dtype_is_integer(enum ttgrid_dtype dtype)
{
    const struct ttg_format_info *info = ttg_format_info(dtype);
    return info && info->kind == TTG_INTEGER;
}

const char *ttgrid_layout_name(enum ttgrid_layout layout)
{
    return layout <= TTGRID_ROW_MAJOR ? ttg_layout_names[layout] : NULL;
}

const char *ttgrid_memory_name(enum ttgrid_memory memory)
{
    return memory <= TTGRID_BLOCK_SHARDED ? ttg_memory_names[memory] : NULL;
}

const char *ttgrid_orientation_name(enum ttgrid_orientation orientation)
{
    return orientation <= TTGRID_SHARD_COL_MAJOR ? ttg_orientation_names[orientation] : NULL;
}

enum ttgrid_status ttgrid_dtype_parse(const char *name, enum ttgrid_dtype *dtype)
{
    for (const struct ttg_format_info *info = ttg_formats; info->name; info++)
        if (ttg_find_name(name, TTG_NAMES(info->metal_name)) == 0)
            name = info->name;
    int index = 0;
    enum ttgrid_status status = ttg_name_choose("a dtype", name, ttg_dtype_names, &index);
    if (status == TTGRID_OK)
        *dtype = (enum ttgrid_dtype)ttg_formats[index].format;
    return status;
}

enum ttgrid_status ttgrid_layout_parse(const char *name, enum ttgrid_layout *layout)
{
    int index = ttg_find_name(name, ttnn_layout_names);
    if (index < 0 && ttg_name_choose("a layout", name, ttg_layout_names, &index) != TTGRID_OK)
        return TTGRID_INVALID;
    *layout = (enum ttgrid_layout)index;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_memory_parse(const char *name, enum ttgrid_memory *memory)
{
    int index = ttg_find_name(name, ttnn_memory_names);
    if (index < 0 && ttg_name_choose("a tensor's memory", name, ttg_memory_names, &index) != TTGRID_OK)
        return TTGRID_INVALID;
    *memory = (enum ttgrid_memory)index;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_orientation_parse(const char *name, enum ttgrid_orientation *orientation)
{
    int index = 0;
    if (ttg_name_choose("an orientation", name, ttg_orientation_names, &index) != TTGRID_OK)
        return TTGRID_INVALID;
    *orientation = (enum ttgrid_orientation)index;
    return TTGRID_OK;
}

const char *const ttg_buffer_memory_names[] = {"DRAM", "L1", "L1_SHARDED", "DRAM_SHARDED", NULL};
