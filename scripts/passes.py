"""passes.py PATHSPEC... -- COMMAND...: runs a slow check unless it has passed on these same files before.

A pass is an empty file in the user's cache, named by a digest of the check and of all that it read. So it holds for
any clone on the machine, and nothing is skipped on a guess. With TTGRID_CHECK_ALL set, earlier passes do not count.
"""

import hashlib
import os
import subprocess
import sys
from collections.abc import Iterable
from pathlib import Path

ROOT = Path(__file__).resolve().parent.parent
PASSES = Path(os.environ.get("XDG_CACHE_HOME") or Path.home() / ".cache") / "ttgrid-passes"


class Check:
    def __init__(self, words: Iterable[str], files: Iterable[Path]) -> None:
        digest = hashlib.sha256("\0".join(words).replace(str(ROOT), "").encode())
        for path in sorted({path.resolve() for path in files}):
            digest.update(str(path).replace(str(ROOT), "").encode() + hashlib.sha256(path.read_bytes()).digest())
        self.mark = PASSES / digest.hexdigest()

    def has_passed(self) -> bool:
        return not os.environ.get("TTGRID_CHECK_ALL") and self.mark.exists()

    def note_pass(self) -> None:
        PASSES.mkdir(parents=True, exist_ok=True)
        self.mark.touch()


def tracked(pathspecs: Iterable[str]) -> list[Path]:
    listing = subprocess.run(
        ["git", "ls-files", "--", *pathspecs], cwd=ROOT, capture_output=True, text=True, check=True
    )
    return [ROOT / name for name in listing.stdout.splitlines()]


def main() -> int:
    split = sys.argv.index("--")
    pathspecs, command = sys.argv[1:split], sys.argv[split + 1 :]
    check = Check(command, tracked([*pathspecs, command[0]]))
    if check.has_passed():
        print(f"left out: {' '.join(command)}, which has passed on the same inputs")
        return 0
    status = subprocess.run(command, check=False).returncode
    # The checks of installing build the last commit, so with uncommitted changes they have not seen these files.
    if status == 0 and subprocess.run(["git", "diff", "--quiet", "HEAD"], cwd=ROOT, check=False).returncode == 0:
        check.note_pass()
    return status


if __name__ == "__main__":
    sys.exit(main())
