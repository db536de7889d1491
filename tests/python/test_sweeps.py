import os
import sys
from concurrent.futures import ThreadPoolExecutor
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


def test_dask_gives_the_same_rows(jobs, monkeypatch, tmp_path):
    monkeypatch.setenv("PYTHONPATH", os.pathsep.join(sys.path))
    settings = {"host": "127.0.0.1", "dashboard_address": "127.0.0.1:0", "local_directory": tmp_path}
    with Client(n_workers=1, threads_per_worker=2, **settings) as client:
        assert_rows(ttgrid.sweep(jobs, client, grid=(2, 2)))
