"""What a command's process says to ttgrid-run, for the scripts of these tests."""

import json
import os
import socket


def send(message):
    with socket.socket(socket.AF_UNIX) as channel:
        channel.connect("\0" + os.environ["TTGRID_RUN_CHANNEL"])
        channel.sendall(message)


def varint(number):
    return bytes([number]) if number < 128 else bytes([number % 128 + 128]) + varint(number // 128)


def packed(fields):
    """A protobuf message, from the numbers of its fields to integers or bytes."""
    return b"".join(
        varint(8 * key) + varint(value) if isinstance(value, int) else varint(8 * key + 2) + varint(len(value)) + value
        for key, value in fields.items()
    )


def timed(cycles, dram=0, page_bytes=0):
    """A Result with a report."""
    page = b'<p>viewer<script type="application/json">"' + b"x" * page_bytes + b'"</script>\n'
    return packed({6: 1, 7: cycles, 13: page, 30: packed({4: dram})})


def finding(text, place="reader.cpp:1"):
    return {"code": "l1-race", "level": "error", "place": place, "message": "", "text": text}


def launch(run=b"", findings=(), line=0, inputs="", process=1):
    record = [process, 1, "Op", "model.py" if line else "", line, inputs, "", False, list(findings)]
    send(b"l" + json.dumps(record).encode() + b"\0" + run)
