import os
import subprocess
import sys
from pathlib import Path

import pytest

LANDMARKS = {"0.76": "compute/src_order.h", "0.77": "compute/situ_glu.h", "0.81": "dataflow/dfb_access.h"}


class Shell:
    """A user's shell, in an empty folder, with a cache of its own."""

    def __init__(self, home):
        self.home, self.folder, self.overlays = home, home / "work", home / "cache/ttgrid/metal"
        self.build = Path(os.environ["TTGRID_BUILD"])
        self.environment = {"PATH": "/usr/bin:/bin", "XDG_CACHE_HOME": home / "cache", "PYTHONDONTWRITEBYTECODE": "1"}
        # The observer is preloaded ahead of the sanitizer of a ttgrid-run that another starts.
        self.environment["ASAN_OPTIONS"] = "verify_asan_link_order=0"
        self.folder.mkdir()

    def write(self, name, text=""):
        path = self.home / name
        path.parent.mkdir(parents=True, exist_ok=True)
        path.write_text(text)
        path.chmod(0o755)
        return path

    def checkout(self, name, headers="0.81"):
        """As much of a tree as ttgrid-run looks at."""
        self.write(f"{name}/tt_metal/hw/inc/api/{LANDMARKS.get(headers, 'other.h')}")
        for chip in ("wormhole_b0_80", "blackhole_140"):
            self.write(f"{name}/tt_metal/soc_descriptors/{chip}_arch.yaml", chip)
        return self.home / name

    def wheel(self, packages, release="0.81.1", headers="0.81"):
        self.write(f"{packages}/ttnn/__init__.py", "raise SystemExit('ttnn was imported')")
        self.write(f"{packages}/ttnn-{release}.dist-info/RECORD")
        return self.checkout(f"{packages}/ttnn", headers)

    def venv(self, name):
        subprocess.run([sys.executable, "-m", "venv", "--without-pip", self.home / name], check=True)
        return next((self.home / name).glob("lib/*/site-packages")).relative_to(self.home)

    def sender(self, script):
        """The words that run a script with the names of channel.py."""
        opening = f"import os, random, sys; sys.path.append({str(Path(__file__).parent)!r}); from channel import *\n"
        return sys.executable, "-c", opening + script

    def start(self, *words, env=None, **popen):
        pipes = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE, "text": True, "errors": "replace"}
        environment = self.environment | (env or {})
        return subprocess.Popen([self.build / "ttgrid-run", *words], cwd=self.folder, env=environment, **pipes | popen)

    def run(self, *words, env=None):
        with self.start(*words, env=env) as process:
            stdout, stderr = process.communicate(timeout=60)
        return subprocess.CompletedProcess(words, process.returncode, stdout, stderr)

    def variables(self, *options, env=None):
        done = self.run(*options, "env", "-0", env=env)
        assert done.returncode == 0, done.stderr
        return dict(entry.split("=", 1) for entry in done.stdout.split("\0")[:-1])

    def refusal(self, *words, env=None):
        done = self.run(*words, "touch", "ran", env=env)
        assert done.returncode in (2, 3) and not (self.folder / "ran").exists()
        return done.stderr


@pytest.fixture
def bare_shell(tmp_path):
    return Shell(tmp_path)


@pytest.fixture
def shell(bare_shell):
    """One that has a tree."""
    bare_shell.environment["TT_METAL_HOME"] = bare_shell.wheel("packages")
    return bare_shell
