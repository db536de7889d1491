"""The device library under tt-metal's host: opening, memory, and what a launch is made of."""

import os
import signal
from pathlib import Path

import generic
import pytest
import torch
import ttnn
from generic import cb, cores, kernel, source

# Each core writes a row of the output: what `VALUES` lists, and zeros.
REPORT = """
#include "api/dataflow/dataflow_api.h"
void kernel_main() {
    const uint32_t values[16] = {VALUES};
    auto *row = (volatile uint32_t *)get_write_ptr(0);
    for (uint32_t i = 0; i < 16; i++)
        row[i] = values[i];
    const InterleavedAddrGen<true> out{ADDRESS, 64};
    noc_async_write(get_write_ptr(0), out.get_noc_addr(get_absolute_logical_x()), 64);
    noc_async_write_barrier();
}
"""


@pytest.fixture
def device():
    opened = ttnn.open_device(device_id=0)
    yield opened
    ttnn.close_device(opened)


def reporter(folder, address, values):
    return source(folder, "report.cpp", REPORT.replace("ADDRESS", address).replace("VALUES", values))


def rows(device):
    return ttnn.from_torch(torch.zeros(2, 16, dtype=torch.int32), dtype=ttnn.uint32, device=device)


def doubles_in_l1(device):
    """The host and the kernels must agree on the order of the banks. There are more tiles than banks."""
    values = torch.randn(32 * 12, 32 * 12).bfloat16()
    tensor = ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device, memory_config=ttnn.L1_MEMORY_CONFIG)
    return torch.equal(ttnn.to_torch(ttnn.add(tensor, tensor, memory_config=ttnn.DRAM_MEMORY_CONFIG)), values * 2)


def own_daemon():
    children = [pid for task in Path("/proc/self/task").iterdir() for pid in (task / "children").read_text().split()]
    (daemon,) = [pid for pid in children if Path(f"/proc/{pid}/comm").read_text() == "ttgrid\n"]
    return int(daemon)


def bytes_read_by(pid):
    return int(Path(f"/proc/{pid}/io").read_text().split()[1])


def test_reopening_follows_the_hosts_grid_and_order_of_banks():
    wormhole = ttnn.get_arch_name() == "wormhole_b0"
    columns = {"dispatch_core_config": ttnn.DispatchCoreConfig(axis=ttnn.DispatchCoreAxis.COL)}
    usual = (8, 8) if wormhole else (13, 10)
    for options, grid in [({}, usual), (columns, (7, 9) if wormhole else usual), ({}, usual)]:
        device = ttnn.open_device(device_id=0, **options)
        try:
            size = device.compute_with_storage_grid_size()
            assert (size.x, size.y) == grid
            assert doubles_in_l1(device)
        finally:
            ttnn.close_device(device)


def test_free_l1_starts_where_the_host_says():
    device = ttnn.open_device(device_id=0, worker_l1_size=ttnn.get_max_worker_l1_unreserved_size() - 128 * 1024)
    try:
        assert doubles_in_l1(device)
    finally:
        ttnn.close_device(device)


def test_kernels_that_share_a_build_keep_their_own_common_arguments(device, tmp_path):
    path = reporter(tmp_path, "get_common_arg_val<uint32_t>(0)", "get_common_arg_val<uint32_t>(1)")
    out = rows(device)
    kernels = [kernel(path, cores(x, 0), common=[out.buffer_address(), 70 + x]) for x in range(2)]
    generic.run([out, out], kernels, [cb(cores(0, 0, 1, 0))])
    assert ttnn.to_torch(out)[:, 0].tolist() == [70, 71]


def test_each_core_has_its_own_semaphores_and_arguments(device, tmp_path):
    semaphore = "*(volatile uint32_t *)get_semaphore(2)"
    path = reporter(
        tmp_path, "get_common_arg_val<uint32_t>(0)", f"{semaphore}, get_arg_val<uint32_t>(get_arg_val<uint32_t>(0))"
    )
    out, where = rows(device), cores(0, 0, 1, 0)
    semaphores = [ttnn.SemaphoreDescriptor(id=2, core_ranges=cores(x, 0), initial_value=5 + x) for x in range(2)]
    args = {(0, 0): [1, 40], (1, 0): [300, *range(1000, 1300)]}
    generic.run([out, out], [kernel(path, where, args, [out.buffer_address()])], [cb(where)], semaphores)
    assert ttnn.to_torch(out)[:, :2].tolist() == [[5, 40], [6, 1299]]


def test_a_lone_list_of_arguments_may_be_a_long_one(device, tmp_path):
    path = reporter(tmp_path, "get_arg_val<uint32_t>(0)", "get_arg_val<uint32_t>(3000)")
    out, where = rows(device), cores(0, 0)
    generic.run([out, out], [kernel(path, where, {(0, 0): [out.buffer_address(), *range(1, 3001)]})], [cb(where)])
    assert ttnn.to_torch(out)[0, 0] == 3000


