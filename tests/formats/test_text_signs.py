"""Fermatas, upbeats, changes of metre and unknown chords in text scores."""

import random
from dataclasses import replace
from fractions import Fraction

import pytest
from music21 import converter, expressions, meter

import discant
from discant import InputError, read_score
from discant.formats.losses import losses
from discant.formats.text.reader import parse_score
from discant.formats.text.writer import score_text, voice_lines
from discant.music.score import Metre
from fuzzing import mutated, rarer_outcome
from thoroughness import THOROUGH

HYMN = """title: Hymn
metre: 4/4
upbeat: 1
soprano: G4/4 | C5/2 B4/2~ | B4/2 r/4 C5/4~
bass:    E3/4 | C3/2 G3/2  | G2/2^ r/4 C3/4
metre: 3/4
soprano: C5/4 B4/2 | C5/2^
bass:    G3/2.     | C3/2^
"""


def spans(voice):
    return [(str(note.pitch), note.onset, note.duration) for note in voice.notes]


def test_a_hymn_is_read_and_written():
    score = parse_score(HYMN)
    assert (score.barlines, score.length, score.first_bar) == ((0, 1, 5, 9, 12, 15), 14, 0)
    assert (score.metre_changes, score.fermatas) == (((9, Metre(3, 4)),), (5, 12))
    assert [voice.name for voice in score.voices] == ["soprano", "bass"]
    assert spans(score.voices[0])[2:4] == [("B4", 3, 4), ("C5", 8, 2)]
    assert score_text(score) == HYMN


def test_music21_sees_the_same_hymn(tmp_path):
    discant.write_score(parse_score(HYMN), path := tmp_path / "hymn.musicxml")
    bass = converter.parse(path).parts[1].flatten()
    assert [(m.offset, m.ratioString) for m in bass.getElementsByClass(meter.TimeSignature)] == [(0, "4/4"), (9, "3/4")]  # fmt: skip
    assert [n.offset for n in bass.notes if any(isinstance(e, expressions.Fermata) for e in n.expressions)] == [5, 12]  # fmt: skip
    assert [note.beat for note in bass.notes] == [4, 1, 3, 1, 4, 1, 1]


@pytest.mark.parametrize("work", ["bach/bwv180.7", "bach/bwv66.6", "bach/bwv11.6", "bach/bwv280", "bach/bwv27.6"])  # fmt: skip
def test_a_chorale_comes_back_from_text(work):
    (score,) = discant.read_scores(f"music21:{work}", whole=True)
    score = replace(score, voices=tuple(replace(voice, graces=()) for voice in score.voices))
    again = parse_score(score_text(score))
    for field in ("barlines", "first_bar", "metre_changes", "fermatas", "length"):
        assert getattr(again, field) == getattr(score, field)
    assert [voice.notes for voice in again.voices] == [voice.notes for voice in score.voices]


@pytest.mark.parametrize(
    ("text", "times"),
    [
        ("C4/2 D4/2^ E4^", (2, 4)),
        ("C4/2 ?/2^ | ?^", (2, 4)),
        ("C4/2 r/4 r/4^ | [C4 E4]/2^ [? ?]/2^", (3, 4, 6)),
        ("C4/2 D4/2^~ | D4", (2,)),
        ("C4/2 D4/2~^ | D4^", (2,)),
        ("C4/2 D4/2~ | D4^", (2,)),
        ("C4^; E4/2 F4/2^", (2,)),
        ("C4/2~ C4/2^ | D4; E4/2 F4/2^ | G4", (2,)),
        ("C4/2^ C4/2^; E4^", (0, 2)),
        ("C4 ^, D4\N{MUSICAL SYMBOL FERMATA} E4^-F4", (0, 4, 8)),
    ],
)
def test_fermatas(text, times):
    score = parse_score(text)
    assert score.fermatas == times
    assert parse_score(score_text(score)) == score


def test_a_fermata_that_no_note_starts_is_a_loss_in_notation():
    score = parse_score("C4/2 r/2^ | D4^")
    assert losses(score, ".txt") == []
    assert losses(score, ".musicxml") == ["MusicXML does not keep its fermatas over rests"]


