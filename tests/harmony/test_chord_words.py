"""The vocabulary of chords."""

import pytest
from music21 import roman

import discant
from discant.prolog.worker import prolog


def answers(goal, score, name, **options):
    return [answer[name] for answer in discant.query(goal, score, **options)]


@pytest.mark.parametrize(("mode", "key"), [("major", "E-"), ("minor", "f#")])
def test_the_usual_numerals_have_music21s_notes(mode, key):
    with prolog() as worker:
        numerals = [entry.numeral for entry in worker.catalogue() if entry.mode == mode]
    text = f"key: {key} {mode}; " + " ".join(f"C4{{{numeral}}}" for numeral in numerals)
    goal = (
        "numeral(_Chord, Numeral), findall(_Name, chord_note(_Chord, _, _Name), Names), inversion(_Chord, K)"
    )
    found = discant.query(goal, text)
    assert len(found) == len(numerals) > 100
    for answer in found:
        theirs = roman.RomanNumeral(answer["Numeral"], key)
        names = [pitch.name.lower().replace("#", "s").replace("-", "b") for pitch in theirs.pitches]
        assert (sorted(answer["Names"]), answer["Names"][answer["K"]]) == (sorted(names), names[0]), answer


@pytest.mark.parametrize(
    ("top", "kind"),
    [
        ("E5/2 D5/2 | C5", "passing"), ("C5/2 D5/2 | C5", "neighbour"), ("C5/2 F5/4 E5/4 | C5", "appoggiatura"),
        ("E5/2 F5/2 | C5", "escape"), ("C5/2 F5/2 | C5", "free"), ("E5/2 F5/2 | F5", "anticipation"),
        ("G5~ | G5/2 F5/2", "suspension"),
    ],
)  # fmt: skip
def test_each_kind_of_ornament(top, kind):
    assert answers("non_chord_tone(_, Kind)", f"key: C major; {top}; C3{{I}} F3{{IV}}", "Kind") == [kind]


def test_a_held_bass_is_a_pedal():
    score = "key: C major; E5{I} D5{V} E5{I}; G4 B4 G4; C3~ C3~ C3"
    assert answers("non_chord_tone(_, Kind)", score, "Kind") == ["pedal"]


@pytest.mark.parametrize(
    ("chords", "kinds"),
    [
        ("C: ii6 V7 I", ["authentic"]), ("C: V I I", ["authentic"]), ("a: iv6 V", ["half"]), ("C: V/V V", ["half"]),
        ("C: IV I", ["plagal"]), ("a: V7 VI", ["deceptive"]), ("C: V IV6", ["deceptive"]), ("C: I iii", []),
    ],
)  # fmt: skip
def test_cadences(chords, kinds):
    score = discant.harmonise(chords=chords, top=1).solutions[0].score
    assert answers("cadence_at(_, Kind)", score, "Kind") == kinds


@pytest.mark.parametrize(
    ("top", "bass", "times"),
    [
        ("C5/4", "G3{V} | C3/4{I}", [4]),
        ("E5/4", "G3{V} | C3/4{I}", []),
        ("C5/4", "G3{V} | E3/4{I6}", []),
        ("C5/4", "G3/2{V} F3/4 G3/4 | C3/4{I}", []),
    ],
)
def test_only_a_full_close_counts_where_the_music_runs_on(top, bass, times):
    score = f"key: C major; D5/2 B4/2 | {top} D5/4 E5/2 | F5; {bass} B2/4 C3/2 | D3{{ii}}"
    assert answers("cadence_at(Time, authentic)", score, "Time") == times


@pytest.mark.parametrize(
    ("score", "key"),
    [
        ("key: C major; B4/2 G#4/2 | A4; E3{V/vi} | A2{vi}", "A minor"),
        ("key: E major; A#4/2 F##4/2 | G#4; D#3{V/iii} | G#2{iii}", "G# minor"),
        ("key: C# major; F##4/2 D##4/2 | E#4; B#2{V/iii} | E#3{iii}", "E# minor"),
        ("key: C minor; F4/2 D4/2 | Eb4; Bb2{V/III} | Eb3{III}", "Eb major"),
        ("key: C minor; D5/2 B4/2 | C5; G3{V} | C3{I}", "C minor"),
        ("key: C major; A4/2 F#4/2 | G4/4 F4/4 E4/2 | F4; D3{V/V} | G2/2{V} C3/2{I} | D3{ii}", "G major"),
    ],
)
def test_an_authentic_cadence_is_in_the_key_of_its_last_chord(score, key):
    assert [(own.kind, str(own.key)) for own in discant.analyse(score).cadences] == [("authentic", key)]


def test_a_misspelt_constant_is_named():
    with pytest.raises(discant.RuleError, match="dominant_seventh"):
        discant.query("quality(_, dominant_sevent)", "C4")


def test_a_helper_may_keep_the_name_of_a_chord_word():
    rules = "root(N, Name) :- pitch(N, Name). forbid(low, [N]) :- root(N, c3)."
    assert [error.rule for error in discant.check("C4; C3", rules=rules).errors] == ["low"]
