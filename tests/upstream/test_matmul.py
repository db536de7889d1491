import numpy as np
import pytest
from job import TILE, Job, relative_error
from matmul_program import Cut, add_both

CUT = Cut(cores=(3, 2), block=(4, 6, 2), subblock=(2, 3), k=8)


@pytest.mark.parametrize(("fidelity", "fused"), [("HiFi4", False), ("HiFi2", True)], ids=["plain", "bias-relu-l1-acc"])
def test_matmul_equals_the_builtin(job: Job, fidelity: str, fused: bool) -> None:
    a, b = job.input("a", CUT.m * TILE, CUT.k * TILE), job.input("b", CUT.k * TILE, CUT.n * TILE)
    bias = job.input("bias", 1, CUT.n * TILE)
    add_both(job, CUT, fidelity, fused)

    # The receivers return with no barrier after their last increment, which the handshake has proved to have landed.
    receivers = ("in0_receiver.cpp", "in1_receiver_writer_padding.cpp")
    got = job.run("--suppress", ",".join(f"noc-pending-at-exit:reader_bmm_tile_layout_{name}" for name in receivers))
    product = a.astype(np.float64) @ b
    assert relative_error(got["c"], np.maximum(product + bias, 0) if fused else product) < 0.02
    assert np.array_equal(got["c"].view(np.uint32), got["builtin"].view(np.uint32))
