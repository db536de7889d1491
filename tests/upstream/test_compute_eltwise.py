"""Compute kernels that work value by value, or only move values."""

import math
from collections.abc import Callable
from typing import Any

import numpy as np
import pytest
from compute_rig import Array, Rig, as_rows, constant, from_rows
from job import TILE, f32, relative_error

NO_ACTIVATIONS = {f"PROCESS_{side}_ACTIVATIONS(i)": "" for side in ("LHS", "RHS", "POST")}


def test_binary_ng_with_activations_and_mixed_formats(rig: Rig) -> None:
    a, b = rig.normal(1, 4), rig.normal(1, 4)
    rig.feed("a", 0, a)
    rig.feed("b", 1, b, "float32")
    rig.scratch(exps=(3, 2))
    rig.drain("y", 2, a.shape)
    defines = NO_ACTIVATIONS | {"BINARY_OP": "sub_tiles", "BINARY_OP_TYPE": "EltwiseBinaryType::ELWSUB"}
    defines["PROCESS_LHS_ACTIVATIONS(i)"] = "exp_tile_init(); exp_tile(i);"
    defines["PROCESS_POST_ACTIVATIONS(i)"] = "tanh_tile_init(); tanh_tile(i);"
    source = "eltwise/binary_ng/device/kernels/compute/eltwise_binary_no_bcast"
    y = rig.run(source, [1], [4], defines=defines, fp32_dest_acc_en=True)["y"]
    np.testing.assert_allclose(y, np.tanh(np.exp(a) - b), atol=2**-6)


@pytest.mark.thorough
def test_binary_ng_on_the_sfpu_with_a_row_broadcast(rig: Rig) -> None:
    a, b = rig.normal(1, 3), rig.normal(1, 3)
    rig.feed("a", 0, a)
    rig.feed("b", 1, b)
    rig.scratch(spread=(6, 2))
    rig.drain("y", 2, a.shape)
    defines = NO_ACTIVATIONS | {"BINARY_SFPU_INIT": "div_binary_tile_init();", "BINARY_SFPU_OP": "div_binary_tile"}
    source = "eltwise/binary_ng/device/kernels_ng/compute/eltwise_binary_sfpu_row_bcast"
    y = rig.run(source, [1], [3], defines=defines | {"SRC_BCAST": 0, "SRC_BCAST_B": 1})["y"]
    np.testing.assert_allclose(y, a / b[0], rtol=2**-8)


@pytest.mark.thorough
def test_where(rig: Rig) -> None:
    condition, yes, no = rig.normal(1, 2) > 0, rig.normal(1, 2), rig.normal(1, 2)
    for index, values in enumerate([condition, yes, no]):
        rig.feed(f"in{index}", index, values)
    rig.drain("y", 3, yes.shape)
    function = "where_tile<DataFormat::Float16_b>" if rig.newest else "where_tile"
    defines = {"TERNARY_SFPU_OP_INIT": "where_tile_init", "TERNARY_SFPU_OP_FUNC": function}
    y = rig.run("eltwise/ternary/device/kernels/compute/ternary_sfpu_no_bcast_ttt", [1], [2], defines=defines)["y"]
    assert np.array_equal(y, np.where(condition, yes, no))


FORMAT_CODES = {"float32": 0, "bfloat16": 5, "bfloat8_b": 6, "int32": 8, "uint16": 9, "uint32": 24, "uint8": 30}


@pytest.mark.parametrize(
    ("source", "target"),
    [
        ("float32", "int32"),
        ("uint16", "bfloat16"),
        ("bfloat16", "uint16"),
        ("int32", "uint16"),
        ("bfloat16", "uint8"),
        ("uint32", "float32"),
        ("uint16", "uint32"),
        ("int32", "bfloat8_b"),
    ],
)
@pytest.mark.thorough
def test_typecast(rig: Rig, source: str, target: str) -> None:
    x = rig.job.random.integers(0, 100, (TILE, 2 * TILE))
    rig.feed("in", 0, x, source)
    rig.drain("out", 2, x.shape, target)
    codes = FORMAT_CODES[source], FORMAT_CODES[target]
    named = {"per_core_block_cnt": 2, "per_core_block_dim": 1, "in_data_format": codes[0], "out_data_format": codes[1]}
    defines = {"TYPECAST_LLK_INIT": "typecast_tile_init<{},{}>".format(*codes)}
    defines["TYPECAST_LLK"] = "typecast_tile<{},{}>".format(*codes)
    kernel = "copy/typecast/device/kernels/compute/eltwise_typecast"
    assert np.array_equal(
        rig.run(kernel, [2, 1, 0, 2], [], named, defines, fp32_dest_acc_en="32" in source + target or "8" in target)[
            "out"
        ],
        x,
    )