@pytest.mark.parametrize(
    ("text", "pitches"),
    [
        ("[? ? ?]/2", "None None None"),
        ("[???]", "None None None"),
        ("[C4 ? ?]", "C4 None None"),
        ("[G4, ?, C4, G4]", "C4 None G4"),
        ("[? ?]/2~ [? G4]/2", "None G4"),
        ("[C4 ? ?]/2~ [? ? G4]/2", "C4 G4 None"),
    ],
)
def test_unknown_chords(text, pitches):
    score = parse_score(text)
    notes = score.voices[0].notes
    assert [(str(note.pitch), note.onset, note.end) for note in notes] == [(p, 0, score.length) for p in pitches.split()]  # fmt: skip
    assert parse_score(score_text(score)) == score


@pytest.mark.parametrize(
    "header", ["upbeat: 0.5", "Upbeat = 1/2", "pickup: .5", "anacrusis: 0,5 quarters", "bar 0: 1r2"]
)
def test_ways_to_give_an_upbeat(header):
    assert parse_score(f"My tune\n{header}\nG4/8 | C5 | C5/2.. ||").barlines == (0, 0.5, 4.5, 8.5)


def test_what_looks_like_a_new_header_may_still_be_an_old_score():
    assert parse_score("upbeat: r/2. G4/4 | C5").voices[0].name == "upbeat"
    assert parse_score("C4/2. | D4/2.\nmetre: 3/4") == parse_score("metre: 3/4\nC4/2. | D4/2.")
    assert len(parse_score("a: C4\nb: C3\n\na: D4\nb: D3").voices) == 4


def test_the_option_replaces_only_the_first_metre():
    score = read_score("metre: 4/4; upbeat: 1; G4/4 | C5; metre: 3/4; C5/2.", Metre(2, 2))
    assert (score.metre, score.barlines, score.metre_at(5)) == (Metre(2, 2), (0, 1, 5, 8), Metre(3, 4))


def test_a_last_free_bar_is_as_short_as_the_others():
    score = parse_score("upbeat: 1; ? | ? | ?; G3/4 | C4 | C4/2.")
    assert ([bar.onset for bar in score.voices[0].free_bars], score.length) == ([0, 1, 5], 8)
    alone = parse_score("upbeat: 1; bar 2: 3; ? | ? | ?")
    assert (alone.length, parse_score(score_text(alone))) == (8, alone)


