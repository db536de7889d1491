import gc
import pickle

import numpy as np
import pytest
from kernels import from_text, program_of, tiled

import ttgrid


@pytest.mark.parametrize("dtype", list(ttgrid.DataType))
def test_host_and_device_hold_the_same_values(device, rng, dtype):
    values = rng.uniform(0, 127 if dtype is ttgrid.int8 else 200, (2, 33, 50))
    values = values.round() if dtype.is_integer else values
    host = tiled(None, values, dtype)
    got = ttgrid.to_numpy(tiled(device, values, dtype))
    np.testing.assert_array_equal(got, ttgrid.to_numpy(pickle.loads(pickle.dumps(host))))
    np.testing.assert_array_equal(got, ttgrid.to_numpy(ttgrid.to_device(host, device)))
    np.testing.assert_allclose(got, values, atol=32 if dtype is ttgrid.bfloat4_b else 2)
    assert got.dtype == (dtype.name.lower() if dtype.is_integer else "float32")


@pytest.mark.parametrize(
    "array",
    [
        np.arange(12, dtype=">f4").reshape(3, 4).T,
        np.arange(20, dtype=np.float16)[::-3],
        np.array([2**32 - 1], np.uint32),
        np.array([[True, False]]),
        np.float32(3),
        np.zeros((0, 4)),
        [[-(2**31), 2**31 - 1]],
    ],
)
def test_arrays_come_back_as_they_were_given(device, array):
    back = ttgrid.to_numpy(ttgrid.from_numpy(array, device=device))
    assert back.shape == np.shape(array)
    np.testing.assert_array_equal(back, array)


@pytest.mark.parametrize(
    ("array", "dtype"),
    [([2**31], None), ([np.nan], ttgrid.int32), ([-1], ttgrid.uint8), ([1j], None), (["1"], None), ([1], np.float32)],
)
def test_values_that_do_not_fit_are_refused(array, dtype):
    with pytest.raises(ttgrid.InputError):
        ttgrid.from_numpy(array, dtype)


@pytest.mark.parametrize("on_device", [False, True])
@pytest.mark.parametrize(
    ("array", "dtype", "way_out"),
    [
        ([256, 257], ttgrid.bfloat16, "floats first"),
        ([2**24 + 1], ttgrid.float32, "floats first"),
        ([2**63 - 1], ttgrid.float32, "floats first"),
        ([2**60 + 1], ttgrid.float32, "floats first"),
        (np.array([2**64 - 1], np.uint64), ttgrid.float32, "floats first"),
        (np.array([2**31 - 1], np.int32), ttgrid.bfloat16, "floats first"),
        ([1, 256], ttgrid.bfloat8_b, "floats first"),
        (np.array([2**64 - 1], np.uint64), ttgrid.int32, "range"),
        ([np.inf], ttgrid.uint32, "range"),
        ([1, 1e300], ttgrid.float32, "clip"),
        (np.array([np.finfo(np.float32).min]), ttgrid.bfloat16, "clip"),
        ([1, -2.5], ttgrid.int32, "round it"),
        ([2**30 + 0.5], ttgrid.uint32, "round it"),
        (np.float16(0.5), ttgrid.uint8, "round it"),
    ],
)
def test_loading_refuses_to_change_a_value(device, on_device, array, dtype, way_out):
    with pytest.raises(ttgrid.InputError, match=way_out):
        ttgrid.from_numpy(array, dtype, device=device if on_device else None)


@pytest.mark.parametrize("on_device", [False, True])
@pytest.mark.parametrize(
    ("array", "dtype", "held"),
    [
        ([256, 258, -(2**63)], ttgrid.bfloat16, [256, 258, -(2**63)]),
        ([257.0, -np.inf, np.nan, 1e-300], ttgrid.bfloat16, [256, -np.inf, np.nan, 0]),
        ([2.0**32 - 1, -0.0], ttgrid.uint32, [2**32 - 1, 0]),
        ([True, False], ttgrid.bfloat4_b, [1, 0]),
    ],
)
def test_loading_rounds_floats_and_takes_what_is_exact(device, on_device, array, dtype, held):
    np.testing.assert_array_equal(ttgrid.from_numpy(array, dtype, device=device if on_device else None), held)


