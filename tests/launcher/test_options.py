import subprocess
import time
from pathlib import Path

import pytest

SOURCES = Path(__file__).parents[2]


def test_options_end_at_the_command(shell):
    assert shell.run("--check", "echo", "--help", "--arch", "x").stdout == "--help --arch x\n"
    assert shell.run("--check", "false").returncode == 1
    assert shell.run("--", "echo", "a b", "").stdout == "a b \n"


def test_only_typed_options_reach_the_command(shell):
    typed = "--no-check --math FAST --suppress l1-race --suppress cb-starved:k.cpp --debug-core 1,2 --trace t.json"
    variables = shell.variables(*typed.split(), env={"TTGRID_RUN_OPTION_shuffle": "1"})
    assert {name.split("OPTION_")[1]: value for name, value in variables.items() if "OPTION_" in name} == {
        "arch": "wormhole",
        "check": "false",
        "math": "fast",
        "suppress": "l1-race,cb-starved:k.cpp",
        "debug_core": "1,2",
        "trace": "true",
    }


@pytest.mark.parametrize(
    ("options", "message"),
    [
        ("--ops-csv absent/ops.csv", "--ops-csv"),
        ("--ops-csv test.py env test.py", "an argument of the command"),
        ("--chek", "did you mean"),
        ("--arch grayskull", "--arch"),
        ("--device-grid 9x8", "does not fit Wormhole"),
        ("--debug-core 20,0", "--debug-core"),
        ("--suppress l1-rase", "l1-race"),
        ("--socket absent", "cannot reach a daemon"),
        ("--report absent/r.html", "--report"),
        ("--save-failed test.py", "--save-failed"),
        ("--trace test.py env test.py", "an argument of the command"),
    ],
)
def test_a_bad_option_is_refused_before_the_command_runs(shell, options, message):
    shell.write("work/test.py")
    assert message in shell.refusal(*options.split())


def test_a_command_that_cannot_run(shell):
    shell.write("work/x.py").chmod(0o644)
    assert shell.run().returncode == 2
    assert shell.run("./x.py").returncode == 126
    done = shell.run("x.py")
    assert done.returncode == 127 and 'put "python" before it' in done.stderr


def test_a_running_daemon_decides_the_chip(shell):
    socket = shell.folder / "socket"
    words = [shell.build / "ttgrid", "--socket", socket, "--arch", "blackhole", "--grid", "2x1"]
    with subprocess.Popen(words, env=shell.environment) as daemon:
        try:
            while not socket.exists() and daemon.poll() is None:
                time.sleep(0.02)
            variables = shell.variables("--socket", "socket")
            assert "emulates blackhole" in shell.refusal("--socket", socket, "--arch", "wormhole")
        finally:
            daemon.terminate()
    assert variables["TTGRID_RUN_OPTION_socket"] == str(socket)
    assert (variables["ARCH_NAME"], variables["TT_METAL_CORE_GRID_OVERRIDE_TODEPRECATE"]) == ("blackhole", "1,0")


def test_the_tools_of_a_card_are_turned_off(shell):
    card = {
        "TT_METAL_WATCHER": "1",
        "TT_METAL_WATCHER_APPEND": "1",
        "TT_METAL_DPRINT_FILE": "f",
        "TT_VISIBLE_DEVICES": "1",
    }
    assert not set(card) & set(shell.variables(env=card))
    assert shell.run("true", env=card).stderr.count("is ignored") == 1


def test_the_manual_has_every_option(shell):
    offered = set(shell.run("__complete").stdout.split()) - {"--help", "--version"}
    manual = (SOURCES / "docs/ttgrid-run.md").read_text()
    assert "--tt-metal" in offered
    assert [option for option in offered if f"`{option}" not in manual and not option.startswith("--no-")] == []


@pytest.mark.parametrize(
    ("typed", "offered"),
    [
        ("--ar", "--arch"),
        ("--arch b", "blackhole"),
        ("--suppress cb-st", "cb-starved"),
        ("--check mktem", "mktemp"),
        ("env --ar", ""),
    ],
)
def test_completion(shell, typed, offered):
    script = f"""source "$0"; COMP_WORDS=("$1" {typed}); COMP_CWORD=$((${{#COMP_WORDS[@]}} - 1))
                 _ttgrid_run; echo "$COMPREPLY" """
    words = ["bash", "-c", script, SOURCES / "completion/ttgrid-run.bash", shell.build / "ttgrid-run"]
    assert subprocess.check_output(words, text=True, env=shell.environment) == f"{offered}\n"
