"""The benchmark's calls of the real ttnn, on whatever device it opens.

Each line of standard input names a work and how many times to do it. The answer is a line with the milliseconds of one.
"""

import sys
import time
import zlib
from collections.abc import Callable
from functools import cache
from pathlib import Path
from typing import Any

import torch
import ttnn

sys.path.append(str(Path(__file__).resolve().parent.parent / "tests" / "metal"))

Work = Callable[[int], Any]

device = ttnn.open_device(device_id=0, l1_small_size=32768)
torch.manual_seed(0)


def tensor(*shape: int, scale: float = 1.0, dtype: Any = ttnn.bfloat16) -> Any:
    return ttnn.from_torch(torch.randn(shape) * scale, dtype, layout=ttnn.TILE_LAYOUT, device=device)


def add() -> Work:
    a, b = tensor(256, 256), tensor(256, 256)
    return lambda _: ttnn.add(a, b)


def exp() -> Work:
    x = tensor(2048, 2048)
    return lambda _: ttnn.exp(x)


def gelu() -> Work:
    x = tensor(2048, 2048)
    return lambda _: ttnn.gelu(x)


def matmul() -> Work:
    a, b = tensor(1024, 1024), tensor(1024, 1024)
    config = ttnn.WormholeComputeKernelConfig(math_fidelity=ttnn.MathFidelity.HiFi2)
    return lambda _: ttnn.matmul(a, b, compute_kernel_config=config)


def row() -> Work:
    """One row of tiles by block-float weights, as when a model decodes."""
    x, weight = tensor(32, 2048), tensor(2048, 4096, dtype=ttnn.bfloat8_b)
    return lambda _: ttnn.matmul(x, weight)


def batch() -> Work:
    a, b = tensor(1, 32, 128, 64), tensor(1, 32, 64, 128)
    return lambda _: ttnn.matmul(a, b)


def attention() -> Work:
    """Its scores are far apart, so some weights are tiny."""
    query, key, value = (tensor(1, 8, 512, 64, scale=scale) for scale in (3, 3, 1))
    return lambda _: ttnn.transformer.scaled_dot_product_attention(query, key, value, is_causal=True)


def transformer() -> Work:
    """An encoder with the sizes of all-MiniLM-L6-v2."""
    layers, tokens, width, heads = 6, 128, 384, 12

    def dense(inputs: int, outputs: int) -> Callable[[Any], Any]:
        weight, bias = tensor(inputs, outputs, scale=inputs**-0.5), tensor(1, outputs, scale=0.1)
        return lambda x: ttnn.linear(x, weight, bias=bias)

    def norm() -> Callable[[Any, Any], Any]:
        weight, bias = tensor(1, width), tensor(1, width)
        return lambda x, residual: ttnn.layer_norm(x, residual_input_tensor=residual, weight=weight, bias=bias)

    def layer() -> Callable[[Any], Any]:
        mix, project, widen, narrow = (
            dense(width, 3 * width),
            dense(width, width),
            dense(width, 4 * width),
            dense(4 * width, width),
        )
        first_norm, second_norm = norm(), norm()

        def run(x: Any) -> Any:
            query, key, value = ttnn.transformer.split_query_key_value_and_split_heads(mix(x), num_heads=heads)
            weights = ttnn.softmax(ttnn.matmul(query, key) * (width // heads) ** -0.5, dim=-1)
            x = first_norm(project(ttnn.transformer.concatenate_heads(ttnn.matmul(weights, value))), x)
            return second_norm(narrow(ttnn.gelu(widen(x))), x)

        return run

    embedded, steps = tensor(1, tokens, width), [layer() for _ in range(layers)]

    def one_pass(_: int) -> Any:
        x = embedded
        for step in steps:
            x = step(x)
        return x

    return one_pass


def kernels() -> Work:
    """The slope is compiled in, so each round has a kernel of its own."""
    x = tensor(256, 256)
    return lambda index: ttnn.leaky_relu(x, 1 / (index + 2))


def cases() -> Work:
    from test_case_table import CASES, names_for, recording_of

    def call_all(_: int) -> None:
        for name in filter(lambda name: recording_of(name).exists(), CASES):
            returned = eval(CASES[name], names_for(device, zlib.crc32(name.encode())))
            for each in returned if isinstance(returned, list | tuple) else [returned]:
                ttnn.to_torch(each)
            returned = each = None
            device.clear_program_cache()

    return call_all


WORKS = {
    work.__name__: cache(work) for work in (add, exp, gelu, matmul, row, batch, attention, transformer, kernels, cases)
}

for line in sys.stdin:
    name, count = line.split()
    work = WORKS[name]()
    start = time.perf_counter()
    for index in range(int(count)):
        work(index)
    ttnn.synchronize_device(device)
    print(f"\nmilliseconds: {(time.perf_counter() - start) * 1e3 / int(count)}", flush=True)
ttnn.close_device(device)
