"""Measures ttgrid beside ttsim, OpenBLAS and numpy, and prints medians and ratios of speed as a Markdown table."""

import os
import sys

# OpenBLAS reads these when it is loaded, which importing numpy may do.
# Its own choice on a processor that is newer than it can be far from the widest kernels.
with open("/proc/cpuinfo") as processor:
    HAS_AVX512 = "avx512bw" in processor.read()
os.environ["OPENBLAS_CORETYPE"] = "SkylakeX" if HAS_AVX512 else "Haswell"
os.environ.pop("OPENBLAS_L2_SIZE", None)
sys.path += [os.path.join(sys.path[0], "..", "tests", folder) for folder in ("report", "upstream")]

import argparse
import itertools
import json
import shutil
import statistics
import tempfile
import time
from collections.abc import Callable
from pathlib import Path

import numpy as np
from browser import CHROMIUM, chromium
from harness import ROOT, Matrix, OpenBlas, cpu_ms, daemon, medians, peak_pss_mib, pss_mib, row, run_ms, submit, wall_ms
from job import Job
from matmul_program import Cut, add_both
from wheels import FEBRUARY, tree
from with_ttnn import Rows

ON_DAEMON = ("--socket", "socket")
LAYERNORM = ("layernorm", "x.npy", "--weight", "w.npy", "--bias", "w.npy", "-o", "out.npy", *ON_DAEMON)
ALL_CORES = [[0, 0, 7, 7]]


def saved(name: str, *shape: int) -> Matrix:
    values = np.random.default_rng(len(name)).standard_normal(shape, dtype=np.float32)
    np.save(name, values)
    return values


def matmul_of(side: int) -> tuple[str, ...]:
    name = f"square{side}.npy"
    if not Path(name).exists():
        saved(name, side, side)
    return ("matmul", name, name, "-o", "out.npy")


def job_of(name: str, body: str, kinds: tuple[str, ...]) -> str:
    """A job that runs the same C function on these processors of 64 cores."""
    Path(f"{name}.c").write_text(f'#include "ttgrid/dataflow.h"\nvoid kernel_main(void) {{ {body} }}\n')
    kernels = [{"kernel_source": f"{name}.c", "core_ranges": ALL_CORES, "config": {"type": kind}} for kind in kinds]
    Path(f"{name}.json").write_text(
        json.dumps({"version": 1, "tensors": {}, "steps": [{"program": {"kernels": kernels}}]})
    )
    return f"{name}.json"


def matmul(rounds: int) -> None:
    blas, a = OpenBlas(), saved("square2048.npy", 2048, 2048)
    modes: dict[str, tuple[str, ...]] = {
        f"{fidelity}, {math}": ("--math", math, "--math-fidelity", fidelity)
        for math, fidelity in [("fast", "HiFi2"), ("exact", "HiFi2"), ("exact", "LoFi")]
    }
    with daemon():
        runs = [run_ms(*matmul_of(2048), *ON_DAEMON, *words) for words in modes.values()]
        sgemm, *times = medians(rounds, blas.sgemm_ms(a, a), *runs)
    flop = 2 * 2048**3 / 1e6
    for name, ms in zip(modes, times, strict=True):
        against = f"`sgemm` ({blas.kernels}, {blas.threads} threads): {flop / sgemm:.0f} GFLOP/s"
        row(f"Matmul 2048 cubed, {name}", f"{ms:.0f} ms, {flop / ms:.0f} GFLOP/s", against, sgemm / ms)


def layernorm(rounds: int) -> None:
    x, w = saved("x.npy", 2048, 2048), saved("w.npy", 2048)

    def with_numpy() -> object:
        return (x - x.mean(-1, keepdims=True)) / np.sqrt(x.var(-1, keepdims=True) + np.float32(1e-12)) * w + w

    with daemon():
        host, *times = medians(
            rounds, lambda: wall_ms(with_numpy), run_ms(*LAYERNORM, "--math", "fast"), run_ms(*LAYERNORM)
        )
    for math, ms in zip(("fast", "exact"), times, strict=True):
        row(f"Sharded layernorm 2048x2048, {math}", f"{ms:.1f} ms", f"numpy: {host:.1f} ms", host / ms)


