"""A saved job is the run as it was, and a result that can be saved costs no more than it must."""

import gc
import io
import itertools
import json
import os
import pickle
import subprocess
import tracemalloc

import numpy as np
import pytest
from kernels import COPY, ONE_CORE, copy, copy_program, from_text, program_of, run_body, tiled

import ttgrid
from ttgrid._native import program_path

WEIGHT_BYTES = 1024 * 1088


@pytest.fixture
def values(rng):
    return rng.integers(0, 100, (64, 96))


@pytest.fixture
def weights(device):
    return tiled(device, np.ones((1024, 1024), np.float32), ttgrid.bfloat8_b)


@pytest.fixture
def traced():
    tracemalloc.start()
    yield
    tracemalloc.stop()


def saved_input(result, name):
    return np.load(io.BytesIO(result.job().files[f"{name}.npy"]))


def saved_kernel_files(result):
    return {os.path.basename(name): text.decode() for name, text in result.job().files.items() if "/" in name}


def run_file(device, path, **arguments):
    kernel = ttgrid.KernelDescriptor(path, core_ranges=ONE_CORE, config=ttgrid.ReaderConfigDescriptor(), **arguments)
    ttgrid.generic_op([tiled(device, np.ones(1))], program_of(kernel))


def test_a_saved_program_replays_without_its_sources(device, values, tmp_path):
    """The tensors lie apart and out of order, so the job has to bring back their addresses."""
    others = [tiled(device, values, memory_config=each) for each in (None, ttgrid.L1_MEMORY_CONFIG)]
    target = ttgrid.allocate_tensor_on_device((64, 96), device=device, memory_config=ttgrid.L1_MEMORY_CONFIG)
    source = tiled(device, values)
    others[0].deallocate()
    files = {"src/copy.c": '#include "../common/body.h"', "common/body.h": "#include <copy.h>", "inc/copy.h": COPY}
    for name, text in files.items():
        (tmp_path / name).parent.mkdir()
        (tmp_path / name).write_text(text)
    program = copy_program(source, target)
    kernel = program.kernels[0]
    kernel.kernel_source, kernel.source_type = tmp_path / "src/copy.c", kernel.SourceType.FILE_PATH
    kernel.include_paths = [tmp_path / "inc"]
    ttgrid.generic_op([source, target], program)

    job = device.last_result.save_job(tmp_path / "saved job")
    for name in files:
        (tmp_path / name).unlink()
    path = f"{program_path('ttgrid-submit').parent}:{os.environ['PATH']}"
    subprocess.run([job.parent / "replay.sh"], env=os.environ | {"PATH": path}, check=True, timeout=120)
    assert '"accessor"' in job.read_text()
    np.testing.assert_array_equal(np.load(job.parent / "output.npy"), values)


def test_a_saved_fault_is_the_same_fault(device):
    with pytest.raises(ttgrid.Fault) as first:
        run_body(device, "cb_wait_front(0, 1);")
    with pytest.raises(ttgrid.Fault) as again:
        first.value.result.job().run()
    assert again.value.findings[0].message == first.value.findings[0].message
    assert "reader.c:4: error: " in str(again.value)


def test_a_saved_operation_starts_from_the_input_that_it_overwrote(device, rng):
    config = ttgrid.create_sharded_memory_config((64, 64), device.core_grid, ttgrid.ShardStrategy.BLOCK)
    x = tiled(device, rng.normal(size=(64, 64)), memory_config=config)
    weight = tiled(device, rng.normal(size=64), pad_value=np.nan)
    out = ttgrid.layer_norm(
        x, weight=weight, program_config=ttgrid.LayerNormShardedMultiCoreProgramConfig(inplace=True)
    )
    arrays, _ = pickle.loads(pickle.dumps(device.last_result.job())).run()
    assert list(arrays) == ["output.npy"]
    np.testing.assert_array_equal(arrays["output.npy"], out)


