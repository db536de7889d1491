"""Calls of ttnn against torch, for kernels that the recorded cases leave out. `run --table` takes them all."""

import zlib
from pathlib import Path

import pytest
import torch
import ttnn
from test_case_table import TOLERANCE, names_for

LINES = [line for line in Path(__file__).with_name("operations.txt").read_text().splitlines() if line[0] != "#"]
CASES = dict(line.split(None, 1) for line in LINES)
QUICK = {
    "conv/avg-pool-padded",
    "norm/layer-large",
    "norm/layer-welford",
    "move/contiguous-shards",
    "move/pad-uint16",
    "reduce/sampling-greedy",
}


def nd(shape, banks, memory, **strategy):
    cores = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(banks - 1, 0))])
    return ttnn.MemoryConfig(memory, ttnn.NdShardSpec(ttnn.Shape(shape), cores, **strategy))


@pytest.mark.parametrize(
    "name", [pytest.param(name, marks=[] if name in QUICK else pytest.mark.table) for name in CASES]
)
def test_a_call_agrees_with_torch(device, name):
    call, reference = CASES[name].split(" => ")
    names, inputs = names_for(device, zlib.crc32(name.encode())), []

    def t(*shape, **options):
        tensor = names["t"](*shape, **options)
        inputs.append(ttnn.to_torch(tensor).double())
        return tensor

    output = ttnn.to_torch(eval(call, names | {"t": t, "nd": nd}))
    wanted = eval(reference, {"torch": torch, "F": torch.nn.functional, **dict(zip("abcde", inputs, strict=False))})
    assert output.numel() == wanted.numel()
    error = torch.linalg.norm(output.double().flatten() - wanted.flatten())
    assert error <= (TOLERANCE * torch.linalg.norm(wanted) if output.is_floating_point() else 0)


@pytest.mark.table
def test_random_numbers_run_on_until_the_next_seed(device):
    names = names_for(device, 0)
    ones, t = torch.ones(32), names["t"]
    logits, labels = t(1, 1, 32, 64), names["given"]([[[list(range(64))] * 32]])
    k = ttnn.from_torch(32 * ones.int(), ttnn.uint32, device=device)
    p = ttnn.from_torch(ones, ttnn.bfloat16, device=device)
    draws = [ttnn.sampling(logits, labels, k=k, p=p, temp=p, seed=seed) for seed in (7, None, None, 7, None)]
    first, second, third, *again = (ttnn.to_torch(draw).tolist() for draw in draws)
    assert first != second != third
    assert again == [first, second]
