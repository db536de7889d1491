/* Where the pages of a buffer lie. A buffer has the same base address in each of its banks. */
#pragma once
#include <stddef.h>

#include "chip/arch.h"

enum ttg_memory { TTG_DRAM_INTERLEAVED, TTG_L1_INTERLEAVED, TTG_L1_SHARDED, TTG_DRAM_SHARDED };

#define TTG_NO_PAGE UINT32_MAX

/* Pages form a row-major grid: tiles, or for row-major data the rows of a tensor or of its shards. */
struct ttg_page_map {
    enum ttg_memory memory;
    uint32_t page_bytes;
    uint32_t pages_high, pages_wide; /* their product fits 32 bits */

    /* Sharded only. Shards are numbered row by row and dealt to these cores, or banks of DRAM, in turn. */
    uint32_t shard_high, shard_wide;
    uint32_t core_count;
    uint8_t cores[TTG_MAX_CORES];

    /* Any other arrangement, such as n-dimensional shards, is a table and its inverse. Slots are numbered through each
     * of `cores` in turn, and a shard is then 1 high and as wide as a bank has slots. */
    uint32_t *page_in_slot, *slot_of_page;
};

static inline bool ttg_is_dram(enum ttg_memory memory)
{
    return memory == TTG_DRAM_INTERLEAVED || memory == TTG_DRAM_SHARDED;
}

static inline bool ttg_is_sharded(enum ttg_memory memory)
{
    return memory == TTG_L1_SHARDED || memory == TTG_DRAM_SHARDED;
}

static inline uint32_t ttg_bank_count(const struct ttg_chip *chip, enum ttg_memory memory)
{
    return ttg_is_dram(memory) ? chip->arch->dram_banks : chip->cores;
}

struct ttg_page_place {
    uint32_t bank;   /* a DRAM bank, or a core's index */
    uint64_t offset; /* from the buffer's base address */
};

static inline uint32_t ttg_page_count(const struct ttg_page_map *map) { return map->pages_high * map->pages_wide; }

/* The page size rounded up to the alignment of its memory. */
uint64_t ttg_page_stride(const struct ttg_chip *chip, const struct ttg_page_map *map);

/* What the buffer takes in each bank. */
uint64_t ttg_bank_bytes(const struct ttg_chip *chip, const struct ttg_page_map *map);

/* Whether a DRAM bank, or for an L1 buffer a core, is one of the buffer's banks. */
bool ttg_has_bank(const struct ttg_page_map *map, uint32_t bank);

struct ttg_page_place ttg_page_place(const struct ttg_chip *chip, const struct ttg_page_map *map, uint32_t page);

#define TTG_SHARD_FILLER UINT64_MAX

/* The inverse, for a place in one of the buffer's banks. An interleaved page may be past the last one. The part of a
 * shard that overhangs the buffer gives TTG_SHARD_FILLER. */
uint64_t ttg_page_at(const struct ttg_chip *chip, const struct ttg_page_map *map, struct ttg_page_place place);

/* Fills in slot_of_page. Returns false unless the slots hold each page once, and otherwise TTG_NO_PAGE. */
bool ttg_invert_slots(const uint32_t *page_in_slot, size_t slots, uint32_t *slot_of_page, size_t pages);
