"""Tiles of other shapes than 32x32, and the dtypes that came with them, on the host's side."""

import json
import subprocess

import numpy as np
import pytest
from kernels import from_text, program_of, tiled

import ttgrid
from ttgrid._native import lib, program_path

SHAPES = [(height, width) for height in (1, 2, 4, 8, 16, 32) for width in (16, 32)]
TILES = [(shape, False) for shape in SHAPES] + [(shape, True) for shape in SHAPES if shape[0] >= 16]


def pages_of(tensor):
    pages = np.empty((tensor.buffer_num_pages(), tensor.buffer_page_size()), np.uint8)
    lib.tensor_read_pages(tensor._handle, pages.ctypes.data, pages.size)
    return pages


def in_faces(values, shape, transposed):
    """One row for each tile."""
    height, width = shape
    padded = np.pad(values, [(0, 0), (0, -values.shape[1] % height), (0, -values.shape[2] % width)])
    tiles = padded.reshape(-1, height, padded.shape[2] // width, width).swapaxes(1, 2).reshape(-1, height, width)
    tiles = tiles.swapaxes(1, 2) if transposed else tiles
    faces = tiles.reshape(len(tiles), -1, min(height, 16), tiles.shape[2] // 16, 16).swapaxes(2, 3)
    return faces.reshape(len(tiles), -1)


def test_a_tile_of_any_shape_is_stored_face_by_face(device, rng):
    values = rng.integers(-63, 64, (2, 35, 50)) * 2 + 1
    for shape, transposed in TILES:
        tile, wanted = ttgrid.Tile(shape, transposed), in_faces(values, shape, transposed)
        for dtype, stored in ((ttgrid.int32, np.int32), (ttgrid.int8, np.int8), (ttgrid.float16, np.float16)):
            tensor = tiled(device, values, dtype, tile=tile)
            np.testing.assert_array_equal(pages_of(tensor).view(stored), wanted)
            np.testing.assert_array_equal(ttgrid.to_numpy(tensor), values)
            assert tensor.tile == tile and tensor.volume() == wanted.size


def test_a_block_format_pads_its_exponents_to_16_bytes(device, rng):
    values = rng.integers(64, 128, (1, 32, 64))
    for shape, transposed in TILES:
        tile, wanted = ttgrid.Tile(shape, transposed), in_faces(values, shape, transposed)
        pages, rows = pages_of(tiled(device, values, ttgrid.bfloat8_b, tile=tile)), wanted.shape[1] // 16
        assert pages.shape[1] == tile.get_tile_size(ttgrid.bfloat8_b) == max(rows, 16) + wanted.shape[1]
        assert (pages[:, :rows] == 133).all()
        np.testing.assert_array_equal(pages[:, max(rows, 16) :], wanted)
        small = tiled(device, values // 16, ttgrid.bfloat4_b, tile=tile)
        np.testing.assert_array_equal(ttgrid.to_numpy(small), values // 16)


def test_a_transposed_tile_shares_exponents_down_its_columns(device):
    values = np.ones((2, 3, 20), np.float32)
    values[0, 0, 0] = 1024
    wanted = values.copy()
    wanted[0, 1:, 0] = 0
    for place in (device, None):
        tensor = tiled(place, values, ttgrid.bfloat8_b, tile=ttgrid.Tile((16, 32), True), pad_value=1e9)
        np.testing.assert_array_equal(ttgrid.to_numpy(tensor), wanted)


def test_float16_rounds_as_numpy_does(device, rng):
    values = (rng.normal(size=4096) * 2.0 ** rng.integers(-26, 13, 4096)).astype(np.float32)
    values[:4] = 1 + 2**-11, 1 + 3 * 2**-11, np.inf, 65519
    np.testing.assert_array_equal(ttgrid.to_numpy(tiled(device, values, ttgrid.float16)), values.astype(np.float16))
    with pytest.raises(ttgrid.InputError, match="would become infinite"):
        tiled(device, [65520.0], ttgrid.float16)


@pytest.mark.parametrize("arguments", [[(3, 32)], [(32, 8)], [(64, 32)], [(0, 32)], [(8, 32), True], [(32,)]])
def test_other_tiles_are_refused(arguments):
    with pytest.raises(ttgrid.InputError, match="tile"):
        ttgrid.Tile(*arguments)


def test_operations_refuse_what_their_kernels_cannot_take(device):
    whole = tiled(device, np.ones((32, 32)))
    small = tiled(device, np.ones((32, 32)), tile=ttgrid.Tile((16, 32)))
    for unusual in (small, tiled(device, np.ones((32, 32)), ttgrid.float16)):
        with pytest.raises(ttgrid.InputError, match="plain tiles of 32x32"):
            ttgrid.matmul(unusual, whole)


COPY_ONE_PAGE = """#include "ttgrid/dataflow.h"
void kernel_main(void)
{
    const uint32_t bytes = get_tile_size(0);
    struct TensorAccessor in = TensorAccessor(0, get_common_arg_val(0), bytes);
    struct TensorAccessor out = TensorAccessor(1, get_common_arg_val(1), bytes);
    noc_async_read_tile(0, &in, get_write_ptr(0));
    noc_async_read_barrier();
    noc_async_write_tile(0, &out, get_write_ptr(0));
    noc_async_write_barrier();
}
"""


def copy_one_page(source, rows):
    target = ttgrid.allocate_tensor_on_device(
        ttgrid.TensorSpec((rows, 32), source.dtype, source.layout, tile=source.tile), source.device()
    )
    accessors = [word for each in (source, target) for word in ttgrid.TensorAccessorArgs(each).get_compile_time_args()]
    addresses = [source.buffer_address(), target.buffer_address()]
    program = program_of(from_text(COPY_ONE_PAGE, compile_time_args=accessors, common_runtime_args=addresses))
    program.cbs[0].format_descriptors = [
        ttgrid.CBFormatDescriptor(0, source.dtype, 512, ttgrid.TileDescriptor(source.tile))
    ]
    return ttgrid.generic_op([source, target], program)


@pytest.mark.parametrize("device_params", [{"grid": (2, 2), "check": True}])
def test_padding_is_followed_through_a_small_tile_and_into_a_saved_job(device, tmp_path):
    source = tiled(device, np.ones((5, 32)), tile=ttgrid.Tile((8, 32)), pad_value=7)
    np.testing.assert_array_equal(ttgrid.to_numpy(copy_one_page(source, 5)), np.ones((5, 32)))
    with pytest.raises(ttgrid.Fault, match=r"\[5, 0\] depends on the padding of .* \(rows 5 to 7\)") as fault:
        copy_one_page(source, 6)
    job = fault.value.result.save_job(tmp_path / "job")
    replay = subprocess.run([program_path("ttgrid-submit"), "run", "--check", "--json", job], capture_output=True)
    assert [finding["code"] for finding in json.loads(replay.stdout)["findings"]] == ["padding-leak"]
