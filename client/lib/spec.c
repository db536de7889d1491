#include "client/lib/spec.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/param.h>

#include "chip/convert.h"
#include "client/lib/ranges.h"

/* Far more than any chip's DRAM holds, and small enough that sizes cannot overflow. */
static const double most_elements = 0x1p40;

struct ttgrid_spec *ttgrid_spec_new(void)
{
    struct ttgrid_spec *spec = calloc(1, sizeof *spec);
    if (spec)
        *spec = (struct ttgrid_spec){.dtype = TTGRID_BFLOAT16, .tile = TTG_FULL_TILE};
    return spec;
}

struct ttgrid_spec *ttgrid_spec_copy(const struct ttgrid_spec *spec)
{
    struct ttgrid_spec *copy = spec ? malloc(sizeof *copy) : NULL;
    if (!copy)
        return NULL;
    *copy = *spec;
    copy->ranges = NULL;
    if (spec->ranges && ttgrid_spec_set_shard(copy, spec->ranges, spec->range_count, spec->shard_height,
                                              spec->shard_width, spec->orientation) != TTGRID_OK) {
        ttgrid_spec_free(copy);
        return NULL;
    }
    return copy;
}

void ttgrid_spec_free(struct ttgrid_spec *spec)
{
    if (spec)
        free(spec->ranges);
    free(spec);
}

enum ttgrid_status ttg_spec_check(const struct ttgrid_spec *spec)
{
    return spec ? ttg_sticky_check(&spec->error) : ttg_no_memory();
}

void ttg_format_shape(char *text, size_t size, const uint32_t *shape, size_t rank)
{
    size_t used = (size_t)snprintf(text, size, "[");
    for (size_t i = 0; i < rank && used < size; i++)
        used += (size_t)snprintf(text + used, size - used, "%s%u", i > 0 ? ", " : "", shape[i]);
    if (used < size)
        snprintf(text + used, size - used, "]");
}

static enum ttgrid_status say(struct ttgrid_spec *spec, enum ttgrid_part part)
{
    spec->said |= 1U << part;
    return TTGRID_OK;
}

static enum ttgrid_status refuse(struct ttgrid_spec *spec, enum ttgrid_status status)
{
    return spec ? ttg_sticky_note(&spec->error, status) : ttg_no_memory();
}

enum ttgrid_status ttgrid_spec_set_shape(struct ttgrid_spec *spec, const uint32_t *shape, size_t rank)
{
    if (!spec || rank > TTGRID_MAX_RANK)
        return refuse(spec, ttg_invalid("a tensor has at most %d dimensions, not %zu", TTGRID_MAX_RANK, rank));
    double elements = 1;
    for (size_t i = 0; i < rank; i++)
        elements *= shape[i] > 0 ? shape[i] : 1;
    if (elements > most_elements)
        return refuse(spec, ttg_invalid("a tensor of %.3g elements is too large for any device", elements));
    for (size_t i = 0; i < TTGRID_MAX_RANK; i++)
        spec->shape[i] = i < rank ? shape[i] : 0;
    spec->rank = (uint32_t)rank;
    return say(spec, TTGRID_SHAPE);
}

enum ttgrid_status ttgrid_spec_set_dtype(struct ttgrid_spec *spec, enum ttgrid_dtype dtype)
{
    if (!spec || !ttgrid_dtype_name(dtype))
        return refuse(spec, ttg_invalid("%u is not a dtype", dtype));
    spec->dtype = dtype;
    return say(spec, TTGRID_DTYPE);
}

enum ttgrid_status ttgrid_spec_set_layout(struct ttgrid_spec *spec, enum ttgrid_layout layout)
{
    if (!spec || !ttgrid_layout_name(layout))
        return refuse(spec, ttg_invalid("%u is not a layout", layout));
    spec->layout = layout;
    return say(spec, TTGRID_LAYOUT);
}

enum ttgrid_status ttgrid_spec_set_memory(struct ttgrid_spec *spec, enum ttgrid_memory memory)
{
    if (!spec || !ttgrid_memory_name(memory))
        return refuse(spec, ttg_invalid("%u is not a kind of memory", memory));
    spec->memory = memory;
    return say(spec, TTGRID_MEMORY);
}

