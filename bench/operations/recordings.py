"""Records the table's operations once, and estimates them from the recordings."""

import json
import math
import os
import subprocess
import tempfile
import time
from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from pathlib import Path
from typing import Any

from table import ARCHS, Row

HERE = Path(__file__).resolve().parent
ROOT = HERE.parent.parent
BUILD = Path(os.environ.get("TTGRID_BUILD", ROOT / "build")).resolve()
TOOLS = BUILD / "bench" / "operations"
GRID = "8x8"  # both cards' logs have 64 cores
PORTED = "_metal2"  # ends the name of a kernel that was moved to the newer way of passing arguments


@dataclass(frozen=True)
class Recording:
    row: Row
    calls: Path
    cores: int
    kernels: frozenset[str]

    @property
    def change(self) -> str:
        """How today's program differs from the one that was measured, if it does.

        Today's often leave out the cores that have no work, which is no change.
        """
        gone, new = set(self.row.kernels) - self.kernels, self.kernels - set(self.row.kernels)
        if gone or new:
            return f"{', '.join(sorted(new)) or 'nothing'} for {', '.join(sorted(gone)) or 'nothing'}"
        return "" if self.cores <= self.row.cores else f"{self.cores} cores for {self.row.cores}"


def record_chip(table: Path, arch: str, folder: Path) -> None:
    python = subprocess.check_output([ROOT / "tests" / "metal" / "python"], text=True).strip()
    socket = folder / "socket"
    quiet = {"TT_LOGGER_LEVEL": "error", "LOGURU_LEVEL": "WARNING"}
    command = [BUILD / "ttgrid-run", "--socket", socket, "--time", python, "-B", HERE / "calls.py", table, arch, folder]
    with subprocess.Popen(
        [TOOLS / "recorder", "--arch", arch, "--grid", GRID, "--socket", socket], cwd=folder
    ) as daemon:
        try:
            while not socket.exists() and daemon.poll() is None:
                time.sleep(0.01)
            subprocess.run(list(map(str, command)), cwd=folder, env=os.environ | quiet, check=True)
        finally:
            daemon.terminate()


def record(table: Path, rows: Sequence[Row], folder: Path) -> None:
    """Runs the rows of each chip that the folder has no recordings of."""
    for arch in ARCHS:
        if any(row.arch == arch for row in rows) and not (folder / arch).exists():
            folder.mkdir(parents=True, exist_ok=True)
            unfinished = Path(tempfile.mkdtemp(dir=folder)).resolve()
            record_chip(table.resolve(), arch, unfinished)
            unfinished.rename(folder / arch)


def find(row: Row, folder: Path) -> Recording | None:
    """A call may launch several programs. The row's is the one that has the most of its kernels."""
    programs = []
    for path in sorted((folder / row.arch).glob(f"line{row.line}.*.kernels")):
        cores, *kernels = path.read_text().replace(PORTED, "").splitlines()
        programs.append(Recording(row, path.with_suffix(".calls").resolve(), int(cores), frozenset(kernels)))
    return max(programs, key=lambda program: len(program.kernels & set(row.kernels)), default=None)


def replay(recordings: Sequence[Recording], constants: Mapping[str, float]) -> list[dict[str, Any]]:
    settings = [f"{name}={value}" for name, value in constants.items()]
    command = [str(TOOLS / "replay"), *settings, *(str(recording.calls) for recording in recordings)]
    return [json.loads(line) for line in subprocess.check_output(command, text=True).splitlines()]


def log_errors(recordings: Sequence[Recording], constants: Mapping[str, float]) -> list[float]:
    estimates = replay(recordings, constants)
    return [math.log(estimate["ns"] / one.row.ns) for one, estimate in zip(recordings, estimates, strict=True)]
