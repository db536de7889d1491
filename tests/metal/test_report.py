"""--report of a whole command, read in Chromium as a user would."""

import re
import sys
from pathlib import Path

import pytest
from conftest import Launcher
from generic import COPY, source

sys.path.append(str(Path(__file__).parents[1] / "report"))
from browser import CHROMIUM, PAINTED, chromium

HOSTILE = "</script><img src=x onerror=alert(1)>"
NAME = "<img src=x>.py"
SCRIPT = f"""
import generic, pytest, torch, ttnn
device = ttnn.open_device(device_id=0)
def tensor(*shape, **how):
    return ttnn.from_torch(torch.ones(shape), ttnn.bfloat16, layout=ttnn.TILE_LAYOUT, device=device, **how)
a = tensor(384, 512)
for _ in range(3):
    ttnn.neg(a)  # {HOSTILE}
resident = tensor(2048, 1024, memory_config=ttnn.L1_MEMORY_CONFIG)
ttnn.matmul(a, tensor(512, 768))
del resident
with pytest.raises(RuntimeError):
    generic.copy(device, "races.cpp")
"""


@pytest.fixture(scope="module")
def written(tmp_path_factory):
    launcher = Launcher(tmp_path_factory.mktemp("report"))
    faulty = COPY.replace("noc_async_read_barrier();", "").replace("2048);", f"2048); // {HOSTILE}")
    source(launcher.folder, "races.cpp", faulty)
    done = launcher.run("--report", "report.html", *launcher.script(SCRIPT, NAME), HOSTILE)
    assert done.returncode == 0, done.stderr
    return launcher.folder / "report.html", done.stderr


@pytest.fixture(scope="module")
def browser():
    if not CHROMIUM:
        pytest.skip("Chromium is not installed")
    with chromium() as tab:
        yield tab


@pytest.fixture
def tab(browser, written):
    browser.open(written[0])
    yield browser
    assert (browser.problems, browser.requests) == ([], [written[0].resolve().as_uri()])
    assert not texts(browser, "img")


def texts(tab, selector):
    return tab.evaluate(f"[...document.querySelectorAll({selector!r})].map(element => element.textContent)")


def click(tab, selector, text=""):
    elements = f"[...document.querySelectorAll({selector!r})]"
    tab.evaluate(f"{elements}.find(element => element.textContent.includes({text!r})).click()")
    tab.evaluate(PAINTED)


def column(tab, table, number):
    return texts(tab, f"#{table} td:nth-child({number})")


def test_operations_are_listed_by_time_and_grouped_by_kind_and_by_line(tab, written):
    printed = dict(re.findall(r"([\d.]+)  (\w+?)(?:Device)?Operation$", written[1], re.MULTILINE))
    by_time = sorted(printed, key=float, reverse=True)
    assert column(tab, "kinds", 5) == column(tab, "operations", 7) == [printed[time] for time in by_time]
    times = [float(text.removesuffix(" µs")) for text in column(tab, "kinds", 1)]
    assert times == pytest.approx([float(time) for time in by_time], rel=0.01, abs=0.06)
    assert "384x512 bfloat16, 512x768 bfloat16 → 384x768 bfloat16" in column(tab, "operations", 9)
    assert ("3", f"{NAME}:8ttnn.neg(a)  # {HOSTILE}") in zip(
        column(tab, "lines", 4), column(tab, "lines", 5), strict=True
    )

    click(tab, "#lines button", f"{NAME}:8")
    assert column(tab, "operations", 7) == ["Unary"]
    click(tab, "#operations button", "Only")
    assert len(column(tab, "operations", 7)) == 3


def test_the_chart_has_the_memory_of_each_launch_and_zooms(tab):
    click(tab, "#course button", "By launch")
    box = tab.evaluate(
        "(canvas => (canvas.scrollIntoView({block: 'center'}), canvas.getBoundingClientRect().toJSON()))"
        "(document.querySelector('#course canvas'))"
    )

    def over(launch):
        return box["x"] + 76 + (box["width"] - 76) * (launch - 0.5) / 5, box["y"] + 100

    tab.mouse("Moved", *over(1))
    assert {"DRAM: 768 KiB"} < set(texts(tab, ".tip div")) and "L1: 0 B of tensors" in texts(tab, ".tip")[0]
    tab.mouse("Moved", *over(4))
    assert "DRAM: 1.69 MiB" in texts(tab, ".tip div") and "L1: 64 KiB of tensors" in texts(tab, ".tip")[0]
    tab.mouse("Pressed", *over(1), button="left", clickCount=1)
    tab.mouse("Released", *over(5), button="left", clickCount=1)
    assert texts(tab, "#course .range") == ["4 of 5"]


def test_an_operation_opens_and_back_leads_to_the_overview(tab):
    click(tab, "#operations button", "Matmul")
    assert texts(tab, "h1") == ["Matmul"] and "TFLOPS" in texts(tab, "#summary")[0]
    assert len(texts(tab, ".map .core")) == 64 and f"{NAME}:10" in texts(tab, "#caller")[0]
    tab.evaluate("new Promise(done => (addEventListener('hashchange', done), history.back())).then(() => 0)")
    assert len(column(tab, "operations", 7)) == 3


def test_a_finding_that_raised_is_text_and_leads_to_its_launch(tab):
    (findings,) = texts(tab, "#findings")
    assert "noc-read-early" in findings and HOSTILE in findings and "Raised by GenericOp" in findings
    click(tab, "#findings button", "See the launch")
    assert "noc_async_" in texts(tab, "#findings .marked")[0]
