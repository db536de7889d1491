"""ttgrid-run around the real ttnn. tests/launcher has what needs no ttnn."""

import json
import os
import re
import shutil
import signal
import sys
import time
from pathlib import Path

import pytest

EXAMPLE = Path(__file__).parents[2] / "examples/ttnn/layernorm_matmul.py"
NEGATE = """
import torch, ttnn
device = ttnn.open_device(device_id=0)
values = torch.arange(32 * 64).reshape(32, 64).bfloat16()
assert torch.equal(ttnn.to_torch(ttnn.neg(ttnn.from_torch(values, layout=ttnn.TILE_LAYOUT, device=device))), -values)
"""
ONE_KERNEL = """
import ttnn
def launch(device, source):
    tensor = ttnn.allocate_tensor_on_device(ttnn.Shape([32, 32]), ttnn.bfloat16, ttnn.TILE_LAYOUT, device)
    cores = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(0, 0))])
    kernel = ttnn.KernelDescriptor(source, core_ranges=cores, config=ttnn.ReaderConfigDescriptor())
    ttnn.generic_op([tensor, tensor], ttnn.ProgramDescriptor(kernels=[kernel]))
"""


def linked_copy(source, target):
    """Files that are to be edited must be replaced, since the copy shares them."""

    def link(old, new):
        try:
            os.link(old, new)
        except OSError:
            shutil.copy2(old, new)

    shutil.copytree(source, target, symlinks=True, copy_function=link)


def test_the_example_agrees_with_torch_and_is_timed_and_needs_no_toolchain(launcher):
    assert not (launcher.tree / "runtime/sfpi").exists()
    done = launcher.run("--trace", "trace.json", "--report", "report.html", sys.executable, EXAMPLE)
    assert done.returncode == 0, done.stderr
    assert "layernorm: relative error" in done.stdout and "matmul: relative error" in done.stdout
    assert sorted(os.listdir(launcher.folder)) == ["report.html", "trace.json"]

    rows = [row.split() for row in done.stderr.split("estimated device time\n")[1].splitlines()[1:]]
    cycles = {row[-1]: int(row[1]) for row in rows}
    assert 2 * cycles["(all)"] == sum(cycles.values()) and min(cycles.values()) > 0
    report = (launcher.folder / "report.html").read_text()
    for operation in ("LayerNormDeviceOperation", "MatmulDeviceOperation"):
        assert operation in cycles and f'"name":"{operation}"' in report
    assert json.loads((launcher.folder / "trace.json").read_text())["traceEvents"]


def test_a_stock_reader_without_its_barrier_raises_at_that_line(launcher, tmp_path):
    wheel = tmp_path / "copy"
    metadata = Path(os.environ["TTGRID_RUN_RECORD"]).parent
    for folder in (launcher.tree, metadata):
        linked_copy(folder, wheel / folder.name)
    reader = next(wheel.glob("ttnn/ttnn/cpp/ttnn/operations/eltwise/unary/device/kernels/dataflow/reader_unary.cpp"))
    lines = reader.read_text().split("\n")
    reader.unlink()
    reader.write_text("\n".join("" if "read_barrier" in line else line for line in lines))
    reads = [number for number, line in enumerate(lines, 1) if "async_read(" in line]

    done = launcher.run("--tt-metal", wheel, *launcher.script(NEGATE))
    assert done.returncode == 1
    error = done.stderr[done.stderr.index("RuntimeError") :]
    assert "[noc-read-early]" in error
    assert any(f"{reader}:{number}:" in error for number in reads), error


def built_checkout(wheel, checkout):
    """The wheel's files where a build of tt-metal leaves them, with its Python package among the C++ sources."""
    for folder in ("tt_metal", "ttnn", "runtime"):
        linked_copy(wheel / folder, checkout / folder)
    linked_copy(wheel / "build", checkout / "build_Release")
    (checkout / "build").symlink_to("build_Release")
    (checkout / "build/tt_metal/hw").mkdir(parents=True)
    package = checkout / "ttnn/ttnn"
    linked_copy(wheel, package)
    for folder in ("tt_metal", "ttnn", "runtime", "build"):
        shutil.rmtree(package / folder)
    # The wheel's libraries find one another by relative paths.
    (package / "build").symlink_to("../../build")
    for beside in (checkout.parent, package.parent):
        (beside / "ttnn.libs").symlink_to(wheel.parent / "ttnn.libs")


