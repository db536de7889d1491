"""The example that generates text. It downloads its model from Hugging Face."""

import csv
import sys
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/ttnn/distilgpt2.py"


@pytest.mark.table
def test_distilgpt2_agrees_with_torch_and_has_a_row_for_each_operation(launcher):
    pytest.importorskip("transformers")
    done = launcher.run("--ops-csv", "ops.csv", sys.executable, EXAMPLE, "--tokens", "3")
    assert done.returncode == 0, done.stdout + done.stderr
    assert "torch's top token: 3 of 3 steps" in done.stdout
    with (launcher.folder / "ops.csv").open(newline="") as file:
        rows = list(csv.DictReader(file))
    assert all(row["INPUT_0_DATATYPE"] and row["OUTPUT_0_DATATYPE"] for row in rows)
    replayed = [row["OP CODE"] for row in rows if row["METAL TRACE REPLAY SESSION ID"] == "2"]
    assert replayed.count("MatmulDeviceOperation") == 6 * 4 + 1
