#!/usr/bin/env python3
"""Run job.json on made-up inputs and compare its two steps. Usage: run.py [PATH OF ttgrid-submit [OPTION]...]"""

import json
import random
import shutil
import struct
import subprocess
import sys
import tempfile
from pathlib import Path

SIDE = 2048
STEPS = ("every core reads", "four roles")


def save_signs(path: Path, rng: random.Random) -> None:
    """Values of -1, 0 and 1, whose products and sums are exact in every format that the job uses."""
    header = str({"descr": "<f4", "fortran_order": False, "shape": (SIDE, SIDE)}).ljust(117) + "\n"
    pool = struct.pack(f"<{64 * SIDE}f", *rng.choices((-1, 0, 1), k=64 * SIDE))
    rows = (pool[4 * start : 4 * (start + SIDE)] for start in rng.sample(range(63 * SIDE), SIDE))
    path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + b"".join(rows))


def main() -> int:
    submit, *options = sys.argv[1:] or ["ttgrid-submit"]
    rng = random.Random(1)
    with tempfile.TemporaryDirectory() as name:
        folder = Path(shutil.copytree(Path(__file__).parent, name, dirs_exist_ok=True))
        save_signs(folder / "a.npy", rng)
        save_signs(folder / "b.npy", rng)
        command = [submit, "run", str(folder / "job.json"), "--time", "--json", *options]
        done = subprocess.run(command, stdout=subprocess.PIPE, check=False)
        if done.returncode:
            print(json.loads(done.stdout or "{}").get("error", "ttgrid-submit failed"), file=sys.stderr)
            return done.returncode
        same = (folder / "generic.npy").read_bytes() == (folder / "roles.npy").read_bytes()
    steps = dict(zip(STEPS, json.loads(done.stdout)["steps"], strict=True))
    print(f"{'':<18}{'MiB from DRAM':>14}{'cycles':>10}{'TFLOPS':>8}")
    for title, step in steps.items():
        mib = step["noc"]["dram_read_bytes"] / 2**20
        print(f"{title:<18}{mib:>14.1f}{step['device_cycles']:>10}{step['timing']['tflops']:>8.0f}")
    for title, step in steps.items():
        print(f"\n{title}: {step['timing']['bottleneck']}")
    print("\nThe two products are identical." if same else "\nThe two products differ.")
    return 0 if same else 1


if __name__ == "__main__":
    sys.exit(main())
