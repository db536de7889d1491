"""write_forwarders.py LIST FOLDER: makes FOLDER hold the headers of LIST, and nothing else."""

import sys
from collections.abc import Iterator
from pathlib import Path


def forwarders(listing: str) -> Iterator[tuple[str, str]]:
    """Each header's name, and the one that it includes."""
    target = ""
    for line in listing.splitlines():
        if line.startswith("["):
            target = line.strip("[]")
        elif line and not line.startswith("#"):
            folder, *names = line.split()
            yield from ((folder + name, target) for name in names)


def text_of(name: str, target: str) -> str:
    if target == "inlined":
        return f"TTGRID_BEGIN_INLINING\n#include_next <{name.removeprefix('./')}>\nTTGRID_END_INLINING\n"
    return f"#include <{target}>\n"


def main(listing: Path, folder: Path) -> None:
    texts = {folder / name: text_of(name, target) for name, target in forwarders(listing.read_text())}
    for stale in [path for path in folder.rglob("*") if path.is_file() and path not in texts]:
        stale.unlink()
    for path, text in texts.items():
        if not path.is_file() or path.read_text() != text:  # a daemon may be compiling with it
            path.parent.mkdir(parents=True, exist_ok=True)
            path.write_text(text)


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]))
