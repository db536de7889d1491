"""An emulated Tenstorrent Tensix grid, under the names of ttnn: `import ttgrid as ttnn`."""

from . import _absent, experimental
from .accessors import TensorAccessorArgs
from .configs import (
    BlackholeComputeKernelConfig,
    DeviceComputeKernelConfig,
    LayerNormDefaultProgramConfig,
    LayerNormShardedMultiCoreProgramConfig,
    MathFidelity,
    MatmulMultiCoreReuseMultiCastProgramConfig,
    UnaryOpType,
    UnaryWithParam,
    WormholeComputeKernelConfig,
    init_device_compute_kernel_config,
)
from .conversions import (
    from_device,
    interleaved_to_sharded,
    reshape,
    sharded_to_interleaved,
    to_device,
    to_layout,
    to_memory_config,
)
from .cores import CoreCoord, CoreGrid, CoreRange, CoreRangeSet, corerange_to_cores
from .descriptors import (
    NOC,
    CBDescriptor,
    CBFormatDescriptor,
    ComputeConfigDescriptor,
    CoreType,
    DataMovementConfigDescriptor,
    DataMovementProcessor,
    FaceGeometry,
    KernelDescriptor,
    ProgramDescriptor,
    ReaderConfigDescriptor,
    RuntimeArgs,
    SemaphoreDescriptor,
    TileDescriptor,
    UnpackToDestMode,
    WriterConfigDescriptor,
    cb_descriptor_from_sharded_tensor,
)
from .device import Arch, Device, close_device, get_arch_name, open_device, synchronize_device
from .errors import Cancelled, DeviceError, Error, Fault, InputError, KernelWarning
from .golden import get_golden_function
from .jobs import Job
from .operations import layer_norm, linear, matmul, mean, moreh_dot, rms_norm, run_operation, softmax, sum
from .programs import generic_op
from .results import Finding, Result, Site
from .rows import Row
from .specs import (
    DRAM_MEMORY_CONFIG,
    L1_BLOCK_SHARDED_MEMORY_CONFIG,
    L1_HEIGHT_SHARDED_MEMORY_CONFIG,
    L1_MEMORY_CONFIG,
    L1_WIDTH_SHARDED_MEMORY_CONFIG,
    TILE_SIZE,
    BufferType,
    DataType,
    Layout,
    MemoryConfig,
    Shape,
    ShardOrientation,
    ShardSpec,
    ShardStrategy,
    TensorMemoryLayout,
    TensorSpec,
    Tile,
    create_sharded_memory_config,
    tile_size,
)
from .sweeps import sweep
from .tensors import (
    Tensor,
    allocate_tensor_on_device,
    deallocate,
    from_numpy,
    from_torch,
    get_memory_config,
    to_numpy,
    to_torch,
)
from .work_split import grid_to_cores, num_cores_to_corerangeset, split_work_to_cores

float32 = DataType.FLOAT32
bfloat16 = DataType.BFLOAT16
bfloat8_b = DataType.BFLOAT8_B
bfloat4_b = DataType.BFLOAT4_B
float16 = DataType.FLOAT16
int8 = DataType.INT8
int32 = DataType.INT32
uint32 = DataType.UINT32
uint16 = DataType.UINT16
uint8 = DataType.UINT8
TILE_LAYOUT = Layout.TILE
ROW_MAJOR_LAYOUT = Layout.ROW_MAJOR
MeshDevice = Device

__all__ = [
    "DRAM_MEMORY_CONFIG",
    "L1_BLOCK_SHARDED_MEMORY_CONFIG",
    "L1_HEIGHT_SHARDED_MEMORY_CONFIG",
    "L1_MEMORY_CONFIG",
    "L1_WIDTH_SHARDED_MEMORY_CONFIG",
    "NOC",
    "ROW_MAJOR_LAYOUT",
    "TILE_LAYOUT",
    "TILE_SIZE",
    "Arch",
    "BlackholeComputeKernelConfig",
    "BufferType",
    "CBDescriptor",
    "CBFormatDescriptor",
    "Cancelled",
    "ComputeConfigDescriptor",
    "CoreCoord",
    "CoreGrid",
    "CoreRange",
    "CoreRangeSet",
    "CoreType",
    "DataMovementConfigDescriptor",
    "DataMovementProcessor",
    "DataType",
    "Device",
    "DeviceComputeKernelConfig",
    "DeviceError",
    "Error",
    "FaceGeometry",
    "Fault",
    "Finding",
    "InputError",
    "Job",
    "KernelDescriptor",
    "KernelWarning",
    "LayerNormDefaultProgramConfig",
    "LayerNormShardedMultiCoreProgramConfig",
    "Layout",
    "MathFidelity",
    "MatmulMultiCoreReuseMultiCastProgramConfig",
    "MemoryConfig",
    "MeshDevice",
    "ProgramDescriptor",
    "ReaderConfigDescriptor",
    "Result",
    "Row",
    "RuntimeArgs",
    "SemaphoreDescriptor",
    "Shape",
    "ShardOrientation",
    "ShardSpec",
    "ShardStrategy",
    "Site",
    "Tensor",
    "TensorAccessorArgs",
    "TensorMemoryLayout",
    "TensorSpec",
    "Tile",
    "TileDescriptor",
    "UnaryOpType",
    "UnaryWithParam",
    "UnpackToDestMode",
    "WormholeComputeKernelConfig",
    "WriterConfigDescriptor",
    "allocate_tensor_on_device",
    "bfloat4_b",
    "bfloat8_b",
    "bfloat16",
    "cb_descriptor_from_sharded_tensor",
    "close_device",
    "corerange_to_cores",
    "create_sharded_memory_config",
    "deallocate",
    "experimental",
    "float16",
    "float32",
    "from_device",
    "from_numpy",
    "from_torch",
    "generic_op",
    "get_arch_name",
    "get_golden_function",
    "get_memory_config",
    "grid_to_cores",
    "init_device_compute_kernel_config",
    "int8",
    "int32",
    "interleaved_to_sharded",
    "layer_norm",
    "linear",
    "matmul",
    "mean",
    "moreh_dot",
    "num_cores_to_corerangeset",
    "open_device",
    "reshape",
    "rms_norm",
    "run_operation",
    "sharded_to_interleaved",
    "softmax",
    "split_work_to_cores",
    "sum",
    "sweep",
    "synchronize_device",
    "tile_size",
    "to_device",
    "to_layout",
    "to_memory_config",
    "to_numpy",
    "to_torch",
    "uint8",
    "uint16",
    "uint32",
]

# Through globals(), since a type checker that saw a __getattr__ would accept any name.
globals()["__getattr__"] = _absent.refusal(__name__)
