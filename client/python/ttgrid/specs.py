"""The shape, type and placement of a tensor."""

import enum
import math
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, field

from . import _native
from ._native import lib
from .cores import CoreGrid, CoreRangeSet, as_range_set
from .errors import InputError

TILE_SIZE = 32
FACE_SIZE = 16


class DataType(enum.Enum):
    BFLOAT16 = 0
    FLOAT32 = 1
    UINT32 = 2
    BFLOAT8_B = 3
    BFLOAT4_B = 4
    UINT8 = 5
    UINT16 = 6
    INT32 = 7
    INT8 = 9
    FLOAT16 = 100  # ttnn has it only for circular buffers

    @property
    def is_integer(self) -> bool:
        return "INT" in self.name

    @property
    def is_block_float(self) -> bool:
        return self in (DataType.BFLOAT8_B, DataType.BFLOAT4_B)


class Layout(enum.Enum):
    ROW_MAJOR = 0
    TILE = 1


class BufferType(enum.Enum):
    DRAM = 0
    L1 = 1


class TensorMemoryLayout(enum.Enum):
    INTERLEAVED = 0
    HEIGHT_SHARDED = 2
    WIDTH_SHARDED = 3
    BLOCK_SHARDED = 4


class ShardStrategy(enum.Enum):
    HEIGHT = 1
    WIDTH = 2
    BLOCK = 3


class ShardOrientation(enum.Enum):
    ROW_MAJOR = 0
    COL_MAJOR = 1


class Shape(tuple[int, ...]):
    """A tuple that also equals a list of the same sizes."""

    __slots__ = ()

    def __new__(cls, sizes: Iterable[int] = ()) -> "Shape":
        return super().__new__(cls, (_native.unsigned(size, "a dimension") for size in sizes))

    @property
    def rank(self) -> int:
        return len(self)

    def __eq__(self, other: object) -> bool:
        return isinstance(other, list | tuple) and tuple(self) == tuple(other)

    def __ne__(self, other: object) -> bool:
        return not self == other

    def __hash__(self) -> int:
        return hash(tuple(self))

    def __repr__(self) -> str:
        return f"Shape({list(self)})"


@dataclass(frozen=True, init=False)
class Tile:
    """The shape of a tensor's tiles. A transposed tile is stored column by column."""

    tile_shape: Shape
    transpose_of_faces: bool

    def __init__(self, tile_shape: Sequence[int] = (TILE_SIZE, TILE_SIZE), transpose_tile: bool = False) -> None:
        if len(tile_shape) != 2:
            raise InputError(f"a tile's shape is a height and a width, not {list(tile_shape)}")
        object.__setattr__(self, "tile_shape", Shape(tile_shape))
        object.__setattr__(self, "transpose_of_faces", bool(transpose_tile))
        with _native.owned("spec") as handle:
            lib.spec_set_tile(handle, *self.tile_shape, self.transpose_of_faces)

    @property
    def transpose_within_face(self) -> bool:
        return self.transpose_of_faces

    @property
    def face_shape(self) -> Shape:
        return Shape(min(side, FACE_SIZE) for side in self.tile_shape)

    @property
    def num_faces(self) -> int:
        return math.prod(self.tile_shape) // math.prod(self.face_shape)

    @property
    def partial_face(self) -> int:
        return int(self.tile_shape[0] < TILE_SIZE)

    @property
    def narrow_tile(self) -> int:
        return int(self.tile_shape[1] < TILE_SIZE)

    def get_tile_size(self, dtype: DataType) -> int:
        return int(lib.tile_bytes_of(_native.code_of("dtype", dtype.name), *self.tile_shape))


@dataclass(frozen=True, init=False)
class ShardSpec:
    """The cores of a sharded tensor, and a shard's height and width in elements."""

    grid: CoreRangeSet
    shape: Shape
    orientation: ShardOrientation

    def __init__(
        self,
        grid: CoreRangeSet,
        shard_shape: Sequence[int],
        shard_orientation: ShardOrientation = ShardOrientation.ROW_MAJOR,
    ) -> None:
        if len(shard_shape) != 2:
            raise InputError(f"a shard's shape is a height and a width, not {list(shard_shape)}")
        object.__setattr__(self, "grid", grid)
        object.__setattr__(self, "shape", Shape(shard_shape))
        object.__setattr__(self, "orientation", shard_orientation)

    def num_cores(self) -> int:
        return self.grid.num_cores()


@dataclass(frozen=True)
class MemoryConfig:
    """Where a tensor lies. An operation's sharded output may leave the shard to the operation."""

    memory_layout: TensorMemoryLayout = TensorMemoryLayout.INTERLEAVED
    buffer_type: BufferType = BufferType.DRAM
    shard_spec: ShardSpec | None = None

    def is_sharded(self) -> bool:
        return self.memory_layout is not TensorMemoryLayout.INTERLEAVED

    @property
    def interleaved(self) -> bool:
        return not self.is_sharded()

    def _memory(self) -> BufferType | TensorMemoryLayout:
        """The member whose name the library has for this kind of memory."""
        if self.is_sharded() and self.buffer_type is not BufferType.L1:
            raise InputError("shards in DRAM are not modelled: give a sharded tensor BufferType.L1")
        return self.memory_layout if self.is_sharded() else self.buffer_type


