#include "client/lib/ranges.h"

#include <sys/param.h>

#include "client/lib/status.h"

enum ttgrid_status ttg_ranges_check(const char *what, const struct ttgrid_range *ranges, size_t count)
{
    if (count > TTG_MOST_RANGES)
        return ttg_invalid("%s has %zu core ranges, and the limit is %d", what, count, TTG_MOST_RANGES);
    for (const struct ttgrid_range *r = ranges; count > 0; r++, count--) {
        if (r->x0 > r->x1 || r->y0 > r->y1)
            return ttg_invalid(
                "the core range [%u, %u, %u, %u] of %s ends before it starts: a range is [x0, y0, x1, y1]", r->x0,
                r->y0, r->x1, r->y1, what);
        if (r->x1 > TTG_MOST_COORDINATE || r->y1 > TTG_MOST_COORDINATE)
            return ttg_invalid("the core range [%u, %u, %u, %u] of %s lies outside the grid", r->x0, r->y0, r->x1,
                               r->y1, what);
    }
    return TTGRID_OK;
}

size_t ttg_ranges_size(const struct ttgrid_range *ranges, size_t count)
{
    size_t size = 0;
    for (size_t i = 0; i < count; i++)
        size += (size_t)(ranges[i].x1 - ranges[i].x0 + 1) * (ranges[i].y1 - ranges[i].y0 + 1);
    return size;
}

struct ttgrid_range ttg_ranges_bounds(const struct ttgrid_range *ranges, size_t count)
{
    struct ttgrid_range box = count > 0 ? ranges[0] : (struct ttgrid_range){0};
    for (size_t i = 1; i < count; i++)
        box = (struct ttgrid_range){MIN(box.x0, ranges[i].x0), MIN(box.y0, ranges[i].y0), MAX(box.x1, ranges[i].x1),
                                    MAX(box.y1, ranges[i].y1)};
    return box;
}

struct ttgrid_core ttg_range_core(struct ttgrid_range range, enum ttgrid_orientation orientation, uint32_t index)
{
    uint32_t width = range.x1 - range.x0 + 1, height = range.y1 - range.y0 + 1;
    if (orientation == TTGRID_SHARD_ROW_MAJOR)
        return (struct ttgrid_core){range.x0 + index % width, range.y0 + index / width};
    return (struct ttgrid_core){range.x0 + index / height, range.y0 + index % height};
}
