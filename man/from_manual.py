#!/usr/bin/env python3
"""Makes a man page from a page of the manual, so that an option or a key is described once.

Usage: from_manual.py PAGE.md NAME.SECTION SUMMARY
"""

import re
import sys
from collections.abc import Iterator
from pathlib import Path

PAGES = ("ttgrid(1)", "ttgrid-run(1)", "ttgrid-submit(1)", "ttgrid-job(5)")


def literal(text: str) -> str:
    """The leading \\& keeps a line that starts with a dot from being a request."""
    return "\\&" + text.replace("\\", "\\e").replace("-", "\\-").replace("'", "\\(aq")


def prose(text: str) -> str:
    unlinked = re.sub(r"\[([^][]*)\]\([^)]*\)", r"\1", text.strip())
    return re.sub(r"`([^`]*)`", r"\\fB\1\\fR", literal(unlinked))


def table(lines: list[str]) -> Iterator[str]:
    """A row becomes a paragraph under its first cell. From the third on, a cell is labelled with its column."""
    heads, _, *rows = ([cell.replace("\\|", "|") for cell in re.split(r"(?<!\\)\|", line)[1:-1]] for line in lines)
    yield from (".PP", "\\fI" + prose(f"{heads[0].strip()} / {heads[1].strip()}") + "\\fR")
    for first, second, *rest in rows:
        yield from (".TP", prose(first), prose(second))
        for head, cell in zip(heads[2:], rest, strict=True):
            if cell.strip():
                yield from (".br", prose(f"{head.strip()}:{cell}"))


def block(lines: list[str]) -> Iterator[str]:
    if lines[0].startswith("```"):
        yield from (".PP", ".EX", *map(literal, lines[1:-1]), ".EE")
    elif lines[0].startswith("|"):
        yield from table(lines)
    elif lines[0].startswith("#"):
        level, title = lines[0].split(" ", 1)
        yield {"#": ".SH DESCRIPTION", "##": f".SH {prose(title.upper())}"}.get(level, f".SS {prose(title)}")
    elif lines[0].startswith("- "):
        for item in re.split(r"^- ", "\n".join(lines), flags=re.MULTILINE)[1:]:
            yield from (".IP \\(bu 2", prose(" ".join(item.split())))
    else:
        yield from (".PP", prose(" ".join(lines)))


def main(source: Path, target: Path, summary: str) -> None:
    name, section = target.stem, target.suffix[1:]
    page = [f'.TH {name.upper()} {section} "" ttgrid', ".SH NAME", literal(f"{name} - {summary}")]
    for text in re.findall(r"```.*?```|\S.*?(?=\n\n|\n?\Z)", source.read_text("utf-8"), flags=re.DOTALL):
        page += block(text.split("\n"))
    others = ", ".join(other for other in PAGES if other != f"{name}({section})")
    page += [".SH SEE ALSO", literal(f"{others}, and {source.name} in ttgrid's manual")]
    target.write_text("\n".join(page) + "\n", "utf-8")


if __name__ == "__main__":
    main(Path(sys.argv[1]), Path(sys.argv[2]), sys.argv[3])
