"""Traces, which tt-metal's slow dispatch refuses and ttgrid keeps itself."""

import contextlib

import generic
import pytest
import torch
import ttnn
from generic import COPY, cb, cores, kernel, source


def tiled(values, device=None):
    return ttnn.from_torch(values.bfloat16(), layout=ttnn.TILE_LAYOUT, device=device)


def whole_numbers(*shape):
    return torch.randint(-9, 9, shape).bfloat16()


@contextlib.contextmanager
def capturing(device):
    trace = ttnn.begin_trace_capture(device, cq_id=0)
    try:
        yield trace
    finally:
        ttnn.end_trace_capture(device, trace, cq_id=0)


def times_eight(x):
    """Its two inner tensors are freed before it returns."""
    for _ in range(3):
        x = ttnn.add(x, x)
    return x


def test_a_trace_runs_only_when_executed_and_on_the_inputs_of_that_time(device):
    total, step = tiled(torch.zeros(64, 64), device), tiled(torch.zeros(64, 64), device)
    ttnn.add(total, times_eight(step), output_tensor=total)
    ttnn.copy_host_to_device_tensor(tiled(torch.ones(64, 64)), step)
    with capturing(device) as trace:
        ttnn.add(total, times_eight(step), output_tensor=total)
    want = torch.zeros(64, 64).bfloat16()
    for blocking in True, False, True:
        assert torch.equal(ttnn.to_torch(total), want)
        values = whole_numbers(64, 64)
        ttnn.copy_host_to_device_tensor(tiled(values), step)
        ttnn.execute_trace(device, trace, cq_id=0, blocking=blocking)
        want += 8 * values
    assert torch.equal(ttnn.to_torch(times_eight(total)), 8 * want)
    ttnn.release_trace(device, trace)
    with pytest.raises(RuntimeError, match="there is no trace"):
        ttnn.execute_trace(device, trace)


def test_two_traces_keep_their_own_programs(device):
    values = whole_numbers(64, 64)
    x = tiled(values, device)
    times_eight(x)
    with capturing(device) as first:
        doubled = ttnn.add(x, x)
    with capturing(device) as second:
        out = times_eight(doubled)
    for trace in first, second:
        ttnn.execute_trace(device, trace)
    assert torch.equal(ttnn.to_torch(out), 16 * values)


def test_what_a_card_refuses_in_a_capture_is_refused(device):
    x = tiled(whole_numbers(64, 64), device)
    with capturing(device) as trace:
        for transfer in (lambda: ttnn.to_torch(x)), (lambda: tiled(torch.ones(32, 32), device)):
            with pytest.raises(RuntimeError, match="not supported during trace capture"):
                transfer()
        with pytest.raises(RuntimeError, match="Cannot load new binaries during trace capture: Unary"):
            ttnn.abs(x)
        for call in (lambda: ttnn.begin_trace_capture(device)), (lambda: ttnn.execute_trace(device, trace)):
            with pytest.raises(RuntimeError, match="still being captured"):
                call()
    with pytest.raises(RuntimeError, match="is not being captured"):
        ttnn.end_trace_capture(device, trace)


def test_a_replay_is_checked_against_the_tensors_of_its_capture(device, tmp_path):
    """The kernel takes the number of its tiles from memory, so that only a replay goes wrong."""
    count = """noc_async_read(InterleavedAddrGen<true>{first, 64}.get_noc_addr(0), buffer, 64);
               noc_async_read_barrier();
               const uint32_t tiles = *(volatile uint32_t *)buffer;"""
    text = COPY.replace("// start", count).replace("tile = first; tile < first + count", "tile = 0; tile < tiles")
    path = source(tmp_path, "counted.cpp", text.replace("from.get_noc_addr(tile)", "from.get_noc_addr(tile % count)"))

    def number(value, device=None):
        return ttnn.from_torch(torch.full((1, 16), value, dtype=torch.int32), ttnn.uint32, device=device)

    def copied(x):
        out = ttnn.allocate_tensor_on_device(x.spec, device)
        args = {(0, 0): [x.buffer_address(), out.buffer_address(), tiles.buffer_address(), 4]}
        generic.run([x, tiles, out], [kernel(path, cores(0, 0), args)], [cb(cores(0, 0))])
        return out

    values = whole_numbers(32, 128)
    x, tiles = tiled(values, device), number(4, device)
    copied(x)
    with capturing(device) as trace:
        out = copied(copied(x))
    smaller = tiled(torch.zeros(32, 32), device)  # it lies where the inner tensor did
    ttnn.execute_trace(device, trace)
    assert torch.equal(ttnn.to_torch(out), values)
    assert torch.equal(ttnn.to_torch(smaller), values[:, :32])
    ttnn.copy_host_to_device_tensor(number(5), tiles)
    with pytest.raises(RuntimeError, match=r"(?s)captured in a trace at \S*generic.py:\d+.*\[buffer-overrun\]"):
        ttnn.execute_trace(device, trace)
    assert generic.copy(device, source(tmp_path, "copy.cpp", COPY))
