"""A tree's own SFPU functions, over ttgrid's SFPI and vector unit."""

import os
import shutil

import footprints
import pytest
import vector_faults
import vector_rig
from footprints import includes_for
from wheels import tree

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


@pytest.mark.parametrize("chip, dst", [("wormhole", "bfloat16"), ("wormhole", "float32"), ("blackhole", "float32")])
def test_functions_have_the_recorded_bits_on_every_instruction_set(open_on, chip, dst):
    home = tree("0.81.1")
    names = [name for name, case in vector_rig.RECORDED.items() if f"{chip} {dst}" in case]
    includes = includes_for(home, " ".join(vector_rig.RECORDED[name]["code"] for name in names))
    assert vector_rig.differing_recordings(open_on(home, chip), chip, dst, names, includes) == []


def test_each_misuse_of_state_is_named_and_no_look_alike(open_on):
    assert vector_faults.misjudged(open_on(tree("0.81.1"), "wormhole")) == {}


@pytest.mark.parametrize("setting", [("wormhole", False, False), ("blackhole", True, True)])
def test_the_standalone_footprints_are_what_the_functions_do(open_on, setting):
    home = tree(footprints.RELEASE)
    measured = footprints.measure_all(open_on(home, setting[0]), home, *setting)
    written = footprints.written(setting)
    assert measured == {name: written[name] for name in measured}


def test_an_edited_init_is_judged_by_what_it_now_loads(open_on, tmp_path):
    home = tmp_path / "tree"
    shutil.copytree(tree("0.81.1"), home, copy_function=os.symlink)
    header = home / "tt_metal/hw/inc/api/compute/eltwise_unary/rsqrt.h"
    text = header.read_text()
    header.unlink()
    header.write_text(text.replace("sfpu::rsqrt_init, (APPROX)", "sfpu::sqrt_init, (!APPROX)"))
    assert list(vector_faults.misjudged(open_on(home, "wormhole"))) == ["of the same family"]
