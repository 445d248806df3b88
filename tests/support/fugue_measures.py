"""What a listener would notice in a fugue, counted from its notes."""

from itertools import combinations, pairwise

import discant


def of_kind(piece, *kinds):
    return [passage for passage in piece.passages if passage.kind in kinds]


def within(piece, passage, voice=None):
    notes = piece.score.voices[(voice or passage.voice) - 1].notes
    return [note for note in notes if passage.start <= note.onset < passage.end]


def sounding(score, start=0):
    """From that time on, each span between two changes: its length, and each voice's key number or None."""
    times = sorted(
        {time for voice in score.voices for note in voice.notes for time in (note.onset, note.end)}
    )
    lines = [iter(voice.notes) for voice in score.voices]
    current = [next(line, None) for line in lines]
    for time, later in pairwise(times):
        current = [
            next(line, None) if n and n.end <= time else n for n, line in zip(current, lines, strict=True)
        ]
        if time >= start:
            yield later - time, [n.pitch.midi if n and n.onset <= time else None for n in current]


def resting_share(score, start):
    """Of the time from there on, in which at least one voice rests."""
    spans = list(sounding(score, start))
    return float(sum(length for length, keys in spans if None in keys) / sum(length for length, _ in spans))


def crossed_share(score):
    """Of the time in which some voice is below one that is written under it."""
    spans = [(length, [key for key in keys if key]) for length, keys in sounding(score)]
    crossed = (length for length, keys in spans if any(a < b for a, b in combinations(keys, 2)))
    return float(sum(crossed) / sum(length for length, _ in spans))


def related_cadences(score):
    """The authentic cadences that `analyse` finds before the last, in other keys within a sharp or a flat."""
    analysis = discant.analyse(score)
    *inner, last = analysis.cadences
    return [
        cadence
        for cadence in inner
        if cadence.kind == "authentic"
        and cadence.key.tonic.name != last.key.tonic.name
        and abs(cadence.key.sharps - score.sharps) <= 1
    ]
