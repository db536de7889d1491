"""The exceptions, one for each exit status of ttgrid-submit."""

from typing import TYPE_CHECKING

from ._abi import Status

if TYPE_CHECKING:
    from .results import Finding, Result


class Error(RuntimeError):
    """A failure. One that came from a run carries its result, and prints as the command line does."""

    def __init__(self, message: str, result: "Result | None" = None) -> None:
        super().__init__(message, result)
        self.message = message
        self.result = result

    @property
    def findings(self) -> "tuple[Finding, ...]":
        return self.result.findings if self.result else ()

    @property
    def code(self) -> str | None:
        """The code of the first error finding, such as "cb-starved"."""
        return next((finding.code for finding in self.findings if finding.level == "error"), None)

    def __str__(self) -> str:
        text = self.result.text.rstrip() if self.result else ""
        if not text:
            return self.message
        return text if self.code else f"{self.message}\n{text}"


class Fault(Error):
    """The program is at fault: an error finding, a kernel that does not compile, a result that does not verify."""


class InputError(Error, ValueError):
    """Bad usage or input. Nothing ran."""


class DeviceError(Error):
    """The daemon cannot be reached or was lost, or the host ran out of something."""


class Cancelled(Error):
    """Device.cancel() ended the run."""


class KernelWarning(UserWarning):
    """A run succeeded with findings of level warning."""


def error_for(status: int) -> type[Error]:
    errors: dict[int, type[Error]] = {Status.FAULT: Fault, Status.INVALID: InputError, Status.CANCELLED: Cancelled}
    return errors.get(status, DeviceError)
