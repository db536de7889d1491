"""An emulated chip, and the options of its runs."""

import ctypes
import enum
import json
import weakref
from collections.abc import Callable, Iterator
from contextlib import AbstractContextManager, contextmanager
from typing import TYPE_CHECKING, Any, ClassVar

from . import _native
from ._abi import Core, Property
from ._native import lib
from .connection import Connection
from .cores import CoreCoord, CoreGrid, GridSize
from .errors import InputError
from .results import Result

if TYPE_CHECKING:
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
        opened = ctypes.c_void_p()
        with _native.owned("options") as settings:
            _native.apply(settings, {"arch": arch, "device_grid": grid, "socket": socket, **options})
            lib.device_open(settings, ctypes.byref(opened))
        self._connection = Connection(opened.value or 0, self)

    def close(self) -> None:
        self._connection.close()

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
        self._connection.cancel()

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

    def _use(self) -> AbstractContextManager[int]:
        return self._connection.use()

    def _reset(self, options: dict[str, Any], observer: Callable[[Result], None] | None) -> None:
        """Makes the device as good as newly opened, with a function that sees the result of each run."""
        self.options, self.last_result, self._observer = _without_card_parameters(options), None, observer
        for tensor in list(self._tensors):
            tensor.deallocate()

    def _has_option(self, name: str) -> bool:
        return _native.is_on(self.options.get(name))

    def _get(self, what: Property) -> int:
        with self._use() as handle:
            return int(lib.device_get(handle, what))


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
