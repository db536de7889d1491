"""Calls of ttnn, against the outputs that ttsim gave for them. `run --table` takes them all, and CI a few."""

import os
import zlib
from importlib.metadata import version
from pathlib import Path

import numpy as np
import pytest
import torch
import ttnn

FOLDER = Path(__file__).parent / "cases"
RECORDINGS = FOLDER / os.environ["ARCH_NAME"].removesuffix("_b0")
LINES = [line for line in (FOLDER / "cases.txt").read_text().splitlines() if line and not line.startswith("#")]
CASES = dict(line.split(None, 1) for line in LINES)
TOLERANCE = 0.02  # of the norm, for floats
RECORDED_RELEASE = "0.81.1"  # another has other kernels, and so only comes close

QUICK = {
    "attention/sdpa-padded",
    "binary/add",
    "conv/avg-pool",
    "matmul/dram-sharded",
    "move/l1-interleaved",
    "reduce/sum-h",
}


def names_for(device, seed):
    """What a case may use. The recordings depend on these inputs, and RandomState's stream never changes."""
    random = np.random.RandomState(seed)
    integers = {"i32": ttnn.int32, "u32": ttnn.uint32, "u16": ttnn.uint16, "u8": ttnn.uint8}
    floats = {"bf16": ttnn.bfloat16, "f32": ttnn.float32, "bfp8": ttnn.bfloat8_b, "bfp4": ttnn.bfloat4_b}
    places = {"L1": ttnn.L1_MEMORY_CONFIG, "DRAM": ttnn.DRAM_MEMORY_CONFIG}
    layouts = {"RM": ttnn.ROW_MAJOR_LAYOUT, "TILE": ttnn.TILE_LAYOUT}

    def draw(shape, dtype, low=0, high=None, scale=1.0):
        if dtype in integers.values():
            return random.randint(low, high or 100, shape).astype(np.int32)
        values = random.standard_normal(shape) * scale if high is None else random.uniform(low, high, shape)
        return values.astype(np.float32)

    def t(*shape, dtype=ttnn.bfloat16, layout=ttnn.TILE_LAYOUT, mem=None, tile=None, on=device, **spread):
        values = torch.from_numpy(draw(shape, dtype, **spread))
        return ttnn.from_torch(
            values, dtype, layout=layout, device=on, memory_config=mem, tile=tile and ttnn.Tile(tile)
        )

    def sharded(shape, x, y, how="BLOCK", by="ROW_MAJOR"):
        strategy, orientation = getattr(ttnn.ShardStrategy, how), getattr(ttnn.ShardOrientation, by)
        return ttnn.create_sharded_memory_config(shape, ttnn.CoreGrid(x=x, y=y), strategy, orientation)

    def math(fidelity="HiFi4", fp32=False, l1_acc=False, approx=False):
        return ttnn.WormholeComputeKernelConfig(
            math_fidelity=getattr(ttnn.MathFidelity, fidelity),
            math_approx_mode=approx,
            fp32_dest_acc_en=fp32,
            packer_l1_acc=l1_acc,
        )

    def chunks(x, y, q, k, **more):
        return ttnn.SDPAProgramConfig(compute_with_storage_grid_size=(x, y), q_chunk_size=q, k_chunk_size=k, **more)

    def given(values):
        return ttnn.from_torch(torch.tensor(values).int(), ttnn.int32, device=device)

    helpers = {"ttnn": ttnn, "torch": torch, "device": device, "t": t, "sharded": sharded, "math": math}
    return integers | floats | places | layouts | helpers | {"chunks": chunks, "given": given}


def recording_of(name):
    return RECORDINGS / f"{name.replace('/', '.')}.npz"


def parameter(name):
    return pytest.param(name, marks=[] if name in QUICK else [pytest.mark.table])


@pytest.mark.parametrize("name", [parameter(name) for name in CASES if recording_of(name).exists()])
def test_a_call_gives_what_ttsim_gave(device, name):
    device.clear_program_cache()
    returned = eval(CASES[name], names_for(device, zlib.crc32(name.encode())))
    outputs = [ttnn.to_torch(each) for each in (returned if isinstance(returned, list | tuple) else [returned])]
    for output, expected in zip(outputs, np.load(recording_of(name)).values(), strict=True):
        assert output.shape == expected.shape
        if not output.is_floating_point() or version("ttnn") == RECORDED_RELEASE:
            np.testing.assert_array_equal(output.double().numpy(), expected)
            continue
        values, finite = output.double().numpy(), np.isfinite(expected)
        np.testing.assert_array_equal(values[~finite], expected[~finite])
        wanted = expected[finite].astype(np.float64)
        assert np.linalg.norm(values[finite] - wanted) <= TOLERANCE * np.linalg.norm(wanted)
