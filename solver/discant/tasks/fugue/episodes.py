"""Episodes: a fragment of a theme, passed between voices over a sequence of chords."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise, zip_longest
from math import ceil
from typing import NamedTuple

from discant.music.chords import Reading
from discant.music.keys import Key
from discant.music.score import Note, pitch_of
from discant.prolog.requests.fugue import Chord
from discant.tasks.fugue.draft import FIXED, Passage
from discant.tasks.fugue.entries import Entries
from discant.tasks.fugue.filling import OpenPassage
from discant.tasks.fugue.lines import Line, height, in_octave, in_scale, moved, nearest_octave
from discant.tasks.fugue.rhythms import FreeRhythm

_MIDDLE_C = 28
"""In letter names above C0. A fifth is four more."""


class Figure(NamedTuple):
    """One period of a theme, from time 0."""

    notes: Line
    onward: int | None
    """The steps to the theme's next note, if that starts the next period."""

    @property
    def interest(self) -> float:
        """Roughly how many different things it does."""
        places = [pitch_of(note).place for note in self.notes]
        moves = {(b - a, note.duration) for (a, b), note in zip(pairwise(places), self.notes, strict=False)}
        return min(len(places), len(set(places)) + 1) + len(moves) / 10


class PlannedEpisode(NamedTuple):
    """An episode whose chords are planned, and whose notes wait until the next entry stands."""

    chords: list[Chord]
    step: int
    goal: Key
    fragment: str
    leaders: Sequence[int]
    voices: Sequence[int]
    resting: int | None
    """The voice that enters next."""
    leaving: Sequence[int]
    """The voices that sounded before it, and only come to rest on its first chord."""
    has_pedal: bool


