"""The package's picture of the library, against ttgrid.h. The C compiler gives the header's sizes and values."""

import ctypes
import enum
import re
import subprocess
from pathlib import Path

import pytest

from ttgrid import _abi

HEADER = Path(__file__).parents[2] / "client/include/ttgrid.h"
TEXT = re.sub(r"/\*.*?\*/", "", HEADER.read_text(), flags=re.DOTALL)

BY_VALUE = {
    "void": None,
    "bool": ctypes.c_bool,
    "float": ctypes.c_float,
    "uint32_t": ctypes.c_uint32,
    "uint64_t": ctypes.c_uint64,
    "size_t": ctypes.c_size_t,
    "const char *": ctypes.c_char_p,
    "struct ttgrid_core": _abi.Core,
    "struct ttgrid_range": _abi.Range,
    "ttgrid_output_fn *": _abi.OutputCallback,
}


def allowed(c_type):
    """The ctypes that may stand for a type of the header."""
    if c_type in BY_VALUE:
        return {BY_VALUE[c_type]}
    if c_type.endswith("*"):
        target = BY_VALUE.get(c_type.removeprefix("const ").removesuffix(" *"))
        return {ctypes.c_void_p, *([ctypes.POINTER(target)] if target else [])}
    assert c_type.startswith("enum "), f"BY_VALUE lacks {c_type}"
    return {ctypes.c_int, _abi.Checked} if c_type == "enum ttgrid_status" else {ctypes.c_int}


def assert_declared(name, signature):
    declaration = re.search(rf"^(?:typedef )?(\w[\w *]*?)\s*\bttgrid_{name}\(([^)]*)\);", TEXT, re.MULTILINE)
    assert declaration, f"ttgrid.h has no ttgrid_{name}"
    returned, listed = declaration.groups()
    parameters = [] if listed == "void" else [re.sub(r"\s*\w+$", "", each).strip() for each in listed.split(",")]
    for c_type, ours in zip([returned, *parameters], signature, strict=True):
        assert ours in allowed(c_type), f"ttgrid_{name}: {ours} stands for {c_type}"


def test_signatures():
    for name, signature in _abi.SIGNATURES.items():
        assert_declared(name, signature)
    assert_declared("output_fn", (_abi.OutputCallback._restype_, *_abi.OutputCallback._argtypes_))


@pytest.mark.parametrize(
    "wrong", [(ctypes.c_uint32,), (ctypes.c_uint64, ctypes.c_int), (ctypes.c_uint32, ctypes.c_float)]
)
def test_a_wrong_signature_is_noticed(wrong):
    with pytest.raises((AssertionError, ValueError)):
        assert_declared("tile_bytes", wrong)


def test_enum_values_and_struct_layouts():
    claims = []
    for each in vars(_abi).values():
        if isinstance(each, enum.EnumMeta):
            claims += [f"TTGRID_{member.name} == {member.value}" for member in each]
        elif isinstance(each, type) and issubclass(each, ctypes.Structure):
            struct = f"struct ttgrid_{each.__name__.lower()}"
            claims.append(f"sizeof({struct}) == {ctypes.sizeof(each)}")
            claims += [f"offsetof({struct}, {name}) == {getattr(each, name).offset}" for name, _ in each._fields_]
    assert {"TTGRID_CANCELLED == 130", "sizeof(struct ttgrid_range) == 16"} <= set(claims)
    source = "".join(f'_Static_assert({claim}, "{claim}");\n' for claim in claims)
    subprocess.run(["cc", "-fsyntax-only", "-include", HEADER, "-xc", "-"], input=source, text=True, check=True)


def test_every_module_is_installed():
    package = Path(_abi.__file__).parent
    listed = re.findall(r"'ttgrid/(\w+\.py)'", (HEADER.parents[1] / "python/meson.build").read_text())
    assert listed == sorted(path.name for path in package.glob("*.py"))
