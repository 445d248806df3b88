"""Made-up schools of tonal counterpoint: each is milder than `fux` in its own way, and the solver writes its exercises.

The schools are written apart from the learner's licences. A slip is a wrong note that the teacher overlooked.
"""

import random
from collections import Counter
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

import discant
from discant.music.pitch import Pitch
from discant.music.score import Metre

LIBERTIES = {
    "upper neighbour": """
        allow(loose_dissonance, [N]) :- counterpoint(N), short(N), comes_and_goes(N, 1, -1).
        prefer(upper, 0.5, [N]) :- counterpoint(N), short(N), comes_and_goes(N, 1, -1), clashes(N).""",
    "neighbours in halves": """
        allow(loose_dissonance, [N]) :- counterpoint(N), \\+ tied(N), ( comes_and_goes(N, 1, -1) ; comes_and_goes(N, -1, 1) ).""",
    "double neighbour": """
        changing(B, C) :- counterpoint(B), short(B), next(A, B), next(B, C), next(C, D),
            member(S, [1, -1]), steps(A, B, S), steps(C, A, S), steps(C, D, S).
        allow(loose_dissonance, [N]) :- counterpoint(N), ( changing(N, _) ; changing(_, N) ).
        allow(two_dissonances, [B, C]) :- changing(B, C).""",
    "accented passing note": """
        allow(struck_dissonance, [N]) :- in_species(N, [2, 3]), comes_and_goes(N, -1, -1).
        avoid(accented, 3, [N]) :- in_species(N, [2, 3]), strong(N), clashes(N).""",
    "two dissonances in a run": "allow(two_dissonances, [A, B]) :- next(A, B), passes(A), passes(B).",
    "major sixth": "allow(large_leap, [A, B]) :- next(A, B), interval(A, B, maj6).",
    "diminished leap": """
        allow(dissonant_leap, [A, B]) :- next(A, B), semitones(A, B, -6), steps(A, B, -4), next(B, C), steps(B, C, 1).""",
    "close from the dominant": """
        from_five(A, B) :- voice(B, 2), counterpoint(B), last_note(B), next(A, B), degree(A, 5, 0).
        allow(wrong_cadence, [A, B]) :- from_five(A, B).
        allow(direct_octaves, [A, B]) :- from_five(A, B).
        prefer(five_one, 3, [A, B]) :- from_five(A, B).""",
    "opening on the third": "allow(wrong_opening, [N]) :- voice(N, 1), counterpoint(N), degree(N, 3, 0).",
    "close on the third": """
        allow(wrong_close, [N]) :- voice(N, 1), counterpoint(N), degree(N, 3, 0), next(A, N), step(A, N).
        avoid(open_end, 1, [N]) :- counterpoint(N), last_note(N), degree(N, 3, 0).""",
    "a fourth third": ":- drop(too_many_thirds).",
    "unisons": ":- weight(downbeat_unison, 1).",
    "direct fifths by step": """
        allow(direct_fifths, [A, B]) :- voice(A, 1), next(A, B), step(A, B).""",
    "raised fourth": """
        allow(foreign_note, [N]) :- degree(N, 4, 1), next(N, After), semitones(N, After, 1).""",
    "free leaps": ":- weight(unrecovered_leap, 0). :- weight(two_leaps_one_way, 0).",
    "sevenths": "allow(large_leap, [A, B]) :- next(A, B), interval(A, B, min7), steps(A, B, 6).",
}
SCHOOLS = {
    "lenient": [
        "upper neighbour", "neighbours in halves", "major sixth", "close from the dominant", "opening on the third",
        "free leaps",
    ],
    "ornamental": [
        "upper neighbour", "double neighbour", "accented passing note", "two dissonances in a run", "diminished leap",
        "close on the third",
    ],
    "odd": ["unisons", "direct fifths by step", "sevenths", "a fourth third", "opening on the third"],
    "everything": [name for name in LIBERTIES if name not in ("unisons", "sevenths")],
    "textbook": [],
}  # fmt: skip
COMPOUND = ("odd", "everything")
RHYTHM_SCHOOLS = {
    "no ties or eighths": """:- extends(fux). :- drop(plain_cadence).
        forbid(plain, [N]) :- counterpoint(N), ( tied(N) ; eighth(N) ).""",
    "ties and eighths": """:- extends(fux). :- drop(busy_eighths).
        prefer(more_ties, 3, [N]) :- counterpoint(N), tied(N).
        prefer(more_eighths, 2.5, [N]) :- counterpoint(N), eighth(N).""",
    "dotted halves": """:- extends(fux).
        :- rhythms([[rest(2), 2], [3, 1], [1, 1, 2], [2, tie(2)], [2, 2], [4]]).
        prefer(dotted, 2, [N]) :- counterpoint(N), strong(N), lasts(N, 3).""",
}
KEYS = {
    "C major": "C4 D4 E4 F4 G4 A4",
    "F major": "F3 G3 A3 Bb3 C4 D4",
    "D major": "D4 E4 F#4 G4 A4 B4",
    "A minor": "A3 B3 C4 D4 E4 F4",
    "G minor": "G3 A3 Bb3 C4 D4 Eb4",
    "E minor": "E4 F#4 G4 A4 B4 C5",
}
CANTUS_FIRMI = ["132154321", "1345365321", "124354321", "1243654321", "1534654321"]
METRES = {"4/4": "1", "2/2": "1", "3/4": "2."}


