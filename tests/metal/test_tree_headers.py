"""Kernels take the tree's own headers, in jobs too."""

import json
import shutil
import subprocess
from pathlib import Path

import numpy as np
import pytest
import ttnn
from test_launcher import ONE_KERNEL, linked_copy

OBJECTS = Path(__file__).with_name("tree_objects.cpp")


def submit(launcher, *words, tree=None):
    command = [launcher.build / "ttgrid-submit", *words, "--arch", ttnn.get_arch_name().split("_")[0]]
    environment = launcher.environment | {"TT_METAL_HOME": str(tree or launcher.tree)}
    return subprocess.run(
        command, cwd=launcher.folder, env=environment, capture_output=True, text=True, check=False, timeout=300
    )


def run_objects(launcher, fault=0):
    rows = np.repeat(np.arange(1, 5, dtype=np.float32), 32 * 32).reshape(128, 32)
    np.save(launcher.folder / "source.npy", rows)
    np.save(launcher.folder / "shards.npy", -rows)
    core = [[0, 0]]
    shard = {"cores": [[0, 0, 1, 0]], "shape": [64, 32]}
    names = {"tensor::source": 0, "tensor::shards": 1, "dfb::buffer": 0, "scratch::words": 1, "sem::flag": 0}
    kernel = {
        "kernel_source": str(OBJECTS),
        "core_ranges": core,
        "config": {"type": "reader"},
        "compile_time_args": [{"accessor": "source"}, {"accessor": "shards"}, 12],
        "named_compile_time_args": names | {"fixed": 11, "rta::fault": 0, "rta::absent": 1},
        "common_runtime_args": [{"address": "source"}, {"address": "shards"}],
        "runtime_args": [{"core_ranges": core, "args": [fault]}],
    }
    page = {"data_format": "bfloat16", "page_size": 2048}
    cbs = [
        {"total_size": 2048, "core_ranges": core, "format_descriptors": [page | {"buffer_index": i}]} for i in (0, 1)
    ]
    job = {
        "version": 1,
        "tensors": {
            "source": {"file": "source.npy"},
            "shards": {"file": "shards.npy", "mem": "HEIGHT_SHARDED", "shard": shard},
        },
        "steps": [{"program": {"kernels": [kernel], "cbs": cbs, "semaphores": [{"core_ranges": core}]}}],
    }
    (launcher.folder / "job.json").write_text(json.dumps(job))
    return submit(launcher, "run", "job.json", "--device-grid", "2x1")


def test_a_job_has_the_trees_bindings_and_the_hosts_first_free_address(launcher, device):
    first = ttnn._ttnn.reports.get_device_info(device).address_at_first_l1_cb_buffer
    done = run_objects(launcher)
    assert done.returncode == 0 and "warning" not in done.stderr, done.stderr
    assert f"first {first} values 4080 c080 words 1024 constants 11 12\n" in done.stdout


@pytest.mark.parametrize(
    ("culprit", "code", "says"),
    [
        ("source, buffer, page, {.page_id = 4}", "buffer-overrun", "reads page 4 of tensor source"),
        ("shards, buffer, page, {.page_id = 4}", "buffer-overrun", "past the last of the sharded tensor"),
        ("halved, buffer", "arg-mismatch", "1024"),
        (".offset_bytes = 1024", "buffer-overrun", "CB 0"),
        ("CircularBuffer(dfb::buffer)", "cb-starved", "CB 0"),
        ("flag.down(3)", "sem-stuck", "semaphore 0"),
        ("args::absent", "arg-mismatch", "argument 1"),
    ],
)
def test_a_fault_behind_the_trees_objects_names_the_kernels_line(launcher, culprit, code, says):
    (line,) = [number for number, text in enumerate(OBJECTS.read_text().splitlines(), 1) if culprit in text]
    done = run_objects(launcher, line)
    finding = next((text for text in done.stderr.splitlines() if text.endswith(f"[{code}]")), "")
    assert finding.startswith(f"{OBJECTS}:{line}: ") and says in finding, done.stderr


