"""The unpacker, matrix unit and packer on every format and shape of tile, against ttsim's bits."""

from pathlib import Path

import numpy as np
import pytest
from engine import cases
from kernels import ONE_CORE

import ttgrid

ARCHS = ["wormhole", "blackhole"]
RECORDED = [
    line.split(" ", 4) for line in (Path(__file__).parents[1] / "recordings/engine.txt").read_text().splitlines()
]


def buffer_on_tensor(device, buffer):
    words = buffer.words()
    row = np.pad(words.ravel(), (0, -words.size % 16))[None]
    shard = ttgrid.ShardSpec(ONE_CORE, row.shape)
    place = ttgrid.MemoryConfig(ttgrid.TensorMemoryLayout.HEIGHT_SHARDED, ttgrid.BufferType.L1, shard)
    tile = ttgrid.TileDescriptor(*buffer.tile)
    view = ttgrid.CBFormatDescriptor(buffer.index, getattr(ttgrid, buffer.dtype), words[0].nbytes, tile)
    tensor = ttgrid.from_numpy(row, ttgrid.int32, device=device, memory_config=place)
    return ttgrid.CBDescriptor(words.nbytes, ONE_CORE, [view], tensor)


def config_of(table, wide):
    direct = table["direct"].index if wide and "direct" in table else None
    modes = ttgrid.UnpackToDestMode
    return ttgrid.ComputeConfigDescriptor(
        fp32_dest_acc_en=wide,
        unpack_to_dest_mode=[modes.UnpackToDestFp32 if index == direct else modes.Default for index in range(32)],
    )


def outcome(device, program, table, cbs, config):
    """The digest of the output, or the code of the finding."""
    out, args = cases.arguments(program, table)
    cbs[out.index] = buffer_on_tensor(device, out)
    result = cbs[out.index].tensor
    kernel = ttgrid.KernelDescriptor(str(cases.KERNEL), core_ranges=ONE_CORE, common_runtime_args=args, config=config)
    try:
        ttgrid.generic_op([result, result], ttgrid.ProgramDescriptor(kernels=[kernel], cbs=list(cbs.values())))
    except ttgrid.Fault as fault:
        return fault.findings[0].code
    return cases.digest(ttgrid.to_numpy(result).ravel()[: out.words().size])


@pytest.mark.parametrize("arch", ARCHS)
def test_every_program_gives_the_recorded_bits_or_a_finding_in_place_of_garbage(arch):
    got, wanted = {}, {}
    with ttgrid.open_device(arch=arch, grid=(1, 1)) as device:
        for group in dict.fromkeys((name, bits) for name, bits, *_ in RECORDED):
            wide = group[1] == "32"
            table = cases.buffers(group[0], wide)
            cbs = {buffer.index: buffer_on_tensor(device, buffer) for buffer in table.values()}
            for name, bits, *results, program in RECORDED:
                if (name, bits) == group and (recorded := results[ARCHS.index(arch)]) != "-":
                    wanted[name, bits, program] = recorded
                    got[name, bits, program] = outcome(device, program, table, cbs, config_of(table, wide))
    assert got == wanted
