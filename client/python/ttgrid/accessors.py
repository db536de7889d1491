"""The words by which a kernel finds a tensor's pages."""

import ctypes
import weakref
from typing import Any

from ._native import lib
from .tensors import Tensor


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