def overheads(rounds: int) -> None:
    def start_ms() -> float:
        start = time.perf_counter()
        with daemon():
            return (time.perf_counter() - start) * 1e3

    whole = (*matmul_of(1024), "--quiet")
    started, command = medians(rounds, start_ms, lambda: wall_ms(lambda: submit(*whole)))
    row("Starting a daemon of 64 workers", f"{started:.0f} ms")
    row(
        "Whole command for a 1024-cubed matmul, private daemon included",
        f"{command:.0f} ms, {peak_pss_mib(whole):.0f} MiB",
    )
    with daemon() as pid:
        time.sleep(0.2)
        before = cpu_ms(pid)
        time.sleep(1)
        row("An idle 8x8 grid", f"{pss_mib(pid):.0f} MiB, {cpu_ms(pid) - before:.1f} ms of CPU in a second")
        empty = job_of("empty", "", ("reader", "writer", "compute"))
        hang = job_of("hang", "noc_semaphore_wait(get_semaphore(0), 1);", ("reader", "writer"))
        (idle,) = medians(5 * rounds, run_ms("run", empty, "--no-check", *ON_DAEMON))
        (stuck,) = medians(rounds, lambda: wall_ms(lambda: submit("run", hang, *ON_DAEMON, status=1)))
    row("An empty program on 64 cores", f"{idle:.2f} ms")
    row("Reporting a hang on 64 cores, whole command", f"{stuck:.0f} ms")


def analyses(rounds: int) -> None:
    saved("x.npy", 2048, 2048), saved("w.npy", 2048)
    works = {"Matmul 1024 cubed": (*matmul_of(1024), *ON_DAEMON), "Layernorm 2048x2048": LAYERNORM}
    with daemon():
        for name, words in works.items():
            plain, *times = medians(rounds, run_ms(*words), run_ms(*words, "--check"), run_ms(*words, "--time"))
            for option, ms in zip(("--check", "--time"), times, strict=True):
                row(f"{name}, `{option}`", f"{ms:.0f} ms", "the same without", plain / ms)


def report(rounds: int) -> None:
    page = Path("report.html")
    for side in (2048, 8192):
        step = {"op": "matmul", "inputs": {"a": "a", "b": "a"}, "output": "b"}
        job = {"version": 1, "tensors": {"a": {"shape": [side, side]}, "b": {}}, "steps": [step]}
        Path("square.json").write_text(json.dumps(job))
        submit("run", "square.json", "--skip-math", "--report", str(page))
        opening = "not opened, since Chromium is not installed"
        if CHROMIUM:
            with chromium() as tab:
                opening = f"painted after {medians(rounds, lambda: tab.open(page))[0]:.0f} ms"
        row(f"Report of a matmul {side} cubed", f"{page.stat().st_size / 1e6:.2f} MB, {opening}")


