"""The paper's representation, mutations and similarity, and what is bred from them."""

from dataclasses import replace
from fractions import Fraction
from random import Random
from statistics import fmean

import pytest

import discant
from discant.setting.options import Options
from discant.tasks.vary import pitches
from discant.tasks.vary.clusters import clustered, medoids_of, similarities
from discant.tasks.vary.melody import Event, Melody, decoded, encoded
from discant.tasks.vary.reading import read_tune
from discant.tasks.vary.similarity import Strings, Weights, longest_match
from tunes import BIRTHDAY, GREENSLEEVES, SHORT, difference, likes_rising, notes_of, rising


def melody(steps):
    return Melody(0, (*(Event(time, step) for time, step in enumerate(steps)), Event(len(steps), None)))


def offsets(genome):
    return [offset for cell in genome[1:] for _, offset, _ in cell if offset is not None]


def test_the_papers_encodings():
    tune = read_tune("B4 A4 G4 A4 B4 B4 B4 A4 A4 A4 B4 D5 D5", Options("none", key="C major"))
    genome = encoded(tune.melody, [64, 128])
    assert (tune.scales[0].pitch(genome[0].step).midi, genome[0].step % 7, genome[0].scale) == (71, 6, 0)
    assert offsets(genome) == [0, -1, -1, 1, 1, 0, 0, -1, 0, 0, 1, 2, 0]
    assert decoded(genome) == tune.melody
    assert offsets(encoded(melody([*map(ord, "LONGFELLOW")]), [])) == [0, 3, -1, -7, -1, -1, 7, 0, 3, 8]


def test_mutations_of_pitch():
    steps, random = [3, 5, 4, 9], Random(0)
    for _ in range(20):
        assert sorted(abs(a - b) for a, b in zip(pitches.neighbour(steps, random), steps, strict=True)) == [
            0,
            0,
            0,
            1,
        ]
        assert offsets(encoded(melody(pitches.inverted(steps, random)), [])) == [0, -2, 1, -5]
        assert offsets(encoded(melody(pitches.transposed(steps, random)), [])) == [0, 2, -1, 5]
        assert pitches.rotated(steps, random) in ([9, 3, 5, 4], [5, 4, 9, 3])
    assert pitches.retrograde(steps, random) == [9, 4, 5, 3]


def test_seeds_follow_the_melodys_statistics():
    thirds = [0, 2, 4, 2, 0, 2, 4, 6, 4, 2, 0]
    drawn = pitches.Spectrum(thirds).redrawn([0] * 1000, Random(0))
    assert fmean(step in thirds for step in drawn) > 0.7
    assert fmean(abs(move) == 2 for move in offsets(encoded(melody(drawn), []))) > 0.8


def test_longest_match_against_brute_force():
    random = Random(0)
    assert longest_match("ABCDE", "FABCD") == 4
    for _ in range(500):
        a, b = ("".join(random.choices("abc", k=random.randrange(12))) for _ in range(2))
        assert longest_match(a, b) == max(
            j - i for j in range(len(a) + 1) for i in range(j + 1) if a[i:j] in b
        )


@pytest.mark.parametrize(
    ("form", "steps"),
    [("inverted", [20, 19, 17, 14, 16]), ("retrograde", [4, 6, 3, 1, 0]), ("retrograde_inverted", [16, 14, 17, 19, 20]), ("relative", [10, 11, 13, 16, 14])],
)  # fmt: skip
def test_each_weight_finds_its_own_form(form, steps):
    one, other = Strings(melody([0, 1, 3, 6, 4])), Strings(melody(steps))
    alone = {
        name: one.similarity(other, Weights(*(name == each for each in Weights._fields)))
        for name in Weights._fields[:5]
    }
    assert [name for name, score in alone.items() if score == 1] == [form]
    assert one.similarity(other, Weights.parse(".5,.5,.5,.5,.5")) == pytest.approx(fmean(alone.values()))


def test_clusters_find_planted_families():
    random = Random(0)
    families = [random.choices(range(30), k=12) for _ in range(3)]
    similarity = similarities(
        [melody(pitches.neighbour(families[n % 3], random)) for n in range(18)], Weights()
    )
    found = clustered(range(18), medoids_of(range(18), 3, similarity, random), similarity)
    assert sorted(map(sorted, found)) == [list(range(n, 18, 3)) for n in range(3)]


@pytest.mark.parametrize(("tune", "key"), [(GREENSLEEVES, "A"), (BIRTHDAY, "G")])
def test_variations_keep_the_metre_and_the_rules(tune, key):
    session = discant.vary_stepwise(tune, population=30)
    session.advance()
    population = session.population
    assert len({tuple(note[1:] for note in notes_of(score)) for score in population}) > 10
    for score in population:
        assert (score.length, score.metre, score.key[0]) == (session.melody.length, session.melody.metre, key)
        for _, onset, duration in notes_of(score):
            assert 4 * duration in (1, 2, 3, 4, 6, 8, 12) and onset % Fraction(1, 4) == 0
            assert score.bar_at(onset) == score.bar_before(onset + duration)
    assert [discant.check(each.score, rules="melody").errors for each in session.candidates] == [[]] * 5
    assert difference([each.score for each in session.candidates]) > 0.3


