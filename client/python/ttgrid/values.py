"""Arrays as the library takes them. Loading may round a float, and may change nothing else."""

from typing import Any

import numpy as np
from numpy.typing import NDArray

from ._native import lib
from .errors import InputError
from .native_specs import whole_spec
from .specs import DataType, Shape, TensorSpec

_BLOCK = 16  # values of a row that share an exponent

# The dtype that an array gets when none is asked for, by the name of its own.
_NATURAL_DTYPES = {
    **dict.fromkeys(("float16", "bfloat16"), DataType.BFLOAT16),
    **dict.fromkeys(("float32", "float64"), DataType.FLOAT32),
    **dict.fromkeys(("int8", "int16", "int32", "int64"), DataType.INT32),
    **dict.fromkeys(("uint32", "uint64"), DataType.UINT32),
    **dict.fromkeys(("bool", "uint8"), DataType.UINT8),
    "uint16": DataType.UINT16,
}


def natural_dtype(array: NDArray[Any]) -> DataType:
    if array.dtype.name not in _NATURAL_DTYPES:
        raise InputError(f"a tensor cannot be made of {array.dtype} values")
    return _NATURAL_DTYPES[array.dtype.name]


def _of_integers(array: NDArray[Any]) -> bool:
    return array.dtype.kind in "iub"


def _refuse(changed: NDArray[Any], array: NDArray[Any], dtype: DataType, way_out: str) -> None:
    if changed.any():
        place = [int(index) for index in np.unravel_index(changed.argmax(), array.shape)]
        element = f"element {place}, which is " if place else ""
        raise InputError(f"{dtype.name.lower()} cannot hold {element}{array[tuple(place)]}; {way_out}")


def _as_integers(array: NDArray[Any], dtype: DataType) -> NDArray[Any]:
    if not _of_integers(array):
        array = array.astype(np.float64, copy=False)
        _refuse(array != np.trunc(array), array, dtype, "round it to an integer first, or choose a float dtype")
    limits = np.iinfo(dtype.name.lower())
    if array.size and not limits.min <= array.min().item() <= array.max().item() <= limits.max:
        way_out = f"its range is {limits.min} to {limits.max}, so choose another dtype, or cast the values first"
        _refuse((array < limits.min) | (array > limits.max), array, dtype, way_out)
    return np.asarray(array, np.int64, order="C")


def _as_floats(array: NDArray[Any], dtype: DataType) -> NDArray[Any]:
    with np.errstate(over="ignore"):
        values = np.asarray(array, np.float32, order="C")
    if array.dtype.itemsize > values.dtype.itemsize and np.isinf(values).any():
        way_out = "it would become infinite, so clip it, or write an infinity if you mean one"
        _refuse(np.isinf(values) & np.isfinite(array), array, dtype, way_out)
    return values


def _rounded(array: NDArray[Any], spec: TensorSpec) -> NDArray[Any]:
    values = _as_floats(array, spec.dtype)
    values = values.copy() if np.may_share_memory(values, array) else values
    with whole_spec(spec) as native_spec:
        lib.spec_round(native_spec, values.ctypes.data, values.size)
    if _of_integers(array):
        # Compared as floats too, since a float past the integers' range has no defined cast.
        with np.errstate(invalid="ignore"):
            changed = (values.astype(array.dtype) != array) | (values != array)
        way_out = "choose a dtype that holds these integers, or convert them to floats first to have them rounded"
        _refuse(changed, array, spec.dtype, way_out)
    return values


def for_device(array: NDArray[Any], spec: TensorSpec) -> NDArray[Any]:
    """Contiguous, and int64 for an integer dtype or else float32. It may be the array itself."""
    if spec.dtype.is_integer:
        return _as_integers(array, spec.dtype)
    return _rounded(array, spec) if _of_integers(array) else _as_floats(array, spec.dtype)


def for_host(array: NDArray[Any], spec: TensorSpec) -> NDArray[Any]:
    """A new array of what a device would hold."""
    if spec.dtype.is_integer:
        return _as_integers(array, spec.dtype).astype(spec.dtype.name.lower())
    return _rounded(array, spec)


def _held_padding(spec: TensorSpec) -> NDArray[Any]:
    return for_host(np.array(spec.pad_value or 0, np.float64), TensorSpec(Shape(), spec.dtype, spec.layout))


def is_padded_as_loaded(whole_tiles: NDArray[Any], spec: TensorSpec) -> bool:
    height, width = (1, 1, *spec.shape)[-2:]
    if spec.dtype.is_block_float and spec.pad_value:
        # Padding that shares an exponent with values may repeat the last of them.
        if spec.tile.transpose_of_faces:
            height += -height % _BLOCK
        else:
            width += -width % _BLOCK
    pad = _held_padding(spec)
    margins = (whole_tiles[..., height:, :], whole_tiles[..., width:])
    return all((np.isnan(margin) if np.isnan(pad) else margin == pad).all() for margin in margins)


def check_padding(spec: TensorSpec) -> None:
    """The library keeps a padding value as a float32, whatever the dtype."""
    if spec.pad_value is None:
        return
    try:
        held = _held_padding(spec).item()
    except (InputError, OverflowError) as error:
        raise InputError(f"pad_value: {error}") from None
    if spec.dtype.is_integer and float(np.float32(held)) != held:
        raise InputError(f"pad_value is kept as a float32, which cannot hold {held}; choose one within 2^24")
