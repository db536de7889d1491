"""Specs to and from the library's own."""

import ctypes
from collections.abc import Iterator
from contextlib import contextmanager

from . import _native
from ._native import code_of, lib, name_of
from .cores import CoreCoord, CoreRange, CoreRangeSet
from .specs import (
    BufferType,
    DataType,
    Layout,
    MemoryConfig,
    Shape,
    ShardOrientation,
    ShardSpec,
    TensorMemoryLayout,
    TensorSpec,
    Tile,
)


@contextmanager
def partial_spec(dtype: DataType | None, memory_config: MemoryConfig | None) -> Iterator[int]:
    """The library's spec with only these parts said."""
    with _native.owned("spec") as handle:
        if dtype is not None:
            lib.spec_set_dtype(handle, code_of("dtype", dtype.name))
        if memory_config is not None:
            lib.spec_set_memory(handle, code_of("memory", memory_config._memory().name))
            if shard := memory_config.shard_spec:
                orientation = code_of("orientation", shard.orientation.name)
                lib.spec_set_shard(handle, *_native.ranges(shard.grid.corners()), *shard.shape, orientation)
        yield handle


@contextmanager
def whole_spec(spec: TensorSpec) -> Iterator[int]:
    with partial_spec(spec.dtype, spec.memory_config) as handle:
        lib.spec_set_shape(handle, *_native.words(spec.shape))
        lib.spec_set_layout(handle, code_of("layout", spec.layout.name))
        lib.spec_set_tile(handle, *spec.tile.tile_shape, spec.tile.transpose_of_faces)
        if spec.pad_value is not None:
            lib.spec_set_pad(handle, spec.pad_value)
        yield handle


def _read_memory_config(handle: int) -> MemoryConfig:
    memory = name_of("memory", lib.spec_memory(handle))
    if memory in BufferType.__members__:
        return MemoryConfig(buffer_type=BufferType[memory])
    count = ctypes.c_size_t()
    ranges = lib.spec_shard_ranges(handle, ctypes.byref(count))[: count.value]
    shard = ShardSpec(
        CoreRangeSet(CoreRange(CoreCoord(r.x0, r.y0), CoreCoord(r.x1, r.y1)) for r in ranges),
        (lib.spec_shard_height(handle), lib.spec_shard_width(handle)),
        ShardOrientation[name_of("orientation", lib.spec_orientation(handle))],
    )
    return MemoryConfig(TensorMemoryLayout[memory], BufferType.L1, shard)


def read_spec(handle: int) -> TensorSpec:
    return TensorSpec(
        Shape(lib.spec_shape(handle)[: lib.spec_rank(handle)]),
        DataType[name_of("dtype", lib.spec_dtype(handle))],
        Layout[name_of("layout", lib.spec_layout(handle))],
        _read_memory_config(handle),
        tile=Tile((lib.spec_tile_height(handle), lib.spec_tile_width(handle)), lib.spec_tile_is_transposed(handle)),
    )
