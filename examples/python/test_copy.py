"""A kernel under pytest. With ttgrid installed: pytest examples/python/test_copy.py"""

import numpy as np
import pytest

import ttgrid as ttnn

KERNEL = """
#include "api/dataflow/dataflow_api.h"

void kernel_main() {
    constexpr auto in_args = TensorAccessorArgs<0>();
    constexpr auto out_args = TensorAccessorArgs<in_args.next_compile_time_args_offset()>();
    const auto in = TensorAccessor(in_args, get_arg_val<uint32_t>(0), get_tile_size(0));
    const auto out = TensorAccessor(out_args, get_arg_val<uint32_t>(1), get_tile_size(0));
    const uint32_t first = get_arg_val<uint32_t>(2), count = get_arg_val<uint32_t>(3);

    for (uint32_t tile = first; tile < first + count; tile++) {
        cb_reserve_back(0, 1);
        noc_async_read_page(tile, in, get_write_ptr(0));
#ifndef FORGET_BARRIER
        noc_async_read_barrier();
#endif
        cb_push_back(0, 1);

        cb_wait_front(0, 1);
        noc_async_write_page(tile, out, get_read_ptr(0));
        noc_async_write_barrier();
        cb_pop_front(0, 1);
    }
}
"""


def copy(device, values, defines=()):
    source = ttnn.from_numpy(values, ttnn.bfloat16, layout=ttnn.TILE_LAYOUT, device=device)
    target = ttnn.allocate_tensor_on_device(source.spec, device)

    grid = device.compute_with_storage_grid_size()
    _, cores, group_1, group_2, tiles_1, tiles_2 = ttnn.split_work_to_cores(grid, source.buffer_num_pages())
    args, first = ttnn.RuntimeArgs(), 0
    for group, tiles in ((group_1, tiles_1), (group_2, tiles_2)):
        for core in ttnn.corerange_to_cores(group):
            args[core.x][core.y] = [source.buffer_address(), target.buffer_address(), first, tiles]
            first += tiles

    kernel = ttnn.KernelDescriptor(
        kernel_source=KERNEL,
        source_type=ttnn.KernelDescriptor.SourceType.SOURCE_CODE,
        core_ranges=cores,
        compile_time_args=[
            *ttnn.TensorAccessorArgs(source).get_compile_time_args(),
            *ttnn.TensorAccessorArgs(target).get_compile_time_args(),
        ],
        defines=defines,
        runtime_args=args,
        config=ttnn.ReaderConfigDescriptor(),
    )
    tile_bytes = ttnn.tile_size(ttnn.bfloat16)
    cb = ttnn.CBDescriptor(tile_bytes, cores, [ttnn.CBFormatDescriptor(0, ttnn.bfloat16, tile_bytes)])
    return ttnn.to_numpy(ttnn.generic_op([source, target], ttnn.ProgramDescriptor(kernels=[kernel], cbs=[cb])))


@pytest.mark.parametrize("shape", [(32, 32), (300, 400)])
def test_copy(device, shape):
    values = np.random.default_rng(0).integers(0, 256, shape)
    np.testing.assert_array_equal(copy(device, values), values)


def test_a_forgotten_barrier_is_caught(device):
    with pytest.raises(ttnn.Fault, match="noc-read-early"):
        copy(device, np.ones((32, 32)), defines=[("FORGET_BARRIER", "1")])
