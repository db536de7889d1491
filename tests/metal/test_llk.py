"""Compute kernels over the tree's own api/compute, and ttgrid's llk_* layer under it."""

import os
import subprocess
from pathlib import Path

import generic
import pytest
import torch
import ttnn

HERE = Path(__file__).parent
CORE = generic.cores(0, 0)

# A test puts its own lines in place of the comments.
COPY = """
#include "api/compute/common.h"
#include "api/compute/tile_move_copy.h"
// includes
void kernel_main() {
    compute_kernel_hw_startup(0, 16);
    copy_tile_init(0);
    cb_reserve_back(0, 1);
    cb_push_back(0, 1);
    cb_wait_front(0, 1);
    tile_regs_acquire();
    copy_tile(0, 0, 0);
    // math
    tile_regs_commit();
    tile_regs_wait();
    pack_tile(0, 16);
    tile_regs_release();
}
"""


def compute(device, path, buffers):
    """Runs a kernel with each CB on a stack of tiles in L1, and returns the tiles of CB 16."""
    tensors = {}
    for index, tiles in buffers.items():
        values = tiles.reshape(-1, 32).bfloat16()
        shard = ttnn.ShardSpec(CORE, list(values.shape), ttnn.ShardOrientation.ROW_MAJOR)
        memory = ttnn.MemoryConfig(ttnn.TensorMemoryLayout.HEIGHT_SHARDED, ttnn.BufferType.L1, shard)
        tensors[index] = ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device, memory_config=memory)
    kernel = ttnn.KernelDescriptor(
        kernel_source=str(path),
        core_ranges=CORE,
        compile_time_args=[],
        runtime_args=ttnn.RuntimeArgs(),
        config=ttnn.ComputeConfigDescriptor(),
    )
    cbs = [ttnn.cb_descriptor_from_sharded_tensor(index, tensor) for index, tensor in tensors.items()]
    generic.run(tensors.values(), [kernel], cbs)
    return ttnn.to_torch(tensors[16]).float().reshape(-1, 32, 32)


def test_the_families_of_attention_and_of_layout_agree_with_torch(device):
    a, b = torch.randint(-2, 3, (2, 4, 32, 32), generator=torch.Generator().manual_seed(1)).float()
    a[1:] *= torch.arange(1, 33)[:, None]  # so that each row has its own maximum
    maxima = torch.zeros(32, 32)
    maxima[:, 0] = a.amax(dim=(0, 2))
    wanted = [a[0] @ b[1].T, a[0] @ b[2].T, *(a[2:] - b[3, :, :1]), maxima, a[1].T, b[2].T, *a[1:], *b[:3]]

    buffers = {0: a, 1: b, 2: torch.ones(32, 32), 24: torch.zeros(3, 32, 32), 16: torch.zeros(len(wanted), 32, 32)}
    packed = compute(device, HERE / "llk_calls.cpp", buffers)
    assert [index for index, tile in enumerate(wanted) if not torch.equal(packed[index], tile)] == []


@pytest.mark.parametrize(
    ("calls", "finding"),
    [
        ("transpose_tile(0, 0, 0);", "runs transpose_wh_tile, but .* up for copy_tile"),
        ("transpose_init(0); copy_tile(0, 0, 0);", "runs copy_tile, but .* up for transpose_wh_tile"),
        ("transpose_init(0); transpose_tile(0, 0, 1); copy_tile_to_dst_init_short(0, 1, 1); copy_tile(0, 0, 0);", None),
    ],
)
def test_a_transpose_and_a_copy_need_their_own_inits(device, tmp_path, calls, finding):
    text = COPY.replace("// includes", '#include "api/compute/transpose.h"').replace("// math", calls)
    path, tile = generic.source(tmp_path, "turn.cpp", text), torch.arange(32.0).expand(32, 32)
    if finding:
        with pytest.raises(RuntimeError, match=finding):
            compute(device, path, {0: tile, 16: torch.zeros(32, 32)})
    else:
        assert torch.equal(compute(device, path, {0: tile, 16: torch.zeros(32, 32)})[0], tile.T)