@pytest.mark.parametrize("step", ["1_add", "2_cores", "3_objects", "4_multicast"])
def test_the_tutorial_runs_on_the_trees_headers(launcher, step):
    shutil.copytree(Path(__file__).parents[2] / "examples/tutorial", launcher.folder / "tutorial")
    done = submit(launcher, "run", f"tutorial/{step}/job.json")
    assert done.returncode == 0, done.stderr


COUNTS_AS_THE_JOB = """#include "api/dataflow/dataflow_api.h"
#include "api/debug/dprint.h"
void kernel_main() {
    constexpr auto absent = TensorAccessorArgs<0>();
    constexpr auto rows = TensorAccessorArgs<2>();
    const auto tensor = TensorAccessor(rows, get_common_arg_val<uint32_t>(0));
    DPRINT("{} {} {} {} {}\\n", get_compile_time_arg_val(1), get_compile_time_arg_val(3),
           tensor.get_aligned_page_size(), absent.next_compile_time_args_offset(),
           rows.next_compile_time_args_offset());
}
"""


def test_an_interleaved_accessor_of_a_job_is_one_word_with_a_tree_too(launcher):
    (launcher.folder / "k.cpp").write_text(COUNTS_AS_THE_JOB)
    kernel = {
        "kernel_source": "k.cpp",
        "core_ranges": [[0, 0]],
        "config": {"type": "reader"},
        "compile_time_args": [{"accessor": None}, 7, {"accessor": "rows"}, 9],
        "common_runtime_args": [{"address": "rows"}],
    }
    tensors = {"rows": {"shape": [2, 64], "layout": "ROW_MAJOR"}}
    job = {"version": 1, "tensors": tensors, "steps": [{"program": {"kernels": [kernel]}}]}
    (launcher.folder / "job.json").write_text(json.dumps(job))
    done = submit(launcher, "run", "job.json", "--device-grid", "1x1")
    assert "7 9 128 1 3\n" in done.stdout, done.stderr


def test_a_missing_include_fails_as_on_a_card(launcher):
    (launcher.folder / "k.cpp").write_text("void kernel_main() { Noc noc; }")
    done = submit(launcher, "compile", "k.cpp", "--as", "reader")
    assert done.returncode == 1 and "k.cpp:1:22: error" in done.stderr and "'Noc'" in done.stderr


def test_an_edit_in_a_checkout_takes_effect_or_gets_a_notice(launcher):
    tree = launcher.folder / "checkout"
    for folder in ("tt_metal", "runtime"):
        linked_copy(launcher.tree / folder, tree / folder)
    (tree / "ttnn").symlink_to(launcher.tree / "ttnn")
    headers = [tree / "tt_metal/hw/inc/api/dataflow" / name for name in ("noc.h", "dataflow_api.h")]
    git = [shutil.which("git"), "-C", tree, "-c", "user.name=test", "-c", "user.email=test@example.com"]
    for words in (["init", "-q"], ["add", *headers], ["commit", "-qm", "Start"]):
        subprocess.run([*git, *words], check=True)
    for header in headers:
        text = header.read_text()
        header.unlink()
        header.write_text(f"{text}\n#define EDITED_{header.stem} 77\n")
    (launcher.folder / "k.cpp").write_text(
        '#include "api/dataflow/noc.h"\nvoid kernel_main() { DPRINT("edited {}\\n", EDITED_noc); }'
    )
    words = launcher.script(ONE_KERNEL + "launch(ttnn.open_device(device_id=0), 'k.cpp')")
    done = launcher.run("--tt-metal", tree, *words)
    assert "edited 77" in done.stdout, done.stderr
    assert f"the edit to {headers[1]} has no effect" in done.stderr
    assert str(headers[0]) not in done.stderr