@pytest.mark.parametrize(
    ("pad", "dtype"),
    [
        (0.5, ttgrid.int32),
        (2**24 + 1, ttgrid.int32),
        (-1, ttgrid.uint8),
        (np.nan, ttgrid.uint16),
        (1e39, ttgrid.float32),
        (-3.4e38, ttgrid.bfloat16),
    ],
)
def test_a_padding_value_is_never_changed_either(pad, dtype):
    with pytest.raises(ttgrid.InputError, match="pad_value"):
        tiled(None, [1], dtype, pad_value=pad)


def test_a_conversion_is_a_load(device):
    with pytest.raises(ttgrid.InputError, match="257"):
        ttgrid.to_layout(ttgrid.from_numpy([257], device=device), ttgrid.TILE_LAYOUT, ttgrid.bfloat16)
    with pytest.raises(ttgrid.InputError, match=r"1\.5"):
        ttgrid.Tensor([1.5], [1], ttgrid.int32, ttgrid.ROW_MAJOR_LAYOUT)


@pytest.mark.parametrize(
    "read", [ttgrid.to_numpy, np.asarray, ttgrid.from_device, ttgrid.sum, lambda x: ttgrid.reshape(x, (16, 64))]
)
def test_a_tensor_that_nothing_wrote_is_read_only_under_skip_math(device, read):
    tensor = ttgrid.allocate_tensor_on_device((32, 32), device=device)
    ttgrid.generic_op([tensor], program_of(from_text('#include "ttgrid/dataflow.h"\nvoid kernel_main(void) {}')))
    with pytest.raises(ttgrid.Error, match=r"nothing (has written|wrote)"):
        read(tensor)
    with device.using(skip_math=True):
        read(tensor)


def test_a_dry_run_goes_through_conversions_but_gives_no_values(device):
    a = tiled(device, np.ones((32, 32)))
    with device.using(dry_run=True):
        out = ttgrid.matmul(ttgrid.to_memory_config(a @ a, ttgrid.L1_MEMORY_CONFIG), a)
        with pytest.raises(ttgrid.InputError, match="dry run"):
            ttgrid.to_numpy(out)


def test_a_tensor_moves_between_placements(device, rng):
    values = rng.integers(0, 100, (64, 128))
    config = ttgrid.create_sharded_memory_config((64, 128), ttgrid.CoreGrid(y=2, x=2), ttgrid.ShardStrategy.BLOCK)
    sharded = ttgrid.to_memory_config(tiled(device, values), config)
    assert sharded.memory_config().shard_spec.shape == [32, 64]
    assert ttgrid.cb_descriptor_from_sharded_tensor(0, sharded).total_size == 2 * ttgrid.tile_size(ttgrid.bfloat16)
    np.testing.assert_array_equal(ttgrid.from_device(ttgrid.to_layout(sharded, ttgrid.ROW_MAJOR_LAYOUT)), values)


def test_the_older_spellings_of_ttnn(device):
    values = np.arange(64 * 32).reshape(64, 32) % 64
    tensor = ttgrid.Tensor(values.ravel().tolist(), values.shape, ttgrid.bfloat8_b, ttgrid.TILE_LAYOUT).to(device)
    sharded = ttgrid.interleaved_to_sharded(tensor, (2, 2), (32, 32), ttgrid.TensorMemoryLayout.BLOCK_SHARDED)
    assert sharded.memory_config().shard_spec.grid.corners() == [[0, 0, 0, 1]]
    rows = ttgrid.sharded_to_interleaved(sharded).cpu().to(ttgrid.ROW_MAJOR_LAYOUT)
    np.testing.assert_array_equal(ttgrid.reshape(rows, (2, -1)), values.reshape(2, -1))
    identity = ttgrid.Tensor(np.eye(32), ttgrid.bfloat16).to(ttgrid.TILE_LAYOUT).to(device)
    np.testing.assert_array_equal(identity @ identity, np.eye(32))


def test_memory_is_freed_with_the_last_reference(device):
    free = device.l1_free()
    tensor = tiled(device, np.ones((32, 32)), memory_config=ttgrid.L1_MEMORY_CONFIG)
    assert device.l1_free() == free - 2048
    del tensor
    gc.collect()
    assert device.l1_free() == free


def test_a_tensor_that_is_gone_raises():
    with ttgrid.open_device(grid=(1, 1), l1_small_size=0) as device:
        freed, orphan = tiled(device, np.ones(1)), tiled(device, np.ones(1))
        ttgrid.deallocate(freed)
        with pytest.raises(ttgrid.InputError, match="deallocated"):
            ttgrid.to_numpy(freed)
    with pytest.raises(ttgrid.InputError, match="closed"):
        ttgrid.to_numpy(orphan)
