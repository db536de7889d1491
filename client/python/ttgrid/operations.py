"""The built-in operations under ttnn's names. Each only renames its arguments for the library."""

import ctypes
import enum
from collections.abc import Mapping, Sequence
from functools import partial
from typing import TYPE_CHECKING, Any, TypedDict

from . import _native
from ._native import lib
from .configs import (
    Activation,
    DeviceComputeKernelConfig,
    LayerNormDefaultProgramConfig,
    MatmulMultiCoreReuseMultiCastProgramConfig,
    activation_name,
)
from .cores import GridSize
from .native_specs import partial_spec, read_spec
from .recording import Recording, describe_partial
from .running import run
from .specs import DataType, MemoryConfig
from .tensors import Tensor, device_of

if TYPE_CHECKING:
    from typing_extensions import Unpack


class _Arguments(TypedDict, total=False):
    memory_config: MemoryConfig | None
    compute_kernel_config: DeviceComputeKernelConfig | None


class _NormArguments(_Arguments, total=False):
    epsilon: float | None
    weight: Tensor | None
    bias: Tensor | None
    residual_input_tensor: Tensor | None
    program_config: LayerNormDefaultProgramConfig | None


class _MatmulArguments(_Arguments, total=False):
    transpose_a: bool
    transpose_b: bool
    dtype: DataType | None
    program_config: MatmulMultiCoreReuseMultiCastProgramConfig | None
    activation: Activation | None
    core_grid: GridSize | None


def _plain(value: Any) -> Any:
    """A field's value as JSON holds it."""
    if isinstance(value, enum.Enum):
        return value.name
    if hasattr(value, "tolist"):
        return value.tolist()
    if isinstance(value, Mapping):
        return {name: _plain(each) for name, each in value.items() if each is not None}
    if hasattr(value, "__iter__") and not isinstance(value, str):
        return [_plain(each) for each in value]
    return value


def run_operation(
    op: str,
    inputs: Mapping[str, Tensor | None],
    *,
    params: Mapping[str, Any] | None = None,
    program_config: Mapping[str, Any] | None = None,
    compute: Mapping[str, Any] | None = None,
    grid: GridSize | None = None,
    dtype: DataType | None = None,
    memory_config: MemoryConfig | None = None,
) -> Tensor:
    """Runs any built-in operation, with the roles and fields that it has in a job file."""
    given = {role: tensor for role, tensor in inputs.items() if tensor is not None}
    device = device_of(list(given.values()))
    fields = _plain({"grid": grid, "params": params, "program_config": program_config, "compute": compute})
    output = ctypes.c_void_p()
    with device._connection.use(free_dropped=False), _native.owned("call", _native.encode(op)) as call:
        for role, tensor in given.items():
            lib.call_set_input(call, _native.encode(role), tensor._handle)
        _native.apply(lib.call_fields(call), fields)
        with partial_spec(dtype, memory_config) as wanted:
            lib.call_set_output(call, wanted)

        recording = Recording(device, given)
        step = {"op": op, "inputs": {role: recording.name_of(tensor) for role, tensor in given.items()}, **fields}
        make_job = partial(recording.operation_job, step, describe_partial(dtype, memory_config))
        in_place = _native.is_on(fields.get("program_config", {}).get("inplace"))
        try:
            run(
                device,
                recording,
                lambda handle, options, result: lib.call_run(handle, call, options, result, ctypes.byref(output)),
                lambda _outcome: make_job,
                may_write=[given["a"].buffer_address()] if in_place and "a" in given else [],
            )
        except BaseException:
            lib.tensor_free(output)
            raise
        return Tensor._adopt(device, output.value or 0, read_spec(lib.tensor_spec(output)))


def _fields(config: object) -> dict[str, Any] | None:
    if config is None:
        return None
    fields = dict(vars(config))
    if "fused_activation" in fields:
        fields["fused_activation"] = activation_name(fields["fused_activation"])
    return fields


