"""Layernorm with a weight and a bias: interleaved, with Welford's method, and block sharded."""

from typing import Any

import numpy as np
import pytest
from job import (
    COMPUTE,
    READER,
    TILE,
    WRITER,
    Array,
    Job,
    Json,
    accessor,
    address,
    f32,
    grid,
    noc,
    relative_error,
    sharded,
    two_bf16,
)

EPSILON = 1e-2
FUSED = {"FUSE_GAMMA": 1, "FUSE_BETA": 1}


def declare_tensors(job: Job, height: int, width: int, **placement: Any) -> Array:
    """Returns the right result. The mean is far from 0 and the variance from 1, so that neither can be left out."""
    x = job.input("x", height, width) * 4 + np.float32(3)
    job.given("x", x, **placement)
    gamma, beta = job.input("gamma", 1, width), job.input("beta", 1, width)
    job.output("y", height, width, **placement)
    job.sources = "normalization/layernorm/device/kernels"
    want: Array = (x - x.mean(1, keepdims=True)) / np.sqrt(x.var(1, keepdims=True) + EPSILON) * gamma + beta
    return want


class Interleaved:
    CORES = grid(3, 1)
    ROWS, WIDTH, BLOCK = 2, 8, 4  # in tiles, on each core
    W = WIDTH * TILE
    READER = "dataflow/reader_unary_interleaved_ln"
    WRITER = "dataflow/writer_unary_interleaved_start_id_blocked"

    def __init__(self, job: Job, welford: bool) -> None:
        self.job, self.welford = job, welford
        self.compute = "compute/layernorm_welford" if welford else "compute/layernorm"
        job.buffer(self.CORES, {"in": 0}, self.WIDTH)
        job.buffers(self.CORES, scaler=(2, 2), eps=(3, 2), gamma=(5, self.WIDTH), beta=(6, self.WIDTH))
        job.buffers(self.CORES, ex=(18, 2), ex2=(19, 2), xmm2=(20, self.WIDTH), ex2pe=(21, 8), xmm=(24, self.WIDTH))
        job.buffers(self.CORES, out=(16, 2 * self.BLOCK), fusion=(22, 2 * self.BLOCK))

    def add_reciprocals(self) -> None:
        table = np.tile(1 / np.arange(1, self.W + 1, dtype=np.float32), (len(self.CORES), 1))
        placement = sharded("HEIGHT_SHARDED", len(self.CORES), 1, [1, self.W])
        self.job.given("table", table, dtype="float32", layout="ROW_MAJOR", **placement)
        self.job.buffer(self.CORES, {"table": 25}, 1, "float32", page_size=4 * self.W, tensor="table")

    def add_kernels(self) -> None:
        job, tiles = self.job, self.ROWS * self.WIDTH
        if self.welford:
            self.add_reciprocals()
        shared = [two_bf16(1), f32(EPSILON), address("gamma"), address("beta"), 0, self.W]
        job.kernel(
            self.READER,
            READER,
            self.CORES,
            [self.BLOCK, self.welford, *map(accessor, ["x", None, "gamma", "beta"])],
            lambda x, y: [address("x"), self.ROWS, self.WIDTH, x * tiles, *shared],
            defines=FUSED,
        )
        writes = [address("y"), self.WIDTH, self.ROWS]
        job.kernel(self.WRITER, WRITER, self.CORES, [self.BLOCK, accessor("y")], lambda x, y: [*writes, x * tiles])
        method = [self.W, TILE, 0, 0] if self.welford else [0, 0, self.W]
        job.kernel(
            self.compute, COMPUTE, self.CORES, [self.WIDTH, self.BLOCK, 1, 1, 0, *method], lambda x, y: [self.ROWS]
        )


@pytest.mark.parametrize("welford", [False, True], ids=["two-pass", "welford"])
def test_interleaved_layernorm(job: Job, welford: bool) -> None:
    want = declare_tensors(job, len(Interleaved.CORES) * Interleaved.ROWS * TILE, Interleaved.W)
    Interleaved(job, welford).add_kernels()
    assert relative_error(job.run()["y"], want) < 0.02


