"""Compute kernels that reduce, scan or sort."""

import numpy as np
import pytest
from compute_rig import CORE, FACE, Array, Rig, as_rows, by_columns, constant, from_rows, scaler
from job import TILE, f32, relative_error, sharded


@pytest.mark.parametrize(
    ("pool", "dim"),
    [("SUM", "ROW"), ("MAX", "COL"), ("SUM", "SCALAR"), ("MAX", "ROW"), ("SUM", "COL"), ("MAX", "SCALAR")],
)
@pytest.mark.thorough
def test_reduce(rig: Rig, pool: str, dim: str) -> None:
    x = rig.normal(3, 1) - 4 if dim == "COL" else rig.normal(2, 3) - 4
    want = getattr(x, pool.lower())({"ROW": 1, "COL": 0, "SCALAR": None}[dim], keepdims=True)
    rig.feed("in0", 0, x)
    rig.feed("scaler", 2, scaler(1))
    rig.drain("out", 3, (2 * TILE if dim == "ROW" else TILE, TILE))
    sizes = {"Ht": x.shape[0] // TILE, "Wt": x.shape[1] // TILE, "NC": 1}
    name = "reduce" if rig.newest else {"ROW": "reduce_w", "COL": "reduce_h", "SCALAR": "reduce_hw"}[dim]
    defines = {"REDUCE_OP": f"PoolType::{pool}", "REDUCE_DIM": f"ReduceDim::REDUCE_{dim}"}
    source = f"reduction/generic/device/kernels/compute/{name}"
    y = rig.run(source, [*sizes.values(), 1], [], sizes | {"enable_fp32_sfpu": 0}, defines, fp32_dest_acc_en=True)[
        "out"
    ]
    np.testing.assert_allclose(y[: want.shape[0], : want.shape[1]], want, rtol=2**-6)


@pytest.mark.thorough
def test_moreh_mean_masks_its_padding(rig: Rig) -> None:
    x, height = rig.normal(2, 2) + 2, 40
    rig.feed("input", 0, by_columns(x))
    rig.feed("scaler", 2, scaler(1 / 32))
    rig.feed("mask_h", 3, constant(1) * (np.arange(TILE) < height % TILE)[:, None])
    rig.scratch(accum_dst=(24, 1), masked_input=(25, 1))
    rig.drain("out", 16, (TILE, 2 * TILE))
    sizes = {"Ht": 2, "units_per_core": 2, "NC": 1, "origin_H": height}
    defines = {"REDUCE_OP": "PoolType::SUM", "REDUCE_DIM": "ReduceDim::REDUCE_COL"}
    y = rig.run("moreh/moreh_mean/device/kernels/moreh_mean_h", list(sizes.values()), [], sizes, defines)["out"]
    np.testing.assert_allclose(y[0], x[:height].sum(0) / 32, rtol=2**-6)


@pytest.mark.thorough
def test_moreh_sum_of_integers(rig: Rig) -> None:
    x, height = rig.job.random.integers(-1000, 1000, (2 * TILE, TILE)), 40
    rig.feed("input", 0, x, "int32")
    rig.feed("mask_h", 1, constant(1) * (np.arange(TILE) < height % TILE)[:, None], "int32")
    rig.scratch("int32", intermed0=(24, 1))
    rig.drain("out", 16, (TILE, TILE), "int32")
    sizes = {"num_cols": 1, "Ht": 2, "origin_H": height}
    source = "moreh/moreh_sum/device/moreh_sum_h_impl_kernels/moreh_int_sum_h"
    y = rig.run(source, list(sizes.values()), [], sizes, fp32_dest_acc_en=True)["out"]
    assert np.array_equal(y[:4].sum(0), x[:height].sum(0))  # upstream's writer adds the four rows


@pytest.mark.parametrize("name", ["prod_nc", "prod_all"])
@pytest.mark.thorough
def test_prod(rig: Rig, name: str) -> None:
    x = rig.normal(3, 1)
    rig.feed("in", 0, x)
    rig.feed("ones", 1, constant(1))
    rig.scratch(partial=(2, 1))
    rig.drain("out", 3, (TILE, TILE))
    sizes = {"num_input_tiles": 3, "num_output_tiles": 1, "num_tiles": 3}
    y = rig.run(f"reduction/prod/device/kernels/compute/{name}", [3, 1], [3, 1], sizes)["out"]
    np.testing.assert_allclose(y, x.reshape(3, TILE, TILE).prod(0), rtol=2**-6)


@pytest.mark.thorough
def test_cumsum(rig: Rig) -> None:
    x = rig.normal(4, 1)
    rig.feed("in", 0, x)
    rig.feed("start", 2, constant(0))
    rig.scratch(acc=(3, 1))
    rig.drain("out", 1, x.shape)
    named = {"default_acc_value": 0, "num_rows": 1, "tiles_per_row": 4}
    defines = {
        "BINARY_OP_INIT": "add_binary_tile_init",
        "BINARY_OP": "add_binary_tile",
        "FILL_TILE": "fill_tile_bitcast",
    }
    y = rig.run("reduction/accumulation/device/kernels/compute/accumulation_compute", [], [1, 4, 0], named, defines)
    assert relative_error(y["out"], x.reshape(4, TILE, TILE).cumsum(0).reshape(x.shape)) < 0.01


@pytest.mark.thorough
def test_moving_average(rig: Rig) -> None:
    x = rig.normal(1, 3)
    rig.feed("src", 0, x)
    rig.scratch(trp=(2, 1))
    rig.drain("dst", 1, x.shape)
    named = {"total_batches_per_core": 1, "tiles_per_channel": 3, "alpha_bits": f32(0.75), "beta_bits": f32(0.25)}
    y = rig.run("reduction/accumulation/ema/kernels/compute/ema_compute", list(named.values()), [], named)["dst"]
    steps = np.arange(3 * TILE)
    assert relative_error(y, x @ np.triu(0.25 * 0.75 ** (steps - steps[:, None]))) < 0.01


def feed_with_ties(rig: Rig, values: str, indices: str, tiles: int, index_type: str = "uint16") -> Array:
    x: Array = np.round(rig.normal(1, tiles) * 4)
    rig.feed(values, 0, x)
    rig.feed(indices, 1, np.indices(x.shape)[1], index_type)
    return x


@pytest.mark.parametrize("mode", ["plain", "stable", "rank_stamped"])
def test_topk(rig: Rig, mode: str) -> None:
    if mode != "plain" and not rig.newest:
        pytest.skip("this release has no stable top-k")
    stamped = mode == "rank_stamped"
    index_type, value_type = ("uint32", "float32") if stamped else ("uint16", "bfloat16")
    x = feed_with_ties(rig, "input", "index", 5, index_type)
    rig.scratch(value_type, transposed_val=(2, 4), result_prep_val=(4, 4))
    rig.scratch(index_type, transposed_ind=(3, 4), result_prep_ind=(5, 4))
    rig.drain("output_val", 6, (TILE, 2 * TILE))
    rig.drain("output_ind", 7, (TILE, 2 * TILE), index_type)
    sizes = {"Ht": 1, "Wt": 5, "output_tiles": 2, "largest": 1}
    named = sizes | {"work_per_core": 1, "stable_sort": int(mode != "plain"), "rank_stamped": int(stamped)}
    got = rig.run(
        "reduction/topk/device/kernels/compute/topk",
        [*range(8), *sizes.values()],
        named=named,
        fp32_dest_acc_en=stamped,
        unpack_to_dest_mode=[2, 4] if stamped else [],
    )
    order = np.argsort(-x, kind="stable")[:, : 2 * TILE]
    assert np.array_equal(got["output_val"], np.take_along_axis(x, order, 1))
    assert np.array_equal(got["output_val"], np.take_along_axis(x, got["output_ind"], 1))
    assert mode == "plain" or np.array_equal(got["output_ind"], order)


@pytest.mark.thorough
def test_sort(rig: Rig) -> None:
    x = feed_with_ties(rig, "input_tensor", "index_tensor", 8) + 0.0
    rig.scratch(input_tensor_transposed=(2, 8), synchronization=(6, 1))
    rig.scratch("uint16", index_tensor_transposed=(3, 8))
    rig.drain("value_tensor", 4, x.shape)
    rig.drain("index_tensor_output", 5, x.shape, "uint16")
    named = {"core_loop_count": 1, "Wt": 8, "descending": 0, "stable": 1}
    source = "data_movement/sort/device/kernels/compute/sort_single_row_single_core"
    got = rig.run(source, [*range(6), 8, 0, 0, 6], [1], named)
    assert np.array_equal(got["value_tensor"], np.sort(x))
    assert np.array_equal(got["value_tensor"], np.take_along_axis(x, got["index_tensor_output"], 1))
    assert not rig.newest or np.array_equal(got["index_tensor_output"], np.argsort(x, kind="stable"))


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
    rig.job.program["cbs"][-1]["format_descriptors"].append(
        {"buffer_index": 5, "data_format": "bfloat16", "page_size": 2048}
    )
    rig.drain("y", 3, (outputs, channels) if tiled else (outputs * 2, TILE), page_size=None if tiled else 2 * FACE)
    fixed = [2, size, 0, outputs, channels, 1, TILE, 0, 0, 2, 2]
    fixed += [3, 1, 4, tiled, 0, 0, *[0] * 21, 5] if rig.newest else [*[0] * 6, 3, 0, 1, 4, tiled, *[0] * 9]
    defines = {"REDUCE_OP": "PoolType::" + ("MAX" if pool == "max" else "AVG" if rig.newest else "SUM")}
    defines["REDUCE_DIM"] = "ReduceDim::REDUCE_COL"
    defines["TTGRID_FACE_GEOMETRY"] = (
        f"{{0, {min(size, FACE)}, {4 if size > FACE else 2}}}, {{{4 if tiled else 3}, 1, 2}}"
    )
    y = rig.run("pool/generic/device/kernels/compute/compute_pool_2d", [int(word) for word in fixed], defines=defines)[
        "y"
    ]
    np.testing.assert_allclose(
        y if tiled else from_rows(y, outputs, channels), getattr(windows, pool)(1), rtol=0 if pool == "max" else 2**-6
    )


@pytest.mark.thorough
@pytest.mark.parametrize(("k", "mode"), [(32, "plain"), (64, "plain"), (32, "stable"), (32, "fused")])
def test_topk_by_merging(rig: Rig, k: int, mode: str) -> None:
    if mode != "plain" and not rig.newest:
        pytest.skip("this release has no stable top-k")
    fused = mode == "fused"
    x = feed_with_ties(rig, "input", "index", 4) + 0.0
    rig.scratch("uint32" if fused else "bfloat16", values=(2, 4))
    rig.scratch("uint16", indices=(3, 4))
    rig.drain("best", 4, (k, TILE), "uint32" if fused else "bfloat16")
    if not fused:
        rig.drain("places", 5, (k, TILE), "uint16")
    fixed = [*range(6), 1, 4, k, k // TILE, k.bit_length() - 1, 2, 1, 1, int(mode != "plain"), int(fused)]
    got = rig.run("reduction/topk/device/kernels/compute/topk_local", fixed, [0], fp32_dest_acc_en=fused)
    best = got["best"].T
    if fused:
        places, best = np.where(best >> 31, best, ~best) & 0xFFFF, (best & 0xFFFF0000).view(np.float32)
    else:
        places = got["places"].T
    assert np.array_equal(best, -np.sort(-x)[:, :k])
    assert np.array_equal(best, np.take_along_axis(x, places, 1))
    assert mode == "plain" or np.array_equal(places, np.argsort(-x, kind="stable")[:, :k])


@pytest.mark.thorough
def test_variance_in_two_passes(rig: Rig) -> None:
    source = "reduction/generic/device/kernels/compute/welford_reduce_w"
    rig.require(source)
    x, width = rig.normal(2, 3), 80
    rig.feed("in", 0, x)
    rig.drain("out", 16, (2 * TILE, TILE), "float32")
    named = {"NCHt": 2, "Wt": 3, "W": width, "tile_width": TILE, "post_mul_scaler_bits": f32(1), "is_std": 1}
    named |= {"two_pass_mean_reciprocal": f32(1 / width), "two_pass_variance_reciprocal": f32(1 / (width - 1))}
    y = rig.run(source, named=named, fp32_dest_acc_en=True)["out"]
    np.testing.assert_allclose(y[:, 0], x[:, :width].std(1, ddof=1), rtol=1e-5)


@pytest.mark.thorough
def test_argmax(rig: Rig) -> None:
    source = "reduction/argmax/device/kernels/argmax_nc_compute"
    rig.require(source)
    x = rig.normal(5, 1)
    rig.feed("x", 0, x)
    rig.drain("y", 16, (TILE, TILE), "uint32")
    assert np.array_equal(rig.run(source, [1, 5], fp32_dest_acc_en=True)["y"], x.reshape(5, TILE, TILE).argmax(0))


@pytest.mark.thorough
def test_max_pool_with_indices(rig: Rig) -> None:
    source = "pool/generic/device/kernels/compute/compute_mpwi"
    rig.require(source)
    windows = rig.normal(2, 1).reshape(2, TILE, TILE)[:, :9]
    rig.feed("windows", 0, window_bytes(windows))
    rig.feed("scaler", 1, scaler(1))
    rig.feed("indices", 2, as_rows(np.indices((TILE, TILE))[0]), "uint16")
    for index in 5, 6, 7:
        rig.feed(f"step{index}", index, constant(100), "uint16")
    rig.scratch("uint16", next_indices=(8, 1))
    rig.drain("best", 3, (2 * TILE, TILE))
    rig.drain("places", 4, (2 * TILE, TILE), "uint16")
    fixed = [1, 9, 0, 2, TILE, 1, TILE, 0, 0, 1, 1, 9, 1, 9, 0, 0, 0, 2, 3, 4, 5, 6, 7, 9, 1, 1, 3, 4, 3, 3, 0]
    got = rig.run(source, [*fixed, 9, 9, 8, 9, 3, 3, 0], [2, 0, 0, 0], defines={"REDUCE_OP": "PoolType::MAX"})
    assert np.array_equal(from_rows(got["best"], 2, TILE, TILE)[:, 0], windows.max(1))
    assert np.array_equal(from_rows(got["places"], 2, TILE, TILE)[:, 0], windows.argmax(1) + np.array([[0], [100]]))


@pytest.mark.thorough
def test_bilinear_upsampling(rig: Rig) -> None:
    corners, weights = rig.normal(1, 1).reshape(2, 4, 4, TILE), [0.5, 0.25, 0.125, 0.125]
    for side in 0, 1:
        rig.feed(f"weights{side}", 2 + side, np.tile(np.pad([weights], [(0, TILE - 1), (0, TILE - 4)]), (4, 1)))
        rig.feed(f"corners{side}", side, as_rows(np.vstack([corners[side], corners[side]])), page_size=2 * TILE)
    rig.job.output("y", 8, TILE, layout="ROW_MAJOR", **sharded("HEIGHT_SHARDED", 1, 1, [8, TILE]))
    rig.job.buffer(CORE, {"y": 4}, 8, page_size=2 * TILE, tensor="y")
    defines = {"REDUCE_OP": "PoolType::SUM", "REDUCE_DIM": "ReduceDim::REDUCE_COL"}
    defines["TTGRID_FACE_GEOMETRY"] = "{0, 4, 2}, {1, 4, 2}, {4, 1, 2}"
    y = rig.run("pool/upsample/device/kernels/compute/bilinear", [*range(5), 1, 1, 4, 1, 1, 64], [8], defines=defines)
    assert relative_error(y["y"], np.einsum("sikc,k->isc", corners, weights).reshape(8, TILE)) < 0.01
