"""libttgrid through ctypes, which releases the GIL for the length of each call."""

import ctypes
import enum
import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from pathlib import Path
from typing import Any

from ._abi import SIGNATURES, Checked, Range, Status
from .errors import DeviceError, InputError, error_for


@functools.cache
def library_path() -> Path:
    """$TTGRID_LIBRARY, else the wheel's own library, else that of the checkout's build directory."""
    named = os.environ.get("TTGRID_LIBRARY")
    package = Path(__file__).resolve().parent
    places = [Path(named)] if named else [package / "lib/libttgrid.so", package / "../../../build/libttgrid.so"]
    for path in places:
        if path.is_file():
            return path.resolve()
    raise DeviceError(f"{places[0]} is missing: install ttgrid with pip, or set TTGRID_LIBRARY to libttgrid.so")


def program_path(name: str) -> Path:
    """Where one of the commands lies: beside the library in a build directory, else in the prefix's bin."""
    folder = library_path().parent
    for path in (folder / name, folder.parent / "bin" / name, folder.parent.parent / "bin" / name):
        if path.is_file():
            return path
    raise DeviceError(f"{name} is not installed beside {library_path()}")


def _raise_on_failure(status: Any, _function: Any, _arguments: Any) -> Any:
    if status.value != Status.OK:
        raise error_for(status.value)(decode(lib.error()))


class _Library:
    """Loads on first use, so that importing the package, as pytest does for its plugin, cannot fail."""

    @functools.cached_property
    def _dll(self) -> ctypes.CDLL:
        try:
            return ctypes.CDLL(str(library_path()))
        except OSError as error:
            raise DeviceError(f"cannot load {library_path()}: {error}") from error

    def __getattr__(self, name: str) -> Any:
        if name not in SIGNATURES:
            raise AttributeError(name)
        function = self._dll[f"ttgrid_{name}"]
        function.restype, *parameters = SIGNATURES[name]
        function.argtypes = parameters
        if function.restype is Checked:
            function.errcheck = _raise_on_failure
        setattr(self, name, function)
        return function


lib = _Library()


@contextmanager
def owned(kind: str, *arguments: object) -> Iterator[int]:
    """A spec, program, call, result or set of options that is freed at the end of the block."""
    handle = getattr(lib, f"{kind}_new")(*arguments)
    if not handle:
        raise MemoryError
    try:
        yield handle
    finally:
        getattr(lib, f"{kind}_free")(handle)


def encode(text: "str | os.PathLike[str]") -> bytes:
    encoded = os.fsencode(text)
    if b"\0" in encoded:
        raise InputError(f"{text!r:.80} holds a NUL character")
    return encoded


def decode(text: bytes | None) -> str:
    if text is None:
        raise MemoryError
    return text.decode(errors="replace")


def unsigned(value: Any, what: str, *, lowest: int = 0) -> int:
    """An integer that fits 32 bits, which ctypes would otherwise cut down without a word."""
    if not hasattr(value, "__index__") or not lowest <= value.__index__() < 2**32:
        raise InputError(f"{what} must be an integer from {lowest} to {2**32 - 1}, not {value!r}")
    return int(value) % 2**32


@functools.cache
def code_of(kind: str, name: str) -> int:
    """The library's code of a dtype, layout, memory or orientation. ttnn's enums share its names, but not its codes."""
    code = ctypes.c_int()
    getattr(lib, f"{kind}_parse")(encode(name), ctypes.byref(code))
    return code.value


def name_of(kind: str, code: int) -> str:
    return decode(getattr(lib, f"{kind}_name")(code)).upper()


def words(values: Sequence[int]) -> tuple[Any, int]:
    return (ctypes.c_uint32 * len(values))(*values), len(values)


def ranges(corners: Sequence[Sequence[int]]) -> tuple[Any, int]:
    return (Range * len(corners))(*(Range(*each) for each in corners)), len(corners)


def setting_text(value: object) -> str:
    """A value as the library's settings and the command line read it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, enum.Enum):
        return str(getattr(value, "library_name", value.name))
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "__iter__"):
        return ",".join(setting_text(item) for item in value)
    return str(value)


def is_on(flag: object) -> bool:
    """Whether the value of a flag, which may be text, is true."""
    return flag is not None and setting_text(flag).strip().lower() not in ("false", "0", "no", "off")


def apply(settings: int, values: Mapping[str, object], prefix: str = "") -> None:
    """Sets every value that is not None. A nested mapping is a group, such as "params"."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            apply(settings, value, f"{prefix}{name}.")
        else:
            lib.set(settings, encode(prefix + name), None if value is None else encode(setting_text(value)))
