"""Drives headless Chromium through its DevTools pipe, with no way out to the network."""

import fcntl
import json
import os
import select
import shutil
import signal
import tempfile
import time
from collections.abc import Iterator
from contextlib import contextmanager, suppress
from pathlib import Path
from typing import Any

CHROMIUM = shutil.which("chromium")
DEADLINE_S = 120
FLAGS = (
    "--headless",
    "--remote-debugging-pipe",
    "--host-resolver-rules=MAP * ~NOTFOUND",
    "--no-proxy-server",
    "--disable-background-networking",
    "--disable-component-update",
    "--disable-extensions",
    "--disable-gpu",
    "--disable-dev-shm-usage",
    "--disable-features=IsolateSandboxedIframes",  # so that a frame's errors reach its tab
    "--no-first-run",
    "--no-sandbox",  # containers have none to offer, and the pages are our own
)
PAINTED = "new Promise((done) => requestAnimationFrame(() => setTimeout(() => done(performance.now()))))"


class Tab:
    def __init__(self, commands: int, replies: int) -> None:
        self._commands, self._replies = commands, replies
        self._unread, self._serial = b"", 0
        self._session: dict[str, str] = {}
        self._loaded = False
        self.problems: list[str] = []  # script errors, and whatever the browser logs or blocks
        self.requests: list[str] = []
        target = self.call("Target.createTarget", url="about:blank")["targetId"]
        self._session = self.call("Target.attachToTarget", targetId=target, flatten=True)
        for domain in ("Page", "Runtime", "Log", "Network"):
            self.call(f"{domain}.enable")
        self.resize(1400, 1000)

    def _receive(self) -> dict[str, Any]:
        while b"\0" not in self._unread:
            ready = select.select([self._replies], [], [], DEADLINE_S)[0]
            if not ready or not (more := os.read(self._replies, 1 << 20)):
                raise RuntimeError("Chromium does not answer")
            self._unread += more
        text, _, self._unread = self._unread.partition(b"\0")
        message: dict[str, Any] = json.loads(text)
        event, details = message.get("method"), message.get("params", {})
        self._loaded |= event == "Page.loadEventFired"
        if event == "Network.requestWillBeSent" and not details["request"]["url"].startswith("data:"):
            self.requests.append(details["request"]["url"])
        if event in ("Runtime.exceptionThrown", "Runtime.consoleAPICalled", "Log.entryAdded"):
            self.problems.append(json.dumps(details))
        return message

    def call(self, method: str, **params: object) -> dict[str, Any]:
        self._serial += 1
        command = {"id": self._serial, "method": method, "params": params, **self._session}
        os.write(self._commands, json.dumps(command).encode() + b"\0")
        while (reply := self._receive()).get("id") != self._serial:
            pass
        if "error" in reply or "exceptionDetails" in reply["result"]:
            raise RuntimeError(f"{method}: {reply}")
        result: dict[str, Any] = reply["result"]
        return result

    def evaluate(self, script: str) -> Any:
        result = self.call("Runtime.evaluate", expression=script, returnByValue=True, awaitPromise=True)
        return result["result"].get("value")

    def open(self, page: Path) -> float:
        """Returns the milliseconds from asking for the page until it has been painted."""
        self.problems, self.requests, self._loaded = [], [], False
        self.call("Page.navigate", url=page.resolve().as_uri())
        while not self._loaded:
            self._receive()
        return float(self.evaluate(PAINTED))

    def resize(self, width: int, height: int) -> None:
        self.call("Emulation.setDeviceMetricsOverride", width=width, height=height, deviceScaleFactor=1, mobile=False)

    def press(self, *keys: str) -> None:
        for key in keys:
            self.call("Input.dispatchKeyEvent", type="keyDown", key=key)
        self.evaluate(PAINTED)

    def mouse(self, kind: str, x: float, y: float, **more: object) -> None:
        self.call("Input.dispatchMouseEvent", type=f"mouse{kind}", x=x, y=y, **more)
        self.evaluate(PAINTED)


def _pipe() -> tuple[int, int]:
    """Both ends lie above the descriptors that Chromium expects its own on."""
    ends = os.pipe()
    reading, writing = (fcntl.fcntl(end, fcntl.F_DUPFD_CLOEXEC, 5) for end in ends)
    for end in ends:
        os.close(end)
    return reading, writing


@contextmanager
def chromium() -> Iterator[Tab]:
    assert CHROMIUM, "Chromium is not installed"
    (its_commands, commands), (replies, its_replies) = _pipe(), _pipe()
    with tempfile.TemporaryDirectory(ignore_cleanup_errors=True) as home:
        pid = os.posix_spawn(
            CHROMIUM,
            [CHROMIUM, *FLAGS, f"--user-data-dir={home}"],
            {"PATH": os.environ["PATH"], "HOME": home, "TMPDIR": home},
            file_actions=[
                (os.POSIX_SPAWN_DUP2, its_commands, 3),
                (os.POSIX_SPAWN_DUP2, its_replies, 4),
                (os.POSIX_SPAWN_OPEN, 2, os.devnull, os.O_WRONLY, 0),
            ],
            setpgroup=0,
        )
        os.close(its_commands)
        os.close(its_replies)
        try:
            yield Tab(commands, replies)
        finally:
            os.close(commands)  # at which it exits
            deadline = time.monotonic() + 10
            while time.monotonic() < deadline and not os.waitid(os.P_PID, pid, os.WEXITED | os.WNOHANG | os.WNOWAIT):
                time.sleep(0.05)
            with suppress(ProcessLookupError):
                os.killpg(pid, signal.SIGKILL)
            os.waitpid(pid, 0)
            os.close(replies)