def test_kernels_and_headers_are_saved_as_they_ran(device, tmp_path):
    """No search of the source would find the header that a macro names, or leave out the one that is unused."""
    ran = {
        "k.c": '#include "ttgrid/dataflow.h"\n#include BODY\n#if 0\n#include "unused.h"\n#endif\n',
        "body.h": "void kernel_main(void) { ASSERT(0); }\n",
    }
    for name, text in (ran | {"unused.h": ""}).items():
        (tmp_path / name).write_text(text)
    with pytest.raises(ttgrid.Fault) as first:
        run_file(device, tmp_path / "k.c", defines={"BODY": '"body.h"'})
    (tmp_path / "body.h").write_text("void kernel_main(void) {}\n")
    (tmp_path / "k.c").unlink()
    assert saved_kernel_files(first.value.result) == ran
    with pytest.raises(ttgrid.Fault) as again:
        first.value.result.job().run()
    assert again.value.code == first.value.code


def test_a_kernel_that_does_not_compile_is_saved_with_its_headers(device, tmp_path):
    (tmp_path / "k.c").write_text('#include "body.h"\n')
    (tmp_path / "body.h").write_text("void kernel_main(void) { no_such_name; }\n")
    with pytest.raises(ttgrid.Fault, match="no_such_name"):
        run_file(device, tmp_path / "k.c")
    with pytest.raises(ttgrid.Fault, match="no_such_name"):
        device.last_result.job().run()


def test_a_dry_run_is_saved_with_its_headers(device, tmp_path):
    (tmp_path / "k.c").write_text('#include "ttgrid/dataflow.h"\n#include "body.h"\n')
    (tmp_path / "body.h").write_text("void kernel_main(void) {}\n")
    with device.using(dry_run=True):
        run_file(device, tmp_path / "k.c")
    assert device.last_result.job().using(dry_run=False).run()[1].ok


def test_a_header_beside_an_empty_include_folder_is_found_again(device, tmp_path):
    for folder in ("src", "lib/include"):
        (tmp_path / folder).mkdir(parents=True)
    (tmp_path / "src/k.c").write_text('#include "ttgrid/dataflow.h"\n#include <../body.h>\n')
    (tmp_path / "lib/body.h").write_text("void kernel_main(void) {}\n")
    run_file(device, tmp_path / "src/k.c", include_paths=[tmp_path / "lib/include"])
    assert device.last_result.job().run()[1].ok


def test_a_header_that_is_edited_during_the_run_is_not_passed_off_as_the_one_that_ran(device, tmp_path, monkeypatch):
    header = tmp_path / "body.h"
    header.write_text('#include "api/debug/dprint.h"\nvoid kernel_main() { DPRINT << 1 << ENDL(); }\n')
    (tmp_path / "k.cpp").write_text('#include "body.h"\n')
    editor = type("Editor", (), {"write": lambda _self, _printed: header.write_text("")})
    with monkeypatch.context() as patch:
        patch.setattr("sys.stdout", editor())
        run_file(device, tmp_path / "k.cpp")
    with pytest.raises(ttgrid.InputError, match=r"body\.h was edited during the run"):
        device.last_result.job()


def test_the_release_is_a_key_of_the_job(device):
    with device.using(release="0.81"):
        run_body(device, "")
    job = device.last_result.job()
    assert json.loads(job.files["job.json"])["release"] == "0.81"
    assert "release" not in job.options
    assert job.run()[1].ok


def test_a_run_that_leaves_its_output_unwritten_replays_as_it_ran(device):
    nothing = program_of(from_text('#include "ttgrid/dataflow.h"\nvoid kernel_main(void) {}'))
    ttgrid.generic_op([ttgrid.allocate_tensor_on_device((32, 32), device=device)], nothing)
    assert device.last_result.job().run()[0] == {}


