import random
from fractions import Fraction

import pytest

from discant import InputError, read_score, read_scores
from discant.formats.text.reader import parse_score
from discant.formats.text.writer import score_text
from fuzzing import mutated, rarer_outcome
from places import ROOT
from thoroughness import THOROUGH

CLEAN = "r/2 Bb4/2~ | Bb4/2 C#5/2 | D5\nD4 | E4 | D4\n"


def notes(score):
    return [voice.notes for voice in score.voices]


def test_lengths_ties_and_chords():
    voice = parse_score("C4/4. D4/12 D4/12 E4/12~ E4/8 [G4 C4]/4~ | [C4 G4]/2 r/4 ?/4~ | ?").voices[0]
    assert [(str(note.pitch), note.onset, note.duration) for note in voice.notes] == [
        ("C4", 0, Fraction(3, 2)),
        ("D4", Fraction(3, 2), Fraction(1, 3)),
        ("D4", Fraction(11, 6), Fraction(1, 3)),
        ("E4", Fraction(13, 6), Fraction(5, 6)),
        ("C4", 3, 3),
        ("G4", 3, 3),
        ("None", 7, 1),
    ]
    assert voice.notes[-1].runs_on
    assert [bar.onset for bar in voice.free_bars] == [8]


@pytest.mark.parametrize(
    "text",
    [
        "r/2 Bb4/2~ Bb4/2 C#5/2 D5; D4 E4 D4",
        "R/2, bb4/2~, BB4/2, c#5/2, d5\r\nd4,e4,d4\r\n",
        "r/2\tB♭4/2 ~|B-4/2 C♯5/2|D5||\n\n\n|D4|E4|D4|]",
        "\ufeffExercise 3: my second try\n\n% a comment\nupper: r/2 Bb4 C#5/2 D5 % more\nlower: D4 E4 D4;",
        "Title: A4; or not\nMeter = 4/4\nalto clef=alto range=G3:D5: r/2 Bb4 C#5/2 D5\nD4\u00a0E4 D4",
    ],
)
def test_as_people_type_it(text, tmp_path):
    path = tmp_path / "score.TXT"
    path.write_bytes(text.encode())
    assert notes(read_score(path)) == notes(parse_score(CLEAN))


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("", "no notes found"),
        ("D4 F4\nD4 H4", "score:2: voice 2, bar 2: 'H4' is not a pitch"),
        ("D F E D", "'D' is not a pitch"),
        ("H4 J4\nD4 E4", "'H4' is not a pitch"),
        ("D4/2 | E4/2", "a bar line after 2 quarters"),
        ("D4 E4; D4", "voice 2 lasts 1 bars, but voice 1 lasts 2"),
        ("D4~ E4", "D4 is tied to E4"),
        ("D4~ r", "tied to a rest"),
        ("D4~", "tied to nothing"),
        ("D4/0", "no such length"),
        ("D4/2 ? D4/2", "a bare \\? is a whole bar"),
        ("D4; F4; E4; G4; D4", "put a melody's notes on one line"),
        ("alto rnage=C4:C5: D4", "Did you mean range"),
        ("metre: 3/5\nD4", "score:1: '3/5' is not a metre"),
        ("cantus: D4\ncantus: E4", "two voices are labelled"),
        ("D4\n" * 40, "more than 32 voices"),
    ],
)
def test_mistakes_name_place_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_score(text)


@pytest.mark.parametrize(
    ("data", "message"),
    [("D4 E4".encode("utf-16"), "not UTF-8"), (b"D4 " * 700_000, "limit of 2 MB")],
    ids=["utf-16", "huge"],
)
def test_unreadable_files(data, message, tmp_path):
    (tmp_path / "x.txt").write_bytes(data)
    with pytest.raises(InputError, match=message):
        read_score(tmp_path / "x.txt")


@pytest.mark.parametrize("seed", range(30))
def test_what_is_written_reads_back(seed):
    chance = random.Random(seed)
    events = [
        chance.choice(["C4", "F#4", "Bb3", "[C4 E4]", "r", "?"])
        + chance.choice(["/1", "/2", "/2.", "/4", "/8..", "/12", "/6"])
        for _ in range(20)
    ]
    score = parse_score(
        f"title: T\nmetre: {chance.choice(['3/4', '4/2', '5/8'])}\nalto range=C3:C5: D4 {' '.join(events)}"
    )
    assert parse_score(score_text(score)) == score


def test_a_voice_with_hyphens_is_no_title():
    score = read_score(ROOT / "tests/cases/reading/voice_as_title.txt")
    assert score == parse_score("A4 C5 C#5 D5; D4 F4 E4 D4")
    assert parse_score("B-3-C4 - E-4") == parse_score("Bb3 C4 Eb4")


@pytest.mark.parametrize("line", ["A4C5C#5D5", "A4.C5.C#5.D5", "A4>C5>C#5>D5", "la do do# re", "69 72 73 74", "a' c'' cis'' d''"])  # fmt: skip
def test_a_voice_that_cannot_be_read_is_no_title(line):
    with pytest.raises(InputError, match="score:1: voice 1"):
        parse_score(f"{line}\nD4 F4 E4 D4")


def test_words_that_name_a_setting_may_label_a_voice():
    score = parse_score("Week 3\nAnna B.\nScale: C D E\ncantus: none\nscale: C4 D4\nC3 D3")
    assert (score.title, score.scale, score.without_cantus) == ("Week 3 Anna B.", "C D E", True)
    assert [voice.name for voice in score.voices] == ["scale", ""]


def test_a_damaged_text_score_is_read_or_refused():
    samples = [
        CLEAN,
        "Week 3\nmetre: 3/4\nkey: G minor\nscale: G A Bb D\ncantus: none\nalto clef=alto range=G3:D5 species=2: r/4 ?/2~ | ? || [Eb4 G4]/2.\nG3/2.-C4/12-A3/6 C4/2 G3/2.",
    ]
    files = mutated([sample.encode() for sample in samples], 50_000 if THOROUGH else 1500)
    assert rarer_outcome(lambda data: parse_score(data.decode(errors="replace")), files) > 100


def test_a_second_title_starts_another_exercise():
    scores = read_scores("title: One\nA4 C5\nD4 F4\n\ntitle: Two\nkey: E minor\nB4 E5\nE4 G4")
    assert [(score.title, len(score.voices)) for score in scores] == [("One", 2), ("Two", 2)]
    with pytest.raises(InputError, match="score:5: voice 1"):
        read_scores("title: One\nA4 C5\n\ntitle: Two\nB4 H5")