MACRO_OPS = """
#ifdef TRISC_MATH
#include "ckernel_template.h"
#include "llk_math_eltwise_unary_sfpu_macros.h"
inline void count() {
    constexpr uint32_t add_1 = TT_OP_SFPIADD(1, 0, 0, 5), add_16 = TT_OP_SFPIADD(16, 0, 0, 5);
    constexpr uint32_t twice = TT_OP_SFPIADD(0, 0, 0, 4), negate = TT_OP_SFPIADD(0, p_sfpu::LCONST_0, 0, 6);
    TTI_SFPLOADI(0, 0, 0);
    ckernel_template loops(2, 2, add_1, twice);
    loops.set_last_outer_loop_instr(add_16);
    loops.set_end_op(negate);
    loops.program();
    loops.run();
    ckernel_unpack_template(false, false, add_1, 0, 0, 0, twice, 0, 0).program_and_run(3, 0b010);
    TTI_SFPABS(0, 0, 0, 0);
    TTI_SFPCAST(0, 0, 0);
    TTI_SFPSTORE(0, 0, 3, 0);
}
#endif
"""


def test_macro_ops_run_the_vector_units_instructions(device, tmp_path):
    call = "MATH(SFPU_UNARY_INIT(unused)); MATH(_llk_math_eltwise_unary_sfpu_params_(count, 0, VectorMode::RC_custom));"
    path = generic.source(tmp_path, "compute.cpp", COPY.replace("// includes", MACRO_OPS).replace("// math", call))
    packed = compute(device, path, {0: torch.ones(32, 32), 16: torch.zeros(32, 32)})
    first_round = -(((0 + 1) * 2 + 1) * 2)
    second_round = -((first_round + 1) * 2 + 1 + 16)
    assert packed[0, 0, 0] == abs((second_round + 1) * 2 + 1)


@pytest.mark.parametrize(
    ("header", "call", "message"),
    [
        ("transpose.h", "transpose_tile(0, 0, 1);", "init-mismatch"),
        ("common.h", "UNPACK((llk_unpack_reduce<PoolType::SUM, ReduceDim::REDUCE_ROW>(0, 0)));", "llk_unpack_reduce"),
        ("eltwise_binary.h", "binary_op_init_common(0, 0, 16);", "binary_op_init_common"),
        ("common.h", "exp_tile(0);", "exp_tile"),
    ],
    ids=["wrong init", "not modelled", "removed name", "missing include"],
)
def test_a_fault_names_the_kernels_own_line(device, tmp_path, header, call, message):
    if "init_common" in call and "binary_op_init_common(" in tree_text("api/compute/eltwise_binary.h"):
        pytest.skip("this release still has the name")
    text = COPY.replace("// includes", f'#include "api/compute/{header}"').replace("// math", call)
    path = generic.source(tmp_path, "compute.cpp", text)
    with pytest.raises(RuntimeError, match=f"(?s){generic.place_of(path, call)}.*{message}"):
        compute(device, path, {0: torch.ones(32, 32), 16: torch.zeros(32, 32)})


def test_the_packers_mask_may_serve_the_sfpu_alone_but_must_not_outlive_a_reduction(device, tmp_path):
    def masked(init):
        includes = '#include "api/compute/reduce.h"\n#include "api/compute/compute_kernel_api.h"'
        text = COPY.replace("// includes", includes).replace("// math", f"{init}; abs_tile_init(); abs_tile(0);")
        path = generic.source(tmp_path, f"mask{len(init)}.cpp", text)
        return compute(device, path, {0: -torch.ones(32, 32), 16: torch.zeros(32, 32)})[0]

    packed = masked("PACK((llk_pack_reduce_mask_config<ReduceDim::REDUCE_COL, PackMode::Default>(16)))")
    assert packed[0].eq(1).all()
    assert packed[1:].eq(0).all()
    with pytest.raises(RuntimeError, match="Call reduce_uninit first"):
        masked("reduce_init<PoolType::SUM, ReduceDim::REDUCE_COL>(0, 0, 16)")


def tree_text(header):
    return (Path(os.environ["TTGRID_RUN_TREE"]) / "tt_metal/hw/inc" / header).read_text()


@pytest.mark.parametrize(
    "job",
    [
        "sfpi",
        *(
            pytest.param(f"tutorial/{folder.parent.name}", marks=pytest.mark.table)
            for folder in sorted((HERE.parents[1] / "examples/tutorial").glob("*/job.json"))
        ),
    ],
)
def test_an_example_meets_its_expectation_over_the_tree(launcher, job):
    command = [launcher.build / "ttgrid-submit", "run", HERE.parents[1] / "examples" / job / "job.json"]
    environment = launcher.environment | {"TT_METAL_HOME": str(launcher.tree)}
    result = subprocess.run(command, env=environment, capture_output=True, text=True, check=False, timeout=300)
    assert result.returncode == 0, result.stderr
    assert " matches " in result.stdout
    assert "warning" not in result.stderr
