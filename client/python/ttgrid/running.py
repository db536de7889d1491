"""One run of a program or an operation, from its options to its result."""

import queue
import sys
import threading
import warnings
from collections.abc import Callable, Collection, Mapping
from typing import Any

from . import _native, snapshots
from ._abi import OutputCallback, Status
from ._native import lib
from .device import Device
from .errors import KernelWarning, error_for
from .jobs import Job
from .recording import Recording
from .results import read_result


def run(
    device: Device,
    recording: Recording,
    launch: Callable[[int, int, int], int],
    job_maker: Callable[[Mapping[str, Any]], Callable[[], Job]],
    may_write: Collection[int] = (),
) -> None:
    """Calls launch(device, options, result), keeps the result, and raises its failure.

    job_maker sees the result's JSON as the run ends. may_write has the addresses of tensors that the run may change.
    """
    with device._use() as handle, _native.owned("options") as options, _native.owned("result") as native_result:
        _native.apply(options, device.options)
        # First, so that nothing is copied for a result that only the device held.
        device.last_result = device.last_result and device.last_result.without_job()
        device._connection.free_dropped()
        snapshots.before_writing(device._connection, may_write)
        recording.note_room_in_l1(device)
        status = _wait_for(handle, lambda: launch(handle, options, native_result))
        result = device.last_result = read_result(native_result, job_maker)
    if device._observer:
        device._observer(result)
    if status != Status.OK:
        raise error_for(status)(result.json["error"], result)
    if result.text:
        warnings.warn(result.text.rstrip(), KernelWarning, stacklevel=_caller_level())


def _wait_for(handle: int, run: Callable[[], int]) -> int:
    """Runs on another thread, since Python handles signals such as Ctrl-C only while this one is in Python code."""
    events: queue.SimpleQueue[bytes | int] = queue.SimpleQueue()
    on_output = OutputCallback(lambda _context, text: events.put(text))
    lib.device_on_output(handle, on_output, None)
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
            _abandon(handle, over)
        raise
    finally:
        lib.device_on_output(handle, OutputCallback(), None)
    return event


def _abandon(handle: int, over: threading.Event) -> None:
    lib.device_cancel(handle)
    # The run uses memory that the caller is about to free, so not even a second Ctrl-C may cut this wait short.
    while not over.is_set():
        try:
            over.wait()
        except KeyboardInterrupt:
            continue
    # If the run ended first, the cancellation is still pending. An empty program takes it.
    with _native.owned("program") as nothing:
        lib.program_run(handle, nothing, None, None)


def _caller_level() -> int:
    """The stack level, for a warning, of the nearest caller outside this package."""
    level, frame = 1, sys._getframe(1)
    while frame.f_back and frame.f_globals.get("__package__") == __package__:
        level, frame = level + 1, frame.f_back
    return level
