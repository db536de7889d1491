"""Compute kernels that normalise."""

from pathlib import Path

import numpy as np
import pytest
from compute_rig import Rig, constant, scaler
from job import TILE, Job, relative_error
from wheels import BETWEEN, tree

EPSILON = 2**-10


def test_softmax_of_a_release_that_has_the_new_headers_and_the_old_row_sum(tmp_path: Path) -> None:
    """The sum's data and scaler differ in format, so it matters which unpacker takes which."""
    rig = Rig(Job(tree(BETWEEN), False, tmp_path))
    x = rig.normal(2, 4)
    rig.feed("in0", 0, x)
    rig.feed("scaler", 2, scaler(1))
    rig.scratch("float32", exps=(6, 4), recip_sum_exps=(7, 1))
    rig.drain("out0", 11, x.shape)
    source = "normalization/softmax/device/kernels/attention/compute/softmax"
    defines = {"EXP_APPROX": 0, "ENABLE_FP32_DEST_ACC": 1}
    y = rig.run(source, [], [2, 2, 4, 2, 0, 0], defines=defines, fp32_dest_acc_en=True)["out0"]
    assert relative_error(y, np.exp(x) / np.exp(x).sum(1, keepdims=True)) < 0.02


@pytest.mark.thorough
def test_attention_softmax(rig: Rig) -> None:
    x, mask = rig.normal(2, 4), np.where(rig.normal(1, 4) > 1, -1e9, 0)
    rig.feed("in0", 0, x)
    rig.feed("max_scaler", 2, scaler(1))
    rig.feed("sum_scaler", 12, scaler(1))
    rig.feed("fused_scale", 3, constant(0.5))
    rig.feed("fused_attn", 4, mask)
    rig.scratch(exps=(6, 4), recip_sum_exps=(7, 1), max=(8, 1), scale_mask=(9, 6), x=(10, 4))
    rig.drain("out0", 11, x.shape)
    sizes = {"num_rows": 2, "Ht": 2, "Wt": 4, "blk": 2, "start_ht": 0}
    defines = {"FUSED_SCALE_MASK": 1, "NUMERIC_STABLE": 1, "EXP_APPROX": 0, "ENABLE_FP32_DEST_ACC": 0}
    source = "normalization/softmax/device/kernels/attention/compute/softmax"
    y = rig.run(source, [], [*sizes.values(), 0], sizes | {"in0_t": 8}, defines)["out0"]
    exps = np.exp(x / 2 + mask[0])
    assert relative_error(y, exps / exps.sum(1, keepdims=True)) < 0.02


@pytest.mark.thorough
def test_batch_norm(rig: Rig) -> None:
    x = rig.normal(1, 3)
    rig.feed("input", 0, x)
    constants = {"batch_mean": (1, 0.5), "batch_var": (3, 3), "eps": (4, 1), "weight": (6, 1.5), "bias": (8, -2)}
    for name, (index, value) in constants.items():
        rig.feed(name, index, constant(value))
    rig.scratch(den=(5, 2), tmp=(7, 2))
    rig.drain("out", 2, x.shape)
    work = {"num_tiles": 3, "tile_freq": 3, "tile_start": 0}
    named = work | {"weight_has_value": 1, "bias_has_value": 1}
    source = "normalization/batch_norm/device/kernels/compute/batch_norm_kernel"
    y = rig.run(source, [1, 1, *range(9)], list(work.values()), named)["out"]
    assert relative_error(y, (x - 0.5) / 2 * 1.5 - 2) < 0.01


def test_group_norm(rig: Rig) -> None:
    x, groups = rig.normal(2, 2) + 1, 4
    width = x.shape[1] // groups
    rig.feed("x", 0, x)
    rig.feed("scaler", 2, scaler((x.size // groups) ** -0.5))  # a reduction to a scalar applies it twice
    rig.feed("eps", 3, constant(EPSILON))
    rig.feed("ones", 26, constant(1))
    rig.feed("masks", 7, np.vstack([constant(1) * (np.arange(TILE) // width == group % 2) for group in range(groups)]))
    rig.scratch(tiles=(1, 4), masked=(13, 2), partial=(8, 1), squares=(17, 1))
    rig.drain("y", 16, x.shape)
    blocks = [2, 1, 2, 1, 1]
    fixed = [1, 0, 0, 1, 1, groups, width, *blocks, 2, 2, 4, 4096, 2, 2048, 4, groups, 1, 1, 1, width, TILE, 64, 64, 0]
    source = "normalization/groupnorm/device/kernels/compute/groupnorm_sharded_v2"
    y = rig.run(source, fixed, named={"enable_fp32_reconfig": 0}, defines={"FP32_DEST_ACC": "false"})["y"]
    grouped = x.reshape(-1, groups, width)
    want = (grouped - grouped.mean((0, 2), keepdims=True)) / np.sqrt(grouped.var((0, 2), keepdims=True) + EPSILON)
    assert relative_error(y, want.reshape(x.shape)) < 0.02


@pytest.mark.thorough
def test_rmsnorm_statistics(rig: Rig) -> None:
    x = rig.normal(2, 4)
    rig.feed("in0", 0, x)
    rig.feed("reduce", 1, scaler(1))
    rig.scratch(x2=(6, 4))
    rig.drain("out", 14, (2 * TILE, TILE))
    source = "normalization/rmsnorm_distributed/device/kernels/compute/rmsnorm_pre_allgather"
    y = rig.run(source, [4, 2, 0], [2], {"NCHt": 2, "Wt": 4, "blk": 2, "unpack_fp32_active": 0})["out"]
    assert relative_error(y[:, 0], (x * x).sum(1)) < 0.02


@pytest.mark.thorough
def test_rmsnorm_from_statistics(rig: Rig) -> None:
    x, gamma = rig.normal(2, 4), rig.normal(1, 4)
    squares = (x * x).sum(1, keepdims=True)
    rig.feed("x", 0, x)
    rig.feed("statistics", 1, squares * (np.arange(TILE) == 0))
    rig.feed("gamma", 2, gamma)
    rig.feed("eps", 4, constant(EPSILON))
    rig.feed("scaler", 5, scaler(1 / x.shape[1]))
    rig.scratch(reduced=(6, 1), variance=(8, 1), inverse=(10, 1), normed=(12, 4))
    rig.drain("y", 14, x.shape)
    source = "normalization/rmsnorm_distributed/device/kernels/compute/rmsnorm_post_allgather"
    y = rig.run(source, [4, 2, 1, 1, 0, 0, 0, 0], [2])["y"]
    assert relative_error(y, x / np.sqrt(squares / x.shape[1] + EPSILON) * gamma[0]) < 0.02
