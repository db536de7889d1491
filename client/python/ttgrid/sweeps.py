"""Many jobs on any executor."""

import sys
from collections.abc import Callable, Iterable, Iterator, Mapping
from concurrent.futures import Executor, Future, as_completed
from dataclasses import dataclass
from typing import Any

from .device import Device, open_device
from .errors import Error
from .jobs import Job
from .results import Result

Work = Job | Callable[[Device], Any]


@dataclass(frozen=True)
class Row:
    """What one job came to.

    `value` is what a function returned, or the arrays that a Job saved. `result` is that of its last run, if any.
    """

    value: Any = None
    result: Result | None = None
    error: BaseException | None = None

    @property
    def ok(self) -> bool:
        return self.error is None


def _run_job(job: Job, options: Mapping[str, Any]) -> Row:
    renamed = {"device_grid" if name == "grid" else name: value for name, value in options.items()}
    arrays, result = job.using(**renamed).run()
    return Row(arrays, result)


def _run_function(function: Callable[[Device], Any], options: Mapping[str, Any]) -> Row:
    with open_device(**options) as device:
        value = function(device)
        return Row(value, device.last_result.without_job() if device.last_result else None)


def _run(work: Work, options: Mapping[str, Any]) -> Row:
    try:
        return _run_job(work, options) if isinstance(work, Job) else _run_function(work, options)
    except Error as error:
        # A new exception, as the traceback and the result of the old one hold the job's tensors.
        result = error.result.without_job() if error.result else None
        return Row(result=result, error=type(error)(error.message, result))
    except Exception as error:
        return Row(error=error)


def _row_of(future: "Future[Row]") -> Row:
    """The executor's own failures, such as a job that cannot be pickled, are rows too."""
    try:
        return future.result()
    except Exception as error:
        return Row(error=error)


def _finish(jobs: list[Work], executor: Executor | None, options: Mapping[str, Any]) -> Iterator[tuple[int, Row]]:
    if executor is None:
        yield from ((index, _run(job, options)) for index, job in enumerate(jobs))
        return
    futures = {executor.submit(_run, job, options): index for index, job in enumerate(jobs)}
    try:
        yield from ((futures[future], _row_of(future)) for future in as_completed(futures))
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
