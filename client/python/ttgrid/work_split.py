"""The dealing of work over cores."""

from itertools import groupby
from operator import attrgetter

from ._native import unsigned
from .cores import CoreCoord, CoreRange, CoreRangeSet, GridSize, as_range_set, corerange_to_cores
from .errors import InputError


def _lines(cores: CoreRangeSet, row_wise: bool) -> list[list[CoreCoord]]:
    """The rows or the columns of each range in turn."""
    across = attrgetter("y" if row_wise else "x")
    return [list(line) for each in cores.ranges() for _, line in groupby(each.cores(row_wise), across)]


def _slice(cores: CoreRangeSet, start: int, stop: int, row_wise: bool) -> CoreRangeSet:
    """The cores at these places in the set's order. A line joins the rectangle before it if it continues that."""
    taken: list[CoreRange] = []
    for line in _lines(cores, row_wise):
        if part := line[max(start, 0) : max(stop, 0)]:
            first, last = part[0], part[-1]
            if taken and (first, last) == _next_line(taken[-1], row_wise):
                first = taken.pop().start
            taken.append(CoreRange(first, last))
        start, stop = start - len(line), stop - len(line)
    return CoreRangeSet(taken)


def _next_line(rectangle: CoreRange, row_wise: bool) -> tuple[CoreCoord, CoreCoord]:
    (x0, y0), (x1, y1) = rectangle.start, rectangle.end
    if row_wise:
        return CoreCoord(x0, y1 + 1), CoreCoord(x1, y1 + 1)
    return CoreCoord(x1 + 1, y0), CoreCoord(x1 + 1, y1)


def num_cores_to_corerangeset(target_num_cores: int, grid_size: GridSize, row_wise: bool = False) -> CoreRangeSet:
    """The first cores of a grid, as few rectangles."""
    x, y = grid_size
    if unsigned(target_num_cores, "the number of cores") > x * y:
        raise InputError(f"a grid of {x}x{y} does not have {target_num_cores} cores")
    return _slice(as_range_set(grid_size), 0, target_num_cores, row_wise)


def grid_to_cores(num_cores: int, grid_size_x: int, grid_size_y: int, row_wise: bool = False) -> list[CoreCoord]:
    """The first cores of a grid."""
    cores = num_cores_to_corerangeset(num_cores, (grid_size_x, grid_size_y), row_wise)
    return corerange_to_cores(cores, row_wise=row_wise)


def split_work_to_cores(
    core_grid: CoreRangeSet | GridSize, units_to_divide: int, row_wise: bool = False
) -> tuple[int, CoreRangeSet, CoreRangeSet, CoreRangeSet, int, int]:
    """Deals units of work over cores, the first cores taking one extra.

    Returns the number of cores used, those cores, the group with more work, the group with less (empty if the work
    divides evenly), and the units of a core in each group.
    """
    cores = as_range_set(core_grid)
    count = min(cores.num_cores(), unsigned(units_to_divide, "the units of work"))
    if not count and units_to_divide:
        raise InputError("work cannot be split over no cores")
    used = cores if count == cores.num_cores() else _slice(cores, 0, count, row_wise)
    each, extra = divmod(units_to_divide, count or 1)
    if not extra:
        return count, used, used, CoreRangeSet(), each, 0
    return count, used, _slice(cores, 0, extra, row_wise), _slice(cores, extra, count, row_wise), each + 1, each
