/* The bytes of the shadow plane. Zero means defined, and any other mark says where an undefined value came from.
 *
 * An origin is fixed at the launch. A use is made when the compute engine takes in a marked value, and adds the line.
 * Uses last for one program, so between programs a tensor holds no marks but its own two. */
#pragma once
#include <stdatomic.h>
#include <stdbool.h>
#include <stddef.h>

#include "chip/arch.h"
#include "chip/format.h"

enum {
    TTG_DEFINED = 0,
    TTG_TENSOR_LABELS = 32,                         /* the last is shared by all the tensors that get no other */
    TTG_MARK_CB = 1,                                /* plus an index: memory of that CB which nothing wrote */
    TTG_MARK_UNWRITTEN = TTG_MARK_CB + TTG_MAX_CBS, /* plus a tensor's label */
    TTG_MARK_PADDING = TTG_MARK_UNWRITTEN + TTG_TENSOR_LABELS, /* the same */
    TTG_MARK_USE = TTG_MARK_PADDING + TTG_TENSOR_LABELS,       /* plus an index in the table of uses */
    TTG_MARKS = 256,
    TTG_UNKNOWN_PAGE = UINT16_MAX,
};

struct ttg_mark_use {
    uint8_t origin;
    bool computed;        /* it has been through arithmetic, and not only copied */
    uint8_t core;         /* one that runs the compute kernel */
    uint32_t site;        /* 0 for a mark that is an origin */
    uint16_t page;        /* of the CB that is the origin */
    uint16_t first, last; /* the marked bytes of that page */
};

/* Shared by all cores, which only add to it. Zeroed memory is an empty table. */
struct ttg_mark_table {
    _Atomic uint64_t keys[TTG_MARKS - TTG_MARK_USE];
    _Atomic uint32_t extents[TTG_MARKS - TTG_MARK_USE];
};

/* The mark for a use. As the table fills up it drops the page, and in the end gives the bare origin. */
uint8_t ttg_mark_for(struct ttg_mark_table *table, struct ttg_mark_use use);

/* Accepts any mark and any table. The origin is below TTG_MARK_USE. */
struct ttg_mark_use ttg_mark_meaning(const struct ttg_mark_table *table, uint8_t mark);

bool ttg_all_defined(const uint8_t *marks, size_t bytes);

/* The bytes that belong to one value of a tile or row. In a block format they leave out the shared exponent, so that
 * junk beside a value does not count against it. */
struct ttg_value_bytes {
    uint32_t first, count;
};

static inline struct ttg_value_bytes ttg_value_bytes_in(const struct ttg_format_info *format,
                                                        struct ttg_tile_shape shape, uint32_t position)
{
    return (struct ttg_value_bytes){ttg_exponent_bytes(format, shape) + ttg_run_bytes(format, position),
                                    format->value_bytes ? format->value_bytes : 1};
}

static inline struct ttg_value_bytes ttg_value_bytes(const struct ttg_format_info *format, uint32_t position)
{
    return ttg_value_bytes_in(format, TTG_FULL_TILE, position);
}

static inline uint8_t ttg_value_mark(const uint8_t *marks, struct ttg_value_bytes value)
{
    uint8_t mark = TTG_DEFINED;
    for (uint32_t i = 0; i < value.count && mark == TTG_DEFINED; i++)
        mark = marks[value.first + i];
    return mark;
}

static inline void ttg_mark_value(uint8_t *marks, struct ttg_value_bytes value, uint8_t mark)
{
    for (uint32_t i = 0; i < value.count; i++)
        marks[value.first + i] = mark;
}
