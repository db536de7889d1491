"""The limits of a command's report. tests/metal/test_report.py reads one of the real ttnn in a browser."""

import json
import re
from pathlib import Path

PEAK_MEMORY = """
launcher = open(f"/proc/{os.getppid()}/stat").read().rpartition(")")[2].split()[1]
print(next(line.split()[1] for line in open(f"/proc/{launcher}/status") if line.startswith("VmHWM")))
"""


def report(shell, script):
    """Gives the page's size, its data, the cycles of its views, and the most KiB that ttgrid-run has held."""
    env = {"ASAN_OPTIONS": "verify_asan_link_order=0:quarantine_size_mb=1"}
    done = shell.run("--report", "r.html", *shell.sender(script + PEAK_MEMORY), env=env)
    assert done.returncode == 0, done.stderr
    page = Path(shell.folder, "r.html").read_text()
    data = json.loads(re.search('id="command">(.*?)</script>', page)[1])
    return len(page), data, [int(cycles) for cycles in re.findall(r'data-cycles="(\d+)"', page)], int(done.stdout)


def test_of_5000_different_launches_the_costliest_are_shown_in_bounded_room(shell):
    script = """
cycles = random.Random(1).sample(range(1, 5001), 5000)
for line, time in enumerate(cycles, 1):
    launch(timed(time, page_bytes=100_000), [finding("<" * 9000, str(line))] * (line % 20 == 0), line, "1x1 " * 40)
"""
    size, data, views, memory = report(shell, script)
    assert size < 20_000_000 and memory < 150_000
    assert len(data["operations"]) == len(data["points"]) == 5000
    assert set(range(4951, 5001)) < set(views)
    assert (len(data["findings"]), data["findingCount"]) == (100, 250)


def test_a_long_course_is_merged_and_keeps_its_totals_and_peaks(shell):
    script = """
for number in range(20_000):
    launch(timed(number, dram=9 if number == 12_345 else 1), inputs=str(number % 10_000), process=number % 2)
"""
    _, data, _, _ = report(shell, script)
    _, launches, cycles, _, _, dram = zip(*data["points"], strict=True)
    assert len(launches) < 16_384 and (sum(launches), sum(cycles), max(dram)) == (20_000, sum(range(20_000)), 9)
    assert len(data["operations"]) == 8193
    assert sum(operation["cycles"] for operation in data["operations"]) == sum(cycles)
