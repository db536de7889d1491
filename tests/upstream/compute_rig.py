"""One upstream compute kernel on one core, between a reader and a writer of our own that move whole tensors."""

from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

import numpy as np
from job import COMPUTE, READER, TILE, TILE_BYTES, WRITER, Job, accessor, address, grid, ranges
from numpy.typing import NDArray

Array = NDArray[Any]  # of floats or integers
CORE = grid(1, 1)
FACE = TILE // 2


def as_rows(values: Array) -> Array:
    """The tiled tensor whose bytes are these values in row-major order."""
    return values.reshape(-1, 2, 2, FACE, FACE).transpose(0, 1, 3, 2, 4).reshape(-1, TILE)


def from_rows(tiles: Array, *shape: int) -> Array:
    """The inverse, for a tensor that is one tile wide."""
    return tiles.reshape(-1, 2, FACE, 2, FACE).transpose(0, 1, 3, 2, 4).reshape(shape)


def constant(value: float) -> Array:
    return np.full((TILE, TILE), value, np.float32)


def scaler(value: float) -> Array:
    """A reduction's weights, in the first row of each face."""
    return np.where(np.arange(TILE)[:, None] % FACE == 0, constant(value), 0)


class Rig:
    def __init__(self, job: Job) -> None:
        self.job = job
        self.feeds: list[list[Any]] = []
        self.drains: list[list[Any]] = []

    def normal(self, rows: int, columns: int) -> Array:
        """That many tiles of values that bfloat16 holds exactly."""
        values = self.job.random.standard_normal((rows * TILE, columns * TILE), np.float32)
        return (values.view(np.uint32) & 0xFFFF0000).view(np.float32)

    def scratch(self, dtype: str = "bfloat16", /, **layout: tuple[int, int]) -> None:
        """Buffers that only the compute kernel uses, as NAME=(index, tiles)."""
        for name, (index, tiles) in layout.items():
            self.job.buffer(CORE, {name: index}, tiles, dtype)

    def _stream(self, name: str, index: int, values: int, dtype: str, page_size: int | None) -> list[Any]:
        tiles, page_size = values // TILE**2, page_size or TILE_BYTES[dtype]
        pages = tiles * TILE_BYTES[dtype] // page_size
        self.job.buffer(CORE, {name: index}, pages, dtype, page_size=page_size)
        return [index, address(name), tiles, pages]

    def feed(self, name: str, index: int, values: Any, dtype: str = "bfloat16", page_size: int | None = None) -> None:
        self.job.given(name, values.astype(dtype if "int" in dtype else np.float32), dtype=dtype)
        self.feeds.append(self._stream(name, index, values.size, dtype, page_size))

    def drain(
        self, name: str, index: int, shape: Sequence[int], dtype: str = "bfloat16", page_size: int | None = None
    ) -> None:
        self.job.output(name, *shape, dtype=dtype)
        self.drains.append(self._stream(name, index, int(np.prod(shape)), dtype, page_size))

    def run(
        self,
        source: str,
        fixed: Sequence[int] = (),
        runtime: Sequence[int] = (),
        defines: Mapping[str, Any] | None = None,
        **config: Any,
    ) -> dict[str, Array]:
        for kernel, kind, streams in ("feed", READER, self.feeds), ("drain", WRITER, self.drains):
            arguments = [len(streams), *(word for stream in streams for word in stream)]
            self.job.program["kernels"].append(
                {
                    "kernel_source": str(Path(__file__).resolve().parent / "kernels" / f"{kernel}.c"),
                    "core_ranges": ranges(CORE),
                    "config": kind,
                    "compile_time_args": [accessor(next(iter(self.job.tensors)))],
                    "runtime_args": [{"core_ranges": ranges(CORE), "args": arguments}],
                }
            )
        self.job.sources, name = source.rsplit("/", 1)
        self.job.kernel(name, COMPUTE | config, CORE, fixed, lambda x, y: runtime, defines=defines or {})
        return self.job.run()
