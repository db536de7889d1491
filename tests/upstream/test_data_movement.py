"""Operations that only move values, so every result is exact. Sizes are chosen to leave rows unaligned."""

from collections.abc import Callable, Mapping, Sequence
from typing import Any

import numpy as np
import pytest
from job import COMPUTE, READER, TILE, WRITER, Job, Json, accessor, address, grid, noc, sharded, two_bf16

TWO_CORES = grid(2, 1)
ROWS: Json = {"layout": "ROW_MAJOR"}
Named = Mapping[str, Any]


def round_up(size: int, unit: int = 32) -> int:
    return -(-size // unit) * unit


def add(
    job: Job,
    source: str,
    config: Json,
    tensors: Mapping[str, str],
    fixed: Named,
    runtime: Callable[[int], Named],
    varargs: Callable[[int], Sequence[int]] = lambda core: (),
    **more: Any,
) -> None:
    """A kernel on two cores that names its arguments in the newest release, and takes them in this order in February's:
    the fixed ones and then accessors; addresses, then the runtime ones. "old:" or "new:" marks a name that one lacks.
    """

    def own(arguments: Named) -> Json:
        other = "old:" if job.newest else "new:"
        return {name.split(":")[-1]: value for name, value in arguments.items() if not name.startswith(other)}

    if job.newest:
        job.named_kernel(
            source,
            config,
            TWO_CORES,
            own(fixed),
            lambda x, y: own(runtime(x)),
            tensors,
            lambda x, y: varargs(x),
            **more,
        )
        return
    addresses = [address(tensor) for tensor in tensors.values()]
    words = [*own(fixed).values(), *map(accessor, tensors.values())]
    job.kernel(
        source, config, TWO_CORES, words, lambda x, y: [*addresses, *own(runtime(x)).values(), *varargs(x)], **more
    )


def read_pages(job: Job, tensor: str, each: int) -> None:
    job.sources = "eltwise/unary/device/kernels/dataflow"
    source = "reader_unary_interleaved_start_id"
    job.kernel(source, READER, TWO_CORES, [accessor(tensor)], lambda x, y: [address(tensor), each, x * each])


def write_pages(job: Job, cb: int, each: int) -> None:
    job.sources = "eltwise/unary/device/kernels/dataflow"
    source = "writer_unary_interleaved_start_id"
    job.kernel(source, WRITER, TWO_CORES, [cb, accessor("y")], lambda x, y: [address("y"), each, x * each])


def write_rows(job: Job, row_bytes: int, each: int) -> None:
    job.sources = "../kernel/dataflow" if job.newest else "../deprecated/tt_dnn/kernels/dataflow"
    source, fixed = "writer_unary_stick_layout_interleaved_start_id", [0, row_bytes, accessor("y")]
    job.kernel(source, WRITER, TWO_CORES, fixed, lambda x, y: [address("y"), row_bytes, each, x * each])


def assert_result(job: Job, want: Any, *options: str) -> None:
    np.testing.assert_array_equal(job.run(*options)["y"], want)


@pytest.mark.thorough
def test_transpose_last_two_axes(job: Job) -> None:
    values = job.input("x", 2, 50, 70)
    job.output("y", 2, 70, 50)
    job.buffers(TWO_CORES, in0=(0, 2), out=(16, 2))
    job.sources = "data_movement/transpose/device/kernels"
    shape = {"start_ht": 0, "start_wt": 0, "Ht": 2, "Wt": 3, "HtWt": 6}
    reader = "dataflow/reader_unary_transpose_wh_interleaved_start_id"
    add(job, reader, READER, {"src": "x"}, {}, lambda core: {"num_tiles": 6, "start_id": 6 * core} | shape)
    job.kernel("compute/transpose_wh", COMPUTE, TWO_CORES, [], lambda x, y: [6])
    write_pages(job, 16, 6)
    assert_result(job, values.swapaxes(1, 2))


@pytest.mark.thorough
def test_transpose_channels_and_rows_on_blackhole(job: Job) -> None:
    """Half of a tile's row is too short for Blackhole's DRAM, so every other one goes through a scratch page."""
    values = job.input("x", 2, TILE, TILE, TILE)
    job.output("y", *values.shape)
    job.buffers(TWO_CORES, in0=(0, 2))
    job.buffer(TWO_CORES, {"scratch": 1}, 1, page_size=64)
    job.sources = "data_movement/transpose/device/kernels/dataflow"
    batch = TILE * 2048

    def share(core: int) -> Named:
        sizes = {"WT": 1, "H": TILE, "CT": 1, "HW_bytes": 2048, "CHW_bytes": batch}
        start = {"start_id": TILE * core, "num_tiles": TILE, "batch_addr": batch * core}
        return sizes | start | dict.fromkeys(("h", "htWT", "ct", "ctoffs", "wt"), 0)

    reader = "reader_unary_transpose_hc_interleaved_partitioned"
    fixed = {"subtile_line_bytes": 32, "float32_dtype": 0, "alignment": 64}
    add(job, reader, READER, {"src": "x"}, fixed, share, defines={"MISALIGNED": 1} if job.newest else {})
    write_pages(job, 0, TILE)
    assert_result(job, values.swapaxes(1, 2), "--arch=blackhole")


def test_concat(job: Job) -> None:
    a, b = job.input("a", 6, 32, **ROWS), job.input("b", 6, 21, mem="L1", **ROWS)
    job.output("y", 6, 53, **ROWS)
    job.buffer(TWO_CORES, {"in": 0}, 2, page_size=128)
    job.sources = "data_movement/concat/device/kernels/dataflow"
    reader, defines, sizes = "reader_concat_stick_layout_interleaved_start_id", {"WIDTH_CONCAT": 1}, [64, 42]
    accessors, addresses = [accessor("a"), accessor("b")], [address("a"), address("b")]
    if job.newest:
        names = {"rta::num_pages": 0, "rta::start_tensor": 1, "rta::start_tensor_id": 2, **job.bindings}
        names |= {"tensor::inputs[0]": 0, "tensor::inputs[1]": 1}
        more = {"named_compile_time_args": names, "common_runtime_args": addresses, "defines": defines}
        job.kernel(reader, READER, TWO_CORES, accessors + sizes, lambda x, y: [3, 0, 0, 1, 1, 3 * x, 3 * x], **more)
    else:
        fixed = [0, 2, *sizes, *accessors]
        job.kernel(
            reader, READER, TWO_CORES, fixed, lambda x, y: [3, 0, 0, *addresses, 1, 1, 3 * x, 3 * x], defines=defines
        )
    write_rows(job, 106, 3)
    assert_result(job, np.hstack([a, b]))


def test_slice(job: Job) -> None:
    """February's reader counts in its own runtime arguments, and both move each row down in place."""
    values = job.input("x", 2, 7, 90, **ROWS)
    job.output("y", 2, 4, 25, **ROWS)
    job.buffer(TWO_CORES, {"in": 0}, 4, page_size=64)
    job.buffer(TWO_CORES, {"counters": 1}, 1, page_size=16)
    job.bindings |= {"dfb::out": 0, "scratch::id_per_dim": 1}
    job.sources = "data_movement/slice/device/kernels/dataflow"
    skipped, misaligned = 64, 6
    batches = {"num_sticks_per_core": 4, "num_sticks_per_core_read": 2, "num_read_per_barrier": 2}
    whole_rows = {"new:chunk_size": 0, "new:num_chunks_per_stick": 1, "new:last_chunk_size": 0}

    def reads(core: int) -> Named:
        sizes = {"old:padded": 180, "unpadded_stick_size": 50, "stick_size_offset": 64, "num_dims": 2}
        start = {"misalignment": misaligned, "start_id": 7 * core + 1}
        return sizes | start | batches | whole_rows | {"new:src_offset_bytes": skipped}

    def writes(core: int) -> Named:
        return {"stick_size": 50, "stick_size_offset": 64} | batches | {"start_id": 4 * core} | whole_rows

    reader = "slice_reader_unary_unpad_dims_rm_interleaved_start_id"
    add(job, reader, READER, {"src": "x"}, {}, reads, lambda core: [4, 2, 3, 0, 0, core])
    if not job.newest:
        job.tensors["x"]["address"] = 1 << 20
        for entry in job.program["kernels"][0]["runtime_args"]:
            entry["args"][0] = job.tensors["x"]["address"] + skipped
    add(job, "slice_writer_unary_stick_layout_interleaved_start_id", WRITER, {"dst": "y"}, {"old:cb": 0}, writes)
    assert_result(job, values[:, 1:5, 35:60])


@pytest.mark.thorough
def test_pad(job: Job) -> None:
    values = job.input("x", 2, 3, 21, **ROWS)
    job.output("y", 2, 6, 30, **ROWS)
    job.buffer(TWO_CORES, {"pad": 1}, 1, page_size=64)
    job.buffer(TWO_CORES, {"pad_align": 2}, 1, page_size=64)
    job.buffer(TWO_CORES, {"in0": 0}, 4, page_size=64)
    job.bindings |= {"dfb::out0": 0, "scratch::pad": 1, "scratch::pad_align": 2}
    job.sources = "data_movement/pad/device/kernels/dataflow"
    fixed = {"N": 1, "H": 4, "C": 2, "stick_size_bytes": 42, "N_padded": 1, "H_padded": 6, "C_padded": 2}
    fixed |= {"stick_size_padded": 60, "stick_size_padded_front": 10, "old:end": 8, "old:zeros": 1, "old:last": 60}
    fixed |= {"not_pad_by_zero": 1, "packed_pad_value": two_bf16(1.5)} | {f"old:unused{i}": 0 for i in range(4)}
    fixed |= {"stick_size_padded_aligned": 64, "unaligned": 0, "new:num_input_pages_in_row": 1}
    batches = {"num_sticks_per_core": 6, "num_sticks_per_barrier": 2}

    def reads(core: int) -> Named:
        front = {"start_page_id": 3 * core, "front_pad_n": 0, "front_pad_c": 0, "front_pad_h": 1}
        return batches | front | {f"start_dim_offset_{axis}": core * (axis == "c") for axis in "whcn"}

    add(job, "reader_pad_dims_rm_interleaved_v2", READER, {"src": "x"}, fixed, reads, defines={"PAD_ALIGN_DFB": 1})
    fixed = {"old:cb": 0, "stick_size_bytes": 60, "stick_size_padded_aligned": 64, "new:num_output_pages_in_row": 1}
    writer = "writer_pad_dims_rm_interleaved_v2"
    add(job, writer, WRITER, {"dst": "y"}, fixed, lambda core: batches | {"start_page_id": 6 * core})
    assert_result(job, np.pad(values, [(0, 0), (1, 2), (5, 4)], constant_values=1.5))


@pytest.mark.thorough
def test_permute(job: Job) -> None:
    values = job.input("x", 2, 3, 4, 13, **ROWS)
    job.output("y", 4, 2, 3, 13, **ROWS)
    job.buffer(TWO_CORES, {"cb_src": 0}, 2, page_size=64)
    job.sources = "data_movement/permute/device/kernels/dataflow"
    names, order = {"N": 4, "page_size": 26, "num_rows": 24}, (2, 0, 1, 3)
    fixed = names if job.newest else {}
    more: Json = {} if job.newest else {"named_compile_time_args": names}
    shapes = [*values.shape, *order, 6, 3, 1, 1]

    def share(core: int) -> Named:
        return {"start_row": 12 * core, "end_row": 12 * core + 12}

    add(job, "reader_permute_interleaved_rm_row_invariant", READER, {"input": "x"}, fixed, share, **more)
    add(
        job,
        "writer_permute_interleaved_rm_row_invariant",
        WRITER,
        {"output": "y"},
        fixed,
        share,
        lambda _: shapes,
        **more,
    )
    assert_result(job, values.transpose(order))


@pytest.mark.thorough
def test_embedding(job: Job) -> None:
    weights = job.input("weights", 40, 24, **ROWS)
    tokens = job.random.integers(40, size=(2, 32)).astype(np.float32)
    job.given("tokens", tokens, dtype="uint32", **ROWS)
    job.output("y", 64, 24, **ROWS)
    job.buffer(TWO_CORES, {"in0": 0}, 2, page_size=64)
    job.buffer(TWO_CORES, {"in1": 1}, 1, page_size=64)
    job.bindings["scratch::in1"] = 1
    job.sources = "embedding/device/kernels/dataflow"
    fixed = {"old:rows": 0, "old:tokens": 1, "old:cache": 2, "input_page_size": 128, "weight_stick_size": 48}
    fixed |= {"rows_per_block": 16, "input_block_size_bytes": 64}
    fixed |= {"new:chunk_size": 48, "new:num_chunks": 1, "new:last_chunk_size": 48}

    def share(core: int) -> Named:
        return {"batch_offset": core, "weights_offset": 0, "num_rows": 32, "index_idx": 0}

    add(job, "embeddings", READER, {"input": "tokens", "weights": "weights"}, fixed, share)
    write_rows(job, 48, 32)
    assert_result(job, weights[tokens.astype(int).ravel()])


@pytest.mark.thorough
def test_repeat(job: Job) -> None:
    values = job.input("x", 6, 5, **ROWS)
    job.output("y", 6, 55, **ROWS)
    for name, index in {"in0": 0, "in1": 1}.items():
        job.buffer(TWO_CORES, {name: index}, 1, page_size=256)
        job.bindings[f"scratch::{name}"] = index
    job.sources = "data_movement/repeat/device/kernels"
    source = "repeat_last_dim_rm_interleaved" if job.newest else "repeat_last_dim_rm"
    fixed = {"original_page_size_bytes": 10, "num_repeats": 11, "old:in0": 0, "old:in1": 1}
    tensors = {"src": "x", "dst": "y"}
    add(job, source, READER, tensors, fixed, lambda core: {"page_start": 3 * core, "page_end": 3 * core + 3, "nop": 0})
    assert_result(job, np.tile(values, 11))


# For each core: one run, made once, of a whole block of 32 rows, 13 more rows, and no block of padding alone.
ROW_BLOCKS = [1, 13, 0, 1, 1]


def test_tilize_with_padding(job: Job) -> None:
    values = job.input("x", 2, 45, 75, **ROWS)
    job.output("y", 2, 64, 96)
    job.buffers(TWO_CORES, in0=(0, 3), out=(16, 3))
    job.sources = "data_movement/tilize_with_val_padding/device/kernels/dataflow"
    fixed = {"tile_row_shift_bits": 6, "unpadded_X_size": 150, "elem_size": 2, "new:num_pages_in_row": 1}
    fixed |= {"new:page_size": 150, "new:size_of_valid_data_in_last_page_in_row": 150}

    def share(core: int) -> Named:
        return {"padded_X_size": 192, "pad_value": two_bf16(-2), "start_page_id": 45 * core, "n_block_reps": 1}

    add(job, "reader_unary_pad_dims_split_rows_multicore", READER, {"src": "x"}, fixed, share, lambda _: ROW_BLOCKS)
    job.sources = "data_movement/tilize/device/kernels/compute"
    job.kernel("tilize", COMPUTE, TWO_CORES, [0, 16, 2, 3])
    write_pages(job, 16, 6)
    assert_result(job, np.pad(values, [(0, 0), (0, 19), (0, 21)], constant_values=-2))


@pytest.mark.thorough
def test_untilize_with_unpadding(job: Job) -> None:
    values = job.input("x", 2, 45, 75, pad="nan")
    job.output("y", 2, 45, 75, **ROWS)
    job.buffers(TWO_CORES, in0=(0, 3), out=(16, 3))
    read_pages(job, "x", 6)
    job.sources = "data_movement/untilize/device/kernels/compute"
    job.kernel("untilize" if job.newest else "pack_untilize", COMPUTE, TWO_CORES, [2, 3, 0, 16])
    job.sources = "data_movement/untilize_with_unpadding/device/kernels/dataflow"
    writer, fixed = "writer_unary_stick_layout_split_rows_multicore", {"float32_dtype": 0, "unpadded_X_size": 150}

    def share(core: int) -> Named:
        return {"padded_X_size": 192, "start_stick_id": 45 * core, "n_block_reps": 1}

    add(job, writer, WRITER, {"dst": "y"}, fixed, share, lambda _: ROW_BLOCKS)
    assert_result(job, values)


def test_interleaved_to_sharded(job: Job) -> None:
    """The second core's columns start off DRAM's alignment. The newest reader pipelines those by transaction id."""
    values = job.input("x", 10, 48, **ROWS)
    job.output("y", 10, 48, **ROWS, **sharded("WIDTH_SHARDED", 2, 1, [10, 24]))
    job.buffer(TWO_CORES, {"out": 0}, 10, page_size=48, tensor="y")
    job.buffer(TWO_CORES, {"scratch": 1}, 4, page_size=128)
    job.sources = "data_movement/sharded/device/kernels/dataflow"
    reader, fixed = "reader_unary_stick_layout_sharded_blocks_interleaved_start_id", [0, 1, 4 if job.newest else 96]

    def share(x: int, y: int) -> list[Any]:
        skipped, misaligned = 48 * x // 32 * 32, 48 * x % 32
        return [address("x"), 96, 10, 48, 48, 0, skipped, round_up(48 + misaligned), misaligned, 0]

    job.kernel(reader, READER, TWO_CORES, [*fixed, accessor("x")], share)
    job.kernel("writer_unary_sharded", WRITER, TWO_CORES, [0], lambda x, y: [10])
    assert_result(job, values)


@pytest.mark.thorough
def test_sharded_to_interleaved(job: Job) -> None:
    """The last shard is narrower than the others."""
    cores = grid(2, 2)
    values = job.input("x", 10, 45, **ROWS, **sharded("BLOCK_SHARDED", 2, 2, [5, 24]))
    job.output("y", 10, 45, **ROWS)
    job.buffer(cores, {"in": 0}, 5, page_size=48, tensor="x")
    job.sources = "data_movement/sharded/device/kernels/dataflow"
    job.kernel("reader_unary_sharded", READER, cores, [0], lambda x, y: [5])
    writer, fixed = "writer_unary_stick_layout_sharded_blocks_interleaved_start_id", [0] if job.newest else [0, 90]
    job.kernel(
        writer,
        WRITER,
        cores,
        [*fixed, accessor("y")],
        lambda x, y: [address("y"), 90, 5, 48 - 6 * x, 48, 48 * x, 5 * y],
    )
    assert_result(job, values)


def test_reshard(job: Job) -> None:
    """From shards of whole rows to narrow ones, each core sending its own pages in pieces."""
    values = job.input("x", 8, 32, **ROWS, **sharded("HEIGHT_SHARDED", 2, 1, [4, 32]))
    job.output("y", 8, 32, **ROWS, **sharded("WIDTH_SHARDED", 4, 1, [8, 8]))
    job.sources = "data_movement/sharded/reshard/device/kernels"
    source = "nd_reshard_copy_local_shards"
    fixed = {"src_page_size": 64, "dst_page_size": 16, "is_reader": 1, "logical_width": 64, "src_width": 64}
    fixed |= {"dst_width": 64, "transfer_size": 16}
    if job.newest:
        fixed |= {"page_to_page": 0, "num_shards": 2, "shard_id_stride": 2}
        add(job, source, READER, {"input": "x", "output": "y"}, fixed, lambda core: {"first_shard_id": core})
    else:
        words, common = [accessor("x"), accessor("y"), *fixed.values()], [address("x"), address("y"), 2, 2]
        job.kernel(source, READER, TWO_CORES, words, lambda x, y: [x], common_runtime_args=common)
    assert_result(job, values)


@pytest.mark.thorough
def test_move_behind_a_barrier(job: Job) -> None:
    """Every core reads its tiles before any writes."""
    cores = grid(2, 2)
    values = job.input("x", 4 * TILE, 2 * TILE, mem="L1")
    job.output("y", *values.shape, mem="L1")
    job.buffers(cores, tiles=(0, 2))
    job.semaphores(cores, "arrived")
    job.sources = "data_movement/move/device/kernels/dataflow"
    others = [*noc(1, 0), *noc(1, 0), 1, *noc(0, 1), *noc(1, 1), 2, 0, 0, 0, 0, 0, 2 if job.newest else 0]

    def share(x: int, y: int) -> list[Any]:
        return [address("x"), address("y"), 4 * y + 2 * x, 2, 0, *noc(0, 0), 3, x + y == 0, *others]

    job.kernel("move_interleaved_with_overlap", READER, cores, [0, accessor("x"), accessor("y")], share)
    assert_result(job, values)
