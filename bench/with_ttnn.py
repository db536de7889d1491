"""The rows of the real ttnn: under ttgrid-run, and on ttsim if the benchmark is given one."""

import os
import subprocess
import tempfile
from collections.abc import Callable, Iterator
from contextlib import ExitStack, contextmanager
from dataclasses import dataclass
from functools import cache, partial
from pathlib import Path

from harness import BUILD, ROOT, cpu_ms, medians, pss_mib, row, wall_ms

QUIET = {"TT_LOGGER_LEVEL": "error", "LOGURU_LEVEL": "WARNING", "OMP_NUM_THREADS": "1", "ARCH_NAME": "wormhole_b0"}


@dataclass(frozen=True)
class Simulator:
    command: tuple[str, ...]
    environment: dict[str, str]


@cache
def python() -> str:
    """Downloads ttnn and torch on first use."""
    return subprocess.check_output([ROOT / "tests" / "metal" / "python"], text=True).strip()


def ttgrid(caches: str, *options: str) -> Simulator:
    return Simulator(
        (str(BUILD / "ttgrid-run"), *options), {"XDG_CACHE_HOME": caches, "TTGRID_CACHE": f"{caches}/kernels"}
    )


def ttsim(caches: str, library: Path, tree: Path | None) -> Simulator:
    environment = {
        "TT_METAL_SIMULATOR": str(library),
        "TT_METAL_SLOW_DISPATCH_MODE": "1",
        "TT_METAL_DISABLE_SFPLOADMACRO": "1",
        "TT_METAL_CACHE": f"{caches}/ttsim/",
    }
    return Simulator((), environment | ({"TT_METAL_RUNTIME_ROOT": str(tree)} if tree else {}))


class Session:
    """A Python that keeps the device open, so that two simulators can take turns."""

    def __init__(self, process: "subprocess.Popen[str]") -> None:
        self.process = process

    def wall_ms(self, work: str, count: int = 1) -> float:
        assert self.process.stdin and self.process.stdout
        print(work, count, file=self.process.stdin, flush=True)
        for line in self.process.stdout:
            if line.startswith("milliseconds: "):
                return float(line.split()[1])
        raise RuntimeError(f"the work '{work}' failed")

    def cpu_ms(self, work: str, count: int) -> float:
        before = cpu_ms(self.process.pid)
        self.wall_ms(work, count)
        return (cpu_ms(self.process.pid) - before) / count


@contextmanager
def session(simulator: Simulator) -> Iterator[Session]:
    command = [*simulator.command, python(), "-B", str(ROOT / "bench" / "ttnn_work.py")]
    environment = os.environ | QUIET | simulator.environment
    with subprocess.Popen(
        command, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True, env=environment
    ) as process:
        yield Session(process)


def duration(ms: float) -> str:
    return f"{ms / 1e3:.1f} s" if ms >= 2000 else f"{ms:.1f} ms" if ms < 100 else f"{ms:.0f} ms"


def compare(work: str, times: list[float]) -> None:
    ours, *peer = times
    row(work, duration(ours), *((f"ttsim: {duration(peer[0])}", peer[0] / ours) if peer else ("", None)))


@dataclass
class Rows:
    library: Path | None
    tree: Path | None

    def simulators(self, caches: str) -> list[Simulator]:
        return [ttgrid(caches), *([ttsim(caches, self.library, self.tree)] if self.library else [])]

    def cases(self, rounds: int) -> None:
        def command_ms(simulator: Simulator) -> float:
            def run() -> None:
                with session(simulator) as opened:
                    opened.wall_ms("cases")

            return wall_ms(run)

        with tempfile.TemporaryDirectory(dir=".") as folder:
            caches = str(Path(folder).resolve())
            both = self.simulators(caches)
            compare("ttnn: the case table, empty caches", [command_ms(each) for each in both])
            checked, *warm = medians(
                max(rounds // 3, 1), *(partial(command_ms, each) for each in (ttgrid(caches, "--check"), *both))
            )
        compare("The same, warm", warm)
        row("The same, warm, `--check`", duration(checked), "the same without", warm[0] / checked)

    def operations(self, rounds: int) -> None:
        few = max(rounds // 3, 1)
        with ExitStack() as stack:
            opened = [stack.enter_context(session(each)) for each in self.simulators(str(Path("ttnn").resolve()))]

            def measure(label: str, rounds: int, how: Callable[[Session], float]) -> None:
                compare(label, medians(rounds, *(partial(how, each) for each in opened)))

            measure("A repeated `ttnn.add` of 256x256", rounds, lambda each: each.wall_ms("add", 50))
            measure("The same, processor time", rounds, lambda each: each.cpu_ms("add", 50))
            measure("A pass of a 6-layer transformer over 128 tokens", few, lambda each: each.wall_ms("transformer"))
            measure("`ttnn.exp` of 2048x2048", rounds, lambda each: each.wall_ms("exp"))
            measure("`ttnn.gelu` of 2048x2048", few, lambda each: each.wall_ms("gelu"))
            measure("`ttnn.matmul`, 1024 cubed, HiFi2", rounds, lambda each: each.wall_ms("matmul"))
            measure("`ttnn.matmul`, 32x2048 by 2048x4096 in `bfloat8_b`", few, lambda each: each.wall_ms("row"))
            measure("`ttnn.matmul`, 32 batches of 128x64 by 64x128", few, lambda each: each.wall_ms("batch"))
            measure("Causal attention, 8 heads of 512x64", few, lambda each: each.wall_ms("attention"))

    def growth(self, rounds: int) -> None:
        for label, work, count in (
            ("launches of `ttnn.add`", "add", 200),
            ("distinct kernels, in turn", "kernels", 10),
        ):
            simulator = ttgrid(str(Path("ttnn").resolve()))
            with session(simulator) as few, session(simulator) as many:
                few_ms, many_ms = medians(
                    rounds, partial(few.wall_ms, work, count), partial(many.wall_ms, work, 10 * count)
                )
                few_mib, many_mib = pss_mib(few.process.pid), pss_mib(many.process.pid)
            against = f"{count} ({few_mib:.0f} MiB), for each"
            row(f"{10 * count:,} {label}", f"{many_ms:.1f} ms each, {many_mib:.0f} MiB", against, few_ms / many_ms)
