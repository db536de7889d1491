"""test_structure.py SOURCE BUILD: holds the code to the folder table and the rules of docs/architecture.md."""

import json
import re
import subprocess
import sys
import unittest
from collections import defaultdict
from pathlib import Path

ROOT, BUILD = (Path(sys.argv.pop(1)).resolve() for _ in range(2))
LARGEST_CIRCLE = 5
INCLUDE = re.compile(r'^\s*#\s*include\s*["<]([^">]+)', re.MULTILINE)
TYPE = re.compile(r"\b(?:struct|enum|union) (ttg_\w+) \{")
FUNCTION_OR_MACRO = re.compile(r"^#define (ttg_\w+)|^(?![ #/}]|typedef|_Static)[^{=\n]*?\b(ttg_\w+)\(", re.MULTILINE)


def folder_table():
    """For each folder, the folders or files that it may use."""
    rows = re.findall(r"^\| `(\w+)/` \|.*\|(.*)\|$", (ROOT / "docs/architecture.md").read_text(), re.MULTILINE)
    return {folder: re.findall(r"`([^`]+)`", uses) for folder, uses in rows}


TABLE = folder_table()


def files_in(folder, suffixes=(".c", ".h", ".cpp", ".hpp", ".S")):
    return [path.relative_to(ROOT) for path in sorted((ROOT / folder).rglob("*")) if path.suffix in suffixes]


def included_files(path):
    """Those of the project. A kernel header is found through api/, or for C++ api/metal/."""
    for spelling in INCLUDE.findall((ROOT / path).read_text()):
        places = [ROOT / path.parent, ROOT, ROOT / "api", ROOT / "api/metal", BUILD]
        found = next((place / spelling for place in places if (place / spelling).is_file()), None)
        if found:
            yield found.relative_to(BUILD) if found.is_relative_to(BUILD) else found.resolve().relative_to(ROOT)


def may_use(user, used):
    folder = user.parts[0]
    return used.parts[0] == folder or any(used.parts[0] == name or used.match(name) for name in TABLE[folder])


def calls():
    """For each source file of the product, those whose symbols its object file uses."""
    entries = json.loads((BUILD / "compile_commands.json").read_text())
    sources = {
        entry["output"]: (BUILD / entry["file"]).resolve().relative_to(ROOT)
        for entry in entries
        if not (BUILD / entry["file"]).resolve().is_relative_to(BUILD)
        and Path(entry["output"]).parts[0] not in ("tests", "bench", "kernels")
    }
    listing = subprocess.run(["nm", "-gAP", *sources], cwd=BUILD, capture_output=True, text=True, check=True).stdout
    defined, wanted = defaultdict(set), defaultdict(set)
    for output, name, kind, *_ in map(str.split, listing.splitlines()):
        source = sources[output.removesuffix(":")]
        if kind == "U":
            wanted[source].add(name)
        elif name.startswith(("ttg", "ttk")):
            defined[name].add(source)
    return {source: set().union(*(defined[name] for name in names)) for source, names in wanted.items()}, defined


def reached_from(graph, start):
    reached, frontier = set(), [start]
    while frontier:
        fresh = graph.get(frontier.pop(), set()) - reached
        reached |= fresh
        frontier += fresh
    return reached


CALLS, DEFINITIONS = calls()


class Structure(unittest.TestCase):
    maxDiff = None

    def test_the_table_has_every_folder_of_the_product(self):
        built = {source.parts[0] for source in CALLS}
        self.assertEqual(built | {"api", "kernels"}, set(TABLE))
        self.assertIn(Path("core/thread.c"), CALLS[Path("core/launch.c")], "nm cannot read the worker's objects")

    def test_a_folder_includes_only_what_the_table_allows(self):
        uses = [(path, used) for folder in TABLE for path in files_in(folder) for used in included_files(path)]
        self.assertIn((Path("kernels/norm/reader.c"), Path("api/ttgrid/fill.h")), uses)
        self.assertEqual([f"{user} includes {used}" for user, used in uses if not may_use(user, used)], [])

    def test_a_folder_calls_only_what_the_table_allows(self):
        strays = [f"{user} calls {used}" for user in CALLS for used in CALLS[user] if not may_use(user, used)]
        self.assertEqual(strays, [])

    def test_no_circle_of_calls_is_large(self):
        reached = {source: reached_from(CALLS, source) for source in CALLS}
        for source in CALLS:
            circle = sorted(str(other) for other in reached[source] if source in reached.get(other, ()))
            self.assertLessEqual(len(circle), LARGEST_CIRCLE, circle)

    def test_no_folder_is_called_build(self):
        self.assertEqual([path for folder in TABLE for path in (ROOT / folder).rglob("build") if path.is_dir()], [])

    def test_no_name_has_two_meanings(self):
        places = defaultdict(set)
        for path in (path for folder in TABLE for path in files_in(folder, (".c", ".h"))):
            text = (ROOT / path).read_text()
            for name in TYPE.findall(text):
                places[f"the type {name}"].add(path)
            for macro, function in FUNCTION_OR_MACRO.findall(text) if path.suffix == ".h" else ():
                places[macro or function].add(path)
        self.assertEqual(places["ttg_refuse"], {Path("plan/failure.h")})
        # Each instruction set has its own version of what its folder declares.
        twice = {
            name: paths
            for name, paths in places.items()
            if len({path.name for path in paths}) > 1 or len({path.parts[0] for path in paths}) > 1
        }
        self.assertEqual(twice, {})
        self.assertEqual({name: paths for name, paths in DEFINITIONS.items() if len(paths) > 1}, {})


if __name__ == "__main__":
    unittest.main()
