"""Compute kernels whose calls meant something else in their release."""

from pathlib import Path

import numpy as np
import pytest
from compute_rig import CORE, FACE, Array, Rig, as_rows, from_rows, scaler
from job import TILE, Job, relative_error
from wheels import BETWEEN, tree


def test_softmax_of_a_release_that_has_the_new_headers_and_the_old_row_sum(tmp_path: Path) -> None:
    """The sum's data and scaler differ in format, so it matters which unpacker takes which."""
    rig = Rig(Job(tree(BETWEEN), tmp_path))
    x = rig.normal(2, 4)
    rig.feed("in0", 0, x)
    rig.feed("scaler", 2, scaler(1))
    rig.scratch("float32", exps=(6, 4), recip_sum_exps=(7, 1))
    rig.drain("out0", 11, x.shape)
    source = "normalization/softmax/device/kernels/attention/compute/softmax"
    defines = {"EXP_APPROX": 0, "ENABLE_FP32_DEST_ACC": 1}
    y = rig.run(source, [], [2, 2, 4, 2, 0, 0], defines=defines, fp32_dest_acc_en=True)["out0"]
    assert relative_error(y, np.exp(x) / np.exp(x).sum(1, keepdims=True)) < 0.02


def window_bytes(windows: Array) -> Array:
    """Each window's rows at the start of a page of its own, whose rest must not count."""
    return as_rows(np.pad(windows, [(0, 0), (0, TILE - windows.shape[1]), (0, 0)], constant_values=99))


@pytest.mark.parametrize(("pool", "size", "tiled"), [("max", 9, False), ("mean", 32, True)])
def test_pool_2d(rig: Rig, pool: str, size: int, tiled: bool) -> None:
    outputs, channels = 2 * TILE if tiled else 2 * FACE, 2 * TILE
    windows = -abs(rig.normal(outputs, 2)).reshape(outputs, TILE, channels)[:, :size]
    rig.feed("windows", 0, window_bytes(windows), page_size=2 * TILE * channels)
    rig.feed("scaler", 2, scaler(1 if pool == "max" else 1 / size))
    rig.job.buffer(CORE, {"rows": 4}, 2 * TILE, page_size=2 * TILE)
    rig.drain("y", 3, (outputs, channels) if tiled else (outputs * 2, TILE), page_size=None if tiled else 2 * FACE)
    fixed = [2, size, 0, outputs, channels, 1, TILE, 0, 0, 2, 2]
    fixed += [*[0] * 6, 3, 0, 1, 4, tiled, *[0] * 9]
    defines = {"REDUCE_OP": "PoolType::" + ("MAX" if pool == "max" else "SUM")}
    defines["REDUCE_DIM"] = "ReduceDim::REDUCE_COL"
    y = rig.run("pool/generic/device/kernels/compute/compute_pool_2d", [int(word) for word in fixed], defines=defines)[
        "y"
    ]
    np.testing.assert_allclose(
        y if tiled else from_rows(y, outputs, channels), getattr(windows, pool)(1), rtol=0 if pool == "max" else 2**-6
    )
