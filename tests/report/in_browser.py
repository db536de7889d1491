"""Usage: in_browser.py TTGRID_SUBMIT. Makes reports, and reads them in Chromium as a user would."""

import html
import json
import os
import re
import subprocess
import sys
import tempfile
import unittest
from pathlib import Path

from browser import CHROMIUM, chromium

SKIPPED = 77
HOSTILE = "</script><img src=x onerror=alert(1)>\"'&amp;"
BOTH_CORES = [[0, 0, 1, 0]]
PRODUCER = """#include "ttgrid/dataflow.h"
void kernel_main(void)
{
    DPRINTF("%s\\n\\xff\\xfe\\n", @);
    for (int i = 0; i < 2; i++) {
        ttk_zone_begin("<img src=x>");
        cb_reserve_back(0, 1);
        cb_push_back(0, 1);
        ttk_zone_end();
    }
    cb_wait_front(1, 1); // @ \udcff
}
""".replace("@", json.dumps(HOSTILE))
CONSUMER = """#include "ttgrid/dataflow.h"
void kernel_main(void)
{
    cb_reserve_back(1, 1);
    cb_wait_front(0, 4);
    cb_push_back(1, 1);
}
"""
MATMUL = {"op": "matmul", "inputs": {"a": "a", "b": "a"}, "output": "b"}


def cb(index, size):
    view = {"buffer_index": index, "data_format": "bfloat16", "page_size": 2048}
    return {"total_size": size, "core_ranges": BOTH_CORES, "format_descriptors": [view]}


def deadlock(cb_bytes):
    kernels = []
    for name, text, kind in (
        ("<img src=x onerror=alert(1)>.c", PRODUCER, "reader"),
        ("consumer.c", CONSUMER, "writer"),
    ):
        Path(name).write_bytes(os.fsencode(text))
        kernels.append({"kernel_source": name, "core_ranges": BOTH_CORES, "config": {"type": kind}})
    return {"program": {"kernels": kernels, "cbs": [cb(0, cb_bytes), cb(1, 2048)]}}


def report(name, steps, status, *options):
    header = b"{'descr': '|i1', 'fortran_order': False, 'shape': (128, 128)}\n"
    Path("a.npy").write_bytes(b"\x93NUMPY\1\0" + len(header).to_bytes(2, "little") + header + bytes(128 * 128))
    tensors = {"a": {"file": "a.npy"}, HOSTILE: {"shape": [64, 64], "mem": "L1"}}
    tensors.update({step["output"]: {} for step in steps if "output" in step})
    Path("job.json").write_text(json.dumps({"version": 1, "tensors": tensors, "steps": steps}))
    command = [submit, "run", "job.json", "--report", name, *options]
    done = subprocess.run(command, capture_output=True, timeout=120, check=False)
    assert done.returncode == status, done
    return Path(name)


