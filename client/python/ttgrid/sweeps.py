"""Many jobs on any executor."""

import sys
import traceback
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, as_completed
from typing import Any

from .device import Device, open_device
from .errors import Error
from .jobs import Job
from .rows import Parcel, Row

Work = Job | Callable[[Device], Any]


def _run_job(job: Job, options: Mapping[str, Any]) -> Row:
    renamed = {"device_grid" if name == "grid" else name: value for name, value in options.items()}
    arrays, result = job.using(**renamed).run()
    return Row(arrays, result)


def _run_function(function: Callable[[Device], Any], options: Mapping[str, Any]) -> Row:
    with open_device(**options) as device:
        try:
            value, error = function(device), None
        except (Exception, SystemExit) as raised:
            value, error = None, _lightened(raised)
        # Before the device closes, which would copy the inputs of a result that can still be saved.
        device.last_result = device.last_result and device.last_result.without_job()
        return Row(value, device.last_result, error)


def _lightened(error: BaseException) -> BaseException:
    """A row keeps neither the local variables of the job nor the inputs of its last run."""
    traceback.clear_frames(error.__traceback__)
    if isinstance(error, Error) and error.result:
        error.result = error.result.without_job()
        error.args = (error.message, error.result)
    return error


def _run(work: Work, options: Mapping[str, Any]) -> Parcel:
    try:
        return Parcel(_run_job(work, options) if isinstance(work, Job) else _run_function(work, options))
    except Exception as error:
        return Parcel(Row(result=error.result if isinstance(error, Error) else None, error=_lightened(error)))


def _submit(executor: Executor, work: Work, options: Mapping[str, Any]) -> "Future[Parcel]":
    """Dask raises at once for a job that cannot be pickled, where other executors fail its future."""
    try:
        return executor.submit(_run, work, options)
    except Exception as error:
        failed: Future[Parcel] = Future()
        failed.set_exception(error)
        return failed


def _row_of(future: "Future[Parcel]") -> Row:
    """The executor's own failures are rows too."""
    try:
        return future.result().open()
    except Exception as error:
        return Row(error=error)


def _finish(jobs: list[Work], executor: Executor | None, options: Mapping[str, Any]) -> Iterator[tuple[int, Row]]:
    if executor is None:
        yield from ((index, _run(job, options).open()) for index, job in enumerate(jobs))
        return
    futures = {_submit(executor, job, options): index for index, job in enumerate(jobs)}
    try:
        # A future is let go with its row, as it holds the row's pickle.
        yield from ((futures.pop(future), _row_of(future)) for future in as_completed(futures))
    finally:
        for future in futures:
            future.cancel()


def sweep(jobs: Iterable[Work], executor: Any = None, *, progress: bool | None = None, **options: Any) -> list[Row]:
    """Runs each job on a device of its own, and returns a row for each, in order. A failure is a row like any other.

    A job is a Job, or a function of a device. The executor is one of concurrent.futures, a Dask client, or None to run
    here. Options are those of open_device. By default the progress bar shows on a terminal and in a notebook.
    """
    from tqdm.auto import tqdm

    jobs = list(jobs)
    if hasattr(executor, "get_executor"):
        # Dask would otherwise take equal jobs for one.
        executor = executor.get_executor(pure=False)
    if progress is None:
        progress = sys.stderr.isatty() or "ipykernel" in sys.modules
    rows, failed = [Row()] * len(jobs), 0
    with tqdm(total=len(jobs), unit="job", disable=not progress) as bar:
        for index, row in _finish(jobs, executor, options):
            rows[index] = row
            failed += not row.ok
            bar.set_postfix(failed=failed, refresh=False)
            bar.update()
    return rows
