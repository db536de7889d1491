import os
import pickle
import signal
import subprocess
import threading
from concurrent.futures import ThreadPoolExecutor

import numpy as np
import pytest
from kernels import COPY, copy, copy_program, from_text, program_of, run_body, tiled

import ttgrid
from ttgrid._native import program_path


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


def test_a_saved_program_replays_without_its_sources(device, values, tmp_path):
    """The tensors lie apart and out of order, so the job has to bring back their addresses."""
    others = [tiled(device, values, memory_config=each) for each in (None, ttgrid.L1_MEMORY_CONFIG)]
    target = ttgrid.allocate_tensor_on_device((64, 96), device=device, memory_config=ttgrid.L1_MEMORY_CONFIG)
    source = tiled(device, values)
    others[0].deallocate()
    files = {"src/copy.c": '#include "../common/body.h"', "common/body.h": "#include <copy.h>", "inc/copy.h": COPY}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    program = copy_program(source, target)
    kernel = program.kernels[0]
    kernel.kernel_source, kernel.source_type = tmp_path / "src/copy.c", kernel.SourceType.FILE_PATH
    kernel.include_paths = [tmp_path / "inc"]
    ttgrid.generic_op([source, target], program)

    job = device.last_result.save_job(tmp_path / "saved job")
    for name in files:
        (tmp_path / name).unlink()
    path = f"{program_path('ttgrid-submit').parent}:{os.environ['PATH']}"
    subprocess.run([job.parent / "replay.sh"], env=os.environ | {"PATH": path}, check=True, timeout=120)
    assert '"accessor"' in job.read_text()
    np.testing.assert_array_equal(np.load(job.parent / "output.npy"), values)


def test_a_saved_fault_is_the_same_fault(device):
    with pytest.raises(ttgrid.Fault) as first:
        run_body(device, "cb_wait_front(0, 1);")
    with pytest.raises(ttgrid.Fault) as again:
        first.value.result.job().run()
    assert again.value.findings[0].message == first.value.findings[0].message
    assert "reader.c:4: error: " in str(again.value)


def test_a_saved_operation_starts_from_the_input_that_it_overwrote(device, rng):
    config = ttgrid.create_sharded_memory_config((64, 64), device.core_grid, ttgrid.ShardStrategy.BLOCK)
    x = tiled(device, rng.normal(size=(64, 64)), memory_config=config)
    weight = tiled(device, rng.normal(size=64), pad_value=np.nan)
    out = ttgrid.layer_norm(
        x, weight=weight, program_config=ttgrid.LayerNormShardedMultiCoreProgramConfig(inplace=True)
    )
    arrays, _ = pickle.loads(pickle.dumps(device.last_result.job())).run()
    assert list(arrays) == ["output.npy"]
    np.testing.assert_array_equal(arrays["output.npy"], out)
