#include "chip/pages.h"

#include <string.h>

static uint32_t interleaved_banks(const struct ttg_chip *chip, const struct ttg_page_map *map)
{
    return map->memory == TTG_DRAM_INTERLEAVED ? chip->arch->dram_banks : chip->cores;
}

static uint64_t shards_across(const struct ttg_page_map *map)
{
    return ttg_divide_up(map->pages_wide, map->shard_wide);
}

static uint64_t shard_pages(const struct ttg_page_map *map) { return (uint64_t)map->shard_high * map->shard_wide; }

uint64_t ttg_page_stride(const struct ttg_chip *chip, const struct ttg_page_map *map)
{
    return ttg_round_up(map->page_bytes,
                        map->memory == TTG_DRAM_INTERLEAVED ? chip->arch->dram_alignment : TTG_L1_ALIGNMENT);
}

uint64_t ttg_bank_bytes(const struct ttg_chip *chip, const struct ttg_page_map *map)
{
    if (map->memory != TTG_L1_SHARDED)
        return ttg_divide_up(ttg_page_count(map), interleaved_banks(chip, map)) * ttg_page_stride(chip, map);
    uint64_t shards = ttg_divide_up(map->pages_high, map->shard_high) * shards_across(map);
    return ttg_divide_up(shards, map->core_count) * shard_pages(map) * ttg_page_stride(chip, map);
}

bool ttg_has_bank(const struct ttg_page_map *map, uint32_t bank)
{
    return map->memory != TTG_L1_SHARDED || memchr(map->cores, (int)bank, map->core_count);
}

struct ttg_page_place ttg_page_place(const struct ttg_chip *chip, const struct ttg_page_map *map, uint32_t page)
{
    uint64_t stride = ttg_page_stride(chip, map);
    if (map->memory != TTG_L1_SHARDED) {
        uint32_t banks = interleaved_banks(chip, map);
        uint32_t bank = map->memory == TTG_DRAM_INTERLEAVED ? page % banks : chip->core_of_l1_bank[page % banks];
        return (struct ttg_page_place){bank, page / banks * stride};
    }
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
    if (map->memory != TTG_L1_SHARDED) {
        uint32_t bank = map->memory == TTG_DRAM_INTERLEAVED ? place.bank : chip->l1_bank_of_core[place.bank];
        return slot * interleaved_banks(chip, map) + bank;
    }
    const uint8_t *core = memchr(map->cores, (int)place.bank, map->core_count);
    if (!core)
        return TTG_SHARD_FILLER;
    uint64_t shard = slot / shard_pages(map) * map->core_count + (uint64_t)(core - map->cores);
    uint64_t within = slot % shard_pages(map);
    uint64_t row = shard / shards_across(map) * map->shard_high + within / map->shard_wide;
    uint64_t column = shard % shards_across(map) * map->shard_wide + within % map->shard_wide;
    return row < map->pages_high && column < map->pages_wide ? row * map->pages_wide + column : TTG_SHARD_FILLER;
}
