"""Each case runs in an interpreter of its own, so that the child can exit as a program's does."""

import os
import select
import subprocess
import sys
from pathlib import Path

START = """
import gc, os, signal, sys, threading, numpy as np, ttgrid
from kernels import from_text, program_of, tiled

device = ttgrid.open_device(grid=(1, 1), timeout=60)
x = tiled(device, np.full((32, 32), 2.0))
"""

FORK_DURING_A_RUN = """
class Output:
    running, forked = threading.Event(), threading.Event()
    def write(self, text):
        self.running.set()
        self.forked.wait()
    def flush(self):
        pass

sys.stdout = Output()
kernel = from_text('#include "api/debug/dprint.h"\\nvoid kernel_main() { DPRINT << 1 << ENDL(); }')
kernel.name = None
thread = threading.Thread(target=ttgrid.generic_op, args=([x], program_of(kernel)), daemon=True)
thread.start()
assert Output.running.wait(60)

if not (child := os.fork()):
    signal.alarm(30)
    for use in (lambda: ttgrid.to_numpy(x), lambda: x @ x, device.status):
        try:
            use()
            sys.exit("the child used the device")
        except ttgrid.InputError as error:
            assert "after the fork" in str(error)
    device.cancel()
    x.deallocate()
    device.close()
    del x, device
    gc.collect()
    with ttgrid.open_device(grid=(1, 1)) as own:
        assert ttgrid.to_numpy(tiled(own, [3])) == 3
    sys.exit()

assert os.waitpid(child, 0)[1] == 0
Output.forked.set()
thread.join()
assert device.last_result.ok
assert (ttgrid.to_numpy(x @ x) == 128).all()
"""

LEAVE_A_CHILD = """
print(device.status()["pid"], flush=True)
if not os.fork():
    print("forked", flush=True)
sys.stdin.read()
"""


def python(script):
    path = os.pathsep.join([str(Path(__file__).parent), *sys.path])
    return {"args": [sys.executable, "-B", "-c", START + script], "env": os.environ | {"PYTHONPATH": path}}


def test_a_child_neither_waits_for_its_parents_device_nor_disturbs_it():
    subprocess.run(**python(FORK_DURING_A_RUN), check=True, timeout=120)


def test_a_private_daemon_ends_with_its_client_while_a_child_lives_on():
    with subprocess.Popen(**python(LEAVE_A_CHILD), stdin=subprocess.PIPE, stdout=subprocess.PIPE) as client:
        daemon = os.pidfd_open(int(client.stdout.readline()))
        assert client.stdout.readline() == b"forked\n"
        client.kill()
        ended, _, _ = select.select([daemon], [], [], 30)
        os.close(daemon)
    assert ended
