"""Logical cores, sets of them, and the dealing of work over them."""

from collections.abc import Iterable, Iterator, Sequence
from dataclasses import dataclass

from ._native import unsigned
from .errors import InputError


@dataclass(frozen=True, order=True)
class CoreCoord:
    """A core, or the size of a grid."""

    x: int
    y: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "x", unsigned(self.x, "a core's x"))
        object.__setattr__(self, "y", unsigned(self.y, "a core's y"))

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y))


@dataclass(frozen=True, kw_only=True)
class CoreGrid:
    """The size of a grid."""

    x: int
    y: int

    @property
    def num_cores(self) -> int:
        return self.x * self.y

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y))


GridSize = CoreCoord | CoreGrid | tuple[int, int]


@dataclass(frozen=True, order=True)
class CoreRange:
    """A rectangle of cores, with both corners included."""

    start: CoreCoord
    end: CoreCoord

    def __post_init__(self) -> None:
        object.__setattr__(self, "start", CoreCoord(*self.start))
        object.__setattr__(self, "end", CoreCoord(*self.end))
        if self.start.x > self.end.x or self.start.y > self.end.y:
            raise InputError(f"the core range from {tuple(self.start)} to {tuple(self.end)} ends before it starts")

    def grid_size(self) -> CoreCoord:
        return CoreCoord(self.end.x - self.start.x + 1, self.end.y - self.start.y + 1)

    def contains(self, core: CoreCoord) -> bool:
        return self.start.x <= core.x <= self.end.x and self.start.y <= core.y <= self.end.y

    def intersects(self, other: "CoreRange") -> bool:
        a, b = self, other
        return a.start.x <= b.end.x and b.start.x <= a.end.x and a.start.y <= b.end.y and b.start.y <= a.end.y

    def cores(self, row_wise: bool = False) -> list[CoreCoord]:
        xs, ys = range(self.start.x, self.end.x + 1), range(self.start.y, self.end.y + 1)
        return [CoreCoord(x, y) for y in ys for x in xs] if row_wise else [CoreCoord(x, y) for x in xs for y in ys]


@dataclass(frozen=True, init=False)
class CoreRangeSet:
    """Rectangles that do not overlap. A list keeps its order, and a set is sorted row by row."""

    _ranges: tuple[CoreRange, ...]

    def __init__(self, core_ranges: Iterable[CoreRange] | CoreRange = ()) -> None:
        given = [core_ranges] if isinstance(core_ranges, CoreRange) else list(core_ranges)
        if isinstance(core_ranges, set | frozenset):
            given.sort(key=lambda each: (each.start.y, each.start.x))
        for index, each in enumerate(given):
            if any(each.intersects(earlier) for earlier in given[:index]):
                raise InputError(f"{each} overlaps another range of its set")
        object.__setattr__(self, "_ranges", tuple(given))

    def ranges(self) -> list[CoreRange]:
        return list(self._ranges)

    def corners(self) -> list[list[int]]:
        """Each range as the job file writes it: [x0, y0, x1, y1]."""
        return [[*each.start, *each.end] for each in self._ranges]

    def size(self) -> int:
        return len(self._ranges)

    def empty(self) -> bool:
        return not self._ranges

    def num_cores(self) -> int:
        return sum(each.grid_size().x * each.grid_size().y for each in self._ranges)

    def contains(self, core: CoreCoord) -> bool:
        return any(each.contains(core) for each in self._ranges)

    def bounding_box(self) -> CoreRange:
        if self.empty():
            raise InputError("an empty set of cores has no bounding box")
        x0, y0, x1, y1 = zip(*self.corners(), strict=True)
        return CoreRange(CoreCoord(min(x0), min(y0)), CoreCoord(max(x1), max(y1)))

    def merge(self, other: "CoreRangeSet") -> "CoreRangeSet":
        return _from_unordered({*corerange_to_cores(self), *corerange_to_cores(other)})

    def subtract(self, other: "CoreRangeSet") -> "CoreRangeSet":
        return _from_unordered({*corerange_to_cores(self)} - {*corerange_to_cores(other)})


def _joined(ranges: Iterable[CoreRange], along_x: bool) -> list[CoreRange]:
    """Joins each range to the one before it wherever it continues that one in the given direction."""
    joined: list[CoreRange] = []
    for each in ranges:
        if joined:
            last = joined[-1]
            if along_x:
                continues = (each.start.x, each.start.y, each.end.y) == (last.end.x + 1, last.start.y, last.end.y)
            else:
                continues = (each.start.y, each.start.x, each.end.x) == (last.end.y + 1, last.start.x, last.end.x)
            if continues:
                joined[-1] = CoreRange(last.start, each.end)
                continue
        joined.append(each)
    return joined


def _from_cores(cores: Sequence[CoreCoord], row_wise: bool) -> CoreRangeSet:
    lines = _joined((CoreRange(core, core) for core in cores), along_x=row_wise)
    return CoreRangeSet(_joined(lines, along_x=not row_wise))


def _from_unordered(cores: set[CoreCoord]) -> CoreRangeSet:
    return _from_cores(sorted(cores, key=lambda core: (core.y, core.x)), row_wise=True)


def as_range_set(cores: CoreRangeSet | GridSize) -> CoreRangeSet:
    """The set itself, or all of a grid of this size."""
    if isinstance(cores, CoreRangeSet):
        return cores
    x, y = cores
    return CoreRangeSet(CoreRange(CoreCoord(0, 0), CoreCoord(x - 1, y - 1)))


def corerange_to_cores(
    core_range_set: CoreRangeSet, max_cores: int | None = None, row_wise: bool = False
) -> list[CoreCoord]:
    """The cores range by range, down each column first unless row_wise."""
    return [core for each in core_range_set.ranges() for core in each.cores(row_wise)][:max_cores]


def grid_to_cores(num_cores: int, grid_size_x: int, grid_size_y: int, row_wise: bool = False) -> list[CoreCoord]:
    """The first cores of a grid."""
    cores = corerange_to_cores(as_range_set((grid_size_x, grid_size_y)), num_cores, row_wise)
    if len(cores) != num_cores:
        raise InputError(f"a grid of {grid_size_x}x{grid_size_y} does not have {num_cores} cores")
    return cores


def num_cores_to_corerangeset(target_num_cores: int, grid_size: GridSize, row_wise: bool = False) -> CoreRangeSet:
    """The first cores of a grid, as few rectangles."""
    x, y = grid_size
    return _from_cores(grid_to_cores(target_num_cores, x, y, row_wise), row_wise)


def split_work_to_cores(
    core_grid: CoreRangeSet | GridSize, units_to_divide: int, row_wise: bool = False
) -> tuple[int, CoreRangeSet, CoreRangeSet, CoreRangeSet, int, int]:
    """Deals units of work over cores, the first cores taking one extra.

    Returns the number of cores used, those cores, the group with more work, the group with less (empty if the work
    divides evenly), and the units of a core in each group.
    """
    cores = corerange_to_cores(as_range_set(core_grid), unsigned(units_to_divide, "the units of work"), row_wise)
    if not cores and units_to_divide:
        raise InputError("work cannot be split over no cores")
    used = _from_cores(cores, row_wise)
    each, extra = divmod(units_to_divide, len(cores) or 1)
    if not extra:
        return len(cores), used, used, CoreRangeSet(), each, 0
    return len(cores), used, _from_cores(cores[:extra], row_wise), _from_cores(cores[extra:], row_wise), each + 1, each
