"""What the package uses of ttgrid.h, for ctypes. tests/python/test_abi.py compares the two."""

import ctypes
import enum
from ctypes import c_bool, c_char_p, c_float, c_int, c_size_t, c_uint32, c_uint64, c_void_p
from typing import Any


class Core(ctypes.Structure):
    _fields_ = (("x", c_uint32), ("y", c_uint32))


class Range(ctypes.Structure):
    _fields_ = (("x0", c_uint32), ("y0", c_uint32), ("x1", c_uint32), ("y1", c_uint32))


class Checked(c_int):
    """A returned status that raises unless it is TTGRID_OK."""


class Status(enum.IntEnum):
    OK = 0
    FAULT = 1
    INVALID = 2
    UNAVAILABLE = 3
    CANCELLED = 130


class Property(enum.IntEnum):
    GRID_X = 0
    GRID_Y = 1
    L1_SIZE = 2
    L1_BASE = 3
    L1_FREE = 4
    DRAM_BANKS = 7


class KernelType(enum.IntEnum):
    READER = 0
    WRITER = 1
    DATA_MOVEMENT = 2
    COMPUTE = 3


class Rendering(enum.IntEnum):
    AS_JSON = 0
    AS_TEXT = 1
    AS_TEXT_WITH_NOTES = 2
    AS_PRINTS = 3
    AS_TRACE = 4
    AS_REPORT = 5
    AS_NOC_TRACE = 6
    AS_TIMING = 7


OutputCallback = ctypes.CFUNCTYPE(None, c_void_p, c_char_p)

_PTR, _TEXT, _U32, _SIZE = c_void_p, c_char_p, c_uint32, c_size_t

# Each function of ttgrid.h that the package uses, without its prefix: the return type, then the parameters.
SIGNATURES: dict[str, tuple[Any, ...]] = {
    "error": (_TEXT,),
    "set": (Checked, _PTR, _TEXT, _TEXT),
    "options_new": (_PTR,),
    "options_free": (None, _PTR),
    "device_open": (Checked, _PTR, _PTR),
    "device_close": (None, _PTR),
    "device_get": (c_uint64, _PTR, c_int),
    "device_arch": (_TEXT, _PTR),
    "device_noc_core": (Core, _PTR, Core),
    "device_status": (Checked, _PTR, _PTR),
    "device_cancel": (None, _PTR),
    "device_on_output": (None, _PTR, OutputCallback, _PTR),
    "dtype_name": (_TEXT, c_int),
    "dtype_parse": (Checked, _TEXT, _PTR),
    "layout_name": (_TEXT, c_int),
    "layout_parse": (Checked, _TEXT, _PTR),
    "memory_name": (_TEXT, c_int),
    "memory_parse": (Checked, _TEXT, _PTR),
    "orientation_name": (_TEXT, c_int),
    "orientation_parse": (Checked, _TEXT, _PTR),
    "tile_bytes": (_U32, c_int),
    "tile_bytes_of": (_U32, c_int, _U32, _U32),
    "spec_new": (_PTR,),
    "spec_free": (None, _PTR),
    "spec_set_shape": (Checked, _PTR, _PTR, _SIZE),
    "spec_set_dtype": (Checked, _PTR, c_int),
    "spec_set_layout": (Checked, _PTR, c_int),
    "spec_set_memory": (Checked, _PTR, c_int),
    "spec_set_shard": (Checked, _PTR, _PTR, _SIZE, _U32, _U32, c_int),
    "spec_set_tile": (Checked, _PTR, _U32, _U32, c_bool),
    "spec_set_pad": (Checked, _PTR, c_float),
    "spec_rank": (_SIZE, _PTR),
    "spec_shape": (ctypes.POINTER(_U32), _PTR),
    "spec_dtype": (c_int, _PTR),
    "spec_layout": (c_int, _PTR),
    "spec_memory": (c_int, _PTR),
    "spec_shard_ranges": (ctypes.POINTER(Range), _PTR, _PTR),
    "spec_shard_height": (_U32, _PTR),
    "spec_shard_width": (_U32, _PTR),
    "spec_orientation": (c_int, _PTR),
    "spec_tile_height": (_U32, _PTR),
    "spec_tile_width": (_U32, _PTR),
    "spec_tile_is_transposed": (c_bool, _PTR),
    "spec_round": (Checked, _PTR, _PTR, _SIZE),
    "spec_decode": (Checked, _PTR, _PTR, _SIZE, _PTR, _SIZE),
    "tensor_new": (Checked, _PTR, _PTR, _PTR),
    "tensor_free": (None, _PTR),
    "tensor_write": (Checked, _PTR, _PTR, _SIZE),
    "tensor_read": (Checked, _PTR, _PTR, _SIZE),
    "tensor_write_ints": (Checked, _PTR, _PTR, _SIZE),
    "tensor_read_ints": (Checked, _PTR, _PTR, _SIZE),
    "tensor_read_pages": (Checked, _PTR, _PTR, _SIZE),
    "tensor_is_written": (c_bool, _PTR),
    "tensor_revision": (Checked, _PTR, _PTR),
    "tensor_spec": (_PTR, _PTR),
    "tensor_address": (_U32, _PTR),
    "tensor_page_bytes": (_U32, _PTR),
    "tensor_page_count": (_U32, _PTR),
    "tensor_bank_bytes": (_U32, _PTR),
    "tensor_accessor_args": (ctypes.POINTER(_U32), _PTR, _PTR),
    "program_new": (_PTR,),
    "program_free": (None, _PTR),
    "program_add_kernel": (_PTR, _PTR, _TEXT, c_int, _PTR, _SIZE),
    "kernel_set_text": (Checked, _PTR, _TEXT),
    "kernel_config": (_PTR, _PTR),
    "kernel_add_define": (Checked, _PTR, _TEXT, _TEXT),
    "kernel_add_include_path": (Checked, _PTR, _TEXT),
    "kernel_add_named_arg": (Checked, _PTR, _TEXT, _U32),
    "kernel_add_compile_args": (Checked, _PTR, _PTR, _SIZE),
    "kernel_add_accessor_args": (Checked, _PTR, _PTR),
    "kernel_add_common_args": (Checked, _PTR, _PTR, _SIZE),
    "kernel_add_runtime_args": (Checked, _PTR, Range, _PTR, _SIZE),
    "program_add_cb": (Checked, _PTR, _PTR, _SIZE, _U32, _PTR),
    "program_add_cb_format": (Checked, _PTR, _U32, c_int, _U32),
    "program_set_cb_tile": (Checked, _PTR, _U32, _U32),
    "program_set_cb_faces": (Checked, _PTR, _U32, _U32),
    "program_add_semaphore": (Checked, _PTR, _U32, _PTR, _SIZE, _U32),
    # Runs record their failure in the result, so these return a plain status.
    "program_run": (c_int, _PTR, _PTR, _PTR, _PTR),
    "program_compile": (c_int, _PTR, _PTR, _PTR, _PTR),
    "call_run": (c_int, _PTR, _PTR, _PTR, _PTR, _PTR),
    "call_new": (_PTR, _TEXT),
    "call_free": (None, _PTR),
    "call_fields": (_PTR, _PTR),
    "call_set_input": (Checked, _PTR, _TEXT, _PTR),
    "call_set_output": (Checked, _PTR, _PTR),
    "result_new": (_PTR,),
    "result_free": (None, _PTR),
    "result_render": (_TEXT, _PTR, c_int),
}