def test_a_kernel_that_has_run_is_not_looked_up_again_until_it_is_edited(device, tmp_path):
    path = reporter(tmp_path, "get_common_arg_val<uint32_t>(0)", "VALUE")
    path.write_text('#include "value.h"\n' + path.read_text())
    header, out = source(tmp_path, "value.h", "#define VALUE 1"), rows(device)

    def value():
        generic.run([out, out], [kernel(path, cores(0, 0), common=[out.buffer_address()])], [cb(cores(0, 0))])
        return ttnn.to_torch(out)[0, 0]

    assert [value(), value()] == [1, 1]
    before = bytes_read_by(own_daemon())
    assert value() == 1
    assert bytes_read_by(own_daemon()) - before < 4096, "the daemon has read more than the requests"
    source(tmp_path, "saved.h", "#define VALUE 2").replace(header)
    assert [value(), value(), value()] == [2, 2, 2]
    header.write_text("#define VALUE 3")
    assert value() == 3


def test_in_the_dynamic_noc_mode_both_processors_use_one_noc(device, tmp_path):
    text = REPORT.replace("ADDRESS", "get_common_arg_val<uint32_t>(0)").replace("VALUES", "noc_mode, noc_index, me")
    text = text.replace("get_write_ptr(0)", "get_write_ptr(me)").replace("get_absolute_logical_x()", "me")
    text = text.replace("kernel_main() {", "kernel_main() {\n    constexpr uint32_t me = get_compile_time_arg_val(0);")
    path, out, where = source(tmp_path, "report.cpp", text), rows(device), cores(0, 0)
    processors = ttnn.DataMovementProcessor.RISCV_0, ttnn.DataMovementProcessor.RISCV_1
    configs = [
        ttnn.DataMovementConfigDescriptor(processor=each, noc=ttnn.NOC.NOC_1, noc_mode=ttnn.NOC_MODE.DM_DYNAMIC_NOC)
        for each in processors
    ]
    kernels = [kernel(path, where, common=[out.buffer_address()], compile_args=[i], config=configs[i]) for i in (0, 1)]
    generic.run([out, out], kernels, [cb(where, 0), cb(where, 1)])
    assert ttnn.to_torch(out)[:, :3].tolist() == [[1, 1, 0], [1, 1, 1]]


def test_asynchronous_programs_run_unless_they_need_one_another(device, tmp_path):
    path = reporter(tmp_path, "get_common_arg_val<uint32_t>(0)", "get_common_arg_val<uint32_t>(1)")
    waits = source(tmp_path, "waits.cpp", generic.COPY.replace("// start", "cb_wait_front(0, 1);"))
    out = rows(device)
    ttnn.enable_asynchronous_slow_dispatch(device)
    try:
        for x, value in (0, 5), (1, 6), (0, 7):
            where = cores(x, 0)
            generic.run([out, out], [kernel(path, where, common=[out.buffer_address(), value])], [cb(where)])
        assert ttnn.to_torch(out)[:, 0].tolist() == [7, 6]
        with pytest.raises(RuntimeError, match="does not support programs that need one another in flight"):
            generic.copy(device, waits)
    finally:
        ttnn.disable_asynchronous_slow_dispatch(device)


@pytest.mark.filterwarnings("ignore:.*use of fork")
def test_a_forked_child_is_refused_the_device_and_leaves_it_to_the_parent(device):
    values = torch.randn(32, 32).bfloat16()
    tensor = ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device)
    if (child := os.fork()) == 0:
        try:
            ttnn.from_device(tensor)
        except RuntimeError as error:
            os._exit(0 if "opened by another process" in str(error) else 1)
        finally:
            os._exit(2)
    assert os.waitpid(child, 0)[1] == 0
    assert torch.equal(ttnn.to_torch(tensor), values)


def test_a_lost_daemon_raises_and_reopening_starts_another():
    device = ttnn.open_device(device_id=0)
    os.kill(own_daemon(), signal.SIGKILL)
    with pytest.raises(RuntimeError, match="the connection to the daemon was lost"):
        doubles_in_l1(device)
    ttnn.close_device(device)
    device = ttnn.open_device(device_id=0)
    try:
        assert doubles_in_l1(device)
    finally:
        ttnn.close_device(device)


def test_closing_the_device_ends_its_traces():
    device = ttnn.open_device(device_id=0, trace_region_size=1 << 20, num_command_queues=2)
    trace = ttnn.begin_trace_capture(device)
    ttnn.close_device(device)
    device = ttnn.open_device(device_id=0)
    try:
        assert doubles_in_l1(device)
        with pytest.raises(RuntimeError, match="there is no trace"):
            ttnn.execute_trace(device, trace)
    finally:
        ttnn.close_device(device)
