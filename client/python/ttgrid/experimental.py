"""What ttnn keeps under `experimental`."""

from . import _absent
from .operations import run_operation
from .specs import DataType, MemoryConfig
from .tensors import Tensor

__all__ = ["convert_to_chw"]

globals()["__getattr__"] = _absent.refusal(__name__)


def convert_to_chw(
    input_tensor: Tensor, *, dtype: DataType | None = None, memory_config: MemoryConfig | None = None
) -> Tensor:
    """From height-sharded tiles of [1, 1, HW, C] to width-sharded rows of [1, 1, C, HW]."""
    return run_operation("convert_to_chw", {"a": input_tensor}, dtype=dtype, memory_config=memory_config)
