"""Tensors on the host and on a device, and their conversion to and from numpy and torch."""

import ctypes
import math
import weakref
from collections.abc import Iterator, Sequence
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any

import numpy as np
from numpy.typing import ArrayLike, DTypeLike, NDArray

from ._native import lib
from .device import Device
from .errors import InputError
from .native_specs import whole_spec
from .specs import DRAM_MEMORY_CONFIG, DataType, Layout, MemoryConfig, Shape, TensorSpec, Tile
from .values import check_padding, for_device, for_host, natural_dtype

if TYPE_CHECKING:
    import torch


class Tensor:
    """A tensor on the host, which can be pickled, or on a device. from_numpy and from_torch are the usual way to one.

    As in ttnn, the constructor makes a host tensor of (array, dtype) or of (values, shape, dtype, layout).
    """

    spec: TensorSpec
    _values: NDArray[Any] | None = None  # on the host
    _device: Device | None = None
    _handle = 0
    _free: "weakref.finalize[[int], Tensor] | None" = None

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
    def _of_values(cls, spec: TensorSpec, values: NDArray[Any]) -> "Tensor":
        tensor = cls.__new__(cls)
        tensor.spec, tensor._values = spec, values
        return tensor

    @classmethod
    def _adopt(cls, device: Device, handle: int, spec: TensorSpec) -> "Tensor":
        tensor = cls.__new__(cls)
        tensor.spec, tensor._device, tensor._handle = spec, device, handle
        tensor._free = weakref.finalize(tensor, device._connection.drop, handle)
        tensor._free.atexit = False
        device._tensors.add(tensor)
        return tensor

    def _home(self) -> Device:
        if self._device is None:
            raise InputError("the tensor is on the host: give from_torch or from_numpy a device, or call to_device")
        if not self.is_allocated():
            raise InputError("the tensor has been deallocated")
        return self._device

    @contextmanager
    def _use(self) -> Iterator[int]:
        with self._home()._use():
            self._home()  # another thread may have deallocated it meanwhile
            yield self._handle

    def _is_written(self) -> bool:
        with self._use() as handle:
            return bool(lib.tensor_is_written(handle))

    def __reduce__(self) -> tuple[Any, ...]:
        if self._device is not None:
            raise InputError("a tensor on a device cannot be pickled: call from_device first")
        return Tensor._of_values, (self.spec, self._values)

    @property
    def shape(self) -> Shape:
        return self.spec.shape

    @property
    def padded_shape(self) -> Shape:
        return self.spec.padded_shape

    @property
    def dtype(self) -> DataType:
        return self.spec.dtype

    @property
    def layout(self) -> Layout:
        return self.spec.layout

    @property
    def tile(self) -> Tile:
        return self.spec.tile

    def get_tile(self) -> Tile:
        return self.tile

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
        if self._free and self._device:
            self._free()
            self._device._connection.free_dropped_if_idle()

    def cpu(self) -> "Tensor":
        from .conversions import from_device

        return from_device(self)

    def to(self, target: Layout | Device, memory_config: MemoryConfig | None = None) -> "Tensor":
        from .conversions import to_device, to_layout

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


def _allocate(spec: TensorSpec, device: Device) -> Tensor:
    made = ctypes.c_void_p()
    with device._use() as handle, whole_spec(spec) as native_spec:
        lib.tensor_new(handle, native_spec, ctypes.byref(made))
        return Tensor._adopt(device, made.value or 0, spec)


def make_tensor(array: NDArray[Any], spec: TensorSpec, device: Device | None) -> Tensor:
    check_padding(spec)
    if device is None:
        return Tensor._of_values(spec, for_host(array, spec))
    values = for_device(array, spec)
    tensor = _allocate(spec, device)
    try:
        with tensor._use() as handle:
            write = lib.tensor_write_ints if spec.dtype.is_integer else lib.tensor_write
            write(handle, values.ctypes.data, values.size)
    except BaseException:
        tensor.deallocate()  # the traceback would hold its memory
        raise
    return tensor


def from_numpy(
    array: ArrayLike,
    dtype: DataType | None = None,
    *,
    layout: Layout | None = None,
    device: Device | None = None,
    memory_config: MemoryConfig | None = None,
    pad_value: float | None = None,
    tile: Tile | None = None,
) -> Tensor:
    """A tensor with the array's values. As in ttnn, the layout is ROW_MAJOR unless the dtype exists only in tiles.

    Kernels may rely on padding of zeros. With a pad_value they must not, and a checked run reports a leak of it.
    """
    array = np.asarray(array)
    natural = natural_dtype(array)
    dtype = dtype or natural
    layout = layout or (Layout.TILE if dtype in (DataType.BFLOAT8_B, DataType.BFLOAT4_B) else Layout.ROW_MAJOR)
    pad_value = float(pad_value) if pad_value else None
    spec = TensorSpec(Shape(array.shape), dtype, layout, memory_config or DRAM_MEMORY_CONFIG, pad_value, tile or Tile())
    return make_tensor(array, spec, device)


def to_numpy(tensor: Tensor, dtype: DTypeLike | None = None) -> NDArray[Any]:
    """A new array of the tensor's values: float32, or the tensor's integer type."""
    integer = tensor.dtype.is_integer
    dtype = dtype or (tensor.dtype.name.lower() if integer else np.float32)
    if tensor._values is not None:
        return tensor._values.astype(dtype)
    device = tensor._home()
    if not tensor._is_written() and not device._has_option("skip_math"):
        cause = (
            "a dry run computes none" if device._has_option("dry_run") else "load it, or run a kernel that writes it"
        )
        raise InputError(f"nothing has written this tensor, so it has no values: {cause}")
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
    tile: Tile | None = None,
) -> Tensor:
    """As from_numpy."""
    import torch

    values = tensor.detach().cpu()
    if values.dtype == torch.bfloat16:
        values, dtype = values.float(), dtype or DataType.BFLOAT16
    return from_numpy(
        values.numpy(), dtype, layout=layout, device=device, memory_config=memory_config, pad_value=pad_value, tile=tile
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
    """A tensor for a program to fill, which cannot be read until then. Also takes (spec, device)."""
    device = dtype if isinstance(dtype, Device) else device
    if device is None:
        raise InputError("allocate_tensor_on_device needs a device")
    if isinstance(shape, TensorSpec):
        return _allocate(shape, device)
    if isinstance(dtype, Device):
        raise InputError("allocate_tensor_on_device takes a spec and a device, or a shape, dtype, layout and device")
    return _allocate(TensorSpec(Shape(shape), dtype, layout, memory_config or DRAM_MEMORY_CONFIG), device)


def get_memory_config(tensor: Tensor) -> MemoryConfig:
    return tensor.memory_config()


def deallocate(tensor: Tensor) -> None:
    tensor.deallocate()


def device_of(tensors: Sequence[Tensor]) -> Device:
    """The one device that all these tensors lie on."""
    for tensor in tensors:
        if not isinstance(tensor, Tensor):
            raise InputError(f"expected a ttgrid tensor, not {type(tensor).__name__}: call from_torch or from_numpy")
    devices = {tensor._home() for tensor in tensors}
    device = devices.pop() if len(devices) == 1 else None
    if device is None:
        raise InputError("a call needs at least one tensor, and all its tensors on one device")
    return device
