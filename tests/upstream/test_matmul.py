"""The five kernels of the 2D multicast matmul, beside the built-in operation with the same configuration."""

from typing import Any

import numpy as np
import pytest
from job import TILE, Job, Json, accessor, address, grid, noc, relative_error

# In tiles. Each core makes one block of the output.
COLUMNS, ROWS = 3, 2
BLOCK_H, BLOCK_W, BLOCK_K, SUB_H, SUB_W = 4, 6, 2, 2, 3
M, N, K = ROWS * BLOCK_H, COLUMNS * BLOCK_W, 4 * BLOCK_K
BLOCKS = [K // BLOCK_K, 1, 1]
SUBS_H, SUBS_W = BLOCK_H // SUB_H, BLOCK_W // SUB_W
OUTPUT_WALK = [1, N, SUB_W, SUB_H * N, BLOCK_W, BLOCK_H * N, SUB_W, SUB_H, SUB_W * SUB_H, M * N]
CORES = grid(COLUMNS, ROWS)
CB_NAMES = {"cb_in0": 0, "cb_in1": 1, "cb_bias": 3, "cb_out": 4, "cb_intermed0": 5, "cb_sparsity": 6}
NAMED: Json = {"named_compile_time_args": CB_NAMES | {"cb_in0_transposed": 10, "num_active": 0, "bias_ntiles": BLOCK_W}}


def add_in0_kernels(job: Job) -> None:
    """They use NoC 1, where a multicast starts from its far corner."""
    config = {"type": "data_movement", "processor": "RISCV_1", "noc": 1}
    tiles, receivers = BLOCK_H * BLOCK_K, COLUMNS - 1
    walk = [1, K, BLOCK_K, BLOCK_H * K, BLOCK_K, BLOCK_H, tiles]
    no_padding_or_shards = [0] * (5 if job.newest else 4)
    batches = [1, 1, 0] if job.newest else [1]
    fixed: list[Any] = [*walk, *no_padding_or_shards, *BLOCKS, 0, 1, receivers, receivers, M * K, *batches]
    fixed += [0, 0, 1, 0, 0, accessor("a"), accessor(None), 0]
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in0_sender_padding",
        config,
        grid(1, ROWS),
        fixed,
        lambda x, y: [address("a"), y * BLOCK_H * K, *noc(COLUMNS - 1, y), *noc(1, y), BLOCK_H, 0],
        **NAMED,
    )
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in0_receiver",
        config,
        grid(range(1, COLUMNS), ROWS),
        [tiles, *BLOCKS, 0, 1, 1, 0],
        lambda x, y: noc(0, y),
        **NAMED,
    )


def add_in1_kernels(job: Job, bias: bool) -> None:
    config = {"type": "data_movement", "processor": "RISCV_0", "noc": 0}
    more: Json = NAMED | {"defines": {"FUSE_BIAS": 1} if bias else {}}
    tiles, receivers = BLOCK_K * BLOCK_W, ROWS - 1
    widths = [SUBS_W, SUBS_W, SUB_W, 0, 0]

    def output(x: int, y: int) -> list[Any]:
        return [address("c"), y * BLOCK_H * N + x * BLOCK_W]

    def sender(x: int, y: int) -> list[Any]:
        reads = [address("b"), x * BLOCK_W, *noc(x, 1), *noc(x, ROWS - 1), 0]
        return [*reads, *output(x, y), BLOCK_W, SUBS_H, SUB_H, 0, *widths, bias and address("bias"), x * BLOCK_W, 1]

    fixed: list[Any] = [1, N, BLOCK_K * N, BLOCK_W, BLOCK_W, BLOCK_K, tiles, *BLOCKS, 2, 3, receivers, receivers]
    fixed += [K * N, 1, 1, 0, 0, *OUTPUT_WALK, 1, 0, 0, *([0] if job.newest else [])]
    fixed += [accessor("b"), accessor(None), accessor("c"), accessor("bias" if bias else None)]
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in1_sender_writer_padding", config, grid(COLUMNS, 1), fixed, sender, **more
    )
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in1_receiver_writer_padding",
        config,
        grid(COLUMNS, range(1, ROWS)),
        [tiles, *BLOCKS, 2, 3, 1, *OUTPUT_WALK, BLOCK_W, 0, accessor("c")],
        lambda x, y: [*noc(x, 0), *output(x, y), SUBS_H, SUBS_H, SUB_H, 0, *widths, 1, 1],
        **more,
    )


