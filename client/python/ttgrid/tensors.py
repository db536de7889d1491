"""Tensors on the host and on a device, and their conversion to and from numpy and torch."""

import ctypes
import math
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from dataclasses import replace
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._native import lib
from .cores import CoreRangeSet, GridSize, as_range_set
from .device import Device
from .errors import InputError
from .native_specs import whole_spec
from .specs import (
    DRAM_MEMORY_CONFIG,
    TILE_SIZE,
    BufferType,
    DataType,
    Layout,
    MemoryConfig,
    Shape,
    ShardOrientation,
    ShardSpec,
    TensorMemoryLayout,
    TensorSpec,
)
from .work_split import num_cores_to_corerangeset

if TYPE_CHECKING:
    import torch

# The dtype that an array gets when none is asked for, by the name of its own.
_NATURAL_DTYPES = {
    **dict.fromkeys(("float16", "bfloat16"), DataType.BFLOAT16),
    **dict.fromkeys(("float32", "float64"), DataType.FLOAT32),
    **dict.fromkeys(("int8", "int16", "int32", "int64"), DataType.INT32),
    **dict.fromkeys(("uint32", "uint64"), DataType.UINT32),
    **dict.fromkeys(("bool", "uint8"), DataType.UINT8),
    "uint16": DataType.UINT16,
}


