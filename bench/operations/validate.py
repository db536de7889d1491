#!/usr/bin/env python3
"""Compares the time model with whole operations on real cards, and fails if it misses its target."""

import argparse
import statistics
import subprocess
import sys
import tempfile
from collections.abc import Sequence
from pathlib import Path

import fit
import recordings
import table
from recordings import Recording

TARGET = 0.20


def parse_arguments() -> argparse.Namespace:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("table", type=Path, metavar="OPERATIONS.tsv")
    parser.add_argument("--keep", type=Path, metavar="DIR", help="keep the recordings there, and use those it has")
    parser.add_argument("--fit", action="store_true", help="print constants that fit, and no row that is held out")
    return parser.parse_args()


def print_rows(side: str, found: Sequence[Recording]) -> list[float]:
    errors = []
    for one, estimate in zip(found, recordings.replay(found, {}), strict=True):
        errors.append(estimate["ns"] / one.row.ns - 1)
        largest = max(estimate["critical"], key=estimate["critical"].get)
        figures = f"{one.row.ns:7.0f} {estimate['ns']:7.0f} {errors[-1]:+5.0%}"
        print(
            f"{one.row.line:4} {one.row.arch:9} {side:8} {figures} {largest:11} {one.row.title} {one.change}".rstrip()
        )
    return errors


def compare(found: Sequence[Recording], held_out: set[str]) -> bool:
    print("line chip      side     card ns   model error mostly      operation")
    print_rows("changed", [one for one in found if one.change])
    met = True
    summary = ["chip      side     rows median worst"]
    for arch in sorted({one.row.arch for one in found}, key=table.ARCHS.index):
        comparable = [one for one in found if one.row.arch == arch and not one.change]
        for side, is_held in ("fitted", False), ("held out", True):
            errors = print_rows(side, [one for one in comparable if (one.row.family in held_out) == is_held])
            sizes = [abs(error) for error in errors] or [float("nan")]
            misses = is_held and not statistics.median(sizes) <= TARGET
            figures = f"{len(errors):4} {statistics.median(sizes):6.1%} {max(sizes):5.0%}"
            summary.append(f"{arch:9} {side:8} {figures}{'  misses its target' if misses else ''}")
            met &= not misses
    print("", *summary, sep="\n")
    return met


def run(arguments: argparse.Namespace, folder: Path) -> bool:
    rows = table.read(arguments.table)
    held_out = table.held_out_families(rows)
    recordings.record(arguments.table, rows, folder)
    found = [one for row in rows if (one := recordings.find(row, folder))]
    if len(found) < len(rows):
        print(f"validate.py: {len(rows) - len(found)} of the rows did not run", file=sys.stderr)
    if arguments.fit:
        fitted = [one for one in found if not one.change and one.row.family not in held_out]
        print_rows("fitted", fitted)
        fit.print_constants(fitted)
    return (arguments.fit or compare(found, held_out)) and len(found) == len(rows)


def main() -> int:
    arguments = parse_arguments()
    try:
        with tempfile.TemporaryDirectory() as scratch:
            return 0 if run(arguments, arguments.keep or Path(scratch)) else 1
    except (OSError, ValueError, subprocess.CalledProcessError) as error:
        print(f"validate.py: {error}", file=sys.stderr)
        return 2


if __name__ == "__main__":
    sys.exit(main())
