"""Entries: the subject in one voice, and the countersubjects in the others."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import combinations, pairwise, permutations, product
from math import ceil
from random import Random
from typing import NamedTuple

from discant.checking.report import Finding
from discant.music.keys import Key
from discant.music.score import Note
from discant.solving.conflicts import Conflict
from discant.tasks.fugue.filling import COMPASS, Opening, inversions
from discant.tasks.fugue.lines import Line, height, in_octave, in_scale, moved, nearest_octave, pitch_of
from discant.tasks.fugue.lore import Lore
from discant.tasks.fugue.rhythms import Complement
from discant.tasks.fugue.texture import FIXED, HINT, Passage, Texture
from discant.tasks.fugue.themes import Themes

THEMATIC = 5.0
"""The firmness of a countersubject."""
_RHYTHMS = 4
"""How many a countersubject tries. The last is the plainest."""
_NOTES_TO_A_REST = 6
"""If none keeps the rules, one note in so many may be left out."""


class Impossible(Exception):
    def __init__(self, task: str, conflict: Sequence[Conflict]) -> None:
        self.task, self.conflict = task, tuple(conflict)


class Countersubject(NamedTuple):
    line: Line
    against: Line
    """The statement that it was written to."""
    mode: str


def conflict_of(lore: Lore, errors: Sequence[Finding]) -> list[Conflict]:
    bars: dict[str, set[int]] = {}
    for error in errors:
        bars.setdefault(error.rule, set()).update(error.bars)
    return [
        Conflict(rule, tuple(sorted(own)), lore.rules.rules[rule].description) for rule, own in bars.items()
    ]


@dataclass
class Entries:
    lore: Lore
    texture: Texture
    themes: Themes
    random: Random
    countersubjects: list[Countersubject] = field(default_factory=list)
    entered: list[int] = field(default_factory=list)
    """The voices that have had the subject, the latest last."""
    _arrangements: Counter[tuple[int, ...]] = field(default_factory=Counter)

    def middle(self, voice: int) -> float:
        return sum(pitch.midi for pitch in self.lore.ranges[voice]) / 2

    def enter(self, voice: int, form: str, key: Key, time: Fraction, count: int) -> list[Note]:
        """Write an entry with up to `count` countersubjects, and return its notes."""
        line, heard = self.themes.statement(form, key, time)
        others = [each for each in reversed(self.entered) if each != voice][:count]
        if self.entered or abs(height(line) - self.middle(voice)) > 9:
            line = nearest_octave(line, self.middle(voice))
        self.texture.harmonise(self.lore.harmonised([line], heard))
        known = [self._restated(each, line, heard.mode) for each in self.countersubjects[: len(others)]]
        others, (line, *known) = self._arranged(voice, others, [line, *known]) if known else (others, [line])
        self.state(voice, line, form, str(heard if form == "subject" else self.themes.answer_name))
        for number, other in enumerate(others):
            if number < len(known):
                is_recast = self.countersubjects[number].mode != heard.mode
                added = self.texture.put(other, known[number], HINT if is_recast else THEMATIC)
                added = self._adapted(number, other, added, line, heard.mode)
            else:
                added = self._invent(other, line, "holding" if number else "running")
                self.countersubjects.append(Countersubject(added, line, heard.mode))
            if added:
                self.texture.passages.append(
                    Passage(f"countersubject {number + 1}", other + 1, added[0].onset, added[-1].end)
                )
        return line

    def state(self, voice: int, line: Line, form: str, detail: str) -> None:
        self.texture.put(voice, line, FIXED)
        self.texture.passages.append(Passage(form, voice + 1, line[0].onset, line[-1].end, detail))
        self.entered = [*(each for each in self.entered if each != voice), voice]

    def earliest(self, last: Line, voice: int, form: str, key: Key) -> Fraction:
        """When the next entry can follow: with the last note of this one, if the two agree, or after it."""
        period, first = self.lore.metre.period, self.themes.subject[0].onset
        time = ceil((last[-1].onset - first) / period) * period
        while time + first < last[-1].end:
            line = nearest_octave(self.themes.statement(form, key, time)[0], self.middle(voice))
            pair = sorted([(voice, line), (self.entered[-1], last)], key=lambda each: each[0])
            findings = self.lore.judge(self.lore.excerpt([own for _, own in pair])).findings
            clashes = [
                f for f in findings if len({n.voice for n in f.notes}) > 1 and (f.cost > 3 or not f.cost)
            ]
            if voice != self.entered[-1] and not clashes and time + first > last[0].onset:
                break
            time += period
        return time

    def _restated(self, model: Countersubject, line: Line, mode: str) -> list[Note]:
        """Each note keeps its interval to the subject's, and in the other mode joins the chord's scale."""
        onsets, notes = [note.onset for note in model.against], []
        for note in moved(model.line, line[0].onset - onsets[0]):
            index = max(0, bisect_right(onsets, note.onset - line[0].onset + onsets[0]) - 1)
            old, new = pitch_of(model.against[index]), pitch_of(line[index])
            pitch = pitch_of(note).moved(new.place - old.place, new.midi - old.midi)
            if mode != model.mode:
                pitch = in_scale(pitch.place, self.texture.chord_at(note.onset).scale)
            notes.append(replace(note, pitch=pitch))
        return notes

    def _adapted(self, number: int, voice: int, notes: list[Note], line: Line, mode: str) -> list[Note]:
        """Where a tonal answer differs from the subject, its countersubject is written afresh, once.

        In the other mode, any note may change a little.
        """
        model = self.countersubjects[number]
        moves = [
            pitch_of(new).place - pitch_of(old).place for old, new in zip(model.against, line, strict=True)
        ]
        kinks = [note.onset for note, (a, b) in zip(line[1:], pairwise(moves), strict=True) if a != b]
        if notes and mode != model.mode:
            start, end = notes[0].onset, notes[-1].end
            Opening(self.lore, self.texture, voice, start, end, self.random).fill()
            return self.texture.put(voice, self.texture.notes(voice, start, end), THEMATIC)
        if not kinks or len(notes) < len(model.line):
            return notes
        start, end = max(kinks[0] - self.lore.pulse, notes[0].onset), kinks[-1] + self.lore.pulse
        self.texture.put(voice, [replace(n, pitch=None) for n in notes if start <= n.onset < end], THEMATIC)
        Opening(self.lore, self.texture, voice, start, end, self.random, invertible=True).fill()
        notes = self.texture.notes(voice, notes[0].onset, notes[-1].end)
        self.countersubjects[number] = Countersubject(notes, line, mode)
        return notes

    def _arranged(
        self, voice: int, others: list[int], lines: list[list[Note]]
    ) -> tuple[list[int], list[list[Note]]]:
        """Who takes which countersubject, and in which octave: so that they cross least, and in a
        new order.
        """
        orders = permutations(others) if len(lines) == 3 else [tuple(others)]
        choices: list[tuple[float, int, tuple[int, ...], tuple[list[Note], ...]]] = []
        for order in orders:
            voices = (voice, *order)
            near = [nearest_octave(line, self.middle(own)) for line, own in zip(lines, voices, strict=False)]
            for placed in product(*([in_octave(line, octave) for octave in (-1, 0, 1)] for line in near)):
                strain = self._strain(dict(zip(voices, placed, strict=False)), len(voices))
                choices.append((strain + 4 * self._arrangements[voices], len(choices), voices, placed))
        _, _, voices, placed = min(choices)
        self._arrangements[voices] += 1
        return list(voices[1:]), list(placed)

    def _strain(self, lines: dict[int, list[Note]], count: int) -> float:
        strain = 0.0
        for voice, line in lines.items():
            low, high = (pitch.midi for pitch in self.lore.ranges[voice])
            strain += (height(line) - self.middle(voice)) ** 2 / 16
            for note in self.texture.notes(voice, line[0].onset - self.lore.pulse, line[0].onset)[-1:]:
                strain += max(0, abs(pitch_of(note).midi - pitch_of(line[0]).midi) - 7) / 2
            strain += 2 * sum(not low <= pitch_of(note).midi <= high for note in line)
        for upper, lower in combinations(sorted(lines), 2):
            heights = [(note.onset, pitch_of(note).midi) for note in lines[lower]]
            below = (heights[max(0, bisect_right(heights, (n.onset, 128)) - 1)][1] for n in lines[upper])
            gaps = [pitch_of(note).midi - under for note, under in zip(lines[upper], below, strict=True)]
            strain += 40 * sum(gap <= 0 for gap in gaps) / len(gaps)
            strain += 12 * (lower == 1) * sum(gap > 16 for gap in gaps) / len(gaps)
            strain += (
                10 * (count > len(lines) and lower - upper == 2) * sum(gap < 12 for gap in gaps) / len(gaps)
            )
        return strain

    def _invent(self, voice: int, against: Line, part: str) -> list[Note]:
        """A countersubject that keeps the rules in every inversion."""
        lore, texture = self.lore, self.texture
        start, landing = (note.onset // lore.pulse * lore.pulse for note in (against[0], against[-1]))
        end = ceil(against[-1].end / lore.pulse) * lore.pulse
        start = max(start, texture.free_from(voice, landing) or start) if not self.countersubjects else start
        landing = end if part == "running" and end - landing > lore.pulse else landing
        start = min(start, landing, end - lore.pulse)
        onsets = {note.onset for line in texture.lines(start, end) for note in line}
        before = texture.notes(voice, start - lore.pulse, start)
        middle = self._register(voice, start, end, before)
        for attempt in range(1, _RHYTHMS + 1):
            texture.clear(voice, start, end)
            rhythm = Complement(lore, part, self.random, plain=attempt == _RHYTHMS).against(
                onsets, start, landing
            )
            texture.put(voice, [*rhythm, *[Note(None, landing, end - landing)] * (landing < end)], THEMATIC)
            opening = Opening(lore, texture, voice, start, end, self.random, middle, invertible=True)
            opening.fill()
            if not self._faults(voice, start, end):
                break
        for _ in range(1 + len(rhythm) // _NOTES_TO_A_REST):
            if faults := self._faults(voice, start, end):
                texture.remove(voice, faults[0][0])
        notes = [note for note in texture.notes(voice, start, end) if note.onset >= start]
        if (faults := self._faults(voice, start, end)) or not notes:
            raise Impossible(
                "accompanied", opening.conflict() or conflict_of(lore, [error for _, error in faults])
            )
        return notes

    def _faults(self, voice: int, start: Fraction, end: Fraction) -> list[tuple[Fraction, Finding]]:
        """The errors of a voice's notes in any inversion, each with the onset of its last."""
        lore, faults = self.lore, []
        for lines in inversions(dict(enumerate(self.texture.lines(start - 2 * lore.pulse, end))), voice):
            number = list(lines).index(voice) + 1
            for error in lore.judge(lore.excerpt(list(lines.values()))).errors:
                own = [note.onset for note in error.notes if note.voice == number and note.onset >= start]
                faults += [(max(own), error)] if own else []
        return faults

    def _register(self, voice: int, start: Fraction, end: Fraction, before: Line) -> int:
        """In letter names: the middle of its range, but clear of its neighbours and near where it was."""
        middle = sum(pitch.place for pitch in self.lore.ranges[voice]) / 2
        middle = (middle + pitch_of(before[-1]).place) / 2 if before else middle
        for other, line in enumerate(self.texture.lines(start, end)):
            if line and other != voice:
                theirs = sum(pitch_of(note).place for note in line) / len(line)
                middle = (
                    min(middle, theirs - COMPASS / 2) if other < voice else max(middle, theirs + COMPASS / 2)
                )
        return round(middle)
