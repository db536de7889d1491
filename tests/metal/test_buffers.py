"""What the observer learns of tt-metal's buffers, and the findings that need it."""

import gc
import os
import re
import sys
import textwrap

import generic
import pytest
import torch
import ttnn

# Copies pages `first` to `end`, whatever the layout of the two tensors.
COPY = """
#include "api/dataflow/dataflow_api.h"
void kernel_main() {
    constexpr auto from_args = TensorAccessorArgs<0>();
    constexpr auto to_args = TensorAccessorArgs<from_args.next_compile_time_args_offset()>();
    const auto from = TensorAccessor(from_args, get_arg_val<uint32_t>(0), 2048);
    const auto to = TensorAccessor(to_args, get_arg_val<uint32_t>(1), 2048);
    for (uint32_t page = get_arg_val<uint32_t>(2); page < get_arg_val<uint32_t>(3); page++) {
        noc_async_read(from.get_noc_addr(page % get_arg_val<uint32_t>(4)), get_write_ptr(0), 2048);
        noc_async_read_barrier();
        noc_async_write(get_write_ptr(0), to.get_noc_addr(page), 2048);
        noc_async_write_barrier();
    }
}
"""
OPENING = """
from test_buffers import *
device = ttnn.open_device(device_id=0, l1_small_size=32768)
path = os.path.abspath("copy.cpp")
"""
SHAPE, PAGES = (3, 96, 160), 45


def nd(memory, shard, *corner):
    return ttnn.MemoryConfig(memory, ttnn.NdShardSpec(shard, generic.cores(0, 0, *corner)))


def width_sharded_dram():
    shard = ttnn.ShardSpec(generic.cores(0, 0, 4, 0), [288, 32], ttnn.ShardOrientation.ROW_MAJOR)
    return ttnn.MemoryConfig(ttnn.TensorMemoryLayout.WIDTH_SHARDED, ttnn.BufferType.DRAM, shard)


def on_own_core(x):
    shard = ttnn.ShardSpec(generic.cores(x, 7), [32, 32], ttnn.ShardOrientation.ROW_MAJOR)
    memory = ttnn.MemoryConfig(ttnn.TensorMemoryLayout.HEIGHT_SHARDED, ttnn.BufferType.L1, shard)
    memory.experimental_set_per_core_allocation(True)
    return memory


MEMORIES = {
    "dram": ttnn.DRAM_MEMORY_CONFIG,
    "l1": ttnn.L1_MEMORY_CONFIG,
    "sharded-dram": width_sharded_dram(),
    "nd-l1": nd(ttnn.BufferType.L1, [2, 64, 64], 2, 1),
    "nd-dram": nd(ttnn.BufferType.DRAM, [1, 32, 96], 2, 0),
    "nd-l1-small": nd(ttnn.BufferType.L1_SMALL, [1, 32, 64], 3, 1),
}


@pytest.fixture(scope="module")
def path(tmp_path_factory):
    return generic.source(tmp_path_factory.mktemp("kernels"), "copy.cpp", COPY)


def copy(path, source, target, first, end):
    where = generic.cores(0, 0)
    tensors = (source, target)
    kernel = generic.kernel(path, where, {(0, 0): [*(t.buffer_address() for t in tensors), first, end, PAGES]})
    kernel.compile_time_args = [word for t in tensors for word in ttnn.TensorAccessorArgs(t).get_compile_time_args()]
    generic.run(tensors, [kernel], [generic.cb(where)])


def pair(device, memory="dram"):
    values = torch.randn(SHAPE).bfloat16()
    source = ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device)
    return values, source, ttnn.empty(SHAPE, ttnn.bfloat16, ttnn.TILE_LAYOUT, device, MEMORIES[memory])  # the target


def line_of(text, file=__file__):
    with open(file) as lines:
        return next(number for number, line in enumerate(lines, 1) if line.rstrip().endswith(text))


def printed(launcher, body, *options, env=None):
    """Runs a body that has this module's names, and `device` and `path`."""
    generic.source(launcher.folder, "copy.cpp", COPY)
    script = launcher.script(OPENING + textwrap.dedent(body))
    done = launcher.run(*options, *script, env=env)
    assert done.returncode == 0, done.stderr
    return done.stderr


@pytest.mark.parametrize("memory", MEMORIES)
def test_an_overrun_names_the_tensor_the_operation_and_the_python_line(device, path, memory):
    values, source, target = pair(device, memory)
    neighbour = ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device, memory_config=MEMORIES["dram"])
    with pytest.raises(RuntimeError, match="buffer-overrun") as raised:
        copy(path, source, target, 0, 10 * PAGES)
    text = str(raised.value)
    assert re.search(generic.place_of(path, "noc_async_write("), text)
    assert re.search(rf"tensor <3x96x160 bfloat16 from test_buffers.py:{line_of('# the target')}>", text)
    assert "GenericOp" in text and f"generic.py:{line_of('program)', generic.__file__)}" in text
    assert torch.equal(ttnn.to_torch(neighbour), values)
    copy(path, source, target, 0, PAGES)
    assert torch.equal(ttnn.to_torch(target), values)


def test_an_output_is_named_after_its_operation(device, path):
    _, source, _ = pair(device)
    made = ttnn.neg(source)
    line = sys._getframe().f_lineno - 1
    view = ttnn.reshape(made, (288, 160))
    with pytest.raises(RuntimeError, match=rf"page 45 of tensor <3x96x160 bfloat16 from Unary\w* at \w+.py:{line}>"):
        copy(path, source, view, 0, PAGES + 1)


