/* Sets of cores, given as rectangles. */
#pragma once
#include "client/include/ttgrid.h"

/* Above any chip's grid. They keep the arithmetic on ranges from overflowing. */
enum { TTG_MOST_RANGES = 4096, TTG_MOST_COORDINATE = 255 };

/* Refuses a range whose corners are swapped or absurd. `what` names the owner: "a shard". */
enum ttgrid_status ttg_ranges_check(const char *what, const struct ttgrid_range *ranges, size_t count);
size_t ttg_ranges_size(const struct ttgrid_range *ranges, size_t count);
struct ttgrid_range ttg_ranges_bounds(const struct ttgrid_range *ranges, size_t count);
/* The cores of a range are counted along x first for ROW_MAJOR, and along y first for COL_MAJOR. */
struct ttgrid_core ttg_range_core(struct ttgrid_range range, enum ttgrid_orientation orientation, uint32_t index);

static inline bool ttg_ranges_overlap(struct ttgrid_range a, struct ttgrid_range b)
{
    return a.x0 <= b.x1 && b.x0 <= a.x1 && a.y0 <= b.y1 && b.y0 <= a.y1;
}
