"""torch references, which ttnn's tests ask for by operation."""

from collections.abc import Callable
from typing import Any

from . import operations
from .errors import InputError


def _affine(normalized: Any, weight: Any, bias: Any) -> Any:
    for vector, apply in ((weight, "mul"), (bias, "add")):
        if vector is not None:
            normalized = getattr(normalized, apply)(vector.reshape(-1).to(normalized.dtype))
    return normalized


def _norm(centered: bool) -> Callable[..., Any]:
    def reference(
        input_tensor: Any,
        weight: Any = None,
        bias: Any = None,
        *,
        epsilon: float = 1e-12,
        residual_input_tensor: Any = None,
        **_configs: Any,
    ) -> Any:
        x = input_tensor.double() if residual_input_tensor is None else input_tensor.double() + residual_input_tensor
        if centered:
            x = x - x.mean(-1, keepdim=True)
        return _affine(x * (x.square().mean(-1, keepdim=True) + epsilon).rsqrt(), weight, bias).to(input_tensor.dtype)

    return reference


def get_golden_function(operation: Callable[..., Any]) -> Callable[..., Any]:
    """What layer_norm or rms_norm computes, as a function of torch tensors."""
    if operation not in (operations.layer_norm, operations.rms_norm):
        raise InputError("only layer_norm and rms_norm have a golden function; the option verify checks any operation")
    return _norm(centered=operation is operations.layer_norm)
