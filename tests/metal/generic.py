"""Programs for ttnn.generic_op, made of a test's own data-movement kernels."""

import re
import textwrap

import torch
import ttnn

TILE_BYTES = 2048

# Copies `count` tiles from `first` on, through CB 0. A test swaps one of its lines for a faulty one.
COPY = """
#include "api/dataflow/dataflow_api.h"
void kernel_main() {
    const uint32_t first = get_arg_val<uint32_t>(2), count = get_arg_val<uint32_t>(3);
    const InterleavedAddrGen<true> from{get_arg_val<uint32_t>(0), 2048}, to{get_arg_val<uint32_t>(1), 2048};
    const uint32_t buffer = get_write_ptr(0);
    // start
    for (uint32_t tile = first; tile < first + count; tile++) {
        noc_async_read(from.get_noc_addr(tile), buffer, 2048);
        noc_async_read_barrier();
        noc_async_write(buffer, to.get_noc_addr(tile), 2048);
        noc_async_write_barrier();
    }
}
"""


def cores(x0, y0, x1=None, y1=None):
    last = ttnn.CoreCoord(x0 if x1 is None else x1, y0 if y1 is None else y1)
    return ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(x0, y0), last)])


def source(folder, name, text):
    path = folder / name
    path.write_text(textwrap.dedent(text).lstrip("\n"))
    return path


def place_of(path, text):
    """A pattern for FILE:LINE of the line that has this text."""
    (line,) = [number for number, line in enumerate(path.read_text().splitlines(), 1) if text in line]
    return re.escape(f"{path}:{line}:")


def kernel(path, where, args=None, common=(), writer=False, compile_args=(), config=None):
    """args has a list for each (x, y)."""
    runtime_args = ttnn.RuntimeArgs()
    for (x, y), words in (args or {}).items():
        runtime_args[x][y] = list(words)
    return ttnn.KernelDescriptor(
        kernel_source=str(path),
        core_ranges=where,
        compile_time_args=list(compile_args),
        runtime_args=runtime_args,
        common_runtime_args=list(common),
        config=config or (ttnn.WriterConfigDescriptor() if writer else ttnn.ReaderConfigDescriptor()),
    )


def cb(where, index=0):
    page = ttnn.CBFormatDescriptor(buffer_index=index, data_format=ttnn.bfloat16, page_size=TILE_BYTES)
    return ttnn.CBDescriptor(total_size=TILE_BYTES, core_ranges=where, format_descriptors=[page])


def run(tensors, kernels, cbs=(), semaphores=()):
    program = ttnn.ProgramDescriptor(kernels=list(kernels), cbs=list(cbs), semaphores=list(semaphores))
    ttnn.generic_op(list(tensors), program)


def copy(device, path, tiles_each=2):
    """Runs a kernel like COPY on two cores, over four tiles. Returns whether the copy is right."""
    values = torch.randn(32, 128).bfloat16()
    tensors = [ttnn.from_torch(v, layout=ttnn.TILE_LAYOUT, device=device) for v in (values, torch.zeros_like(values))]
    addresses = [tensor.buffer_address() for tensor in tensors]
    where = cores(0, 0, 1, 0)
    args = {(x, 0): [*addresses, x * tiles_each, tiles_each] for x in range(2)}
    run(tensors, [kernel(path, where, args)], [cb(where)])
    return torch.equal(ttnn.to_torch(tensors[1]), values)


def stock_copy(device, read, written):
    """Has two of ttnn's own kernels read and write so many tiles, between tensors of four."""
    folder = "ttnn/cpp/ttnn/operations/eltwise/unary/device/kernels/dataflow"
    tensors = [ttnn.from_torch(torch.ones(32, 128).bfloat16(), layout=ttnn.TILE_LAYOUT, device=device) for _ in "io"]
    where, kernels = cores(0, 0), []
    for role, tensor, tiles, cb_arg in ("reader", tensors[0], read, []), ("writer", tensors[1], written, [0]):
        path, args = f"{folder}/{role}_unary_interleaved_start_id.cpp", {(0, 0): [tensor.buffer_address(), tiles, 0]}
        words = [*cb_arg, *ttnn.TensorAccessorArgs(tensor).get_compile_time_args()]
        kernels.append(kernel(path, where, args, writer=role == "writer", compile_args=words))
    run(tensors, kernels, [cb(where)])
