"""The five kernels of the 2D multicast matmul, and the built-in operation with the same configuration."""

from typing import Any

from job import TILE, Job, Json, accessor, address, grid, noc

CB_NAMES = {"cb_in0": 0, "cb_in1": 1, "cb_bias": 3, "cb_out": 4, "cb_intermed0": 5, "cb_sparsity": 6}


class Cut:
    """Sizes in tiles. Each core makes one block of the output."""

    def __init__(self, cores: tuple[int, int], block: tuple[int, int, int], subblock: tuple[int, int], k: int) -> None:
        self.columns, self.rows = cores
        self.block_h, self.block_w, self.block_k = block
        self.sub_h, self.sub_w = subblock
        self.m, self.n, self.k = self.rows * self.block_h, self.columns * self.block_w, k
        self.blocks = [k // self.block_k, 1, 1]
        self.subs_h, self.subs_w = self.block_h // self.sub_h, self.block_w // self.sub_w
        self.output_walk = [1, self.n, self.sub_w, self.sub_h * self.n, self.block_w, self.block_h * self.n]
        self.output_walk += [self.sub_w, self.sub_h, self.sub_w * self.sub_h, self.m * self.n]
        self.cores = grid(self.columns, self.rows)
        more = {"cb_in0_transposed": 10, "num_active": 0, "bias_ntiles": self.block_w}
        self.named: Json = {"named_compile_time_args": CB_NAMES | more}


def add_in0_kernels(job: Job, cut: Cut) -> None:
    """They use NoC 1, where a multicast starts from its far corner."""
    config = {"type": "data_movement", "processor": "RISCV_1", "noc": 1}
    tiles, receivers = cut.block_h * cut.block_k, cut.columns - 1
    walk = [1, cut.k, cut.block_k, cut.block_h * cut.k, cut.block_k, cut.block_h, tiles]
    no_padding_or_shards = [0] * 4
    fixed: list[Any] = [*walk, *no_padding_or_shards, *cut.blocks, 0, 1, receivers, receivers, cut.m * cut.k, 1]
    fixed += [0, 0, 1, 0, 0, accessor("a"), accessor(None), 0]
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in0_sender_padding",
        config,
        grid(1, cut.rows),
        fixed,
        lambda x, y: [address("a"), y * cut.block_h * cut.k, *noc(cut.columns - 1, y), *noc(1, y), cut.block_h, 0],
        **cut.named,
    )
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in0_receiver",
        config,
        grid(range(1, cut.columns), cut.rows),
        [tiles, *cut.blocks, 0, 1, 1, 0],
        lambda x, y: noc(0, y),
        **cut.named,
    )


def add_in1_kernels(job: Job, cut: Cut, bias: bool) -> None:
    config = {"type": "data_movement", "processor": "RISCV_0", "noc": 0}
    more: Json = cut.named | {"defines": {"FUSE_BIAS": 1} if bias else {}}
    tiles, receivers = cut.block_k * cut.block_w, cut.rows - 1
    widths = [cut.subs_w, cut.subs_w, cut.sub_w, 0, 0]

    def output(x: int, y: int) -> list[Any]:
        return [address("c"), y * cut.block_h * cut.n + x * cut.block_w]

    def sender(x: int, y: int) -> list[Any]:
        reads = [address("b"), x * cut.block_w, *noc(x, 1), *noc(x, cut.rows - 1), 0]
        return [
            *reads,
            *output(x, y),
            cut.block_w,
            cut.subs_h,
            cut.sub_h,
            0,
            *widths,
            bias and address("bias"),
            x * cut.block_w,
            1,
        ]

    fixed: list[Any] = [
        1,
        cut.n,
        cut.block_k * cut.n,
        cut.block_w,
        cut.block_w,
        cut.block_k,
        tiles,
        *cut.blocks,
        2,
        3,
        receivers,
        receivers,
    ]
    fixed += [cut.k * cut.n, 1, 1, 0, 0, *cut.output_walk, 1, 0, 0]
    fixed += [accessor("b"), accessor(None), accessor("c"), accessor("bias" if bias else None)]
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in1_sender_writer_padding", config, grid(cut.columns, 1), fixed, sender, **more
    )
    job.kernel(
        "dataflow/reader_bmm_tile_layout_in1_receiver_writer_padding",
        config,
        grid(cut.columns, range(1, cut.rows)),
        [tiles, *cut.blocks, 2, 3, 1, *cut.output_walk, cut.block_w, 0, accessor("c")],
        lambda x, y: [*noc(x, 0), *output(x, y), cut.subs_h, cut.subs_h, cut.sub_h, 0, *widths, 1, 1],
        **more,
    )


def add_compute_kernel(job: Job, cut: Cut, fidelity: str, fused: bool) -> None:
    in0 = [cut.block_k, cut.subs_h, cut.block_h * cut.block_k, cut.sub_h * cut.block_k]
    in1 = [cut.subs_w, cut.block_k * cut.block_w, cut.block_w]
    job.kernel(
        "compute/bmm_large_block_zm_fused_bias_activation",
        {"type": "compute", "math_fidelity": fidelity},
        cut.cores,
        [
            *in0,
            *in1,
            *cut.blocks,
            cut.sub_h,
            cut.sub_w,
            cut.sub_h * cut.sub_w,
            1,
            cut.block_h * cut.block_w,
            0,
            0,
            0,
            1,
        ],
        defines={"FUSE_BIAS": 1, "PACK_RELU": 1, "PACKER_L1_ACC": 1} if fused else {},
        **cut.named,
    )


def add_builtin(job: Job, cut: Cut, fidelity: str, fused: bool) -> None:
    job.output("builtin", cut.m * TILE, cut.n * TILE)
    blocks = {"in0_block_w": cut.block_k, "per_core_M": cut.block_h, "per_core_N": cut.block_w}
    subblocks = {
        "out_subblock_h": cut.sub_h,
        "out_subblock_w": cut.sub_w,
        "fused_activation": "relu" if fused else None,
    }
    job.steps.append(
        {
            "op": "matmul",
            "inputs": {"a": "a", "b": "b", "bias": "bias" if fused else None},
            "output": "builtin",
            "program_config": {"compute_with_storage_grid_size": [cut.columns, cut.rows], **blocks, **subblocks},
            "compute": {"math_fidelity": fidelity, "packer_l1_acc": fused, "fp32_dest_acc_en": False},
        }
    )


def add_both(job: Job, cut: Cut, fidelity: str, fused: bool) -> None:
    """Multiplies the tensors a and b into c with upstream's kernels, and then into `builtin`."""
    job.output("c", cut.m * TILE, cut.n * TILE)
    job.sources = "matmul/device/kernels"
    in0, in1 = 2 * cut.block_h * cut.block_k, 2 * cut.block_k * cut.block_w
    job.buffers(cut.cores, in0=(0, in0), in1=(1, in1), bias=(3, cut.block_w))
    job.buffer(cut.cores, {"out": 4, "partials": 5}, cut.block_h * cut.block_w)
    job.semaphores(cut.cores, "in0_sender", "in0_receiver", "in1_sender", "in1_receiver")
    add_in0_kernels(job, cut)
    add_in1_kernels(job, cut, fused)
    add_compute_kernel(job, cut, fidelity, fused)
    add_builtin(job, cut, fidelity, fused)
