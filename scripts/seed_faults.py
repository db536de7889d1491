#!/usr/bin/env python3
"""Seeds faults into copies of ttnn's kernels, runs calls that use them, and counts those that ttgrid finds.

A first run marks every statement that could be changed, to learn which of them the calls of tests/metal/cases reach.
Then each fault drops one of those, or adds 1 to an index in it. A call gets a grid of one core if it can run there,
so that its loops go round and its buffers fill. A fault is

  found       if an error or a warning names a line of the changed kernel;
  elsewhere   if there is one, but it names only other files;
  missed      if there is none, and the call's output has changed;
  silent      if nothing has changed. The statement may be needless in that call, or the chip may need it.

Calls that raise before any change, and kernels that have a finding then, are left out.
"""

from __future__ import annotations

import argparse
import collections
import fnmatch
import itertools
import json
import os
import random
import re
import shutil
import subprocess
from collections.abc import Iterator
from dataclasses import dataclass, field
from pathlib import Path

METAL_TESTS = Path(__file__).resolve().parent.parent / "tests/metal"
VERDICTS = ("found", "elsewhere", "missed", "silent")

DROPPED = {
    "barrier": r"(noc_)?async_(read_barrier|write_barrier|writes_flushed)",
    "wait": r"(cb_)?(wait_front|reserve_back)|noc_semaphore_wait(_min)?|wait(_min)?|tile_regs_wait",
    "pop": r"(cb_)?pop_front",
    "init": r"\w+_init(_short\w*)?",
    "reconfiguration": r"\w*reconfig_data_format\w*",
}
# The arguments that count tiles, pages or DST slots.
INDEXED = {
    r"copy_tile|transpose_(wh_)?tile": (1, 2),
    r"(add|sub|mul|matmul)_tiles(_bcast(_rows|_cols|_scalar)?)?|reduce_tile": (2, 3, 4),
    r"pack_tile": (0,),
    r"noc_async_(read|write)_(tile|page)": (0,),
}
CALL = re.compile(r"^[ \t]*((?:\w+(?:::|\.|->))*(\w+)(?:<[^;{}()]*>)?\()", re.MULTILINE)


@dataclass(frozen=True)
class Statement:
    kernel: Path
    line: int
    kind: str
    start: int
    end: int
    changes: tuple[str, ...]  # each can take its place


@dataclass
class Call:
    name: str
    digest: int
    raised: str
    on_one_core: bool
    reached: set[Statement] = field(default_factory=set)

    @property
    def kernels(self) -> set[Path]:
        return {statement.kernel for statement in self.reached}


@dataclass
class Fault:
    statement: Statement
    change: str
    call: Call
    verdict: str = ""
    codes: tuple[str, ...] = ()


def argument_ends(text: str, start: int) -> list[int]:
    """Where each argument ends, for a call whose first one begins at start."""
    ends: list[int] = []
    depth = 0
    for at in range(start, len(text)):
        depth += (text[at] in "([{") - (text[at] in ")]}")
        if depth < 0:
            return [*ends, at]
        if depth == 0 and text[at] == ",":
            ends.append(at)
    return []


def index_ends(text: str, name: str, start: int, ends: list[int]) -> list[int]:
    found = [match.end() for match in re.compile(r"\.page_id = [^,{}]+(?=[,}])").finditer(text, start, ends[-1])]
    for pattern, positions in INDEXED.items():
        if re.fullmatch(pattern, name):
            found += [ends[position] for position in positions if position < len(ends)]
    return found


def statements_of(kernel: Path) -> Iterator[Statement]:
    text = kernel.read_text()
    code = re.sub(r"//.*|/\*[\s\S]*?\*/", lambda comment: re.sub(r".", " ", comment.group()), text)
    for call in CALL.finditer(code):
        start, name, ends = call.start(1), call.group(2), argument_ends(code, call.end())
        before = code[max(0, start - 400) : start].rstrip()
        opens = before.endswith((";", "{", "}")) or before.rpartition("\n")[2].lstrip().startswith("#")
        if not (opens and ends and code[ends[-1] + 1] == ";") or before.endswith("\\"):
            continue
        end, line = ends[-1] + 2, text.count("\n", 0, start) + 1
        if kind := next((kind for kind, pattern in DROPPED.items() if re.fullmatch(pattern, name)), None):
            yield Statement(kernel, line, kind, start, end, ("{}" + "\n" * text.count("\n", start, end),))
        elif indices := index_ends(code, name, call.end(), ends):
            changes = tuple(f"{text[start:at]} + 1{text[at:end]}" for at in indices)
            yield Statement(kernel, line, "index", start, end, changes)


