"""Misuses of the vector unit's state, each beside a legal look-alike. Both sets of headers must judge them alike."""

import warnings

import numpy as np
import vector_rig

import ttgrid as ttnn

HEADERS = ["compute_kernel_api", "cumsum", "ema", "topk", "welford"]
HEADERS += [
    f"eltwise_unary/{name}"
    for name in ("clamp", "comp", "exp", "gelu", "recip", "relu", "rsqrt", "sqrt", "trigonometry")
]

NINE = "".join(f"vFloat v{i} = dst_reg[{i}]; " for i in range(9))
EIGHT = NINE.replace("vFloat v8 = dst_reg[8]; ", "")
STORES = "".join(f"dst_reg[{7 - i}] = v{i}; " for i in range(8))
LOAD, STORE = "TTI_SFPLOAD(0, 0, ADDR_MOD_3, 0);", "TTI_SFPSTORE(1, 0, ADDR_MOD_3, 0);"
UPDATE = "welford_update<0>(0, 0, {});"
REDUCE = "sfpu_reduce{}<PoolType::{}, DataFormat::Float16_b>({});"

# A kernel's own functions. The first init is enclosed as tt-metal's are, and the others write by bare instructions.
OWN = """
#ifdef TRISC_MATH
template <bool> void set_scale() { sfpi::vConstFloatPrgm0 = 3.0f; }
void scale_face() { sfpi::dst_reg[0] = sfpi::dst_reg[0] * sfpi::vConstFloatPrgm0; }
#endif
#define SCALE_FACES(dst) MATH(_llk_math_eltwise_unary_sfpu_params_(scale_face, dst, VectorMode::RC))
ALWI void triple_tile_init() { MATH(SFPU_UNARY_INIT_FN(unused, set_scale, (false))); }
ALWI void triple_tile(uint32_t dst) { SCALE_FACES(dst); }
ALWI void halve_tile_init() { MATH(SFPU_UNARY_INIT(unused)); MATH((sfpi::vConstFloatPrgm0 = 0.5f)); }
ALWI void halve_tile(uint32_t dst) { SCALE_FACES(dst); }
ALWI void scale_tile_init(float factor = 7) { MATH((sfpi::vConstFloatPrgm0 = factor)); }
ALWI void scale_tile(uint32_t dst) { SCALE_FACES(dst); }
ALWI void noisy_tile_init() { MATH((sfpi::vConstFloatPrgm0 = 9.0f)); cb_pop_front(0, 99); MATH(tile_regs_commit()); }
ALWI void noisy_tile(uint32_t dst) { SCALE_FACES(dst); }
"""