def add_compute_kernel(job: Job, fidelity: str, fused: bool) -> None:
    in0 = [BLOCK_K, SUBS_H, BLOCK_H * BLOCK_K, SUB_H * BLOCK_K]
    in1 = [SUBS_W, BLOCK_K * BLOCK_W, BLOCK_W]
    job.kernel(
        "compute/bmm_large_block_zm_fused_bias_activation",
        {"type": "compute", "math_fidelity": fidelity},
        CORES,
        [*in0, *in1, *BLOCKS, SUB_H, SUB_W, SUB_H * SUB_W, 1, BLOCK_H * BLOCK_W, 0, 0, 0, 1],
        defines={"FUSE_BIAS": 1, "PACK_RELU": 1, "PACKER_L1_ACC": 1} if fused else {},
        **NAMED,
    )


def add_builtin(job: Job, fidelity: str, fused: bool) -> None:
    job.output("builtin", M * TILE, N * TILE)
    blocks = {"in0_block_w": BLOCK_K, "per_core_M": BLOCK_H, "per_core_N": BLOCK_W}
    subblocks = {"out_subblock_h": SUB_H, "out_subblock_w": SUB_W, "fused_activation": "relu" if fused else None}
    job.steps.append(
        {
            "op": "matmul",
            "inputs": {"a": "a", "b": "b", "bias": "bias" if fused else None},
            "output": "builtin",
            "program_config": {"compute_with_storage_grid_size": [COLUMNS, ROWS], **blocks, **subblocks},
            "compute": {"math_fidelity": fidelity, "packer_l1_acc": fused, "fp32_dest_acc_en": False},
        }
    )


@pytest.mark.parametrize(("fidelity", "fused"), [("HiFi4", False), ("HiFi2", True)], ids=["plain", "bias-relu-l1-acc"])
def test_matmul_equals_the_builtin(job: Job, fidelity: str, fused: bool) -> None:
    a, b = job.input("a", M * TILE, K * TILE), job.input("b", K * TILE, N * TILE)
    bias = job.input("bias", 1, N * TILE)
    job.output("c", M * TILE, N * TILE)
    job.sources = "matmul/device/kernels"
    job.buffers(CORES, in0=(0, 2 * BLOCK_H * BLOCK_K), in1=(1, 2 * BLOCK_K * BLOCK_W), bias=(3, BLOCK_W))
    job.buffer(CORES, {"out": 4, "partials": 5}, BLOCK_H * BLOCK_W)
    job.semaphores(CORES, "in0_sender", "in0_receiver", "in1_sender", "in1_receiver")
    add_in0_kernels(job)
    add_in1_kernels(job, fused)
    add_compute_kernel(job, fidelity, fused)
    add_builtin(job, fidelity, fused)

    # The receivers return with no barrier after their last increment, which the handshake has proved to have landed.
    receivers = ("in0_receiver.cpp", "in1_receiver_writer_padding.cpp")
    got = job.run("--suppress", ",".join(f"noc-pending-at-exit:reader_bmm_tile_layout_{name}" for name in receivers))
    product = a.astype(np.float64) @ b
    assert relative_error(got["c"], np.maximum(product + bias, 0) if fused else product) < 0.02
    assert np.array_equal(got["c"].view(np.uint32), got["builtin"].view(np.uint32))
