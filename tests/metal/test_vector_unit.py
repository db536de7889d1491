"""The tree's SFPU functions under the real ttnn."""

import hashlib
import json
import os
import shutil
import sys
from pathlib import Path

import numpy as np
import pytest
import torch
import ttnn
from test_case_table import names_for

CHIP = os.environ["ARCH_NAME"].removesuffix("_b0")
RECORDED = json.loads((Path(__file__).parents[1] / "recordings/sfpu/ttnn.json").read_text())


def recorded_inputs():
    index = np.arange(65536, dtype=np.uint32)
    hashed = index * np.uint32(2654435761)
    return {
        "all_bf16": torch.from_numpy(index.astype(np.int16)).view(torch.bfloat16),
        "sweep_f32": torch.from_numpy((index << 16 | hashed >> 16).view(np.float32)),
        "mid_f32": torch.from_numpy(((hashed.view(np.int32) >> 8) * 2.0**-20).astype(np.float32)),
        "hash_i32": torch.from_numpy(hashed.view(np.int32)),
        "y": torch.from_numpy((index * np.uint32(2246822519) + np.uint32(374761393)).view(np.int32)),
    }


def on(device, values):
    return ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device)


def test_calls_have_the_recorded_bits(device):
    if not os.environ["TTGRID_RUN_RELEASE"].startswith("0.81"):
        pytest.skip("the recordings are of 0.81")
    inputs = {name: on(device, values.reshape(256, 256)) for name, values in recorded_inputs().items()}
    names = {"ttnn": ttnn, "y": inputs["y"], "floats": on(device, torch.zeros(256, 256))}
    differing = []
    for case in filter(lambda case: case["chip"] == CHIP, RECORDED):
        output = ttnn.to_torch(eval(case["call"], names | {"x": inputs[case["input"]]}))
        if hashlib.sha256(output.contiguous().view(torch.uint8).numpy()).hexdigest() != case["sha256"]:
            differing.append((case["call"], case["input"]))
    assert differing == []


@pytest.mark.table
@pytest.mark.parametrize("chip", ["wormhole", "blackhole"])
@pytest.mark.parametrize("options", [[], ["--without-avx512"], ["--portable-math"]], ids=["best", "avx2", "portable"])
def test_they_have_them_on_each_chip_and_instruction_set(launcher, chip, options):
    test = f"{__file__}::{test_calls_have_the_recorded_bits.__name__}"
    result = launcher.run("--arch", chip, *options, sys.executable, "-m", "pytest", "-p", "no:cacheprovider", test)
    assert result.returncode == 0, result.stdout


# ttsim refuses most of these on Wormhole. The greatest error is relative to the value, or to 1 if that is more.
WITHOUT_RECORDING = {
    "ttnn.exp(t(32, 64, dtype=f32))": ("a.exp()", 3e-7),
    "ttnn.log(t(32, 64, dtype=f32, low=0.01, high=90))": ("a.log()", 3e-7),
    "ttnn.divide(t(32, 64, dtype=f32), t(32, 64, dtype=f32))": ("a / b", 3e-7),
    "ttnn.multiply(t(32, 64, dtype=i32, low=-9999, high=9999), t(32, 64, dtype=i32, low=-9999))": ("a * b", 0),
    "ttnn.subtract(t(32, 64, dtype=i32, low=-(2**29), high=2**29), t(32, 64, dtype=i32, low=-99))": ("a - b", 0),
    "ttnn.mac(t(32, 64), t(32, 64), t(32, 64))": ("a * b + c", 0.004),
    "ttnn.tanh(t(32, 64, scale=2), fast_and_approximate_mode=True)": ("a.tanh()", 0.03),
}


@pytest.mark.parametrize("call", WITHOUT_RECORDING)
def test_a_call_without_a_recording_agrees_with_torch(device, call):
    reference, tolerance = WITHOUT_RECORDING[call]
    names, inputs = names_for(device, 1), []

    def t(*shape, **options):
        inputs.append(names["t"](*shape, **options))
        return inputs[-1]

    output = ttnn.to_torch(eval(call, names | {"t": t})).double()
    wanted = eval(reference, {name: ttnn.to_torch(x).double() for name, x in zip("abc", inputs, strict=False)})
    assert ((output - wanted).abs() / wanted.abs().clamp(min=1)).max() <= tolerance


@pytest.mark.parametrize("call", ["ttnn.gelu(x)", "ttnn.pow(x, 2.5)"])
def test_later_tiles_of_a_core_have_the_bits_of_the_first(device, call):
    copies = 5
    values = recorded_inputs()["all_bf16"].reshape(256, 256).repeat(copies, 1)
    output = ttnn.to_torch(eval(call, {"ttnn": ttnn, "x": on(device, values)}))
    first = ttnn.to_torch(eval(call, {"ttnn": ttnn, "x": on(device, values[:256])}))
    assert torch.equal(output.view(torch.int16), first.view(torch.int16).repeat(copies, 1))


def test_an_edited_coefficient_changes_exp(device, launcher):
    tree = launcher.folder / "tree"
    shutil.copytree(launcher.tree, tree, copy_function=os.symlink)
    (header,) = tree.glob(f"tt_metal/hw/ckernels/{os.environ['ARCH_NAME']}/**/ckernel_sfpu_exp.h")
    text = header.read_text()
    header.unlink()
    header.write_text(text.replace("1.0017248f", "1.5f").replace("0x3c02", "0x3e00"))  # as a float, and as a float16
    script = """
        import torch, ttnn
        device = ttnn.open_device(device_id=0)
        x = ttnn.from_torch(torch.zeros(32, 32).bfloat16(), layout=ttnn.TILE_LAYOUT, device=device)
        print("exp(0) =", ttnn.to_torch(ttnn.exp(x))[0, 0].item())
        ttnn.close_device(device)
    """
    result = launcher.run("--tt-metal", tree, *launcher.script(script))
    assert "exp(0) = 1.5\n" in result.stdout, result.stderr
    assert ttnn.to_torch(ttnn.exp(on(device, torch.zeros(32, 32).bfloat16())))[0, 0] == 1
