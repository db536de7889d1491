/* From a range of memory to the pages of a tensor, and from a page to its elements. */
#pragma once
#include "chip/format.h"
#include "plan/plan.h"

/* The part of a range that lies in one page. */
struct ttg_page_piece {
    struct ttg_buffer *buffer; /* NULL for bytes that are in no page */
    uint32_t page, start;
    uint32_t bytes;
    bool stray; /* they are not in any buffer */
};

/* The first piece of a range that is not empty. bank is a DRAM bank or a core. */
struct ttg_page_piece ttg_first_piece(const struct ttg_plan *plan, bool dram, uint32_t bank, uint64_t address,
                                      uint32_t bytes);

/* The marks of a buffer in one of its banks, and of one of its pages. */
uint8_t *ttg_bank_marks(const struct ttg_chip *chip, const struct ttg_memory_view *memory,
                        const struct ttg_buffer *buffer, uint32_t bank);
uint8_t *ttg_page_marks(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t page);

const uint8_t *ttg_page_values(const struct ttg_plan *plan, const struct ttg_buffer *buffer, uint32_t page);

/* No bank from this one on holds any of the buffer. */
static inline uint32_t ttg_bank_limit(const struct ttg_chip *chip, const struct ttg_buffer *buffer)
{
    const uint32_t pages = ttg_page_count(&buffer->map), banks = ttg_bank_count(chip, buffer->map.memory);
    return buffer->map.memory == TTG_DRAM_INTERLEAVED && pages < banks ? pages : banks;
}

/* A page holds `height` by `width` values, of which the first `rows` by `columns` are elements of the tensor. */
struct ttg_page_window {
    const struct ttg_format_info *format;
    bool tiled;
    struct ttg_tile_shape tile;
    uint32_t height, width, rows, columns;
    uint64_t matrix, first_row, first_column; /* matrix counts over all but the last two dimensions */
};

/* For a buffer whose format is known. */
struct ttg_page_window ttg_page_window(const struct ttg_buffer *buffer, uint32_t page);

static inline struct ttg_value_bytes ttg_window_value(const struct ttg_page_window *window, uint32_t row,
                                                      uint32_t column)
{
    return ttg_value_bytes_in(window->format, window->tile,
                              window->tiled ? ttg_stored_position(window->tile, row, column) : column);
}

/* The extent of a dimension, counted from the last, which is 0. Missing ones are 1. */
static inline uint32_t ttg_buffer_extent(const struct ttg_buffer *buffer, uint32_t from_last)
{
    return from_last < buffer->rank ? buffer->shape[buffer->rank - 1 - from_last] : 1;
}

/* A summary of a page's bytes, for telling whether they have changed. It is never 0. */
uint64_t ttg_page_digest(const uint8_t *bytes, uint32_t count);
