/* The one work splitter. */
#include "client/ops/op.h"

struct ttg_split ttg_split_work(struct ttgrid_core grid, uint32_t units)
{
    struct ttg_split split = {.units = units, .grid_x = grid.x};
    split.core_count = units < grid.x * grid.y ? units : grid.x * grid.y;
    uint32_t full_rows = split.core_count / grid.x, rest = split.core_count % grid.x;
    if (full_rows > 0)
        split.ranges[split.range_count++] = (struct ttgrid_range){0, 0, grid.x - 1, full_rows - 1};
    if (rest > 0)
        split.ranges[split.range_count++] = (struct ttgrid_range){0, full_rows, rest - 1, full_rows};
    return split;
}

struct ttg_share ttg_split_share(const struct ttg_split *split, uint32_t index)
{
    uint32_t each = split->units / split->core_count, extra = split->units % split->core_count;
    return (struct ttg_share){
        .core = {index % split->grid_x, index / split->grid_x},
        .first = index * each + (index < extra ? index : extra),
        .count = each + (index < extra),
    };
}
