"""What a ttnn program may rely on without a device. The expected values are those of ttnn 0.81.1."""

import enum
import itertools
from pathlib import Path

import numpy as np
import pytest
from host_facts import answers
from kernels import from_text, program_of

import ttgrid

ENUMS = {
    "Arch": {"WORMHOLE_B0": 2, "BLACKHOLE": 3},
    "BufferType": {"DRAM": 0, "L1": 1},
    "CoreType": {"WORKER": 12},
    "DataMovementProcessor": {"RISCV_0": 0, "RISCV_1": 1},
    "DataType": dict(BFLOAT16=0, FLOAT32=1, UINT32=2, BFLOAT8_B=3, BFLOAT4_B=4, UINT8=5, UINT16=6, INT32=7)
    | dict(INT8=9, FLOAT16=100),  # ttnn has no tensors of the last
    "Layout": {"ROW_MAJOR": 0, "TILE": 1},
    "MathFidelity": {"LoFi": 0, "HiFi2": 2, "HiFi3": 3, "HiFi4": 4},
    "NOC": {"NOC_0": 0, "NOC_1": 1, "RISCV_0_default": 0, "RISCV_1_default": 1},
    "ShardOrientation": {"ROW_MAJOR": 0, "COL_MAJOR": 1},
    "ShardStrategy": {"HEIGHT": 1, "WIDTH": 2, "BLOCK": 3},
    "SourceType": {"FILE_PATH": 0, "SOURCE_CODE": 1},
    "TensorMemoryLayout": {"INTERLEAVED": 0, "HEIGHT_SHARDED": 2, "WIDTH_SHARDED": 3, "BLOCK_SHARDED": 4},
    "UnaryOpType": {"GELU": 2, "RELU": 4, "RELU6": 40, "SILU": 58},
    "UnpackToDestMode": {"UnpackToDestFp32": 0, "Default": 1},
}


def test_every_enum_has_the_values_of_ttnn():
    public = vars(ttgrid) | {"SourceType": ttgrid.KernelDescriptor.SourceType}
    enums = {name: each for name, each in public.items() if isinstance(each, enum.EnumMeta)}
    assert {name: {key: m.value for key, m in each.__members__.items()} for name, each in enums.items()} == ENUMS


def test_tile_sizes():
    sizes = [ttgrid.tile_size(dtype) for dtype in ttgrid.DataType]
    assert sizes == [2048, 4096, 4096, 1088, 576, 1024, 2048, 4096, 1024, 2048]


def test_sets_of_cores_are_cut_and_ordered_as_in_ttnn():
    assert answers(ttgrid) == Path(__file__).with_name("host_facts.txt").read_text().splitlines()


def test_a_core_equals_its_tuple():
    assert {(1, 2): "found"}[ttgrid.CoreCoord(1, 2)] == "found"
    assert ttgrid.CoreCoord(1, 2) != (2, 1)


def test_the_first_shard_of_a_set_lies_on_its_leftmost_range(device):
    left, top = ttgrid.CoreRange((0, 1), (0, 1)), ttgrid.CoreRange((1, 0), (1, 0))
    shard = ttgrid.ShardSpec(ttgrid.CoreRangeSet({top, left}), (1, 4))
    config = ttgrid.MemoryConfig(ttgrid.TensorMemoryLayout.HEIGHT_SHARDED, ttgrid.BufferType.L1, shard)
    tensor = ttgrid.from_numpy(np.zeros((2, 4), np.int32), device=device, memory_config=config)
    text = '#include "ttgrid/dataflow.h"\nvoid kernel_main(void) { *(int *)(uintptr_t)get_common_arg_val(0) = 7; }'
    kernel = from_text(text, ttgrid.CoreRangeSet(left), common_runtime_args=[tensor.buffer_address()])
    assert ttgrid.to_numpy(ttgrid.generic_op([tensor], program_of(kernel)))[:, 0].tolist() == [7, 0]


@pytest.mark.parametrize("row_wise", [False, True])
def test_work_is_split_exactly_once(row_wise):
    for x, y, units in itertools.product((1, 3, 8), (1, 4), range(70)):
        count, cores, more, fewer, most, least = ttgrid.split_work_to_cores(ttgrid.CoreCoord(x, y), units, row_wise)
        assert count == cores.num_cores() == min(units, x * y)
        assert more.num_cores() * most + fewer.num_cores() * least == units
        in_order = [core for group in (more, fewer) for core in ttgrid.corerange_to_cores(group, row_wise=row_wise)]
        assert in_order == ttgrid.grid_to_cores(count, x, y, row_wise)


def test_the_first_cores_form_whole_lines_and_a_rest():
    assert ttgrid.num_cores_to_corerangeset(19, (8, 8)).corners() == [[0, 0, 1, 7], [2, 0, 2, 2]]
    assert ttgrid.num_cores_to_corerangeset(19, (8, 8), row_wise=True).corners() == [[0, 0, 7, 1], [0, 2, 2, 2]]
