"""--ops-csv, and the tool that reads a card's file."""

import csv
import subprocess
import sys

import pytest
from conftest import Launcher

SCRIPT = """
import torch, ttnn
device = ttnn.open_device(device_id=0)
def tensor(*shape, dtype=ttnn.bfloat16, **how):
    return ttnn.from_torch(torch.ones(shape), dtype, layout=ttnn.TILE_LAYOUT, device=device, **how)
a = tensor(2, 60, 96)
b = tensor(96, 64, dtype=ttnn.bfloat8_b, memory_config=ttnn.L1_MEMORY_CONFIG)
config = ttnn.MatmulMultiCoreReuseMultiCastProgramConfig(
    compute_with_storage_grid_size=(2, 2), in0_block_w=3, out_subblock_h=2, out_subblock_w=1, per_core_M=2,
    per_core_N=1, transpose_mcast=False, fused_activation=None)
math = ttnn.WormholeComputeKernelConfig(math_fidelity=ttnn.MathFidelity.HiFi3)
c = ttnn.matmul(a, b, program_config=config, compute_kernel_config=math)  # the product
ttnn.graph.begin_graph_capture(ttnn.graph.RunMode.NORMAL)
ttnn.add(c, c, output_tensor=c)
assert any("Binary" in str(node) for node in ttnn.graph.end_graph_capture())
trace = ttnn.begin_trace_capture(device)
ttnn.add(c, c, output_tensor=c)
ttnn.end_trace_capture(device, trace)
for _ in range(2):
    ttnn.execute_trace(device, trace)
"""
NAME = '=a "b", c.py'


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    launcher = Launcher(tmp_path_factory.mktemp("ops"))
    launcher.script(SCRIPT, NAME)
    run = f"exec(compile(open({NAME!r}).read(), {NAME!r}, 'exec'))"
    done = launcher.run("--ops-csv", "ops.csv", sys.executable, "-c", run)
    assert done.returncode == 0, done.stderr
    return launcher.folder / "ops.csv", done.stderr


def operand(row, name):
    return [row[f"{name}_{side}_PAD[LOGICAL]"] for side in "WZYX"], row[f"{name}_DATATYPE"], row[f"{name}_MEMORY"]


def test_each_launch_has_a_row_with_its_tensors_and_its_time(written):
    path, printed = written
    with path.open(newline="") as file:
        product, *sums = csv.DictReader(file)
    dram, l1 = "DEV_0_DRAM_INTERLEAVED", "DEV_0_L1_INTERLEAVED"
    result = (["1[1]", "2[2]", "64[60]", "64[64]"], "BFLOAT16", dram)
    assert operand(product, "INPUT_0") == (["1[1]", "2[2]", "64[60]", "96[96]"], "BFLOAT16", dram)
    assert operand(product, "INPUT_1") == (["1[1]", "1[1]", "96[96]", "64[64]"], "BFLOAT8_B", l1)
    assert operand(product, "OUTPUT_0") == result
    assert [product[key] for key in ("OP CODE", "MATH FIDELITY", "CORE COUNT")] == [
        "MatmulDeviceOperation",
        "HiFi3",
        "4",
    ]
    assert "math_fidelity=HiFi3;" in product["ATTRIBUTES"]
    assert product["PYTHON FILE"] == f"'{NAME}"
    assert "the product" in SCRIPT.splitlines()[int(product["PYTHON LINE"]) - 1]
    microseconds = next(line.split()[2] for line in printed.splitlines() if line.endswith("MatmulDeviceOperation"))
    assert int(product["DEVICE KERNEL DURATION [ns]"]) == pytest.approx(1000 * float(microseconds), abs=51)
    assert [operand(row, "OUTPUT_0") for row in sums] == [result] * 3
    replays = [(row["METAL TRACE REPLAY SESSION ID"], row["PROGRAM CACHE HIT"]) for row in sums]
    assert replays == [("", "False"), ("1", "True"), ("2", "True")]


def test_tt_perf_report_prints_its_table(written):
    pytest.importorskip("tt_perf_report")
    path, _ = written
    words = [sys.executable, "-m", "tt_perf_report.perf_report", "--no-color", "--no-stacked-report", path]
    table = subprocess.check_output(words, text=True, cwd=path.parent)
    assert "b={2} x 64 x 96 x 64" in table and "HiFi3 BF16 x BFP8 => BF16" in table
