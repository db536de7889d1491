"""Misuses of the vector unit's state, each beside a legal look-alike. Both sets of headers must judge them alike."""

import warnings

import numpy as np
import vector_rig

import ttgrid as ttnn

HEADERS = ["compute_kernel_api", "cumsum", "welford"]
HEADERS += [
    f"eltwise_unary/{name}" for name in ("comp", "exp", "gelu", "recip", "relu", "rsqrt", "sqrt", "trigonometry")
]

NINE = "".join(f"vFloat v{i} = dst_reg[{i}]; " for i in range(9))
EIGHT = NINE.replace("vFloat v8 = dst_reg[8]; ", "")
STORES = "".join(f"dst_reg[{7 - i}] = v{i}; " for i in range(8))
LOAD, STORE = "TTI_SFPLOAD(0, 0, ADDR_MOD_3, 0);", "TTI_SFPSTORE(1, 0, ADDR_MOD_3, 0);"
UPDATE = "welford_update<0>(0, 0, {});"

# The code of the only finding, or None, and the lines. The finding must name the READER, and then any WRITER.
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
        ["recip_tile_init();", "welford_init();", UPDATE, "recip_tile(1); // WRITER", f"{UPDATE} // READER"],
    ),
    "statistics saved": (
        None,
        [
            f"welford_init(); {UPDATE} welford_save_state(2);",
            "recip_tile_init(); recip_tile(1);",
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


def misjudged(device):
    """The cases that got other findings than they should, with those that they got."""
    codes = [f"/* {name} */\n" + "\n".join(lines) + "\n" for name, (_, lines) in CASES.items()]
    includes = "\n".join(f'#include "api/compute/{name}.h"' for name in HEADERS)
    source = vector_rig.with_cases(vector_rig.ONE_ROUND, codes, includes)
    wrong = {}
    for case, (name, (code, lines)) in enumerate(CASES.items()):
        first = source[: source.index(f"/* {name} */")].count("\n") + 2
        named = [first + n for role in ("READER", "WRITER") for n, line in enumerate(lines) if role in line]
        findings = findings_of(device, source, case)
        got = [(finding.code, [site.line for site in finding.sites][: len(named)]) for finding in findings]
        if got != ([(code, named)] if code else []):
            wrong[name] = (named, [finding.message for finding in findings])
    return wrong
