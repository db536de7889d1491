"""The row of a sweep, and its way back from another process."""

import pickle
import sys
import traceback
from dataclasses import dataclass
from typing import Any

from .errors import Error, InputError
from .results import Result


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


def _summary(error: BaseException) -> str:
    return "".join(traceback.format_exception_only(error)).strip()


def _pickled(value: object) -> bytes:
    try:
        return pickle.dumps(value, pickle.HIGHEST_PROTOCOL)
    except Exception:
        # An executor that has brought cloudpickle, as Dask does, can return lambdas and a script's own classes too.
        if "cloudpickle" not in sys.modules:
            raise
        return bytes(sys.modules["cloudpickle"].dumps(value))


@dataclass(frozen=True)
class _SealedRow:
    """Pickling and unpickling this cannot fail. Either would hang a Dask client, or break a process pool."""

    result: Result | None
    contents: bytes | None  # the value and the error
    error_summary: str | None
    pickling_failure: str = ""

    def open(self) -> Row:
        failure = self.pickling_failure
        if self.contents is not None:
            try:
                value, error = pickle.loads(self.contents)
                return Row(value, self.result, error)
            except Exception as cause:
                failure = _summary(cause)
        if self.error_summary:
            return Row(result=self.result, error=Error(f"{self.error_summary} (which pickle cannot carry: {failure})"))
        return Row(result=self.result, error=InputError(f"the job's value cannot be sent back by pickle: {failure}"))


@dataclass(frozen=True)
class Parcel:
    """What a worker returns. It is sealed only if it leaves the process, so threads can return anything."""

    row: Row

    def open(self) -> Row:
        return self.row

    def __reduce__(self) -> tuple[Any, ...]:
        row = self.row
        summary = None if row.error is None else _summary(row.error)
        try:
            return _SealedRow, (row.result, _pickled((row.value, row.error)), summary)
        except Exception as cause:
            return _SealedRow, (row.result, None, summary, _summary(cause))
