#!/usr/bin/env python3
"""Searches matmul configurations for the lowest estimated device time, here or on a Dask cluster."""

import argparse
import itertools
from functools import partial

import numpy as np

import ttgrid

Config = ttgrid.MatmulMultiCoreReuseMultiCastProgramConfig


def multiply(size: int, config: Config, device: ttgrid.Device) -> None:
    a = ttgrid.from_numpy(np.zeros((size, size)), ttgrid.bfloat16, layout=ttgrid.TILE_LAYOUT, device=device)
    ttgrid.matmul(a, a, program_config=config)


def candidates(size: int) -> list[Config]:
    """Some of these break a rule or overflow L1. Each such job is a failed row of the sweep."""
    tiles = -(-size // ttgrid.TILE_SIZE)
    return [
        Config(
            compute_with_storage_grid_size=(side, side),
            per_core_M=-(-tiles // side),
            per_core_N=-(-tiles // side),
            in0_block_w=in0_block_w,
            out_subblock_h=height,
            out_subblock_w=width,
        )
        for side, in0_block_w, (height, width) in itertools.product((4, 8), (1, 2, 4, 8), ((1, 1), (2, 2), (2, 4)))
    ]


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--size", type=int, default=1024, help="M, K and N (1024)")
    parser.add_argument("--scheduler", help="the address of a Dask scheduler (none: run here)")
    arguments = parser.parse_args()

    client = None
    if arguments.scheduler:
        from distributed import Client

        client = Client(arguments.scheduler)
    configs = candidates(arguments.size)
    jobs = [partial(multiply, arguments.size, config) for config in configs]
    rows = ttgrid.sweep(jobs, client, time=True, skip_math=True)

    timed = [
        (row.result.device_cycles or 0, config)
        for row, config in zip(rows, configs, strict=True)
        if row.ok and row.result
    ]
    if not timed:
        raise SystemExit(f"no configuration ran: {rows[0].error}")
    print(f"{len(timed)} of {len(rows)} configurations ran. The fastest:")
    for cycles, config in sorted(timed, key=lambda pair: pair[0])[:5]:
        grid, subblock = config.compute_with_storage_grid_size, f"{config.out_subblock_h}x{config.out_subblock_w}"
        print(f"{cycles:>10} cycles  grid {grid}  in0_block_w {config.in0_block_w}  subblock {subblock}")


if __name__ == "__main__":
    main()
