import multiprocessing
import os
import sys
import threading
from concurrent.futures import ProcessPoolExecutor, ThreadPoolExecutor
from functools import partial

import numpy as np
import pytest
from distributed import Client
from kernels import copy, run_body, tiled

import ttgrid


def square(size, device):
    a = tiled(device, np.full((size, size), 2))
    return ttgrid.to_numpy(ttgrid.matmul(a, a))[0, 0]


def divide_by_zero(_device):
    return 1 / 0


class NeedsTwoArguments(Exception):
    """pickle takes it, but cannot rebuild it."""

    def __init__(self, first, second):
        super().__init__(f"{first} and {second}")


def misbehave(how, device):
    a = tiled(device, np.ones((32, 32)))
    product = a @ a
    match how:
        case "return a device tensor":
            return product
        case "return what cannot be rebuilt":
            return NeedsTwoArguments(1, 2)
        case "raise what cannot be pickled":
            raise KeyError("locked", threading.Lock())
        case "raise what cannot be rebuilt":
            raise NeedsTwoArguments("this", "that")
        case "exit":
            sys.exit("gave up")


def assert_survives_pickle(executor):
    causes = {
        "return a device tensor": "call from_device first",
        "return what cannot be rebuilt": "missing 1 required",
        "raise what cannot be pickled": "KeyError: ('locked'",
        "raise what cannot be rebuilt": "NeedsTwoArguments: this and that",
        "exit": "gave up",
    }
    unsendable = partial(square, threading.Lock())
    jobs = [*(partial(misbehave, how) for how in causes), unsendable, partial(square, 32)]
    *failed, unsent, sound = ttgrid.sweep(jobs, executor, grid=(1, 1))
    for row, cause in zip(failed, causes.values(), strict=True):
        assert cause in str(row.error)
        assert row.result.steps[0]["op"] == "matmul"
    assert not unsent.ok
    assert sound.value == 128


@pytest.fixture
def jobs(device):
    copy(tiled(device, np.arange(4)))
    starve = partial(run_body, body="cb_wait_front(0, 1);")
    return [partial(square, 32), starve, device.last_result.job(), divide_by_zero, partial(square, 64)]


def assert_rows(rows):
    assert [row.ok for row in rows] == [True, False, True, False, True]
    assert (rows[0].value, rows[4].value) == (128, 256)
    assert rows[4].result.steps[0]["op"] == "matmul"
    assert rows[1].error.code == rows[1].result.findings[0].code == "cb-starved"
    np.testing.assert_array_equal(rows[2].value["output.npy"], np.arange(4))
    assert isinstance(rows[3].error, ZeroDivisionError)


def test_a_fault_is_one_row(jobs, capsys):
    assert_rows(ttgrid.sweep(jobs, arch=ttgrid.Arch.WORMHOLE_B0, grid=(2, 2), progress=True))
    assert "5/5" in capsys.readouterr().err


def test_any_executor_gives_the_same_rows(jobs):
    with ThreadPoolExecutor(2) as pool:
        assert_rows(ttgrid.sweep(jobs, pool, grid=(2, 2)))


def test_a_process_pool_survives_what_pickle_cannot_carry():
    with ProcessPoolExecutor(1, multiprocessing.get_context("spawn")) as pool:
        assert_survives_pickle(pool)


def test_dask_gives_the_same_rows(jobs, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with Client(n_workers=1, threads_per_worker=2, **settings) as client:
        assert_rows(ttgrid.sweep(jobs, client, grid=(2, 2)))
        assert_survives_pickle(client)
        assert ttgrid.sweep([lambda _device: lambda: 7], client, grid=(1, 1))[0].value() == 7
