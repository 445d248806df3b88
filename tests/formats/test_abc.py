"""ABC against its standard, version 2.1, and against abc2midi."""

import shutil
from collections import Counter

import pytest

import discant
from abc2midi import agree, corpus_tunes, our_notes, their_notes, verdict
from discant import InputError
from discant.formats.abc import voice as abc_voice
from discant.music.score import Metre
from reading import case, pitches, read, read_all, rhythm, survives_damage
from thoroughness import sampled

HEAD = "X:1\nM:4/4\nL:1/4\n"
RICH = """%abc-2.1
%%propagate-accidentals octave
L:1/8

X:1
T:Bourr\\'ee
C:Nobody
M:(2+2)/4
Q:1/4=90
P:AB
U:W=!fermata!
%%score (S A)
V:S name="Top" clef=treble
V:A clef=treble-8 transpose=-2 octave=1
K:D dor ^g
[V:S] |: "Dm"(3d^cd {/e}f>e [df]2- [df]W z |1 !trill!A8 & F4 E4 :|2 [K:F#m][M:3/4] (A,2 .b'2) z2 | Z2 |]
w: la la
+: la
[V:A] |: D4 _E2 =E/ E/ E |1 D8 :|2 [L:1/4][M:3/4] (3:2:2 D2 E F | X2 |]

Some words.
%%begintext
More | words
%%endtext
"""
needs_abc2midi = pytest.mark.skipif(not shutil.which("abc2midi"), reason="abc2midi is not on the PATH")


def tune(music, key="C", header=""):
    return read(f"{HEAD}{header}K:{key}\n{music}\n", ".abc")


def test_free_text_is_not_music():
    score = case("freetext.abc")
    assert (pitches(score), score.remarks) == (
        "C4 D4 E4 F4 G4 A4 B4 C5",
        ("its lines of text were passed over",),
    )


@pytest.mark.parametrize(
    "text",
    [
        "A bad face\n\n{}",
        "{}\nA bad face\nBy: Ada\nL:1/1\n",
        "{}%%begintext\nA bad face\n\nc d | e\n%%endtext\n",
        "{}%%text A bad face\n",
        "{}  \t\nA bad face\n",
    ],
)
def test_text_in_other_places(text):
    score = read(text.format(f"{HEAD}K:C\nC D E F|\n"), ".abc")
    assert (pitches(score), score.remarks) == ("C4 D4 E4 F4", ("its lines of text were passed over",))


def test_an_empty_line_ends_a_tune_unless_it_plainly_goes_on():
    cut = tune("C4|\n% a comment\nD4|\n\nE4|")
    assert pitches(cut) == "C4 D4" and "line 9 looks like music" in cut.remarks[0]
    assert pitches(tune("V:1\nc4|\n\nV:2\nC4|")) == "C5; C4"
    assert pitches(read(f"{HEAD}K:C\nC4|\nK:D\nF4|\nBy Ada".replace("\n", "\n\n"), ".abc")) == "C4 F#4"


def test_the_header_of_a_file_sets_defaults_for_each_tune():
    score = case("header.abc")
    assert (score.metre, rhythm(score)) == (Metre(3, 4), "0:1 1:1 2:1 3:1 4:1 5:1 6:3")
    first, second = read_all("M:3/4\nL:1/4\n\nX:1\nL:1/2\nM:C\nK:G\nF\n\nX:2\nK:C\nF\n", ".abc")
    assert [(s.metre, rhythm(s), pitches(s)) for s in (first, second)] == [((4, 4), "0:2", "F#4"), ((3, 4), "0:1", "F4")]  # fmt: skip


@pytest.mark.parametrize(("metre", "length"), [("2/4", "1/4"), ("3/4", "1/2"), ("none", "1/2"), ("2+3/8", "1/4"), ("C|", "1/2")])  # fmt: skip
def test_the_usual_unit_follows_the_first_metre(metre, length):
    assert rhythm(read(f"X:1\nM:{metre}\nK:C\n[M:2/8]C", ".abc")) == f"0:{length}"


def test_the_keys_of_the_cases():
    assert pitches(case("pipes.abc")) == "A4 B4 C#5 D5 E5 F#5 G5 A5"
    score = case("sharp_sign.abc")
    assert pitches(score) == "Bb4 C5 D5 Eb5 F#4 G#4 A4 C#5"
    assert (score.key_hint, score.key_hint_changes) == ("Bb major", ((4, "F# minor"),))


