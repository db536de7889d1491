#include "plan/tensor_pages.h"

#include <sys/param.h>
#define XXH_INLINE_ALL
#include <xxhash.h>

struct ttg_page_piece ttg_first_piece(const struct ttg_plan *plan, bool dram, uint32_t bank, uint64_t address,
                                      uint32_t bytes)
{
    struct ttg_buffer *buffer =
        ttg_buffer_in_bank(dram ? &plan->memory->dram_buffers : &plan->memory->l1_buffers, bank, address);
    if (!buffer)
        return (struct ttg_page_piece){.bytes = bytes, .stray = true};
    const struct ttg_page_map *map = &buffer->map;
    const uint64_t offset = address - buffer->address, stride = ttg_page_stride(plan->chip, map);
    const uint64_t page = ttg_page_at(plan->chip, map, (struct ttg_page_place){bank, offset});
    const uint32_t start = (uint32_t)(offset % stride);
    if (page >= ttg_page_count(map) || start >= map->page_bytes)
        return (struct ttg_page_piece){.bytes = (uint32_t)MIN(bytes, stride - start)};
    return (struct ttg_page_piece){buffer, (uint32_t)page, start, MIN(bytes, map->page_bytes - start), false};
}

uint8_t *ttg_bank_marks(const struct ttg_chip *chip, const struct ttg_memory_view *memory,
                        const struct ttg_buffer *buffer, uint32_t bank)
{
    if (ttg_in_dram(buffer))
        return memory->dram + ttg_dram_plane_bytes(chip) + ttg_dram_offset(chip, bank) + buffer->address;
    return memory->l1 + ttg_l1_plane_bytes(chip) + ttg_l1_offset(chip, bank) + buffer->address;
}

uint8_t *ttg_page_marks(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t page)
{
    const struct ttg_page_place place = ttg_page_place(plan->chip, &buffer->map, page);
    return ttg_bank_marks(plan->chip, plan->memory, buffer, place.bank) + place.offset;
}

const uint8_t *ttg_page_values(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t page)
{
    return ttg_page_marks(plan, buffer, page) -
           (ttg_in_dram(buffer) ? ttg_dram_plane_bytes(plan->chip) : ttg_l1_plane_bytes(plan->chip));
}

/* The shape comes from the client, and need not agree with the pages. */
struct ttg_page_window ttg_page_window(const struct ttg_buffer *buffer, uint32_t page)
{
    struct ttg_page_window window = {
        .format = ttg_format_info(buffer->format), .tiled = buffer->tiled, .tile = buffer->tile};
    const uint32_t value_bytes = window.format->value_bytes;
    window.height = buffer->tiled ? buffer->tile.height : 1;
    window.width = buffer->tiled ? buffer->tile.width : value_bytes ? buffer->map.page_bytes / value_bytes : 0;
    const uint64_t height = MAX(ttg_buffer_extent(buffer, 1), 1), width = ttg_buffer_extent(buffer, 0);
    const uint64_t pages_down = ttg_divide_up(MAX(height, buffer->padded_height), window.height);
    const uint64_t page_row = page / buffer->map.pages_wide;
    window.matrix = page_row / pages_down;
    window.first_row = page_row % pages_down * window.height;
    window.first_column = (uint64_t)(page % buffer->map.pages_wide) * window.width;
    window.rows = (uint32_t)MIN(window.height, height - MIN(height, window.first_row));
    window.columns = (uint32_t)MIN(window.width, width - MIN(width, window.first_column));
    return window;
}

uint64_t ttg_page_digest(const uint8_t *bytes, uint32_t count) { return XXH3_64bits(bytes, count) | 1; }
