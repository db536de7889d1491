import os
import pickle
import signal
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from kernels import COPY, copy, from_text, program_of, run_body, tiled

import ttgrid


@pytest.fixture
def values(rng):
    return rng.integers(0, 100, (64, 96))


def test_a_kernel_given_as_text_runs_on_every_core(device, values):
    np.testing.assert_array_equal(copy(tiled(device, values)), values)
    assert device.last_result.steps[0]["cores"] == 4


def test_a_fault_carries_its_findings_and_the_device_lives_on(device, values):
    with pytest.raises(ttgrid.Fault) as raised:
        run_body(device, "cb_wait_front(0, 1);")
    fault = pickle.loads(pickle.dumps(raised.value))
    assert fault.code == "cb-starved"
    assert fault.findings[0].cores == ((0, 0),)
    site = fault.findings[0].sites[0]
    assert (os.path.basename(site.file), site.line, site.thread) == ("reader.c", 4, "RISCV_1")
    assert "reader.c:4: error: " in str(fault)
    assert "4 | cb_wait_front(0, 1);" in str(fault)
    np.testing.assert_array_equal(copy(tiled(device, values)), values)


def test_a_missing_barrier_is_caught(device, values):
    with pytest.raises(ttgrid.Fault, match="noc-read-early"):
        copy(tiled(device, values), barrier="")


def test_a_warning_finding_is_a_warning_at_the_callers_line(device):
    body = "volatile char big[40000]; for (int i = 0; i < 40000; i++) big[i] = 0; invalidate_l1_cache();"
    with pytest.warns(ttgrid.KernelWarning, match="stack-overflow") as caught:
        run_body(device, body)
    assert caught[0].filename.endswith("kernels.py")


def test_prints_go_to_pythons_own_output(device, capsys):
    text = '#include "api/debug/dprint.h"\nvoid kernel_main() { DPRINT << "seven " << 7 << ENDL(); }'
    kernel = from_text(text)
    kernel.name = None
    ttgrid.generic_op([tiled(device, np.ones(1))], program_of(kernel))
    assert capsys.readouterr().out == device.last_result.prints == "(0,0) RISCV_1: seven 7\n"


def test_a_compile_error_shows_the_compilers_output(device):
    with pytest.raises(ttgrid.Fault, match="no_such_name"):
        run_body(device, "no_such_name;")


@pytest.mark.parametrize("argument", [2**32, 1.5, "1"])
def test_an_argument_is_never_cut_down(device, argument):
    with pytest.raises(ttgrid.InputError, match="argument"):
        ttgrid.generic_op([tiled(device, np.ones(1))], program_of(from_text(COPY, compile_time_args=[argument])))


def test_ctrl_c_ends_a_run_while_other_threads_go_on(device, values):
    """The thread that sends the signal can run only because the call has released the GIL."""
    timer = threading.Timer(0.5, signal.pthread_kill, (threading.get_ident(), signal.SIGINT))
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        with pytest.raises(KeyboardInterrupt):
            timer.start()
            run_body(device, "for (volatile int on = 1; on;) {}")
    finally:
        timer.cancel()
        signal.signal(signal.SIGINT, before)
    np.testing.assert_array_equal(copy(tiled(device, values)), values)


def test_threads_share_a_device(device, values):
    with ThreadPoolExecutor(4) as pool:
        copies = pool.map(lambda offset: ttgrid.to_numpy(copy(tiled(device, values + offset))), range(12))
    for offset, got in enumerate(copies):
        np.testing.assert_array_equal(got, values + offset)


def test_a_lost_daemon_is_an_exception():
    with ttgrid.open_device(grid=(1, 1)) as device:
        os.kill(device.status()["pid"], signal.SIGKILL)
        with pytest.raises(ttgrid.DeviceError, match="lost"):
            tiled(device, np.ones(1))