def test_inputs_of_every_kind_are_saved_after_their_device_has_closed(rng):
    shard = ttgrid.ShardSpec(ttgrid.CoreRangeSet([ttgrid.CoreRange((0, 0), (1, 0))]), (128, 32))
    sharded = ttgrid.MemoryConfig(ttgrid.TensorMemoryLayout.BLOCK_SHARDED, ttgrid.BufferType.L1, shard)
    places = [((), None), ((0, 3), None), ((2, 33, 50), None), ((2, 33, 50), sharded)]
    with ttgrid.open_device(grid=(2, 1)) as device:
        tensors = []
        for dtype, layout, (shape, config) in itertools.product(ttgrid.DataType, ttgrid.Layout, places):
            if layout is ttgrid.TILE_LAYOUT or not dtype.is_block_float:
                scale = {ttgrid.uint32: 2**24, ttgrid.int32: -1}.get(dtype, 1)
                array = np.floor(rng.uniform(0, 256, shape)) * scale - 128 * (dtype is ttgrid.int8)
                tensors.append(ttgrid.from_numpy(array, dtype, layout=layout, device=device, memory_config=config))
        wanted = [ttgrid.to_numpy(tensor) for tensor in tensors]
        with device.using(dry_run=True):
            ttgrid.generic_op(tensors, ttgrid.ProgramDescriptor())
    files = device.last_result.job().files
    for index, want in enumerate(wanted):
        if want.size:
            np.testing.assert_array_equal(np.load(io.BytesIO(files[f"tensor_{index}.npy"])), want, strict=True)


@pytest.mark.parametrize("memory", [ttgrid.DRAM_MEMORY_CONFIG, ttgrid.L1_MEMORY_CONFIG])
@pytest.mark.parametrize("named", [True, False])
def test_an_input_is_saved_as_it_was_before_a_later_program_overwrote_it(device, values, memory, named):
    x, results = tiled(device, values, memory_config=memory), []
    for step in (1, 2):
        ttgrid.sum(x)
        results.append(device.last_result)
        source = tiled(device, values + step)
        ttgrid.generic_op([source, x] if named else [source], copy_program(source, x))
    for step, result in enumerate(results):
        np.testing.assert_array_equal(saved_input(result, "a"), values + step)


def test_an_input_that_was_overwritten_unannounced_is_not_saved_with_the_wrong_values(device, values):
    x, source = tiled(device, values), tiled(device, values + 1)
    ttgrid.sum(x)
    result, program = device.last_result, copy_program(source, x)
    kernel = program.kernels[0]
    kernel.kernel_source = COPY.replace("get_arg_val(1)", "~get_arg_val(1)")
    for _, args in kernel.runtime_args:
        args[1] = ~args[1]
    ttgrid.generic_op([source], program)
    with pytest.raises(ttgrid.InputError, match="io_tensors"):
        result.job()


def test_a_kept_result_takes_no_device_memory(device, values):
    free = device.l1_free()
    ttgrid.sum(tiled(device, values, memory_config=ttgrid.L1_MEMORY_CONFIG), memory_config=ttgrid.DRAM_MEMORY_CONFIG)
    assert device.l1_free() == free
    tiled(device, values + 1, memory_config=ttgrid.L1_MEMORY_CONFIG)
    np.testing.assert_array_equal(saved_input(device.last_result, "a"), values)


def test_a_kept_result_keeps_no_daemon(values):
    device = ttgrid.open_device(grid=(1, 1))
    ttgrid.sum(tiled(device, values))
    result, daemon = device.last_result, device.status()["pid"]
    del device
    gc.collect()
    with pytest.raises(ProcessLookupError):
        os.kill(daemon, 0)
    np.testing.assert_array_equal(saved_input(result, "a"), values)


def test_operations_copy_an_input_only_when_it_is_freed(device, weights, traced):
    results = []
    for _ in range(3):
        ttgrid.sum(weights, 0)
        results.append(device.last_result)
    assert tracemalloc.get_traced_memory()[1] < WEIGHT_BYTES / 4
    weights.deallocate()
    assert WEIGHT_BYTES < tracemalloc.get_traced_memory()[1] < WEIGHT_BYTES * 1.25
    assert (saved_input(results[0], "a") == 1).all()


