"""A harmony exercise as four voices, with free bars where they are still to be written."""

from dataclasses import replace
from itertools import groupby
from typing import Literal

from discant.errors import InputError
from discant.music.exercises import with_blanks_open, with_voices
from discant.music.score import FreeBar, Score, Voice

Given = Literal["soprano", "bass"]
PARTS = ("soprano", "alto", "tenor", "bass")


def in_four_parts(score: Score, given: Given | None = None) -> Score:
    """With `given`, only that outer voice is kept. Of two voices, one is the soprano and one the bass."""
    if given not in (None, "soprano", "bass"):
        raise InputError(f"the given voice is soprano or bass, not {given!r}")
    written = [voice for voice in score.voices if not voice.is_empty]
    if not written:
        raise InputError("the score has no notes")
    if not given and len(score.voices) == len(PARTS):
        return with_blanks_open(score)
    if not given and len(written) == 1:
        given = "bass" if score.figures or "bass" in (written[0].name.lower(), written[0].clef) else "soprano"
    if not given and len(written) != 2:
        raise InputError(
            f"the score has {len(written)} voices, not 1, 2 or 4; --given soprano or --given bass keeps one"
        )
    kept = [written[0]] * (given != "bass") + [written[-1]] * (given != "soprano")
    bars = {bar for voice in kept for note in voice.notes for bar in score.bars_of(note)}
    bars |= {score.bar_at(bar.onset) for voice in kept for bar in voice.free_bars}
    free = tuple(FreeBar(score.bar_span(bar)[0]) for bar in sorted(bars))
    voices = [Voice((), free) for _ in PARTS]
    kept = [replace(voice, name="", shares_staff=False) for voice in kept]
    voices[0], voices[-1] = (
        (kept[0] if given != "bass" else voices[0]),
        (kept[-1] if given != "soprano" else voices[-1]),
    )
    return replace(with_voices(score, voices), figures=() if given == "soprano" else score.figures)


def with_chords_parted(score: Score) -> Score:
    """Four parts that are written as chords, on fewer lines, become four voices. Any other score stays."""
    if len(score.voices) >= len(PARTS):
        return score
    voices: list[Voice] = []
    for voice in score.voices:
        chords = [list(notes) for _, notes in groupby(voice.notes, lambda note: (note.onset, note.end))]
        if len({len(chord) for chord in chords}) != 1:
            return score
        voices += [Voice(line) for line in reversed(list(zip(*chords, strict=True)))]
    return replace(score, voices=tuple(voices), slurs=()) if len(voices) == len(PARTS) else score
