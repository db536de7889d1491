"""generic_op. A descriptor is first put as a job file says it; the run and a saved job both come from that."""

import os
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from . import _native
from ._abi import KernelType, Range
from ._native import encode, lib, ranges, unsigned, words
from .descriptors import (
    CBDescriptor,
    ComputeConfigDescriptor,
    DataMovementConfigDescriptor,
    KernelConfig,
    KernelDescriptor,
    ProgramDescriptor,
    ReaderConfigDescriptor,
    UnpackToDestMode,
    WriterConfigDescriptor,
)
from .errors import InputError
from .recording import Recording
from .tensors import AccessorWord, Tensor, TensorAccessorArgs, device_of


def _argument(value: int) -> int:
    return unsigned(value, "a kernel's argument", lowest=-(2**31))


def _arguments(values: Iterable[int]) -> list[int]:
    return [_argument(value) for value in values]


def _compile_time_arguments(values: Iterable[int], recording: Recording) -> list[int | dict[str, str]]:
    """Where the accessor arguments of one of the run's tensors stand whole, they are named after it."""
    described: list[int | dict[str, str]] = []
    values, position = list(values), 0
    while position < len(values):
        value = values[position]
        tensor = value.tensor() if isinstance(value, AccessorWord) else None
        if tensor is not None and tensor in recording:
            accessor = TensorAccessorArgs(tensor).get_compile_time_args()
            if values[position : position + len(accessor)] == accessor:
                described.append({"accessor": recording.name_of(tensor)})
                position += len(accessor)
                continue
        described.append(_argument(value))
        position += 1
    return described


def _describe_config(config: KernelConfig) -> dict[str, Any]:
    match config:
        case ReaderConfigDescriptor():
            return {"type": "reader"}
        case WriterConfigDescriptor():
            return {"type": "writer"}
        case DataMovementConfigDescriptor():
            return {"type": "data_movement", "processor": config.processor.name, "noc": config.noc.value}
        case ComputeConfigDescriptor():
            modes = enumerate(config.unpack_to_dest_mode)
            return vars(config) | {
                "type": "compute",
                "math_fidelity": config.math_fidelity.name,
                "unpack_to_dest_mode": [index for index, mode in modes if mode is UnpackToDestMode.UnpackToDestFp32],
            }
    raise InputError(f"{config!r} is not the config of a kernel")


def _find_source(path: "str | os.PathLike[str]") -> str:
    roots = [".", *filter(None, map(os.environ.get, ("TT_METAL_KERNEL_PATH", "TT_METAL_HOME")))]
    for root in roots:
        if os.path.isfile(Path(root, path)):
            return str(Path(root, path).absolute())
    if "\n" in str(path):
        raise InputError("kernel_source looks like code: give it source_type=KernelDescriptor.SourceType.SOURCE_CODE")
    places = "" if os.path.isabs(path) else " in the working directory, $TT_METAL_KERNEL_PATH or $TT_METAL_HOME"
    raise InputError(f"there is no kernel {path}{places}")


def _describe_kernel(kernel: KernelDescriptor, index: int, recording: Recording) -> dict[str, Any]:
    config = _describe_config(kernel.config)
    if kernel.source_type is KernelDescriptor.SourceType.SOURCE_CODE:
        name = kernel.name or f"{config['type']}_{index}.cpp"
        source = {"kernel_source": os.path.abspath(name), "text": str(kernel.kernel_source)}
    else:
        source = {"kernel_source": _find_source(kernel.kernel_source)}
    named = dict(kernel.named_compile_time_args)
    return source | {
        "core_ranges": kernel.core_ranges.corners(),
        "config": config,
        "compile_time_args": _compile_time_arguments(kernel.compile_time_args, recording),
        "named_compile_time_args": {name: _argument(value) for name, value in named.items()},
        "defines": {name: _native.setting_text(value) for name, value in dict(kernel.defines).items()},
        "include_paths": [os.path.abspath(path) for path in kernel.include_paths],
        "runtime_args": [
            {"core_ranges": [[*core, *core]], "args": _arguments(args)} for core, args in kernel.runtime_args if args
        ],
        "common_runtime_args": _arguments(kernel.common_runtime_args),
    }


def _describe_cb(cb: CBDescriptor, recording: Recording) -> dict[str, Any]:
    return {
        "total_size": unsigned(cb.total_size, "total_size"),
        "core_ranges": cb.core_ranges.corners(),
        "format_descriptors": [
            {
                "buffer_index": unsigned(each.buffer_index, "buffer_index"),
                "data_format": each.data_format.name.lower(),
                "page_size": unsigned(each.page_size, "page_size"),
            }
            for each in cb.format_descriptors
        ],
        **({"tensor": recording.name_of(cb.tensor)} if cb.tensor is not None else {}),
    }


def _describe(program: ProgramDescriptor, recording: Recording) -> dict[str, Any]:
    return {
        "kernels": [_describe_kernel(kernel, index, recording) for index, kernel in enumerate(program.kernels)],
        "cbs": [_describe_cb(cb, recording) for cb in program.cbs],
        "semaphores": [
            {
                "id": unsigned(semaphore.id, "a semaphore's id"),
                "core_ranges": semaphore.core_ranges.corners(),
                "initial_value": unsigned(semaphore.initial_value, "initial_value"),
            }
            for semaphore in program.semaphores
        ],
    }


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
    for each in described["semaphores"]:
        lib.program_add_semaphore(program, each["id"], *ranges(each["core_ranges"]), each["initial_value"])


def generic_op(io_tensors: Sequence[Tensor], program_descriptor: ProgramDescriptor) -> Tensor:
    """Runs a program. io_tensors are all the tensors that it reads or writes. Returns the last, its output."""
    used = [*io_tensors, *(cb.tensor for cb in program_descriptor.cbs if cb.tensor is not None)]
    device = device_of(used)
    tensors = {f"tensor_{index}": tensor for index, tensor in enumerate(used)}
    output = io_tensors[-1] if io_tensors else used[-1]
    with device._use(), _native.owned("program") as program:
        recording = Recording(device, tensors)
        described, output_name = _describe(program_descriptor, recording), recording.name_of(output)
        _build(program, described, tensors)
        device._run(
            lambda handle, options, result: lib.program_run(handle, program, options, result),
            lambda: recording.program_job(described, output_name),
        )
    for tensor in used:
        tensor._has_values = True
    return output
