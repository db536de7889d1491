"""The commands that a wheel installs. They stand for the programs inside the package."""

import os
import signal
import sys

from ._native import program_path


def _become(name: str) -> None:
    # Python ignores these, and a program would inherit that.
    for number in (signal.SIGPIPE, signal.SIGXFSZ):
        signal.signal(number, signal.SIG_DFL)
    os.execv(program_path(name), [name, *sys.argv[1:]])


def daemon() -> None:
    _become("ttgrid")


def submit() -> None:
    _become("ttgrid-submit")


def run() -> None:
    _become("ttgrid-run")
