#include "proto/shared/marks.h"

#include <string.h>

enum { USES = TTG_MARKS - TTG_MARK_USE, USES_WITH_PAGES = USES / 2, SITE_SHIFT = 33 };

/* One word holds all that tells uses apart, so an entry is whole as soon as it is claimed. */
static uint64_t key_of(struct ttg_mark_use use)
{
    return use.origin | (uint64_t)use.core << 8 | (uint64_t)use.page << 16 | (uint64_t)use.computed << 32 |
           (uint64_t)use.site << SITE_SHIFT;
}

static uint8_t find_or_add(struct ttg_mark_table *table, struct ttg_mark_use use, uint32_t room)
{
    const uint64_t key = key_of(use);
    for (uint32_t i = 0; i < room; i++) {
        uint64_t found = atomic_load(&table->keys[i]);
        if (found == 0 && atomic_compare_exchange_strong(&table->keys[i], &found, key)) {
            atomic_store(&table->extents[i], (uint32_t)use.last << 16 | use.first);
            found = key;
        }
        if (found == key)
            return (uint8_t)(TTG_MARK_USE + i);
    }
    return TTG_DEFINED;
}

uint8_t ttg_mark_for(struct ttg_mark_table *table, struct ttg_mark_use use)
{
    uint8_t mark = use.page == TTG_UNKNOWN_PAGE ? TTG_DEFINED : find_or_add(table, use, USES_WITH_PAGES);
    use.page = TTG_UNKNOWN_PAGE;
    if (mark == TTG_DEFINED)
        mark = find_or_add(table, use, USES);
    return mark == TTG_DEFINED ? use.origin : mark;
}

struct ttg_mark_use ttg_mark_meaning(const struct ttg_mark_table *table, uint8_t mark)
{
    if (mark < TTG_MARK_USE)
        return (struct ttg_mark_use){.origin = mark, .page = TTG_UNKNOWN_PAGE};
    const uint64_t key = atomic_load(&table->keys[mark - TTG_MARK_USE]);
    const uint32_t extent = atomic_load(&table->extents[mark - TTG_MARK_USE]);
    return (struct ttg_mark_use){
        .origin = (uint8_t)key < TTG_MARK_USE ? (uint8_t)key : TTG_DEFINED,
        .computed = key >> 32 & 1,
        .core = (uint8_t)(key >> 8),
        .site = (uint32_t)(key >> SITE_SHIFT),
        .page = (uint16_t)(key >> 16),
        .first = (uint16_t)extent,
        .last = (uint16_t)(extent >> 16),
    };
}

bool ttg_all_defined(const uint8_t *marks, size_t bytes)
{
    static const uint8_t zeros[4096];
    for (size_t at = 0; at < bytes; at += sizeof zeros)
        if (memcmp(marks + at, zeros, bytes - at < sizeof zeros ? bytes - at : sizeof zeros) != 0)
            return false;
    return true;
}