DRAM_MEMORY_CONFIG = MemoryConfig()
L1_MEMORY_CONFIG = MemoryConfig(buffer_type=BufferType.L1)
L1_HEIGHT_SHARDED_MEMORY_CONFIG = MemoryConfig(TensorMemoryLayout.HEIGHT_SHARDED, BufferType.L1)
L1_WIDTH_SHARDED_MEMORY_CONFIG = MemoryConfig(TensorMemoryLayout.WIDTH_SHARDED, BufferType.L1)
L1_BLOCK_SHARDED_MEMORY_CONFIG = MemoryConfig(TensorMemoryLayout.BLOCK_SHARDED, BufferType.L1)


def create_sharded_memory_config(
    shape: Sequence[int],
    core_grid: CoreGrid | CoreRangeSet,
    strategy: ShardStrategy,
    orientation: ShardOrientation | None = None,
    use_height_and_width_as_shard_shape: bool = False,
) -> MemoryConfig:
    """Cuts a shape evenly over a grid, or takes its last two sizes as the shard's, swapped for COL_MAJOR as in ttnn."""
    orientation = orientation or ShardOrientation.ROW_MAJOR
    row_major = orientation is ShardOrientation.ROW_MAJOR
    *batch, height, width = shape
    if use_height_and_width_as_shard_shape:
        shard = (height, width) if row_major else (width, height)
    elif isinstance(core_grid, CoreRangeSet):
        raise InputError("with a CoreRangeSet, give the shard's shape and use_height_and_width_as_shard_shape")
    else:
        down, across = {
            ShardStrategy.HEIGHT: (core_grid.num_cores, 1),
            ShardStrategy.WIDTH: (1, core_grid.num_cores),
            ShardStrategy.BLOCK: (core_grid.y, core_grid.x) if row_major else (core_grid.x, core_grid.y),
        }[strategy]
        height *= math.prod(batch)
        if height % down or width % across:
            raise InputError(f"[{height}, {width}] does not divide into {down} by {across} equal shards")
        shard = (height // down, width // across)
    spec = ShardSpec(as_range_set(core_grid), shard, orientation)
    return MemoryConfig(TensorMemoryLayout[f"{strategy.name}_SHARDED"], BufferType.L1, spec)


def tile_size(dtype: DataType) -> int:
    """The bytes of one tile."""
    return int(lib.tile_bytes(_native.code_of("dtype", dtype.name)))


@dataclass(frozen=True)
class TensorSpec:
    """All that describes a tensor but its values."""

    shape: Shape
    dtype: DataType
    layout: Layout
    memory_config: MemoryConfig = DRAM_MEMORY_CONFIG
    pad_value: float | None = None
    tile: Tile = field(default_factory=Tile)

    def __post_init__(self) -> None:
        if isinstance(self.pad_value, Tile):  # as ttnn's constructor takes it
            object.__setattr__(self, "tile", self.pad_value)
            object.__setattr__(self, "pad_value", None)
        if not isinstance(self.tile, Tile | None):
            raise InputError(f"tile must be a Tile, such as Tile((16, 32)), not {self.tile!r}")
        if self.tile is None or self.layout is Layout.ROW_MAJOR:
            object.__setattr__(self, "tile", Tile())
        object.__setattr__(self, "shape", Shape(self.shape))
        if not isinstance(self.dtype, DataType):
            raise InputError(f"dtype must be one of ttgrid's, such as ttgrid.bfloat16, not {self.dtype!r}")
        if not isinstance(self.layout, Layout):
            raise InputError(f"layout must be TILE_LAYOUT or ROW_MAJOR_LAYOUT, not {self.layout!r}")
        if isinstance(self.memory_config, BufferType):  # as ttnn's constructor takes it
            object.__setattr__(self, "memory_config", MemoryConfig(buffer_type=self.memory_config))
        if not isinstance(self.memory_config, MemoryConfig):
            raise InputError(f"memory_config must be a MemoryConfig, not {self.memory_config!r}")
        if self.dtype.is_block_float and self.layout is not Layout.TILE:
            raise InputError(f"{self.dtype.name.lower()} exists only in the TILE layout")

    @property
    def padded_shape(self) -> Shape:
        if self.layout is not Layout.TILE:
            return self.shape
        *batch, height, width = (1, 1, *self.shape)[-max(self.shape.rank, 2) :]
        high, wide = self.tile.tile_shape
        return Shape([*batch, -(-height // high) * high, -(-width // wide) * wide])
