"""Gathers kernels with the headers of their own that they include."""

import os
import re
from collections.abc import Mapping, Sequence
from pathlib import Path
from typing import Any

_INCLUDE = re.compile(rb'^[ \t]*#[ \t]*include[ \t]*["<]([^">\n]+)[">]', re.MULTILINE)


def _gather(path: Path, content: bytes, folders: Sequence[Path], found: dict[Path, bytes]) -> None:
    """Headers that are in none of the folders are the kernel API's or the system's, and are left out."""
    found[path] = content
    for name in _INCLUDE.findall(content):
        candidates = (Path(os.path.normpath(folder / os.fsdecode(name))) for folder in (path.parent, *folders))
        header = next((candidate for candidate in candidates if candidate.is_file()), None)
        if header and header not in found:
            _gather(header, header.read_bytes(), folders, found)


def bundle_kernels(kernels: Sequence[Mapping[str, Any]]) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
    """Returns the kernels with paths under kernels/, and the files there, which keep their places to each other."""
    bundled = []
    files: dict[str, bytes] = {}
    for index, kernel in enumerate(kernels):
        source = Path(os.path.normpath(kernel["kernel_source"]))
        folders = [Path(folder) for folder in kernel["include_paths"]]
        found: dict[Path, bytes] = {}
        _gather(source, os.fsencode(kernel["text"]) if "text" in kernel else source.read_bytes(), folders, found)
        folders = [folder for folder in folders if any(path.is_relative_to(folder) for path in found)]

        root = os.path.commonpath([*(path.parent for path in found), *folders])
        moved = {path: os.path.normpath(f"kernels/{index}/{path.relative_to(root)}") for path in (*found, *folders)}
        files |= {moved[path]: content for path, content in found.items()}
        paths = {"kernel_source": moved[source], "include_paths": [moved[folder] for folder in folders]}
        bundled.append({key: value for key, value in (dict(kernel) | paths).items() if key != "text" and value})
    return bundled, files
