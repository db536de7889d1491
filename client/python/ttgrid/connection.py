"""The library's handle of a device, which threads and the garbage collector take turns at."""

import os
import threading
import weakref
from collections import deque
from collections.abc import Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING

from ._native import lib
from .errors import InputError

if TYPE_CHECKING:
    from .snapshots import Snapshot


class Connection:
    """Closes when its owner is collected. Results may hold it for longer, and so keep no daemon alive.

    A forked child never takes its locks, which a thread that the child does not have may hold, nor calls the library.
    """

    def __init__(self, handle: int, owner: object) -> None:
        self.snapshots: weakref.WeakValueDictionary[int, Snapshot] = weakref.WeakValueDictionary()  # by tensor handle
        self._handle = handle
        self._owner = weakref.ref(owner)
        self._pid = os.getpid()
        self._lock = threading.RLock()
        self._in_use = False
        self._closing = threading.RLock()  # cancel() cannot wait for a run to release the other lock
        # The collector may drop a tensor in any thread at any moment, so it only queues the handle here.
        self._dropped: deque[int] = deque()
        # At exit a thread may still be using the device. The daemon sees the process end.
        weakref.finalize(owner, self.close).atexit = False

    @property
    def _inherited(self) -> bool:
        return self._pid != os.getpid()

    @contextmanager
    def use(self, *, free_dropped: bool = True) -> Iterator[int]:
        """A turn at the open device. Dropped tensors are freed as it starts, unless it lies within another."""
        with self.turn() as nested:
            if not self._handle:
                raise InputError("the device is closed")
            if free_dropped and not nested:
                self.free_dropped()
            yield self._handle

    @contextmanager
    def turn(self) -> Iterator[bool]:
        """Waits for other threads, and keeps the collector from closing the device. Says if it lies within another."""
        if self._inherited:
            raise InputError("the device was opened by another process: open one after the fork")
        _pinned = self._owner()
        with self._lock:
            nested, self._in_use = self._in_use, True
            try:
                yield nested
            finally:
                self._in_use = nested

    def drop(self, tensor: int) -> None:
        self._dropped.append(tensor)
        if not self._handle:
            self.free_dropped_if_idle()

    def free_dropped(self) -> None:
        """Needs a turn."""
        while self._dropped:
            tensor = self._dropped.pop()
            if snapshot := self.snapshots.pop(tensor, None):
                snapshot.copy_out()
            lib.tensor_free(tensor)

    def free_dropped_if_idle(self) -> None:
        """Never waits, so a __del__ or a signal handler may call it in the middle of a run."""
        if not self._inherited and self._lock.acquire(blocking=False):
            try:
                with self.turn() as nested:
                    if not nested:
                        self.free_dropped()
            finally:
                self._lock.release()

    def cancel(self) -> None:
        if not self._inherited:
            with self._closing:
                lib.device_cancel(self._handle)

    def close(self) -> None:
        if self._inherited:
            return
        with self.turn():
            for snapshot in list(self.snapshots.values()):
                snapshot.copy_out()
            with self._closing:
                handle, self._handle = self._handle, 0
            lib.device_close(handle)
            self.free_dropped()