class Page(unittest.TestCase):
    def open(self, page):
        self.page = page
        tab.open(page)

    def tearDown(self):
        self.assertEqual(tab.problems, [])
        self.assertEqual(tab.requests, [self.page.resolve().as_uri()])
        self.assertEqual(self.count("img"), 0)

    def count(self, selector):
        return tab.evaluate(f"document.querySelectorAll({selector!r}).length")

    def on(self, selector, script):
        return tab.evaluate(f"(element => {script})(document.querySelector({selector!r}))")

    def text(self, selector):
        return self.on(selector, "element.textContent")

    def choose(self, selector, index):
        self.on(selector, f"(element.selectedIndex = {index}, element.dispatchEvent(new Event('change')))")

    def point(self, selector, across, down):
        box = self.on(selector, "(element.scrollIntoView({block: 'center'}), element.getBoundingClientRect().toJSON())")
        return box["x"] + across * box["width"], box["y"] + down

    def drag(self, start, end):
        tab.mouse("Pressed", *start, button="left", clickCount=1)
        tab.mouse("Moved", *end, button="left")
        tab.mouse("Released", *end, button="left", clickCount=1)

    def view(self):
        start, end = re.findall(r"[\d,]+", self.text(".range"))[:2]
        return int(start.replace(",", "")), int(end.replace(",", ""))

    def colours(self):
        """The distinct pixels of the selected core's tracks."""
        script = """{
            const copy = new OffscreenCanvas(element.width - 100, element.height - 24).getContext("2d");
            copy.drawImage(element, -100, -24);
            return [...new Set(new Uint32Array(copy.getImageData(0, 0, element.width, element.height).data.buffer))];
        }"""
        return set(self.on(".pane:last-child canvas", script))

    def test_a_matmul_answers_to_keys_and_mouse(self):
        self.open(report("matmul.html", [MATMUL], 0))
        self.assertIn("TFLOPS", self.text("#summary"))
        self.assertEqual((self.count(".map .core"), self.count(".map .dram")), (64, 18))
        self.assertTrue(self.count(".link.noc0") and self.count(".link.noc1"))

        self.on(".map", "element.focus()")
        tab.press("ArrowRight", "ArrowDown", "ArrowLeft", "ArrowLeft")
        self.assertEqual(self.text("#core h2"), "Core (0,1)")

        _, cycles = self.view()
        self.on(".plot", "element.focus()")
        tab.press("w")
        self.assertAlmostEqual(self.view()[0], cycles / 4, delta=1)
        tab.press(*"dddd")
        self.assertEqual(self.view()[1], cycles, "panning stops at the end")
        tab.press("0", "n", "n")
        self.assertEqual(self.view(), (0, cycles))
        self.assertIn("critical path", self.text(".inspector"))

        self.drag(self.point(".pane canvas", 0.5, 10), self.point(".pane canvas", 0.6, 10))
        start, end = self.view()
        self.assertAlmostEqual((end - start) / cycles, 0.11, delta=0.01)
        on_math = self.point(".pane:last-child canvas", 0.5, 24 + 3 * 17 + 5)
        tab.mouse("Moved", *on_math)
        self.assertIn("math on", self.text(".tip"))
        tab.mouse("Wheel", *on_math, deltaX=0, deltaY=-100, modifiers=2)
        self.assertGreater(self.view()[0], start)

        self.choose("#timeline select", 4)
        tab.press("0")
        light = self.colours()
        self.on("#theme", "element.click()")
        self.assertGreater(len(light - self.colours()), 4)

    def test_a_hang_after_a_matmul_shows_hostile_text_as_text(self):
        self.open(report("hang.html", [MATMUL, deadlock(8192)], 1))
        self.assertEqual(self.text("header .pill"), "hung")
        self.assertIn(json.dumps(HOSTILE), self.text("#findings"))
        self.assertIn(f"(1,0) RISCV_1: {HOSTILE}\n", self.text("#prints pre"))
        self.assertIn(f"tensor {HOSTILE}", self.text("#core"))
        self.assertIn("<img src=x>", self.text("#zones"))
        self.assertEqual((self.count(".party"), self.count(".waits svg > path")), (2, 2))
        self.assertIn("cause", self.text(".party.error"))
        self.assertEqual(self.count(".map .blamed"), 2)

        self.on(".party .place", "element.click()")
        self.assertIn("cb_wait_front", self.text("#source .marked"))
        self.choose("header select", 0)
        self.assertEqual(self.text("header .pill"), "completed")
        self.assertEqual(self.count("#waits"), 0)

    def test_an_overflow_on_blackhole_shows_what_does_not_fit(self):
        self.open(report("overflow.html", [deadlock(2 << 20)], 1, "--arch", "blackhole"))
        self.assertEqual(self.text("header .pill"), "not launched")
        self.assertIn("l1-overflow", self.text("#findings"))
        self.assertIn("CB 0", self.text(".overflows"))
        self.assertEqual((self.count(".map .core"), self.count(".beyond"), self.count("#timeline")), (130, 1, 0))

    def test_it_works_in_the_frame_of_a_notebook(self):
        inner = report("empty.html", [{"program": {}}], 0).read_text("utf-8")
        Path("notebook.html").write_text(
            f'<meta charset=utf-8><iframe sandbox="allow-scripts" srcdoc="{html.escape(inner)}"></iframe>',
            "utf-8",
        )
        self.open(Path("notebook.html"))
        self.assertIn('"nodeValue": "completed"', json.dumps(tab.call("DOM.getDocument", depth=-1, pierce=True)))


if __name__ == "__main__":
    if not CHROMIUM:
        print("left out: the report in a browser, since Chromium is not installed")
        sys.exit(SKIPPED)
    submit = Path(sys.argv.pop(1)).resolve()
    with tempfile.TemporaryDirectory() as folder, chromium() as tab:
        os.chdir(folder)
        # No daemon of the user's may answer.
        os.environ.pop("TTGRID_SOCKET", None)
        os.environ["XDG_RUNTIME_DIR"] = folder
        unittest.main()
