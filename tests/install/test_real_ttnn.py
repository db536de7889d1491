"""The real ttnn, for an installed ttgrid-run: as a script, or as tests with ttgrid's fixture. It needs no torch."""

import ttnn

READER = """#include "api/dataflow/dataflow_api.h"
void kernel_main() {
    const InterleavedAddrGen<true> tiles{get_common_arg_val<uint32_t>(0), 2048};
    noc_async_read(tiles.get_noc_addr(0), get_write_ptr(0), 2048);
    noc_async_write(get_write_ptr(0), tiles.get_noc_addr(1), 2048);
    noc_async_write_barrier();
}
"""


def filled(device, value):
    return ttnn.full([64, 64], value, ttnn.bfloat16, ttnn.TILE_LAYOUT, device)


def test_a_matmul(device):
    product = ttnn.matmul(filled(device, 0.5), filled(device, 3.0))
    assert product.cpu().to_list() == [[96.0] * 64] * 64


def test_a_missing_barrier_is_caught(device):
    tensor = filled(device, 1.0)
    core = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(0, 0))])
    page = ttnn.CBFormatDescriptor(buffer_index=0, data_format=ttnn.bfloat16, page_size=2048)
    reader = ttnn.KernelDescriptor(
        kernel_source=READER,
        source_type=ttnn.KernelDescriptor.SourceType.SOURCE_CODE,
        core_ranges=core,
        common_runtime_args=[tensor.buffer_address()],
        config=ttnn.ReaderConfigDescriptor(),
    )
    buffer = ttnn.CBDescriptor(total_size=2048, core_ranges=core, format_descriptors=[page])
    try:
        ttnn.generic_op([tensor, tensor], ttnn.ProgramDescriptor(kernels=[reader], cbs=[buffer], semaphores=[]))
    except RuntimeError as error:
        assert "[noc-read-early]" in str(error) and "| " + READER.splitlines()[3] in str(error), error
    else:
        raise AssertionError("the missing barrier was not found")


if __name__ == "__main__":
    opened = ttnn.open_device(device_id=0)
    test_a_matmul(opened)
    test_a_missing_barrier_is_caught(opened)
