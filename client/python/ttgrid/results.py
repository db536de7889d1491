"""What a run came to."""

import html
import json
import os
from collections.abc import Callable, Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import TYPE_CHECKING, Any

from ._abi import Rendering
from ._native import decode, lib
from .errors import InputError

if TYPE_CHECKING:
    from .jobs import Job


@dataclass(frozen=True)
class Site:
    """A line of a kernel, and the thread that was there."""

    file: str
    line: int
    thread: str


@dataclass(frozen=True)
class Finding:
    """One thing that is wrong with a program, or worth a note."""

    code: str
    level: str
    message: str
    cores: tuple[tuple[int, int], ...]
    sites: tuple[Site, ...]


@dataclass(frozen=True)
class Result:
    """The figures and findings of a run. `json` is what ttgrid-submit --json prints."""

    json: Mapping[str, Any]
    text: str = field(default="", repr=False)
    text_with_notes: str = field(default="", repr=False)
    prints: str = field(default="", repr=False)
    timing: str = field(default="", repr=False)
    trace: str = field(default="", repr=False)
    noc_trace: str = field(default="", repr=False)
    report: str = field(default="", repr=False)
    _make_job: "Callable[[], Job] | None" = field(default=None, repr=False, compare=False)

    @property
    def ok(self) -> bool:
        return bool(self.json["ok"])

    @property
    def steps(self) -> list[dict[str, Any]]:
        return list(self.json["steps"])

    @property
    def findings(self) -> tuple[Finding, ...]:
        return tuple(
            Finding(
                code=finding["code"],
                level=finding["level"],
                message=finding["message"],
                cores=tuple((x, y) for x, y in finding["cores"]),
                sites=tuple(Site(site["file"], site["line"], site["thread"]) for site in finding["sites"]),
            )
            for finding in self.json["findings"]
        )

    @property
    def run_ms(self) -> float:
        return float(sum(step["run_ms"] for step in self.steps))

    @property
    def device_cycles(self) -> int | None:
        """The estimated device time of all steps, with the option `time`."""
        cycles = [step["device_cycles"] for step in self.steps if "device_cycles" in step]
        return sum(cycles) if cycles else None

    def job(self) -> "Job":
        """The run as a self-contained job: its kernels, and its tensors as they were before it."""
        if self._make_job is None:
            raise InputError("only the result of a call on a device in this process can be made a job")
        return self._make_job()

    def save_job(self, folder: "str | os.PathLike[str]") -> Path:
        """Saves the run for `ttgrid-submit run`, and returns the path of the job file."""
        return self.job().save(folder)

    def without_job(self) -> "Result":
        """The same result, no longer holding on to the values of the run's tensors."""
        return replace(self, _make_job=None)

    def __getstate__(self) -> dict[str, Any]:
        return vars(self.without_job())

    def __str__(self) -> str:
        outcome = f"ran in {self.run_ms:.1f} ms" if self.ok else self.json["error"]
        return f"{self.prints}{self.text}{self.timing}{outcome}"

    def _repr_html_(self) -> str:
        """A notebook shows the report, in a frame that keeps its scripts and styles to itself."""
        if not self.report:
            return f"<pre>{html.escape(str(self))}</pre>"
        style = "width:100%;height:800px;border:0"
        return f'<iframe sandbox="allow-scripts" style="{style}" srcdoc="{html.escape(self.report)}"></iframe>'


def read_result(handle: int, job_maker: "Callable[[Mapping[str, Any]], Callable[[], Job]]") -> Result:
    def render(rendering: Rendering) -> str:
        return decode(lib.result_render(handle, rendering))

    document = json.loads(render(Rendering.AS_JSON))
    return Result(
        json=document,
        text=render(Rendering.AS_TEXT),
        text_with_notes=render(Rendering.AS_TEXT_WITH_NOTES),
        prints=render(Rendering.AS_PRINTS),
        timing=render(Rendering.AS_TIMING),
        trace=render(Rendering.AS_TRACE),
        noc_trace=render(Rendering.AS_NOC_TRACE),
        report=render(Rendering.AS_REPORT),
        _make_job=job_maker(document),
    )
