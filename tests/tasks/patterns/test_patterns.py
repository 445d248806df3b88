"""Planted and real patterns, through `discant.patterns` and `repeated_spans`."""

import json
import random
from fractions import Fraction
from itertools import combinations, pairwise

import pytest

import discant
from discant import InputError, Note, Pitch, Score, Voice
from discant.music.playing import played_out
from discant.music.score import Metre
from discant.repetition.forms import Span, repeated_spans
from fugues import fugue
from pattern_scoring import point_rows, point_sets, three_layer_f1

CHORALE = "music21:bach/bwv180.7"
TUNE = "C4/4 E4/4 G4/4 F4/8 E4/8 D4/4 A4/4 G4/2"


def dance(form, seed, bars=8):
    """A tune over chords, and where each letter's part lies. A capital is the part a tone higher."""
    chance, material, places = random.Random(seed), {}, {}
    tune, chords = [], []
    for number, letter in enumerate(form):
        if letter.lower() not in material:
            times = [Fraction(n, 2) for n in range(6 * bars) if n % 2 == 0 or chance.random() < 0.4]
            top = [(a, b - a, chance.randrange(33, 42)) for a, b in pairwise([*times, 3 * bars])]
            roots = [(Fraction(n), chance.randrange(18, 27)) for n in range(3 * bars)]
            material[letter.lower()] = top, [(t, 1, root + step) for t, root in roots for step in (0, 2)]
        start = 3 * bars * number
        places.setdefault(letter.lower(), []).append((start, start + 3 * bars))
        for notes, own in zip((tune, chords), material[letter.lower()], strict=True):
            for time, length, place in own:
                pitch = Pitch(place % 7, 0, place // 7).moved(letter.isupper(), 2 * letter.isupper())
                notes.append(Note(pitch, start + time, Fraction(length)))
    return Score(
        (Voice(tuple(tune)), Voice(tuple(chords))), Fraction(3 * bars * len(form)), Metre(3, 4)
    ), places


def bars_of(found):
    return {pattern.label: [each.bars for each in pattern.occurrences] for pattern in found.patterns}


@pytest.fixture(scope="module")
def chorale():
    return discant.read_scores(CHORALE, whole=True)[0]


def test_the_chorale_has_the_structure_that_the_paper_shows(chorale):
    for options in ({}, {"compactness": 0.99, "min_points": 3, "min_bars": 1}):
        found = discant.patterns(chorale, **options)
        assert bars_of(found)["A"] == [(1, 5), (6, 10)]
        assert [(p.parent, len(p.occurrences)) for p in found.patterns] == [("A", 3), (None, 2)]
        assert bars_of(found)["T1"] == [(4, 5), (9, 10), (18, 20)]
    assert "A" not in bars_of(discant.patterns(chorale, as_written=True))
    ending = Span(6.5, ((13.5, 0), (33.5, 0), (71.5, 0)))
    assert repeated_spans(played_out(chorale), chorale=True) == [ending, Span(20, ((0, 0), (20, 0)))]


@pytest.mark.parametrize(
    ("seed", "form"), list(enumerate(["aabb", "aabbccddab", "abca", "aabbA", "aabbcaabb"]))
)
def test_planted_sections_are_found_whole_and_nothing_else(seed, form):
    score, places = dance(form, seed)
    notes = score.placed_notes()
    planted = [
        [{(float(n.onset), n.pitch.midi) for n in notes if start <= n.onset < end} for start, end in own]
        for own in places.values()
        if len(own) > 1
    ]
    assert three_layer_f1(planted, point_sets(discant.patterns(score))) > 0.99


def test_a_repeat_that_ends_with_the_opening_keeps_its_boundaries():
    found = discant.patterns(dance("aababa", 1)[0])
    assert bars_of(found) == {"A": [(1, 8), (9, 16), (25, 32), (41, 48)], "B": [(17, 32), (33, 48)]}


@pytest.mark.parametrize("seed", range(3))
def test_a_fugue_gives_its_subject_with_tonal_answers_and_its_countersubject(seed, tmp_path):
    notes, planted = fugue(seed)
    (path := tmp_path / "fugue.csv").write_text(point_rows(notes))
    found = discant.patterns(path)
    assert {pattern.kind for pattern in found.patterns} == {"subject"}
    assert three_layer_f1(planted, point_sets(found)) > 0.9


def test_plain_siact_gives_exact_translations_best_first():
    found = discant.patterns(dance("aAb", 2, bars=3)[0], plain=True, min_points=3)
    ratings = [pattern.rating for pattern in found.patterns]
    assert len(ratings) > 3
    assert ratings == sorted(ratings, reverse=True)
    assert all(each.exact for pattern in found.patterns for each in pattern.occurrences)
    assert any(
        [(o.bars, o.transposition) for o in p.occurrences] == [((1, 3), 0), ((4, 6), 2)]
        for p in found.patterns
    )
    assert discant.patterns(found.score, plain=True, min_points=3, top=2).patterns == found.patterns[:2]


def test_without_compactness_a_pattern_may_be_scattered():
    score = "C4 B5 E4 F#3 G4 C4 A2 E4 D6 G4"
    assert not discant.patterns(score, plain=True, min_points=3, compactness=0.9).patterns
    (pattern,) = discant.patterns(score, plain=True, min_points=3, compactness=0).patterns
    assert [str(note.pitch) for note in pattern.occurrences[1].notes] == ["C4", "E4", "G4"]


@pytest.mark.parametrize("form", ["abAb", "abcabca", "aaba", "abcbAd"])
def test_the_spans_of_a_form_nest_and_are_true(form):
    score = dance(form, 3, bars=2)[0]
    spans = repeated_spans(score, chorale=True)
    notes = score.placed_notes()
    assert spans
    for length, places in ((span.length, span.occurrences) for span in spans):
        copies = {
            tuple((n.onset - at, n.pitch.midi - rise) for n in notes if at <= n.onset < at + length)
            for at, rise in places
        }
        assert (len(copies), places[0][1]) == (1, 0)
        assert len({at % 3 for at, _ in places}) == 1
    stretches = [(at, at + span.length) for span in spans for at, _ in span.occurrences]
    for (a, b), (c, d) in combinations(stretches, 2):
        assert b <= c or d <= a or c <= a < b <= d


def test_the_command_prints_json_and_a_page(command, tmp_path):
    page = tmp_path / "page.html"
    status, output, _ = command("patterns", f"{TUNE} B3/1 {TUNE}", "--json", "-o", page)
    (pattern,) = json.loads(output)["patterns"]
    assert (status, pattern["bars"], pattern["occurrences"][1][0]) == (0, [[1, 2], [4, 5]], [12.0, 60])
    assert page.read_text(encoding="utf-8").count('data-label="') == 2
    assert command("patterns", "C4")[:2] == (0, "No patterns in 1 bar, 1 note.\n")


def test_the_input_is_never_overwritten(command, tmp_path):
    (path := tmp_path / "tune.json").write_text(TUNE)
    assert command("patterns", path, "-o", path)[0] == 2
    assert path.read_text() == TUNE


@pytest.mark.parametrize(
    ("options", "cause"),
    [
        ({"compactness": 1.5}, "compactness"),
        ({"compactness": float("nan")}, "compactness"),
        ({"min_points": 1}, "2 points"),
        ({"min_bars": -1}, "length"),
        ({"top": 0}, "--top"),
    ],
)
def test_bad_options_are_named(options, cause):
    with pytest.raises(InputError, match=cause):
        discant.patterns(TUNE, **options)


def test_too_large_a_piece_is_refused():
    notes = tuple(Note(Pitch(n % 7, 0, 4), Fraction(n), Fraction(1)) for n in range(12_001))
    with pytest.raises(InputError, match="limit of 12,000"):
        discant.patterns(Score((Voice(notes),), Fraction(len(notes))))


def test_the_three_layer_f1_by_hand():
    a, b, c = {1, 2, 3, 4}, {5, 6, 7, 8}, {1, 2}
    assert three_layer_f1([[a, b]], [[a, b]]) == 1
    assert three_layer_f1([[a, b]], [[c], [{9}]]) == pytest.approx(8 / 27)
