#!/usr/bin/env python3
"""Usage: embed.py OUT.c PAGE.html STYLE.css... MODULE.js...

Joins the report's viewer into one page, and writes that as a C array. The modules become one, in the order given, so
their top-level names must differ.
"""

import base64
import hashlib
import re
import sys
from pathlib import Path


def main(out: str, page: str, *sources: str) -> None:
    def joined(suffix: str) -> str:
        return "".join(Path(source).read_text("utf-8") for source in sources if source.endswith(suffix))

    script = re.sub(r"^import [^;]*;\n|^export ", "", joined(".js"), flags=re.MULTILINE)
    parts = {
        "STYLE": joined(".css"),
        "SCRIPT": script,
        "SCRIPT_HASH": base64.b64encode(hashlib.sha256(script.encode()).digest()).decode(),
    }
    viewer = re.sub(r"@(\w+)@", lambda match: parts[match[1]], Path(page).read_text("utf-8")).encode() + b"\0"
    rows = (",".join(map(str, viewer[start : start + 32])) for start in range(0, len(viewer), 32))
    Path(out).write_text("const unsigned char ttg_report_viewer[] = {\n" + ",\n".join(rows) + "};\n")


if __name__ == "__main__":
    main(*sys.argv[1:])
