#include "client/lib/geometry.h"

#include "chip/format.h"
#include "client/lib/ranges.h"

static void add_core(const struct ttg_chip *chip, struct ttg_page_map *map, struct ttgrid_core core)
{
    map->cores[map->core_count++] = (uint8_t)ttg_core_index(chip, (struct ttg_xy){core.x, core.y});
}

static enum ttgrid_status deal_in_line(const struct ttg_chip *chip, const struct ttgrid_spec *spec, uint64_t shards,
                                       struct ttg_page_map *map)
{
    size_t cores = ttg_ranges_size(spec->ranges, spec->range_count);
    if (shards > cores)
        return ttg_invalid("shards of [%u, %u] cut the tensor into %llu, but it is given %zu cores", spec->shard_height,
                           spec->shard_width, (unsigned long long)shards, cores);
    for (size_t r = 0; r < spec->range_count; r++)
        for (uint32_t i = 0; i < ttg_ranges_size(&spec->ranges[r], 1); i++)
            add_core(chip, map, ttg_range_core(spec->ranges[r], spec->orientation, i));
    return TTGRID_OK;
}

/* Block (r, c) lies on column c and row r of the rectangle, or the reverse for COL_MAJOR. Spare cores come last. */
static enum ttgrid_status deal_in_blocks(const struct ttg_chip *chip, const struct ttgrid_spec *spec, uint64_t down,
                                         uint64_t across, struct ttg_page_map *map)
{
    struct ttgrid_range box = ttg_ranges_bounds(spec->ranges, spec->range_count);
    uint32_t cores = (uint32_t)ttg_ranges_size(&box, 1);
    if (ttg_ranges_size(spec->ranges, spec->range_count) != cores)
        return ttg_invalid("the cores of a block-sharded tensor must form one rectangle");
    bool row_major = spec->orientation == TTGRID_SHARD_ROW_MAJOR;
    uint64_t used_x = row_major ? across : down, used_y = row_major ? down : across;
    if (used_x > box.x1 - box.x0 + 1 || used_y > box.y1 - box.y0 + 1)
        return ttg_invalid("%s blocks of [%u, %u] need %llux%llu cores, but the tensor is given %ux%u",
                           ttgrid_orientation_name(spec->orientation), spec->shard_height, spec->shard_width,
                           (unsigned long long)used_x, (unsigned long long)used_y, box.x1 - box.x0 + 1,
                           box.y1 - box.y0 + 1);
    for (int spare = 0; spare < 2; spare++)
        for (uint32_t i = 0; i < cores; i++) {
            struct ttgrid_core core = ttg_range_core(box, spec->orientation, i);
            if ((core.x - box.x0 >= used_x || core.y - box.y0 >= used_y) == spare)
                add_core(chip, map, core);
        }
    return TTGRID_OK;
}

static enum ttgrid_status shard(const struct ttg_chip *chip, const struct ttgrid_spec *spec, struct ttg_geometry *g)
{
    struct ttgrid_range box = ttg_ranges_bounds(spec->ranges, spec->range_count);
    if (box.x1 >= chip->grid.x || box.y1 >= chip->grid.y)
        return ttg_invalid("a shard's cores reach (%u, %u), outside the %ux%u grid", box.x1, box.y1, chip->grid.x,
                           chip->grid.y);
    if (spec->shard_height % g->page_height != 0 || spec->shard_width % g->page_width != 0)
        return ttg_invalid("the shards of a tiled tensor must be whole tiles, not [%u, %u]", spec->shard_height,
                           spec->shard_width);
    struct ttg_page_map *map = &g->map;
    map->shard_high = spec->shard_height / g->page_height;
    map->shard_wide = spec->shard_width / g->page_width;
    if ((double)map->shard_high * map->shard_wide * map->page_bytes > chip->arch->l1_bytes)
        return ttg_invalid("a shard of [%u, %u] %s values is larger than a core's L1, which has %u bytes",
                           spec->shard_height, spec->shard_width, ttgrid_dtype_name(spec->dtype), chip->arch->l1_bytes);

