#include "chip/pages.h"

#include <string.h>

static uint64_t shards_across(const struct ttg_page_map *map)
{
    return ttg_divide_up(map->pages_wide, map->shard_wide);
}

static uint64_t shard_pages(const struct ttg_page_map *map) { return (uint64_t)map->shard_high * map->shard_wide; }

uint64_t ttg_page_stride(const struct ttg_chip *chip, const struct ttg_page_map *map)
{
    return ttg_round_up(map->page_bytes, ttg_is_dram(map->memory) ? chip->arch->dram_alignment : TTG_L1_ALIGNMENT);
}

uint64_t ttg_bank_bytes(const struct ttg_chip *chip, const struct ttg_page_map *map)
{
    if (!ttg_is_sharded(map->memory))
        return ttg_divide_up(ttg_page_count(map), ttg_bank_count(chip, map->memory)) * ttg_page_stride(chip, map);
    if (map->page_in_slot)
        return shard_pages(map) * ttg_page_stride(chip, map);
    uint64_t shards = ttg_divide_up(map->pages_high, map->shard_high) * shards_across(map);
    return ttg_divide_up(shards, map->core_count) * shard_pages(map) * ttg_page_stride(chip, map);
}

bool ttg_has_bank(const struct ttg_page_map *map, uint32_t bank)
{
    return !ttg_is_sharded(map->memory) || memchr(map->cores, (int)bank, map->core_count);
}

struct ttg_page_place ttg_page_place(const struct ttg_chip *chip, const struct ttg_page_map *map, uint32_t page)
{
    uint64_t stride = ttg_page_stride(chip, map);
    if (!ttg_is_sharded(map->memory)) {
        uint32_t banks = ttg_bank_count(chip, map->memory);
        uint32_t bank = map->memory == TTG_DRAM_INTERLEAVED ? page % banks : chip->core_of_l1_bank[page % banks];
        return (struct ttg_page_place){bank, page / banks * stride};
    }
    if (map->slot_of_page)
        return (struct ttg_page_place){map->cores[map->slot_of_page[page] / map->shard_wide],
                                       map->slot_of_page[page] % map->shard_wide * stride};
    uint32_t row = page / map->pages_wide;
    uint32_t column = page % map->pages_wide;
    uint64_t shard = row / map->shard_high * shards_across(map) + column / map->shard_wide;
    uint64_t within = (uint64_t)(row % map->shard_high) * map->shard_wide + column % map->shard_wide;
    return (struct ttg_page_place){map->cores[shard % map->core_count],
                                   (shard / map->core_count * shard_pages(map) + within) * stride};
}

uint64_t ttg_page_at(const struct ttg_chip *chip, const struct ttg_page_map *map, struct ttg_page_place place)
{
    uint64_t slot = place.offset / ttg_page_stride(chip, map);
    if (!ttg_is_sharded(map->memory)) {
        uint32_t bank = map->memory == TTG_DRAM_INTERLEAVED ? place.bank : chip->l1_bank_of_core[place.bank];
        return slot * ttg_bank_count(chip, map->memory) + bank;
    }
    const uint8_t *core = memchr(map->cores, (int)place.bank, map->core_count);
    if (!core)
        return TTG_SHARD_FILLER;
    if (map->page_in_slot) {
        const uint32_t page = slot < map->shard_wide
                                  ? map->page_in_slot[(uint64_t)(core - map->cores) * map->shard_wide + slot]
                                  : TTG_NO_PAGE;
        return page == TTG_NO_PAGE ? TTG_SHARD_FILLER : page;
    }
    uint64_t shard = slot / shard_pages(map) * map->core_count + (uint64_t)(core - map->cores);
    uint64_t within = slot % shard_pages(map);
    uint64_t row = shard / shards_across(map) * map->shard_high + within / map->shard_wide;
    uint64_t column = shard % shards_across(map) * map->shard_wide + within % map->shard_wide;
    return row < map->pages_high && column < map->pages_wide ? row * map->pages_wide + column : TTG_SHARD_FILLER;
}

bool ttg_invert_slots(const uint32_t *page_in_slot, size_t slots, uint32_t *slot_of_page, size_t pages)
{
    size_t found = 0;
    memset(slot_of_page, 0xFF, pages * sizeof *slot_of_page);
    for (uint32_t slot = 0; slot < slots; slot++) {
        const uint32_t page = page_in_slot[slot];
        if (page == TTG_NO_PAGE)
            continue;
        if (page >= pages || slot_of_page[page] != UINT32_MAX)
            return false;
        slot_of_page[page] = slot;
        found++;
    }
    return found == pages;
}
