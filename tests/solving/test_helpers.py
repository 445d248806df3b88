"""Work that is shared with helper processes."""

import signal
import subprocess
import sys
from functools import partial

import pytest

from discant.errors import LimitReached
from discant.parallel import each_of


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
