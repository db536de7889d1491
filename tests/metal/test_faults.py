"""What becomes of a fault in a kernel that tt-metal's host launches."""

import os
import re
import signal
import subprocess
import sys
import threading

import generic
import pytest
import ttnn
from generic import COPY, place_of, source

PRINTS = COPY.replace("void kernel_main", '#include "api/debug/dprint.h"\nvoid kernel_main')


@pytest.fixture(scope="module")
def sound(tmp_path_factory):
    return source(tmp_path_factory.mktemp("sound"), "copy.cpp", COPY)


@pytest.mark.parametrize(
    "old, new, culprit, says",
    [
        ("noc_async_read_barrier();", "", "noc_async_write(", r"\[noc-read-early\]"),
        ("// start", "cb_wait_front(0, 1);", "cb_wait_front", r"\[cb-starved\]"),
        ("to.get_noc_addr(tile)", "to.get_noc_addr(tile + 1)", "noc_async_write(", r"\[buffer-overrun\]"),
        ("// start", "*(volatile uint32_t *)0x7000000 = 1;", "0x7000000", r"error: .*0x7000000"),
        ("// start", "no_such_call();", "no_such_call", r"error: .*no_such_call"),
    ],
    ids=["race", "hang", "overrun", "crash", "compile error"],
)
def test_a_fault_raises_with_its_line_and_the_device_goes_on(device, tmp_path, sound, old, new, culprit, says):
    path = source(tmp_path, "faulty.cpp", COPY.replace(old, new))
    with pytest.raises(RuntimeError, match=says) as raised:
        generic.copy(device, path)
    assert re.search(place_of(path, culprit), str(raised.value))
    assert re.search(r"Generic\w*, called at \S*generic.py:\d+", str(raised.value))
    assert generic.copy(device, sound)


def test_a_hang_in_stock_kernels_raises_too(device):
    with pytest.raises(RuntimeError, match=r"writer_unary_interleaved_start_id.cpp:\d+: error: .*\[cb-starved\]"):
        generic.stock_copy(device, read=3, written=4)


def test_a_global_circular_buffer_is_refused_by_name(device, sound):
    both = generic.cores(0, 0, 1, 0)
    shared = ttnn.create_global_circular_buffer(device, [(ttnn.CoreCoord(0, 0), generic.cores(1, 0))], 4096)
    cb = generic.cb(both)
    cb.remote_format_descriptors = generic.cb(both, index=31).format_descriptors
    cb.set_global_circular_buffer(shared)
    tensor = ttnn.zeros([32, 32], layout=ttnn.TILE_LAYOUT, device=device)
    with pytest.raises(RuntimeError, match="does not support global circular buffers"):
        generic.run([tensor, tensor], [generic.kernel(sound, both)], [cb])
    assert generic.copy(device, sound)


def test_a_kernel_prints_to_standard_output(device, tmp_path, capfd):
    assert generic.copy(
        device, source(tmp_path, "prints.cpp", PRINTS.replace("// start", 'DPRINT("from {}\\n", first);'))
    )
    assert {"(0,0) RISCV_1: from 0", "(1,0) RISCV_1: from 2"} <= set(capfd.readouterr().out.splitlines())


@pytest.fixture
def signalled_by_print():
    """Sends this process a signal once a kernel has printed, so that it comes during the launch."""
    reading, writing = os.pipe()
    saved = os.dup(1)

    def start(number):
        os.dup2(writing, 1)

        def wait():
            seen = b""
            while b"spinning" not in seen and (more := os.read(reading, 4096)):
                seen += more
            if b"spinning" in seen:
                os.kill(os.getpid(), number)

        threading.Thread(target=wait, daemon=True).start()

    yield start
    os.dup2(saved, 1)
    for descriptor in saved, writing:
        os.close(descriptor)


@pytest.fixture(scope="module")
def spins(tmp_path_factory):
    spin = 'DPRINT("spinning\\n"); for (volatile uint32_t turns = 0;; turns = turns + 1) {}'
    return source(tmp_path_factory.mktemp("spins"), "spins.cpp", PRINTS.replace("// start", spin))


def test_ctrl_c_ends_a_launch_with_keyboard_interrupt(device, spins, sound, signalled_by_print):
    before = signal.signal(signal.SIGINT, signal.default_int_handler)
    try:
        signalled_by_print(signal.SIGINT)
        with pytest.raises(KeyboardInterrupt) as raised:
            generic.copy(device, spins)
    finally:
        signal.signal(signal.SIGINT, before)
    assert raised.value.__context__ is None
    assert generic.copy(device, sound)


@pytest.fixture
def time_limit():
    def give_up(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGUSR1, give_up)
    yield signal.SIGUSR1
    signal.signal(signal.SIGUSR1, before)


