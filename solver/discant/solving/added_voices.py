"""The voices that the solver is to write: around a lone cantus, and in a score's blanks."""

import re
from dataclasses import replace
from itertools import pairwise

from discant.errors import InputError
from discant.music.exercises import with_blanks_open, with_voices
from discant.music.score import FreeBar, Note, Score, Voice
from discant.prolog.worker import Worker
from discant.setting.options import Options, check_cantus_voice

MOST_OPEN_VOICES = 8


def with_added_voices(
    worker: Worker, score: Score, options: Options, voices: int | None, below: bool, are_equal: bool = False
) -> tuple[Score, Options]:
    """A lone finished voice is a cantus, and gets free voices around it."""
    asked = options.cantus_voice
    if are_equal and asked in (None, "none") and not any(voice.is_cantus for voice in score.voices):
        return _with_equal_voices(score, voices, below), options
    if below and asked not in (None, "none", 1):
        raise InputError(f"below puts the cantus in voice 1, but the cantus voice is {asked}")
    options = replace(options, cantus_voice=asked or 1) if below else options
    written = [number for number, voice in enumerate(score.voices, 1) if not voice.is_empty]
    if len(written) == 1 and (
        options.cantus_voice not in (None, "none", *written) or voices not in (None, len(score.voices))
    ):
        score = with_voices(score, [score.voices[written[0] - 1]])
    score = _with_held_final(with_blanks_open(score))
    cantus = score.voices[0]
    if len(score.voices) > 1 or (cantus.unknowns and not voices and not below):
        _require_voices(score, voices)
        return score, options
    listed = len(re.findall(r"\d+", str(options.species)))
    cantus_voices = 0 if asked == "none" else 1
    total = max(2, listed + cantus_voices) if voices is None else voices
    _require_number_of_voices(total)
    if total == 1:
        return score, options
    check_cantus_voice(asked, total)
    place = asked if isinstance(asked, int) else 1 if below else _usual_place(worker, cantus, total)
    kinds = options.species_list(total - cantus_voices) or []
    if asked == "none" and kinds[1:]:
        del kinds[place - 1]
    added = [_free_voice(score, species) for species in (kinds + [1] * total)[: total - 1]]
    score = with_voices(score, (*added[: place - 1], cantus, *added[place - 1 :]))
    return score, options if asked == "none" else replace(options, cantus_voice=place)


def _with_equal_voices(score: Score, voices: int | None, below: bool) -> Score:
    """A lone voice, finished or not, gets free ones above it or below it."""
    if score.voices[1:]:
        _require_voices(score, voices)
        return with_blanks_open(score)
    _require_number_of_voices(total := 2 if voices is None else voices)
    added = [Voice((), tuple(map(FreeBar, score.barlines[:-1])))] * (total - 1)
    return with_voices(score, (*score.voices, *added) if below else (*added, *score.voices))


def _require_voices(score: Score, voices: int | None) -> None:
    if voices not in (None, len(score.voices)):
        raise InputError(
            f"the score has {len(score.voices)} voices, not {voices}; give a cantus alone to add some"
        )


def _require_number_of_voices(total: int) -> None:
    if not 1 <= total <= MOST_OPEN_VOICES + 1:
        raise InputError(f"the number of voices must be from 1 to {MOST_OPEN_VOICES + 1}")


def _usual_place(worker: Worker, cantus: Voice, voices: int) -> int:
    """Under one counterpoint, and in a choir the part whose range fits it."""
    has_choice = voices > 2 and any(note.pitch for note in cantus.notes)
    return worker.place_in_choir(cantus, voices) if has_choice else voices


def _with_held_final(score: Score) -> Score:
    """Free bars against a last note that is held for more than its bar become one note as long."""
    finals = [voice.notes[-1] for voice in score.voices if voice.notes and not voice.unknowns]
    final = min(finals, key=lambda note: note.onset, default=None)
    if not final or final.end != score.length or _fills_a_bar(score, final) or score.offset(final.onset):
        return score
    voices = []
    for voice in score.voices:
        earlier = tuple(bar for bar in voice.free_bars if bar.onset < final.onset)
        if (
            voice.free_bars
            and all(note.end <= final.onset for note in voice.notes)
            and earlier != voice.free_bars
        ):
            voice = replace(voice, notes=(*voice.notes, replace(final, pitch=None)), free_bars=earlier)
        voices.append(voice)
    return replace(score, voices=tuple(voices))


def _fills_a_bar(score: Score, note: Note) -> bool:
    return (note.onset, note.end) == score.music_span(score.bar_at(note.onset))


def _free_voice(score: Score, species: int) -> Voice:
    notes, lines = score.voices[0].notes, set(score.barlines)
    last = notes[-1].onset if notes else None
    odd = [n for n in notes if n.onset not in lines or not (_fills_a_bar(score, n) or n.onset == last)]
    if odd and species > 1:
        raise InputError(
            f"bar {score.bar_at(odd[0].onset)}: species {species} needs a cantus "
            f"with one note to each bar of {score.metre_at(odd[0].onset)}"
        )
    copied = notes if odd else [note for note in notes[-1:] if not _fills_a_bar(score, note)]
    spans = {note.onset: note.duration for note in copied}
    spans |= {onset: min(spans[onset], later - onset) for onset, later in pairwise(spans)}
    free = [
        FreeBar(line) for line in score.barlines[:-1] if not copied or (not odd and line < copied[0].onset)
    ]
    return Voice(tuple(Note(None, *span) for span in spans.items()), tuple(free), species=species)
