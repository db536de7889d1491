"""Changes of a tensor's place, layout, dtype and shape. They copy through the host, and take no device time."""

import math
from collections.abc import Sequence
from dataclasses import replace
from typing import Any

import numpy as np

from .cores import CoreRangeSet, GridSize, as_range_set
from .device import Device
from .errors import InputError
from .specs import (
    DRAM_MEMORY_CONFIG,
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
from .tensors import Tensor, allocate_tensor_on_device, make_tensor, to_numpy
from .work_split import num_cores_to_corerangeset


def _copy_as(tensor: Tensor, spec: TensorSpec, device: Device | None) -> Tensor:
    source = tensor.device()
    without_values = source and (source._has_option("dry_run") or source._has_option("skip_math"))
    if device and without_values and not tensor._is_written():
        return allocate_tensor_on_device(spec, device)
    return make_tensor(to_numpy(tensor).reshape(spec.shape), spec, device)


def _copy(tensor: Tensor, device: Device | None, **changes: Any) -> Tensor:
    spec = replace(tensor.spec, **{name: value for name, value in changes.items() if value is not None})
    return tensor if spec == tensor.spec and device is tensor.device() else _copy_as(tensor, spec, device)


def to_device(tensor: Tensor, device: Device, memory_config: MemoryConfig | None = None) -> Tensor:
    return _copy(tensor, device, memory_config=memory_config)


def from_device(tensor: Tensor) -> Tensor:
    return _copy(tensor, None, memory_config=DRAM_MEMORY_CONFIG)


def to_layout(
    tensor: Tensor,
    layout: Layout,
    dtype: DataType | None = None,
    memory_config: MemoryConfig | None = None,
    *,
    tile: Tile | None = None,
) -> Tensor:
    """Block floats exist only in tiles, so in rows they become bfloat16, which holds them exactly."""
    if dtype is None and layout is Layout.ROW_MAJOR and tensor.dtype.is_block_float:
        dtype = DataType.BFLOAT16
    return _copy(tensor, tensor.device(), layout=layout, dtype=dtype, memory_config=memory_config, tile=tile)


def to_memory_config(tensor: Tensor, memory_config: MemoryConfig, dtype: DataType | None = None) -> Tensor:
    return _copy(tensor, tensor.device(), memory_config=memory_config, dtype=dtype)


def interleaved_to_sharded(
    tensor: Tensor,
    grid: MemoryConfig | CoreRangeSet | GridSize,
    shard_shape: Sequence[int] = (),
    shard_scheme: TensorMemoryLayout = TensorMemoryLayout.HEIGHT_SHARDED,
    shard_orientation: ShardOrientation = ShardOrientation.ROW_MAJOR,
) -> Tensor:
    """Takes a memory config, or the parts of one. Of a grid's size it uses as many cores as there are shards."""
    if isinstance(grid, MemoryConfig):
        return to_memory_config(tensor, grid)
    shard = ShardSpec(as_range_set(grid), shard_shape, shard_orientation)
    if not isinstance(grid, CoreRangeSet) and all(shard.shape):
        *rows, width = tensor.padded_shape
        down, across = -(-math.prod(rows) // shard.shape[0]), -(-width // shard.shape[1])
        row_wise = shard_orientation is ShardOrientation.ROW_MAJOR
        if shard_scheme is TensorMemoryLayout.BLOCK_SHARDED:
            (x, y), (needed_x, needed_y) = grid, (across, down) if row_wise else (down, across)
            cores = as_range_set((min(x, needed_x), min(y, needed_y)))
        else:
            cores = num_cores_to_corerangeset(down * across, grid, row_wise)
        shard = ShardSpec(cores, shard_shape, shard_orientation)
    return to_memory_config(tensor, MemoryConfig(shard_scheme, BufferType.L1, shard))


def sharded_to_interleaved(tensor: Tensor, memory_config: MemoryConfig = DRAM_MEMORY_CONFIG) -> Tensor:
    return to_memory_config(tensor, memory_config)


def reshape(tensor: Tensor, shape: Sequence[int]) -> Tensor:
    """A copy, through the host. One size may be -1."""
    try:
        sizes = np.broadcast_to(0, tensor.shape).reshape(shape).shape
    except ValueError as error:
        raise InputError(str(error)) from None
    return _copy_as(tensor, replace(tensor.spec, shape=Shape(sizes)), tensor.device())