def test_a_chain_of_operations_copies_nothing(device, weights, traced):
    with device.using(skip_math=True):
        x = weights
        for _ in range(3):
            x = ttgrid.rms_norm(x)
    assert tracemalloc.get_traced_memory()[1] < WEIGHT_BYTES / 4


def test_programs_share_one_copy_of_an_input_that_they_leave_alone(device, weights, traced):
    source, results = tiled(device, np.ones(1)), []
    for _ in range(3):
        target = copy(source)
        ttgrid.generic_op([weights, source, target], copy_program(source, target))
        results.append(device.last_result)
    assert tracemalloc.get_traced_memory()[1] < WEIGHT_BYTES * 1.25


def test_each_run_of_a_kernel_that_stores_to_a_shard_is_saved_with_its_own_input(device):
    config = ttgrid.create_sharded_memory_config((1, 4), ttgrid.CoreGrid(x=1, y=1), ttgrid.ShardStrategy.HEIGHT)
    counter, results = ttgrid.from_numpy([[0, 0, 0, 0]], device=device, memory_config=config), []
    text = '#include "ttgrid/dataflow.h"\nvoid kernel_main(void) { ++*(int *)(uintptr_t)get_common_arg_val(0); }'
    for _ in range(3):
        ttgrid.generic_op([counter], program_of(from_text(text, common_runtime_args=[counter.buffer_address()])))
        results.append(device.last_result)
    assert [saved_input(result, "tensor_0")[0, 0] for result in results] == [0, 1, 2]


def test_a_loaded_job_returns_what_it_saved_and_nothing_else(tmp_path):
    (tmp_path / "out").mkdir()
    for name in ("in.npy", "out/b.npy"):
        np.save(tmp_path / name, np.full(3, len(name), np.float32))
    (tmp_path / "trace.json").write_text("of an earlier run")
    tensors = {"a": {"file": "in.npy", "save": "./a.npy"}, "b": {"file": "in.npy", "save": "out\\b.npy"}}
    (tmp_path / "job.json").write_text(json.dumps({"version": 1, "tensors": tensors, "steps": []}))
    arrays, result = ttgrid.Job.load(tmp_path / "job.json", device_grid=(1, 1)).run()
    assert {name: array.tolist() for name, array in arrays.items()} == {"a.npy": [6] * 3, "out/b.npy": [6] * 3}
    assert not result.trace


@pytest.mark.parametrize("shape", [(5,), (3, 5), (1, 32, 5)])
@pytest.mark.parametrize("pad", [None, np.nan])
def test_what_a_kernel_left_in_the_padding_is_replayed(device, shape, pad):
    whole = np.arange(1024).reshape(32, 32) % 251
    source, small = tiled(device, whole), tiled(device, np.zeros(shape), pad_value=pad)
    ttgrid.generic_op([source, small], copy_program(source, small))
    assert saved_input(device.last_result, "tensor_1").shape == shape
    target = ttgrid.allocate_tensor_on_device((32, 32), device=device)
    ttgrid.generic_op([small, target], copy_program(small, target))
    np.testing.assert_array_equal(device.last_result.job().run()[0]["output.npy"], whole)


@pytest.mark.parametrize("dtype", [ttgrid.bfloat16, ttgrid.bfloat8_b])
@pytest.mark.parametrize("pad", [np.nan, -np.inf, 1000.1])
def test_a_padding_value_is_saved_as_such(device, dtype, pad):
    with device.using(dry_run=True):
        ttgrid.generic_op([tiled(device, np.ones((3, 5)), dtype, pad_value=pad)], ttgrid.ProgramDescriptor())
    assert "pad" in json.loads(device.last_result.job().files["job.json"])["tensors"]["tensor_0"]
