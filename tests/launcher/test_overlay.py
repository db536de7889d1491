import os
import shutil
import subprocess
from pathlib import Path

BUILD_SOMETHING = 'mkdir "$TT_METAL_CACHE/kernel" && echo "$TT_METAL_CACHE/kernel" && exec cat'


def overlay_of(shell, *options):
    return Path(shell.variables(*options)["TT_METAL_RUNTIME_ROOT"]).parent


def test_the_overlay_has_the_tree_but_not_its_compiler(bare_shell):
    shell = bare_shell
    tree = shell.checkout("tree")
    for name in ("runtime/sfpi/compiler/bin/riscv-tt-elf-g++", "runtime/hw/a", "tests/kernel.cpp", "generated/log"):
        shell.write(f"tree/{name}", "the tree's")
    before = sorted(tree.rglob("*"))
    variables = shell.variables("--tt-metal", tree, "--arch", "blackhole", env={"TT_METAL_CACHE": "/a/cards/cache"})
    root = Path(variables["TT_METAL_RUNTIME_ROOT"])
    assert (root / "tests/kernel.cpp").read_text() == (root / "runtime/hw/a").read_text() == "the tree's"
    assert (root / "runtime/sfpi/compiler/bin/riscv-tt-elf-g++").resolve().is_relative_to(shell.build)
    assert not (root / "generated").exists()
    assert Path(variables["TT_METAL_SIMULATOR"]).with_name("soc_descriptor.yaml").read_text() == "blackhole_140"
    for name in ("TT_METAL_RUNTIME_ROOT", "TT_METAL_CACHE", "TT_METAL_LOGS_PATH"):
        assert Path(variables[name]).is_relative_to(shell.overlays)
    assert (sorted(tree.rglob("*")), os.listdir(shell.folder)) == (before, [])


def test_builds_stay_while_any_command_runs(shell):
    with shell.start("sh", "-c", BUILD_SOMETHING, stdin=subprocess.PIPE) as first:
        build = Path(first.stdout.readline().strip())
        assert shell.run("true").returncode == 0
        assert build.exists()
    assert shell.run("true").returncode == 0
    assert not build.exists()


def test_many_commands_can_start_at_once(shell):
    check = 'test -s "${TT_METAL_SIMULATOR%/*}/cluster_descriptor.yaml" -a -d "$TT_METAL_CACHE"'
    commands = [shell.start("sh", "-c", check) for _ in range(12)]
    assert [(command.communicate()[1], command.returncode) for command in commands] == [("", 0)] * 12


def test_overlays_go_when_their_tree_has_gone_or_they_are_long_unused(shell):
    gone, old, kept = (overlay_of(shell, "--tt-metal", shell.checkout(name)) for name in ("gone", "old", "kept"))
    shutil.rmtree(shell.home / "gone")
    os.utime(old, (0, 0))
    overlay_of(shell)
    assert (gone.exists(), old.exists(), kept.exists()) == (False, False, True)
    assert (shell.home / "old/tt_metal/hw").exists()


def test_a_cache_that_cannot_serve_is_named(shell):
    assert "the ' ' in" in shell.refusal(env={"XDG_CACHE_HOME": shell.home / "my cache"})
    assert "name another folder in XDG_CACHE_HOME" in shell.refusal(env={"XDG_CACHE_HOME": shell.write("file")})


def test_one_ttgrid_run_can_start_another(shell):
    inner = shell.variables("--check", shell.build / "ttgrid-run", "--arch", "blackhole")
    assert inner["TT_METAL_RUNTIME_ROOT"] == shell.variables()["TT_METAL_RUNTIME_ROOT"]
    assert inner["ARCH_NAME"] == "blackhole" and "TTGRID_RUN_OPTION_check" not in inner
