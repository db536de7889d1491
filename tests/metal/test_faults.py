"""What becomes of a fault in a kernel that tt-metal's host launches."""

import os
import re
import signal
import threading

import generic
import pytest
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


def test_a_kernel_prints_to_standard_output(device, tmp_path, capfd):
    assert generic.copy(device, source(tmp_path, "prints.cpp", PRINTS.replace("// start", 'DPRINT("from {}\\n", first);')))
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


def test_any_signal_handler_can_end_a_launch_with_its_own_exception(device, spins, signalled_by_print):
    def give_up(*_):
        raise TimeoutError

    before = signal.signal(signal.SIGUSR1, give_up)
    try:
        signalled_by_print(signal.SIGUSR1)
        with pytest.raises(TimeoutError):
            generic.copy(device, spins)
    finally:
        signal.signal(signal.SIGUSR1, before)