@pytest.mark.thorough
def test_transpose_of_rows(rig: Rig) -> None:
    x = rig.normal(2, 3)
    rig.feed("x", 0, as_rows(x))
    rig.scratch(tiles=(24, 6))
    rig.drain("y", 16, (6 * TILE, TILE))
    y = rig.run("data_movement/transpose/device/kernels/compute/transpose_wh_rm", [2, 3, 6], [1])["y"]
    assert np.array_equal(from_rows(y, *x.T.shape), x.T)


@pytest.mark.thorough
def test_tilize_keeps_float32(rig: Rig) -> None:
    x = rig.job.random.standard_normal((2 * TILE, 3 * TILE), np.float32)
    rig.feed("x", 0, as_rows(x), "float32")
    rig.drain("y", 16, x.shape, "float32")
    source = "data_movement/tilize/device/kernels/compute/tilize"
    assert np.array_equal(rig.run(source, [0, 16, 2, 3], fp32_dest_acc_en=True, unpack_to_dest_mode=[0])["y"], x)


@pytest.mark.thorough
def test_untilize_of_a_row_wider_than_dst(rig: Rig) -> None:
    x = rig.normal(2, 10)
    rig.feed("x", 0, x)
    rig.drain("y", 16, (20 * TILE, TILE))
    source = "codegen/kernels/compute_untilize" if rig.newest else "device/kernels/compute/pack_untilize"
    y = rig.run(f"data_movement/untilize/{source}", [2, 10, 0, 16, 8])["y"]
    assert np.array_equal(from_rows(y, *x.shape), x)


