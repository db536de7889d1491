"""Logical cores, and sets of them. A set's order decides where shards and work go, so it is ttnn's exactly."""

from collections.abc import Iterable, Iterator
from dataclasses import dataclass

from ._native import unsigned
from .errors import InputError


@dataclass(frozen=True, order=True)
class CoreCoord:
    """A core, or the size of a grid. It equals the tuple (x, y)."""

    x: int
    y: int

    def __post_init__(self) -> None:
        object.__setattr__(self, "x", unsigned(self.x, "a core's x"))
        object.__setattr__(self, "y", unsigned(self.y, "a core's y"))

    def __iter__(self) -> Iterator[int]:
        return iter((self.x, self.y))

    def __eq__(self, other: object) -> bool:
        return isinstance(other, CoreCoord | tuple) and (self.x, self.y) == tuple(other)

    def __hash__(self) -> int:
        return hash((self.x, self.y))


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

    def contains(self, cores: "CoreCoord | CoreRange | CoreRangeSet") -> bool:
        return CoreRangeSet(self).contains(cores)

    def intersects(self, other: "CoreRange") -> bool:
        a, b = self, other
        return a.start.x <= b.end.x and b.start.x <= a.end.x and a.start.y <= b.end.y and b.start.y <= a.end.y

    def cores(self, row_wise: bool = False) -> list[CoreCoord]:
        xs, ys = range(self.start.x, self.end.x + 1), range(self.start.y, self.end.y + 1)
        return [CoreCoord(x, y) for y in ys for x in xs] if row_wise else [CoreCoord(x, y) for x in xs for y in ys]

    def _without(self, hole: "CoreRange") -> "list[CoreRange]":
        """What lies left and right of the hole, at full height, then what lies above and below it."""
        if not self.intersects(hole):
            return [self]
        (x0, y0), (x1, y1) = self.start, self.end
        left, right = max(x0, hole.start.x), min(x1, hole.end.x)
        sides = (
            (x0, y0, left - 1, y1),
            (right + 1, y0, x1, y1),
            (left, y0, right, hole.start.y - 1),
            (left, hole.end.y + 1, right, y1),
        )
        return [CoreRange(CoreCoord(a, b), CoreCoord(c, d)) for a, b, c, d in sides if a <= c and b <= d]


@dataclass(frozen=True, init=False)
class CoreRangeSet:
    """Rectangles that do not overlap. A list keeps its order, and a set is sorted by x and then y."""

    _ranges: tuple[CoreRange, ...]

    def __init__(self, core_ranges: Iterable[CoreRange] | CoreRange = ()) -> None:
        given = [core_ranges] if isinstance(core_ranges, CoreRange) else list(core_ranges)
        if isinstance(core_ranges, set | frozenset):
            given.sort()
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

    def contains(self, cores: "CoreCoord | CoreRange | CoreRangeSet") -> bool:
        if isinstance(cores, CoreRange | CoreRangeSet):
            return (CoreRangeSet(cores) if isinstance(cores, CoreRange) else cores).subtract(self).empty()
        x, y = cores
        return any(each.start.x <= x <= each.end.x and each.start.y <= y <= each.end.y for each in self._ranges)

    def bounding_box(self) -> CoreRange:
        if self.empty():
            raise InputError("an empty set of cores has no bounding box")
        x0, y0, x1, y1 = zip(*self.corners(), strict=True)
        return CoreRange(CoreCoord(min(x0), min(y0)), CoreCoord(max(x1), max(y1)))

    def merge(self, other: "CoreRangeSet") -> "CoreRangeSet":
        return CoreRangeSet(_merged((*self._ranges, *other._ranges)))

    def subtract(self, other: "CoreRangeSet") -> "CoreRangeSet":
        remaining = _merged(self._ranges)
        for hole in _merged(other._ranges):
            remaining = [piece for each in remaining for piece in each._without(hole)]
        return CoreRangeSet(remaining)


def _merged(ranges: Iterable[CoreRange]) -> list[CoreRange]:
    """The same cores as the longest runs along each row, with equal runs of neighbouring rows stacked."""
    runs: list[tuple[int, int, int]] = []
    for y, x in sorted({(core.y, core.x) for each in ranges for core in each.cores()}):
        first = runs.pop()[1] if runs and runs[-1][::2] == (y, x - 1) else x
        runs.append((y, first, x))
    tops: dict[tuple[int, int, int], int] = {}  # by the lowest run of each stack
    for y, x0, x1 in runs:
        tops[y, x0, x1] = tops.pop((y - 1, x0, x1), y)
    return sorted(CoreRange(CoreCoord(x0, top), CoreCoord(x1, y)) for (y, x0, x1), top in tops.items())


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
