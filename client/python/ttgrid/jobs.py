"""A job file together with every file that it needs."""

import json
import os
import shlex
import subprocess
import tempfile
from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import program_path, setting_text
from .errors import DeviceError, InputError, error_for
from .results import Result

JOB_FILE = "job.json"

# Options that the command line answers with a file, which a Result holds under the option's name.
_RECORDINGS = {"trace": "trace.json", "noc_trace": "noc-trace.json", "report": "report.html"}


def _flags(options: Mapping[str, Any]) -> list[str]:
    flags = []
    for name, value in options.items():
        flag = "--" + name.replace("_", "-")
        if value is None or (value is False and name != "check"):
            continue
        if name in _RECORDINGS:
            flags += [flag, _RECORDINGS[name]]
        elif isinstance(value, bool):
            flags.append(flag if value else "--no-check")
        else:
            flags += [flag, setting_text(value)]
    return flags


def _files_under(folder: Path) -> dict[str, bytes]:
    return {str(path.relative_to(folder)): path.read_bytes() for path in sorted(folder.rglob("*")) if path.is_file()}


@dataclass(frozen=True)
class Job:
    """A job that can be pickled, and run on any machine. Result.job() and Job.load() make one."""

    files: Mapping[str, bytes] = field(repr=False)
    options: Mapping[str, Any] = field(default_factory=dict)
    job_file: str = JOB_FILE

    @classmethod
    def load(cls, path: "str | os.PathLike[str]", **options: Any) -> "Job":
        """Reads a job file with everything in its folder, where all its kernels and tensors must lie."""
        path = Path(path)
        if not path.is_file():
            raise InputError(f"there is no job file {path}")
        return cls(_files_under(path.parent), options, path.name)

    def using(self, **options: Any) -> "Job":
        """The same job with other options."""
        return replace(self, options={**self.options, **options})

    def save(self, folder: "str | os.PathLike[str]") -> Path:
        """Writes the files, and replay.sh with the command that runs them. Returns the path of the job file."""
        command = shlex.join(["ttgrid-submit", "run", self.job_file, *_flags(self.options)])
        script = f'#!/bin/sh\ncd "$(dirname "$0")" && exec {command} "$@"\n'
        for name, content in {**self.files, "replay.sh": script.encode()}.items():
            path = Path(folder, name)
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_bytes(content)
        Path(folder, "replay.sh").chmod(0o755)
        return Path(folder, self.job_file)

    def run(self) -> tuple[dict[str, NDArray[Any]], Result]:
        """Runs it in a scratch folder. Returns the arrays that it saved, by file name, and the result."""
        with tempfile.TemporaryDirectory(prefix="ttgrid-job-") as scratch:
            folder = Path(scratch).resolve()
            self.save(folder)
            command = [str(program_path("ttgrid-submit")), "run", self.job_file, "--json", *_flags(self.options)]
            done = subprocess.run(command, cwd=folder, stdin=subprocess.DEVNULL, capture_output=True, check=False)
            result = _read_result(done, folder, self.options)
            if done.returncode != 0:
                raise error_for(done.returncode)(result.json["error"], result)
            names = [os.path.normpath(Path(self.job_file).parent / path) for path in result.json["saved"].values()]
            return {name: np.load(folder / name) for name in sorted(names)}, result


def _read_result(done: "subprocess.CompletedProcess[bytes]", folder: Path, options: Mapping[str, Any]) -> Result:
    # Without the scratch folder's name, a job has the same result wherever it runs.
    output = done.stdout.decode(errors="replace").replace(f"{folder}/", "")
    try:
        document = json.loads(output)
    except ValueError:
        last_words = done.stderr.decode(errors="replace").strip()
        raise DeviceError(f"ttgrid-submit ended with status {done.returncode} and no result: {last_words}") from None
    paths = {name: folder / file for name, file in _RECORDINGS.items() if options.get(name)}
    recordings: dict[str, Any] = {name: path.read_text("utf-8") for name, path in paths.items() if path.exists()}
    return Result(document, text=document.get("text", ""), **recordings)