class Sharded:
    """In each row of cores, the first two gather the partial sums of one tile row each, and the first multicasts."""

    COLUMNS, ROWS, GATHERERS = 4, 2, 2
    HEIGHT, WIDTH, SUBBLOCK = 2, 4, 2  # of a shard, in tiles
    CORES, SENDERS = grid(COLUMNS, ROWS), grid(1, ROWS)
    SENDER = "dataflow/reader_mcast_sender_unary_sharded_ln"
    RECEIVER = "dataflow/reader_mcast_receiver_unary_sharded_ln"
    WRITER, COMPUTE = "dataflow/writer_unary_sharded_ln", "compute/layernorm_sharded"

    def __init__(self, job: Job) -> None:
        self.job, cores, tiles = job, self.CORES, self.HEIGHT * self.WIDTH
        job.buffer(cores, {"in0": 0}, tiles, tensor="x")
        job.buffer(cores, {"out": 16}, tiles, tensor="y")
        job.buffers(cores, scaler=(2, 1), eps=(3, 1), scaler_global=(4, 1), gamma=(5, self.WIDTH), beta=(6, self.WIDTH))
        job.buffers(cores, ex_partial=(8, self.HEIGHT), ex=(9, self.HEIGHT), ex_external=(10, self.COLUMNS))
        job.buffers(cores, ex_partial2=(11, self.HEIGHT), ex2=(12, self.HEIGHT), ex_external2=(13, self.COLUMNS))
        job.buffers(cores, ex_global=(15, self.HEIGHT), ex2pe=(20, 1), xmm=(18, tiles), x=(24, tiles))
        job.semaphores(cores, "reduce_receiver", "reduce_sender", "reduce_second_stage")

    def columns(self, gathers: bool, skip: int = 0) -> list[tuple[int, int]]:
        return grid(range(skip, self.GATHERERS) if gathers else range(self.GATHERERS, self.COLUMNS), self.ROWS)

    def row_of_cores(self, x: int, y: int) -> list[Json]:
        return [*({"noc_x": column} for column in range(self.COLUMNS)), {"noc_y": y}]

    def sender_args(self, x: int, y: int) -> dict[str, Any]:
        corners = [f"mcast_dest_noc_{corner}_{axis}" for corner in ("start", "end") for axis in "xy"]
        return dict(zip(corners, noc(1, y) + noc(self.COLUMNS - 1, y), strict=True)) | {"start_x": x, "start_y": 0}

    def receiver_args(self, x: int, y: int) -> dict[str, Any]:
        share = {"is_last_all_to_all_worker": x == self.GATHERERS - 1, "all_to_all_tile_offset_bytes": x * 2048}
        return share | {"is_second_stage_reader": 0, "start_x": x, "start_y": 0}

    def compute_args(self, x: int, y: int) -> dict[str, Any]:
        tiles = {"num_reduce_tiles_per_block_h": self.WIDTH, "num_rows_per_all_to_all_worker": 1}
        return tiles | {"use_two_stage_reduce": 0, "is_second_stage_reader": 0}

    def add_kernels(self) -> None:
        job, head, tail = self.job, [0, 1, self.COLUMNS, self.HEIGHT], [1, self.COLUMNS, 1, 0, self.COLUMNS, 0, 2, 0, 0]
        job.kernel(
            self.SENDER,
            READER,
            self.SENDERS,
            [*head, self.HEIGHT * 2048, self.GATHERERS, 1, 2048, 1, 2048, *tail],
            lambda x, y: [*self.sender_args(x, y).values(), *self.row_of_cores(x, y)],
        )
        scalars = [two_bf16(1 / self.COLUMNS), two_bf16(1 / (self.WIDTH * TILE)), f32(EPSILON)]
        for gathers in (True, False):
            job.kernel(
                self.RECEIVER,
                READER,
                self.columns(gathers, skip=1),
                [*head, gathers, self.GATHERERS, 1, 1, *tail],
                lambda x, y: [*self.receiver_args(x, y).values(), *self.row_of_cores(x, y)],
            )
            job.kernel(
                self.WRITER,
                WRITER,
                self.columns(gathers),
                [gathers, 1, 1, self.WIDTH, 0, accessor("gamma"), accessor("beta"), 0, 0, 0, 0, self.HEIGHT],
                lambda x, y: [*scalars, address("gamma"), address("beta"), x * self.WIDTH, x * self.WIDTH, 0, 0],
                defines={"SKIP_WRITE_BACK": 1},
            )
            shape = [self.HEIGHT, self.WIDTH, self.SUBBLOCK, self.WIDTH // self.SUBBLOCK]
            job.kernel(
                self.COMPUTE,
                COMPUTE,
                self.columns(gathers),
                [0, 1, 1, self.COLUMNS, *shape, gathers, self.HEIGHT * self.WIDTH, 0, 0, 0, 0],
                lambda x, y: list(self.compute_args(x, y).values()),
            )


def test_sharded_layernorm(job: Job) -> None:
    shard = [Sharded.HEIGHT * TILE, Sharded.WIDTH * TILE]
    placement = sharded("BLOCK_SHARDED", Sharded.COLUMNS, Sharded.ROWS, shard)
    want = declare_tensors(job, Sharded.ROWS * shard[0], Sharded.COLUMNS * shard[1], **placement)
    Sharded(job).add_kernels()
    assert relative_error(job.run()["y"], want) < 0.02
