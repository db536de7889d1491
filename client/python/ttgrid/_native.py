"""libttgrid through ctypes, which releases the GIL for the length of each call."""

import ctypes
import enum
import functools
import os
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from ctypes import c_char_p, c_float, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from pathlib import Path
from typing import Any

from .errors import DeviceError, InputError, error_for


class Core(ctypes.Structure):
    _fields_ = (("x", c_uint32), ("y", c_uint32))


class Range(ctypes.Structure):
    _fields_ = (("x0", c_uint32), ("y0", c_uint32), ("x1", c_uint32), ("y1", c_uint32))


class Status(c_int):
    """A return type that raises unless it is TTGRID_OK."""


OutputCallback = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)

_PTR, _TEXT, _U32, _SIZE = c_void_p, c_char_p, c_uint32, c_size_t

# Each function of ttgrid.h that the package uses, without its prefix: the return type, then the parameters.
_SIGNATURES: dict[str, tuple[Any, ...]] = {
    "error": (_TEXT,),
    "version": (_TEXT,),
    "set": (Status, _PTR, _TEXT, _TEXT),
    "options_new": (_PTR,),
    "options_free": (None, _PTR),
    "device_open": (Status, _PTR, _PTR),
    "device_close": (None, _PTR),
    "device_get": (c_uint64, _PTR, c_int),
    "device_arch": (_TEXT, _PTR),
    "device_noc_core": (Core, _PTR, Core),
    "device_status": (Status, _PTR, _PTR),
    "device_cancel": (None, _PTR),
    "device_on_output": (None, _PTR, OutputCallback, _PTR),
    "tile_bytes": (_U32, c_int),
    "spec_new": (_PTR,),
    "spec_free": (None, _PTR),
    "spec_set_shape": (Status, _PTR, _PTR, _SIZE),
    "spec_set_dtype": (Status, _PTR, c_int),
    "spec_set_layout": (Status, _PTR, c_int),
    "spec_set_memory": (Status, _PTR, c_int),
    "spec_set_shard": (Status, _PTR, _PTR, _SIZE, _U32, _U32, c_int),
    "spec_set_pad": (Status, _PTR, c_float),
    "spec_rank": (_SIZE, _PTR),
    "spec_shape": (ctypes.POINTER(_U32), _PTR),
    "spec_dtype": (c_int, _PTR),
    "spec_layout": (c_int, _PTR),
    "spec_memory": (c_int, _PTR),
    "spec_shard_ranges": (ctypes.POINTER(Range), _PTR, _PTR),
    "spec_shard_height": (_U32, _PTR),
    "spec_shard_width": (_U32, _PTR),
    "spec_orientation": (c_int, _PTR),
    "spec_round": (Status, _PTR, _PTR, _SIZE),
    "tensor_new": (Status, _PTR, _PTR, _PTR),
    "tensor_free": (None, _PTR),
    "tensor_write": (Status, _PTR, _PTR, _SIZE),
    "tensor_read": (Status, _PTR, _PTR, _SIZE),
    "tensor_write_ints": (Status, _PTR, _PTR, _SIZE),
    "tensor_read_ints": (Status, _PTR, _PTR, _SIZE),
    "tensor_spec": (_PTR, _PTR),
    "tensor_address": (_U32, _PTR),
    "tensor_page_bytes": (_U32, _PTR),
    "tensor_page_count": (_U32, _PTR),
    "tensor_bank_bytes": (_U32, _PTR),
    "tensor_accessor_args": (ctypes.POINTER(_U32), _PTR, _PTR),
    "program_new": (_PTR,),
    "program_free": (None, _PTR),
    "program_add_kernel": (_PTR, _PTR, _TEXT, c_int, _PTR, _SIZE),
    "kernel_set_text": (Status, _PTR, _TEXT),
    "kernel_config": (_PTR, _PTR),
    "kernel_add_define": (Status, _PTR, _TEXT, _TEXT),
    "kernel_add_include_path": (Status, _PTR, _TEXT),
    "kernel_add_named_arg": (Status, _PTR, _TEXT, _U32),
    "kernel_add_compile_args": (Status, _PTR, _PTR, _SIZE),
    "kernel_add_accessor_args": (Status, _PTR, _PTR),
    "kernel_add_common_args": (Status, _PTR, _PTR, _SIZE),
    "kernel_add_runtime_args": (Status, _PTR, Range, _PTR, _SIZE),
    "program_add_cb": (Status, _PTR, _PTR, _SIZE, _U32, _PTR),
    "program_add_cb_format": (Status, _PTR, _U32, c_int, _U32),
    "program_add_semaphore": (Status, _PTR, _U32, _PTR, _SIZE, _U32),
    # Runs record their failure in the result, so these two return a plain status.
    "program_run": (c_int, _PTR, _PTR, _PTR, _PTR),
    "call_run": (c_int, _PTR, _PTR, _PTR, _PTR, _PTR),
    "call_new": (_PTR, _TEXT),
    "call_free": (None, _PTR),
    "call_fields": (_PTR, _PTR),
    "call_set_input": (Status, _PTR, _TEXT, _PTR),
    "call_set_output": (Status, _PTR, _PTR),
    "result_new": (_PTR,),
    "result_free": (None, _PTR),
    "result_render": (_TEXT, _PTR, c_int),
}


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
    """Where ttgrid or ttgrid-submit lies: beside the library in a build directory, else in the prefix's bin."""
    folder = library_path().parent
    for path in (folder / name, folder.parent / "bin" / name, folder.parent.parent / "bin" / name):
        if path.is_file():
            return path
    raise DeviceError(f"{name} is not installed beside {library_path()}")


def _raise_on_failure(status: Any, _function: Any, _arguments: Any) -> Any:
    if status.value != 0:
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
        if name not in _SIGNATURES:
            raise AttributeError(name)
        function = self._dll[f"ttgrid_{name}"]
        function.restype, *parameters = _SIGNATURES[name]
        function.argtypes = parameters
        if function.restype is Status:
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


def words(values: Sequence[int]) -> tuple[Any, int]:
    return (c_uint32 * len(values))(*values), len(values)


def ranges(corners: Sequence[Sequence[int]]) -> tuple[Any, int]:
    return (Range * len(corners))(*(Range(*each) for each in corners)), len(corners)


def setting_text(value: object) -> str:
    """A value as the library's settings and the command line read it."""
    if isinstance(value, bool):
        return str(value).lower()
    if isinstance(value, enum.Enum):
        return value.value if isinstance(value.value, str) else value.name
    if isinstance(value, str | os.PathLike):
        return os.fsdecode(value)
    if hasattr(value, "__iter__"):
        return ",".join(setting_text(item) for item in value)
    return str(value)


def apply(settings: int, values: Mapping[str, object], prefix: str = "") -> None:
    """Sets every value that is not None. A nested mapping is a group, such as "params"."""
    for name, value in values.items():
        if isinstance(value, Mapping):
            apply(settings, value, f"{prefix}{name}.")
        else:
            lib.set(settings, encode(prefix + name), None if value is None else encode(setting_text(value)))
