#!/usr/bin/env python3
"""Fetches the kernel sources of a ttnn release into the user's cache."""

import os
import subprocess
import sys
import tempfile
import zipfile
from pathlib import Path

FEBRUARY, BETWEEN = "0.66.0", "0.68.0"
SOURCE_SUFFIXES = (".cpp", ".h", ".hpp", ".inl")


def tree(release: str) -> Path:
    """What TT_METAL_HOME would be."""
    cache = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ttgrid-upstream"
    home = cache / f"ttnn-{release}"
    if home.is_dir():
        return home
    cache.mkdir(parents=True, exist_ok=True)
    with tempfile.TemporaryDirectory(dir=cache) as scratch:
        platform = ["--python-version", "3.10", "--platform", "manylinux_2_34_x86_64", "--only-binary", ":all:"]
        download = [sys.executable, "-m", "pip", "download", "--quiet", "--no-deps", "--dest", scratch]
        if subprocess.run([*download, *platform, f"ttnn=={release}"], check=False, stdout=sys.stderr).returncode:
            raise RuntimeError(f"pip could not download ttnn {release}, and {home} does not hold it")
        with zipfile.ZipFile(next(Path(scratch).glob("*.whl"))) as wheel:
            names = [name for name in wheel.namelist() if name.startswith(("ttnn/ttnn/", "ttnn/tt_metal/"))]
            wheel.extractall(scratch, [name for name in names if name.endswith(SOURCE_SUFFIXES)])
        if not home.is_dir():  # another run may have been quicker
            (Path(scratch) / "ttnn").rename(home)
    return home
