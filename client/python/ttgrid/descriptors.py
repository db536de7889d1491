"""A program of your own kernels, described as for ttnn.generic_op."""

import enum
import os
from collections.abc import Iterable, Iterator, Mapping, Sequence
from dataclasses import KW_ONLY, dataclass, field

from .configs import MathFidelity
from .cores import CoreCoord, CoreRangeSet
from .errors import InputError
from .specs import FACE_SIZE, TILE_SIZE, DataType, Layout, Tile
from .tensors import Tensor


class DataMovementProcessor(enum.Enum):
    RISCV_0 = 0
    RISCV_1 = 1


class NOC(enum.Enum):
    NOC_0 = 0
    NOC_1 = 1
    RISCV_0_default = NOC_0
    RISCV_1_default = NOC_1


class UnpackToDestMode(enum.Enum):
    UnpackToDestFp32 = 0
    Default = 1


class CoreType(enum.Enum):
    WORKER = 12


@dataclass
class ReaderConfigDescriptor:
    """RISCV_1 on NoC 0."""


@dataclass
class WriterConfigDescriptor:
    """RISCV_0 on NoC 1."""


@dataclass
class DataMovementConfigDescriptor:
    processor: DataMovementProcessor = DataMovementProcessor.RISCV_0
    noc: NOC = NOC.NOC_0


@dataclass
class ComputeConfigDescriptor:
    """unpack_to_dest_mode has an entry for each circular buffer, from index 0 on."""

    math_fidelity: MathFidelity = MathFidelity.HiFi4
    math_approx_mode: bool = False
    fp32_dest_acc_en: bool = False
    dst_full_sync_en: bool = False
    bfp8_pack_precise: bool = False
    unpack_to_dest_mode: Sequence[UnpackToDestMode] = field(default_factory=list)


KernelConfig = ReaderConfigDescriptor | WriterConfigDescriptor | DataMovementConfigDescriptor | ComputeConfigDescriptor


@dataclass
class _Column:
    args: dict[CoreCoord, list[int]]
    x: int

    def __getitem__(self, y: int) -> list[int]:
        return self.args.setdefault(CoreCoord(self.x, y), [])

    def __setitem__(self, y: int, values: Iterable[int]) -> None:
        self.args[CoreCoord(self.x, y)] = list(values)


class RuntimeArgs:
    """The arguments of each core: `args[x][y] = [address, count]`."""

    def __init__(self, pairs: Iterable[tuple[CoreCoord, Iterable[int]]] = ()) -> None:
        self._args: dict[CoreCoord, list[int]] = {}
        for core, values in pairs:
            self.append(core, values)

    def __getitem__(self, x: int) -> _Column:
        return _Column(self._args, x)

    def append(self, coord: CoreCoord, values: Iterable[int]) -> None:
        self._args[CoreCoord(*coord)] = list(values)

    def clear(self) -> None:
        self._args.clear()

    def __len__(self) -> int:
        return len(self._args)

    def __iter__(self) -> Iterator[tuple[CoreCoord, list[int]]]:
        return iter(self._args.items())


class _SourceType(enum.Enum):
    FILE_PATH = 0
    SOURCE_CODE = 1


@dataclass
class KernelDescriptor:
    """One kernel on a set of cores.

    A relative path is looked up in the working directory, $TT_METAL_KERNEL_PATH and $TT_METAL_HOME. For source code,
    `name` is the file name that findings show; it is C++ unless that ends in ".c".
    """

    SourceType = _SourceType

    kernel_source: "str | os.PathLike[str]"
    source_type: _SourceType = _SourceType.FILE_PATH
    _: KW_ONLY
    core_ranges: CoreRangeSet
    config: KernelConfig
    compile_time_args: Sequence[int] = field(default_factory=list)
    named_compile_time_args: Mapping[str, int] | Sequence[tuple[str, int]] = field(default_factory=list)
    defines: Mapping[str, str | int] | Sequence[tuple[str, str | int]] = field(default_factory=list)
    runtime_args: RuntimeArgs | Sequence[tuple[CoreCoord, Sequence[int]]] = field(default_factory=RuntimeArgs)
    common_runtime_args: Sequence[int] = field(default_factory=list)
    include_paths: "Sequence[str | os.PathLike[str]]" = field(default_factory=list)
    name: str | None = None

    def __post_init__(self) -> None:
        self.runtime_args = RuntimeArgs(self.runtime_args)


@dataclass(init=False)
class TileDescriptor:
    """The shape of a circular buffer's tiles: a Tile, or a height and a width. No kernel sees `transpose`."""

    height: int
    width: int
    transpose: bool

    def __init__(self, height: int | Tile = TILE_SIZE, width: int = TILE_SIZE, transpose: bool = False) -> None:
        tile = height if isinstance(height, Tile) else Tile((height, width), transpose)
        self.height, self.width = tile.tile_shape
        self.transpose = tile.transpose_of_faces


@dataclass
class FaceGeometry:
    """The faces that the unpacker and the packer move, for a circular buffer that holds rows."""

    face_r_dim: int = FACE_SIZE
    num_faces: int = 4


@dataclass
class CBFormatDescriptor:
    buffer_index: int
    data_format: DataType
    page_size: int
    tile: TileDescriptor | None = None
    face_geometry: FaceGeometry | None = None


@dataclass
class CBDescriptor:
    """A circular buffer's memory, which its indices share. With a tensor, it lies on that tensor's shard."""

    total_size: int
    core_ranges: CoreRangeSet
    format_descriptors: Sequence[CBFormatDescriptor]
    tensor: Tensor | None = None


def cb_descriptor_from_sharded_tensor(cb_index: int, tensor: Tensor) -> CBDescriptor:
    """A circular buffer that is the tensor's shard on each of its cores."""
    shard = tensor.memory_config().shard_spec
    if shard is None:
        raise InputError("a circular buffer can be made only from a sharded tensor")
    size = tensor.buffer_bank_size()
    page_size = tensor.buffer_page_size() if tensor.layout is Layout.TILE else size // shard.shape[0]
    tile = None if tensor.tile == Tile() else TileDescriptor(tensor.tile)
    return CBDescriptor(size, shard.grid, [CBFormatDescriptor(cb_index, tensor.dtype, page_size, tile)], tensor)


@dataclass
class SemaphoreDescriptor:
    id: int
    core_type: CoreType = CoreType.WORKER
    _: KW_ONLY
    core_ranges: CoreRangeSet
    initial_value: int = 0


@dataclass
class ProgramDescriptor:
    kernels: Sequence[KernelDescriptor] = field(default_factory=list)
    semaphores: Sequence[SemaphoreDescriptor] = field(default_factory=list)
    cbs: Sequence[CBDescriptor] = field(default_factory=list)
