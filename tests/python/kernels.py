"""Small programs for the tests. Their kernels are C, which compiles faster than C++."""

import numpy as np

import ttgrid

ONE_CORE = ttgrid.CoreRangeSet(ttgrid.CoreRange((0, 0), (0, 0)))

COPY = """#include "ttgrid/dataflow.h"
void kernel_main(void)
{
    struct TensorAccessor in = TensorAccessor(0, get_arg_val(0), 2048), out = TensorAccessor(1, get_arg_val(1), 2048);
    for (uint32_t tile = get_arg_val(2); tile < get_arg_val(3); tile++) {
        cb_reserve_back(0, 1);
        noc_async_read_tile(tile, &in, get_write_ptr(0));
        BARRIER;
        cb_push_back(0, 1);
        cb_wait_front(0, 1);
        noc_async_write_tile(tile, &out, get_read_ptr(0));
        noc_async_write_barrier();
        cb_pop_front(0, 1);
    }
}
"""


def tiled(device, values, dtype=ttgrid.bfloat16, **arguments):
    return ttgrid.from_numpy(values, dtype, layout=ttgrid.TILE_LAYOUT, device=device, **arguments)


def from_text(text, cores=ONE_CORE, **arguments):
    source_code, reader = ttgrid.KernelDescriptor.SourceType.SOURCE_CODE, ttgrid.ReaderConfigDescriptor()
    return ttgrid.KernelDescriptor(text, source_code, name="reader.c", core_ranges=cores, config=reader, **arguments)


def program_of(kernel):
    cb = ttgrid.CBDescriptor(2048, kernel.core_ranges, [ttgrid.CBFormatDescriptor(0, ttgrid.bfloat16, 2048)])
    return ttgrid.ProgramDescriptor(kernels=[kernel], cbs=[cb])


def run_body(device, body):
    """Runs statements as a kernel, where they are line 4."""
    kernel = from_text(f'#include "ttgrid/dataflow.h"\nvoid kernel_main(void)\n{{\n{body}\n}}\n')
    return ttgrid.generic_op([tiled(device, np.zeros(1))], program_of(kernel))


def copy_program(source, target, barrier="noc_async_read_barrier()"):
    grid = source.device().compute_with_storage_grid_size()
    _, cores, more, fewer, tiles_of_more, tiles_of_fewer = ttgrid.split_work_to_cores(grid, source.buffer_num_pages())
    args, first = ttgrid.RuntimeArgs(), 0
    for group, tiles in ((more, tiles_of_more), (fewer, tiles_of_fewer)):
        for core in ttgrid.corerange_to_cores(group):
            args[core.x][core.y] = [source.buffer_address(), target.buffer_address(), first, first + tiles]
            first += tiles
    accessors = [word for each in (source, target) for word in ttgrid.TensorAccessorArgs(each).get_compile_time_args()]
    return program_of(
        from_text(COPY, cores, compile_time_args=accessors, runtime_args=args, defines={"BARRIER": barrier})
    )


def copy(source, **arguments):
    target = ttgrid.allocate_tensor_on_device(source.spec, source.device())
    return ttgrid.generic_op([source, target], copy_program(source, target, **arguments))
