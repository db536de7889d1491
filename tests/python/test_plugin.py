import os
import subprocess
import sys
from pathlib import Path

TESTS = """
import numpy as np, pytest, ttgrid
from kernels import run_body, tiled

kept = []
assert ttgrid.get_arch_name() == "blackhole"

@pytest.mark.parametrize("turn", range(3))
def test_starts_empty(device, turn):
    assert device.arch() is ttgrid.Arch.BLACKHOLE and device.options["shuffle"] == 3
    kept.append(tiled(device, np.ones(1), memory_config=ttgrid.L1_MEMORY_CONFIG))
    assert kept[-1].buffer_address() == device.l1_size_per_core() - 2048

@pytest.mark.ttgrid(shuffle=None, grid=(2, 1))
def test_marked(device):
    assert device.options["shuffle"] is None and device.core_grid.x == 2

def test_starves(device):
    with pytest.raises(ttgrid.Fault):
        run_body(device, "cb_wait_front(0, 1);")
    assert False
"""


def test_the_fixture_and_its_options_under_xdist(tmp_path):
    (tmp_path / "test_user.py").write_text(TESTS)
    options = ["--ttgrid-arch=blackhole", "--ttgrid-grid=1x1", "--ttgrid-shuffle=3", "--ttgrid-save-failed=failed"]
    environment = os.environ | {
        "PYTEST_DISABLE_PLUGIN_AUTOLOAD": "1",
        "PYTEST_PLUGINS": "ttgrid.pytest_plugin,xdist.plugin",
        "PYTHONPATH": os.pathsep.join([str(Path(__file__).parent), *sys.path]),
    }
    command = [sys.executable, "-B", "-m", "pytest", "-n2", *options]
    done = subprocess.run(command, cwd=tmp_path, env=environment, capture_output=True, text=True, timeout=300)
    assert "1 failed, 4 passed" in done.stdout, done.stdout + done.stderr
    assert "[cb-starved]" in done.stdout.partition("ttgrid findings")[2]
    assert len(list(tmp_path.glob("failed/test_starves-*/job.json"))) == 1
