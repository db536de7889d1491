"""The limits of a command's report, trace and table. tests/metal/test_report.py reads a real report in a browser."""

import csv
import json
import re
from pathlib import Path

PEAK_MEMORY = """
launcher = open(f"/proc/{os.getppid()}/stat").read().rpartition(")")[2].split()[1]
print(next(line.split()[1] for line in open(f"/proc/{launcher}/status") if line.startswith("VmHWM")))
"""
SMALL_QUARANTINE = {"ASAN_OPTIONS": "verify_asan_link_order=0:quarantine_size_mb=1"}


def report(shell, script):
    """Gives the page's size, its data, the cycles of its views, and the most KiB that ttgrid-run has held."""
    done = shell.run("--report", "r.html", *shell.sender(script + PEAK_MEMORY), env=SMALL_QUARANTINE)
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


def test_a_trace_and_a_table_are_not_kept_in_memory(shell):
    script = """
trace = json.dumps({"traceEvents": [{"ts": 1, "dur": 2, "id": 5, "name": "x" * 20_000}]}).encode()
for number in range(1000):
    launch(packed({11: trace}))
    row = {"OP CODE": "x" * 20_000, f"INPUT_{int(number == 999)}_W_PAD[LOGICAL]": str(number)}
    send(b"o" + json.dumps(row).encode() + b"\\0")
"""
    sender = shell.sender(PEAK_MEMORY + script + PEAK_MEMORY)
    done = shell.run("--trace", "t.json", "--ops-csv", "ops.csv", *sender, env=SMALL_QUARANTINE)
    before, after = map(int, done.stdout.split())
    assert done.returncode == 0 and after - before < 12_000
    events = json.loads(Path(shell.folder, "t.json").read_text())["traceEvents"]
    assert [(event["ts"], event["id"]) for event in events] == [(1 + 3 * n, 5 + (n << 32)) for n in range(1000)]
    rows = list(csv.DictReader(Path(shell.folder, "ops.csv").read_text().splitlines()))
    assert [row["INPUT_0_W_PAD[LOGICAL]"] + row["INPUT_1_W_PAD[LOGICAL]"] for row in rows] == [*map(str, range(1000))]