# The code of the only finding, or None, and the lines. The finding must name the READER, and then any WRITER,
# or their definitions if they are the kernel's own.
CASES = {
    "missing": ("init-mismatch", ["relu_tile_init();", "recip_tile(0); // READER"]),
    "needing none": (None, ["recip_tile_init();", "relu_tile(0);"]),
    "replaced": ("init-mismatch", ["sqrt_tile_init();", "sin_tile_init(); // WRITER", "sqrt_tile(0); // READER"]),
    "another's": ("init-mismatch", ["sin_tile_init(); // WRITER", "sqrt_tile(0); // READER"]),
    "repeated": (None, ["sqrt_tile_init();", "sin_tile_init();", "sqrt_tile_init();", "sqrt_tile(0);"]),
    "followed by a harmless one": (None, ["sqrt_tile_init();", "relu_tile_init();", "sqrt_tile(0);"]),
    "of the same family": (None, ["rsqrt_tile_init();", "sqrt_tile(0);"]),
    "of the other variant": ("init-mismatch", ["exp_tile_init<true>(); // WRITER", "exp_tile<false>(0); // READER"]),
    "of the same variant": (None, ["exp_tile_init<true>();", "exp_tile<true>(0);"]),
    "of the other clamping": (
        "init-mismatch",
        ["exp_tile_init<true>(); // WRITER", "exp_tile<true, false, InputClamping::None>(0); // READER"],
    ),
    "of the same clamping": (
        None,
        ["exp_tile_init<true, 0x3F800000, InputClamping::None>(); exp_tile<true, false, InputClamping::None>(0);"],
    ),
    "address mode unset": ("init-mismatch", ["sqrt_tile_init();", "gtz_tile(0); // READER"]),
    "address mode kept": (None, ["gtz_tile_init(); sqrt_tile_init(); gtz_tile(0);"]),
    "scan without its init": ("init-mismatch", ["sqrt_tile_init();", "cumsum_tile(0); // READER"]),
    "statistics without their init": ("init-mismatch", ["sqrt_tile_init();", f"{UPDATE} // READER"]),
    "table of the other variant": ("init-mismatch", ["gelu_tile_init<false>();", "gelu_tile<true>(0); // READER"]),
    "statistics overwritten": (
        "init-mismatch",
        ["log_tile_init();", "welford_init();", UPDATE, "log_tile(1); // WRITER", f"{UPDATE} // READER"],
    ),
    "statistics saved": (
        None,
        [
            f"welford_init(); {UPDATE} welford_save_state(2);",
            "log_tile_init(); log_tile(1);",
            f"welford_init(); welford_restore_state(2); {UPDATE}",
        ],
    ),
    "scan overwritten": (
        "init-mismatch",
        [
            "sin_tile_init(); cumsum_tile_init(); cumsum_tile(0);",
            "sin_tile(1); // WRITER",
            "cumsum_tile(2, false); // READER",
        ],
    ),
    "scan begun again": (None, ["sin_tile_init(); cumsum_tile_init(); cumsum_tile(0); sin_tile(1); cumsum_tile(2);"]),
    "own constant unset": ("init-mismatch", ["SFPI(r = a * vConstFloatPrgm0;) // READER"]),
    "own constant set": (None, ["MATH((sfpi::vConstFloatPrgm0 = 1.5f));", "SFPI(r = a * vConstFloatPrgm0;)"]),
    "own init replaced": (
        "init-mismatch",
        ["triple_tile_init();", "sin_tile_init(); // WRITER", "triple_tile(0); // READER"],
    ),
    "own init forgotten": ("init-mismatch", ["sin_tile_init(); // WRITER", "triple_tile(0); // READER"]),
    "own init last": (None, ["sin_tile_init(); sin_tile(0); triple_tile_init(); relu_tile_init(); triple_tile(0);"]),
    "own init in another's way": (
        "init-mismatch",
        ["sin_tile_init();", "triple_tile_init(); // WRITER", "sin_tile(0); // READER"],
    ),
    "bare init replaced": (
        "init-mismatch",
        ["halve_tile_init();", "scale_tile_init(5); // WRITER", "halve_tile(0); // READER", "scale_tile(0);"],
    ),
    "parameter changed": (None, ["halve_tile_init(); halve_tile(0); scale_tile_init(5); halve_tile(0);"]),
    "bare inits in turn": (
        None,
        ["halve_tile_init(); scale_tile_init(5); scale_tile(0); halve_tile_init(); halve_tile(0);"],
    ),
    "init with an argument replaced": (
        "init-mismatch",
        ["scale_tile_init(5); scale_tile(0);", "sin_tile_init(); // WRITER", "scale_tile(0); // READER"],
    ),
    "init with other arguments": (None, ["scale_tile_init(5); scale_tile(0); scale_tile_init(6); scale_tile(0);"]),
    "init that does more": (None, ["scale_tile_init(5); scale_tile_init(6); noisy_tile(0);"]),
    "constant used as a temporary": (
        "init-mismatch",
        ["clamp_tile_init(); sqrt_tile_init();", "clamp_tile(0, 0, 0x3F800000); // WRITER", "sqrt_tile(0); // READER"],
    ),
    "table used for temporaries": (
        "init-mismatch",
        ["gelu_tile_init<true>();", "abs_tile(1); // WRITER", "gelu_tile<true>(0); // READER"],
    ),
    "other guess for the reciprocal": (None, ["sigmoid_tile_init(); recip_tile_init(); sigmoid_tile(0);"]),
    "variants that load the same": (None, ["log_tile_init<true>(); log_tile<false>(0);"]),
    "clamping that is not used": (None, ["exp_tile_init<false>(); exp_tile<false, false, InputClamping::None>(0);"]),
    "recording replaced": (
        "init-mismatch",
        [REDUCE.format("_init", "SUM", ""), "cumsum_tile_init(); // WRITER", REDUCE.format("", "SUM", 0) + "// READER"],
    ),
    "recording of another pool": (
        "init-mismatch",
        [REDUCE.format("_init", "MAX", "") + "// WRITER", REDUCE.format("", "MIN", 0) + "// READER"],
    ),
    "recording kept": (None, [REDUCE.format("_init", "SUM", ""), "sqrt_tile_init();", REDUCE.format("", "SUM", 0)]),
    "lanes reset": (
        "init-mismatch",
        ["topk_tile_init();", "sqrt_tile_init(); // WRITER", "topk_local_sort(0, 0, 5); // READER"],
    ),
    "lanes kept": (None, ["sqrt_tile_init(); topk_tile_init(); topk_local_sort(0, 0, 5); topk_merge(0, 0, 32);"]),
    "average overwritten": (
        "init-mismatch",
        [
            "sin_tile_init(); ema_init(0x3F000000, 0x3F000000); ema_clear_previous_output(); ema_tile(0);",
            "sin_tile(2); // WRITER",
            "ema_tile(0); // READER",
        ],
    ),
    "statistics beside a small function": (
        None,
        [f"recip_tile_init(); welford_init(); {UPDATE} recip_tile(1); {UPDATE}"],
    ),
    "nine vectors": ("vector-misuse", [f"SFPI({NINE} {STORES} r = v8;) // READER"]),
    "eight vectors": (None, [f"SFPI({EIGHT} {STORES} r = 1.0f;)"]),
    "early read": ("vector-misuse", [f"SFPI({LOAD} TTI_SFPMUL(0, 0, 9, 1, 0); {STORE} r = 1.0f;) // READER"]),
    "timely read": (None, [f"SFPI({LOAD} TTI_SFPMUL(0, 0, 9, 1, 0); TTI_SFPNOP; {STORE} r = 1.0f;)"]),
    "nothing recorded": ("init-mismatch", ["SFPI(lltt::replay(0, 2); r = a;) // READER"]),
    "recorded": (None, [f"SFPI(lltt::record(0, 2); {LOAD} TTI_SFPNOP; lltt::replay(0, 2); r = a;)"]),
}


