import os

os.environ.setdefault("OPENBLAS_NUM_THREADS", "1")

from collections import Counter
from pathlib import Path

import pytest

from corpora import fux_solutions
from discant.cli.main import main
from thoroughness import THOROUGH


@pytest.fixture
def rule_file(tmp_path):
    """Writes a rule file and returns its path."""

    def write(text, name="mine.pl"):
        path = tmp_path / name
        path.write_text(text, encoding="utf-8")
        return path

    return write


@pytest.fixture
def command(capsys):
    """Runs the command line in this process, and returns its exit status, output and complaints."""

    def run(*arguments):
        status = main([str(argument) for argument in arguments])
        return status, *capsys.readouterr()

    return run


@pytest.fixture(scope="session")
def fux():
    return fux_solutions() or pytest.skip("DISCANT_CORPORA does not name the folder with fux/solutions.json")


@pytest.fixture(scope="session")
def corpora():
    return Path(os.environ.get("DISCANT_CORPORA") or pytest.skip("DISCANT_CORPORA names no folder"))


def pytest_collection_modifyitems(items):
    """Outside the thorough run, `one_in(N)` keeps every N-th case of a test, and `thorough` none."""
    seen = Counter()

    def is_kept(item):
        sample = item.get_closest_marker("one_in")
        seen[test := item.nodeid.partition("[")[0]] += 1
        return not item.get_closest_marker("thorough") and not (sample and (seen[test] - 1) % sample.args[0])

    items[:] = items if THOROUGH else filter(is_kept, items)


def pytest_configure(config):
    """Each test has an empty cache of its own, but all share the compiled knowledge base."""
    os.environ.setdefault("DISCANT_PROLOG_CACHE", str(config.rootpath / ".pytest_cache" / "prolog"))


@pytest.fixture(autouse=True)
def own_cache(tmp_path, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(tmp_path / "cache"))
