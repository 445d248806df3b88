"""The compiled knowledge base answers as its source does, and a bad entry only costs time."""

import os
import shutil
import subprocess
import sys
import time
from pathlib import Path

import pytest

from discant.prolog import compiled, compiling
from discant.prolog.compiled import FOLDER_VARIABLE, claim_on, opened_state, state_entry
from discant.prolog.rule_files import load_rules, shipped_sets
from discant.prolog.worker import Worker

CHECK = [sys.executable, "-m", "discant", "check", "A4 C5 G4 A4; D4 F4 E4 D4"]


def check_with(folder):
    return subprocess.Popen(CHECK, env=os.environ | {FOLDER_VARIABLE: str(folder)}, stdout=subprocess.PIPE)


def once_compiled(folder):
    for _ in range(600):
        if not list(folder.glob("*.claim")):
            return list(folder.iterdir())
        time.sleep(0.1)
    pytest.fail("compiling has failed; does a module define a predicate that it also imports?")


@pytest.fixture(scope="module")
def answer():
    return check_with("none").communicate()[0]


@pytest.fixture(scope="module")
def entry(tmp_path_factory, answer):
    """Made by commands that race for it."""
    folder = tmp_path_factory.mktemp("compiled")
    assert [each.communicate()[0] for each in [check_with(folder) for _ in range(3)]] == [answer] * 3
    (path,) = once_compiled(folder)
    return path


@pytest.fixture
def worker_from(monkeypatch):
    workers = []

    def start(folder):
        monkeypatch.setenv(FOLDER_VARIABLE, str(folder))
        workers.append(Worker())
        return workers[-1]

    yield start
    for worker in workers:
        worker.stop()


def test_the_knowledge_base_loads_without_a_complaint():
    """The worker would pass over one, and a saved state might then differ from the source."""
    modules = "expand_file_name('{.,grounder,language,learning}/*.pl', Files), member(File, Files)"
    goal = f"use_module(server), forall(({modules}), use_module(File, []))"
    done = subprocess.run(
        ["swipl", "-g", goal, "-t", "halt"], cwd=compiled.KNOWLEDGE_BASE, capture_output=True
    )
    assert done.stderr.decode() == ""


@pytest.mark.thorough
def test_a_command_answers_alike(entry, answer):
    assert b"parallel_fifths" in answer
    assert check_with(entry.parent).communicate()[0] == answer


def test_each_recalled_set_is_the_linked_one(entry, worker_from):
    from_state, from_source = worker_from(entry.parent), worker_from("none")
    for name in shipped_sets():
        assert from_state.recall_rules(name)
        assert not from_source.recall_rules(name)
        recalled, linked = load_rules(from_state, name), load_rules(from_source, name)
        assert (recalled.rules, recalled.declared, recalled.texts) == (
            linked.rules,
            linked.declared,
            linked.texts,
        )
        assert from_state.named_in_rules() == from_source.named_in_rules()


def test_a_shipped_file_that_changes_while_prolog_runs_is_read_again(entry, worker_from, monkeypatch):
    def edited(path):
        return path.read_text() + "\nforbid(new, [N]) :- note(N).\n" * (path.name == "fux.pl")

    worker = worker_from(entry.parent)
    for module in ("rule_files", "rule_linking"):
        monkeypatch.setattr(f"discant.prolog.{module}.read_text", edited)
    assert "new" in load_rules(worker, "fux").rules


def test_no_damaged_entry_is_believed(entry, tmp_path):
    whole, copy = entry.read_bytes(), tmp_path / entry.name
    places = [0, 31, 32, 40, 90, len(whole) // 2, len(whole) - 1]
    flipped = [whole[:n] + bytes([whole[n] ^ 1]) + whole[n + 1 :] for n in places]
    for content in [*(whole[:n] for n in places), *flipped, whole + b"\0", whole]:
        copy.write_bytes(content)
        copy.chmod(0o644)
        assert bool(opened_state(copy)) == (content == whole)
    assert not opened_state(Path(shutil.copy(copy, tmp_path / "other.state")))
    copy.chmod(0o666)
    assert not opened_state(copy)


@pytest.mark.thorough
def test_a_damaged_entry_is_made_again(entry, answer, tmp_path):
    (copy := tmp_path / entry.name).write_bytes(entry.read_bytes()[:-100])
    assert check_with(tmp_path).communicate()[0] == answer
    assert once_compiled(tmp_path) == [copy]
    assert opened_state(copy)


def test_a_folder_that_cannot_be_written_only_costs_time(answer, rule_file):
    assert check_with(rule_file("") / "below a file").communicate()[0] == answer


def test_nothing_is_compiled_twice_at_once(entry, answer, tmp_path):
    (claim := claim_on(tmp_path / entry.name)).touch()
    before = claim.stat().st_mtime_ns
    assert check_with(tmp_path).communicate()[0] == answer
    assert (list(tmp_path.iterdir()), claim.stat().st_mtime_ns) == ([claim], before)


@pytest.mark.parametrize("folder", ["KNOWLEDGE_BASE", "SHIPPED"])
def test_any_change_of_a_source_names_another_entry(folder, tmp_path, monkeypatch):
    copy = Path(shutil.copytree(getattr(compiled, folder), tmp_path / "copy"))
    monkeypatch.setattr(compiled, folder, copy)
    monkeypatch.delenv(FOLDER_VARIABLE)
    entries, files = {state_entry(), state_entry()}, list(copy.rglob("*.pl"))
    for path in files:
        status = path.stat()
        path.write_bytes(path.read_bytes()[:-1] + b" ")
        os.utime(path, ns=(status.st_atime_ns, status.st_mtime_ns))
        entries.add(state_entry())
    assert len(entries) == len(files) + 1


def test_only_the_entries_used_last_are_kept(tmp_path):
    paths = [tmp_path / "notes.txt", *(tmp_path / f"{number:032x}.state" for number in range(30))]
    for age, path in enumerate(paths):
        path.touch()
        os.utime(path, (age, age))
    compiling.remove_old_entries(tmp_path)
    assert set(tmp_path.iterdir()) == {paths[0], *paths[-compiling.MOST_FILES :]}