def findings_of(device, source, case):
    buffers = {index: (ttnn.bfloat16, np.full((96, 1024), 0x3F80, np.uint16)) for index in (0, 16)}
    with warnings.catch_warnings():
        warnings.simplefilter("ignore", ttnn.KernelWarning)
        try:
            vector_rig.run(device, source, buffers, [case])
        except ttnn.Error as error:
            if not error.result.findings:
                raise
    return [finding for finding in device.last_result.findings if finding.level != "note"]


def line_of(source, text):
    return source[: source.index(text)].count("\n") + 1 if text in source else None


def misjudged(device):
    """The cases that got other findings than they should, with those that they got."""
    codes = [f"/* {name} */\n" + "\n".join(lines) + "\n" for name, (_, lines) in CASES.items()]
    includes = "\n".join(f'#include "api/compute/{name}.h"' for name in HEADERS)
    source = vector_rig.with_cases(vector_rig.ONE_ROUND, codes, includes + OWN)
    wrong = {}
    for case, (name, (code, lines)) in enumerate(CASES.items()):
        first = line_of(source, f"/* {name} */") + 1
        marked = [(first + n, line) for role in ("READER", "WRITER") for n, line in enumerate(lines) if role in line]
        named = [line_of(source, "ALWI void " + line.split("(")[0] + "(") or number for number, line in marked]
        findings = findings_of(device, source, case)
        got = [(finding.code, [site.line for site in finding.sites][: len(named)]) for finding in findings]
        if got != ([(code, named)] if code else []):
            wrong[name] = (named, [finding.message for finding in findings])
    return wrong
