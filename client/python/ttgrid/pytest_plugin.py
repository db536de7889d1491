"""The `device` fixture, and the --ttgrid-* options. pytest loads this by itself once the package is installed."""

import os
import re
import sys
import zlib
from collections.abc import Generator, Iterator
from pathlib import Path
from typing import Any

import pytest

from .device import Arch, Device, open_device
from .errors import DeviceError, Error
from .results import Result

_RESULTS = pytest.StashKey[list[Result]]()
_DEVICE = pytest.StashKey[Device]()
_CHIP_PARAMETERS = ("arch", "grid", "socket")


def pytest_addoption(parser: pytest.Parser) -> None:
    add = parser.getgroup("ttgrid", "the emulated Tensix grid").addoption
    add("--ttgrid-arch", choices=("wormhole", "blackhole"), help="the architecture (wormhole)")
    add("--ttgrid-grid", metavar="XxY", help="the size of the grid (8x8, or 13x10 on blackhole)")
    add("--ttgrid-math", choices=("exact", "fast"), help="the chip's own arithmetic, or a faster model of it (exact)")
    add("--ttgrid-check", action="store_true", default=None, help="check built-in operations too, not only kernels")
    add("--ttgrid-no-check", action="store_false", dest="ttgrid_check", help="leave out the race and value analysis")
    add("--ttgrid-shuffle", type=int, metavar="SEED", help="delay and reorder transfers, from this seed")
    add("--ttgrid-strict", action="store_true", default=None, help="note departures from the strict order of calls")
    add("--ttgrid-timeout", type=float, metavar="SECONDS", help="end a program that runs longer")
    add("--ttgrid-save-failed", type=Path, metavar="DIR", help="save the last run of each failed test as a job there")


def pytest_configure(config: pytest.Config) -> None:
    if arch := config.getoption("ttgrid_arch"):
        Device._arch_of_tests = Arch(arch)
    config.addinivalue_line("markers", "ttgrid(**options): options of the device fixture for this test")
    config.addinivalue_line("markers", "use_module_device: from tt-metal's tests; ttgrid's device is always shared")


class _Devices:
    """One device for each kind of chip, kept for the session. Each process of pytest-xdist has its own."""

    def __init__(self) -> None:
        self._open: dict[str, Device] = {}

    def get(self, chip: dict[str, Any]) -> Device:
        key = repr(chip)
        if key not in self._open or not _answers(self._open[key]):
            self._open[key] = open_device(**chip)
        return self._open[key]

    def close(self) -> None:
        for each in self._open.values():
            each.close()


def _answers(device: Device) -> bool:
    try:
        device.status()
    except Error:
        device.close()
        return False
    return True


@pytest.fixture(scope="session")
def _ttgrid_devices() -> Iterator[_Devices]:
    devices = _Devices()
    yield devices
    devices.close()


@pytest.fixture
def device_params(request: pytest.FixtureRequest) -> dict[str, Any]:
    """Arguments of open_device, for indirect parametrization as in tt-metal's tests."""
    return dict(getattr(request, "param", {}))


def _wants_real_ttnn(request: pytest.FixtureRequest) -> bool:
    uses_ttgrid = any(value is sys.modules["ttgrid"] for value in vars(request.module).values())
    return "TTGRID_RUN_TREE" in os.environ and "ttnn" in sys.modules and not uses_ttgrid


@pytest.fixture
def device(
    request: pytest.FixtureRequest, device_params: dict[str, Any], _ttgrid_devices: _Devices
) -> Iterator[Device]:
    """An emulated chip with nothing allocated. The test's tensors are freed when it ends.

    Under ttgrid-run, a test of the real ttnn gets a device of the real ttnn.
    """
    if _wants_real_ttnn(request):
        ttnn = sys.modules["ttnn"]
        real = ttnn.open_device(**{"device_id": 0} | device_params)
        yield real
        ttnn.close_device(real)
        return
    names = ("arch", "grid", "math", "check", "shuffle", "strict", "timeout")
    options = {name: request.config.getoption(f"ttgrid_{name}") for name in names} | device_params
    for marker in reversed(list(request.node.iter_markers("ttgrid"))):
        options |= marker.kwargs
    try:
        shared = _ttgrid_devices.get({name: options.pop(name, None) for name in _CHIP_PARAMETERS})
    except DeviceError as error:
        pytest.fail(str(error), pytrace=False)

    results: list[Result] = []
    request.node.stash[_RESULTS], request.node.stash[_DEVICE] = results, shared
    shared._reset(options, lambda result: results.append(result.without_job()))
    yield shared
    shared._reset({}, None)
    results.clear()


def _save_job(item: pytest.Item, result: Result, folder: Path) -> str:
    name = re.sub(r"[^\w.-]+", "-", item.name).strip("-")[:100]
    try:
        path = result.save_job(folder / f"{name}-{zlib.crc32(item.nodeid.encode()):08x}")
    except (OSError, Error) as error:
        return f"the job could not be saved: {error}"
    return f"replay with {path.parent / 'replay.sh'}"


@pytest.hookimpl(hookwrapper=True)  # type: ignore[untyped-decorator, unused-ignore]  # pluggy 1.0 has no types
def pytest_runtest_makereport(item: pytest.Item, call: "pytest.CallInfo[None]") -> Generator[None, Any, None]:
    """Adds the findings of a failed test's runs to its report, also where only a comparison failed."""
    report = (yield).get_result()
    results = item.stash.get(_RESULTS, [])
    if call.when != "call" or not report.failed or not results:
        return
    lines = [result.text_with_notes.rstrip() for result in results if result.text_with_notes]
    if (folder := item.config.getoption("ttgrid_save_failed")) and (last := item.stash[_DEVICE].last_result):
        lines.append(_save_job(item, last, folder))
    if lines:
        report.sections.append(("ttgrid findings", "\n".join(lines)))
