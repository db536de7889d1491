/* Where the bytes of a described buffer lie. The description must be one that the daemon has taken. */
#pragma once
#include "chip/pages.h"
#include "client/include/ttgrid.h"
#include "proto/wire/ttgrid.pb-c.h"

static inline uint32_t ttg_buffer_bank_count(const struct ttg_chip *chip, const Ttg__Buffer *buffer)
{
    return buffer->n_cores ? (uint32_t)buffer->n_cores : ttg_bank_count(chip, buffer->memory);
}

static inline uint64_t ttg_buffer_bank_bytes(const struct ttg_chip *chip, const Ttg__Buffer *buffer)
{
    const struct ttg_page_map map = {.memory = buffer->memory,
                                     .page_bytes = buffer->page_bytes,
                                     .pages_high = buffer->pages_high,
                                     .pages_wide = buffer->pages_wide,
                                     .shard_high = buffer->shard_high,
                                     .shard_wide = buffer->shard_wide,
                                     .core_count = (uint32_t)buffer->n_cores};
    return buffer->n_page_in_slot ? buffer->n_page_in_slot / buffer->n_cores * ttg_page_stride(chip, &map)
                                  : ttg_bank_bytes(chip, &map);
}

/* Its start in the nth of its banks. Those of an interleaved buffer in L1 count as the cores do. */
static inline struct ttgrid_place ttg_buffer_place(const struct ttg_chip *chip, const Ttg__Buffer *buffer, uint32_t n)
{
    const uint32_t bank = buffer->n_cores ? buffer->cores[n] : n;
    const struct ttg_xy core = ttg_core_logical(chip, bank);
    return (struct ttgrid_place){ttg_is_dram(buffer->memory), bank, {core.x, core.y}, buffer->address};
}