class Tensor:
    """A tensor on the host, which can be pickled, or on a device. from_numpy and from_torch are the usual way to one.

    As in ttnn, the constructor makes a host tensor of (array, dtype) or of (values, shape, dtype, layout).
    """

    spec: TensorSpec
    _values: NDArray[Any] | None = None  # on the host
    _device: Device | None = None
    _handle = 0
    _free: "weakref.finalize[[int], Tensor] | None" = None
    _has_values = True

    def __init__(self, data: Any, *description: Any) -> None:
        if len(description) == 3:
            shape, dtype, layout = description
            made = from_numpy(np.reshape(data, shape), dtype, layout=layout)
        elif len(description) <= 1:
            made = from_torch(data, *description) if hasattr(data, "detach") else from_numpy(data, *description)
        else:
            raise InputError("Tensor takes (data, dtype) or (values, shape, dtype, layout); see also from_torch")
        self.spec, self._values = made.spec, made._values

    @classmethod
    def _on_host(cls, spec: TensorSpec, values: NDArray[Any]) -> "Tensor":
        tensor = cls.__new__(cls)
        tensor.spec, tensor._values = spec, values
        return tensor

    @classmethod
    def _adopt(cls, device: Device, handle: int, spec: TensorSpec) -> "Tensor":
        tensor = cls.__new__(cls)
        tensor.spec, tensor._device, tensor._handle = spec, device, handle
        tensor._free = weakref.finalize(tensor, device._drop, handle)
        tensor._free.atexit = False
        device._tensors.add(tensor)
        return tensor

    @contextmanager
    def _use(self) -> Iterator[int]:
        if self._device is None:
            raise InputError("the tensor is on the host: give from_torch or from_numpy a device, or call to_device")
        with self._device._use():
            if not self.is_allocated():
                raise InputError("the tensor has been deallocated")
            yield self._handle

    def __reduce__(self) -> tuple[Any, ...]:
        if self._device is not None:
            raise InputError("a tensor on a device cannot be pickled: call from_device first")
        return Tensor._on_host, (self.spec, self._values)

    @property
    def shape(self) -> Shape:
        return self.spec.shape

    @property
    def padded_shape(self) -> Shape:
        if self.layout is not Layout.TILE:
            return self.shape
        *batch, height, width = (1, 1, *self.shape)[-max(self.shape.rank, 2) :]
        return Shape([*batch, *(-(-size // TILE_SIZE) * TILE_SIZE for size in (height, width))])

    @property
    def dtype(self) -> DataType:
        return self.spec.dtype

    @property
    def layout(self) -> Layout:
        return self.spec.layout

    def memory_config(self) -> MemoryConfig:
        return self.spec.memory_config

    def device(self) -> Device | None:
        return self._device

    def is_sharded(self) -> bool:
        return self.spec.memory_config.is_sharded()

    def is_allocated(self) -> bool:
        return self._free.alive if self._free else True

    def logical_volume(self) -> int:
        return math.prod(self.shape)

    def volume(self) -> int:
        """The number of elements with the padding, as in ttnn."""
        return math.prod(self.padded_shape)

    def buffer_address(self) -> int:
        with self._use() as handle:
            return int(lib.tensor_address(handle))

    def buffer_page_size(self) -> int:
        with self._use() as handle:
            return int(lib.tensor_page_bytes(handle))

    def buffer_num_pages(self) -> int:
        with self._use() as handle:
            return int(lib.tensor_page_count(handle))

    def buffer_bank_size(self) -> int:
        """The bytes that it takes in each bank: for a sharded tensor, those of a shard."""
        with self._use() as handle:
            return int(lib.tensor_bank_bytes(handle))

    def deallocate(self) -> None:
        """Frees its memory on the device now, and not when the last reference goes."""
        if self._free:
            self._free()

    def cpu(self) -> "Tensor":
        return from_device(self)

    def to(self, target: Layout | Device, memory_config: MemoryConfig | None = None) -> "Tensor":
        return to_layout(self, target) if isinstance(target, Layout) else to_device(self, target, memory_config)

    def get_layout(self) -> Layout:
        return self.layout

    def to_torch(self) -> "torch.Tensor":
        return to_torch(self)

    def __matmul__(self, other: "Tensor") -> "Tensor":
        from .operations import matmul

        return matmul(self, other)

    def __array__(self, dtype: DTypeLike | None = None, copy: bool | None = None) -> NDArray[Any]:
        return to_numpy(self, dtype)

    def __repr__(self) -> str:
        place = self.spec.memory_config._memory().name if self._device else "host"
        return f"Tensor(shape={list(self.shape)}, dtype={self.dtype.name.lower()}, layout={self.layout.name}, {place})"


class AccessorWord(int):
    """The first of a tensor's accessor arguments. Newer kernels also ask the accessor for the tensor's page size."""

    tensor: "weakref.ref[Tensor]"

    def __reduce__(self) -> tuple[Any, ...]:
        return int, (int(self),)


class TensorAccessorArgs:
    """The compile-time arguments that let a kernel's TensorAccessor find a tensor's pages."""

    def __init__(self, tensor: Tensor | None = None) -> None:
        count = ctypes.c_size_t()
        if tensor is None:
            self._words = lib.tensor_accessor_args(None, ctypes.byref(count))[: count.value]
            return
        with tensor._use() as handle:
            self._words = lib.tensor_accessor_args(handle, ctypes.byref(count))[: count.value]
        self._words[0] = AccessorWord(self._words[0])
        self._words[0].tensor = weakref.ref(tensor)

    def get_compile_time_args(self) -> list[int]:
        return list(self._words)

    def get_common_runtime_args(self) -> list[int]:
        return []


def _allocate(spec: TensorSpec, device: Device) -> Tensor:
    made = ctypes.c_void_p()
    with device._use() as handle, whole_spec(spec) as native_spec:
        lib.tensor_new(handle, native_spec, ctypes.byref(made))
        tensor = Tensor._adopt(device, made.value or 0, spec)
    tensor._has_values = False
    return tensor


def _plain_values(array: NDArray[Any], dtype: DataType) -> NDArray[Any]:
    """The array as the library takes it: contiguous, and float32 or int64."""
    if not dtype.is_integer:
        with np.errstate(over="ignore"):
            return np.asarray(array, np.float32, order="C")
    if array.dtype.kind not in "iub":
        array = np.trunc(array.astype(np.float64))
    limits = np.iinfo(dtype.name.lower())
    if array.size and not limits.min <= array.min().item() <= array.max().item() <= limits.max:
        raise InputError(f"{dtype.name.lower()} cannot hold values from {array.min()} to {array.max()}")
    return np.asarray(array, np.int64, order="C")


def _make(array: NDArray[Any], spec: TensorSpec, device: Device | None) -> Tensor:
    values = _plain_values(array, spec.dtype)
    if device is None:
        values = values.copy()
        if not spec.dtype.is_integer:
            with whole_spec(spec) as native_spec:
                lib.spec_round(native_spec, values.ctypes.data, values.size)
        return Tensor._on_host(spec, values)
    tensor = _allocate(spec, device)
    with tensor._use() as handle:
        write = lib.tensor_write_ints if spec.dtype.is_integer else lib.tensor_write
        write(handle, values.ctypes.data, values.size)
    tensor._has_values = True
    return tensor


def from_numpy(
    array: ArrayLike,
    dtype: DataType | None = None,
    *,
    layout: Layout | None = None,
    device: Device | None = None,
    memory_config: MemoryConfig | None = None,
    pad_value: float | None = None,
) -> Tensor:
    """A tensor with the array's values. As in ttnn, the layout is ROW_MAJOR unless the dtype exists only in tiles.

    Kernels may rely on padding of zeros. With a pad_value they must not, and a checked run reports a leak of it.
    """
    array = np.asarray(array)
    if array.dtype.name not in _NATURAL_DTYPES:
        raise InputError(f"a tensor cannot be made of {array.dtype} values")
    dtype = dtype or _NATURAL_DTYPES[array.dtype.name]
    layout = layout or (Layout.TILE if dtype in (DataType.BFLOAT8_B, DataType.BFLOAT4_B) else Layout.ROW_MAJOR)
    pad_value = float(pad_value) if pad_value else None
    spec = TensorSpec(Shape(array.shape), dtype, layout, memory_config or DRAM_MEMORY_CONFIG, pad_value)
    return _make(array, spec, device)


def to_numpy(tensor: Tensor, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """A new array of the tensor's values: float32, or the tensor's integer type."""
    integer = tensor.dtype.is_integer
    dtype = dtype or (tensor.dtype.name.lower() if integer else np.float32)
    if tensor._values is not None:
        return tensor._values.astype(dtype)
    values = np.empty(tensor.shape, np.int64 if integer else np.float32)
    with tensor._use() as handle:
        (lib.tensor_read_ints if integer else lib.tensor_read)(handle, values.ctypes.data, values.size)
    return values.astype(dtype, copy=False)


def from_torch(
    tensor: "torch.Tensor",
    dtype: DataType | None = None,
    *,
    layout: Layout | None = None,
    device: Device | None = None,
    memory_config: MemoryConfig | None = None,
    pad_value: float | None = None,
) -> Tensor:
    """As from_numpy."""
    import torch

    values = tensor.detach().cpu()
    if values.dtype == torch.bfloat16:
        values, dtype = values.float(), dtype or DataType.BFLOAT16
    return from_numpy(
        values.numpy(), dtype, layout=layout, device=device, memory_config=memory_config, pad_value=pad_value
    )


def to_torch(tensor: Tensor, dtype: "torch.dtype | None" = None) -> "torch.Tensor":
    """A new torch tensor. Block floats become float32, uint16 becomes int32 and uint32 becomes int64."""
    import torch

    wider = {DataType.UINT16: np.int32, DataType.UINT32: np.int64}.get(tensor.dtype)
    values = torch.from_numpy(to_numpy(tensor, wider))
    return values.to(dtype or (torch.bfloat16 if tensor.dtype is DataType.BFLOAT16 else values.dtype))


def allocate_tensor_on_device(
    shape: Sequence[int] | TensorSpec,
    dtype: DataType | Device = DataType.BFLOAT16,
    layout: Layout = Layout.TILE,
    device: Device | None = None,
    memory_config: MemoryConfig | None = None,
) -> Tensor:
    """A tensor for a program to fill, whose values are undefined until then. Also takes (spec, device)."""
    device = dtype if isinstance(dtype, Device) else device
    if device is None:
        raise InputError("allocate_tensor_on_device needs a device")
    if isinstance(shape, TensorSpec):
        return _allocate(shape, device)
    if isinstance(dtype, Device):
        raise InputError("allocate_tensor_on_device takes a spec and a device, or a shape, dtype, layout and device")
    return _allocate(TensorSpec(Shape(shape), dtype, layout, memory_config or DRAM_MEMORY_CONFIG), device)


def _copy(tensor: Tensor, device: Device | None, **changes: Any) -> Tensor:
    """Through the host: no program runs, and no device time passes."""
    spec = replace(tensor.spec, **{name: value for name, value in changes.items() if value is not None})
    return tensor if spec == tensor.spec and device is tensor.device() else _make(to_numpy(tensor), spec, device)


def to_device(tensor: Tensor, device: Device, memory_config: MemoryConfig | None = None) -> Tensor:
    return _copy(tensor, device, memory_config=memory_config)


def from_device(tensor: Tensor) -> Tensor:
    return _copy(tensor, None, memory_config=DRAM_MEMORY_CONFIG)


def to_layout(
    tensor: Tensor, layout: Layout, dtype: DataType | None = None, memory_config: MemoryConfig | None = None
) -> Tensor:
    """Block floats exist only in tiles, so in rows they become bfloat16, which holds them exactly."""
    if dtype is None and layout is Layout.ROW_MAJOR and tensor.dtype.is_block_float:
        dtype = DataType.BFLOAT16
    return _copy(tensor, tensor.device(), layout=layout, dtype=dtype, memory_config=memory_config)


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
        values = to_numpy(tensor).reshape(shape)
    except ValueError as error:
        raise InputError(str(error)) from None
    return _make(values, replace(tensor.spec, shape=Shape(values.shape)), tensor.device())


def get_memory_config(tensor: Tensor) -> MemoryConfig:
    return tensor.memory_config()


def deallocate(tensor: Tensor) -> None:
    tensor.deallocate()


def device_of(tensors: Sequence[Tensor]) -> Device:
    """The one device that all these tensors lie on."""
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            raise InputError(f"expected a ttgrid tensor, not {type(tensor).__name__}: call from_torch or from_numpy")
        with tensor._use():
            pass
    devices = {tensor._device for tensor in tensors}
    device = devices.pop() if len(devices) == 1 else None
    if device is None:
        raise InputError("a call needs at least one tensor, and all its tensors on one device")
    return device
