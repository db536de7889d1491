"""The table of measured operations, and its split into rows that are fitted and rows that are held out."""

import csv
import hashlib
import re
from dataclasses import dataclass
from pathlib import Path

ARCHS = ("wormhole", "blackhole")
SEED = 1


@dataclass(frozen=True)
class Operand:
    shape: tuple[int, ...]
    dtype: str
    layout: str
    memory: str


@dataclass(frozen=True)
class Row:
    line: int
    arch: str
    op: str
    inputs: tuple[Operand, ...]
    output: Operand
    cores: int
    ns: float
    kernels: tuple[str, ...]
    attributes: str

    @property
    def family(self) -> str:
        """Rows of one family differ only in their sizes or their chip."""
        return f"{self.op} {self.kernels[0]}"

    @property
    def title(self) -> str:
        shapes = ("x".join(map(str, operand.shape)) for operand in self.inputs[:2])
        return f"{self.op.removesuffix('DeviceOperation')} {', '.join(shapes)}"

    def attribute(self, name: str) -> str:
        """One of the operation, or a field of one."""
        found = re.search(rf"'{name}': '([^']*)'|\b{name}=([^;)]*)", self.attributes)
        if not found:
            raise ValueError(f"the attribute {name} is missing")
        return found[1] or found[2]


def operand(text: str) -> Operand:
    if len(text.split()) != 4:
        raise ValueError(f"{text!r} is not a shape, a data type, a layout and a memory")
    shape, dtype, layout, memory = text.split()
    return Operand(tuple(map(int, shape.split("x"))), dtype, layout, memory)


def row_of(line: int, cells: dict[str, str]) -> Row:
    row = Row(
        line,
        cells["arch"],
        cells["op"],
        tuple(map(operand, cells["inputs"].split(";"))),
        operand(cells["output"]),
        int(cells["cores"]),
        float(cells["kernel_ns"]),
        tuple(cells["kernels"].split()),
        cells["attributes"],
    )
    if row.arch not in ARCHS or not 0 < row.ns < float("inf") or not row.kernels:
        raise ValueError("it needs a known chip, a time and kernels")
    return row


def read(path: Path) -> list[Row]:
    """Raises ValueError or OSError."""
    rows = []
    with path.open(newline="") as file:
        reader = csv.DictReader(file, delimiter="\t", quoting=csv.QUOTE_NONE, restval="")
        for cells in reader:
            try:
                rows.append(row_of(reader.line_num, cells))
            except KeyError as error:
                raise ValueError(f"{path} has no column {error}") from None
            except ValueError as error:
                raise ValueError(f"{path}, line {reader.line_num}: {error}") from None
    if not rows:
        raise ValueError(f"{path} has no rows")
    return rows


def held_out_families(rows: list[Row]) -> set[str]:
    """Every second family, in the order of a seeded hash. So a family is on the same side for both chips."""
    order = sorted(
        {row.family for row in rows}, key=lambda family: hashlib.sha256(f"{SEED} {family}".encode()).digest()
    )
    return set(order[::2])
