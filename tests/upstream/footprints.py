"""Measures what a tree's SFPU inits and functions do to the vector unit's state, and writes
core/checks/vector_footprints.h.

A part of the state is loaded if it ends up the same after two different starts, and read if spoiling it changes a
result. The temporaries of SFPI change no register of the model, but a later read of one draws a finding."""

import os
import re
import sys
import warnings
import zlib
from collections.abc import Iterable
from pathlib import Path
from typing import Any, NamedTuple

import numpy as np
import numpy.typing as npt
from job import BUILD
from wheels import tree

sys.path += [str(Path(__file__).parents[2] / folder) for folder in ("client/python", "tests/python")]
os.environ["TTGRID_LIBRARY"] = str(BUILD / "libttgrid.so")

import vector_rig
from vector_calls import SPELLINGS, names_for

import ttgrid as ttnn

Words = npt.NDArray[Any]

RELEASE = "0.81.1"
SETTINGS = [
    (chip, wide, rough) for chip in ("wormhole", "blackhole") for wide in (False, True) for rough in (False, True)
]

REGISTERS, CONSTANTS, REPLAY, MODE, LANES, PARTS = 8, {8, 9, 10}, 11, 12, 13, 14
# What core/checks/watch_state.h calls each of them.
PART_NUMBERS = [*range(REGISTERS), 12, 13, 14, 24, 22, 15]
HEADER = Path(__file__).parents[2] / "core/checks/vector_footprints.h"
FIRST_RESULT, SLOTS, WITHOUT_REPLAY = 4, 3, 1 << 16
# ttg_watch_table_state follows what these keep in the registers.
KEEPERS = ("cumsum", "welford")

# Findings with one cause are folded into the first, and temporaries fill the registers from L0 up.
PROBES = "".join(f"\n    PROBE({reg});" for reg in reversed(range(REGISTERS)))
KERNEL = f"""
#include "api/compute/common.h"
#include "api/compute/tile_move_copy.h"
// includes

constexpr auto FMT = DST_ACCUM_MODE ? DataFormat::Float32 : DataFormat::Float16_b;
// cases

#ifdef TRISC_MATH
#ifdef ARCH_BLACKHOLE
constexpr uint32_t staying = 7, stepping = 6;
#else
constexpr uint32_t staying = 3, stepping = 2;
#endif
#define RUN(...) _llk_math_eltwise_unary_sfpu_params_([=] {{ __VA_ARGS__; }}, 0, VectorMode::None)
#define PROBE(reg) RUN(TTI_SFPSTORE(reg, 0, staying, 0))

static void load(uint32_t reg, uint32_t word) {{
    TT_SFPLOADI(reg, 8, word >> 16);
    TT_SFPLOADI(reg, 10, word & 0xFFFF);
}}

static void spoil(uint32_t part, uint32_t way) {{
    const uint32_t word = 0x40533333 + way * 0x01111111 + part;
    if (part < {REGISTERS}) {{
        load(part, word);
    }} else if (part < {REPLAY}) {{
        const sfpi::vInt first = sfpi::l_reg[sfpi::LRegs::LReg0];
        load(0, word);
        TT_SFPCONFIG(0, part + 4, 0);
        sfpi::l_reg[sfpi::LRegs::LReg0] = first;
    }} else if (part == {REPLAY}) {{
        lltt::record(0, 32);
        for (int slot = 0; slot < 32; slot++)
            TT_SFPLOADI(7, 2, 100 + way);
    }} else if (part == {MODE}) {{
        addr_mod_t{{.dest = {{.incr = int16_t(4 * way)}}}}.set(ADDR_MOD_6);
    }} else {{
        TT_SFPCONFIG(4 * way, 15, 1);
    }}
}}

static void spoil_all(uint32_t way) {{
    for (uint32_t part = {PARTS}; part-- > 0;)
        spoil(part, way);
}}

static sfpi::vUInt word_in(int reg) {{ return sfpi::l_reg[sfpi::LRegs(reg)]; }}

// Lanes 0 to 3 take a byte each.
static void show(uint32_t part, sfpi::vUInt word) {{
    using namespace sfpi;
    const vUInt byte = (word >> ((as<vUInt>(vInt(vConstTileId)) & 6) << 2)) & 255;
    dst_reg[2 * part] = convert<vFloat>(as<vSMag>(byte), RoundMode::Nearest);
}}

static void show_all(bool replays) {{
    for (int part = 0; part < {REPLAY}; part++)
        show(part, word_in(part < {REGISTERS} ? part : part + 4));
    load(0, 1), load(1, 2), load(4, 0), load(5, 1);
    TTI_SFPSWAP(0, 0, 1, 0);
    const sfpi::vUInt swaps_indices = word_in(4);
    load(0, 0), load(1, 1);
    TTI_SFPSWAP(0, 1, 0, 1);
    show({LANES}, swaps_indices << 2 | word_in(0) << 8);
    for (int vector = 0; vector <= 32; vector++)
        sfpi::dst_reg[64 + vector] = float(vector);
    TTI_SFPLOAD(0, 0, stepping, 128);
    TTI_SFPLOAD(0, 0, staying, 128);
    TTI_SETRWC(0, 0, 0, 0, 0, p_setrwc::SET_D);
    show({MODE}, word_in(0) >> 16);
    load(7, 0);
    if (replays)
        lltt::replay(0, 1);
    TTI_SETRWC(0, 0, 0, 0, 0, p_setrwc::SET_D);
    show({REPLAY}, word_in(7));
}}

static void probe_temporaries() {{{PROBES}
}}
#endif

void kernel_main() {{
    const uint32_t argument = get_arg_val<uint32_t>(0), init = 2 * (argument % {WITHOUT_REPLAY});
    compute_kernel_hw_startup(0, 16);
    cb_reserve_back(0, 4);
    cb_push_back(0, 4);
    cb_wait_front(0, 4);
    cb_reserve_back(16, {SLOTS * (FIRST_RESULT + PARTS + 1)});
    for (uint32_t round = 0; round <= {FIRST_RESULT + PARTS}; round++) {{
        tile_regs_acquire();
        copy_init(0);
        for (uint32_t slot = 0; slot < 4; slot++)
            copy_tile(0, slot, slot);
        MATH((_llk_math_eltwise_unary_sfpu_init_once_()));
        MATH(spoil_all(round == 1));
        cases[init](0);
        if (round == 2 || round == 3)
            MATH(spoil_all(round % 2));
        if (round == {FIRST_RESULT + 1 + LANES})
            MATH(TTI_SFPCONFIG(0x104, 15, 7));
        else if (round > {FIRST_RESULT})
            MATH(spoil(round - {FIRST_RESULT + 1}, 0));
        if (round >= 2)
            cases[init + 1](0);
        if (round == 2)
            MATH(probe_temporaries());
        if (round < {FIRST_RESULT})
            MATH(RUN(show_all(argument < {WITHOUT_REPLAY})));
        tile_regs_commit();
        tile_regs_wait();
        for (uint32_t slot = 0; slot < {SLOTS}; slot++)
            pack_tile(slot, 16);
        tile_regs_release();
    }}
}}
"""


