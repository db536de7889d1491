import random
import subprocess

import pytest

SHOW = "import os; print(os.environ['TTGRID_RUN_TREE'])"


@pytest.mark.parametrize(
    "command",
    [
        ["../venv/bin/python", "show.py"],
        ["../venv/bin/python3", "-m", "show"],
        ["../venv/bin/tool"],
        ["../long-tool"],
        ["env", "A=1", "../venv/bin/python", "show.py"],
        ["env", "PATH=../venv/bin:/usr/bin", "./show.py"],
        ["timeout", "60", "../venv/bin/tool"],
        ["sh", "-c", "true && ../venv/bin/python show.py"],
        ["sh", "activates.sh"],
        ["./activates.sh"],
    ],
    ids=" ".join,
)
def test_the_tree_is_that_of_the_commands_python_and_not_that_on_the_path(bare_shell, command):
    shell = bare_shell
    tree = shell.wheel(shell.venv("venv"))
    shell.wheel(shell.venv("other"))
    python = shell.home / "venv/bin/python"
    shell.write("work/show.py", f"#!/usr/bin/env python3\n{SHOW}")
    shell.write("venv/bin/tool", f"#!{python}\n{SHOW}")
    shell.write("long-tool", f"#!/bin/sh\n'''exec' \"{python}\" \"$0\" \"$@\"\n' '''\n{SHOW}")
    shell.write("work/activates.sh", "#!/bin/sh\n# not ../other/bin/python\n. ../venv/bin/activate\npython show.py")
    done = shell.run(*command, env={"PATH": f"{shell.home}/other/bin:/usr/bin:/bin"})
    assert (done.stdout, done.stderr) == (f"{tree}\n", "")


def test_a_command_that_names_no_python_gets_the_usual_ones(bare_shell):
    shell = bare_shell
    local, active = shell.wheel(shell.venv("work/.venv")), shell.wheel(shell.venv("active"))
    assert shell.variables()["TTGRID_RUN_TREE"] == str(local)
    assert shell.variables(env={"VIRTUAL_ENV": shell.home / "active"})["TTGRID_RUN_TREE"] == str(active)
    assert shell.variables(env={"PATH": f"{shell.home}/active/bin:/usr/bin"})["TTGRID_RUN_TREE"] == str(active)


def test_a_python_without_ttnn_is_named(bare_shell):
    bare_shell.venv("venv")
    bare_shell.wheel(bare_shell.venv("work/.venv"))
    (bare_shell.folder / "ttnn").mkdir()
    assert "venv/bin/python has no package ttnn" in bare_shell.refusal("../venv/bin/python")


def test_a_checkout_is_found_from_its_package_and_has_no_record(bare_shell):
    shell = bare_shell
    tree = shell.checkout("my tt-metal")
    shell.write("my tt-metal/ttnn/ttnn/__init__.py")
    shell.venv("work/.venv")
    variables = shell.variables(env={"PYTHONPATH": tree / "ttnn"})
    assert (variables["TTGRID_RUN_TREE"], variables["TTGRID_RUN_RELEASE"]) == (str(tree), "0.81")
    assert "TTGRID_RUN_RECORD" not in variables


def test_the_option_comes_before_the_variables(bare_shell):
    shell = bare_shell
    named, root, home = shell.wheel("a"), shell.checkout("b"), shell.checkout("c")
    both = {"TT_METAL_RUNTIME_ROOT": root, "TT_METAL_HOME": home}
    for folder in (named, "../a"):
        variables = shell.variables("--tt-metal", folder, env=both)
        assert variables["TTGRID_RUN_TREE"] == variables["TT_METAL_HOME"] == str(named)
        assert variables["TTGRID_RUN_RECORD"] == str(shell.home / "a/ttnn-0.81.1.dist-info/RECORD")
    assert shell.variables(env=both)["TTGRID_RUN_TREE"] == str(root)
    assert shell.variables(env=both | {"TT_METAL_RUNTIME_ROOT": ""})["TTGRID_RUN_TREE"] == str(home)
    assert '$TT_METAL_HOME: "/usr" is not a tt-metal tree' in shell.refusal(env={"TT_METAL_HOME": "/usr"})


@pytest.mark.parametrize(
    ("release", "headers", "status", "message"),
    [
        ("0.77.0", "0.77", 0, ""),
        ("0.81.1", "0.81", 0, ""),
        ("0.79.0", "0.77", 0, "trying ttnn 0.79.0"),
        ("0.100.0rc1", "0.81", 0, "trying ttnn 0.100.0rc1"),
        ("1.0.0", "unknown", 0, "trying ttnn 1.0.0"),
        ("0.76.0", "0.76", 2, "ttnn 0.76.0, which is too old"),
        (None, "0.77", 0, ""),
        (None, "0.76", 2, "ttnn 0.76, which is too old"),
        (None, "unknown", 2, "the headers of no release"),
    ],
)
def test_releases(bare_shell, release, headers, status, message):
    tree = bare_shell.wheel("packages", release, headers) if release else bare_shell.checkout("tree", headers)
    done = bare_shell.run("--tt-metal", tree, "true")
    assert done.returncode == status
    assert message in done.stderr if message else done.stderr == ""


def test_a_later_checkout_is_known_by_its_tag(bare_shell):
    tree = bare_shell.checkout("tree")
    git = ["git", "-C", tree, "-c", "user.name=t", "-c", "user.email=t@example.org"]
    for step in ("init -q", "commit -q --allow-empty -m first", "tag v0.83.0-dev1"):
        subprocess.run([*git, *step.split()], check=True, env={"PATH": "/usr/bin:/bin"})
    assert "trying ttnn 0.83.0-dev1" in bare_shell.run("--tt-metal", tree, "true").stderr


def test_a_tree_without_the_chips_descriptor_is_refused(shell):
    (shell.home / "packages/ttnn/tt_metal/soc_descriptors/blackhole_140_arch.yaml").unlink()
    assert "has no tt_metal/soc_descriptors/blackhole_140_arch.yaml" in shell.refusal("--arch", "blackhole")


def test_no_script_upsets_the_search(bare_shell):
    chance = random.Random(1)
    pieces = ["./a.sh", "#!", "python9", "PATH=", "PYTHONX=y", "activate", "/", " ", "\n", "'", "#", "\0", "x" * 5000]
    for _ in range(40):
        text = "".join(chance.choices(pieces, k=chance.randrange(200)))
        bare_shell.write("work/a.sh", f"#!/bin/sh\n{text}")
        done = bare_shell.run("./a.sh", text.replace("\0", "")[:100_000], env={"PATH": "/nowhere"})
        assert done.returncode == 2 and "no Python was found" in done.stderr
