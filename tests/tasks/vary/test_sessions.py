"""Rating, and the file that keeps the ratings."""

import io
import json
import os
import re
import subprocess
import sys
import wave
from pathlib import Path

import numpy as np
import pytest

import discant
from discant.cli.sound import to_wave
from discant.formats.engraving.appearance import PLAIN
from discant.formats.musicxml.writer import to_musicxml
from tunes import BIRTHDAY, SHORT, likes_rising, notes_of

SMALL = {"population": 8, "clusters": 3, "rules": "none"}
OPTIONS = ("--population", "8", "--clusters", "3", "--rules", "none")
VERSION_1 = """\
{"format": "discant-session", "version": 1, "title": "", "notes": "E4:0:2 D4:2:2 C4:4:4", "length": "8", "metres": [["0", "4/4"]], "bar_starts": [], "clef": null, "scales": [{"key": "C major", "sharps": 0, "notes": "C D E F G A B"}], "strict": false, "settings": {"seed": 0, "population": 4, "clusters": 2, "mutation": 0.8, "weights": [1, 1, 1, 1, 1, 1], "rules": "none"}}
{"round": 0, "parent": null, "clusters": [[[0, "E4:0:3 D4:3:1 C4:4:4"]], [[0, "G4:0:2 F#4:2:3/2 C4:4:4"], [0, "E4:0:2 F4:2:2 C4:4:4"]]]}
{"round": 0, "melody": 2, "rating": 4}
"""


@pytest.fixture(autouse=True)
def in_scratch(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)


@pytest.fixture
def piping(command, monkeypatch):
    def run(text, *arguments):
        monkeypatch.setattr(sys, "stdin", io.StringIO(text))
        return command("vary", *arguments)

    return run


def test_resuming_changes_nothing():
    whole = discant.vary(BIRTHDAY, rater=likes_rising, generations=4, **SMALL)
    discant.vary(BIRTHDAY, rater=likes_rising, generations=2, session="s", **SMALL)
    assert discant.vary("s", rater=likes_rising, generations=3).rated == whole.rated
    assert len(whole.rated) == 12


def test_stepping_back_loses_nothing():
    with discant.vary_stepwise(SHORT, session="s", **SMALL) as session:
        session.rate(1, 5)
        session.advance()
        session.rate(2, 4)
        session.keep(2)
        second = session.candidates
        session.back()
        session.advance()
        assert session.candidates == second
        session.back()
        session.rate(1, 1)
        session.advance()
        assert session.generation == 2 and session.candidates != second
    with discant.vary_stepwise("s") as session:
        assert session.favourites == [second[1]]
        assert [each.rating for each in session.result().rated] == [1, 4]


def test_a_rating_is_synced_before_it_is_confirmed(monkeypatch):
    synced = []
    monkeypatch.setattr(os, "fsync", lambda _: synced.append(Path("s").read_text()))
    with discant.vary_stepwise(SHORT, session="s", **SMALL) as session:
        session.rate(3, 2)
        assert json.loads(synced[-1].splitlines()[-1]) == {"round": 0, "melody": 3, "rating": 2}


def test_a_kill_loses_no_rating():
    arguments = [sys.executable, "-m", "discant", "vary", SHORT, *OPTIONS]
    with subprocess.Popen(arguments, stdin=subprocess.PIPE, stdout=subprocess.PIPE, text=True) as process:
        process.stdin.write("1 2 3\n5\n")
        process.stdin.flush()
        next(line for line in process.stdout if "still to rate" in line)
        with pytest.raises(discant.InputError, match="in use by another"):
            discant.vary("melody.session.jsonl")
        process.kill()
    assert [each.rating for each in discant.vary("melody.session.jsonl").rated] == [1, 2, 3, 5]


@pytest.mark.parametrize(
    "text",
    [
        VERSION_1,
        VERSION_1.rstrip(),
        VERSION_1 + '{"round": 0, "mel',
        "\ufeff" + VERSION_1.replace("\n", "\r\n"),
    ],
)
def test_a_file_of_version_1_opens(text):
    Path("s").write_bytes(text.encode())
    with discant.vary_stepwise("s") as session:
        [best] = session.favourites
        assert [(str(pitch), duration) for pitch, _, duration in notes_of(best.score)] == [
            ("G4", 2),
            ("F#4", 1.5),
            ("C4", 4),
        ]
        session.rate(1, 2)
        session.advance()
    assert [each.rating for each in discant.vary("s").rated] == [2, 4]


