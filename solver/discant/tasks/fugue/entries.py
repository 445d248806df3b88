"""Entries: the subject in one voice, and the countersubjects in the others."""

from bisect import bisect_right
from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import accumulate, combinations, pairwise, permutations, product
from math import ceil
from typing import NamedTuple

from discant.checking.report import Finding, bars_by_rule
from discant.music.keys import Key
from discant.music.rule import Conflict
from discant.music.score import Note, pitch_of
from discant.tasks.fugue.draft import FIXED, Draft
from discant.tasks.fugue.filling import OpenPassage, inversions
from discant.tasks.fugue.lines import Line, height, in_octave, in_scale, moved, nearest_octave
from discant.tasks.fugue.rhythms import FreeRhythm
from discant.tasks.fugue.rules import FugueRules
from discant.tasks.fugue.statements import Statements

_RHYTHMS = 4
"""How many a countersubject tries. The last is the plainest."""
_COUNTERSUBJECTS = 2


class Impossible(Exception):
    def __init__(self, task: str, conflict: Sequence[Conflict]) -> None:
        self.task, self.conflict = task, tuple(conflict)


class Countersubject(NamedTuple):
    line: Line
    against: Line
    """The statement that it was written to."""
    mode: str


def conflict_of(rules: FugueRules, errors: Sequence[Finding]) -> list[Conflict]:
    described = rules.rule_set.rules
    return [Conflict(rule, bars, described[rule].description) for rule, bars in bars_by_rule(errors).items()]


