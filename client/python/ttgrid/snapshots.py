"""A tensor's values as a run found them, for as long as a result may be saved as a job.

They stay on the device, and are copied out only before they are overwritten or freed: once, as the device stores them.
"""

import ctypes
import weakref
from collections.abc import Collection
from dataclasses import replace
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import lib
from .connection import Connection
from .errors import DeviceError, Error, InputError
from .native_specs import whole_spec
from .specs import BufferType, Shape, TensorSpec


def _revision_of(tensor: int) -> int:
    revision = ctypes.c_uint64()
    lib.tensor_revision(tensor, ctypes.byref(revision))
    return revision.value


class Snapshot:
    """All but values() needs the caller to have a turn at the connection."""

    def __init__(self, connection: Connection, tensor: int, spec: TensorSpec, earlier: "Snapshot | None") -> None:
        self._connection, self._tensor, self._spec = connection, tensor, spec
        self._revision = _revision_of(tensor)
        self._earlier = weakref.ref(earlier) if earlier else None
        self._pages: NDArray[np.uint8] | None = None
        self._loss: str | None = None
        self.address = int(lib.tensor_address(tensor))
        self.in_l1 = spec.memory_config.buffer_type is BufferType.L1

    @property
    def _on_device(self) -> bool:
        return self._pages is None and self._loss is None

    def _is_current(self) -> bool:
        # The daemon need not see a store to L1, so generic_op copies out every snapshot there beforehand.
        if self.in_l1:
            return self._on_device
        return self._loss is None and self._revision == _revision_of(self._tensor)

    def _read_pages(self) -> NDArray[np.uint8]:
        pages = np.empty(lib.tensor_page_count(self._tensor) * lib.tensor_page_bytes(self._tensor), np.uint8)
        lib.tensor_read_pages(self._tensor, pages.ctypes.data, pages.size)
        if not self._is_current():
            raise InputError("a later program wrote it without naming it in io_tensors")
        return pages

    def copy_out(self) -> None:
        """A failure is for save_job to report, and not for the call that needs the memory."""
        if not self._on_device:
            return
        try:
            pages = self._read_pages()
            earlier = self._earlier() if self._earlier else None
            same = earlier and earlier._pages is not None and np.array_equal(earlier._pages, pages)
            self._pages = earlier._pages if earlier and same else pages
        except (Error, MemoryError) as error:
            self._loss = str(error) or "out of memory"

    def _stored(self) -> NDArray[np.uint8]:
        if self._on_device:
            with self._connection.turn():
                if self._on_device:
                    return self._read_pages()
        if self._pages is None:
            raise DeviceError(self._loss or "")
        return self._pages

    def values(self, shape: Shape) -> NDArray[Any]:
        """In the tensor's shape, or in its padded one."""
        try:
            pages = self._stored()
        except Error as error:
            raise type(error)(f"an input of the run can no longer be saved: {error}") from None
        dtype = self._spec.dtype
        values = np.empty(shape, np.int32 if dtype.is_integer else np.float32)
        with whole_spec(replace(self._spec, shape=shape)) as spec:
            lib.spec_decode(spec, pages.ctypes.data, pages.size, values.ctypes.data, values.size)
        return values.astype(dtype.name.lower(), copy=False) if dtype.is_integer else values


def take(connection: Connection, tensor: int, spec: TensorSpec) -> Snapshot:
    """Runs that find the same values share one."""
    latest = connection.snapshots.get(tensor)
    if latest and latest._is_current():
        return latest
    if latest:
        latest.copy_out()
    snapshot = connection.snapshots[tensor] = Snapshot(connection, tensor, spec, latest)
    return snapshot


def before_writing(connection: Connection, addresses: Collection[int]) -> None:
    """Copies out what live results need of the tensors at these addresses."""
    for snapshot in list(connection.snapshots.values()):
        if snapshot.address in addresses:
            snapshot.copy_out()


def l1_addresses(connection: Connection) -> set[int]:
    return {snapshot.address for snapshot in connection.snapshots.values() if snapshot.in_l1}
