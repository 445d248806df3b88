"""Work that is shared with helper processes."""

import os
import signal
import subprocess
import sys
import time
from functools import partial

import pytest

import discant
from discant import parallel
from discant.errors import LimitReached
from discant.grounding import proofs
from discant.parallel import Helper, each_of, shared
from failing_work import list_or_die

CHOIR = {"score": "D4 F4 E4 D4", "voices": 3, "species": 2, "top": 3}


@pytest.fixture
def helper_goes_first(monkeypatch):
    """However slow it is to start, the helper takes a part before this process looks for one."""
    claim = parallel._Unclaimed.__iter__

    def after_the_helper(numbers):
        while not any(numbers._folder.iterdir()):
            time.sleep(0.01)
        return claim(numbers)

    monkeypatch.setattr(parallel._Unclaimed, "__iter__", after_the_helper)


@pytest.mark.usefixtures("helper_goes_first")
def test_each_part_is_done_once():
    with shared(list, 50, Helper(), lambda: None) as outcomes:
        own, theirs = outcomes()
    assert theirs[0] == 0
    assert sorted(own + theirs) == list(range(50))


@pytest.mark.usefixtures("helper_goes_first")
def test_the_parts_of_a_lost_helper_are_done_here():
    with shared(partial(list_or_die, os.getpid()), 3, Helper(), lambda: None) as outcomes:
        assert outcomes() == [[1, 2], [0]]


@pytest.mark.usefixtures("helper_goes_first")
def test_a_helper_compiles_what_this_process_would(monkeypatch):
    monkeypatch.setattr(proofs, "all_cores", lambda: 1)
    alone = discant.solve(**CHOIR).solutions
    monkeypatch.setattr(proofs, "all_cores", lambda: 2)
    monkeypatch.setattr(proofs, "WORTH_A_CORE", 0)
    monkeypatch.delattr(os, "fork")
    assert discant.solve(**CHOIR, progress=lambda _: None).solutions == alone != []


def test_a_batch_reports_a_jobs_error_and_a_lost_helper():
    in_two = partial(each_of, processes=2, worth_a_process=1)
    with pytest.raises(ValueError, match="invalid literal"):
        list(in_two(int, ["1", "one"]))
    with pytest.raises(LimitReached, match="helper process was stopped"):
        list(in_two(signal.raise_signal, [signal.SIGKILL] * 2))


def test_a_script_needs_no_main_guard(tmp_path):
    script = tmp_path / "plain.py"
    script.write_text(
        "from discant.parallel import each_of\n"
        "print('once')\n"
        "print(*each_of(abs, [-1, -2, -3], processes=2, worth_a_process=1))\n"
    )
    done = subprocess.run([sys.executable, script], capture_output=True, text=True, check=True)
    assert (done.stdout, done.stderr) == ("once\n1 2 3\n", "")


def test_this_process_may_share_a_batch_and_errors_keep_their_place():
    texts = [*map(str, range(500)), "five hundred", "501"]
    outcomes = each_of(int, texts, processes=2, prolog_is_ready=True)
    assert [next(outcomes) for _ in range(500)] == list(range(500))
    with pytest.raises(ValueError, match="five hundred"):
        next(outcomes)
