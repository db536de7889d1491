"""random_npy.py FOLDER NAME=ROWSxCOLUMNS...: writes float32 .npy files of values in [-1, 1), without numpy."""

import math
import random
import struct
import sys
from array import array
from pathlib import Path


def write(path: Path, shape: tuple[int, ...]) -> None:
    header = f"{{'descr': '=f4', 'fortran_order': False, 'shape': {shape}}}".replace(
        "=", "<" if sys.byteorder == "little" else ">"
    )
    header += " " * (-(len(header) + 11) % 64) + "\n"
    draws = array("h", random.Random(path.name).randbytes(2 * math.prod(shape)))
    values = array("f", [draw / 32768 for draw in draws])
    path.write_bytes(b"\x93NUMPY\x01\x00" + struct.pack("<H", len(header)) + header.encode() + values.tobytes())


if __name__ == "__main__":
    for argument in sys.argv[2:]:
        name, _, sizes = argument.partition("=")
        write(Path(sys.argv[1]) / f"{name}.npy", tuple(int(size) for size in sizes.split("x")))