def test_a_view_may_have_other_pages_than_its_tensor(device, path):
    _, source, _ = pair(device)
    shard = ttnn.ShardSpec(generic.cores(0, 0), [8, 512], ttnn.ShardOrientation.ROW_MAJOR)
    memory = ttnn.MemoryConfig(ttnn.TensorMemoryLayout.HEIGHT_SHARDED, ttnn.BufferType.L1, shard)
    rows = ttnn.empty((8, 512), ttnn.bfloat16, ttnn.ROW_MAJOR_LAYOUT, device, memory)
    view = ttnn.experimental.view(rows, (4, 1024))
    assert view.buffer_address() == rows.buffer_address()
    copy(path, source, view, 0, 4)
    assert torch.equal(ttnn.to_torch(rows).flatten()[:16], ttnn.to_torch(source).flatten()[:16])


@pytest.mark.parametrize(("tile", "first"), [((16, 32), "[0, 16]"), ((32, 16), "[16, 0]")])
def test_an_undefined_value_is_placed_by_the_shape_of_its_tile(device, tmp_path, tile, first):
    """Each page gets its first face alone."""
    half = COPY.replace("get_write_ptr(0), 2048)", "get_write_ptr(0), 512)").replace("2048", "1024")
    source = ttnn.from_torch(
        torch.ones(32, 32).bfloat16(), layout=ttnn.TILE_LAYOUT, device=device, tile=ttnn.Tile(tile)
    )
    target = ttnn.allocate_tensor_on_device(source.spec, device)
    with pytest.raises(RuntimeError, match=re.escape(f">{first} depends on")):
        copy(generic.source(tmp_path, "half.cpp", half), source, target, 0, 2)


def test_a_freed_tensor_is_no_place_to_write(device, path):
    _, source, target = pair(device)
    where = generic.cores(0, 0)
    kernel = generic.kernel(path, where, {(0, 0): [source.buffer_address(), target.buffer_address(), 0, 1, PAGES]})
    kernel.compile_time_args = 2 * ttnn.TensorAccessorArgs(source).get_compile_time_args()
    target.deallocate()
    with pytest.raises(RuntimeError, match="where no tensor lies"):
        generic.run([source, source], [kernel], [generic.cb(where)])


@pytest.mark.parametrize("gap", [False, True])
def test_a_moved_tensor_keeps_its_values_and_counts_as_written(device, path, gap):
    gc.collect()
    below = ttnn.from_torch(torch.ones(32, 32), device=device)
    values, source, target = pair(device)
    if gap:
        below.deallocate()
    before = source.buffer_address()
    source = ttnn.move(source)
    assert (source.buffer_address() != before) == gap
    copy(path, source, target, 0, PAGES)
    assert torch.equal(ttnn.to_torch(target), values)


def shared_bytes():
    with open("/proc/self/status") as lines:
        return next(int(line.split()[1]) << 10 for line in lines if line.startswith("RssShmem"))


def test_freed_dram_goes_back_to_the_host_and_its_neighbours_stay(device, path):
    values, source, target = pair(device)
    large = ttnn.from_torch(torch.ones(8192, 4096, dtype=torch.bfloat16), device=device)
    above = ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device)
    held = shared_bytes()
    large.deallocate()
    inside = ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device)
    copy(path, source, target, 0, PAGES)
    assert held - shared_bytes() > 48 << 20
    assert all(torch.equal(ttnn.to_torch(tensor), values) for tensor in (target, inside, above))


def test_unwritten_pages_are_found_in_each_memory(launcher):
    stderr = printed(
        launcher,
        """
        import shutil
        # What an earlier opening of the device left behind is forgotten.
        stale = ttnn.empty((8192, 4096), ttnn.bfloat16, ttnn.TILE_LAYOUT, device, MEMORIES["l1"])
        ttnn.close_device(device)
        device = ttnn.open_device(device_id=0, l1_small_size=32768)
        # With this allocator, tensors on different cores may have the same address.
        apart = [ttnn.from_torch(torch.ones(32, 32), device=device, memory_config=on_own_core(x)) for x in (6, 7)]
        for first, memory in enumerate(MEMORIES, 2):
            _, source, target = pair(device, memory)
            copy(shutil.copy(path, os.path.abspath(memory + ".cpp")), source, target, first, PAGES)
        """,
        env={"TT_METAL_INSPECTOR": "0", "TT_METAL_ALLOCATOR_MODE_HYBRID": "1"},
    )
    for last, memory in enumerate(MEMORIES, 1):
        assert re.search(rf"/{memory}.cpp:\d+: warning: Pages 0 to {last} of <3x96x160 .* never written", stderr), (
            stderr
        )
    assert re.search(r"GenericOp\w*, called at \S*generic.py:\d+", stderr)


def test_values_stay_right_without_the_observer(launcher):
    stderr = printed(
        launcher,
        """
        for memory in ("nd-l1", "sharded-dram"):
            values, source, target = pair(device, memory)
            copy(path, source, target, 1, PAGES)
            copy(path, source, target, 0, 1)
            assert torch.equal(ttnn.to_torch(target), values)
        """,
        "env",
        "-u",
        "LD_PRELOAD",
    )
    assert stderr.count("overruns and unwritten pages") == 1
    assert "wrong-index" not in stderr


def test_the_observer_needs_only_the_c_library():
    (observer,) = [path for path in re.split("[: ]", os.environ["LD_PRELOAD"]) if "observer" in path]
    with open(observer, "rb") as library:
        assert set(re.findall(rb"lib[\w+-]+\.so\.\d", library.read())) <= {
            b"libc.so.6",
            b"libdl.so.2",
            b"libpthread.so.0",
        }