class Entries:
    def __init__(self, draft: Draft, statements: Statements) -> None:
        self.draft, self.rules, self.statements = draft, draft.rules, statements
        self.countersubjects: list[Countersubject] = []
        self.entered: list[int] = []
        """The voices that have had the subject, the latest last."""
        self._layouts = Counter[tuple[int, ...]]()
        self._firmness = self.rules["countersubject_firmness"]

    def enter(self, voice: int, form: str, key: Key, time: Fraction, others: list[int]) -> Line:
        """Write an entry and return its notes. The `others` have the countersubjects, or else free parts."""
        line, heard = self.statements.of(form, key, time)
        if self.entered or abs(height(line) - self.rules.middle(voice)) > self.rules["first_entry_leeway"]:
            line = nearest_octave(line, self.rules.middle(voice))
        self.draft.harmonise([line], heard)
        fitting = min(len(others), _COUNTERSUBJECTS) if form in ("subject", "answer") else 0
        known = [self._restated(each, line, heard.mode) for each in self.countersubjects[:fitting]]
        if known:
            others, (line, *known) = self._arranged(voice, others, [line, *known], len(known) == fitting)
        detail = self.statements.answer_name if form == "answer" else str(heard)
        is_cut = len(line) < len(self.statements.subject)
        self.state(voice, line, form, detail + f", of the first {len(line)} notes" * is_cut)
        for number, other in enumerate(others):
            part, detail = "holding" if number else "running", ""
            if number >= fitting:
                self._accompany(other, line, part)
                continue
            if number < len(known):
                is_recast = self.countersubjects[number].mode != heard.mode
                firmness = self.rules["suggestion_firmness"] if is_recast else self._firmness
                added = self.draft.put(other, known[number], firmness)
                added = self._adapted(number, other, added, line, heard.mode)
                detail = "varied" if number and self._vary(other, added) else ""
            else:
                added = self._invent(other, line, part)
                self.countersubjects.append(Countersubject(added, line, heard.mode))
            if added:
                self.draft.label(f"countersubject {number + 1}", other, added, detail)
        return line

    def state(self, voice: int, line: Line, form: str, detail: str) -> None:
        self.draft.put(voice, line, FIXED)
        self.draft.label(form, voice, line, detail)
        self.entered = [*(each for each in self.entered if each != voice), voice]

    def earliest(self, last: Line, voice: int, form: str, key: Key) -> Fraction:
        """When the next entry can follow: with the last note of this one, if the two agree, or after it."""
        period, first = self.rules.metre.period, self.statements.upbeat(form)
        time: Fraction = (ceil((last[-1].onset - first) / period) + self.rules["entry_delay"]) * period
        while time + first < last[-1].end:
            line = nearest_octave(self.statements.of(form, key, time)[0], self.rules.middle(voice))
            pair = sorted([(voice, line), (self.entered[-1], last)], key=lambda each: each[0])
            findings = self.rules.judge_part([own for _, own in pair]).findings
            between = (f for f in findings if len({note.voice for note in f.notes}) > 1)
            clashes = any(not 0 < f.cost <= self.rules["entry_clash_limit"] for f in between)  # errors cost 0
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
                pitch = in_scale(pitch.place, self.draft.chord_at(note.onset).scale)
            notes.append(replace(note, pitch=pitch))
        return notes

    def _adapted(self, number: int, voice: int, notes: list[Note], line: Line, mode: str) -> list[Note]:
        """Where a tonal answer differs from the subject, its countersubject is written afresh, once.

        In the other mode, any note may change a little.
        """
        model = self.countersubjects[number]
        moves = [pitch_of(b).place - pitch_of(a).place for a, b in zip(model.against, line, strict=True)]
        changes = [note.onset for note, (a, b) in zip(line[1:], pairwise(moves), strict=True) if a != b]
        if notes and mode != model.mode:
            start, end = notes[0].onset, notes[-1].end
            OpenPassage(self.draft, voice, start, end).fill()
            return self.draft.put(voice, self.draft.notes(voice, start, end), self._firmness)
        if not changes or len(notes) < len(model.line):
            return notes
        start, end = max(changes[0] - self.rules.pulse, notes[0].onset), changes[-1] + self.rules.pulse
        unknown = [replace(note, pitch=None) for note in notes if start <= note.onset < end]
        self.draft.put(voice, unknown, self._firmness)
        OpenPassage(self.draft, voice, start, end, invertible=True).fill()
        notes = self.draft.notes(voice, notes[0].onset, notes[-1].end)
        self.countersubjects[number] = Countersubject(notes, line, mode)
        return notes

    def _vary(self, voice: int, line: Line) -> bool:
        """Some beats keep their first note and get another rhythm. Whether there were any."""
        draft, rules, pulse = self.draft, self.rules, self.rules.pulse
        figures = [
            shares for division, shares in rules.tables["variation_rhythm"] if division == rules.division
        ]
        beats = range(ceil(line[0].onset / pulse), line[-1].onset // pulse) if line else ()
        is_varied = False
        for beat in draft.random.sample(beats, ceil(rules["countersubject_variation"] * len(beats))):
            start, end = beat * pulse, (beat + 1) * pulse
            there = draft.notes(voice, start, end)
            ways = ([start + pulse * passed for passed in accumulate(shares)] for shares in figures)
            new = [ends for ends in ways if ends != [note.end for note in there]]
            if new and there and there[0].onset <= start and there[-1].end == end:
                ends = draft.random.choice(new)
                kept = replace(there[0], duration=ends[0] - there[0].onset)
                draft.put(voice, [kept, *(Note(None, a, b - a) for a, b in pairwise(ends))], self._firmness)
                is_varied = True
        if is_varied:
            OpenPassage(draft, voice, line[0].onset, line[-1].end, only_new=True).fill()
        return is_varied

    def _accompany(self, voice: int, against: Line, part: str) -> None:
        """A free part, which need not invert and does not come again."""
        rules, draft = self.rules, self.draft
        start, landing = (note.onset // rules.pulse * rules.pulse for note in (against[0], against[-1]))
        end = ceil(against[-1].end / rules.pulse) * rules.pulse
        landing = max(landing, end - rules.pulse) if part == "running" else landing
        middle = self._register(voice, start, end, draft.notes(voice, start - rules.pulse, start))
        rhythm = FreeRhythm(draft, part, lasting=False).against(draft.onsets(start, end), start, landing)
        draft.put(voice, [*rhythm, Note(None, landing, end - landing)])
        OpenPassage(draft, voice, start, end, middle, only_new=True).fill()

    def _arranged(
        self, voice: int, others: list[int], lines: list[Line], may_swap: bool
    ) -> tuple[list[int], list[list[Note]]]:
        """Which voice takes which countersubject, and in which octave each line stands."""
        choices = []
        for order in permutations(others) if may_swap else [tuple(others)]:
            voices = (voice, *order)
            near = map(nearest_octave, lines, map(self.rules.middle, voices))
            repeat_cost = self.rules["same_layout_cost"] * self._layouts[voices]
            against = {
                (upper, lower): _sounding_at(one, other)
                for (upper, one), (lower, other) in permutations(zip(voices, lines, strict=False), 2)
            }
            for placed in product(*([in_octave(line, octave) for octave in (-1, 0, 1)] for line in near)):
                cost = self._layout_cost(dict(zip(voices, placed, strict=False)), against, voices)
                choices.append((cost + repeat_cost, voices, placed))
        _, voices, placed = min(choices, key=lambda choice: choice[0])
        self._layouts[voices] += 1
        return list(voices[1:]), list(placed)

    def _layout_cost(
        self, lines: dict[int, list[Note]], against: dict[tuple[int, int], list[int]], voices: Sequence[int]
    ) -> float:
        """`against` has, for two voices, the place of the second's note at each note of the first."""
        rules, cost = self.rules, 0.0
        (widest, wide_cost), (narrowest, narrow_cost) = rules["wide_gap_cost"], rules["narrow_gap_cost"]
        for voice, line in lines.items():
            before = self.draft.notes(voice, line[0].onset - rules.pulse, line[0].onset)
            cost += self.draft.register_cost(voice, line, before, (), rules["out_of_range_cost"][0])
        for upper, lower in combinations(sorted(lines), 2):
            below = (lines[lower][place] for place in against[upper, lower])
            gaps = [pitch_of(a).midi - pitch_of(b).midi for a, b in zip(lines[upper], below, strict=True)]
            cost += rules["crossing_cost"] * sum(gap <= 0 for gap in gaps) / len(gaps)
            if lower == upper + 1 < rules.bass:
                cost += wide_cost * sum(gap > widest for gap in gaps) / len(gaps)
            if any(upper < voice < lower and voice not in lines for voice in voices):
                cost += narrow_cost * sum(gap < narrowest for gap in gaps) / len(gaps)
        return cost

    def _invent(self, voice: int, against: Line, part: str) -> list[Note]:
        """A countersubject that keeps the rules in every inversion."""
        rules, draft = self.rules, self.draft
        start, landing = (note.onset // rules.pulse * rules.pulse for note in (against[0], against[-1]))
        end = ceil(against[-1].end / rules.pulse) * rules.pulse
        start = max(start, draft.free_from(voice, landing) or start) if not self.countersubjects else start
        landing = end if part == "running" and end - landing > rules.pulse else landing
        start = min(start, landing, end - rules.pulse)
        onsets = {note.onset for line in draft.lines(start, end) for note in line}
        before = draft.notes(voice, start - rules.pulse, start)
        middle = self._register(voice, start, end, before)
        for attempt in range(1, _RHYTHMS + 1):
            draft.clear(voice, start, end)
            rhythm = FreeRhythm(draft, part, plain=attempt == _RHYTHMS).against(onsets, start, landing)
            last = [Note(None, landing, end - landing)] if landing < end else []
            draft.put(voice, [*rhythm, *last], self._firmness)
            passage = OpenPassage(draft, voice, start, end, middle, invertible=True)
            passage.fill()
            if not (faults := self._faults(voice, start, end)):
                break
        for _ in range(1 + len(rhythm) // rules["notes_per_omission"]):
            if faults:
                draft.remove(voice, faults[0][0])
                faults = self._faults(voice, start, end)
        notes = [note for note in draft.notes(voice, start, end) if note.onset >= start]
        if faults or not notes:
            raise Impossible("accompanied", passage.conflict() or conflict_of(rules, [e for _, e in faults]))
        return notes

    def _faults(self, voice: int, start: Fraction, end: Fraction) -> list[tuple[Fraction, Finding]]:
        """The errors of a voice's notes in any inversion, each with the onset of its last."""
        rules, faults = self.rules, []
        for lines in inversions(dict(enumerate(self.draft.lines(start - 2 * rules.pulse, end))), voice):
            number = list(lines).index(voice) + 1
            for error in rules.judge_part(list(lines.values())).errors:
                own = [note.onset for note in error.notes if note.voice == number and note.onset >= start]
                faults += [(max(own), error)] if own else []
        return faults

    def _register(self, voice: int, start: Fraction, end: Fraction, before: Line) -> int:
        """In letter names: the middle of its range, but clear of its neighbours and near where it was."""
        room = self.rules["new_note_choices"] / 2
        middle = sum(pitch.place for pitch in self.rules.ranges[voice]) / 2
        middle = (middle + pitch_of(before[-1]).place) / 2 if before else middle
        for other, line in enumerate(self.draft.lines(start, end)):
            if line and other != voice:
                theirs = sum(pitch_of(note).place for note in line) / len(line)
                middle = min(middle, theirs - room) if other < voice else max(middle, theirs + room)
        return round(middle)


def _sounding_at(line: Line, other: Line) -> list[int]:
    onsets = [note.onset for note in other]
    return [max(0, bisect_right(onsets, note.onset) - 1) for note in line]