class Tree:
    """A copy of the wheel in links, whose kernels can be replaced."""

    def __init__(self, original: Path, folder: Path) -> None:
        self.original, self.root = original, folder / original.name
        self.marks: dict[Path, list[tuple[Statement, str]]] = collections.defaultdict(list)
        shutil.rmtree(folder, ignore_errors=True)
        for part in [original, *original.parent.glob("ttnn-*.dist-info")]:
            shutil.copytree(part, folder / part.name, copy_function=os.symlink)

    def source(self, kernel: Path) -> Path:
        return self.original / kernel.relative_to(self.root)

    def replace(self, kernel: Path, changes: list[tuple[Statement, str]]) -> None:
        text = self.source(kernel).read_text()
        for statement, change in sorted(changes, key=lambda pair: -pair[0].start):
            text = text[: statement.start] + change + text[statement.end :]
        kernel.unlink()
        kernel.write_text(text)


def run_calls(
    args: argparse.Namespace, tree: Tree, names: list[str], on_one_core: bool
) -> tuple[list[tuple[Call, str]], str]:
    """Returns each call that ended with what it printed, and then what ttgrid-run had to say at the end."""
    options = ["--check", "--arch", args.arch, "--timeout", "60", "--tt-metal", str(tree.root)]
    options += ["--device-grid", "1x1"] if on_one_core else []
    command = [args.build / "ttgrid-run", *options, args.python, "-B", METAL_TESTS / "report_calls.py", *names]
    done = subprocess.run(command, capture_output=True, text=True, errors="replace", check=False)
    parts = re.split(r"^call ended: (.*)$", done.stdout, flags=re.MULTILINE)
    calls = [
        (Call(**json.loads(outcome), on_one_core=on_one_core), printed)
        for printed, outcome in zip(parts[::2], parts[1::2], strict=False)
    ]
    if len(calls) < len(names):
        raise SystemExit(f"the process ended during {names[len(calls)]}:\n{done.stderr[-3000:]}")
    return calls, done.stderr


def codes_in(text: str) -> tuple[str, ...]:
    return tuple(dict.fromkeys(re.findall(r"\[([a-z0-9]+(?:-[a-z0-9]+)+|timeout)\]$", text, re.MULTILINE)))


def survey(args: argparse.Namespace, tree: Tree, names: list[str]) -> tuple[list[Call], set[Path]]:
    """Returns the calls that pass, and the kernels that have findings as they are."""
    kernels = [path for path in (tree.root / "ttnn/cpp").rglob("*.cpp") if {"kernels", "kernels_ng"} & set(path.parts)]
    statements = [statement for kernel in sorted(kernels) for statement in statements_of(kernel)]
    marked = tree.marks
    for number, statement in enumerate(statements):
        mark = f'static bool seen; if (!seen) ttk_printf("reached {number}\\n"); seen = true;'
        text = statement.kernel.read_text()[statement.start : statement.end]
        marked[statement.kernel].append((statement, f"{{ {{ {mark} }} {text} }}"))
    for kernel, changes in marked.items():
        tree.replace(kernel, changes)
    on_one, said_on_one = run_calls(args, tree, names, on_one_core=True)
    on_all, said = run_calls(args, tree, [call.name for call, _ in on_one if call.raised], on_one_core=False)
    calls, said = [each for each in on_one if not each[0].raised] + on_all, said_on_one + said
    for call, printed in calls:
        call.reached = {statements[int(number)] for number in set(re.findall(r"reached (\d+)", printed))}
        if call.raised:
            print("left out", call.name, call.raised.partition("\n")[0], *codes_in(call.raised), sep="\t", flush=True)
    print(*re.findall(r"^\S+: (?:error|warning): .*", said, re.MULTILINE), sep="\n", flush=True)
    return [call for call, _ in calls if not call.raised], {kernel for kernel in marked if f"{kernel}:" in said}


def choose(calls: list[Call], noisy: set[Path], count: int, seed: int) -> list[Fault]:
    """The kinds take turns."""
    generator, users = random.Random(seed), collections.defaultdict(list)
    for call in calls:
        for statement in call.reached if not call.kernels & noisy else ():
            users[statement].append(call)
    by_kind = collections.defaultdict(list)
    for statement in generator.sample(sorted(users, key=lambda each: (each.kernel, each.start)), len(users)):
        by_kind[statement.kind].append(statement)
    chosen = [each for turn in itertools.zip_longest(*by_kind.values()) for each in turn if each][:count]
    return [Fault(each, generator.choice(each.changes), generator.choice(users[each])) for each in chosen]