def test_on_one_line_an_upbeat_has_a_rest_before_it():
    assert voice_lines(parse_score("upbeat: 1; G4/4 | C5^"), [""]) == ["r/2. G4/4 | C5^"]


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ("G4/4 | C5", "put the line 'upbeat: 1' above the music"),
        ("upbeat: 2\nG4/4 | C5", "score:2: voice 1, bar 0: a bar line after 1 quarters, but the upbeat has 2"),
        ("upbeat: 4\nC5 C5", "score:1: upbeat: it must be shorter than a bar of 4/4"),
        ("upbeat: 1/4\nG4/4 C5", "1 for a quarter note"),
        ("upbeat: one\nG4/4 C5", "score:1: upbeat: cannot use 'one'"),
        ("upbeat: -1\nG4/4 C5", "cannot use '-1'"),
        ("upbeat: 1\npickup: 1\nG4/4 C5", "score:2: a second upbeat"),
        ("upbeat: 1\nG4/4", "does not go beyond its upbeat"),
        ("bar 3: 2\nC4 D4", "score:1: there is no bar 3"),
        ("bar 1: 2\nC4/2 D4", "a short first bar is an upbeat"),
        ("bar 2: 6\nC4 D4.", "the last bar cannot be longer"),
        ("bar 2: 0\nC4 D4", "cannot be 0 quarters"),
        ("C4 D4/2\nmetre: 3/4\nC4/2.", "score:1: voice 1, bar 2: the metre changes after 2 quarters"),
        ("C4\nE4\nmetre: 3/4\nC4/2.", "score:3: the number of voices changes from 2 to 1"),
        ("C4\nmetre: 3/4\nC4/2. | D4/2 | C4/2.", "score:3: voice 1, bar 3: .* a bar of 3/4 has 3"),
        ("C4\nmetre: 3/5\nC4", "score:2: '3/5' is not a metre"),
        ("metre: 4/4\nC4\nmetre: 3/4", "score:3: no music follows"),
        ("a: C4\nb: E4\nmetre: 2/2\nb: C4\na: E4", "score:4: voice 1: it is 'b' here, but 'a' above"),
        ("species=1: C4\nmetre: 2/2\nspecies=2: C4", "its species cannot change"),
        ("C4\nkey: G major\nmetre: 2/2\nC4", "score:2: only the metre can change"),
        ("C4 C4\nE4\nmetre: 2/2\nC4\nE4 E4", "score:2: voice 2 lasts 1 bars, but voice 1 lasts 2"),
        ("? ? ?; C4 D4/2", "voice 1 lasts 3 bars, but voice 2 lasts 1.5"),
        ("^ C4", "must follow a note"),
        ("C4 | ^ D4", "must follow a note"),
        ("C4^^", "must follow a note"),
        ("C4 ^D4", "a sharp like G#4"),
        ("C4^/2", "write a fermata like G4/2"),
        ("[C4 ?]~ [D4 E4]", "C4 \\? is tied to D4 E4"),
        ("[? ?]~ [? ? ?]", "a tie joins equal pitches"),
        ("metre: 1/32\n" + "C4 " * 2000, "more than 50,000 bars"),
    ],
    ids=lambda value: value[:30],
)  # fmt: skip
def test_mistakes_name_place_and_cause(text, message):
    with pytest.raises(InputError, match=message):
        parse_score(text)


def random_text(chance):
    """A score in systems, with the time of each bar line."""
    lengths = {"/8": Fraction(1, 2), "/4": 1, "/4.": Fraction(3, 2), "/2": 2}
    upbeat, voices = chance.choice([0, 0.5, 1]), chance.randint(1, 3)
    odd = {0: upbeat, 2: chance.choice([0, 0, 0.5, 7])}
    lines, bar, barlines = [f"bar {number}: {length}" for number, length in odd.items() if length], 0, [0]

    def filled(left):
        if chance.random() < 0.2:
            return "?" + chance.choice(["", "", "^"])
        words = []
        while left:
            value = chance.choice([value for value, length in lengths.items() if length <= left])
            what, left = chance.choice(["C4", "r", "r", "?", "[C4 ? ?]", "[D4 F4]"]), left - lengths[value]
            words.append(what + value + chance.choice(["", "", "", "^"]))
        return " ".join(words)

    for system in range(3):
        metre = Metre.parse(chance.choice(["2/4", "3/4", "6/8", "5/8", "3/2"]))
        own = [upbeat] * bool(upbeat and not system)
        own += [odd.get(bar := bar + 1) or metre.length for _ in range(chance.randint(1, 3))]
        barlines += [barlines[-1] + sum(own[:count]) for count in range(1, len(own) + 1)]
        lines += [f"metre: {metre}", *(chance.choice([" | ", " || "]).join(map(filled, own)) for _ in range(voices))]  # fmt: skip
    return "\n".join(lines), barlines


def test_what_is_written_reads_back():
    for seed in range(5000 if THOROUGH else 200):
        text, barlines = random_text(random.Random(seed))
        score = parse_score(text)
        assert list(score.barlines) == barlines, text
        assert parse_score(score_text(score)) == score, text


def test_a_damaged_score_is_refused_or_can_be_written():
    def again(data):
        score = parse_score(data.decode(errors="replace"))
        assert parse_score(score_text(score)).barlines == score.barlines

    samples = [HYMN, "upbeat: 1.5\nbar 2: 1\n?~ | [C4 ? ?]^~ | ?^\nmetre: 3/8\n? | r/8^ C4/8"]
    assert rarer_outcome(again, mutated([s.encode() for s in samples], 30_000 if THOROUGH else 1000)) > 50