def scaling(rounds: int) -> None:
    saved("short.npy", 2048, 2048), saved("tall.npy", 20480, 2048)
    small, large = ((*matmul_of(side), *ON_DAEMON) for side in (2048, 4416))
    short, tall = (
        ("layernorm", name, "--mem", "DRAM", "-o", "out.npy", *ON_DAEMON) for name in ("short.npy", "tall.npy")
    )
    works = [
        ("Matmul 4416 cubed", "2048 cubed", small, large, (4416 / 2048) ** 3),
        ("Interleaved layernorm of 20480 rows", "2048 rows", short, tall, 10),
    ]
    for name, base, little, big, factor in works:
        with daemon() as pid:
            little_mib, big_mib = peak_pss_mib(little, pid), peak_pss_mib(big, pid)
            little_ms, big_ms = medians(max(rounds // 2, 1), run_ms(*little), run_ms(*big))
        against = f"{base} ({little_mib:.0f} MiB), for each unit of work"
        row(name, f"{big_ms:.0f} ms, {big_mib:.0f} MiB", against, little_ms * factor / big_ms)
    processors = sorted(os.sched_getaffinity(0))
    with daemon("one", set(processors[:1])), daemon("two", set(processors[:2])):
        one, two = medians(rounds, *(run_ms(*matmul_of(2048), "--socket", name) for name in ("one", "two")))
    row("Matmul 2048 cubed on two processors", "", "on one", one / two)


def builds(rounds: int) -> None:
    shutil.copytree(ROOT / "examples" / "tutorial", "tutorial")
    job = "tutorial/1_add/job.json"
    edits = itertools.count()

    def command_ms() -> float:
        return wall_ms(lambda: submit("run", job, *ON_DAEMON))

    def after_edit_ms() -> float:
        for source in Path("tutorial").rglob("*.cpp"):
            source.write_text(f"{source.read_text()}int edit_{next(edits)};\n")
        return command_ms()

    with daemon():
        first = command_ms()
        fresh, cached = medians(rounds, after_edit_ms, command_ms)
    row("Three new C++ kernels, built and run", f"{fresh:.0f} ms")
    row("The same with an empty cache", f"{first:.0f} ms")
    row("The same, unchanged", f"{cached:.0f} ms")


def upstream(rounds: int) -> None:
    """Downloads a ttnn wheel on first use."""
    job = Job(tree(FEBRUARY), folder=Path.cwd())
    job.input("a", 2048, 2048), job.input("b", 2048, 2048)
    add_both(job, Cut(cores=(8, 8), block=(8, 8, 8), subblock=(4, 2), k=64), "HiFi2", fused=False)
    os.environ["TT_METAL_HOME"] = str(job.home)
    with daemon():
        results = [submit("run", str(job.write()), "--no-check", *ON_DAEMON)["steps"] for _ in range(rounds + 1)][1:]
    del os.environ["TT_METAL_HOME"]
    theirs, ours = (statistics.median(steps[i]["run_ms"] for steps in results) for i in range(2))
    row("Matmul 2048 cubed by tt-metal's own kernels", "", "the built-in kernels", ours / theirs)


def parts_with(ttnn: Rows) -> dict[str, Callable[[int], None]]:
    own = (matmul, layernorm, overheads, analyses, report, scaling, builds, upstream)
    return {part.__name__: part for part in (ttnn.cases, ttnn.operations, ttnn.growth, *own)}


def existing(text: str) -> Path:
    if not Path(text).exists():
        raise argparse.ArgumentTypeError(f"{text} does not exist")
    return Path(text).absolute()


def main() -> None:
    names = parts_with(Rows(None, None))
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("parts", nargs="*", metavar="PART", help=f"any of {', '.join(names)}; by default all")
    parser.add_argument("--rounds", type=int, default=7, help="of each measurement, after one to warm up (7)")
    parser.add_argument("--ttsim", type=existing, metavar="LIBRARY", help="a libttsim.so for Wormhole, to run beside")
    parser.add_argument(
        "--ttsim-tree", type=existing, metavar="DIR", help="a tree with the RISC-V toolchain in runtime/sfpi, for ttsim"
    )
    arguments = parser.parse_args()
    if unknown := set(arguments.parts) - set(names):
        parser.error(f"no part is called {unknown.pop()}")
    parts = parts_with(Rows(arguments.ttsim, arguments.ttsim_tree))
    with tempfile.TemporaryDirectory() as folder:
        os.chdir(folder)
        # No daemon of the user's may answer, and no kernel may be built already.
        os.environ.pop("TTGRID_SOCKET", None)
        os.environ.update(XDG_RUNTIME_DIR=folder, TTGRID_CACHE=f"{folder}/cache")
        print("| Work | ttgrid | Against | Speed ratio |\n|---|---|---|---|")
        for name in arguments.parts or parts:
            parts[name](arguments.rounds)


if __name__ == "__main__":
    main()
