"""Threads that call the public functions at once get what one thread gets."""

import subprocess
import sys
import threading

from discant import clock
from places import ROOT
from thoroughness import THOROUGH


def test_threads_finish_with_the_results_of_one():
    """In a process of its own, where the threads also race to import, and where a deadlock can be ended."""
    script = ROOT / "tests/cases/solving/threads.py"
    done = subprocess.run([sys.executable, script, *["all"] * THOROUGH], capture_output=True, text=True)
    assert (done.stdout, done.stderr) == ("finished\n", "")


def test_waiting_for_a_turn_uses_up_only_other_threads_limits(monkeypatch):
    now, clocks = [0], []
    monkeypatch.setattr(clock, "time", type("Time", (), {"monotonic": lambda: now[0]}))

    def wait():
        clocks.append(clock.Clock(10))
        with clock.waiting_for_a_turn():
            now[0] += 8
        now[0] += 1

    own, thread = clock.Clock(10), threading.Thread(target=wait)
    thread.start()
    thread.join()
    assert (round(own.remaining), clocks[0].remaining) == (1, 9)
