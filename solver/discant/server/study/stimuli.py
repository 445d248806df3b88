"""The pieces of a test, with all but their notes taken away."""

import hashlib
import os
from collections.abc import Iterator, Sequence
from dataclasses import dataclass
from fractions import Fraction
from pathlib import Path

from discant.errors import InputError, blaming
from discant.formats.wording import plural
from discant.lazy import cached_property
from discant.music.score import Score
from discant.setting.sources import expand, name_of, read_scores
from discant.tasks.study.answers import COMPUTER, HUMAN

MOST_PIECES = 200
"""In one folder."""
MOST_BARS = 500
Sound = tuple[float, float, int]
"""Its start and end in seconds, and its MIDI note."""


@dataclass(frozen=True)
class Stimulus:
    name: str
    source: str
    sounds: tuple[Sound, ...]
    bar_starts: tuple[float, ...]
    first_bar: int
    """The score's number for the first bar that is heard. An upbeat is part of bar 1."""

    @cached_property
    def seconds(self) -> float:
        return max(end for _, end, _ in self.sounds)

    @cached_property
    def fingerprint(self) -> str:
        return hashlib.sha256(repr(self.sounds).encode()).hexdigest()[:16]


def read_stimuli(
    real: str | os.PathLike[str], made: str | os.PathLike[str], tempo: float, bars: int | None
) -> tuple[list[Stimulus], list[str]]:
    """With remarks on what was left out, and on what may give the source away."""
    folders = {HUMAN: Path(real), COMPUTER: Path(made)}
    for folder in folders.values():
        if not folder.is_dir():
            raise InputError(f"{folder} is not a folder; a test takes two folders of scores")
    one, other = (folder.resolve() for folder in folders.values())
    if one.is_relative_to(other) or other.is_relative_to(one):
        raise InputError(f"{real} and {made} must be two folders, and neither inside the other")
    kept: dict[tuple[str, str], Stimulus] = {}
    remarks = []
    for source, folder in folders.items():
        for count, each in enumerate(_in_folder(folder, source, tempo, bars), 1):
            if count > MOST_PIECES:
                raise InputError(f"{folder} holds more than {MOST_PIECES} pieces; choose some of them")
            if (first := kept.setdefault((source, each.fingerprint), each)) is not each:
                remarks.append(f"{each.name} is left out, since it sounds the same as {first.name}")
    stimuli = list(kept.values())
    _check_names(stimuli)
    return stimuli, remarks + list(_imbalances(stimuli))


def _in_folder(folder: Path, source: str, tempo: float, bars: int | None) -> Iterator[Stimulus]:
    for file in map(name_of, expand(folder)):
        scores = read_scores(Path(file), whole=True, as_species=False)
        name = f"{source}/{Path(file).relative_to(folder).as_posix()}".encode(errors="replace").decode()
        for number, score in enumerate(scores, 1):
            pick = f"#{number}" if scores[1:] else ""
            with blaming(file + pick):
                stimulus = _stimulus(" ".join(name.split()) + pick, source, score, tempo, bars)
            yield stimulus


def _stimulus(name: str, source: str, score: Score, tempo: float, bars: int | None) -> Stimulus:
    """Voices in unison are one sound, and silence at either end is cut off."""
    if any(voice.unknowns for voice in score.voices):
        raise InputError("it has notes that are still to be chosen; solve it first")
    if not (notes := [note for voice in score.voices for note in voice.notes]):
        raise InputError("it has no notes")
    start, end = min(note.onset for note in notes), max(note.end for note in notes)
    first = max(1, score.bar_at(start))
    numbers = range(first, max(first, score.bar_before(end)) + 1)[:bars]
    if len(numbers) > MOST_BARS:
        raise InputError(f"it has more than {MOST_BARS} bars; play only its start, with --bars")
    if numbers[-1] < score.bars:
        end = min(end, score.bar_span(numbers[-1])[1])

    def seconds(time: Fraction) -> float:
        return round(float(time - start) * 60 / tempo, 3)

    ends = {
        (seconds(note.onset), note.pitch.midi): seconds(min(note.end, end))
        for note in sorted(notes, key=lambda note: note.duration)
        if note.pitch and note.onset < end
    }
    sounds = tuple((onset, until, midi) for (onset, midi), until in sorted(ends.items()))
    return Stimulus(name, source, sounds, (0.0, *(seconds(score.bar_span(n)[0]) for n in numbers[1:])), first)


def _check_names(stimuli: Sequence[Stimulus]) -> None:
    seen: dict[str, Stimulus] = {}
    for each in stimuli:
        if (first := seen.setdefault(each.name.casefold(), each)) is not each:
            raise InputError(f"{first.name} and {each.name} would be one name in the answers; rename one")


def _imbalances(stimuli: Sequence[Stimulus]) -> Iterator[str]:
    real, made = ([each for each in stimuli if each.source == source] for source in (HUMAN, COMPUTER))
    if len(real) != len(made):
        yield (
            f"with {plural(len(real), 'piece')} by people and {len(made)} by computer, "
            "a listener who always gives one answer is right more than half the time"
        )
    for word, some, others in (("longer", real, made), ("shorter", made, real)):
        if len(stimuli) > 2 and min(each.seconds for each in some) > 1.2 * max(e.seconds for e in others):
            yield f"every piece by a person is {word} than every piece by computer; --bars cuts them alike"
    for words, some, others in (("by a person", real, made), ("by computer", made, real)):
        lengths, other_lengths = ([len(each.bar_starts) for each in side] for side in (some, others))
        if len(some) > 2 and len(set(lengths)) == 1 and 2 * other_lengths.count(lengths[0]) < len(others):
            yield f"every piece {words} has {plural(lengths[0], 'bar')}, and most of the others do not"
    for each in made:
        for same in (other for other in real if other.sounds == each.sounds):
            yield f"{each.name} sounds the same as {same.name}"
