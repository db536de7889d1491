"""What a script needs to compile against the kernel headers without a daemon."""

import subprocess
import sys
import tempfile
from collections.abc import Mapping
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
API = ROOT / "api"
FORWARDERS = tempfile.TemporaryDirectory(prefix="ttgrid-forwarders-")
subprocess.run([sys.executable, API / "write_forwarders.py", API / "forwarders.txt", FORWARDERS.name], check=True)
OURS = [API / "metal", API / "sfpi", API / "platform", Path(FORWARDERS.name), API]

# As compiler/recipe.c has them, as far as they decide what compiles.
DIALECT = ["-std=c++20", "-fno-exceptions", "-fno-rtti", "-fno-char8_t", "-funsigned-char", "-fms-extensions", "-w"]
DIALECT += [
    f"-Wno-{name}"
    for name in (
        "narrowing",
        "invalid-constexpr",
        "register",
        "enum-constexpr-conversion",
        "missing-template-arg-list-after-template-kw",
    )
]

# What the builder defines for a kernel on an 8x8 Wormhole.
CONFIGURATION = {
    "KERNEL_BUILD": 1,
    "ARCH_WORMHOLE": 1,
    "NUM_DRAM_BANKS": 12,
    "NUM_L1_BANKS": 64,
    "DRAM_ALIGNMENT": 32,
    "MEM_L1_SIZE": 1499136,
    "NOC_MAX_BURST_SIZE": 8192,
    "NOC_WORD_BYTES": 32,
    "NOC_X_SIZE": 10,
    "NOC_Y_SIZE": 12,
    "VIRTUAL_TENSIX_START_X": 18,
    "VIRTUAL_TENSIX_START_Y": 18,
    "TTGRID_CBS": 32,
    "TTGRID_FOR_EACH_ACCESSOR(X)": "",
    "TTGRID_UNKNOWN_PAGE_BYTES": 2048,
    "TTGRID_NAMED_RTAS": 0,
    "TTGRID_NAMED_CRTAS": 0,
    "TTGRID_BOUND_TENSORS": 0,
}
DATA_MOVEMENT = {"COMPILE_FOR_NCRISC": 1, "PROCESSOR_INDEX": 1, "NOC_INDEX": 0, "NOC_MODE": 0}
COMPUTE = {
    "TTGRID_COMPUTE": 1,
    "TTGRID_MATH_FIDELITY": 4,
    "TTGRID_FP32_DEST": 0,
    "TTGRID_FULL_SYNC": 0,
    "TTGRID_APPROX": 0,
}
PASSES = [
    COMPUTE | {"COMPILE_FOR_TRISC": number, "PROCESSOR_INDEX": 2 + number, f"TRISC_{name}": 1, f"UCK_CHLKC_{name}": 1}
    for number, name in enumerate(("UNPACK", "MATH", "PACK"))
]


def define_all(macros: Mapping[str, object]) -> str:
    return "".join(f"#define {name} {value}\n" for name, value in macros.items())
