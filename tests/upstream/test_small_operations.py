"""Operations of three kernels."""

import numpy as np
from job import COMPUTE, READER, TILE, WRITER, Job, accessor, address, f32, grid, relative_error, sharded

ONE_CORE, TWO_CORES = grid(1, 1), grid(2, 1)


def test_convert_to_chw(job: Job) -> None:
    tiles, channels = 10, 5
    rows = tiles * TILE
    x = job.input("x", 2 * rows, channels, **sharded("HEIGHT_SHARDED", 2, 1, [rows, TILE]))
    job.output("y", channels, 2 * rows, layout="ROW_MAJOR", **sharded("WIDTH_SHARDED", 2, 1, [channels, rows]))
    job.buffer(TWO_CORES, {"in": 0}, tiles, tensor="x")
    job.buffer(TWO_CORES, {"out": 1}, channels, page_size=2 * rows, tensor="y")
    job.buffers(TWO_CORES, transposed=(2, 16))
    job.sources = "experimental/cnn/convert_to_chw/device/kernels"
    job.kernel("reader_convert_to_chw", READER, TWO_CORES, [0], lambda x, y: [tiles])
    job.kernel("convert_to_chw", COMPUTE, TWO_CORES, [0, 2], lambda x, y: [tiles])
    job.kernel("writer_convert_to_chw", WRITER, TWO_CORES, [2, 1, channels], lambda x, y: [tiles])
    assert np.array_equal(job.run()["y"], x.T)


def test_moreh_dot(job: Job) -> None:
    tiles, last_width = 5, 7
    a = job.input("a", 1, (tiles - 1) * TILE + last_width, pad=9)
    job.given("b", a * np.float32(0.5), pad=9)
    job.output("y", 1, 1)
    job.buffers(ONE_CORE, in0=(0, 2), in1=(1, 2), scaler=(2, 1), out=(16, 2), im0=(24, 1), im1=(25, 1))
    job.sources = "moreh/moreh_dot/device/kernels"
    reads = {"num_tiles": tiles, "start_id": 0, "mask_h": 1, "mask_w": last_width}
    defines = {"REDUCE_OP": "PoolType::SUM", "REDUCE_DIM": "ReduceDim::REDUCE_ROW"}
    fixed, addresses = [f32(1), accessor("a"), accessor("b")], [address("a"), address("b")]
    job.kernel("reader_moreh_dot", READER, ONE_CORE, fixed, lambda x, y: [*addresses, *reads.values()])
    job.kernel("moreh_dot", COMPUTE, ONE_CORE, [], lambda x, y: [tiles], defines=defines)
    job.kernel("writer_moreh_dot", WRITER, ONE_CORE, [16, accessor("y")], lambda x, y: [address("y"), 1, 0])
    assert relative_error(job.run()["y"], a @ a.T / 2) < 0.02


def test_moreh_softmax(job: Job) -> None:
    rows, width, last_width = 2, 3, 20
    values = job.input("x", 2 * rows * TILE, (width - 1) * TILE + last_width)
    job.output("y", *values.shape)
    job.buffers(TWO_CORES, in0=(0, width), mask=(1, 1), max_scaler=(2, 1), sum_scaler=(3, 1), out0=(16, width))
    job.buffers(TWO_CORES, exps=(24, width), recip_sum_exps=(25, 1), max=(26, 1), x_minus_max=(27, width), tmp=(28, 1))
    job.sources = "moreh/moreh_softmax/device/kernels"
    reader, compute, writer = "reader_moreh_softmax_w", "moreh_softmax_w", "writer_moreh_softmax_w"
    defines = {"SOFTMAX": 1}

    def share(x: int, y: int) -> dict[str, int]:
        return {"num_rows": rows, "tile_offset": x * rows * width, "Wt": width}

    source, rest = address("x"), [f32(1), last_width]
    job.kernel(reader, READER, TWO_CORES, [0, accessor("x")], lambda x, y: [source, *share(x, y).values(), *rest])
    job.kernel(compute, COMPUTE, TWO_CORES, [rows, width], defines=defines)
    job.kernel(writer, WRITER, TWO_CORES, [accessor("y")], lambda x, y: [address("y"), *share(x, y).values()])
    want = np.exp(values) / np.exp(values).sum(1, keepdims=True)
    assert relative_error(job.run()["y"], want) < 0.02


def add_unary_writer(job: Job, tiles: int) -> None:
    job.output("y", 2 * TILE, tiles * TILE)
    job.sources = "eltwise/unary/device/kernels"
    writer = "dataflow/writer_unary_interleaved_start_id"
    job.kernel(writer, WRITER, TWO_CORES, [2, accessor("y")], lambda x, y: [address("y"), tiles, x * tiles])


def test_eltwise_binary(job: Job) -> None:
    tiles = 6
    a, b = job.input("a", 2 * TILE, tiles * TILE), job.input("b", 2 * TILE, tiles * TILE, mem="L1")
    job.buffers(TWO_CORES, a=(0, 4), b=(1, 4), out=(2, 4))
    job.sources = "eltwise/binary/device/kernels"
    job.kernel(
        "dataflow/reader_binary_interleaved_start_id",
        READER,
        TWO_CORES,
        [0, accessor("a"), accessor("b")],
        lambda x, y: [address("a"), address("b"), tiles, x * tiles, 0, 0, 1],
    )
    defines = {"ELTWISE_OP": "sub_tiles", "ELTWISE_OP_TYPE": "EltwiseBinaryType::ELWSUB"}
    job.kernel("compute/eltwise_binary_kernel", COMPUTE, TWO_CORES, [], lambda x, y: [tiles // 2, 2], defines=defines)
    add_unary_writer(job, tiles)
    np.testing.assert_allclose(job.run()["y"], a - b, rtol=2**-7, atol=2**-8)


def test_sfpu_chain(job: Job) -> None:
    tiles = 3
    values = job.input("x", 2 * TILE, tiles * TILE)
    job.buffers(TWO_CORES, x=(0, 2), out=(2, 2))
    add_unary_writer(job, tiles)
    reader = "dataflow/reader_unary_interleaved_start_id"
    job.kernel(reader, READER, TWO_CORES, [accessor("x")], lambda x, y: [address("x"), tiles, x * tiles])
    chain = f"exp_tile_init(); exp_tile(0); binop_with_scalar_tile_init(); add_unary_tile(0, {f32(2)}u); "
    chain += "sqrt_tile_init(); sqrt_tile(0); recip_tile_init(); recip_tile(0);"
    defines = {f"SFPU_OP_{name}_INCLUDE": "1" for name in ("EXP", "SQRT", "RECIP", "BINOP_WITH_SCALAR")}
    defines["SFPU_OP_CHAIN_0"] = chain
    job.kernel("compute/eltwise_sfpu", COMPUTE, TWO_CORES, [tiles, 1], lambda x, y: [tiles], defines=defines)
    np.testing.assert_allclose(job.run()["y"], 1 / np.sqrt(np.exp(values) + 2), rtol=2**-6)
