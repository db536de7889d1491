"""A tree's own SFPU functions, over ttgrid's SFPI and vector unit."""

import os
import re
import sys
from pathlib import Path

import pytest
from job import BUILD
from wheels import tree

sys.path += [str(Path(__file__).parents[2] / folder) for folder in ("client/python", "tests/python")]
os.environ["TTGRID_LIBRARY"] = str(BUILD / "libttgrid.so")

import vector_faults
import vector_rig

import ttgrid as ttnn

pytestmark = pytest.mark.filterwarnings("error::ttgrid.KernelWarning")


@pytest.fixture
def open_on(monkeypatch, tmp_path):
    devices = []

    def opened(home, chip):
        monkeypatch.setenv("TT_METAL_HOME", str(home))
        monkeypatch.setenv("XDG_RUNTIME_DIR", str(tmp_path))
        monkeypatch.delenv("TTGRID_SOCKET", raising=False)
        devices.append(ttnn.open_device(arch=chip, grid=vector_rig.GRID, timeout=120))
        return devices[-1]

    yield opened
    for device in devices:
        ttnn.close_device(device)


def includes_for(home, code):
    """The headers of the API that define what the code calls."""
    called = set(re.findall(r"\b(\w+)\s*[<(]", code))
    api = home / "tt_metal/hw/inc"
    headers = sorted([*api.glob("api/compute/*.h"), *api.glob("api/compute/eltwise_unary/*.h")])
    defining = [path for path in headers if called & set(re.findall(r"ALWI void (\w+)", path.read_text()))]
    return "\n".join(f'#include "{path.relative_to(api)}"' for path in defining)


@pytest.mark.parametrize("chip, dst", [("wormhole", "bfloat16"), ("wormhole", "float32"), ("blackhole", "float32")])
def test_functions_have_the_recorded_bits_on_every_instruction_set(open_on, chip, dst):
    home = tree("0.81.1")
    names = [name for name, case in vector_rig.RECORDED.items() if f"{chip} {dst}" in case]
    includes = includes_for(home, " ".join(vector_rig.RECORDED[name]["code"] for name in names))
    assert vector_rig.differing_recordings(open_on(home, chip), chip, dst, names, includes) == []


def test_each_misuse_of_state_is_named_and_no_look_alike(open_on):
    assert vector_faults.misjudged(open_on(tree("0.81.1"), "wormhole")) == {}
