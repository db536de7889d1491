"""A program that fails under the real ttnn is replayed without it."""

import json
import shutil
import subprocess

import pytest
from generic import COPY, source

COPY_ONCE = """
import sys, generic, ttnn
generic.copy(ttnn.open_device(device_id=0), sys.argv[1])
"""
# Hangs only if the first tile holds values.
READS_ITS_INPUT = """
noc_async_read(from.get_noc_addr(0), buffer, 2048);
noc_async_read_barrier();
uint32_t bits = 0;
for (uint32_t i = 0; i < 512; i++)
    bits |= ((volatile uint32_t *)buffer)[i];
if (bits != 0)
    cb_wait_front(0, TILES_TO_WAIT_FOR);
"""


def replay(launcher, job):
    command = [launcher.build / "ttgrid-submit", "run", job, "--json"]
    done = subprocess.run(command, env=launcher.environment, capture_output=True, text=True, timeout=300, check=False)
    assert done.returncode == 1, done.stderr
    return json.loads(done.stdout)["findings"]


@pytest.mark.parametrize(
    "old, new, culprit, code",
    [
        ("// start", READS_ITS_INPUT, "cb_wait_front", "cb-starved"),
        ("to.get_noc_addr(tile)", "to.get_noc_addr(tile + 1)", "noc_async_write(", "buffer-overrun"),
    ],
    ids=["hang that depends on the data", "overrun"],
)
def test_a_saved_job_fails_in_the_same_way_when_moved_and_without_its_sources(launcher, old, new, culprit, code):
    sources = launcher.folder / "sources"
    sources.mkdir()
    source(sources, "count.h", "#define TILES_TO_WAIT_FOR 1\n")
    kernel = source(sources, "faulty.cpp", '#include "count.h"' + COPY.replace(old, new))
    (line,) = [number for number, text in enumerate(kernel.read_text().splitlines(), 1) if culprit in text]

    done = launcher.run("--save-failed", "failed", *launcher.script(COPY_ONCE), kernel)
    assert done.returncode == 1 and f"[{code}]" in done.stderr
    (saved,) = (launcher.folder / "failed").iterdir()
    assert saved.name in done.stderr

    shutil.rmtree(sources)
    moved = saved.rename(launcher.folder / "moved")
    (finding,) = [finding for finding in replay(launcher, moved / "job.json") if finding["code"] == code]
    assert finding["sites"][0]["file"].endswith("/faulty.cpp") and finding["sites"][0]["line"] == line


def test_a_program_that_passes_is_not_saved(launcher):
    done = launcher.run(
        "--save-failed", "failed", *launcher.script(COPY_ONCE), source(launcher.folder, "copy.cpp", COPY)
    )
    assert done.returncode == 0, done.stderr
    assert not list(launcher.folder.glob("failed/*"))
