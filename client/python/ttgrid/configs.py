"""The compute and program configs of the built-in operations. Fields have the names that the job file has."""

import enum
from dataclasses import dataclass

from .cores import GridSize
from .device import Arch


class MathFidelity(enum.Enum):
    LoFi = 0
    HiFi2 = 2
    HiFi3 = 3
    HiFi4 = 4


class UnaryOpType(enum.Enum):
    """The activations that matmul can apply."""

    GELU = 2
    RELU = 4
    RELU6 = 40
    SILU = 58


@dataclass(frozen=True)
class UnaryWithParam:
    """An activation. A true parameter makes GELU approximate."""

    op_type: UnaryOpType
    param: float = 0


Activation = str | UnaryOpType | UnaryWithParam | tuple[UnaryOpType, float]


def activation_name(activation: Activation | None) -> str | None:
    if activation is None or isinstance(activation, str):
        return activation
    if isinstance(activation, UnaryOpType):
        return activation.name.lower()
    given = activation if isinstance(activation, UnaryWithParam) else UnaryWithParam(*activation)
    return "gelu_approx" if given.op_type is UnaryOpType.GELU and given.param else given.op_type.name.lower()


@dataclass(kw_only=True)
class WormholeComputeKernelConfig:
    """As in ttnn, it replaces all of an operation's defaults."""

    math_fidelity: MathFidelity = MathFidelity.LoFi
    math_approx_mode: bool = True
    fp32_dest_acc_en: bool = False
    packer_l1_acc: bool = False
    dst_full_sync_en: bool = False


BlackholeComputeKernelConfig = WormholeComputeKernelConfig
DeviceComputeKernelConfig = WormholeComputeKernelConfig


def init_device_compute_kernel_config(
    arch: Arch,
    device_kernel_config: DeviceComputeKernelConfig | None = None,
    math_fidelity: MathFidelity = MathFidelity.LoFi,
    math_approx_mode: bool = True,
    fp32_dest_acc_en: bool = False,
    packer_l1_acc: bool = False,
    dst_full_sync_en: bool = False,
) -> DeviceComputeKernelConfig:
    """The config given, or else one of these fields. Both architectures have the same."""
    del arch
    return device_kernel_config or DeviceComputeKernelConfig(
        math_fidelity=math_fidelity,
        math_approx_mode=math_approx_mode,
        fp32_dest_acc_en=fp32_dest_acc_en,
        packer_l1_acc=packer_l1_acc,
        dst_full_sync_en=dst_full_sync_en,
    )


@dataclass(kw_only=True)
class MatmulMultiCoreReuseMultiCastProgramConfig:
    """Sizes are in tiles. matmul chooses those that are None."""

    compute_with_storage_grid_size: GridSize | None = None
    in0_block_w: int | None = None
    out_subblock_h: int | None = None
    out_subblock_w: int | None = None
    out_block_h: int | None = None
    out_block_w: int | None = None
    per_core_M: int | None = None
    per_core_N: int | None = None
    transpose_mcast: bool | None = None
    fused_activation: Activation | None = None
    fuse_batch: bool | None = None


@dataclass(kw_only=True)
class LayerNormDefaultProgramConfig:
    legacy_reduction: bool = False
    legacy_rsqrt: bool = False
    use_welford: bool = False


@dataclass(kw_only=True)
class LayerNormShardedMultiCoreProgramConfig(LayerNormDefaultProgramConfig):
    """Sizes are in tiles. Those that are None follow from the input's shard."""

    compute_with_storage_grid_size: GridSize | None = None
    subblock_w: int | None = None
    block_h: int | None = None
    block_w: int | None = None
    inplace: bool = False
