#include "daemon/memory/descriptions.h"

#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "proto/wire/tiles.h"

static bool read_table(const Ttg__Buffer *request, struct ttg_page_map *map, struct ttg_failure *failure)
{
    const size_t slots = request->n_page_in_slot, pages = ttg_page_count(map);
    if (slots % map->core_count != 0 || pages > slots)
        return ttg_refuse(failure, TTG_BAD_INPUT, "a table of pages needs as many slots in each bank, and enough");
    if (!(map->page_in_slot = calloc(slots + pages, sizeof *map->page_in_slot)))
        return ttg_out_of_memory(failure);
    memcpy(map->page_in_slot, request->page_in_slot, slots * sizeof *map->page_in_slot);
    map->slot_of_page = map->page_in_slot + slots;
    return ttg_invert_slots(map->page_in_slot, slots, map->slot_of_page, pages) ||
           ttg_refuse(failure, TTG_BAD_INPUT, "a table of pages must list each page once");
}

static bool read_shards(const struct ttg_chip *chip, const Ttg__Buffer *request, struct ttg_page_map *map,
                        struct ttg_failure *failure)
{
    const bool dram = ttg_is_dram(map->memory), listed = request->n_page_in_slot > 0 && request->n_cores > 0;
    map->shard_high = listed ? 1 : request->shard_high;
    map->shard_wide = listed ? (uint32_t)(request->n_page_in_slot / request->n_cores) : request->shard_wide;
    if (map->shard_high == 0 || map->shard_wide == 0 || request->n_cores == 0)
        return ttg_refuse(failure, TTG_BAD_INPUT, "a sharded tensor needs a shard shape and cores");
    if ((uint64_t)map->shard_high * map->shard_wide > UINT32_MAX / ttg_page_stride(chip, map))
        return ttg_refuse(failure, TTG_DEVICE_FULL, "a shard of %u by %u pages does not fit %s", map->shard_high,
                          map->shard_wide, dram ? "a DRAM bank" : "L1");
    for (size_t i = 0; i < request->n_cores; i++) {
        if (request->cores[i] >= ttg_bank_count(chip, map->memory) || ttg_has_bank(map, request->cores[i]))
            return ttg_refuse(failure, TTG_BAD_INPUT, "a shard's %s or listed twice",
                              dram ? "DRAM bank is unknown" : "core is outside the grid");
        map->cores[map->core_count++] = (uint8_t)request->cores[i];
    }
    return !listed || read_table(request, map, failure);
}

bool ttg_tile_read(const Ttg__TileShape *given, struct ttg_tile_shape *tile, struct ttg_failure *failure)
{
    return ttg_tile_of_message(given, tile) ||
           ttg_refuse(failure, TTG_BAD_INPUT, "there are no tiles of %ux%u like these: %s", given->height, given->width,
                      given->faces ? TTG_FACE_GEOMETRY_RULE : TTG_TILE_SHAPE_RULE);
}

static bool read_contents(const struct ttg_chip *chip, const Ttg__Buffer *request, struct ttg_buffer *buffer,
                          struct ttg_failure *failure)
{
    const bool has_format = ttg_format_info(request->format) || (request->format == TTG_NO_FORMAT && !request->tiled);
    if (request->memory > TTG_DRAM_SHARDED || request->n_shape > TTG_MAX_RANK || !has_format)
        return ttg_refuse(failure, TTG_BAD_INPUT, "a tensor's memory, rank or format is unknown");
    if ((uint64_t)request->pages_high * request->pages_wide > UINT32_MAX || request->page_bytes > INT32_MAX)
        return ttg_refuse(failure, TTG_DEVICE_FULL, "tensor %s is larger than the chip's memory", buffer->name);
    if (!ttg_tile_read(request->tile, &buffer->tile, failure))
        return false;
    if (request->tiled && (request->page_bytes != ttg_tile_bytes(ttg_format_info(request->format), buffer->tile) ||
                           ttg_has_face_geometry(buffer->tile)))
        return ttg_refuse(failure, TTG_BAD_INPUT, "a tiled tensor's pages must be tiles");
    /* An empty tensor still has an address of its own. */
    buffer->map = (struct ttg_page_map){.memory = (enum ttg_memory)request->memory,
                                        .page_bytes = request->page_bytes ? request->page_bytes : 1,
                                        .pages_high = request->pages_high,
                                        .pages_wide = request->pages_wide};
    buffer->format = buffer->value_format = request->format;
    buffer->tiled = request->tiled;
    buffer->padded_height = request->padded_height;
    buffer->rank = (uint32_t)request->n_shape;
    for (uint32_t i = 0; i < buffer->rank; i++)
        buffer->shape[i] = request->shape[i];
    return !ttg_is_sharded(buffer->map.memory) || read_shards(chip, request, &buffer->map, failure);
}

struct ttg_buffer *ttg_buffer_read(const struct ttg_chip *chip, const Ttg__Buffer *request, uint32_t id,
                                   struct ttg_failure *failure)
{
    struct ttg_buffer *buffer = calloc(1, sizeof *buffer);
    if (!buffer) {
        ttg_out_of_memory(failure);
        return NULL;
    }
    buffer->id = id;
    pthread_mutex_init(&buffer->ledger.lock, NULL);
    if (request->name[0])
        snprintf(buffer->name, sizeof buffer->name, "%s", request->name);
    else
        snprintf(buffer->name, sizeof buffer->name, "#%u", id);
    if (read_contents(chip, request, buffer, failure))
        return buffer;
    ttg_buffer_destroy(buffer);
    return NULL;
}

void ttg_buffer_destroy(struct ttg_buffer *buffer)
{
    ttg_ledger_release(&buffer->ledger);
    free(buffer->map.page_in_slot);
    free(buffer);
}