def includes_for(home: Path, code: str) -> str:
    """The headers of the API that define what the code calls."""
    called = set(re.findall(r"\b(\w+)\s*[<(]", code))
    api = home / "tt_metal/hw/inc"
    headers = sorted([*api.glob("api/compute/*.h"), *api.glob("api/compute/eltwise_unary/*.h")])
    headers = [path for path in headers if path.name != "reverseops.h"]  # it includes a file that is gone
    defining = [path for path in headers if called & set(re.findall(r"ALWI void (\w+)", path.read_text()))]
    return "\n".join(f'#include "{path.relative_to(api)}"' for path in defining)


def sample() -> Words:
    """Four tiles of bfloat16, of both signs, from 1/32 to 32, with some zeros and a few extremes."""
    random = np.random.default_rng(1)
    words = random.integers(0x3D00, 0x4200, (4, 1024)) | random.integers(0, 2, (4, 1024)) << 15
    words[:2, :8] = [0x7F80, 0xFF80, 0x7FC0, 0x7F00, 0xFF00, 0x0080, 0x4400, 0xC400]
    return np.where(random.random((4, 1024)) < 0.05, 0, words).astype(np.uint16)


def launch(device: ttnn.Device, source: str, argument: int, wide: bool, rough: bool) -> Words:
    results = np.zeros((SLOTS * (FIRST_RESULT + PARTS + 1), 1024), np.uint32 if wide else np.uint16)
    buffers = {0: (ttnn.bfloat16, sample()), 16: (ttnn.float32 if wide else ttnn.bfloat16, results)}
    with warnings.catch_warnings(action="ignore"), device.using(check=False):
        words: Words = vector_rig.run(device, source, buffers, [argument], wide, approximate=rough)[0]
    return words.reshape(-1, SLOTS, 1024)


def shown(tile: Words) -> list[int]:
    values = (tile.astype(np.uint32) << (32 - 8 * tile.itemsize)).view(np.float32)
    return [sum(int(values[64 * part + 2 * n]) << 8 * n for n in range(4)) for part in range(PARTS)]


def untouched(way: int) -> list[int]:
    words = [0x40533333 + way * 0x01111111 + part for part in range(REPLAY)]
    return [*words, 100 + way, 0x4000 * way, 4 * way]


class Footprint(NamedTuple):
    loads: int = 0
    init_spoils: int = 0
    reads: int = 0
    spoils: int = 0
    values: tuple[tuple[int, int], ...] = ()

    def __str__(self) -> str:
        values = ", ".join(f"[{part}] = 0x{value:X}" for part, value in self.values)
        return f"{{{', '.join(f'0x{parts:X}' for parts in self[:4])}, {{{values or 0}}}}}"


def mask(parts: Iterable[int]) -> int:
    return sum(1 << PART_NUMBERS[part] for part in parts)


