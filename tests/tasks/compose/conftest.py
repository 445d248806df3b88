import pytest

from discant.setting.sources import _corpus_paths


@pytest.fixture(scope="session")
def chorales(tmp_path_factory):
    """A folder of 45 chorales, and a cache that keeps their model between tests."""
    folder = tmp_path_factory.mktemp("chorales")
    for number in range(253, 298):
        (path,) = _corpus_paths(f"music21:bach/bwv{number}")
        (folder / path.name).symlink_to(path)
    return folder, tmp_path_factory.mktemp("cache")


@pytest.fixture
def corpus(chorales, own_cache, monkeypatch):
    monkeypatch.setenv("XDG_CACHE_HOME", str(chorales[1]))
    return chorales[0]
