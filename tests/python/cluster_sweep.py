#!/usr/bin/env python3
"""Sweeps 100 jobs here, then on two Dask worker processes, then on two of which one is killed halfway.

Fails unless all three give the same rows. Each worker has its own folders and kernel cache, and the file of the
jobs' kernel is deleted before any of them runs.
"""

import os
import subprocess
import sys
import tempfile
import threading
import time
from contextlib import ExitStack
from pathlib import Path

import numpy as np
from distributed import Client, LocalCluster
from kernels import COPY, copy_program, tiled

import ttgrid

JOBS = 100
GRID = (2, 2)


def record(index, device, kernel_file):
    """Of every five jobs three are matmuls, one is a kernel, and one is that kernel with a fault."""
    rng = np.random.default_rng(index)
    a = tiled(device, rng.normal(size=(32 + index, 64)))
    if index % 5 < 3:
        ttgrid.matmul(a, tiled(device, rng.normal(size=(64, 200 - index))))
    else:
        target = ttgrid.allocate_tensor_on_device(a.spec, device)
        program = copy_program(a, target, "noc_async_read_barrier()" if index % 5 == 3 else "")
        program.kernels[0].kernel_source = kernel_file
        program.kernels[0].source_type = ttgrid.KernelDescriptor.SourceType.FILE_PATH
        ttgrid.generic_op([a, target], program)
    return device.last_result.job().using(dry_run=False)


def summary(row):
    if row.ok:
        return row.value["output.npy"].tobytes()
    return getattr(row.error, "code", None) or repr(row.error)


def start_worker(address, folder):
    folder.mkdir()
    environment = os.environ | dict.fromkeys(("TMPDIR", "XDG_CACHE_HOME", "XDG_RUNTIME_DIR"), str(folder))
    options = ["--no-nanny", "--no-dashboard", "--nthreads=1", "--host=127.0.0.1"]
    command = [sys.executable, "-m", "distributed.cli.dask_worker", address, *options]
    return subprocess.Popen(command, cwd=folder, env=environment, stderr=subprocess.DEVNULL)


def kill_halfway(client, worker, over):
    while len(client.get_task_stream()) < JOBS // 2 and not over.is_set():
        time.sleep(0.02)
    if not over.is_set():
        worker.kill()


def on_cluster(jobs, folder, kill):
    with ExitStack() as stack:
        cluster = stack.enter_context(LocalCluster(n_workers=0, host="127.0.0.1", dashboard_address="127.0.0.1:0"))
        client = stack.enter_context(Client(cluster))
        workers = [start_worker(cluster.scheduler_address, folder / f"worker-{kill}-{i}") for i in range(2)]
        for worker in workers:
            stack.enter_context(worker)
            stack.callback(worker.kill)
        client.wait_for_workers(2, timeout=300)
        over = threading.Event()
        killer = threading.Thread(target=kill_halfway, args=(client, workers[0], over))
        if kill:
            killer.start()
            stack.callback(killer.join)
            stack.callback(over.set)
        rows = ttgrid.sweep(jobs, client)
        assert (workers[0].poll() is not None) == kill, "the wrong number of workers lived to the end"
        return [summary(row) for row in rows]


def main():
    with tempfile.TemporaryDirectory() as scratch:
        folder = Path(scratch)
        os.environ["XDG_RUNTIME_DIR"] = os.environ["XDG_CACHE_HOME"] = scratch
        os.environ.pop("TTGRID_SOCKET", None)
        kernel_file = folder / "copy.c"
        kernel_file.write_text(COPY)
        with ttgrid.open_device(grid=GRID, dry_run=True) as device:
            jobs = [record(index, device, kernel_file) for index in range(JOBS)]
        kernel_file.unlink()

        local = [summary(row) for row in ttgrid.sweep(jobs)]
        faults = [each for each in local if isinstance(each, str)]
        assert faults == ["noc-read-early"] * (JOBS // 5), faults
        print(f"here: {JOBS} jobs, {len(faults)} of them faults")
        for kill in (False, True):
            assert on_cluster(jobs, folder, kill) == local, "the cluster's rows differ"
            print("two workers, one killed halfway: the same rows" if kill else "two workers: the same rows")


if __name__ == "__main__":
    main()