def linear(
    input_tensor_a: Tensor,
    input_tensor_b: Tensor,
    *,
    bias: Tensor | None = None,
    transpose_a: bool = False,
    transpose_b: bool = False,
    memory_config: MemoryConfig | None = None,
    dtype: DataType | None = None,
    program_config: MatmulMultiCoreReuseMultiCastProgramConfig | None = None,
    activation: Activation | None = None,
    compute_kernel_config: DeviceComputeKernelConfig | None = None,
    core_grid: GridSize | None = None,
) -> Tensor:
    """a @ b + bias, by 2D multicast."""
    return run_operation(
        "matmul",
        {"a": input_tensor_a, "b": input_tensor_b, "bias": bias},
        params={
            "transpose_a": transpose_a,
            "transpose_b": transpose_b,
            "activation": activation_name(activation),
            "core_grid": core_grid,
        },
        program_config=_fields(program_config),
        compute=_fields(compute_kernel_config),
        dtype=dtype,
        memory_config=memory_config,
    )


def matmul(input_tensor_a: Tensor, input_tensor_b: Tensor, **arguments: "Unpack[_MatmulArguments]") -> Tensor:
    """a @ b, with the keyword arguments of linear but for the bias."""
    return linear(input_tensor_a, input_tensor_b, **arguments)


def _norm(
    op: str,
    input_tensor: Tensor,
    *,
    epsilon: float | None = None,
    weight: Tensor | None = None,
    bias: Tensor | None = None,
    residual_input_tensor: Tensor | None = None,
    memory_config: MemoryConfig | None = None,
    program_config: LayerNormDefaultProgramConfig | None = None,
    compute_kernel_config: DeviceComputeKernelConfig | None = None,
) -> Tensor:
    return run_operation(
        op,
        {"a": input_tensor, "weight": weight, "bias": bias, "residual": residual_input_tensor},
        params={"epsilon": epsilon},
        program_config=_fields(program_config),
        compute=_fields(compute_kernel_config),
        memory_config=memory_config,
    )


def layer_norm(input_tensor: Tensor, **arguments: "Unpack[_NormArguments]") -> Tensor:
    """Normalizes the last dimension.

    Takes epsilon, weight, bias, residual_input_tensor, memory_config, program_config and compute_kernel_config.
    """
    return _norm("layernorm", input_tensor, **arguments)


def rms_norm(input_tensor: Tensor, **arguments: "Unpack[_NormArguments]") -> Tensor:
    """Divides the last dimension by its root mean square, with the keyword arguments of layer_norm."""
    return _norm("rmsnorm", input_tensor, **arguments)


def softmax(
    input_tensor: Tensor,
    dim: int = -1,
    *,
    memory_config: MemoryConfig | None = None,
    compute_kernel_config: DeviceComputeKernelConfig | None = None,
    numeric_stable: bool | None = None,
) -> Tensor:
    return run_operation(
        "softmax",
        {"a": input_tensor},
        params={"dim": dim, "numeric_stable": numeric_stable},
        compute=_fields(compute_kernel_config),
        memory_config=memory_config,
    )


def _reduce(
    op: str,
    input_tensor: Tensor,
    dim: int | Sequence[int] | None,
    keepdim: bool,
    *,
    memory_config: MemoryConfig | None = None,
    compute_kernel_config: DeviceComputeKernelConfig | None = None,
) -> Tensor:
    return run_operation(
        op,
        {"a": input_tensor},
        params={"dim": dim, "keepdim": keepdim},
        compute=_fields(compute_kernel_config),
        memory_config=memory_config,
    )


def sum(
    input_tensor: Tensor,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    **arguments: "Unpack[_Arguments]",
) -> Tensor:
    """Sums over dim, or over everything. Also takes memory_config and compute_kernel_config."""
    return _reduce("sum", input_tensor, dim, keepdim, **arguments)


def mean(
    input_tensor: Tensor,
    dim: int | Sequence[int] | None = None,
    keepdim: bool = False,
    **arguments: "Unpack[_Arguments]",
) -> Tensor:
    """As sum."""
    return _reduce("mean", input_tensor, dim, keepdim, **arguments)


def moreh_dot(
    input_tensor_a: Tensor,
    input_tensor_b: Tensor,
    *,
    memory_config: MemoryConfig | None = None,
    compute_kernel_config: DeviceComputeKernelConfig | None = None,
) -> Tensor:
    """The dot product of two vectors."""
    inputs = {"a": input_tensor_a, "b": input_tensor_b}
    return run_operation("dot", inputs, compute=_fields(compute_kernel_config), memory_config=memory_config)