static enum ttgrid_status check_shard(const struct ttgrid_range *cores, size_t range_count, uint32_t height,
                                      uint32_t width, enum ttgrid_orientation orientation)
{
    if (height == 0 || width == 0)
        return ttg_invalid("a shard cannot be %u by %u elements", height, width);
    if (!ttgrid_orientation_name(orientation))
        return ttg_invalid("%u is not an orientation", orientation);
    if (ttg_ranges_check("a shard", cores, range_count) != TTGRID_OK)
        return TTGRID_INVALID;
    for (size_t i = 0; i < range_count; i++)
        for (size_t j = 0; j < i; j++)
            if (ttg_ranges_overlap(cores[i], cores[j]))
                return ttg_invalid("core ranges %zu and %zu of a shard overlap", j, i);
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_spec_set_shard(struct ttgrid_spec *spec, const struct ttgrid_range *cores, size_t range_count,
                                         uint32_t height, uint32_t width, enum ttgrid_orientation orientation)
{
    if (!spec || range_count == 0)
        return refuse(spec, ttg_invalid("a shard needs at least one core"));
    if (check_shard(cores, range_count, height, width, orientation) != TTGRID_OK)
        return refuse(spec, TTGRID_INVALID);
    struct ttgrid_range *ranges = calloc(range_count, sizeof *ranges);
    if (!ranges)
        return refuse(spec, ttg_no_memory());
    memcpy(ranges, cores, range_count * sizeof *ranges);
    free(spec->ranges);
    spec->ranges = ranges;
    spec->range_count = range_count;
    spec->shard_height = height;
    spec->shard_width = width;
    spec->orientation = orientation;
    return say(spec, TTGRID_SHARD);
}

enum ttgrid_status ttgrid_spec_set_tile(struct ttgrid_spec *spec, uint32_t height, uint32_t width, bool transposed)
{
    if (!spec || !ttg_make_tile_shape(&spec->tile, height, width, transposed))
        return refuse(spec, ttg_invalid("there is no tile of [%u, %u]: " TTG_TILE_SHAPE_RULE, height, width));
    return say(spec, TTGRID_TILE_SHAPE);
}

enum ttgrid_status ttgrid_spec_set_pad(struct ttgrid_spec *spec, float value)
{
    if (!spec)
        return ttg_no_memory();
    spec->pad = value;
    return say(spec, TTGRID_PAD);
}

enum ttgrid_status ttgrid_spec_set_address(struct ttgrid_spec *spec, uint32_t address)
{
    if (!spec)
        return ttg_no_memory();
    spec->address = address;
    return TTGRID_OK;
}

enum ttgrid_status ttgrid_spec_set_name(struct ttgrid_spec *spec, const char *name)
{
    if (!spec)
        return ttg_no_memory();
    snprintf(spec->name, sizeof spec->name, "%s", name ? name : "");
    return TTGRID_OK;
}

bool ttgrid_spec_has(const struct ttgrid_spec *spec, enum ttgrid_part part)
{
    return spec && part <= TTGRID_TILE_SHAPE && (spec->said >> part & 1);
}

size_t ttgrid_spec_volume(const struct ttgrid_spec *spec)
{
    size_t volume = 1;
    for (size_t i = 0; i < spec->rank; i++)
        volume *= spec->shape[i];
    return volume;
}

const struct ttgrid_range *ttgrid_spec_shard_ranges(const struct ttgrid_spec *spec, size_t *range_count)
{
    *range_count = spec->range_count;
    return spec->ranges;
}

size_t ttgrid_spec_rank(const struct ttgrid_spec *spec) { return spec->rank; }
const uint32_t *ttgrid_spec_shape(const struct ttgrid_spec *spec) { return spec->shape; }
enum ttgrid_dtype ttgrid_spec_dtype(const struct ttgrid_spec *spec) { return spec->dtype; }
enum ttgrid_layout ttgrid_spec_layout(const struct ttgrid_spec *spec) { return spec->layout; }
enum ttgrid_memory ttgrid_spec_memory(const struct ttgrid_spec *spec) { return spec->memory; }
uint32_t ttgrid_spec_shard_height(const struct ttgrid_spec *spec) { return spec->shard_height; }
uint32_t ttgrid_spec_shard_width(const struct ttgrid_spec *spec) { return spec->shard_width; }
enum ttgrid_orientation ttgrid_spec_orientation(const struct ttgrid_spec *spec) { return spec->orientation; }
float ttgrid_spec_pad(const struct ttgrid_spec *spec) { return spec->pad; }
uint32_t ttgrid_spec_tile_height(const struct ttgrid_spec *spec) { return spec->tile.height; }
uint32_t ttgrid_spec_tile_width(const struct ttgrid_spec *spec) { return spec->tile.width; }
bool ttgrid_spec_tile_is_transposed(const struct ttgrid_spec *spec) { return spec->tile.transposed; }

/* Unless tiles are transposed, values share an exponent only along a row, so rows can be taken in any groups. */
bool ttg_next_window(const struct ttgrid_spec *spec, struct ttg_spec_window *window)
{
    const size_t count = ttgrid_spec_volume(spec), width = spec->rank > 0 ? spec->shape[spec->rank - 1] : 1;
    if (count == 0)
        return false;
    const size_t height = spec->tile.transposed && spec->rank > 1 ? spec->shape[spec->rank - 2] : count / width;
    size_t row = window->first / width, column = window->first % width + window->columns;
    if (column == width) {
        row += window->rows;
        column = 0;
    }
    *window = (struct ttg_spec_window){row * width + column, width, (uint32_t)MIN(TTG_TILE_SIDE, height - row % height),
                                       (uint32_t)MIN(TTG_TILE_SIDE, width - column)};
    return window->first < count;
}

void ttg_round_window(const struct ttgrid_spec *spec, const struct ttg_spec_window *window, const float *values,
                      float *held, size_t stride)
{
    const enum ttg_format format = (enum ttg_format)spec->dtype;
    struct ttg_tile_shape shape = TTG_FULL_TILE;
    shape.transposed = spec->tile.transposed;
    uint32_t tile[TTG_TILE_VALUES];
    ttg_tilize_as(format, shape, tile, values + window->first, window->stride, window->rows, window->columns);
    ttg_untilize_as(format, shape, held, stride, window->rows, window->columns, tile);
}
