"""A connection to a daemon, and the running of programs on it."""

import ctypes
import enum
import json
import queue
import sys
import threading
import warnings
import weakref
from collections import deque
from collections.abc import Callable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from . import _native
from ._abi import Core, OutputCallback, Property
from ._native import lib
from .cores import CoreCoord, CoreGrid, GridSize
from .errors import InputError, KernelWarning, error_for
from .results import Result, read_result

if TYPE_CHECKING:
    from .jobs import Job
    from .tensors import Tensor

# ttnn's parameters for parts of a card that an emulated grid does not have.
_CARD_PARAMETERS = ("l1_small_size", "trace_region_size", "num_command_queues", "dispatch_core_config")


class Arch(enum.Enum):
    WORMHOLE_B0 = 2
    BLACKHOLE = 3

    @property
    def library_name(self) -> str:
        """As the option `arch` and a job file spell it."""
        return self.name.removesuffix("_B0").lower()

    @classmethod
    def _missing_(cls, value: object) -> "Arch | None":
        return next((arch for arch in cls if arch.library_name == value), None)


def _without_card_parameters(parameters: dict[str, Any]) -> dict[str, Any]:
    return {name: value for name, value in parameters.items() if name not in _CARD_PARAMETERS}


def _release(handle: int, dropped: deque[int]) -> None:
    lib.device_close(handle)
    while dropped:
        lib.tensor_free(dropped.pop())


