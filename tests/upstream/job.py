"""Writes a job file of upstream kernels, as tt-metal's program factories would set them up, and runs it."""

import json
import os
import subprocess
from collections.abc import Callable, Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from numpy.typing import NDArray

BUILD = Path(os.environ.get("TTGRID_BUILD") or Path(__file__).parents[2] / "build").resolve()
OPERATIONS = "ttnn/cpp/ttnn/operations"
TILE = 32
TILE_BYTES = {
    "bfloat16": 2048,
    "float32": 4096,
    "bfloat8_b": 1088,
    "int32": 4096,
    "uint32": 4096,
    "uint16": 2048,
    "uint8": 1024,
}

Array = NDArray[np.float32]
Core = tuple[int, int]
Json = dict[str, Any]
READER: Json = {"type": "reader"}
WRITER: Json = {"type": "writer"}
COMPUTE: Json = {"type": "compute"}


def grid(columns: int | range, rows: int | range) -> list[Core]:
    xs, ys = (range(side) if isinstance(side, int) else side for side in (columns, rows))
    return [(x, y) for y in ys for x in xs]


def ranges(cores: Sequence[Core]) -> list[list[int]]:
    return [[x, y, x, y] for x, y in cores]


def sharded(memory: str, columns: int, rows: int, shape: Sequence[int]) -> Json:
    return {"mem": memory, "shard": {"cores": [[0, 0, columns - 1, rows - 1]], "shape": list(shape)}}


def address(tensor: str) -> Json:
    return {"address": tensor}


def accessor(tensor: str | None) -> Json:
    return {"accessor": tensor}


def noc(x: int, y: int) -> list[Json]:
    return [{"noc_x": x}, {"noc_y": y}]


def f32(value: float) -> int:
    return int(np.float32(value).view(np.uint32))


def two_bf16(value: float) -> int:
    return (f32(value) >> 16) * 0x10001


def relative_error(got: Array, want: NDArray[Any]) -> float:
    assert got.shape == want.shape
    return float(np.linalg.norm(got - want) / np.linalg.norm(want))


class Job:
    def __init__(self, home: Path, folder: Path) -> None:
        self.home, self.folder = home, folder
        self.random = np.random.default_rng(0)
        self.tensors: Json = {}
        self.steps: list[Json] = []
        self.program: Json = {"kernels": [], "cbs": [], "semaphores": []}
        self.sources = ""  # the folder of the kernels to come, under ttnn's operations

    def given(self, name: str, values: Array, **spec: Any) -> None:
        np.save(self.folder / f"{name}.npy", values)
        self.tensors[name] = {"file": f"{name}.npy", **spec}

    def input(self, name: str, *shape: int, **spec: Any) -> Array:
        """Normal values that bfloat16 holds exactly."""
        values = (self.random.standard_normal(shape, np.float32).view(np.uint32) & 0xFFFF0000).view(np.float32)
        self.given(name, values, **spec)
        return values

    def output(self, name: str, *shape: int, **spec: Any) -> None:
        self.tensors[name] = {"shape": shape, "save": f"{name}.npy", **spec}

    def buffers(self, cores: Sequence[Core], **layout: tuple[int, int]) -> None:
        """Buffers of bfloat16 tiles, as NAME=(index, tiles)."""
        for name, (index, tiles) in layout.items():
            self.buffer(cores, {name: index}, tiles)

    def buffer(
        self, cores: Sequence[Core], indices: Mapping[str, int], pages: int, dtype: str = "bfloat16", **more: Any
    ) -> None:
        page_size = more.pop("page_size", TILE_BYTES[dtype])
        views = [{"buffer_index": index, "data_format": dtype, "page_size": page_size} for index in indices.values()]
        cb = {"total_size": pages * page_size, "core_ranges": ranges(cores), "format_descriptors": views}
        self.program["cbs"].append(cb | more)

    def semaphores(self, cores: Sequence[Core], *names: str) -> None:
        for number in range(len(names)):
            self.program["semaphores"].append({"id": number, "core_ranges": ranges(cores)})

    def kernel(
        self,
        source: str,
        config: Json,
        cores: Sequence[Core],
        fixed: Sequence[Any] = (),
        runtime: Callable[[int, int], Sequence[Any]] = lambda x, y: (),
        **more: Any,
    ) -> None:
        self.program["kernels"].append(
            {
                "kernel_source": f"{OPERATIONS}/{self.sources}/{source}.cpp",
                "core_ranges": ranges(cores),
                "config": config,
                "compile_time_args": list(fixed),
                "runtime_args": [{"core_ranges": ranges([core]), "args": list(runtime(*core))} for core in cores],
                **more,
            }
        )

    def write(self) -> Path:
        path = self.folder / "job.json"
        steps = [{"program": self.program}, *self.steps]
        path.write_text(json.dumps({"version": 1, "tensors": self.tensors, "steps": steps}))
        return path

    def run(self, *options: str) -> dict[str, Array]:
        """Runs with the race analysis on, and allows neither an error nor a warning."""
        path = self.write()
        environment = {name: value for name, value in os.environ.items() if name != "TTGRID_SOCKET"}
        environment |= {"TT_METAL_HOME": str(self.home), "XDG_RUNTIME_DIR": str(self.folder)}
        command = [str(BUILD / "ttgrid-submit"), "run", str(path), "--device-grid=4x3", "--strict", "--timeout=60"]
        done = subprocess.run(
            [*command, *options], env=environment, capture_output=True, text=True, timeout=300, check=False
        )
        assert done.returncode == 0, done.stdout + done.stderr
        return {name: np.load(self.folder / spec["save"]) for name, spec in self.tensors.items() if "save" in spec}
