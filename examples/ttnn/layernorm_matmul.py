#!/usr/bin/env python3
"""Sharded layernorm, then a 2D multicast matmul of its output, from ttnn's own factories and kernels.

    ttgrid-run python examples/ttnn/layernorm_matmul.py

Nothing here knows of ttgrid, so on a machine with a card it runs without ttgrid-run.
"""

import sys

import torch
import ttnn

M, K, N = 256, 512, 256
GRID = ttnn.CoreGrid(x=4, y=4)
TILE = 32
EPSILON = 1e-5
TOLERANCE = 0.02  # of the relative error; one rounding to bfloat16 costs up to 0.004


def layernorm(x: ttnn.Tensor, weight: ttnn.Tensor, bias: ttnn.Tensor) -> ttnn.Tensor:
    """Each core holds a block of x. The cores of a row exchange their partial sums."""
    config = ttnn.LayerNormShardedMultiCoreProgramConfig(
        compute_with_storage_grid_size=(GRID.x, GRID.y),
        block_h=M // GRID.y // TILE,
        block_w=K // GRID.x // TILE,
        subblock_w=2,
        inplace=False,
    )
    return ttnn.layer_norm(
        x, weight=weight, bias=bias, epsilon=EPSILON, memory_config=x.memory_config(), program_config=config
    )


def matmul(a: ttnn.Tensor, b: ttnn.Tensor) -> ttnn.Tensor:
    """Blocks of a are multicast along the rows of the grid, and blocks of b down its columns."""
    config = ttnn.MatmulMultiCoreReuseMultiCastProgramConfig(
        compute_with_storage_grid_size=(GRID.x, GRID.y),
        per_core_M=M // GRID.y // TILE,
        per_core_N=N // GRID.x // TILE,
        in0_block_w=K // GRID.x // TILE,
        out_subblock_h=1,
        out_subblock_w=2,
        transpose_mcast=False,
        fused_activation=None,
    )
    math = ttnn.WormholeComputeKernelConfig(math_fidelity=ttnn.MathFidelity.HiFi4)
    return ttnn.matmul(
        a, b, program_config=config, memory_config=ttnn.L1_BLOCK_SHARDED_MEMORY_CONFIG, compute_kernel_config=math
    )


def agrees(name: str, result: ttnn.Tensor, expected: torch.Tensor) -> bool:
    error = float((ttnn.to_torch(result).float() - expected).norm() / expected.norm())
    print(f"{name}: relative error {error:.4f} against torch (tolerance {TOLERANCE})")
    return error <= TOLERANCE


def main() -> int:
    torch.manual_seed(0)
    x, weight, bias, w = (torch.randn(shape).bfloat16().float() for shape in ((M, K), (1, K), (1, K), (K, N)))
    expected = torch.nn.functional.layer_norm(x, (K,), weight[0], bias[0], EPSILON)

    device = ttnn.open_device(device_id=0)

    def load(values: torch.Tensor, memory: ttnn.MemoryConfig = ttnn.DRAM_MEMORY_CONFIG) -> ttnn.Tensor:
        return ttnn.from_torch(values, ttnn.bfloat16, layout=ttnn.TILE_LAYOUT, device=device, memory_config=memory)

    blocks = ttnn.create_sharded_memory_config((M, K), GRID, ttnn.ShardStrategy.BLOCK)
    normalized = layernorm(load(x, blocks), load(weight), load(bias))
    product = matmul(normalized, load(w))
    verdicts = [agrees("layernorm", normalized, expected), agrees("matmul", product, expected @ w)]
    ttnn.close_device(device)
    return 0 if all(verdicts) else 1


if __name__ == "__main__":
    sys.exit(main())
