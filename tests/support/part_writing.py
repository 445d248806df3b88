"""The errors of block chords in C major, worked out in plain Python as an oracle for the rule set `harmony`."""

from itertools import combinations, pairwise, product

from discant import Pitch

RANGES = [("C4", "A5"), ("F3", "D5"), ("C3", "A4"), ("E2", "D4")]
CHORDS = {
    "I": ("CEG", 0), "I6": ("CEG", 1), "ii": ("DFA", 0), "ii6": ("DFA", 1), "ii65": ("DFAC", 1), "IV": ("FAC", 0),
    "V": ("GBD", 0), "V6": ("GBD", 1), "V7": ("GBDF", 0), "V42": ("GBDF", 3), "vi": ("ACE", 0),
}  # fmt: skip
"""The notes from the root up, and which of them is in the bass."""


def voicings(numeral):
    """Every way to give its notes to the four voices, soprano first."""
    names, inversion = CHORDS[numeral]
    return list(product(*(_pitches(voice, names if voice < 3 else names[inversion]) for voice in range(4))))


def _pitches(voice, names):
    low, high = (Pitch.parse(each).midi for each in RANGES[voice])
    every = (Pitch.parse(f"{name}{octave}") for name in names for octave in range(2, 6))
    return [pitch for pitch in every if low <= pitch.midi <= high]


def chord_errors(numeral, chord):
    names, heard = CHORDS[numeral][0], [pitch.name for pitch in chord]
    faults = {
        "wide_spacing": any(upper.place - lower.place > 7 for upper, lower in pairwise(chord[:3])),
        "no_third": names[1] not in heard,
        "missing_note": any(name not in heard for name in (names[0], *names[3:])),
        "doubled_leading_note": names[0] == "G" and heard.count("B") > 1,
        "doubled_seventh": len(names) == 4 and heard.count(names[3]) > 1,
    }
    return {rule for rule, is_broken in faults.items() if is_broken}


def move_errors(numerals, before, after):
    names, following = (CHORDS[numeral][0] for numeral in numerals)
    steps = [b.place - a.place for a, b in zip(before, after, strict=True)]
    errors = {"seventh_leap"} if 6 in map(abs, steps) else set()
    for one, other in combinations(range(4), 2):
        kinds = {_perfect(chord[one], chord[other]) for chord in (before, after)}
        if steps[one] * steps[other] > 0 and len(kinds) == 1:
            errors |= kinds - {None}
    for voice, pitch in enumerate(before):
        below = Pitch.at(pitch.place - 1, pitch.midi - 1).letter
        can_fall = names[0] != following[0] and "CDEFGAB"[below] in following
        if pitch.name in names[3:] and can_fall and steps[voice] not in (0, -1):
            errors.add("unresolved_seventh")
        if (
            names[0] == "G"
            and pitch.name == "B"
            and following[0] == "C"
            and voice in (0, 3)
            and steps[voice] != 1
        ):
            errors.add("unresolved_leading_note")
    return errors


def _perfect(one, other):
    low, high = sorted((one, other), key=lambda pitch: pitch.midi)
    return {0: "parallel_octaves", 1: "parallel_fifths"}.get(high.fifths - low.fifths)


def errors_of(numerals, chords):
    found = [chord_errors(*each) for each in zip(numerals, chords, strict=True)]
    found += [move_errors(pair, *own) for pair, own in zip(pairwise(numerals), pairwise(chords), strict=True)]
    return set().union(*found)


def correct_settings(numerals):
    """How many there are."""
    ways = {chord: 1 for chord in voicings(numerals[0]) if not chord_errors(numerals[0], chord)}
    for pair in pairwise(numerals):
        ways = {
            after: sum(count for before, count in ways.items() if not move_errors(pair, before, after))
            for after in voicings(pair[1])
            if not chord_errors(pair[1], after)
        }
    return sum(ways.values())


def as_text(chords, numerals=()):
    lines = [[f"{chord[voice]}/1" for chord in chords] for voice in range(4)]
    for place, numeral in enumerate(numerals):
        lines[3][place] += f"{{{numeral}}}"
    return "key: C major; " + "; ".join(map(" ".join, lines))
