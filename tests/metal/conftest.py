"""These tests run inside ttgrid-run. Most use `device`, since each process that imports ttnn costs seconds."""

import os
import subprocess
import sys
import textwrap
from pathlib import Path

import pytest


def pytest_configure(config):
    config.addinivalue_line("markers", "table: a case that only `run --table` takes")


@pytest.fixture(scope="module")
def device():
    import ttnn

    opened = ttnn.open_device(device_id=0, l1_small_size=32768)
    yield opened
    ttnn.close_device(opened)


class Launcher:
    """Starts a ttgrid-run of its own, in an empty folder, as a user's shell would."""

    def __init__(self, folder):
        self.folder = folder
        self.build = Path(os.environ["TTGRID_BUILD"])
        self.tree = Path(os.environ["TTGRID_RUN_TREE"])
        ours = ("TT_", "TTGRID_RUN_", "LD_PRELOAD", "ARCH_NAME", "PYTEST_")
        self.environment = {name: value for name, value in os.environ.items() if not name.startswith(ours)}

    def start(self, *words, env=None, **popen):
        """env adds to the environment."""
        command = [self.build / "ttgrid-run", *words]
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True}
        return subprocess.Popen(command, cwd=self.folder, env=self.environment | (env or {}), **(pipes | popen))

    def run(self, *words, env=None):
        with self.start(*words, env=env) as process:
            try:
                stdout, stderr = process.communicate(timeout=300)
            finally:
                process.kill()
        return subprocess.CompletedProcess(process.args, process.returncode, stdout, stderr)

    def script(self, text, name="script.py"):
        """Writes a script, and returns the words that run it. It can import the modules of this folder."""
        (self.folder / name).write_text(textwrap.dedent(text))
        return sys.executable, name


@pytest.fixture
def launcher(tmp_path):
    return Launcher(tmp_path)