    uint64_t down = ttg_divide_up(map->pages_high, map->shard_high);
    uint64_t across = ttg_divide_up(map->pages_wide, map->shard_wide);
    if (spec->memory == TTGRID_BLOCK_SHARDED)
        return deal_in_blocks(chip, spec, down, across, map);
    uint64_t full_width = spec->layout == TTGRID_TILE ? ttg_round_up(g->width, g->page_width) : g->width;
    uint64_t full_height = (uint64_t)map->pages_high * g->page_height;
    if (spec->memory == TTGRID_HEIGHT_SHARDED && spec->shard_width != full_width)
        return ttg_invalid("the shards of a height-sharded tensor must have its whole width, %llu, not %u",
                           (unsigned long long)full_width, spec->shard_width);
    if (spec->memory == TTGRID_WIDTH_SHARDED && spec->shard_height != full_height)
        return ttg_invalid("the shards of a width-sharded tensor must have its whole height, %llu, not %u",
                           (unsigned long long)full_height, spec->shard_height);
    return deal_in_line(chip, spec, down * across, map);
}

static enum ttgrid_status check_parts(const struct ttgrid_spec *spec)
{
    if (!ttgrid_spec_has(spec, TTGRID_SHAPE))
        return ttg_invalid("a tensor needs a shape");
    if (spec->layout == TTGRID_ROW_MAJOR && ttg_format_info(spec->dtype)->kind == TTG_BLOCK_FLOAT)
        return ttg_invalid("%s exists only in the TILE layout", ttgrid_dtype_name(spec->dtype));
    if (spec->layout == TTGRID_ROW_MAJOR && !ttg_tile_is_full(spec->tile))
        return ttg_invalid("a tensor in the ROW_MAJOR layout has no tiles, so it takes no shape for them");
    if (ttg_memory_is_sharded(spec->memory) && !spec->ranges)
        return ttg_invalid("a %s tensor needs a shard: its cores, shape and orientation",
                           ttgrid_memory_name(spec->memory));
    if (!ttg_memory_is_sharded(spec->memory) && spec->ranges)
        return ttg_invalid("a tensor with a shard must be HEIGHT_SHARDED, WIDTH_SHARDED or BLOCK_SHARDED, not %s",
                           ttgrid_memory_name(spec->memory));
    return TTGRID_OK;
}

enum ttgrid_status ttg_geometry_of(const struct ttg_chip *chip, const struct ttgrid_spec *spec,
                                   struct ttg_geometry *geometry)
{
    enum ttgrid_status status = ttg_spec_check(spec);
    if (status != TTGRID_OK || (status = check_parts(spec)) != TTGRID_OK)
        return status;
    bool sharded = ttg_memory_is_sharded(spec->memory), tiled = spec->layout == TTGRID_TILE;
    struct ttg_geometry g = {
        .map.memory = sharded                     ? TTG_L1_SHARDED
                      : spec->memory == TTGRID_L1 ? TTG_L1_INTERLEAVED
                                                  : TTG_DRAM_INTERLEAVED,
        .batch = 1,
        .height = spec->rank >= 2 ? spec->shape[spec->rank - 2] : 1,
        .width = spec->rank >= 1 ? spec->shape[spec->rank - 1] : 1,
        .page_height = tiled ? spec->tile.height : 1,
    };
    for (uint32_t i = 0; i + 2 < spec->rank; i++)
        g.batch *= spec->shape[i];
    g.page_width = tiled ? spec->tile.width : sharded ? spec->shard_width : g.width;

    const struct ttg_format_info *format = ttg_format_info(spec->dtype);
    uint64_t page_bytes = tiled ? ttg_tile_bytes(format, spec->tile) : (uint64_t)g.page_width * format->value_bytes;
    uint64_t high = g.batch * ttg_divide_up(g.height, g.page_height);
    uint64_t wide = g.width > 0 ? ttg_divide_up(g.width, g.page_width) : 0;
    if (page_bytes > INT32_MAX || high > UINT32_MAX || high * wide > UINT32_MAX)
        return ttg_invalid("a tensor of %zu elements in this layout is too large for the device",
                           ttgrid_spec_volume(spec));
    g.map.page_bytes = (uint32_t)page_bytes;
    g.map.pages_high = (uint32_t)high;
    g.map.pages_wide = (uint32_t)wide;
    if (sharded && (status = shard(chip, spec, &g)) != TTGRID_OK)
        return status;
    *geometry = g;
    return TTGRID_OK;
}
