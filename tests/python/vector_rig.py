"""Runs a compute kernel with each circular buffer on a tensor of raw words."""

import hashlib
import json
from pathlib import Path

import numpy as np

import ttgrid as ttnn

RECORDED = json.loads((Path(__file__).parents[1] / "recordings" / "sfpu" / "functions.json").read_text())
GRID = (8, 1)
INSTRUCTION_SETS = [{}, {"without_avx512": True}, {"portable_math": True}]

# The loop of tests/recordings/README.md. Each core's argument chooses its calls.
RECORDING_LOOP = """
#include "api/compute/common.h"
#include "api/compute/eltwise_unary/eltwise_unary.h"
#include "api/compute/tile_move_copy.h"
// includes

constexpr auto FMT = DST_ACCUM_MODE ? DataFormat::Float32 : DataFormat::Float16_b;

#define SFPI(...) MATH((_llk_math_eltwise_unary_sfpu_init_once_(), _llk_math_eltwise_unary_sfpu_params_([seed] { \\
    using namespace sfpi; \\
    for (int d = 0; d < 8; d++) { \\
        vFloat a = dst_reg[0], b = dst_reg[32], c = dst_reg[64], r; \\
        __VA_ARGS__ \\
        dst_reg[0] = r; \\
        dst_reg++; \\
    } }, 0)));

#ifdef TRISC_MATH
static void fill_low_bits(uint32_t tile) {
    using namespace sfpi;
    for (uint32_t v = 0; v < 96; v++) {
        const vUInt lane = as<vUInt>(vInt(vConstTileId)), word = dst_reg[v];
        dst_reg[v] = word | (((lane << 10) + (lane << 5) + (lane >> 1) + vUInt((tile * 96 + v) * 40503)) & 0xFFFF);
    }
}
#endif

// cases

void kernel_main() {
    compute_kernel_hw_startup(0, 16);
    cb_reserve_back(0, 96);
    cb_push_back(0, 96);
    cb_wait_front(0, 96);
    cb_reserve_back(16, 96);
    for (uint32_t t = 0; t < 96; t++) {
        tile_regs_acquire();
        copy_init(0);
        copy_tile(0, t, 0);
        copy_tile(0, 64 + (t + 7) % 32, 1);
        copy_tile(0, 64 + (t + 13) % 32, 2);
        if (DST_ACCUM_MODE) {
            MATH((_llk_math_eltwise_unary_sfpu_init_once_()));
            MATH((_llk_math_eltwise_unary_sfpu_params_(fill_low_bits, 0, VectorMode::None, t)));
        }
        cases[get_arg_val<uint32_t>(0)](t);
        tile_regs_commit();
        tile_regs_wait();
        pack_tile(0, 16);
        tile_regs_release();
    }
}
"""

ONE_ROUND = RECORDING_LOOP.replace("t < 96", "t < 1")


def run(device, source, buffers, arguments=(0,), wide=False, unwritten=(), approximate=False):
    """Runs on one core for each argument. `buffers` has (dtype, words) for each index, with a row of words for each
    tile. The CBs in `unwritten` have one bfloat16 tile and no tensor. Returns each core's words of CB 16."""
    cores = ttnn.CoreRangeSet([ttnn.CoreRange(ttnn.CoreCoord(0, 0), ttnn.CoreCoord(len(arguments) - 1, 0))])
    tensors, cbs, runtime_args = {}, [], ttnn.RuntimeArgs()
    for x, argument in enumerate(arguments):
        runtime_args[x][0] = [argument]
    for index, (dtype, words) in buffers.items():
        words = np.ascontiguousarray(words).view(np.int32)
        shard = ttnn.ShardSpec(cores, words.shape)
        memory = ttnn.MemoryConfig(ttnn.TensorMemoryLayout.HEIGHT_SHARDED, ttnn.BufferType.L1, shard)
        copies = np.tile(words, (len(arguments), 1))
        tensors[index] = ttnn.from_numpy(copies, ttnn.int32, device=device, memory_config=memory)
        view = ttnn.CBFormatDescriptor(index, dtype, words[0].nbytes)
        cbs.append(ttnn.CBDescriptor(words.nbytes, cores, [view], tensors[index]))
    cbs += [ttnn.CBDescriptor(2048, cores, [ttnn.CBFormatDescriptor(i, ttnn.bfloat16, 2048)]) for i in unwritten]
    kernel = ttnn.KernelDescriptor(
        source,
        source_type=ttnn.KernelDescriptor.SourceType.SOURCE_CODE,
        core_ranges=cores,
        runtime_args=runtime_args,
        config=ttnn.ComputeConfigDescriptor(fp32_dest_acc_en=wide, math_approx_mode=approximate),
    )
    try:
        ttnn.generic_op(list(tensors.values()), ttnn.ProgramDescriptor([kernel], cbs=cbs))
        like = buffers[16][1]
        return ttnn.to_numpy(tensors[16]).astype(np.int32).view(like.dtype).reshape(-1, *like.shape)
    finally:
        for tensor in tensors.values():
            ttnn.deallocate(tensor)


def with_cases(template, codes, includes=""):
    """Each piece of code becomes a line of its own, and a function in the table `cases`."""
    lines = [f"[](uint32_t seed) {{ {code} }}," for code in codes]
    table = "\n".join(["static void (*const cases[])(uint32_t) = {", *lines, "};"])
    return template.replace("// cases", table).replace("// includes", includes)


def recorded_inputs():
    hashed = (np.arange(32768, dtype=np.uint64) * 2654435761).astype(np.uint32).view(np.int32)
    moderate = ((hashed >> 8) * 2.0**-20).astype(np.float32).view(np.uint32) >> 16
    return np.concatenate([np.arange(65536), moderate]).astype(np.uint16).reshape(96, 1024)


def differing_recordings(device, chip, dst, names, includes="", sets=INSTRUCTION_SETS):
    """The cases whose digest is not the recorded one, with the options under which it was not."""
    source = with_cases(RECORDING_LOOP, [RECORDED[name]["code"] for name in names], includes)
    wide = dst == "float32"
    buffers = {
        0: (ttnn.bfloat16, recorded_inputs()),
        16: (getattr(ttnn, dst), np.zeros((96, 1024), np.uint32 if wide else np.uint16)),
    }
    differing = []
    for options in sets:
        for first in range(0, len(names), GRID[0]):
            numbers = range(len(names))[first : first + GRID[0]]
            with device.using(check=False, **options):
                results = run(device, source, buffers, numbers, wide)
            for number, words in zip(numbers, results, strict=True):
                if hashlib.sha256(words.tobytes()).hexdigest() != RECORDED[names[number]][f"{chip} {dst}"]:
                    differing.append((names[number], options))
    return differing
