"""Short programs for steps.cpp, on raw words. tests/recordings/engine.txt has what ttsim gave for each."""

import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

import numpy as np

KERNEL = Path(__file__).with_name("steps.cpp")
STEPS = re.findall(r"^ +STEP\((\w+),", KERNEL.read_text(), re.MULTILINE)
FULL = (32, 32)
BITS = {"float32": 32, "int32": 32, "bfloat16": 16, "float16": 16, "uint16": 16, "bfloat4_b": 4}
SPECIAL = [
    0,
    0x80000000,
    0x7F800000,
    0xFF800000,
    0x7FC00000,
    0xFFC10000,
    0x00400000,
    0x80010000,
    0x7F7FFFFF,
    0x00800000,
]
SPECIAL_HALVES = [0, 0x8000, 0x7C00, 0x7FFF, 0xFFFF, 0x0200, 0x8001, 0x0400, 0x8401, 0x7BFF]


def noise(seed, count):
    """The same words from every version of numpy."""
    return np.frombuffer(hashlib.shake_128(seed.encode()).digest(4 * count), np.uint32)


@dataclass(frozen=True)
class Buffer:
    """Two pages. The second of a full tile has special values, and that of a scaler is dense."""

    index: int
    dtype: str
    tile: tuple[int, int] = FULL
    role: str = "data"

    def floats(self, random, page):
        if self.role == "scaler" and page == 0:
            in_first_row = np.arange(random.size) % (16 * min(self.tile[0], 16)) < 16
            return np.where(in_first_row, 0x3F800000, 0).astype(np.uint32)
        words = random & 0x81FFFFFF | 0x3E000000
        words = words + ((random >> 26 & 1) << 24)
        special = page == 1 and self.tile == FULL and self.role == "data" and self.dtype != "float16"
        return np.where(special & (random % 23 == 0), np.take(SPECIAL, random % 10), words).astype(np.uint32)

    def page(self, page):
        count = self.tile[0] * self.tile[1]
        random = noise(f"{self.index} {page}", count)
        if self.dtype == "float32":
            return self.floats(random, page).tobytes()
        if self.dtype == "bfloat16":
            return (self.floats(random, page) >> 16).astype(np.uint16).tobytes()
        if self.dtype == "float16":
            halves = self.floats(random, page).view(np.float32).astype(np.float16).view(np.uint16)
            if page == 1 and self.role == "data":
                halves = np.where(random % 23 == 0, np.take(SPECIAL_HALVES, random % 10), random >> 16)
            return halves.astype(np.uint16).tobytes()
        exponents = (125 + random[: max(count // 16, 16)] % 4).astype(np.uint8) if "_b" in self.dtype else b""
        return bytes(exponents) + random.tobytes()[: count * BITS.get(self.dtype, 8) // 8]

    def words(self):
        return np.frombuffer(self.page(0) + self.page(1), np.int32).reshape(2, -1)


def table_of(**rows):
    """Inputs count from 0, and the names that begin with "to_" from 16."""
    inputs = [name for name in rows if not name.startswith("to_")]
    outputs = [name for name in rows if name.startswith("to_")]
    free = [*range(16), *range(16 + len(outputs), 32)]
    indices = dict(zip(inputs, free, strict=False)) | {name: 16 + n for n, name in enumerate(outputs)}
    return {name: Buffer(indices[name], *row) for name, row in rows.items()}


def named(shape):
    return f"{shape[0]}x{shape[1]}"


def shapes_table(dtype, shapes):
    rows = {}
    for shape in [FULL, *shapes]:
        rows[named(shape)] = (dtype, shape, "plain")
        rows[f"ones_{named(shape)}"] = (dtype, shape, "scaler")
        rows[f"to_{named(shape)}"] = (dtype, shape, "out")
        if shape != FULL:
            rows[f"b8_{named(shape)}"] = ("bfloat8_b", shape)
            rows[f"to_b8_{named(shape)}"] = ("bfloat8_b", shape, "out")
    return table_of(**rows)


SHAPES = {
    False: [(16, 32), (32, 16), (16, 16), (8, 32), (1, 32)],
    True: [(16, 32), (32, 16), (4, 32), (2, 32), (8, 16)],
}


def buffers(table, wide):
    if table == "shapes":
        return shapes_table("float32" if wide else "bfloat16", SHAPES[wide])
    if table == "float16":  # tt-metal counts Int8 among the formats that may not stand beside bfloat16
        integers = {"i8": "int8", "u8": "uint8", "i32": "int32"}
        return table_of(
            f16=("float16",),
            f32=("float32",),
            other_f16=("float16",),
            ones=("float16", FULL, "scaler"),
            to_f16=("float16", FULL, "out"),
            to_f32=("float32", FULL, "out"),
            **{name: (dtype,) for name, dtype in integers.items()},
            **{f"to_{name}": (dtype, FULL, "out") for name, dtype in integers.items()},
        )
    dtypes = {"bf": "bfloat16", "f32": "float32", "b8": "bfloat8_b", "u16": "uint16", "u8": "uint8", "i32": "int32"}
    return table_of(
        **{name: (dtype,) for name, dtype in dtypes.items()},
        direct=("float32", FULL, "data"),
        b4=("bfloat4_b",),
        ones_bf=("bfloat16", FULL, "scaler"),
        ones_f32=("float32", FULL, "scaler"),
        **{f"to_{name}": (dtype, FULL, "out") for name, dtype in dtypes.items()},
    )


SWAPPED = ("matmul", "matmul_transposed", "sum_row")
OWN_SECTIONS = ("tilize", "fast_tilize", "untilize")
SETTINGS = ("unmask", "accumulate", "relu")


def arguments(program, table):
    """A program is steps such as "add bf f32 0 1", joined by "; ", then " > " and the buffer that it packs into."""
    text, out = program.split(" > ")
    steps, taken, sources, held = [], [], None, False

    def add(name, *numbers):
        steps.append([STEPS.index(name), *numbers, 0, 0, 0, 0][:5])

    for name, *words in map(str.split, text.split("; ")):
        cbs = [table[word].index for word in words if not word.isdigit()]
        pages = [int(word) for word in words if word.isdigit()]
        a, b = (cbs * 2 or [0, 0])[:2]
        for cb in {*cbs} - {*taken}:
            taken.append(cb)
        wanted = (b, a) if name in SWAPPED else (a, b)
        already_set = sources and "_dst" in name and a == sources[name.endswith("_a")]
        if cbs and sources != wanted and not already_set:
            add("formats" if sources else "start", *wanted)
            sources = wanted
        if not held and name not in (*OWN_SECTIONS, *SETTINGS):
            add("acquire")
            held = True
        add(name, a, b, *pages)
        held &= name != "pack"
    if held:
        add("pack")
    for name in ("unmask", "accumulate", "relu"):
        add(name)
    steps[1:1] = [[STEPS.index("take"), cb, 0, 0, 0] for cb in sorted(taken)] + [[STEPS.index("reserve"), 0, 0, 0, 0]]
    return table[f"to_{out}"], [table[f"to_{out}"].index, len(steps), *(word for step in steps for word in step)]


def digest(words):
    return hashlib.sha256(np.ascontiguousarray(words).tobytes()).hexdigest()[:12]
