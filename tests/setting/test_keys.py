import sys
from dataclasses import replace

import pytest

import discant
from discant.formats.text.reader import parse_score
from discant.music.keys import NATURAL_FINALS, signature_of
from discant.music.pitch import parse_name
from places import ROOT
from thoroughness import sampled

EARLY_SEVENTH = "A4 G#4 A4 B4 A4 G#4 A4; A3 B3 C4 D4 C4 B3 A3"
HALF_CLOSE = "C5 B4 C5 A4 C5 B4; C4 D4 E4 F4 E4 G4"


@pytest.mark.parametrize(
    ("score", "key"),
    [
        (EARLY_SEVENTH, "A minor"),
        ("B4 C#5 D#5 E5; E4 A4 F#4 E4", "E ionian"),
        ("A4 G4 A4 B4 A4 G#4 A4; A3 B3 C4 D4 C4 B3 A3", "A aeolian"),
        ("A3 B3 C4 A3 G#3 A3 C4 B3 A3", "A minor"),
        ("D5 C#5 D5 Bb4 A4 C#5 D5; D4 E4 F4 G4 F4 E4 D4", "D minor"),
        ("D5 C#5 D5 B4 C5 C#5 D5; D4 E4 F4 G4 F4 E4 D4", "D dorian"),
        ("G4 F#4 G4 Eb4 D4 F#4 G4; G3 A3 Bb3 C4 Bb3 A3 G3", "G minor"),
        ("C5 Bb4 C5 Ab4 G4 B4 C5; C4 D4 Eb4 F4 Eb4 D4 C4", "C minor"),
        ("E5 D#5 E5 C5 B4 D#5 E5; E4 F#4 G4 A4 G4 F#4 E4", "E minor"),
        ("D4/4 E4/8 F4/8 G4/4 A4/4 B4/2 A4/4 C5/4 D5/4 C5/8 B4/8 A4/4 G4/4 F4/4 E4/4 D4/2", "D dorian"),
    ],
)
def test_raised_sevenths_make_a_minor_key(score, key):
    assert discant.check(score).setting.key == key


@pytest.mark.parametrize(
    ("score", "named", "key"),
    [
        ("A4 G4 A4 G#4 A4; A3 B3 C4 B3 A3", "A minor", "A minor"),
        ("A4 G#4 A4 B4; A3 B3 C4 E4", "A minor", "A minor"),
        (HALF_CLOSE, "C major", "C major"),
        ("G4 F#4 G4 F#4; G3 A3 B3 D4", "G major", "G major"),
        ("A4 A4 C#5 D5; D4 F4 E4 D4", "D minor", "D minor"),
        ("A4 A4 C#5 D5; D4 F4 E4 D4", "C major", "D dorian"),
        ("G4 G4 F#4 G4; G3 B3 A3 G3", "C major", "G mixolydian"),
        (EARLY_SEVENTH, "C major", "A minor"),
        ("E5 D5 B4 G#4 A4; E4 F4 D4 B3 A3", "C major", "A aeolian"),
        ("B4 A4 D5 E5; E4 C4 F4 E4", "C major", "E phrygian"),
        ("E4/4 D4/4 C4/4 D4/4 E4/4 E4/4 E4/2", "C major", "C major"),
        ("F#4/4 G4/4 A4/4 G4/4 F#4/4 D4/4 E4/2", "D major", "D major"),
        ("Bb4 A4 G4 Bb4; Bb3 C4 Eb4 D4", "Bb major", "Bb major"),
    ],
)
def test_a_named_key_is_kept_unless_the_music_is_elsewhere(score, named, key):
    assert discant.check(replace(parse_score(score), key_hint=named)).setting.key == key


@pytest.mark.parametrize(
    ("work", "key"),
    [("bwv395", "A major"), ("bwv133.6", "D major"), ("bwv382", "D minor"), ("bwv65.2", "A minor")],
)
def test_chorales(work, key):
    (answer,) = discant.query("mode(F, M)", f"music21:bach/{work}")
    assert f"{answer['F'].upper()} {answer['M']}" == key


def test_overruling_the_file_is_said():
    remarks = discant.check("music21:bach/bwv382", rules="tonal").score.remarks
    assert "the file names A minor, but the music is in D minor; --key names another" in remarks


def test_keys_agree_with_published_analyses(corpora):
    sys.path.append(str(ROOT / "tests/benchmarks"))
    from keys import analysed_chorales, key_of

    wrong = [name for name, *keys in sampled(analysed_chorales(), 8) if key_of(name) not in keys]
    assert set(wrong) <= {"music21:bach/bwv244.54"}  # its file names D minor, and it opens on that chord


def test_the_knowledge_base_has_the_same_signatures():
    rows = discant.query("member(F, [c, fs, bb]), signature(F, M, S)")
    assert {row["M"] for row in rows} == set(NATURAL_FINALS)
    assert [row["S"] for row in rows] == [signature_of(parse_name(row["F"]), row["M"]) for row in rows]


@pytest.mark.parametrize(("key", "sharps"), [("G major", 1), ("g dorian", -1), ("F#m", 3), ("B flat minor", -5), ("dorian", None)])  # fmt: skip
def test_a_text_scores_key_gets_its_signature(key, sharps):
    assert discant.read_score(f"key: {key}; G4 A4 G4").sharps == sharps