@pytest.mark.parametrize(
    ("old", "new", "cause"),
    [
        ('"version": 1', '"version": 2', "version 2, from a newer"),
        ("discant-session", "other", "not a session"),
        ('"rating": 4', '"rating": 9', "s.jsonl:3: the session is damaged"),
        ('"melody": 2', '"melody": 0', "s.jsonl:3: the session is damaged"),
        ("F#4:2:3/2", "F#4:2:9", "s.jsonl:2: .* overlap"),
        ('"parent"', "\0", "s.jsonl:2: .* not JSON"),
        ('"length": "8"', '"length": "99999999"', "s.jsonl:1: the session is damaged"),
        ('"rules": "none"', '"rules": "gone.pl"', "name one with --rules"),
    ],
)
def test_a_bad_file_is_left_alone(old, new, cause):
    (file := Path("s.jsonl")).write_text(text := VERSION_1.replace(old, new))
    with pytest.raises(discant.InputError, match=cause):
        discant.vary(file, rater=likes_rising)
    assert file.read_text() == text


def test_files_are_neither_overwritten_nor_mixed(piping):
    piping("1=1", SHORT, *OPTIONS)
    before = Path("melody.session.jsonl").read_bytes()
    assert "to resume: discant vary melody-2.session.jsonl" in piping("1=2", BIRTHDAY, *OPTIONS)[1]
    assert "another melody" in piping("1=3", BIRTHDAY, "--session", "melody.session.jsonl")[2]
    assert Path("melody.session.jsonl").read_bytes() == before
    Path("notes").write_text("mine")
    assert "not a session" in piping("1=3", SHORT, "--session", "notes")[2]
    assert "is the session" in piping("1=3", SHORT, "--session", "s.json", "-o", "s.json")[2]
    assert Path("notes").read_text() == "mine"


def test_the_same_command_resumes_its_own_ratings(piping):
    piping("1=1", BIRTHDAY, *OPTIONS)
    piping("1=5 2=4", SHORT, *OPTIONS)
    output = piping("3=2", SHORT, *OPTIONS)[1]
    assert "resumed melody-2.session.jsonl, with 2 ratings" in output and "% rated 5" in output
    assert [each.rating for each in discant.vary("melody-2.session.jsonl").rated] == [5, 4, 2]

    output = piping("1=3", SHORT, *OPTIONS, "--seed", "7")[1]
    assert "melody-2.session.jsonl holds ratings of this melody under other options" in output
    assert [each.rating for each in discant.vary("melody-3.session.jsonl").rated] == [3]
    assert "% rated" not in piping("", SHORT, *OPTIONS, "--session", "anew.jsonl")[1]


def test_the_same_command_says_how_to_get_past_a_damaged_file(piping):
    piping("1=1", SHORT, *OPTIONS)
    (file := Path("melody.session.jsonl")).write_text(text := file.read_text() + "damage\n")
    status, _, complaint = piping("1=2", SHORT, *OPTIONS)
    assert (status, file.read_text()) == (2, text)
    assert "damaged" in complaint and "name another file with --session" in complaint


def test_variations_keep_the_clef_of_their_tune():
    def clefs(scores):
        return {re.search(rb"<clef>.*?</clef>", to_musicxml(score, PLAIN), re.DOTALL)[0] for score in scores}

    tune = "C4/4 B3/4 A3/4 G3/4 | A3/2 D4/2 | C4"
    with discant.vary_stepwise(tune, population=40, rules="none") as session:
        assert len(clefs([session.melody, *session.population])) == 1
    path = discant.vary("C3/2 E3/2 | G3", toward="C5/2 E5/2 | G5", rules="none").path
    assert len(clefs(step.score for step in path)) == 1


def test_no_ratings_give_the_first_representatives_and_no_file(piping):
    status, output, _ = piping("", SHORT, "--json", *OPTIONS)
    found = json.loads(output)
    assert (status, found["status"], len(found["solutions"]), found["session"]) == (0, "feasible", 3, None)
    assert not list(Path().glob("*.jsonl"))


def test_the_terminal(piping):
    Path("best.txt").write_text("mine")
    status, output, _ = piping(
        "2, -\r\n4\nkeep 1\nback\nkeep 3\nexport best.txt\nquit\n1=1", SHORT, "--json", *OPTIONS
    )
    found = json.loads(output)["solutions"]
    assert (status, [(each["generation"], each["rating"]) for each in found]) == (0, [(2, None), (1, 4)])
    assert [str(pitch) for pitch, _, _ in notes_of(discant.read_score("best-3.txt"))] == [
        n["pitch"] for n in found[1]["voices"][0]
    ]
    assert Path("best.txt").read_text() == "mine"
    status, _, complaint = piping("1=2\n1 7 1", "melody.session.jsonl")
    assert (status, complaint) == (
        2,
        "discant: standard input:2: a rating is a whole number from 1 to 5, not '7'\n",
    )


def test_the_sound_has_the_pitches():
    with wave.open(io.BytesIO(to_wave(discant.read_score("A4/4 E5/4"), 60))) as file:
        rate, samples = file.getframerate(), np.frombuffer(file.readframes(file.getnframes()), "<i2")
    assert [np.abs(np.fft.rfft(samples[n * rate :][:rate])).argmax() for n in (0, 1)] == [440, 659]
