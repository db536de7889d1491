"""--check-finite. One command makes every case, each on a line of its own, and its report lists them."""

import json
import re

import pytest
from conftest import Launcher
from generic import COPY, place_of, source

OPENS = """
import generic, torch, ttnn
device = ttnn.open_device(device_id=0)
INF = float("inf")
def tensor(values, dtype=ttnn.bfloat16, layout=ttnn.TILE_LAYOUT, **how):
    return ttnn.from_torch(values, dtype, layout=layout, device=device, **how)
def ones_but(value, shape=(64, 96), at=(40, 70)):
    values = torch.ones(shape)
    values[at] = value
    return values
"""

HARMLESS = """
logs = ttnn.log(tensor(torch.ones(40, 70)))  # its padding is -inf
assert logs.cpu().to_torch_with_padded_shape().isinf().any()
ttnn.add(logs, logs)
mask = tensor(torch.full((64, 96), -INF).triu(1))
x = tensor(torch.ones(64, 96))
assert ttnn.to_torch(ttnn.add(x, mask)).isinf().any()
view = ttnn.reshape(tensor(ones_but(-INF), layout=ttnn.ROW_MAJOR_LAYOUT), (2, 32, 96))
ttnn.add(ttnn.reshape(x, (2, 32, 96)), ttnn.to_layout(view, ttnn.TILE_LAYOUT))
ttnn.add(x, mask, output_tensor=x)
ttnn.add(x, x, output_tensor=x)
assert ttnn.to_torch(ttnn.pad(tensor(torch.ones(32, 32)), [(0, 32), (0, 0)], -INF)).isinf().any()
"""

HARMFUL = """
x = tensor(ones_but(0))
logs = ttnn.log(x)  # the first
ttnn.add(logs, logs)
ttnn.exp(tensor(ones_but(200), ttnn.float32))  # float32
big = tensor(ones_but(3e38), ttnn.bfloat8_b)
ttnn.add(big, big)  # a block format
rows = tensor(ones_but(0), layout=ttnn.ROW_MAJOR_LAYOUT)
ttnn.log(rows)  # rows
shards = ttnn.create_sharded_memory_config((64, 96), ttnn.CoreGrid(y=2, x=1), ttnn.ShardStrategy.HEIGHT)
sharded = tensor(ones_but(0), memory_config=shards)
ttnn.log(sharded, output_tensor=sharded)  # in place, in L1
x = tensor(torch.ones(64, 96))
trace = ttnn.begin_trace_capture(device)
ttnn.log(x)  # in a trace
ttnn.end_trace_capture(device, trace)
ttnn.copy_host_to_device_tensor(ttnn.from_torch(ones_but(0), ttnn.bfloat16, layout=ttnn.TILE_LAYOUT), x)
ttnn.execute_trace(device, trace)
generic.copy(device, "spoils.cpp")
"""
SPOILS = "        *(volatile uint16_t *)(buffer + 2) = 0x7FC0;\n        noc_async_write("


def line_of(text):
    (line,) = [number for number, line in enumerate((OPENS + HARMLESS + HARMFUL).split("\n"), 1) if text in line]
    return line


@pytest.fixture(scope="module")
def harmed(tmp_path_factory):
    launcher = Launcher(tmp_path_factory.mktemp("finite"))
    source(launcher.folder, "spoils.cpp", COPY.replace("        noc_async_write(", SPOILS))
    script = launcher.script(OPENS + HARMLESS + HARMFUL)
    done = launcher.run("--check-finite", "--report", "report.html", *script)
    assert done.returncode == 0, done.stderr
    page = (launcher.folder / "report.html").read_text()
    findings = json.loads(re.search('id="command">(.*?)</script>', page)[1])["findings"]
    return launcher.folder, done.stderr, [finding for finding in findings if finding["code"] == "non-finite"]


def test_the_first_bad_value_has_its_operation_tile_core_and_line(harmed):
    _, printed, _ = harmed
    first = printed.split("the first bad value came from ")[1].split("ttgrid-run:")[0]
    assert re.match(rf"launch \d+, UnaryDeviceOperation, called at .*script.py:{line_of('the first')}:\n", first)
    assert "[40, 70] is -inf, though every input was finite" in first
    assert re.search(r"on core \(5,0\) came from \w+\.cpp:\d+\. It lies in tile 5, which core \(5,0\) wrote", first)
    assert "SFPU_OP_CHAIN_0" in first and "1 element is not finite" in first


def test_every_format_and_layout_is_followed_and_nothing_else_is_named(harmed):
    _, printed, findings = harmed
    cases = ["the first", "# float32", "a block format", "# rows", "in place", "in a trace"]
    assert [int(finding["caller"].rpartition(":")[2]) for finding in findings[:-1]] == list(map(line_of, cases))
    assert all("[40, 70] is " in finding["message"] for finding in findings[:-1])
    assert len(re.findall(r"^  \w+, called at ", printed.split("later, so did")[1], re.MULTILINE)) == len(cases)


def test_a_data_mover_of_the_users_is_named_by_its_write(harmed):
    folder, _, findings = harmed
    assert re.match(place_of(folder / "spoils.cpp", "noc_async_write("), findings[-1]["text"])
    assert "[0, 1] is NaN" in findings[-1]["message"] and "4 elements are" in findings[-1]["message"]


def test_a_bad_value_from_the_host_is_no_operations_doing(launcher):
    done = launcher.run("--check-finite", *launcher.script(OPENS + "x = tensor(ones_but(INF))\nttnn.add(x, x)"))
    assert "found no operation whose inputs were finite" in done.stderr and "first bad value" not in done.stderr
    assert re.search(r"the input <64x96 bfloat16 from script.py:\d+> held an infinity or a NaN already", done.stderr)