def changed(rounds: Words) -> set[int]:
    """In the second way a swap moves other registers too, so that one only shows a reset of the lanes' settings."""
    states = [zip(shown(rounds[way, 0]), untouched(way), strict=True) for way in (0, 1)]
    first, second = ({part for part, (now, before) in enumerate(state) if now != before} for state in states)
    return first | (second - set(range(REGISTERS)))


def highest_reported(device: ttnn.Device, source: str) -> int:
    """Of the probed registers, or -1."""
    last_probe = source[: source.index("PROBE(0);")].count("\n") + 1
    assert device.last_result
    lines = [finding.sites[0].line for finding in device.last_result.findings if finding.code == "init-mismatch"]
    return max((last_probe - line for line in lines if 0 <= last_probe - line < REGISTERS), default=-1)


def measure(device: ttnn.Device, source: str, name: str, number: int, wide: bool, rough: bool) -> Footprint:
    try:
        rounds, whole_body = launch(device, source, number, wide, rough), False
    except ttnn.Error as error:
        if "SFPI in the replay buffer" not in str(error):
            raise
        rounds, whole_body = launch(device, source, number + WITHOUT_REPLAY, wide, rough), True
    results = rounds[FIRST_RESULT:]
    reads = {part for part in range(PARTS) if not np.array_equal(results[0], results[1 + part])}
    by_init, by_call = changed(rounds[:2]), changed(rounds[2:]) - ({REPLAY} if whole_body else set())
    highest = highest_reported(device, source)
    if highest not in by_call:
        by_call |= set(range(highest + 1)) - reads
    first, second = shown(rounds[0, 0]), shown(rounds[1, 0])
    loads = {
        part: first[part] for part in by_init if first[part] == second[part] and (part >= REGISTERS or part in reads)
    }
    if REPLAY in by_init | reads:
        # No instruction shows what the buffer holds, so it goes by the init. An average records what a sum does.
        loads[REPLAY] = zlib.crc32(SPELLINGS[name][0].replace("AVG", "SUM").encode())
    if name in KEEPERS:
        registers = set(range(REGISTERS))
        loads = {part: value for part, value in loads.items() if part not in registers}
        by_init, by_call, reads = by_init - registers, by_call - registers, reads - registers
    if set(loads) & CONSTANTS:
        by_init |= {0}  # a constant is loaded through L0
    return Footprint(
        mask(loads),
        mask(by_init - set(loads)),
        mask(reads & set(loads)),
        mask(by_call - reads),
        tuple(sorted((PART_NUMBERS[part], value) for part, value in loads.items())),
    )


def measure_all(device: ttnn.Device, home: Path, chip: str, wide: bool, rough: bool) -> dict[str, str]:
    names = names_for(chip, wide)
    codes = [f"{code};" for name in names for code in SPELLINGS[name]]
    source = vector_rig.with_cases(KERNEL, codes, includes_for(home, " ".join(codes)))
    return {name: str(measure(device, source, name, number, wide, rough)) for number, name in enumerate(names)}


def written(setting: tuple[str, bool, bool]) -> dict[str, str]:
    """What the header says now."""
    text = HEADER.read_text()
    footprints = re.findall(r"^    (\{.*\}),$", text, re.MULTILINE)
    rows = re.findall(r"\[TTK_SFPU_(\w+)\] = \{(.*)\}", text)
    return {name: footprints[int(numbers.split(",")[SETTINGS.index(setting)])] for name, numbers in rows}


def header_text(measured: list[dict[str, str]]) -> str:
    nothing = str(Footprint())
    footprints = list(
        dict.fromkeys([nothing, *(column.get(name, nothing) for name in SPELLINGS for column in measured)])
    )
    rows = {name: [footprints.index(column.get(name, nothing)) for column in measured] for name in SPELLINGS}
    return "\n".join(
        [
            f"/* Generated by tests/upstream/footprints.py, which runs the inits and functions of ttnn {RELEASE}. */",
            "/* clang-format off */",
            "static const struct footprint footprints[] = {",
            *(f"    {footprint}," for footprint in footprints),
            "};",
            "",
            "/* By chip, then by the width of DST, then by math_approx_mode. */",
            f"static const uint8_t footprint_numbers[TTK_SFPU_FOOTPRINTS][{len(SETTINGS)}] = {{",
            *(f"    [TTK_SFPU_{name}] = {{{', '.join(map(str, numbers))}}}," for name, numbers in rows.items()),
            "};",
        ]
    )


def main() -> None:
    home = tree(RELEASE)
    os.environ["TT_METAL_HOME"] = str(home)
    measured = []
    for chip, wide, rough in SETTINGS:
        device = ttnn.open_device(arch=chip, grid=(1, 1), timeout=300)
        try:
            measured.append(measure_all(device, home, chip, wide, rough))
        finally:
            ttnn.close_device(device)
    HEADER.write_text(header_text(measured) + "\n")


if __name__ == "__main__":
    main()