def test_any_signal_handler_can_end_a_launch_with_its_own_exception(device, spins, signalled_by_print, time_limit):
    signalled_by_print(time_limit)
    with pytest.raises(TimeoutError):
        generic.copy(device, spins)


def test_a_finalizer_cannot_swallow_that_exception(device, spins, signalled_by_print, time_limit, monkeypatch):
    """The list dies after the launch, and before its caller has control again."""

    class Finalized(list):
        def __del__(self):
            self.clear()

    operation = ttnn.generic_op.function
    monkeypatch.setattr(ttnn, "generic_op", lambda tensors, program: operation(Finalized(tensors), program))
    signalled_by_print(time_limit)
    with pytest.raises(TimeoutError):
        generic.copy(device, spins)


def test_an_operation_runs_no_audit_hook(device, sound):
    """filelock installs one. A signal's handler that ran in it would have nowhere to raise."""
    events, listening = [], True
    sys.addaudithook(lambda event, _: listening and event == "object.__getattr__" and events.append(event))
    copied = generic.copy(device, sound)
    listening = False
    assert copied and not events


OPENS = "import generic, ttnn\ndevice = ttnn.open_device(device_id=0)\n"


def test_options_reach_each_launch_and_a_stock_kernels_error_waits_for_the_end(launcher, spins):
    races = source(launcher.folder, "races.cpp", COPY.replace("noc_async_write_barrier();", ""))
    script = f"""
generic.stock_copy(device, read=5, written=5)
generic.copy(device, "{races}")
print("went on")
generic.copy(device, "{spins}")
"""
    options = "--timeout", "3", "--suppress", "noc-source-reused,noc-pending-at-exit"
    done = launcher.run(*options, *launcher.script(OPENS + script))
    assert done.returncode == 1 and "went on" in done.stdout, done.stderr
    raised, at_the_end = done.stderr.split("did not raise")
    assert "still running after 3 s" in raised
    assert re.search(r"writer_unary_interleaved_start_id.cpp:\d+: error: .*\[buffer-overrun\]", at_the_end)


def test_gdb_stops_in_a_kernel_and_ctrl_c_ends_the_wait_for_it(launcher, sound):
    """The standard output is lost, as under a test runner."""
    script = f"""
import os
os.dup2(os.open(os.devnull, os.O_WRONLY), 1)
assert generic.copy(device, "{sound}")
generic.copy(device, "{sound}")
"""
    line = COPY.lstrip().splitlines().index("        noc_async_read_barrier();") + 1
    commands = f"break copy.cpp:{line} if tile == 3", "continue", "print first", "detach"

    def next_worker(launch):
        prompt = next(line for line in process.stderr if "gdb -p" in line)
        return re.fullmatch(rf"ttgrid-run: launch {launch}, Generic.* for a debugger: gdb -p (\d+)\n", prompt)[1]

    def allow_ctrl_c():
        signal.signal(signal.SIGINT, signal.SIG_DFL)

    with launcher.start("--debug-core", "1,0", *launcher.script(OPENS + script), preexec_fn=allow_ctrl_c) as process:
        try:
            gdb = [
                "gdb",
                "-batch",
                "-nx",
                "-iex=set debuginfod enabled off",
                "-p",
                next_worker(1),
                *(f"-ex={command}" for command in commands),
            ]
            said = subprocess.run(
                gdb, env=launcher.environment, capture_output=True, text=True, timeout=120, check=False
            )
            if "Operation not permitted" in said.stderr:
                pytest.skip("needs ptrace")
            assert re.search(rf"kernel_main \(\) at \S*copy.cpp:{line}\n.*\n\$1 = 2\n", said.stdout), said
            next_worker(2)
            process.send_signal(signal.SIGINT)
            assert "KeyboardInterrupt" in process.communicate(timeout=60)[1]
        finally:
            process.kill()


def test_a_full_dev_shm_raises_from_the_transfer(launcher):
    own_mounts = ["unshare", "--map-root-user", "--mount", "sh", "-c"]
    mount = "mount -t tmpfs -o size=4096g tmpfs /dev/shm"
    if subprocess.run([*own_mounts, mount], check=False).returncode != 0:
        pytest.skip("needs a mount namespace")
    script = """
import pytest, subprocess, torch
subprocess.run(["mount", "-o", "remount,size=96m", "/dev/shm"], check=True)
with pytest.raises(RuntimeError, match="cannot provide the shared memory"):
    ttnn.from_torch(torch.ones(8192, 8192, dtype=torch.bfloat16), device=device)
"""
    command = [
        *own_mounts,
        f'{mount} && exec "$@"',
        "sh",
        launcher.build / "ttgrid-run",
        *launcher.script(OPENS + script),
    ]
    subprocess.run(command, cwd=launcher.folder, env=launcher.environment, check=True, timeout=300)
