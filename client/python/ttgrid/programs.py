"""generic_op, which runs a program of your own kernels."""

import json
from collections.abc import Callable, Mapping, Sequence
from functools import partial
from typing import Any

from . import _native
from ._abi import KernelType, Range, Rendering, Status
from ._native import encode, lib, ranges, words
from .descriptors import ProgramDescriptor
from .jobs import Job
from .program_json import describe_program
from .recording import Recording
from .running import run
from .snapshots import l1_addresses
from .sources import Sources
from .tensors import Tensor, device_of


def _add_kernel(program: int, described: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
    config = dict(described["config"])
    kind = KernelType[config.pop("type").upper()]
    kernel = lib.program_add_kernel(
        program, encode(described["kernel_source"]), kind, *ranges(described["core_ranges"])
    )
    _native.apply(lib.kernel_config(kernel), config)
    if "text" in described:
        lib.kernel_set_text(kernel, encode(described["text"]))
    for argument in described["compile_time_args"]:
        if isinstance(argument, dict):
            lib.kernel_add_accessor_args(kernel, tensors[argument["accessor"]]._handle)
        else:
            lib.kernel_add_compile_args(kernel, *words([argument]))
    lib.kernel_add_common_args(kernel, *words(described["common_runtime_args"]))
    for name, value in described["named_compile_time_args"].items():
        lib.kernel_add_named_arg(kernel, encode(name), value)
    for name, value in described["defines"].items():
        lib.kernel_add_define(kernel, encode(name), encode(value))
    for path in described["include_paths"]:
        lib.kernel_add_include_path(kernel, encode(path))
    for entry in described["runtime_args"]:
        lib.kernel_add_runtime_args(kernel, Range(*entry["core_ranges"][0]), *words(entry["args"]))


def _build(program: int, described: Mapping[str, Any], tensors: Mapping[str, Tensor]) -> None:
    for kernel in described["kernels"]:
        _add_kernel(program, kernel, tensors)
    for cb in described["cbs"]:
        tensor = tensors[cb["tensor"]]._handle if "tensor" in cb else None
        lib.program_add_cb(program, *ranges(cb["core_ranges"]), cb["total_size"], tensor)
        for each in cb["format_descriptors"]:
            data_format = _native.code_of("dtype", each["data_format"])
            lib.program_add_cb_format(program, each["buffer_index"], data_format, each["page_size"])
            if "tile" in each:
                lib.program_set_cb_tile(program, *each["tile"])
            if "face_geometry" in each:
                lib.program_set_cb_faces(program, *each["face_geometry"])
    for each in described["semaphores"]:
        lib.program_add_semaphore(program, each["id"], *ranges(each["core_ranges"]), each["initial_value"])


def _words(described: Mapping[str, Any]) -> set[int]:
    """Every number among the kernels' arguments."""
    found: set[int] = set()
    for kernel in described["kernels"]:
        found.update(word for word in kernel["compile_time_args"] if isinstance(word, int))
        found.update(kernel["named_compile_time_args"].values(), kernel["common_runtime_args"])
        found.update(*(entry["args"] for entry in kernel["runtime_args"]))
    return found


def _find_headers(device: int, program: int, options: Mapping[str, Any], sources: Sources) -> None:
    """Only the compiler knows them, and a dry run calls none. Its errors are for the job to report when it runs."""
    with _native.owned("options") as settings, _native.owned("result") as result:
        _native.apply(settings, {**options, "dry_run": None})
        if lib.program_compile(device, program, settings, result) == Status.CANCELLED:
            lib.device_cancel(device)  # passes it on to the run
        sources.add_headers(json.loads(_native.decode(lib.result_render(result, Rendering.AS_JSON))))


def generic_op(io_tensors: Sequence[Tensor], program_descriptor: ProgramDescriptor) -> Tensor:
    """Runs a program. io_tensors are all the tensors that it reads or writes. Returns the last, its output."""
    used = [*io_tensors, *(cb.tensor for cb in program_descriptor.cbs if cb.tensor is not None)]
    device = device_of(used)
    tensors = {f"tensor_{index}": tensor for index, tensor in enumerate(used)}
    output = io_tensors[-1] if io_tensors else used[-1]
    with device._connection.use(free_dropped=False), _native.owned("program") as program:
        recording = Recording(device, tensors)
        described, output_name = describe_program(program_descriptor, recording), recording.name_of(output)
        _build(program, described, tensors)
        sources = Sources(described["kernels"])
        dry_run = device._has_option("dry_run")

        def launch(handle: int, options: int, result: int) -> int:
            if dry_run:
                _find_headers(handle, program, device.options, sources)
            return int(lib.program_run(handle, program, options, result))

        def job_maker(outcome: Mapping[str, Any]) -> Callable[[], Job]:
            sources.add_headers(outcome)
            # A job fails if it saves a tensor that nothing wrote, as this run did not.
            left_unwritten = outcome["ok"] and not dry_run and not output._is_written()
            return partial(recording.program_job, described, sources, None if left_unwritten else output_name)

        # Beside the tensors that are named, a kernel can store anywhere in L1, and at any address that it is given.
        may_write = {tensor.buffer_address() for tensor in used} | l1_addresses(device._connection) | _words(described)
        run(device, recording, launch, job_maker, () if dry_run else may_write)
    return output
