"""SFPI, raw instructions and the checks of the vector unit's state, with the standalone headers."""

import contextlib

import numpy as np
import pytest
import vector_faults
import vector_rig

import ttgrid as ttnn

pytestmark = pytest.mark.filterwarnings("error::ttgrid.KernelWarning")


@pytest.fixture
def device_params(request):
    return {"arch": getattr(request, "param", "wormhole"), "grid": vector_rig.GRID, "timeout": 60}


def run_once(device, codes, case):
    words = vector_rig.recorded_inputs()
    buffers = {0: (ttnn.bfloat16, words), 16: (ttnn.bfloat16, np.zeros_like(words))}
    vector_rig.run(device, vector_rig.with_cases(vector_rig.ONE_ROUND, codes), buffers, [case], unwritten=[1])


@pytest.mark.parametrize("device_params", ["wormhole", "blackhole"], indirect=True)
def test_sfpi_has_the_recorded_bits(device, device_params):
    chip = device_params["arch"]
    names = [name for name, case in vector_rig.RECORDED.items() if "SFPI" in case["code"] and f"{chip} float32" in case]
    assert vector_rig.differing_recordings(device, chip, "float32", names, sets=[{}]) == []


# Each is what SFPI's own headers make of the expression beside it, whose bits are recorded.
BUILTINS = {
    "sfpabs(a.get(), 1)": "abs(a)",
    "sfpexexp(a.get(), 1)": "exexp(a, ExponentMode::Biased)",
    "sfpexman(a.get(), 0)": "exman(a, MantissaMode::ImplicitOne)",
    "sfplz(a.get(), 4)": "lz(as<vInt>(a), LZMode::IgnoreSign)",
    "sfpadd(__builtin_rvtt_sfpmul(a.get(), b.get(), 0), c.get(), 0)": "a * b + c",
    "sfpxor(__builtin_rvtt_sfpor(a.get(), b.get()), c.get())": "(as<vInt>(a) | as<vInt>(b)) ^ as<vInt>(c)",
    "sfpand(a.get(), __builtin_rvtt_sfpnot(b.get()))": "as<vInt>(a) & ~as<vInt>(b)",
    "sfpmov(a.get(), 1)": "-a",
    "sfpsetexp_v(a.get(), b.get(), 2)": "copyexp(a, b)",
    "sfpsetexp_i(a.get(), 130, 0)": "setexp(a, 130)",
    "sfpsetman_v(a.get(), b.get(), 0)": "copyman(a, b)",
    "sfpsetman_i(a.get(), 77, 0)": "setman(a, 77)",
    "sfpsetsgn_v(a.get(), b.get(), 0)": "copysgn(a, b)",
    "sfpsetsgn_i(a.get(), 1, 0)": "setsgn(a, 1)",
    "sfpdivp2(a.get(), -3, 1)": "addexp(a, -3)",
    "sfpshft_i(a.get(), -3, 0)": "as<vUInt>(a) >> 3",
    "sfpcast(a.get(), 0)": "convert<vFloat>(as<vSMag>(a), RoundMode::Nearest)",
    "sfpstochrnd(a.get(), 1, 0)": "convert<vFloat16b>(a, RoundMode::Nearest)",
    "sfpreadlreg(15)": "vInt(vConstTileId)",
}


def test_builtins_are_the_operations_that_sfpi_makes_of_them(device):
    stored = "dst_reg[0] = as<vUInt>({}); dst_reg++; continue;"
    codes = [stored.format(code) for pair in BUILTINS.items() for code in (f"vInt(__builtin_rvtt_{pair[0]})", pair[1])]
    source = vector_rig.with_cases(
        vector_rig.ONE_ROUND.replace("(0, t, 0)", "(0, 70, 0)"), map("SFPI({})".format, codes)
    )
    buffers = {0: (ttnn.bfloat16, vector_rig.recorded_inputs()), 16: (ttnn.float32, np.zeros((96, 1024), np.uint32))}
    for number, builtin in enumerate(BUILTINS):
        given, wanted = vector_rig.run(device, source, buffers, [2 * number, 2 * number + 1], wide=True)[:, 0]
        assert wanted.any() and np.array_equal(given, wanted), builtin


def test_each_misuse_of_state_is_named_and_no_look_alike(device):
    assert vector_faults.misjudged(device) == {}


def test_what_is_not_modelled_is_an_error_that_names_it(device):
    cases = {
        "SFPLOADMACRO": "SFPI(TTI_SFPLOADMACRO(0, 0, 3, 0); r = a;)",
        "SFPGT on Wormhole": "SFPI(TTI_SFPGT(0, 9, 10, 1); r = a;)",
        "SFPI in the replay buffer": "SFPI(lltt::record(0, 2); r = a * b;)",
        "Set TT_METAL_HOME": "sqrt_tile_init(); SFPI(r = a * vConstFloatPrgm0;)",
    }
    for case, message in enumerate(cases):
        with pytest.raises(ttnn.Error, match=rf"(?s){message}.*\[unsupported\]"):
            run_once(device, cases.values(), case)


def test_undefined_values_follow_lanes(device):
    # Lane 3 of each group takes the junk. Each case hides it, or fails to.
    junk = "cb_reserve_back(1, 1); cb_push_back(1, 1); cb_wait_front(1, 1); copy_tile(1, 0, 1);"
    lane = "(vInt(vConstTileId) & 14)"
    taken = f"r = a; v_if({lane} == 6) {{ r = b; }} v_endif; r = r * c + 1.0f;"
    reaches_output = {
        f"v_if({lane} == 6) {{ r = c; }} v_endif;": False,
        f"v_if({lane} == 8) {{ r = c; }} v_endif;": True,
        f"r = subvec_shflror1(r); v_if({lane} == 8) {{ r = c; }} v_endif;": False,
        f"r = subvec_shflror1(r); v_if({lane} == 6) {{ r = c; }} v_endif;": True,
        "r = r * 0.0f;": False,
        "v_if(r < 2.0f) { r = c; } v_else { r = c + 1.0f; } v_endif;": True,
    }
    codes = [f"{junk} SFPI({taken} {code})" for code in reaches_output]
    for case, reaches in enumerate(reaches_output.values()):
        with pytest.raises(ttnn.Error, match="uninit-read") if reaches else contextlib.nullcontext():
            run_once(device, codes, case)


def test_names_of_sfpi_are_free_for_a_kernels_own_use(device):
    source = """#include "api/compute/common.h"
    static const uint32_t lut[] = {3, 4}, swap = 1;
    static_assert(DataLayout::TILE != DataLayout::ROW_MAJOR);
    #define APPROXIMATE 1
    #define last_tile_init(a, b)
    const uint32_t first_tile = 0, first_tile_init = 1, last_tile = 0;
    static_assert(first_tile < first_tile_init && last_tile < APPROXIMATE);
    void kernel_main() { MATH(DPRINT << lut[swap] << ENDL()); }
    """
    vector_rig.run(device, source, {16: (ttnn.bfloat16, np.zeros((1, 1024), np.uint16))})
    assert device.last_result.prints.endswith("4\n")