@pytest.mark.thorough
def test_rotary_embedding(rig: Rig) -> None:
    x, cos, sin = (rig.normal(2, 2) for _ in range(3))
    quarter_turn = np.kron(np.eye(TILE // 2), [[0, 1], [-1, 0]])
    for index, (name, values) in enumerate({"input": x, "cos": cos, "sin": sin, "trans_mat": quarter_turn}.items()):
        rig.feed(name, index, values)
    rig.scratch(rotated_interm=(24, 2), cos_interm=(25, 2), sin_interm=(26, 2))
    rig.drain("out", 16, x.shape)
    work = {"batch_start": 0, "batch_end": 1, "seq_t_start": 0, "seq_t_end": 2}
    y = rig.run(
        "experimental/transformer/rotary_embedding_llama/device/kernels/compute/rotary_embedding_llama",
        [0, 1, 2, 3, 24, 25, 26, 16, 2, 1],
        list(work.values()),
        work | {"Wt": 2, "n_heads": 1, "rotary_Ht": 2},
        {"RELOAD_IMPL": 0},
    )["out"]
    assert relative_error(y, x * cos + x @ np.kron(np.eye(2), quarter_turn) * sin) < 0.01


@pytest.mark.thorough
def test_moreh_sgd(rig: Rig) -> None:
    weights, gradient, momentum = (rig.normal(1, 2) for _ in range(3))
    rate, inertia, dampening, decay = 0.5, 0.75, 0.25, 0.125
    for index, values in enumerate([weights, gradient, momentum]):
        rig.feed(f"in{index}", index, values)
    rig.feed("scalars", 24, np.vstack([constant(value) for value in (rate, inertia, dampening, decay, 1)]))
    rig.scratch(**{f"tmp{index}": (index, 1) for index in range(25, 29)})
    rig.drain("weights", 16, weights.shape)
    rig.drain("momentum", 17, weights.shape)
    defines = dict.fromkeys(["WEIGHT_DECAY", "MOMENTUM", "MOMENTUM_INITIALIZED"], 1)
    got = rig.run("moreh/moreh_sgd/device/kernels/moreh_sgd", [2], defines=defines)
    momentum = inertia * momentum + (1 - dampening) * (gradient + decay * weights)
    assert relative_error(got["momentum"], momentum) < 0.01
    assert relative_error(got["weights"], weights - rate * momentum) < 0.01


def gelu_slope(x: Array) -> Any:
    return (1 + np.vectorize(math.erf)(x / math.sqrt(2))) / 2 + x * np.exp(-x * x / 2) / math.sqrt(2 * math.pi)


COMPOSITES: dict[str, Callable[[Array], Array]] = {
    "hardswish_kernel": lambda x: x * np.clip(x / 6 + 0.5, 0, 1),
    "logsigmoid_kernel": lambda x: -np.log1p(np.exp(-x)),
    "logit_kernel": lambda x: -np.log(1 / np.clip(x, 0.25, 0.75) - 1),
    "cbrt_kernel": np.cbrt,
    "hardshrink_kernel": lambda x: x * (abs(x) > 0.25),
    "mish_kernel": lambda x: x * np.tanh(np.log1p(np.exp(x))),
    "tanhshrink_kernel": lambda x: x - np.tanh(x),
    "lgamma_kernel": np.vectorize(math.lgamma),
    "lgamma_fast_kernel": np.vectorize(math.lgamma),
}


@pytest.mark.thorough
@pytest.mark.parametrize("name", COMPOSITES)
def test_composite_function(rig: Rig, name: str) -> None:
    source = f"eltwise/unary/device/kernels/compute/{name}"
    rig.require(source)
    x = rig.normal(1, 2)
    x[x == np.round(x)] = 0.5  # the poles of lgamma
    rig.feed("in", 0, x)
    rig.scratch(tmp0=(1, 2))
    rig.drain("out", 2, x.shape)
    scalars = {"packed_scalar1": f32(0.25), "packed_scalar2": f32(0.75)}
    named = scalars | {"num_tiles": 2, "is_float32": 0, "is_int": 0, "do_clamp": 1}
    y = rig.run(source, [2, 1], list(scalars.values()), named, {"INP_FLOAT": 1, "CLAMP": 1})["out"]
    assert relative_error(y, COMPOSITES[name](x)) < 0.01


@pytest.mark.thorough
def test_gelu_backward(rig: Rig) -> None:
    gradient, x = rig.normal(1, 2), rig.normal(1, 2)
    rig.feed("gradient", 0, gradient)
    rig.feed("x", 1, x)
    rig.drain("y", 2, x.shape)
    source = "experimental/unary_backward/gelu_backward/device/kernels/compute/eltwise_bw_gelu_approx_none"
    source = "eltwise/unary_backward/device/kernels/compute/eltwise_bw_gelu_poly" if rig.newest else source
    assert relative_error(rig.run(source, [], [2, 1])["y"], gradient * gelu_slope(x)) < 0.01


@pytest.mark.thorough
def test_moreh_abs_pow(rig: Rig) -> None:
    x = rig.normal(1, 2)
    rig.feed("x", 0, x)
    rig.feed("one", 1, constant(1))
    rig.feed("decimal", 2, constant(0.5))
    rig.scratch(mask_w=(3, 1), xabs=(24, 1), xpow=(25, 1), logx=(26, 1), exp_lxmd=(27, 1))
    rig.drain("y", 16, x.shape)
    work = {"num_rows_per_core": 1, "Wt": 2, "origin_w": 2 * TILE, "p": 3, "p_is_negative": 0}
    y = rig.run("moreh/moreh_abs_pow/device/kernels/moreh_abs_pow_kernel", [], list(work.values()), work)["y"]
    assert relative_error(y, abs(x) ** 3.5) < 0.02


@pytest.mark.thorough
def test_moreh_adam(rig: Rig) -> None:
    if not rig.newest:
        pytest.skip("this release packs a tile before it waits for DST, which is reported")
    weights, gradient, mean, square = *(rig.normal(1, 2) for _ in range(3)), abs(rig.normal(1, 2))
    rate, beta1, beta2, epsilon, decay, step = 0.5, 0.5, 0.75, 0.125, 0.25, 3
    for index, values in enumerate([weights, gradient, mean, square]):
        rig.feed(f"in{index}", index, values)
    rig.feed("scalars", 5, np.vstack([constant(value) for value in (rate, beta1, beta2, epsilon, decay)]))
    rig.feed("one", 6, constant(1))
    rig.scratch(**{f"tmp{index}": (index, 1) for index in (24, 25, 26, 30, 31)})
    for index, name in enumerate(["weights", "mean", "square"]):
        rig.drain(name, 16 + index, weights.shape)
    got = rig.run("moreh/moreh_adam/device/kernels/moreh_adam", [2], [step])
    gradient = gradient + decay * weights
    mean, square = beta1 * mean + (1 - beta1) * gradient, beta2 * square + (1 - beta2) * gradient**2
    change = rate * mean / (1 - beta1**step) / (np.sqrt(square / (1 - beta2**step)) + epsilon)
    assert relative_error(got["weights"], weights - change) < 0.01
