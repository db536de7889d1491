"""A program descriptor as a job file says it. The run and a saved job both come from that."""

import os
from collections.abc import Iterable
from pathlib import Path
from typing import Any

from . import _native
from ._native import unsigned
from .accessors import AccessorWord, TensorAccessorArgs
from .descriptors import (
    CBDescriptor,
    CBFormatDescriptor,
    ComputeConfigDescriptor,
    DataMovementConfigDescriptor,
    KernelConfig,
    KernelDescriptor,
    ProgramDescriptor,
    ReaderConfigDescriptor,
    TileDescriptor,
    UnpackToDestMode,
    WriterConfigDescriptor,
)
from .errors import InputError
from .recording import Recording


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


def _describe_format(view: CBFormatDescriptor) -> dict[str, Any]:
    described: dict[str, Any] = {
        "buffer_index": unsigned(view.buffer_index, "buffer_index"),
        "data_format": view.data_format.name.lower(),
        "page_size": unsigned(view.page_size, "page_size"),
    }
    if view.tile is not None:
        tile = view.tile if isinstance(view.tile, TileDescriptor) else TileDescriptor(view.tile)
        described["tile"] = [unsigned(side, "a tile's side") for side in (tile.height, tile.width)]
    if faces := view.face_geometry:
        described["face_geometry"] = [unsigned(faces.face_r_dim, "face_r_dim"), unsigned(faces.num_faces, "num_faces")]
    return described


def _describe_cb(cb: CBDescriptor, recording: Recording) -> dict[str, Any]:
    return {
        "total_size": unsigned(cb.total_size, "total_size"),
        "core_ranges": cb.core_ranges.corners(),
        "format_descriptors": [_describe_format(each) for each in cb.format_descriptors],
        **({"tensor": recording.name_of(cb.tensor)} if cb.tensor is not None else {}),
    }


def describe_program(program: ProgramDescriptor, recording: Recording) -> dict[str, Any]:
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