class Episodes:
    def __init__(self, entries: Entries) -> None:
        self.entries, self.draft, self.rules = entries, entries.draft, entries.rules
        self._steps = Counter[int]()

    def plan_chords(self, time: Fraction, count: int, goal: Key) -> tuple[list[Chord], int]:
        """The chords from that time to the dominant of the goal, and the step by which they repeat."""
        period, draft = self.rules.metre.period, self.draft
        last, repeat_cost = draft.chords[-1], self.rules["same_sequence_cost"]
        ways = self.rules.worker.sequences(goal, count, last.notes[0])
        costs = [cost + repeat_cost * self._steps[step] + draft.random.random() for cost, step, _ in ways]
        _, step, harmonies = ways[costs.index(min(costs))]
        self._steps[step] += count > 2
        chords = [Chord(time + n * period, time + (n + 1) * period, *own) for n, own in enumerate(harmonies)]
        settled = min(max(time, last.end), time + self.rules.pulse)
        draft.plan_chords([c._replace(start=max(c.start, settled)) for c in chords])
        return chords, step

    def plan_pedal(self, time: Fraction, count: int) -> list[Chord]:
        """The chords over the dominant of the home key, which go round so that the last comes last."""
        rules, period = self.rules, self.rules.metre.period
        harmonies = rules.worker.notes_and_scales(
            [Reading(rules.key, each) for each in rules["pedal_chords"]]
        )
        chords = [
            Chord(time + n * period, time + (n + 1) * period, *harmonies[(n - count) % len(harmonies)])
            for n in range(count)
        ]
        self.draft.plan_chords(chords)
        return chords

    def write(self, episodes: Sequence[PlannedEpisode]) -> None:
        """Those that lie apart are filled side by side, a voice of each in turn. Any other waits for them."""
        room = self.rules.metre.length + self.rules.pulse
        apart: list[PlannedEpisode] = []
        for episode in episodes:
            if apart and episode.chords[0].start < apart[-1].chords[-1].end + room:
                self._write_together(apart)
                apart = []
            apart.append(episode)
        self._write_together(apart)

    def _write_together(self, episodes: Sequence[PlannedEpisode]) -> None:
        for episode in episodes:
            self._lay_out(episode)
        names = dict.fromkeys([*self.rules["episode_writing_order"], *self.rules.voices])
        voices = [self.rules.voices.index(name) for name in names if name in self.rules.voices]
        OpenPassage.fill_in_turn(
            [self._passage(e, v) for v in voices for e in episodes if v in (*e.voices, *e.leaving)]
        )

    def _passage(self, episode: PlannedEpisode, voice: int) -> OpenPassage:
        start, end = episode.chords[0].start, episode.chords[-1].end + self.rules.pulse
        if voice in episode.leaving:
            return OpenPassage(self.draft, voice, start, start + self.rules.pulse, only_new=True)
        period = 2 * self.rules.metre.period if len(episode.chords) > 3 and not episode.has_pedal else None
        return OpenPassage(self.draft, voice, start, end, only_new=True, period=period, step=episode.step)

    def _lay_out(self, episode: PlannedEpisode) -> None:
        """The fragments, and a rhythm for the rest."""
        rules, draft, chords = self.rules, self.draft, episode.chords
        start, end = chords[0].start, chords[-1].end
        (figure, onward), source = self._figure(episode.fragment)
        if episode.has_pedal:
            draft.passages.append(Passage("pedal", None, start, end, f"on the dominant, under {source}"))
            self._hold_dominant(start, end)
        else:
            draft.passages.append(Passage("episode", None, start, end, f"on {source}, to {episode.goal}"))
        shares = self._fragments(episode, figure)
        onsets, part = {note.onset for line in shares.values() for note in line}, "running"
        for voice in reversed(episode.voices):
            stop = self._stop(episode, voice)
            if voice in shares:
                self._sustain(voice, shares[voice], chords, stop, onward)
            elif voice != rules.bass or not episode.has_pedal:
                breath = stop - rules.pulse if stop < end else stop
                notes, part = FreeRhythm(draft, part).against(onsets, start, breath), "holding"
                onsets |= {note.onset for note in draft.put(voice, notes)}
                draft.put(voice, [Note(None, breath, stop - breath)] if breath < stop else [])
            if voice != episode.resting and not draft.is_taken(voice, end):
                draft.put(voice, [Note(None, end, rules.pulse)])
        for voice in episode.leaving:
            if not draft.is_taken(voice, start) and draft.free_from(voice, start) == start:
                draft.put(voice, [Note(None, start, rules.pulse)])

    def _stop(self, episode: PlannedEpisode, voice: int) -> Fraction:
        """The voice that enters next leaves early, as far as its share of the fragments lets it."""
        most = 1 if voice in episode.leaders else len(episode.chords)
        periods = min(self.rules["rest_before_entry"], most, len(episode.chords) - 1)
        if voice != episode.resting or not periods or set(episode.leaders) == {voice}:
            return episode.chords[-1].end
        chord: Chord = episode.chords[-periods]
        return chord.start + self.rules.pulse

    def _hold_dominant(self, start: Fraction, end: Fraction) -> None:
        draft, rules, bass = self.draft, self.rules, self.rules.bass
        note = Note(rules.key.tonic.moved(4, 7), start, end - start)
        if (free := draft.free_from(bass, start + rules.pulse)) and start < free < end:
            onset = max(free, min(ceil(free / rules.pulse) * rules.pulse, end - rules.pulse / rules.division))
            note = replace(note, onset=onset, duration=end - onset)
            draft.put(
                bass,
                [replace(n, duration=note.onset - n.onset) for n in draft.notes(bass, start, free)[-1:]],
                FIXED,
            )
        draft.put(bass, nearest_octave([note], rules.middle(bass) - rules["pedal_depth"]), FIXED)

    def _sustain(
        self, voice: int, line: Line, chords: Sequence[Chord], stop: Fraction, onward: int | None
    ) -> None:
        """After a fragment, a voice goes `onward` by so many steps, as the theme does, and stays."""
        for chord in chords:
            own = [note for note in line if chord.start <= note.onset < chord.end]
            until = min(own[0].onset if own else chord.end, stop)
            leads_in = bool(own) or chord.end >= stop
            pulses = ceil((until - chord.start) / self.rules.pulse)
            cuts = [chord.start, *([until - self.rules.pulse] if pulses > 1 and not leads_in else []), until]
            notes = [Note(None, a, b - a) for a, b in pairwise(cuts) if a < b]
            self.draft.put(voice, notes)
            if notes and onward is not None and (last := [note for note in line if note.end == chord.start]):
                pitch = in_scale(pitch_of(last[0]).place + onward, chord.scale)
                self.draft.put(voice, [replace(notes[0], pitch=pitch)], self.rules["suggestion_firmness"])
        self.draft.put(voice, line, self.rules["fragment_firmness"])

    def _fragments(self, episode: PlannedEpisode, figure: Line) -> dict[int, list[Note]]:
        """The fragment on each chord, at the distance from its root that costs least."""
        chords, leaders = episode.chords, episode.leaders
        if leaders[(len(chords) - 1) % len(leaders)] == episode.resting:
            leaders = [*leaders[1:], leaders[0]]
        self.rules.worker.know_chords(chords)
        choices = []
        for distance in range(7):
            shares: dict[int, list[Note]] = {voice: [] for voice in leaders}
            for number, chord in enumerate(chords):
                voice, root = leaders[number % len(leaders)], _MIDDLE_C + 4 * chords[number % 2].notes[0] % 7
                shift = root + distance + episode.step * (number // 2) - pitch_of(figure[0]).place
                statement = [
                    replace(n, pitch=in_scale(pitch_of(n).place + shift, chord.scale))
                    for n in moved(figure, chord.start)
                ]
                if shares[voice] and len(leaders) != 2:
                    statement = nearest_octave(statement, height(shares[voice][-len(figure) :]))
                shares[voice] += statement
            shares = {v: self._in_register(v, line, episode) for v, line in shares.items() if line}
            lines = [shares.get(voice, []) for voice in range(len(self.rules.voices))]
            if episode.has_pedal:
                lines[-1] = self.draft.notes(self.rules.bass, chords[0].start, chords[-1].end)
            report = self.rules.judge_part(lines)
            choices.append((len(report.errors), report.cost, distance, shares))
        return min(choices)[-1]

    def _in_register(self, voice: int, line: list[Note], episode: PlannedEpisode) -> list[Note]:
        bar, out_of_range = self.rules.metre.length, self.rules["out_of_range_cost"][1]
        before = self.draft.notes(voice, episode.chords[0].start - bar, line[0].onset)
        after = self.draft.notes(voice, line[-1].end, episode.chords[-1].end + bar)
        near = nearest_octave(line, self.rules.middle(voice))
        octaves = (in_octave(near, octave) for octave in (0, -1, 1))
        return min(octaves, key=lambda own: self.draft.register_cost(voice, own, before, after, out_of_range))

    def _figure(self, fragment: str) -> tuple[Figure, str]:
        """A figure and its source. If the fragment asked for is too plain, the liveliest stands in."""
        subject = self._periods(self.entries.statements.subject)
        counter = [figure for each in self.entries.countersubjects[:1] for figure in self._periods(each.line)]
        fewest = self.rules["fragment_notes"]
        heads = [figure for figure in subject if figure.interest >= fewest]
        pools = {"head": heads[:1], "tail": heads[1:][::-1], "countersubject": counter[1:]}
        pool = [f for f in pools[fragment] if f.interest >= fewest] or [*heads, *counter, *subject]
        figure = max(pool, key=lambda figure: figure.interest)
        if figure not in subject:
            return figure, "the countersubject"
        is_early = sum(len(each.notes) for each in subject[: subject.index(figure)]) < 2
        return figure, "the head" if is_early else "the tail"

    def _periods(self, line: Line) -> list[Figure]:
        period, figures = self.rules.metre.period, dict[int, Figure]()
        for note, after in zip_longest(line, line[1:]):
            number, onset = divmod(note.onset, period)
            earlier = figures[number].notes if number in figures else []
            notes = [*earlier, Note(note.pitch, onset, min(note.duration, period - onset))]
            is_joined = after and after.onset == (number + 1) * period
            onward = pitch_of(after).place - pitch_of(note).place if is_joined else None
            figures[number] = Figure(notes, onward)
        return list(figures.values())
