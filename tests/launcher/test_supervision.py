import os
import pty
import select
import signal
import subprocess
import sys

import pytest

COUNT_SIGNALS = """
import signal, sys
number = int(sys.argv[1])
signal.pthread_sigmask(signal.SIG_BLOCK, [number])
print("ready", flush=True)
signal.sigwait([number])
sys.exit(41 if signal.sigtimedwait([number], 0.2) else 40)
"""


def test_the_status_is_the_commands(shell):
    assert shell.run("sh", "-c", "exit 7").returncode == 7
    assert shell.run("sh", "-c", "kill -USR1 $$").returncode == -signal.SIGUSR1


def test_the_command_inherits_no_descriptor_and_no_blocked_signal(shell):
    assert shell.run("sh", "-c", "ls /proc/$$/fd").stdout.split() == ["0", "1", "2"]
    assert shell.run("grep", "SigBlk", "/proc/self/status").stdout.split() == ["SigBlk:", "0" * 16]


@pytest.mark.parametrize("number", [signal.SIGINT, signal.SIGTERM, signal.SIGHUP, signal.SIGUSR2])
def test_a_signal_is_passed_on_once(shell, number):
    with shell.start(sys.executable, "-c", COUNT_SIGNALS, str(int(number))) as command:
        command.stdout.readline()
        command.send_signal(number)
        assert command.wait(60) == 40


def test_an_interrupt_to_the_whole_group_arrives_once(shell):
    with shell.start(sys.executable, "-c", COUNT_SIGNALS, str(int(signal.SIGINT)), start_new_session=True) as command:
        command.stdout.readline()
        os.killpg(command.pid, signal.SIGINT)
        assert command.wait(60) == 40


def test_ctrl_c_arrives_once(shell):
    keyboard, terminal = pty.openpty()

    def take_the_terminal():
        os.close(os.open(os.ttyname(terminal), os.O_RDWR))

    words = sys.executable, "-c", COUNT_SIGNALS, str(int(signal.SIGINT))
    with shell.start(*words, start_new_session=True, preexec_fn=take_the_terminal) as command:
        command.stdout.readline()
        os.write(keyboard, b"\x03")
        assert command.wait(60) == 40
    os.close(keyboard)
    os.close(terminal)


@pytest.mark.parametrize("victim", ["ttgrid-run", "the command"])
def test_nothing_outlives_a_kill(shell, victim):
    with shell.start("sh", "-c", "setsid sh -c 'sleep 600 & echo $0 $$ $!; wait' $$ & wait") as launcher:
        pids = [int(word) for word in launcher.stdout.readline().split()]
        processes = [os.pidfd_open(pid) for pid in pids]
        os.kill(launcher.pid if victim == "ttgrid-run" else pids[0], signal.SIGKILL)
        assert launcher.wait(60) == -signal.SIGKILL
        assert [bool(select.select([process], [], [], 60)[0]) for process in processes] == [True] * 3


def test_a_notice_is_printed_at_once_and_a_finding_at_the_end_each_once(shell):
    script = """
for text in "first\\n", "again\\n":
    launch(findings=[finding(text)])
    send(b"nnotice\\0")
input()
"""
    with shell.start(*shell.sender(script), stdin=subprocess.PIPE) as command:
        assert command.stderr.readline() == "ttgrid-run: notice\n"
        rest = command.communicate("\n")[1]
    assert rest == "ttgrid-run: 1 finding did not raise:\nfirst\n  first seen in Op\n  found 2 times in all\n"
    assert command.returncode == 0


def test_no_message_upsets_the_inbox(shell):
    script = """
random.seed(1)
for _ in range(2000):
    parts = random.choice([b"n", b"l", b"o", b""]), random.randbytes(2), random.choice([b"\\0", b""])
    send(b"".join(parts)[: random.randrange(8)] + random.randbytes(random.choice([0, 1, 2, 4, 30])))
    run = bytearray(timed(7))
    run[random.randrange(len(run))] = random.randrange(256)
    launch(bytes(run), random.choice([[], [1], [{}], [{"code": "non-finite"}]]), random.randrange(-2, 3))
launch(findings=[finding("x" * 1000000)])
"""
    done = shell.run("--check-finite", "--trace", "t.json", "--report", "r.html", *shell.sender(script))
    assert done.returncode == 0 and "x" * 1000000 in done.stderr


def test_an_old_report_stays_if_nothing_was_recorded(shell):
    report = shell.write("work/r.html", "old")
    assert "r.html is not written" in shell.run("--report", "r.html", "true").stderr
    assert report.read_text() == "old"
