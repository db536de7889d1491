"""What a run starts from, kept so that it can be made a job afterwards."""

import io
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np

from . import snapshots
from ._abi import Property
from ._native import setting_text
from .device import Device
from .jobs import JOB_FILE, Job
from .sources import Sources
from .specs import BufferType, DataType, MemoryConfig, TensorSpec, Tile
from .tensors import Tensor
from .values import is_padded_as_loaded


def describe_partial(dtype: DataType | None, memory_config: MemoryConfig | None) -> dict[str, Any]:
    """These parts as a job file says them."""
    described: dict[str, Any] = {"dtype": dtype.name.lower()} if dtype else {}
    if memory_config is not None:
        described["mem"] = memory_config._memory().name
        if shard := memory_config.shard_spec:
            orientation = shard.orientation.name
            described["shard"] = {"cores": shard.grid.corners(), "shape": list(shard.shape), "orientation": orientation}
    return described


def describe(spec: TensorSpec) -> dict[str, Any]:
    described: dict[str, Any] = {"shape": list(spec.shape), "layout": spec.layout.name}
    if spec.tile != Tile():
        described |= {"tile": list(spec.tile.tile_shape), "transpose_tile": spec.tile.transpose_of_faces}
    if spec.pad_value is None:
        return described | describe_partial(spec.dtype, spec.memory_config)
    pad = spec.pad_value if math.isfinite(spec.pad_value) else str(spec.pad_value)
    return described | describe_partial(spec.dtype, spec.memory_config) | {"pad": pad}


@dataclass(frozen=True)
class _Input:
    name: str
    spec: TensorSpec
    address: int
    snapshot: snapshots.Snapshot | None  # unless nothing has written it


def _place(tensor: Tensor) -> tuple[BufferType, int, object]:
    """Equal for tensors that share their memory, as the output of an operation in place does with its input."""
    address = tensor.buffer_address()
    return tensor.memory_config().buffer_type, address, None if address else id(tensor)


class Recording:
    """A run's tensors as they were before it. It holds no reference to them, and so keeps no device memory in use.

    Kernels get addresses as plain integers, which cannot be told from their other arguments. So a job places each
    tensor at the address that it had.
    """

    def __init__(self, device: Device, tensors: Mapping[str, Tensor]) -> None:
        self._inputs: dict[object, _Input] = {}
        for name, tensor in tensors.items():
            if _place(tensor) not in self._inputs:
                written = tensor._is_written()
                snapshot = snapshots.take(device._connection, tensor._handle, tensor.spec) if written else None
                self._inputs[_place(tensor)] = _Input(name, tensor.spec, tensor.buffer_address(), snapshot)
        self._options = {"device_grid": tuple(device.compute_with_storage_grid_size()), **device.options}
        self._head = {"version": 1, "arch": device.arch().library_name}
        if (release := self._options.pop("release", None)) is not None:
            self._head["release"] = setting_text(release)
        self._l1_lowest: int | None = None

    def note_room_in_l1(self, device: Device) -> None:
        """A tensor that the run does not use may still limit the room for its circular buffers."""
        lowest = device._get(Property.L1_BASE) + device.l1_free()
        if lowest < device.l1_size_per_core() and (BufferType.L1, lowest, None) not in self._inputs:
            self._l1_lowest = lowest

    def __contains__(self, tensor: Tensor) -> bool:
        return tensor.is_allocated() and _place(tensor) in self._inputs

    def name_of(self, tensor: Tensor) -> str:
        return self._inputs[_place(tensor)].name

    def operation_job(self, step: Mapping[str, Any], output: Mapping[str, Any]) -> Job:
        tensors, files = self._describe_tensors(with_padding=False)
        tensors["output"] = {**output, "save": "output.npy"}
        return self._job(tensors, {**step, "output": "output"}, files)

    def program_job(self, program: Mapping[str, Any], sources: Sources, output_name: str | None) -> Job:
        kernels, kernel_files = sources.bundle()
        tensors, files = self._describe_tensors(with_padding=True)
        if output_name:
            tensors[output_name]["save"] = "output.npy"
        return self._job(tensors, {"program": {**program, "kernels": kernels}}, files | kernel_files)

    def _job(self, tensors: Mapping[str, Any], step: Mapping[str, Any], files: Mapping[str, bytes]) -> Job:
        document = {**self._head, "tensors": tensors, "steps": [step]}
        return Job({JOB_FILE: (json.dumps(document, indent=1) + "\n").encode(), **files}, self._options)

    def _describe_tensors(self, *, with_padding: bool) -> tuple[dict[str, Any], dict[str, bytes]]:
        """What a kernel left in the padding is saved for a program, which may read it. Operations never do."""
        tensors: dict[str, Any] = {}
        files: dict[str, bytes] = {}
        for each in self._inputs.values():
            tensors[each.name] = describe(each.spec) | {"address": each.address}
            if each.snapshot:
                spec, content = each.spec, io.BytesIO()
                values = each.snapshot.values(spec.padded_shape if with_padding else spec.shape)
                if values.shape != spec.shape and is_padded_as_loaded(values, spec):
                    height, width = (1, 1, *spec.shape)[-2:]
                    values = values[..., :height, :width].reshape(spec.shape)
                if values.shape != spec.shape:
                    tensors[each.name]["padded"] = True
                    tensors[each.name].pop("pad", None)
                np.save(content, values)
                files[f"{each.name}.npy"] = content.getvalue()
                tensors[each.name]["file"] = f"{each.name}.npy"
        if self._l1_lowest:
            byte = {"shape": [1], "dtype": "uint8", "layout": "ROW_MAJOR"}
            tensors["rest_of_l1"] = byte | {"mem": "L1", "address": self._l1_lowest}
        return tensors, files