def test_the_cost_is_what_check_charges():
    for each in discant.vary(BIRTHDAY, mode="G major", population=12).solutions:
        assert each.cost == discant.check(each.score, rules="melody").cost


def test_candidates_are_no_worse_than_a_melody_that_breaks_the_rules(rule_file):
    rules = rule_file("forbid(no_d, [N]) :- pitch(N, d4).\nforbid(no_b, [N]) :- pitch_class(N, 11).")
    names = [
        [str(pitch) for pitch, _, _ in notes_of(s)]
        for s in discant.vary_stepwise(SHORT, rules=rules, population=30).population
    ]
    assert max(own.count("D4") for own in names) == 5
    assert not {"B3", "B4"} & {name for own in names for name in own}


def test_rules_that_leave_nothing_are_named(rule_file):
    rules = rule_file(
        "forbid(frozen, []) :- findall(P-T-D, (pitch(N, P), onset(N, T), duration(N, D)), L), L \\= [c4-0-4, d4-4-4]."
    )
    with pytest.raises(discant.LimitReached, match="keeps the rules frozen"):
        discant.vary("C4 D4", rules=rules, population=4)


def test_a_liking_for_rising_lines_brings_more_and_no_copies():
    def after_ten(rater):
        session = discant.vary_stepwise(SHORT, population=40, rules="none")
        for _ in range(9):
            for number, each in enumerate(session.candidates, 1):
                session.rate(number, rater(each.score))
            session.advance()
        assert len({tuple(notes_of(score)) for score in session.population}) == 40
        assert difference(session.population) > 0.35
        return fmean(rising(each.score) for each in session.candidates)

    assert after_ten(likes_rising) > after_ten(lambda _: 3) + 0.1


def test_a_scale_is_kept():
    session = discant.vary_stepwise("C4/4 D4/4 F4/4 F#4/4 G4/2 E4/2 C4", scale="C D E G A", population=20)
    assert {pitch.name for score in session.population for pitch, _, _ in notes_of(score)} <= set("CDEGA")
    assert any("F F#: not in the scale" in remark for remark in session.remarks)


def test_chords_give_their_top_note_and_accidentals_stay():
    result = discant.vary("[C4 E4]/2 [D4 F#4]/2 G4/2 F4/2 E4; C3 G2 C3", key="C major", population=10)
    assert [str(pitch) for pitch, _, _ in notes_of(result.melody)] == ["E4", "F#4", "G4", "F4", "E4"]
    assert result.remarks == (
        "took voice 1 of 2; --voice picks another",
        "took the top note of the chords in bar 1",
    )


@pytest.mark.parametrize(
    ("score", "options", "cause"),
    [
        ("", {}, "no notes"),
        ("r r", {}, "only rests"),
        ("C4", {}, "one note"),
        ("C4 ? D4", {}, r"bar 2 has a \?"),
        ("C4/4 " * 129, {}, "129 notes .* --bars"),
        (SHORT, {"voice": 2}, "no voice 2"),
        (SHORT, {"population": 10**6}, "from 4 to 500"),
        (SHORT, {"weights": "1,nan,1,1,1"}, "five or six numbers"),
        (SHORT, {"toward": "r"}, "the goal: no notes"),
        (SHORT, {"population": 5, "rater": lambda _: 0.5}, "from 1 to 5"),
    ],
)
def test_refusals(score, options, cause):
    with pytest.raises(discant.InputError, match=cause):
        discant.vary(score, **options)


def test_a_melody_in_another_mode_than_the_one_named_is_recast():
    def names(score, **options):
        population = discant.vary_stepwise(score, population=20, **options).population
        return {pitch.name for each in population for pitch, _, _ in notes_of(each)}

    assert names(SHORT, key="C minor") <= {"C", "D", "Eb", "F", "G", "Ab", "B"}
    assert "F#" in names("C4/2 E4/2 F#4/2 G4/2 E4/2 D4/2 C4", mode="C major")


def test_a_staff_of_several_voices_gives_its_top_line():
    upper, lower = discant.read_score("r/2 G4/2 r; E4/2 E4/2 C4").voices
    score = discant.Score((upper, replace(lower, shares_staff=True)), Fraction(8))
    assert [str(pitch) for pitch, _, _ in notes_of(discant.vary(score, population=4).melody)] == [
        "E4",
        "G4",
        "C4",
    ]
