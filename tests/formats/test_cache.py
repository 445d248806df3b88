"""A cache entry is believed only if it is whole, and was made by this code from this input."""

import os
import pickle
import shutil
import zlib
from importlib.resources import files
from pathlib import Path
from random import Random

import pytest

import discant
from discant.formats import cache

CHORALE = "music21:bach/bwv66.6"


@pytest.fixture
def entries(tmp_path):
    return lambda: sorted(path for path in (tmp_path / "cache").rglob("*") if path.is_file())


def test_a_score_comes_back_whole_without_being_read_again(monkeypatch):
    fresh = discant.read_scores(CHORALE, cached=True)
    monkeypatch.setattr("discant.formats.reading.read_pieces", None)
    again = discant.read_scores(CHORALE, cached=True)
    assert (again, repr(again)) == (fresh, repr(fresh))


def test_no_damaged_entry_is_believed(entries):
    builds = []

    def value(place):
        return cache.remembered("trial", place, b"origin", lambda: builds.append(place) or [place, 1])

    value(b"one")
    (path,) = entries()
    value(b"other")
    (other,) = {*entries()} - {path}
    whole, random = path.read_bytes(), Random(0)
    damaged = [whole[:size] for size in range(len(whole))]
    damaged += [
        whole[:n] + bytes([whole[n] ^ 1 << random.randrange(8)]) + whole[n + 1 :] for n in range(len(whole))
    ]
    damaged += [other.read_bytes(), whole + b"\0", whole[:32] + zlib.compress(pickle.dumps([b"one", 2]))]
    for content in damaged:
        path.write_bytes(content)
        assert value(b"one") == value(b"one") == [b"one", 1]
    assert len(builds) == 2 + len(damaged)


def test_an_entry_never_calls_a_function(tmp_path):
    class Call:
        def __reduce__(self):
            return os.mkdir, (str(tmp_path / "made"),)

    cache.remembered("trial", b"", b"", Call)
    assert cache.remembered("trial", b"", b"", lambda: "built again") == "built again"
    assert not (tmp_path / "made").exists()


@pytest.mark.parametrize("package", ["discant", "discant._kb"])
def test_any_change_of_code_makes_entries_stale(package, tmp_path, monkeypatch):
    copy = Path(
        shutil.copytree(str(files(package)), tmp_path / "copy", ignore=shutil.ignore_patterns("*.pyc"))
    )
    monkeypatch.setattr(cache, "files", lambda name: copy if name == package else files(name))
    monkeypatch.setattr(cache, "_code_digest", cache._code_digest.__wrapped__)
    assert [cache.remembered("trial", b"", b"", build) for build in (lambda: 1, lambda: 2)] == [1, 1]
    (copy / "new").mkdir()
    (copy / "new" / ("reader.py" if package == "discant" else "keys.pl")).write_text("\n")
    assert cache.remembered("trial", b"", b"", lambda: 3) == 3


def test_another_version_of_a_library_makes_entries_stale(tmp_path, monkeypatch):
    monkeypatch.setattr(cache, "_code_digest", cache._code_digest.__wrapped__)
    monkeypatch.syspath_prepend(tmp_path)
    (record := tmp_path / "library-1.0.dist-info").mkdir()
    assert [cache.remembered("trial", b"", b"", build) for build in (lambda: 1, lambda: 2)] == [1, 1]
    record.rename(tmp_path / "library-1.1.dist-info")
    assert cache.remembered("trial", b"", b"", lambda: 3) == 3