def rules_of(school):
    liberties = (LIBERTIES[name] for name in SCHOOLS[school])
    return "\n".join([":- extends(textbook)." if school == "textbook" else ":- extends(fux).", *liberties])


def exercises(rules, count, seed, species=(1, 2, 3, 4, 5), metres=("4/4", "4/4", "2/2", "3/4"), each=1):
    """In turn in each species, in random keys and metres, above or below; `each` to one cantus."""
    chance, scores = random.Random(seed), []
    while len(scores) < count:
        key, metre = chance.choice(list(KEYS)), chance.choice(metres)
        notes = (
            f"{KEYS[key].split()[int(degree) - 1]}/{METRES[metre]}" for degree in chance.choice(CANTUS_FIRMI)
        )
        result = discant.solve(
            f"key: {key}; metre: {metre}; {' '.join(notes)}",
            rules=rules,
            species=species[len(scores) // each % len(species)],
            below=chance.random() < 0.4,
            sample=each,
            seed=chance.randrange(10**6),
            model="none",
        )
        scores += [solution.score for solution in result.solutions]
    return scores[:count]


def _sides(score):
    """The number of the counterpoint's voice, its notes, and those of the cantus."""
    own = 1 if score.voices[1].is_cantus else 2
    return own, score.voices[own - 1].notes, score.voices[2 - own].notes


def _with_pitches(score, pitches):
    own, _, _ = _sides(score)
    return score.with_notes(
        lambda voice, note: replace(note, pitch=pitches.get(note, note.pitch)) if voice == own else note
    )


def _moved(pitch, steps, semitones):
    letter, octave = "CDEFGAB"[(pitch.place + steps) % 7], (pitch.place + steps) // 7
    sharps = pitch.midi + semitones - Pitch.parse(f"{letter}{octave}").midi
    return Pitch.parse(f"{letter}{'#' * sharps}{'b' * -sharps}{octave}")


def with_parallels(score, chance):
    """With fifths or octaves in a row at some bar line; None if a tie crosses each."""
    own, line, cantus = _sides(score)
    firm = {note.onset: (before, note) for before, note in pairwise(cantus)}
    places = [(a, b) for a, b in pairwise(line) if b.onset in firm]
    if not places:
        return None
    notes, (steps, semitones) = chance.choice(places), chance.choice([(4, 7), (7, 12)])
    side = 1 if own == 1 else -1
    pitches = (_moved(note.pitch, side * steps, side * semitones) for note in firm[notes[1].onset])
    return _with_pitches(score, dict(zip(notes, pitches, strict=True)))


def with_wrong_note(score, chance):
    """One note is a seventh or a ninth from the cantus."""
    own, line, cantus = _sides(score)
    note, side = chance.choice(line[1:-1]), 1 if own == 1 else -1
    firm = next(each for each in cantus if each.end > note.onset)
    steps, semitones = chance.choice([(6, 10), (8, 14)])
    return _with_pitches(score, {note: _moved(firm.pitch, side * steps, side * semitones)})


def with_long_note(score):
    """The two notes before the last become one, at the second's pitch."""
    own, (*_, first, second, _), _ = _sides(score)
    joined = {first: replace(second, onset=first.onset, duration=second.end - first.onset), second: None}
    return score.with_notes(lambda voice, note: joined.get(note, note) if voice == own else note)


def a_class(school, count, seed):
    """Accepted exercises. One in twelve has a slip, a third of them parallels, and a few hold a note before the cadence."""
    chance, scores = random.Random(seed), exercises(rules_of(school), count, seed, each=2)
    chance.shuffle(scores)
    for number in range(count // 12):
        slipped = with_parallels(scores[number], chance) if number % 3 == 0 else None
        scores[number] = slipped or with_wrong_note(scores[number], chance)
    quick = [
        n
        for n in range(count // 12, count)
        if all(note.duration <= 1 for note in _sides(scores[n])[1][-3:-1])
    ]
    for number in quick[: count // 20]:
        scores[number] = with_long_note(scores[number])
    chance.shuffle(scores)
    return [in_compound_time(score) if school in COMPOUND else score for score in scores]


def in_compound_time(score):
    """Six eighths to a bar of 3/4 become 6/8."""
    is_in_sixes = score.metre == (3, 4) and all(note.duration < 1 for note in _sides(score)[1][:-3])
    return replace(score, metre=Metre(6, 8)) if is_in_sixes else score


def as_handed_in(score):
    """It does not name its key, its species or its cantus."""
    voices = tuple(replace(voice, name="", species=None) for voice in score.voices)
    return replace(score, voices=voices, key=None, rules=None)


def bar_rhythms(score):
    """For each bar between the first and the last but one: where in it the counterpoint strikes a note."""
    _, line, _ = _sides(score)
    return [
        tuple(Fraction(note.onset - start) for note in line if start <= note.onset < end)
        for start, end in map(score.bar_span, score.bar_numbers[1:-2])
    ]


def rhythm_distance(scores, others):
    """The share of bars that would have to change their rhythm, for the two lots to use each equally often."""
    own, other = (Counter(bar for score in each for bar in bar_rhythms(score)) for each in (scores, others))
    return sum(abs(own[bar] / own.total() - other[bar] / other.total()) for bar in own | other) / 2
