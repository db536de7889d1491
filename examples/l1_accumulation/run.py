#!/usr/bin/env python3
"""Run job.json on made-up inputs and print each step's error. Usage: run.py [PATH OF ttgrid-submit]"""

import json
import random
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

LENGTH = 4096
STEPS = (
    "float32 partials, added by the packer",
    "float32 partials, spilled and reloaded",
    "bfloat16 partials, added by the packer",
    "no remedy: bfloat16 DST throughout",
)


def save_normal(path: Path, rows: int, columns: int, rng: random.Random) -> None:
    header = str({"descr": "<f4", "fortran_order": False, "shape": (rows, columns)}).ljust(117) + "\n"
    values = struct.pack(f"<{rows * columns}f", *(rng.gauss(0, 1) for _ in range(rows * columns)))
    path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + values)


def main() -> int:
    submit = sys.argv[1] if len(sys.argv) > 1 else "ttgrid-submit"
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as folder:
        save_normal(Path(folder, "a.npy"), 32, LENGTH, rng)
        save_normal(Path(folder, "b.npy"), LENGTH, 32, rng)
        job = shutil.copy(Path(__file__).with_name("job.json"), folder)
        done = subprocess.run([submit, "run", job, "--verify", "--json"], stdout=subprocess.PIPE, check=False)
    if done.returncode:
        return done.returncode
    print(f"Relative error of sums of {LENGTH} products:")
    for name, step in zip(STEPS, json.loads(done.stdout)["steps"], strict=True):
        print(f"  {name:<40}{step['verify']['relative_error']:.1e}")
    return 0


if __name__ == "__main__":
    sys.exit(main())