def test_a_source_checkout_is_found_from_its_python_and_all_its_kernels_are_yours(launcher, tmp_path):
    checkout = tmp_path / "tt metal"
    built_checkout(launcher.tree, checkout)
    (checkout / "tests").mkdir()
    (checkout / "tests/kernel.cpp").write_text(
        '#include "api/debug/dprint.h"\nvoid kernel_main() { DPRINT("from the checkout\\n"); }'
    )
    script = f"""{NEGATE}{ONE_KERNEL}
print(ttnn.__file__)
launch(device, "tests/kernel.cpp")
import generic
generic.stock_copy(device, read=5, written=5)
"""
    paths = f"{checkout / 'ttnn'}:{os.environ['PYTHONPATH']}"
    done = launcher.run(*launcher.script(script), env={"PYTHONPATH": paths})
    assert f"{checkout}/ttnn/ttnn/__init__.py" in done.stdout and "from the checkout" in done.stdout, done.stderr
    assert re.search(rf"(?s)RuntimeError.*{re.escape(str(checkout))}/ttnn/cpp/.*\[buffer-overrun\]", done.stderr)


def test_an_edit_to_an_included_file_takes_effect_at_the_next_run(launcher):
    (launcher.folder / "kernel.cpp").write_text(
        '#include "api/debug/dprint.h"\n#include "outer.h"\nvoid kernel_main() { DPRINT("value {}\\n", VALUE); }'
    )
    (launcher.folder / "outer.h").write_text('#include "inner.h"')
    inner = launcher.folder / "inner.h"
    words = launcher.script(ONE_KERNEL + "launch(ttnn.open_device(device_id=0), 'kernel.cpp')")
    for value in (1234, 5678):
        inner.write_text(f"#define VALUE {value}")
        os.utime(inner, (1, 1))
        done = launcher.run(*words)
        assert f"value {value}" in done.stdout + done.stderr, done.stderr


def test_a_python_that_was_not_foreseen_is_refused(launcher, tmp_path):
    other = tmp_path / "other"
    for folder in ("tt_metal", "runtime"):
        linked_copy(launcher.tree / folder, other / "ttnn" / folder)
    (other / "ttnn/__init__.py").touch()
    script = "import sys; sys.path.remove(sys.argv[1]); import ttnn; ttnn.open_device(device_id=0)"
    done = launcher.run(*launcher.script(script), other, env={"PYTHONPATH": other})
    assert done.returncode != 0 and f"has loaded the tt-metal of {launcher.tree}" in done.stderr


def test_xdist_workers_have_a_device_each_and_a_finding_is_printed_once(launcher):
    (launcher.folder / "kernel.cpp").write_text("void kernel_main() { volatile int n = 1, zero = 0; n = n / zero; }")
    launcher.script(ONE_KERNEL + "def test(): launch(ttnn.open_device(device_id=0), 'kernel.cpp')", "test_it.py")
    done = launcher.run(sys.executable, "-m", "pytest", "-n2", "--dist=each")
    assert "2 passed" in done.stdout, done.stdout + done.stderr
    assert done.stderr.count("kernel.cpp:1: warning:") == 1 and "found 2 times in all" in done.stderr


def descendants(pid):
    children = [
        int(child) for task in Path(f"/proc/{pid}/task").iterdir() for child in (task / "children").read_text().split()
    ]
    return children + [each for child in children for each in descendants(child)]


def test_a_killed_command_leaves_nothing_behind(launcher):
    (launcher.folder / "kernel.cpp").write_text(
        '#include "api/debug/dprint.h"\nvoid kernel_main() { DPRINT("spinning\\n"); for (volatile int n = 0;;) n = 1; }'
    )
    words = launcher.script(ONE_KERNEL + "launch(ttnn.open_device(device_id=0), 'kernel.cpp')")
    (launcher.folder / "tmp").mkdir()
    with launcher.start(*words, env={"TMPDIR": launcher.folder / "tmp"}) as command:
        try:
            assert any("spinning" in line for line in command.stdout)
            _keeper, *processes = descendants(command.pid)
            shared_files = set(re.findall(r"/dev/shm/\S+", Path(f"/proc/{processes[0]}/maps").read_text()))
        finally:
            command.send_signal(signal.SIGKILL)
    assert len(processes) > 3 and shared_files
    deadline = time.monotonic() + 60
    while any(Path(f"/proc/{pid}").exists() for pid in processes) and time.monotonic() < deadline:
        time.sleep(0.05)
    assert [pid for pid in processes if Path(f"/proc/{pid}").exists()] == []
    assert {path for path in shared_files if Path(path).exists()} <= {"/dev/shm/TT_UMD_LOCK.ARC_MSG"}  # one for all
    assert sorted(os.listdir(launcher.folder)) == ["kernel.cpp", "script.py", "tmp"]
    assert [path.name for path in (launcher.folder / "tmp").rglob("*") if not path.match("ompi.*")] == ["jf.0"]


@pytest.mark.parametrize(("arch", "grid"), [("wormhole", "8x9"), ("wormhole", "4x2"), ("blackhole", "11x10")])
def test_other_grids(launcher, arch, grid):
    script = "import ttnn; size = ttnn.open_device(device_id=0).compute_with_storage_grid_size(); print(size.x, size.y)"
    done = launcher.run("--arch", arch, "--device-grid", grid, *launcher.script(script))
    assert done.stdout.split()[-2:] == grid.split("x"), done.stdout + done.stderr