@pytest.mark.parametrize(
    ("key", "notes", "sharps", "name"),
    [
        ("HP", "C#4 F#4 G4 B4", 2, None),
        ("none", "C4 F4 G4 B4", 0, None),
        ("", "C4 F4 G4 B4", 0, None),
        ("bass", "C4 F4 G4 B4", 0, None),
        ("B♭", "C4 F4 G4 Bb4", -2, "Bb major"),
        ("A MIXOLYDIAN", "C#4 F#4 G4 B4", 2, "A mixolydian"),
        ("G m clef = alto middle=c", "C4 F4 G4 Bb4", -2, "G minor"),
        ("Dmaj=c", "C4 F#4 G4 B4", 1, "D major"),
        ("D =c", "C4 F#4 G4 B4", 1, None),
        ("D Phr ^f", "C4 F#4 G4 Bb4", -2, "D phrygian"),
        ("D exp _b ^g", "C4 F4 G#4 Bb4", 0, None),
        ("D treble-8", "C#3 F#3 G3 B3", 2, "D major"),
        ("D transpose=-2", "B3 E4 F4 A4", 0, "C major"),
        ("Db transpose=1", "C#4 F#4 G4 B4", 2, "D major"),
    ],
)
def test_keys(key, notes, sharps, name):
    score = tune("CFGB", key)
    assert (pitches(score), score.sharps, score.key_hint) == (notes, sharps, name)


@pytest.mark.parametrize("key", ["H", "Es", "g", "D moll", "F sharp minor", "Dmix x", "C##", "2"])
def test_a_key_that_cannot_be_read_is_refused(key):
    with pytest.raises(InputError, match="line 4: cannot read the key"):
        tune("C", key)


def test_how_far_an_accidental_holds():
    assert pitches(case("propagate.abc")) == "F#4 F5 F#4 F5"
    assert pitches(tune("^F f F2 | F")) == "F#4 F#5 F#4 F4"
    assert pitches(tune("^F f F", header="I:propagate-accidentals not\n")) == "F#4 F5 F4"
    assert pitches(tune("^F f [I:propagate-accidentals not] ^G G", header="%%MIDI nobarlines\n")) == "F#4 F5 G#4 G4"  # fmt: skip
    assert rhythm(tune("^f4- & D4 | f4 & D4")) == "0:8; 0:4 4:4"


@pytest.mark.parametrize(
    ("music", "expected"),
    [
        ("C>>D E<F", "0:7/4 7/4:1/4 2:1/2 5/2:3/2"),
        ("C{g}<D", "0:1/2 1/2:3/2"),
        ("C>(3DEF", "0:3/2 3/2:1/3 11/6:2/3 5/2:2/3"),
        ("(3:2:2C2D E", "0:4/3 4/3:2/3 2:1"),
        ("(3:2:5C(3D/E/F/G A", "0:2/3 2/3:2/9 8/9:2/9 10/9:2/9 4/3:2/3 2:1"),
        ("(3(3CDE (3F2G (3ABc", "0:2/3 2/3:2/3 4/3:2/3 2:4/3 10/3:2/3 4:2/3 14/3:2/3 16/3:2/3"),
        ("[M:6/8](5CDEzz C", "0:3/5 3/5:3/5 6/5:3/5 3:1"),
        ("C3/ D// x E`F y G", "0:3/2 3/2:1/4 11/4:1 15/4:1 19/4:1"),
        ("C.-C [r:a face] D * @ E ! ab cd ! F", "0:2 2:1 3:1 4:1 5:1 6:1 7:1 8:1"),
        ("C2 D2 & z | E", "0:2 2:2 4:1"),
    ],
)
def test_lengths(music, expected):
    assert rhythm(tune(music)) == expected


def test_voices_have_their_own_settings():
    score = tune("V:1\nK:G\nF2 F2|\nV:2\nL:1/1\nF|", "C bass", 'V:1 treble name="Top"\nV:2 clef=alto1\n')
    assert (pitches(score), rhythm(score), score.key_hint) == ("F#4 F#4; F4", "0:2 2:2; 0:4", "G major")
    assert [(voice.name, voice.clef) for voice in score.voices] == [("Top", "treble"), ("", "soprano")]
    assert pitches(tune("V:1\nc4|\nV:2 perc\nF4|")) == "C5"


def test_signs_and_text():
    score = tune("WC4 [|] HD4 .| +CE+ z3 || +ff+F4", header="T:Bourr\\'ee &amp;\n+:\\u0041 5\\%\nU:W=!fermata!\nU:H=!trill!\n")  # fmt: skip
    assert (score.title, score.fermatas, score.double_bars) == ("Bourrée & A 5%", (0,), (12,))
    assert pitches(score) == "C4 D4 C4 E4 F4"


