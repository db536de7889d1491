"""What a run starts from, kept so that it can be made a job afterwards."""

import io
import json
import math
from collections.abc import Mapping
from dataclasses import dataclass
from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._abi import Property
from .device import Device
from .jobs import JOB_FILE, Job
from .sources import bundle_kernels
from .specs import BufferType, DataType, MemoryConfig, TensorSpec
from .tensors import Tensor, to_numpy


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
    described = {"shape": list(spec.shape), "layout": spec.layout.name}
    if spec.pad_value is None:
        return described | describe_partial(spec.dtype, spec.memory_config)
    pad = spec.pad_value if math.isfinite(spec.pad_value) else str(spec.pad_value)
    return described | describe_partial(spec.dtype, spec.memory_config) | {"pad": pad}


@dataclass(frozen=True)
class _Snapshot:
    name: str
    spec: TensorSpec
    address: int
    values: NDArray[Any] | None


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
        self._snapshots: dict[object, _Snapshot] = {}
        for name, tensor in tensors.items():
            if _place(tensor) not in self._snapshots:
                values = to_numpy(tensor) if tensor._has_values else None
                self._snapshots[_place(tensor)] = _Snapshot(name, tensor.spec, tensor.buffer_address(), values)
        self._arch = device.arch().library_name
        self._options = {"device_grid": tuple(device.compute_with_storage_grid_size()), **device.options}
        self._l1_top = device.l1_size_per_core()
        self._l1_lowest = device._get(Property.L1_BASE) + device.l1_free()

    def __contains__(self, tensor: Tensor) -> bool:
        return tensor.is_allocated() and _place(tensor) in self._snapshots

    def name_of(self, tensor: Tensor) -> str:
        return self._snapshots[_place(tensor)].name

    def operation_job(self, step: Mapping[str, Any], output: Mapping[str, Any]) -> Job:
        tensors, files = self._describe_tensors()
        tensors["output"] = {**output, "save": "output.npy"}
        return self._job(tensors, {**step, "output": "output"}, files)

    def program_job(self, program: Mapping[str, Any], output_name: str) -> Job:
        tensors, files = self._describe_tensors()
        tensors[output_name]["save"] = "output.npy"
        kernels, sources = bundle_kernels(program["kernels"])
        return self._job(tensors, {"program": {**program, "kernels": kernels}}, files | sources)

    def _job(self, tensors: Mapping[str, Any], step: Mapping[str, Any], files: Mapping[str, bytes]) -> Job:
        document = {"version": 1, "arch": self._arch, "tensors": tensors, "steps": [step]}
        return Job({JOB_FILE: (json.dumps(document, indent=1) + "\n").encode(), **files}, self._options)

    def _describe_tensors(self) -> tuple[dict[str, Any], dict[str, bytes]]:
        tensors: dict[str, Any] = {}
        files: dict[str, bytes] = {}
        for snapshot in self._snapshots.values():
            tensors[snapshot.name] = describe(snapshot.spec) | {"address": snapshot.address}
            if snapshot.values is not None:
                content = io.BytesIO()
                np.save(content, snapshot.values)
                files[f"{snapshot.name}.npy"] = content.getvalue()
                tensors[snapshot.name]["file"] = f"{snapshot.name}.npy"
        # A tensor that the run did not use may still have limited the room for its circular buffers.
        if self._l1_lowest < self._l1_top and (BufferType.L1, self._l1_lowest, None) not in self._snapshots:
            byte = {"shape": [1], "dtype": "uint8", "layout": "ROW_MAJOR"}
            tensors["rest_of_l1"] = byte | {"mem": "L1", "address": self._l1_lowest}
        return tensors, files
