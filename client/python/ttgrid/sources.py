"""The files that a run's kernels were built from, as they were then."""

import functools
import os
import time
from collections.abc import Iterable, Mapping, Sequence
from pathlib import Path
from typing import Any

from .errors import InputError


@functools.lru_cache(maxsize=256)
def _shared(content: bytes) -> bytes:
    """One copy for all the results of a kernel."""
    return content


def _normal(path: "str | Path") -> Path:
    return Path(os.path.normpath(path))


def _crossed_folders(paths: Iterable[Path]) -> set[Path]:
    """Those that a path enters and leaves again by "..", which must exist even if they hold no file."""
    return {_normal(parent.parent) for path in paths for parent in path.parents if parent.name == ".."}


class Sources:
    """Made just before a run, since a source may be edited while it runs. Only the run knows the headers."""

    def __init__(self, kernels: Sequence[Mapping[str, Any]]) -> None:
        self._kernels = kernels
        self._started = time.time_ns()
        self._problem: str | None = None
        self._files: list[dict[Path, bytes]] = []
        for kernel in kernels:
            source = Path(kernel["kernel_source"])
            self._files.append({source: os.fsencode(kernel["text"]) if "text" in kernel else self._read(source)})

    def _read(self, path: Path) -> bytes:
        try:
            content, changed = path.read_bytes(), path.stat().st_mtime_ns
        except OSError as error:
            self._problem = f"{path} could not be read: {error.strerror}"
            return b""
        if self._started < changed <= time.time_ns():
            self._problem = f"{path} was edited during the run"
        return _shared(content)

    def add_headers(self, outcome: Mapping[str, Any]) -> None:
        """Takes the JSON of the run's result, which lists no kernels if it never came to building them."""
        built = [kernel for step in outcome["steps"] for kernel in step.get("kernels", ())]
        for files, kernel in zip(self._files, built, strict=False):
            known = {_normal(path) for path in files}
            files |= {Path(path): self._read(Path(path)) for path in kernel["files"] if _normal(path) not in known}

    def bundle(self) -> tuple[list[dict[str, Any]], dict[str, bytes]]:
        """The kernels with paths under kernels/, and the files there, which keep their places to each other."""
        if self._problem:
            raise InputError(f"the kernels cannot be saved as they ran, since {self._problem}; run them again")
        bundled = []
        saved: dict[str, bytes] = {}
        for index, (kernel, files) in enumerate(zip(self._kernels, self._files, strict=True)):
            found = {_normal(path): content for path, content in files.items()}
            for folder in _crossed_folders(files):
                if not any(path.is_relative_to(folder) for path in found):
                    found[folder / ".keep"] = b""
            folders = [_normal(folder) for folder in kernel["include_paths"]]
            folders = [folder for folder in folders if any(path.is_relative_to(folder) for path in found)]

            root = os.path.commonpath([*(path.parent for path in found), *folders])
            moved = {path: os.path.normpath(f"kernels/{index}/{path.relative_to(root)}") for path in (*found, *folders)}
            saved |= {moved[path]: content for path, content in found.items()}
            paths = {
                "kernel_source": moved[_normal(kernel["kernel_source"])],
                "include_paths": [moved[folder] for folder in folders],
            }
            bundled.append({key: value for key, value in (dict(kernel) | paths).items() if key != "text" and value})
        return bundled, saved
