"""tidy.py BUILD_DIR: runs clang-tidy once on each tracked C file, as the build compiles it."""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

GCC_ONLY = {"-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf"}
# Test kernels, fuzz targets and the installed library's client are in no rule of a usual build.
OTHER_FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-I.", "-Iapi", "-Iclient/include"]


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        kept = [word for word in words[1 : words.index("-MD")] if word not in GCC_ONLY]
        flags.setdefault((build / entry["file"]).resolve(), [f"-working-directory={build}", *kept])
    return flags


def check(source: Path, flags: list[str]) -> bool:
    quiet = ["-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument", "-Wno-error"]
    done = subprocess.run(["clang-tidy", "--quiet", source, "--", *flags, *quiet], capture_output=True, text=True)
    if done.returncode != 0:
        print(done.stdout or done.stderr, end="", flush=True)
    return done.returncode == 0


def main() -> int:
    flags = flags_by_file(Path(sys.argv[1]).resolve())
    others = [*OTHER_FLAGS, f"-I{sys.argv[1]}"]
    tracked = subprocess.run(
        ["git", "ls-files", *(sys.argv[2:] or ["*.c"])], capture_output=True, text=True, check=True
    )
    sources = [Path(name).resolve() for name in tracked.stdout.splitlines() if name.endswith(".c")]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        failed = list(pool.map(lambda source: check(source, flags.get(source, others)), sources)).count(False)
    print(f"clang-tidy: {len(sources)} files, {failed} with findings")
    return 1 if failed else 0


if __name__ == "__main__":
    sys.exit(main())