def test_a_repeat_sign_after_an_invisible_bar_line():
    assert tune("C4 [|]:| D4").route == ((0, 4), (0, 8))


def test_what_is_passed_over_is_named():
    assert tune('"Am"C4|\nw:la').remarks == ("its chord symbols and lyrics were passed over",)
    assert tune('HC4|"D.C."D4|').remarks == ("repeat signs are not played out",)
    assert read(RICH, ".abc").remarks[0] == (
        "its chord symbols, decorations, header lines, lines of text, lyrics, parts and their order and tempo marks were passed over"
    )


@pytest.mark.parametrize(
    ("music", "cause"),
    [
        ("C F# G", r"line 5: .*as in \^F"),
        ("^/C", "cannot read"),
        ("[C?E]", "the chord"),
        ("> C", "between two notes"),
        ("(& C & D &)", "cannot read"),
        ("%%propagate-accidentals never\nC", "not, octave or pitch"),
        ("C\n\nX:2\nD E|", "line 7 has no K:"),
    ],
)
def test_mistakes_are_named(music, cause):
    with pytest.raises(InputError, match=cause):
        tune(music)


@pytest.mark.parametrize(
    ("music", "limit"),
    [
        ("Z9999" * 6 + "C", "50,000 bars"),
        ("C9999 " * 30, "50,000 bars"),
        ("CDEF" * 13_000, "50,000 notes"),
        ("C" + "z/" * 51_000, "50,000 rests"),
        ("".join(f"[V:{n}]C" for n in range(40)), "32 voices"),
        ("C&" * 40, "32 voices"),
        ("".join(f"C/{n}" for n in range(900, 999)), "divide the beat"),
        (f"C\n\n{HEAD}K:C\nZ9999|Z9999|Z9999|" * 20, "500,000 bars in all"),
    ],
    ids=lambda value: value[:16],
)
def test_an_over_size_tune_is_refused_before_its_bars_are_laid_out(music, limit, monkeypatch):
    monkeypatch.delattr(abc_voice.AbcVoice, "barlines")
    with pytest.raises(InputError, match=limit):
        tune(music)
    with pytest.raises(InputError, match="line 5: more than 50,000 bars"):
        case("long_rests.abc")


def test_damage():
    assert survives_damage(".abc", RICH)


@needs_abc2midi
@pytest.mark.parametrize("reach", ["not", "octave", "pitch"])
def test_abc2midi_carries_accidentals_as_far_as_we_do(reach, tmp_path):
    text = f"{HEAD}%%propagate-accidentals {reach}\nK:C\n^F f F f | F4 |]\n"
    assert agree(our_notes(text), their_notes(text, tmp_path))
    assert not agree(our_notes(text.replace("F", "G")), their_notes(text, tmp_path))


@needs_abc2midi
def test_every_difference_from_abc2midi_has_a_known_cause(tmp_path):
    verdicts = {name: verdict(text, tmp_path) for name, text in sampled(corpus_tunes(), 200)}
    assert [name for name, kind in verdicts.items() if kind == "unexplained"] == []
    counts = Counter(verdicts.values())
    assert counts["same"] > 0.75 * len(verdicts) and counts["we refuse it"] < 0.02 * len(verdicts)


def test_a_faulty_tune_keeps_its_number(tmp_path):
    path = tmp_path / "book.abc"
    path.write_text("".join(f"X:{n}\nT:Tune {n}\nK:{key}\nCDE|\n\n" for n, key in enumerate("CQG", 1)))
    outcomes = [(each.exercise, bool(each.report)) for each in discant.check_all(path, rules="none")]
    assert outcomes == [(1, True), (2, False), (3, True)]
    assert discant.read_score(f"{path}#3").title == "Tune 3"
    with pytest.raises(discant.InputError, match="line 8"):
        discant.read_score(f"{path}#2")


@pytest.mark.parametrize("words", ["Play the A part twice | then fade", "V: see above\nA bad face"])
def test_prose_does_not_reopen_a_tune(words):
    assert pitches(read(f"{HEAD}K:C\n\nC D E F|\n\n{words}\n", ".abc")) == "C4 D4 E4 F4"


def test_a_clef_change_is_reported():
    score = read(f"{HEAD}K:C clef=bass\nC D E F|[K:clef=treble] g a b c|\n", ".abc")
    assert score.remarks == ("its clef changes were passed over",)
