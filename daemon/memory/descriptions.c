#include "daemon/memory/descriptions.h"

static bool read_shards(const struct ttg_chip *chip, const Ttg__Buffer *request, struct ttg_page_map *map,
                        struct ttg_failure *failure)
{
    map->shard_high = request->shard_high;
    map->shard_wide = request->shard_wide;
    if (map->shard_high == 0 || map->shard_wide == 0 || request->n_cores == 0)
        return ttg_refuse(failure, TTG_BAD_INPUT, "a sharded tensor needs a shard shape and cores");
    if ((uint64_t)map->shard_high * map->shard_wide > chip->arch->l1_bytes)
        return ttg_refuse(failure, TTG_DEVICE_FULL, "a shard of %u by %u pages does not fit L1", map->shard_high,
                          map->shard_wide);
    for (size_t i = 0; i < request->n_cores; i++) {
        if (request->cores[i] >= chip->cores || ttg_has_bank(map, request->cores[i]))
            return ttg_refuse(failure, TTG_BAD_INPUT, "a shard's core is outside the grid or listed twice");
        map->cores[map->core_count++] = (uint8_t)request->cores[i];
    }
    return true;
}

bool ttg_tile_read(const Ttg__TileShape *given, struct ttg_tile_shape *tile, struct ttg_failure *failure)
{
    *tile = TTG_FULL_TILE;
    if (!given || (given->height == 0 && given->width == 0))
        return true;
    *tile = (struct ttg_tile_shape){given->height, given->width};
    return ttg_tile_shape_is_supported(*tile) ||
           ttg_refuse(failure, TTG_BAD_INPUT, "tiles of %ux%u are not modelled", given->height, given->width);
}

bool ttg_buffer_read(const struct ttg_chip *chip, const Ttg__Buffer *request, struct ttg_buffer *buffer,
                     struct ttg_failure *failure)
{
    if (request->memory > TTG_L1_SHARDED || request->n_shape > TTG_MAX_RANK || !ttg_format_info(request->format))
        return ttg_refuse(failure, TTG_BAD_INPUT, "a tensor's memory, rank or format is unknown");
    if ((uint64_t)request->pages_high * request->pages_wide > UINT32_MAX || request->page_bytes > INT32_MAX)
        return ttg_refuse(failure, TTG_DEVICE_FULL, "tensor %s is larger than the chip's memory", buffer->name);
    if (request->tiled && request->page_bytes != ttg_format_info(request->format)->tile_bytes)
        return ttg_refuse(failure, TTG_BAD_INPUT, "a tiled tensor's pages must be tiles");
    if (!ttg_tile_read(request->tile, &buffer->tile, failure))
        return false;
    /* An empty tensor still has an address of its own. */
    buffer->map = (struct ttg_page_map){.memory = (enum ttg_memory)request->memory,
                                        .page_bytes = request->page_bytes ? request->page_bytes : 1,
                                        .pages_high = request->pages_high,
                                        .pages_wide = request->pages_wide};
    buffer->format = request->format;
    buffer->tiled = request->tiled;
    buffer->rank = (uint32_t)request->n_shape;
    for (uint32_t i = 0; i < buffer->rank; i++)
        buffer->shape[i] = request->shape[i];
    return buffer->map.memory != TTG_L1_SHARDED || read_shards(chip, request, &buffer->map, failure);
}
