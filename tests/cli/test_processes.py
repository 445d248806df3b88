"""The command as a process: signals, terminals, pipes and a machine without Prolog."""

import os
import pty
import shlex
import signal
import subprocess
import sys
from pathlib import Path

import pytest

COMMAND = [sys.executable, "-m", "discant"]


def on_a_terminal(*arguments, **environment):
    ours, theirs = pty.openpty()
    process = subprocess.Popen(
        [*COMMAND, *map(str, arguments)],
        stdin=theirs,
        stdout=theirs,
        stderr=theirs,
        env=os.environ | environment,
        preexec_fn=lambda: signal.signal(signal.SIGINT, signal.SIG_DFL),  # a background job ignores it
    )
    os.close(theirs)
    return process, ours


def read_until(terminal, wanted):
    seen = ""
    while wanted not in seen:
        seen += os.read(terminal, 4096).decode()
    return seen


def children(process):
    found = subprocess.run(["pgrep", "-P", str(process.pid)], capture_output=True, text=True, check=False)
    return [int(pid) for pid in found.stdout.split()]


@pytest.mark.parametrize("busy", ["Prolog", "cpsat", "backtrack"])
@pytest.mark.thorough
def test_progress_shows_and_ctrl_c_leaves_no_process(busy, rule_file):
    slow = rule_file("forbid(slow, []) :- between(1, inf, X), Y is 7 ** (3000000 + X), Y < 0.")
    options = ["--rules", slow] if busy == "Prolog" else ["--engine", busy, "--species", 3]
    process, terminal = on_a_terminal("solve", "fux_dorian", *options)
    read_until(
        terminal,
        {"Prolog": "the rule slow", "cpsat": "searching with CP-SAT", "backtrack": "backtracking"}[busy],
    )
    (worker,) = children(process)
    process.send_signal(signal.SIGINT)
    assert "Traceback" not in read_until(terminal, "interrupted")
    assert process.wait(timeout=30) == 130
    os.close(terminal)
    with pytest.raises(ProcessLookupError):
        os.kill(worker, 0)


def test_a_terminal_shows_the_best_answer_so_far():
    process, terminal = on_a_terminal(
        "solve", "fux_dorian", "--voices", 8, "--prove", "--time-limit", 30, LINES="40"
    )
    shown = read_until(terminal, "bass 2:")
    assert "% best so far: cost" in shown and process.poll() is None
    process.send_signal(signal.SIGINT)
    assert "\x1b[J" in read_until(terminal, "interrupted")
    assert process.wait(timeout=30) == 130
    os.close(terminal)


def test_the_prompt_recalls_goals_of_an_earlier_run(tmp_path):
    for keys in (b"midi(c4, M)\n", b"\x1b[A\x1b[A\n"):
        process, terminal = on_a_terminal("query", XDG_STATE_HOME=str(tmp_path), TERM="xterm")
        read_until(terminal, "?- ")
        os.write(terminal, keys)
        read_until(terminal, "M = 60")
        os.write(terminal, b"halt\n")
        assert process.wait(timeout=30) == 0
        os.close(terminal)


def test_a_closed_pipe_ends_an_endless_stream_quietly():
    arguments = [*COMMAND, "solve", "fux_dorian", "--species", "3", "--all"]
    with subprocess.Popen(arguments, stdout=subprocess.PIPE, stderr=subprocess.PIPE) as process:
        process.stdout.readline()
        process.stdout.close()
        assert (process.stderr.read(), process.wait(timeout=30)) == (b"", 141)


def test_a_missing_prolog_says_how_to_install_it(tmp_path):
    done = subprocess.run(
        [*COMMAND, "solve", "fux_dorian"], env={"PATH": str(tmp_path)}, capture_output=True, text=True
    )
    assert done.returncode == 2
    assert "apt install swi-prolog-nox" in done.stderr
    assert "Traceback" not in done.stderr


def test_output_is_the_same_in_every_process():
    arguments = [*COMMAND, "solve", "fux_lydian", "--species", "2"]
    outputs = {
        subprocess.run(
            arguments, env=os.environ | {"PYTHONHASHSEED": seed, "LC_ALL": "C"}, capture_output=True
        ).stdout
        for seed in "12"
    }
    assert len(outputs) == 1
    assert b"proved best" in outputs.pop()


@pytest.mark.parametrize(
    ("line", "status", "complaint"),
    [
        ("check 'A4 C5; D4 F4' >&-", 2, "cannot write to standard output: it is closed"),
        ("check 'A4 C5; D4 F4' >/dev/full", 2, "cannot write to standard output: No space left on device"),
        (
            "chant antiphon --json --sample 99 >/dev/full",
            2,
            "cannot write to standard output: No space left on device",
        ),
        ("--help >/dev/full", 2, "cannot write to standard output: No space left on device"),
        ("check - <&-", 2, "standard input is closed, so nothing can be read from it"),
        ("query <&-", 2, "standard input is closed, so nothing can be read from it"),
        ("query nonsense 2>&-", 2, ""),
        ("query nonsense 2>/dev/full", 2, ""),
        ("query true <&- 2>&- >/dev/null", 0, ""),
    ],
)
def test_a_full_or_closed_stream_gives_one_line(line, status, complaint):
    if "/dev/full" in line and not Path("/dev/full").exists():
        pytest.skip("this system has no /dev/full")
    environment = {name: value for name, value in os.environ.items() if name != "PYTHONUNBUFFERED"}
    done = subprocess.run(
        f"{shlex.join(COMMAND)} {line}", shell=True, env=environment, capture_output=True, text=True
    )
    assert (done.returncode, done.stdout, done.stderr) == (
        status,
        "",
        complaint and f"discant: {complaint}\n",
    )
