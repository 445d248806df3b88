"""Editing and merging scores, against a plain grid of sixteenths."""

import random
from fractions import Fraction

import pytest

import discant
from discant.formats.text.reader import parse_score
from discant.formats.text.writer import score_text
from discant.music.editing import overwritten, reopened, slots_of, with_bar_added, without_bar
from discant.music.merging import merged
from discant.music.score import Note

TICKS = 4
FRAMES = [
    "? ? ? ?; D4 F4 E4 D4",
    "metre: 3/4; upbeat: 1; ? | ?/4 ?/2 | r/4 A4/2~ | A4/2; A3/4 | D4/2. | E4/2. | D4/2",
    "A4~ | ?; D4 | F4; metre: 6/8; ? | [C5 E5]/2.; E4/2. | D4/2.",
]


def grid(score):
    """What the top voice has at each sixteenth: a pitch, `?` or `r`."""
    cells = ["r"] * int(score.length * TICKS)
    voice = score.voices[0]
    spans = [(n.onset, n.end, str(n.pitch or "?")) for n in voice.notes]
    spans += [
        (f.onset, min(score.length, next(t for t in score.barlines if t > f.onset)), "?")
        for f in voice.free_bars
    ]
    for start, end, what in spans:
        cells[int(start * TICKS) : int(end * TICKS)] = [what] * int((end - start) * TICKS)
    return cells


@pytest.mark.parametrize("seed", range(12))
def test_random_edits_change_their_span_and_no_written_note_elsewhere(seed):
    chance, score = random.Random(seed), parse_score(FRAMES[seed % len(FRAMES)])
    for _ in range(40):
        before = grid(score)
        first = chance.randrange(len(before))
        after = min(len(before), first + chance.choice([1, 2, 4, 6, 8, 16]))
        span, what = (Fraction(first, TICKS), Fraction(after, TICKS)), chance.choice(["G4", "B4", "r", "?"])
        cut = {
            tick
            for n in score.voices[0].notes
            if n.onset < span[1] < n.end
            for tick in range(after, int(n.end * TICKS))
        }
        if what == "?":
            score = reopened(score, 1, span)
        else:
            score = overwritten(
                score,
                1,
                span,
                [Note(discant.Pitch.parse(what), span[0], span[1] - span[0])] if what != "r" else [],
            )
        assert grid(score) == [
            what if first <= tick < after else "?" if tick in cut else old for tick, old in enumerate(before)
        ]
        slots = slots_of(score, 1)
        assert [0, *(slot.end for slot in slots)] == [*(slot.start for slot in slots), score.length]
        assert parse_score(score_text(score)).voices == score.voices


@pytest.mark.parametrize("frame", FRAMES)
def test_a_bar_is_added_and_any_is_removed(frame):
    score = parse_score(frame)
    longer = parse_score(score_text(with_bar_added(score)))
    assert longer.bars == score.bars + 1
    assert grid(longer) == grid(score) + ["?"] * int((longer.length - score.length) * TICKS)
    for bar in range(1, score.bars + 1):
        start, end = (int(time * TICKS) for time in score.music_span(bar))
        shorter = parse_score(score_text(without_bar(score, bar)))
        assert grid(shorter)[:start] == grid(score)[:start]
        assert (shorter.bars, shorter.length * TICKS) == (score.bars - 1, len(grid(score)) - (end - start))


@pytest.mark.parametrize(
    ("ours", "theirs", "joined", "contested"),
    [
        ("A4 ? ? ?; D4 F4 E4 D4", "? ? C#5 ?; D4 F4 E4 D4", "A4 ? C#5 ?; D4 F4 E4 D4", []),
        ("A4 ? ? ?; D4 F4 E4 D4", "D5 ? ? ?; D4 G4 E4 D4", "A4 ? ? ?; D4 G4 E4 D4", [1]),
        ("? ? C#5 D5; D4 F4 E4 D4", "? ? ? ? ?; D4 A4 F4 E4 D4", "? ? ? C#5 D5; D4 A4 F4 E4 D4", []),
        (
            "r/2 A4/2~ | A4/2 ?... | ? ?; D4 F4 E4 D4",
            "? ? ? D5; D4 F4 E4 D4",
            "r/2 A4/2~ | A4/2 ?... | ? D5; D4 F4 E4 D4",
            [],
        ),
        ("? ? ? ? A4; D4 F4 E4 D4 D4", "A4 ? ? ?; D4 F4 E4 D4", "A4 ? ? ? A4; D4 F4 E4 D4 D4", []),
        ("? ? ?; D4 E4 D4", "A4 ? ? ?; D4 F4 E4 D4", "A4 ? ?; D4 E4 D4", []),
        ("? ? ? ?; D4 F4{6} E4 D4", "A4 ? ? ?; D4 F4 E4 D4", "A4 ? ? ?; D4 F4{6} E4 D4", []),
    ],
)
def test_changes_on_both_sides_are_joined(ours, theirs, joined, contested):
    result = merged(parse_score(FRAMES[0]), parse_score(ours), parse_score(theirs))
    assert (score_text(result.score), result.contested, result.unplaced) == (
        score_text(parse_score(joined)),
        contested,
        [],
    )


def test_a_change_to_a_bar_that_is_gone_is_named():
    result = merged(
        parse_score(FRAMES[0]), parse_score("? A4 ? ?; D4 F4 E4 D4"), parse_score("? ? ?; D4 E4 D4")
    )
    assert result.unplaced == [2]


@pytest.mark.parametrize("species", [2, 3, 4, 5])
@pytest.mark.thorough
def test_the_rest_of_a_bar_has_the_completions_that_begin_so(species):
    cantus, options = "D4 F4 E4 D4", {"species": species, "range": "A4:D5", "mode": "D dorian"}
    every = [
        each.score.voices[0].notes
        for each in discant.solve(f"? ? ? ?; {cantus}", all=True, model=None, **options).solutions
    ]
    for notes in random.Random(species).sample(every, min(3, len(every))):
        cut = next(note.end for note in notes if note.end > 4)
        head = tuple(note for note in notes if note.end <= cut)
        begun = overwritten(parse_score(f"? ? ? ?; {cantus}"), 1, (Fraction(0), cut), head)
        assert "?..." in score_text(begun) or cut == 8
        assert discant.count(begun, **options) == sum(own[: len(head)] == head for own in every)


@pytest.mark.parametrize("name", ["counterpoint", "Flute"])
def test_changes_follow_their_voice_when_the_staves_change_places(name):
    original, ours = (parse_score(f"counterpoint: {n} ? ?; cantus: D4 E4 D4") for n in ("?", "A4"))
    cantus, line = merged(original, ours, parse_score(f"cantus: D4 E4 D4; {name}: ? ? D5")).score.voices
    assert [[str(note.pitch) for note in each.notes] for each in (cantus, line)] == [
        ["D4", "E4", "D4"],
        ["A4", "D5"],
    ]
