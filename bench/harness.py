"""What the benchmark measures with: daemons, commands, memory and OpenBLAS."""

import ctypes
import json
import os
import statistics
import subprocess
import time
from collections.abc import Callable, Iterator, Sequence
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

ROOT = Path(__file__).resolve().parent.parent
BUILD = Path(os.environ.get("TTGRID_BUILD", ROOT / "build")).resolve()
SUBMIT = str(BUILD / "ttgrid-submit")

Matrix = NDArray[np.float32]


def row(work: str, measured: str, against: str = "", ratio: float | None = None) -> None:
    print(f"| {work} | {measured} | {against} | {'' if ratio is None else f'{ratio:.2f}'} |", flush=True)


def medians(rounds: int, *measures: Callable[[], float]) -> list[float]:
    """Takes the measures in turn, so that a change in the host's speed meets them alike. The first round warms up."""
    samples = [[measure() for measure in measures] for _ in range(rounds + 1)][1:]
    return [statistics.median(column) for column in zip(*samples, strict=True)]


def wall_ms(work: Callable[[], object]) -> float:
    start = time.perf_counter()
    work()
    return (time.perf_counter() - start) * 1e3


def submit(*words: str, status: int = 0) -> dict[str, Any]:
    done = subprocess.run([SUBMIT, *words, "--json"], capture_output=True, text=True, check=False)
    if done.returncode != status:
        raise RuntimeError(f"ttgrid-submit {' '.join(words)}: {done.stdout}{done.stderr}")
    result: dict[str, Any] = json.loads(done.stdout)
    return result


def run_ms(*words: str, status: int = 0) -> Callable[[], float]:
    return lambda: float(submit(*words, status=status)["steps"][0]["run_ms"])


@contextmanager
def daemon(name: str = "socket", processors: set[int] | None = None) -> Iterator[int]:
    """Runs a daemon on a socket in the working directory, and gives its pid."""
    pinned = ["taskset", "-c", ",".join(map(str, processors))] if processors else []
    with subprocess.Popen([*pinned, BUILD / "ttgrid", "--socket", name], stderr=subprocess.DEVNULL) as process:
        try:
            while not Path(name).exists():
                if process.poll() is not None:
                    raise RuntimeError("the daemon did not start")
                time.sleep(0.001)
            yield process.pid
        finally:
            process.terminate()


def family(pid: int) -> list[int]:
    """A process and its descendants."""
    children: dict[int, list[int]] = {}
    for stat in Path("/proc").glob("[0-9]*/stat"):
        with suppress(OSError):
            children.setdefault(int(stat.read_text().rpartition(")")[2].split()[1]), []).append(int(stat.parent.name))
    members = [pid]
    for member in members:
        members.extend(children.get(member, []))
    return members


def pss_mib(pid: int) -> float:
    """Of a process and its descendants."""
    total = 0
    for member in family(pid):
        with suppress(OSError, IndexError):
            total += int(Path(f"/proc/{member}/smaps_rollup").read_text().split("Pss:")[1].split()[0])
    return total / 1024


def cpu_ms(pid: int) -> float:
    """Of a process and its descendants, so far."""
    stats = (path for member in family(pid) for path in Path(f"/proc/{member}/task").glob("*/schedstat"))
    return sum(int(path.read_text().split()[0]) for path in stats) / 1e6


def peak_pss_mib(words: Sequence[str], also: int | None = None) -> float:
    """Samples a command, and with it a daemon, until the command ends."""
    peak = 0.0
    with subprocess.Popen([SUBMIT, *words], stdout=subprocess.DEVNULL) as process:
        while process.poll() is None:
            peak = max(peak, pss_mib(process.pid) + (pss_mib(also) if also else 0))
    if process.returncode != 0:
        raise RuntimeError(f"ttgrid-submit {' '.join(words)} failed")
    return peak


class OpenBlas:
    def __init__(self) -> None:
        self.library = ctypes.CDLL("libopenblas.so.0")
        self.library.openblas_get_corename.restype = ctypes.c_char_p
        self.kernels: str = self.library.openblas_get_corename().decode()
        self.threads: int = self.library.openblas_get_num_threads()

    def sgemm_ms(self, a: Matrix, b: Matrix) -> Callable[[], float]:
        """For square matrices."""
        row_major, plain, side, product = 101, 111, len(a), np.zeros_like(a)

        def multiply() -> None:
            left, right, out = (ctypes.c_void_p(matrix.ctypes.data) for matrix in (a, b, product))
            one, zero = ctypes.c_float(1), ctypes.c_float(0)
            self.library.cblas_sgemm(
                row_major, plain, plain, side, side, side, one, left, side, right, side, zero, out, side
            )

        def measure() -> float:
            elapsed = wall_ms(multiply)
            time.sleep(0.15)  # its threads spin for a while, which would slow what is measured next
            return elapsed

        return measure
