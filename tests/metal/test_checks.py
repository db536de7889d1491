"""What the checker makes of ttnn's own kernels, and of the padding of its tensors."""

import os
import shutil

import generic
import pytest
import torch
import ttnn
from generic import COPY, place_of, source

MEAN_OF_ROWS = """
    import torch, ttnn
    device = ttnn.open_device(device_id=0)
    rows = ttnn.from_torch(torch.ones(2, 33, 64).bfloat16(), device=device)
    try:
        ttnn.mean(rows, dim=-1)
    except RuntimeError as error:
        print("raised", error)
    ttnn.close_device(device)
"""


def checkout(launcher):
    """Without the wheel's record, the tree is what a source checkout is."""
    return shutil.copytree(launcher.tree, launcher.folder / "checkout/ttnn", copy_function=os.symlink)


def widen(device, path, narrow):
    """Copies the tiles of a tensor that is 48 wide to one that is 64 wide, padding and all."""
    wide = ttnn.zeros([32, 64], layout=ttnn.TILE_LAYOUT, device=device)
    where = generic.cores(0, 0)
    args = {(0, 0): [narrow.buffer_address(), wide.buffer_address(), 0, 2]}
    generic.run([narrow, wide], [generic.kernel(path, where, args)], [generic.cb(where)])


def test_padding_that_reaches_an_output_is_found_unless_it_is_neutral(device, tmp_path):
    path = source(tmp_path, "widen.cpp", COPY)

    def padded_with(value):
        values = torch.ones(32, 48).bfloat16()
        return ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device, pad_value=value)

    widen(device, path, padded_with(0))
    widen(device, path, padded_with(float("-inf")))
    hidden = ttnn.from_torch(torch.randn(32, 64).bfloat16(), layout=ttnn.TILE_LAYOUT)
    widen(device, path, ttnn.to_device(ttnn.reshape(hidden, ttnn.Shape([32, 48]), ttnn.Shape([32, 64])), device))
    for narrow in padded_with(42), ttnn.add(padded_with(0), 1):
        with pytest.raises(
            RuntimeError, match=place_of(path, "noc_async_write(") + r".*columns 48 to 63.*padding-leak"
        ):
            widen(device, path, narrow)


def test_padding_that_is_neutral_where_it_is_used_may_hold_junk_elsewhere(launcher):
    script = """
        import torch, ttnn
        device = ttnn.open_device(device_id=0)
        values = torch.arange(2 * 41 * 31).reshape(2, 41, 31).bfloat16() + 5
        assert ttnn.to_torch(ttnn.min(ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device))) == 5
    """
    done = launcher.run("--check", *launcher.script(script))
    assert done.returncode == 0 and "padding-leak" not in done.stderr, done.stderr


def test_a_known_overrun_does_not_end_its_program_in_a_checkout(launcher):
    script = """
        import torch, ttnn
        device = ttnn.open_device(device_id=0)
        users = ttnn.from_torch(torch.arange(3), dtype=ttnn.uint32, device=device)
        ttnn.manual_seed(seeds=7, device=device, user_ids=users)
    """
    done = launcher.run("--notes", "--tt-metal", checkout(launcher), *launcher.script(script))
    assert done.returncode == 0, done.stderr
    assert "note: reader_manual_seed_read_user_id.cpp" in done.stderr and "[buffer-overrun]" in done.stderr


def test_a_known_finding_is_a_note_until_its_kernel_is_edited(launcher):
    tree = checkout(launcher)
    words = ["--notes", "--tt-metal", tree, *launcher.script(MEAN_OF_ROWS)]
    done = launcher.run(*words)
    assert "raised" not in done.stdout
    assert "note: reader_unary_reduce_rm.cpp" in done.stderr
    assert "This is known of ttnn's kernel" in done.stderr

    (kernel,) = (tree / "ttnn/cpp/ttnn/operations/reduction").rglob("reader_unary_reduce_rm.cpp")
    text = kernel.read_text()
    kernel.unlink()
    kernel.write_text(text + "\n")
    assert "[noc-read-early]" in launcher.run(*words).stdout
