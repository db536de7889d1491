"""A kernel is built from the moment that tt-metal asks for it, and only once."""

import pytest
from generic import source

# Logs the name of each kernel that it compiles. The unit comes on standard input.
COMPILER = """
#!/bin/sh
unit=$(mktemp)
cat > "$unit"
grep -o '[a-z_0-9]*\\.cpp"' "$unit" | tr -d '"' | sort -u >> {log}
exec clang++-19 "$@" < "$unit"
"""

PRELUDE = """
import pathlib, time, torch, ttnn, generic
device = ttnn.open_device(device_id=0)
tensor = ttnn.from_torch(torch.zeros(32, 32).bfloat16(), layout=ttnn.TILE_LAYOUT, device=device)

def launch(cb_bytes=2048):
    where = generic.cores(0, 0)
    buffer = generic.cb(where)
    buffer.total_size = cb_bytes
    generic.run([tensor, tensor], [generic.kernel(pathlib.Path("mine.cpp").resolve(), where)], [buffer])
"""


@pytest.fixture
def run(launcher):
    """Runs a script, and gives its result and the kernels that were compiled."""
    log = launcher.folder / "compiled"
    log.touch()
    compiler = source(launcher.folder, "compiler", COMPILER.format(log=log))
    compiler.chmod(0o755)
    return lambda text: (
        launcher.run(*launcher.script(PRELUDE + text), env={"TTGRID_CXX": str(compiler)}),
        log.read_text().split(),
    )


def test_a_build_needs_no_launch_and_keeps_its_warning_for_it(run, tmp_path):
    source(tmp_path, "mine.cpp", "#warning look here\nvoid kernel_main() {}")
    done, compiled = run("""
try:
    launch(cb_bytes=4 << 20)
except RuntimeError:
    print("refused by the host")
deadline = time.monotonic() + 100
while "mine.cpp" not in open("compiled").read():
    assert time.monotonic() < deadline, "no build began"
    time.sleep(0.1)
launch()
launch()
""")
    assert done.returncode == 0 and "refused by the host" in done.stdout, done.stderr
    assert compiled == ["mine.cpp"]
    assert done.stderr.count("warning: look here") == 1


def test_a_faulty_kernel_is_compiled_once_and_raises_with_its_line(run, tmp_path):
    path = source(tmp_path, "mine.cpp", "void kernel_main() {\n    undeclared();\n}")
    done, compiled = run("launch()")
    assert "RuntimeError" in done.stderr and f"{path}:2:5: error" in done.stderr
    assert compiled == ["mine.cpp"]


def test_each_pass_of_a_stock_kernel_is_compiled_once(run):
    done, compiled = run("ttnn.neg(ttnn.from_torch(torch.ones(32, 32), layout=ttnn.TILE_LAYOUT, device=device))")
    assert done.returncode == 0, done.stderr
    assert sorted(map(compiled.count, set(compiled))) == [1, 1, 3]