class Device:
    """An emulated chip. Calls from several threads take turns.

    `options` holds the options of its runs, and `last_result` the result of the latest one.
    """

    _arch_of_tests: ClassVar[Arch | None] = None

    def __init__(
        self, *, arch: Arch | str | None = None, grid: GridSize | None = None, socket: str | None = None, **options: Any
    ) -> None:
        self.options = options
        self.last_result: Result | None = None
        self._observer: Callable[[Result], None] | None = None
        self._tensors: weakref.WeakSet[Tensor] = weakref.WeakSet()
        self._lock = threading.RLock()
        # The collector may drop a tensor in any thread at any moment, so it only queues the handle here.
        self._dropped: deque[int] = deque()
        opened = ctypes.c_void_p()
        with _native.owned("options") as settings:
            _native.apply(settings, {"arch": arch, "device_grid": grid, "socket": socket, **options})
            lib.device_open(settings, ctypes.byref(opened))
        self._handle = opened.value or 0
        self._close = weakref.finalize(self, _release, self._handle, self._dropped)
        # At exit a thread may still be using the device. The daemon sees the process end.
        self._close.atexit = False

    def close(self) -> None:
        with self._lock:
            self._close()

    def __enter__(self) -> "Device":
        return self

    def __exit__(self, *_exception: object) -> None:
        self.close()

    def __reduce__(self) -> str:
        raise InputError("a device cannot be pickled: open one in each process")

    @contextmanager
    def using(self, **options: Any) -> Iterator["Device"]:
        """Other options for the runs of a block: `with device.using(shuffle=7):`."""
        before = self.options
        self.options = before | options
        try:
            yield self
        finally:
            self.options = before

    def cancel(self) -> None:
        """From another thread, makes the run in progress, or else the next one, raise Cancelled."""
        if self._close.alive:
            lib.device_cancel(self._handle)

    def arch(self) -> Arch:
        with self._use() as handle:
            return Arch(lib.device_arch(handle).decode())

    def compute_with_storage_grid_size(self) -> CoreCoord:
        return CoreCoord(self._get(Property.GRID_X), self._get(Property.GRID_Y))

    @property
    def core_grid(self) -> CoreGrid:
        x, y = self.compute_with_storage_grid_size()
        return CoreGrid(x=x, y=y)

    def dram_grid_size(self) -> CoreCoord:
        return CoreCoord(self._get(Property.DRAM_BANKS), 1)

    def l1_size_per_core(self) -> int:
        return self._get(Property.L1_SIZE)

    def l1_free(self) -> int:
        """The bytes of each core that circular buffers may take, below the tensors in L1."""
        return self._get(Property.L1_FREE)

    def worker_core_from_logical_core(self, logical_core: CoreCoord) -> CoreCoord:
        """The coordinates that a kernel puts in a NoC address."""
        (x, y), grid = logical_core, self.compute_with_storage_grid_size()
        if not (0 <= x < grid.x and 0 <= y < grid.y):
            raise InputError(f"core ({x}, {y}) lies outside the {grid.x}x{grid.y} grid")
        with self._use() as handle:
            core = lib.device_noc_core(handle, Core(x, y))
        return CoreCoord(core.x, core.y)

    def status(self) -> dict[str, Any]:
        """What `ttgrid-submit status` reports."""
        text = ctypes.c_char_p()
        with self._use() as handle:
            lib.device_status(handle, ctypes.byref(text))
            return dict(json.loads(_native.decode(text.value)))

    @contextmanager
    def _use(self) -> Iterator[int]:
        with self._lock:
            if not self._close.alive:
                raise InputError("the device is closed")
            while self._dropped:
                lib.tensor_free(self._dropped.pop())
            yield self._handle

    def _reset(self, options: dict[str, Any], observer: Callable[[Result], None] | None) -> None:
        """Makes the device as good as newly opened, with a function that sees the result of each run."""
        for tensor in list(self._tensors):
            tensor.deallocate()
        self.options, self.last_result, self._observer = _without_card_parameters(options), None, observer

    def _drop(self, tensor: int) -> None:
        if self._close.alive:
            self._dropped.append(tensor)
        else:
            with self._lock:
                lib.tensor_free(tensor)

    def _get(self, what: Property) -> int:
        with self._use() as handle:
            return int(lib.device_get(handle, what))

    def _run(self, launch: Callable[[int, int, int], int], make_job: "Callable[[], Job]") -> None:
        """Calls launch(device, options, result), keeps the result, and raises its failure."""
        with self._use() as handle, _native.owned("options") as options, _native.owned("result") as native_result:
            _native.apply(options, self.options)
            status = self._wait_for(lambda: launch(handle, options, native_result))
            result = self.last_result = read_result(native_result, make_job)
        if self._observer:
            self._observer(result)
        if status != 0:
            raise error_for(status)(result.json["error"], result)
        if result.text:
            warnings.warn(result.text.rstrip(), KernelWarning, stacklevel=_caller_level())

    def _wait_for(self, run: Callable[[], int]) -> int:
        """Runs on another thread, since Python handles signals such as Ctrl-C only while this one is in Python code."""
        events: queue.SimpleQueue[bytes | int] = queue.SimpleQueue()
        on_output = OutputCallback(lambda _context, text: events.put(text))
        lib.device_on_output(self._handle, on_output, None)
        over = threading.Event()
        # Whoever takes this first decides whether the run starts, as an interrupt may come before the thread is up.
        start = threading.Lock()

        def work() -> None:
            if not start.acquire(blocking=False):
                return
            status = -1
            try:
                status = run()
            finally:
                over.set()
                events.put(status)

        thread = threading.Thread(target=work, name="ttgrid-run", daemon=True)
        try:
            thread.start()
            while isinstance(event := events.get(), bytes):
                sys.stdout.write(_native.decode(event))
        except BaseException:
            if not start.acquire(blocking=False):
                self._abandon(over)
            raise
        finally:
            lib.device_on_output(self._handle, OutputCallback(), None)
        return event

    def _abandon(self, over: threading.Event) -> None:
        self.cancel()
        # The run uses memory that the caller is about to free, so not even a second Ctrl-C may cut this wait short.
        while not over.is_set():
            try:
                over.wait()
            except KeyboardInterrupt:
                continue
        # If the run ended first, the cancellation is still pending. An empty program takes it.
        with _native.owned("program") as nothing:
            lib.program_run(self._handle, nothing, None, None)


def _caller_level() -> int:
    """The stack level, for a warning, of the nearest caller outside this package."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level


def open_device(device_id: int = 0, **parameters: Any) -> Device:
    """Connects to the running daemon, or starts a private one. Takes arch, grid, socket and the options of runs.

    Every device has its own memory, whatever its id.
    """
    del device_id
    return Device(**_without_card_parameters(parameters))


def get_arch_name() -> str:
    """The architecture that tests get, for skipping some: "wormhole_b0" or "blackhole"."""
    if Device._arch_of_tests is None:
        with Device() as device:
            Device._arch_of_tests = device.arch()
    return Device._arch_of_tests.name.lower()


def close_device(device: Device) -> None:
    device.close()


def synchronize_device(device: Device) -> None:
    """Every call has finished when it returns, so this only waits for those of other threads."""
    with device._use():
        pass