def batches_of(faults: list[Fault]) -> list[list[Fault]]:
    """Faults share a process if their grid is the same, and no call of theirs uses a kernel that another changes."""
    batches: list[list[Fault]] = []
    for fault in faults:
        for batch in batches:
            if batch[0].call.on_one_core == fault.call.on_one_core and not any(
                other.statement.kernel in fault.call.kernels or fault.statement.kernel in other.call.kernels
                for other in batch
            ):
                batch.append(fault)
                break
        else:
            batches.append([fault])
    return batches


def judge(fault: Fault, call: Call, said: str) -> None:
    kernel = fault.statement.kernel
    findings = re.split(r"^(?=\S+: (?:error|warning): )", said, flags=re.MULTILINE)
    text = call.raised + "".join(each for each in findings if f"{kernel}:" in each)
    fault.codes = codes_in(text)
    if fault.codes:
        fault.verdict = "found" if re.search(rf"{re.escape(str(kernel))}:\d", text) else "elsewhere"
    elif call.raised:
        fault.verdict = "not built"
    else:
        fault.verdict = "missed" if call.digest != fault.call.digest else "silent"


def run_batch(args: argparse.Namespace, tree: Tree, batch: list[Fault]) -> None:
    for fault in batch:
        tree.replace(fault.statement.kernel, [(fault.statement, fault.change)])
    calls, said = run_calls(args, tree, [fault.call.name for fault in batch], batch[0].call.on_one_core)
    for fault, (call, _) in zip(batch, calls, strict=True):
        statement = fault.statement
        tree.replace(statement.kernel, tree.marks[statement.kernel])  # in that form it has been built
        judge(fault, call, said)
        original = tree.source(statement.kernel).read_text()[statement.start : statement.end]
        shown = fault.change if statement.kind == "index" else original
        place = f"{statement.kernel.relative_to(tree.root)}:{statement.line}"
        why = [call.raised.partition("\n")[0]] if fault.verdict == "not built" else fault.codes
        print(fault.verdict, statement.kind, call.name, place, " ".join(shown.split()), *why, sep="\t", flush=True)


def summarise(faults: list[Fault]) -> None:
    counts = collections.Counter((fault.statement.kind, fault.verdict) for fault in faults)
    totals = collections.Counter(fault.verdict for fault in faults)
    print(f"\n{'':16}" + "".join(f"{verdict:>10}" for verdict in VERDICTS))
    for kind in [*DROPPED, "index"]:
        print(f"{kind:16}" + "".join(f"{counts[kind, verdict]:10}" for verdict in VERDICTS))
    print(f"{'all':16}" + "".join(f"{totals[verdict]:10}" for verdict in VERDICTS))
    changed = totals["found"] + totals["elsewhere"] + totals["missed"]
    print(f"{totals['found']} of the {changed} faults with an effect were found; {totals['not built']} did not compile")


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("--count", type=int, default=200)
    parser.add_argument("--seed", type=int, default=1)
    parser.add_argument("--only", action="append", metavar="PATTERN", help="calls to use, such as 'norm/*'")
    parser.add_argument("--arch", default="wormhole", choices=["wormhole", "blackhole"])
    parser.add_argument("--build", type=Path, default=METAL_TESTS.parent.parent / "build")
    args = parser.parse_args()
    args.python = subprocess.check_output([METAL_TESTS / "python"], text=True).strip()
    locate = "import importlib.util; print(importlib.util.find_spec('ttnn').origin)"
    original = Path(subprocess.check_output([args.python, "-c", locate], text=True).strip()).parent
    recorded = [path.stem.replace(".", "/", 1) for path in sorted((METAL_TESTS / "cases" / args.arch).glob("*.npz"))]
    names = [name for name in recorded if any(fnmatch.fnmatch(name, pattern) for pattern in args.only or ["*"])]
    tree = Tree(original, args.build.resolve() / "seeded-tree")  # at a fixed path, so that built kernels are kept
    faults = choose(*survey(args, tree, names), args.count, args.seed)
    for batch in batches_of(faults):
        run_batch(args, tree, batch)
    summarise(faults)


if __name__ == "__main__":
    main()
