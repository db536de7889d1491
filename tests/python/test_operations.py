import html
import json

import numpy as np
import pytest
from kernels import tiled

import ttgrid


def assert_close(tensor, want, tolerance=0.02):
    assert tensor.shape == want.shape
    assert np.linalg.norm(ttgrid.to_numpy(tensor) - want) <= tolerance * np.linalg.norm(want)


def test_linear_follows_its_configs(device, rng):
    a, b, bias = rng.normal(size=(64, 96)), rng.normal(size=(128, 96)), rng.normal(size=128)
    out = ttgrid.linear(
        tiled(device, a),
        tiled(device, b),
        bias=tiled(device, bias),
        transpose_b=True,
        dtype=ttgrid.float32,
        memory_config=ttgrid.L1_BLOCK_SHARDED_MEMORY_CONFIG,
        program_config=ttgrid.MatmulMultiCoreReuseMultiCastProgramConfig(
            compute_with_storage_grid_size=(2, 2),
            in0_block_w=1,
            out_subblock_h=1,
            out_subblock_w=2,
            per_core_M=2,
            per_core_N=2,
            transpose_mcast=False,
            fused_activation=ttgrid.UnaryWithParam(ttgrid.UnaryOpType.RELU),
        ),
        compute_kernel_config=ttgrid.WormholeComputeKernelConfig(math_fidelity=ttgrid.MathFidelity.HiFi4),
    )
    assert_close(out, np.maximum(a @ b.T + bias, 0))
    assert (out.dtype, out.memory_config().shard_spec.shape) == (ttgrid.float32, [64, 64])
    assert device.last_result.steps[0]["cores"] == 2


def test_a_config_that_breaks_a_rule_is_refused(device):
    a = tiled(device, np.ones((64, 96)))
    config = ttgrid.MatmulMultiCoreReuseMultiCastProgramConfig(in0_block_w=2)
    with pytest.raises(ttgrid.InputError, match="in0_block_w"):
        ttgrid.matmul(a, a, transpose_b=True, program_config=config)
    with pytest.raises(ttgrid.InputError, match="on the host"):
        ttgrid.matmul(a, a.cpu())


@pytest.mark.parametrize("operation", [ttgrid.layer_norm, ttgrid.rms_norm])
def test_norms_in_place(device, rng, operation):
    x, residual, weight = rng.normal(1, 1, (64, 128)), rng.normal(size=(64, 128)), rng.normal(size=128)
    config = ttgrid.create_sharded_memory_config(x.shape, device.core_grid, ttgrid.ShardStrategy.BLOCK)
    tensor = tiled(device, x, memory_config=config)
    out = operation(
        tensor,
        epsilon=0.5,
        weight=tiled(device, weight),
        residual_input_tensor=tiled(device, residual, memory_config=config),
        program_config=ttgrid.LayerNormShardedMultiCoreProgramConfig(block_h=1, block_w=2, subblock_w=1, inplace=True),
    )
    assert out.buffer_address() == tensor.buffer_address()
    ttgrid.deallocate(tensor)
    x = x + residual
    if operation is ttgrid.layer_norm:
        x -= x.mean(-1, keepdims=True)
    assert_close(out, x / np.sqrt((x * x).mean(-1, keepdims=True) + 0.5) * weight)


def test_reductions(device, rng):
    x = rng.uniform(size=(3, 40, 50))
    tensor = tiled(device, x)
    assert_close(ttgrid.sum(tensor, 0), x.sum(0))
    assert_close(ttgrid.sum(tensor, -1), x.sum(-1))
    assert_close(ttgrid.sum(tensor), x.sum())
    assert_close(ttgrid.mean(tensor, (1, 2), keepdim=True), x.mean((1, 2), keepdims=True))
    assert_close(ttgrid.softmax(tensor, 1), np.exp(x) / np.exp(x).sum(1, keepdims=True), 0.04)
    vector = x[:1, :1, :].reshape(1, 1, 1, 50)
    assert_close(
        ttgrid.moreh_dot(tiled(device, vector), tiled(device, vector)), np.square(vector).sum(3, keepdims=True)
    )


def test_convert_to_chw(device, rng):
    x = rng.integers(0, 100, (1, 1, 128, 8))
    config = ttgrid.create_sharded_memory_config((128, 32), device.core_grid, ttgrid.ShardStrategy.HEIGHT)
    assert_close(ttgrid.experimental.convert_to_chw(tiled(device, x, memory_config=config)), x.swapaxes(2, 3), 0)


def test_options_hold_for_their_block_only(device):
    a = tiled(device, np.ones((32, 32)))
    with device.using(verify=True):
        ttgrid.matmul(a, a)
        assert device.last_result.steps[0]["verify"]["relative_error"] == 0
    ttgrid.matmul(a, a)
    assert "verify" not in device.last_result.steps[0]
    with device.using(shufle=1), pytest.raises(ttgrid.InputError, match='did you mean "shuffle"'):
        ttgrid.matmul(a, a)


def test_the_programs_of_a_step_follow_each_other_in_its_trace(device):
    with device.using(trace=True):
        ttgrid.sum(tiled(device, np.ones((2, 32, 32))), (0, 2))
        joined = device.last_result
        ttgrid.sum(tiled(device, np.ones((2, 32, 32))), 0)
    assert joined.steps[0]["programs"] > device.last_result.steps[0]["programs"] == 1

    def microseconds_per_cycle(result):
        events = json.loads(result.trace)["traceEvents"]
        return max(event.get("ts", 0) + event.get("dur", 0) for event in events) / result.device_cycles

    assert microseconds_per_cycle(joined) == pytest.approx(microseconds_per_cycle(device.last_result), rel=0.02)


def test_a_notebook_shows_the_report(device):
    a = tiled(device, np.ones((32, 32)))
    with device.using(report=True):
        ttgrid.matmul(a, a)
    result = device.last_result
    assert result.device_cycles > 0
    assert "<html" in result.report
    assert html.escape(result.report) in result._repr_html_()


@pytest.mark.parametrize("module", [ttgrid, ttgrid.experimental])
def test_a_name_that_is_lacking_points_to_the_real_ttnn(module):
    with pytest.raises(AttributeError, match=r"no attribute 'conv2d'.*ttgrid-run"):
        _ = module.conv2d
