"""tidy.py BUILD_DIR [FILE...]: runs clang-tidy on each tracked C file, as the build compiles it.

A file is left out if it has passed before with the same flags and headers.
"""

import json
import os
import shlex
import subprocess
import sys
from concurrent.futures import ThreadPoolExecutor
from pathlib import Path

from passes import ROOT, Check, tracked

GCC_ONLY = {"-fno-crossjumping", "-fno-tree-tail-merge", "-fno-ipa-icf"}
# Test kernels, fuzz targets and the installed library's client are in no rule of a usual build.
OTHER_FLAGS = ["-std=gnu11", "-D_GNU_SOURCE", "-I.", "-Iapi", "-Iclient/include"]
QUIET = ["-Wno-unknown-warning-option", "-Wno-ignored-optimization-argument", "-Wno-error"]


def flags_by_file(build: Path) -> dict[Path, list[str]]:
    flags: dict[Path, list[str]] = {}
    for entry in json.loads((build / "compile_commands.json").read_text()):
        words = shlex.split(entry["command"])
        first_flag = next(index for index, word in enumerate(words) if word.startswith("-"))
        kept = [word for word in words[first_flag : words.index("-MD")] if word not in GCC_ONLY]
        flags.setdefault((build / entry["file"]).resolve(), kept)
    return flags


def output_of(*command: str | Path, folder: Path = ROOT) -> str:
    return subprocess.run(command, cwd=folder, stdout=subprocess.PIPE, text=True, check=True).stdout


def lint(source: Path, flags: list[str], folder: Path, version: str) -> str:
    rule = output_of("clang", "-MM", "-MT", "", "-w", *flags, source, folder=folder)
    inputs = [folder / name for name in shlex.split(rule.replace("\\\n", " "))[1:]]
    check = Check([version, *flags], [*inputs, ROOT / ".clang-tidy"])
    if check.has_passed():
        return "unchanged"
    command: list[str | Path] = ["clang-tidy", "--quiet", source, "--", *flags, *QUIET]
    done = subprocess.run(command, cwd=folder, capture_output=True, text=True, check=False)
    if done.returncode != 0:
        print(done.stdout or done.stderr, end="", flush=True)
        return "failed"
    check.note_pass()
    return "passed"


def main() -> int:
    build = Path(sys.argv[1]).resolve()
    flags, version = flags_by_file(build), output_of("clang-tidy", "--version").split("version")[1].split()[0]

    def lint_one(source: Path) -> str:
        if source in flags:
            return lint(source, flags[source], build, version)
        return lint(source, [*OTHER_FLAGS, f"-I{build}"], ROOT, version)

    sources = [path for path in tracked(sys.argv[2:] or ["*.c"]) if path.suffix == ".c"]
    with ThreadPoolExecutor(os.cpu_count()) as pool:
        outcomes = list(pool.map(lint_one, sources))
    print(f"clang-tidy: {outcomes.count('passed')} files passed, {outcomes.count('failed')} have findings")
    if "unchanged" in outcomes:
        print(f"left out: clang-tidy on {outcomes.count('unchanged')} files, which have passed with the same headers")
    return int("failed" in outcomes)


if __name__ == "__main__":
    sys.exit(main())
