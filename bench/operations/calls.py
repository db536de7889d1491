"""calls.py TABLE ARCH FOLDER: makes each row's call of the real ttnn, under ttgrid-run.

The recorder saves the programs in FOLDER. Those of a row are renamed to begin with `lineN.`, and the rest are removed.
"""

import re
import sys
from collections.abc import Callable
from pathlib import Path
from typing import Any

import table
import torch
import ttnn
from table import Operand, Row

MEMORIES = {"DRAM_INTERLEAVED": ttnn.DRAM_MEMORY_CONFIG, "L1_INTERLEAVED": ttnn.L1_MEMORY_CONFIG}


def tensor(device: Any, operand: Operand) -> Any:
    values = torch.zeros(operand.shape, dtype=torch.int32 if "INT" in operand.dtype else torch.bfloat16)
    return ttnn.from_torch(
        values,
        getattr(ttnn.DataType, operand.dtype),
        layout=getattr(ttnn.Layout, operand.layout),
        device=device,
        memory_config=MEMORIES[operand.memory],
    )


def member(row: Row, name: str) -> str:
    return row.attribute(name).rpartition("::")[2]


def compute(row: Row) -> dict[str, Any]:
    flags = ("math_approx_mode", "fp32_dest_acc_en", "packer_l1_acc", "dst_full_sync_en")
    config = ttnn.WormholeComputeKernelConfig(
        math_fidelity=getattr(ttnn.MathFidelity, row.attribute("math_fidelity")),
        **{flag: row.attribute(flag) == "1" for flag in flags},
    )
    return {"compute_kernel_config": config}


def binary(row: Row, a: Any, b: Any = None) -> Any:
    function = {"ADD": ttnn.add, "MUL": ttnn.multiply}[member(row, "binary_op_type")]
    operand = float(row.attribute("scalar")) if b is None else b
    return function(a, operand, fast_and_approximate_mode=row.attribute("is_sfpu") == "false")


def minimal_matmul(row: Row, a: Any, b: Any, bias: Any = None) -> Any:
    sizes = ("M_block_size", "K_block_size", "N_block_size", "subblock_h", "subblock_w")
    config = ttnn.MinimalMatmulConfig(
        **{size: int(row.attribute(size)) for size in sizes},
        compute_with_storage_grid_size=ttnn.CoreCoord(int(row.attribute("x")), int(row.attribute("y"))),
    )
    return ttnn.experimental.minimal_matmul(a, b, bias_tensor=bias, config=config, **compute(row))


def tilize(row: Row, a: Any) -> Any:
    padded = [*row.output.shape[:-2], *(-(-side // 32) * 32 for side in row.output.shape[-2:])]
    return ttnn.tilize_with_val_padding(a, padded, float(row.attribute("pad_value")), use_multicore=True)


def transpose(row: Row, a: Any) -> Any:
    dims = {"WH": (2, 3), "HC": (1, 2)}[member(row, "dim")]
    return ttnn.transpose(a, *dims, pad_value=float(row.attribute("pad_value")))


def unary(row: Row, a: Any) -> Any:
    steps = re.findall(r"UnaryOpType::(\w+);param=\{([^}]*)\}", row.attribute("op_chain"))
    chain = [ttnn.UnaryWithParam(getattr(ttnn.UnaryOpType, op), *map(float, given.split())) for op, given in steps]
    return ttnn.unary_chain(a, chain)


CALLS: dict[str, Callable[..., Any]] = {
    "BinaryNgDeviceOperation": binary,
    "EmbeddingsDeviceOperation": lambda row, indices, weights: ttnn.embedding(
        indices, weights, layout=getattr(ttnn.Layout, row.output.layout)
    ),
    "LayerNormDeviceOperation": lambda row, a, weight=None, bias=None: ttnn.layer_norm(
        a, weight=weight, bias=bias, epsilon=float(row.attribute("eps")), **compute(row)
    ),
    "Matmul": lambda row, a, b: ttnn.matmul(a, b, **compute(row)),
    "MinimalMatmulOp": minimal_matmul,
    "ReshapeDeviceOperation": lambda row, a: ttnn.reshape(a, row.output.shape),
    "SoftmaxDeviceOperation": lambda row, a: ttnn.softmax(
        a, int(row.attribute("dim")), numeric_stable=row.attribute("numeric_stable") == "true", **compute(row)
    ),
    "TilizeWithValPaddingDeviceOperation": tilize,
    "TransposeDeviceOperation": transpose,
    "UnaryDeviceOperation": unary,
}


def record(device: Any, row: Row, folder: Path) -> None:
    inputs = [tensor(device, operand) for operand in row.inputs]
    for path in folder.glob("[0-9]*"):
        path.unlink()
    CALLS[row.op](row, *inputs)
    ttnn.synchronize_device(device)
    for path in folder.glob("[0-9]*"):
        path.rename(folder / f"line{row.line}.{path.name}")


def main(path: str, arch: str, folder: str) -> None:
    device = ttnn.open_device(device_id=0)
    for row in table.read(Path(path)):
        try:
            if row.arch == arch:
                record(device, row, Path(folder))
        except (KeyError, RuntimeError, TypeError, ValueError) as error:
            print(f"line {row.line}: {row.title} cannot be run: {error!r:.400}", file=sys.stderr)
    ttnn.close_device(device)


if __name__ == "__main__":
    main(*sys.argv[1:])
