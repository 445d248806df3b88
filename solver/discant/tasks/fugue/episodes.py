"""Episodes: a fragment of a theme, passed between voices over a sequence of chords."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import pairwise, zip_longest
from math import ceil
from random import Random
from typing import NamedTuple

from discant.music.keys import Key
from discant.music.score import Note
from discant.tasks.fugue.entries import Entries
from discant.tasks.fugue.filling import Opening
from discant.tasks.fugue.lines import Line, height, in_octave, in_scale, moved, nearest_octave, pitch_of
from discant.tasks.fugue.lore import Chord, Lore
from discant.tasks.fugue.rhythms import Complement
from discant.tasks.fugue.texture import HINT, Passage, Texture

MOTIVIC = 4.0
"""The firmness of a fragment."""
_FEWEST_NOTES = 3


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


@dataclass
class Laid:
    """An episode whose chords are planned, and whose notes wait until the next entry stands."""

    chords: list[Chord]
    step: int
    goal: Key
    fragment: str
    leaders: Sequence[int]
    voices: Sequence[int]
    resting: int | None
    """The voice that enters next."""


@dataclass
class Episodes:
    lore: Lore
    texture: Texture
    entries: Entries
    random: Random
    _steps: Counter[int] = field(default_factory=Counter)

    def lay(
        self,
        time: Fraction,
        count: int,
        fragment: str,
        leaders: Sequence[int],
        goal: Key,
        resting: int | None,
    ) -> Laid:
        """Plan the chords from that time to the dominant of the goal."""
        period, texture = self.lore.metre.period, self.texture
        last = texture.chords[-1]
        sequences = self.lore.sequences(goal, count, last.notes[0])
        chosen = min(sequences, key=lambda s: s.cost + 1.2 * self._steps[s.step] + self.random.random())
        self._steps[chosen.step] += count > 2
        chords = [
            Chord(time + n * period, time + (n + 1) * period, *own) for n, own in enumerate(chosen.chords)
        ]
        settled = min(max(time, last.end), time + self.lore.pulse)
        texture.harmonise([c._replace(start=max(c.start, settled)) for c in chords])
        voices = sorted({*self.entries.entered, *leaders})
        return Laid(chords, chosen.step, goal, fragment, leaders, voices, resting)

    def write(self, episode: Laid) -> None:
        lore, texture, chords = self.lore, self.texture, episode.chords
        start, end, period = chords[0].start, chords[-1].end, lore.metre.period
        (figure, onward), source = self._figure(episode.fragment)
        texture.passages.append(Passage("episode", None, start, end, f"on {source}, to {episode.goal}"))
        shares = self._fragments(episode, figure)
        sounding = [v for v in episode.voices if v != episode.resting or len(episode.voices) < 3]
        onsets = {note.onset for line in shares.values() for note in line}
        walking = Complement(lore, "running", self.random)
        for voice in episode.voices:
            stop = end if voice in sounding or len(chords) < 2 else chords[-1].start + lore.pulse
            if voice in shares:
                self._sustain(voice, shares[voice], chords, stop, onward)
            else:
                breath = stop - lore.pulse if stop < end else stop
                texture.put(voice, walking.against(onsets, start, breath))
                texture.put(voice, [Note(None, breath, stop - breath)] * (breath < stop))
            if voice != episode.resting and not texture.is_taken(voice, end):
                texture.put(voice, [Note(None, end, lore.pulse)])
        for voice in sorted(episode.voices, key=lambda voice: (2, 0, 1).index(voice)):
            opening = Opening(lore, texture, voice, start, end + lore.pulse, self.random, only_new=True)
            opening.fill(2 * period if len(chords) > 3 else None, episode.step)

    def _sustain(
        self, voice: int, line: Line, chords: Sequence[Chord], stop: Fraction, onward: int | None
    ) -> None:
        """After a fragment, a voice goes `onward` by so many steps, as the theme does, and holds
        that note.
        """
        for chord in chords:
            own = [note for note in line if chord.start <= note.onset < chord.end]
            until = min(own[0].onset if own else chord.end, stop)
            leads_in = bool(own) or chord.end >= stop
            pulses = ceil((until - chord.start) / self.lore.pulse)
            cuts = [chord.start, *([until - self.lore.pulse] if pulses > 1 and not leads_in else []), until]
            notes = [Note(None, a, b - a) for a, b in pairwise(cuts) if a < b]
            self.texture.put(voice, notes)
            if notes and onward is not None and (last := [note for note in line if note.end == chord.start]):
                pitch = in_scale(pitch_of(last[0]).place + onward, chord.scale)
                self.texture.put(voice, [replace(notes[0], pitch=pitch)], HINT)
        self.texture.put(voice, line, MOTIVIC)

    def _fragments(self, episode: Laid, figure: Line) -> dict[int, list[Note]]:
        """The fragment on each chord, at the distance from its root that costs least."""
        chords, leaders = episode.chords, episode.leaders
        if leaders[(len(chords) - 1) % len(leaders)] == episode.resting:
            leaders = [*leaders[1:], leaders[0]]
        self.lore.plan(chords)
        choices = []
        for distance in range(7):
            shares: dict[int, list[Note]] = {voice: [] for voice in leaders}
            for number, chord in enumerate(chords):
                voice, root = leaders[number % len(leaders)], 4 * chords[number % 2].notes[0] % 7
                first = 28 + root + distance + episode.step * (number // 2)
                statement = [
                    replace(
                        n, pitch=in_scale(first + pitch_of(n).place - pitch_of(figure[0]).place, chord.scale)
                    )
                    for n in moved(figure, chord.start)
                ]
                if shares[voice] and len(leaders) != 2:
                    statement = in_octave(
                        statement, round((height(shares[voice][-len(figure) :]) - height(statement)) / 12)
                    )
                shares[voice] += statement
            shares = {v: self._in_register(v, line, episode) for v, line in shares.items() if line}
            report = self.lore.judge(self.lore.excerpt([shares.get(voice, []) for voice in range(3)]))
            choices.append((len(report.errors), report.cost, distance, shares))
        return min(choices)[-1]

    def _in_register(self, voice: int, line: list[Note], episode: Laid) -> list[Note]:
        """Near the middle of its range, and within a fifth of the notes on either side."""
        bar, (low, high) = self.lore.metre.length, self.lore.ranges[voice]
        before = self.texture.notes(voice, episode.chords[0].start - bar, line[0].onset)[-1:]
        after = self.texture.notes(voice, line[-1].end, episode.chords[-1].end + bar)[:1]

        def strain(own: Line) -> float:
            joins = [*((note, own[0]) for note in before), *((own[-1], note) for note in after)]
            leaps = sum(max(0, abs(pitch_of(a).midi - pitch_of(b).midi) - 7) for a, b in joins)
            outside = sum(not low.midi <= pitch_of(note).midi <= high.midi for note in own)
            return (height(own) - self.entries.middle(voice)) ** 2 / 16 + leaps / 2 + outside

        near = nearest_octave(line, self.entries.middle(voice))
        return min((in_octave(near, octave) for octave in (0, -1, 1)), key=strain)

    def _figure(self, fragment: str) -> tuple[Figure, str]:
        """And where it comes from. A slow subject lends a later figure, or its countersubject's."""
        subject = self._periods(self.entries.themes.subject)
        counter = [figure for each in self.entries.countersubjects[:1] for figure in self._periods(each.line)]
        heads = [figure for figure in subject if figure.interest >= _FEWEST_NOTES]
        pools = {"head": heads[:1], "tail": heads[1:][::-1], "countersubject": counter[1:]}
        pool = [f for f in pools[fragment] if f.interest >= _FEWEST_NOTES] or [*heads, *counter, *subject]
        figure = max(pool, key=lambda figure: figure.interest)
        if figure not in subject:
            return figure, "the countersubject"
        is_early = sum(len(each.notes) for each in subject[: subject.index(figure)]) < 2
        return figure, "the head" if is_early else "the tail"

    def _periods(self, line: Line) -> list[Figure]:
        period, figures = self.lore.metre.period, dict[int, Figure]()
        for note, after in zip_longest(line, line[1:]):
            number, onset = divmod(note.onset, period)
            notes = [
                *figures.get(number, ([], None))[0],
                Note(note.pitch, onset, min(note.duration, period - onset)),
            ]
            is_joined = after and after.onset == (number + 1) * period
            figures[number] = Figure(
                notes, pitch_of(after).place - pitch_of(note).place if is_joined else None
            )
        return list(figures.values())
