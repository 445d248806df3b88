"""Following a plan: first the entries, then what joins them, and last the repairs."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from math import ceil
from random import Random

from discant.checking.report import Report
from discant.music.keys import Key
from discant.music.score import Note
from discant.tasks.fugue.entries import THEMATIC, Entries, Impossible, conflict_of
from discant.tasks.fugue.episodes import Episodes, Laid
from discant.tasks.fugue.filling import Opening
from discant.tasks.fugue.lines import Line, height, nearest_octave
from discant.tasks.fugue.lore import VOICES, Lore
from discant.tasks.fugue.plan import TURNS, Entry, Episode, Plan, Section, Stretto
from discant.tasks.fugue.repairs import repair
from discant.tasks.fugue.rhythms import Complement
from discant.tasks.fugue.strettos import best_stretto
from discant.tasks.fugue.texture import Passage, Texture
from discant.tasks.fugue.themes import Themes

_ORDERS = ((0, 1, 2), (1, 0, 2), (2, 1, 0))
"""In which the voices enter, for each first one."""
_INNER = 1


class Builder:
    def __init__(self, lore: Lore, plan: Plan, themes: Themes, random: Random, start: Fraction) -> None:
        self.texture, self.remarks = Texture(), list[str]()
        self._lore, self._plan, self._random = lore, plan, random
        self.entries = Entries(lore, self.texture, themes, random)
        self._episodes = Episodes(lore, self.texture, self.entries, random)
        first = min(
            range(len(VOICES)), key=lambda v: abs(self.entries.middle(v) - height(themes.subject)) - (v == 1)
        )
        self._numbers = dict(zip((*VOICES, *TURNS), (*_ORDERS[0], *_ORDERS[first]), strict=True))
        self._last: Line = ()
        """The latest entry, unless an episode has followed it."""
        self._time = start
        self._laid: list[Laid] = []
        self._free: list[tuple[int, Fraction, Fraction]] = []

    def build(self) -> Report:
        lore, sections = self._lore, self._plan.sections
        for form, task in (("subject", "stated"), ("answer", "answered")):
            line = self.entries.themes.statement(form, lore.key, Fraction(0))[0]
            voice = self._numbers["first" if form == "subject" else "second"]
            alone = [
                nearest_octave(line, self.entries.middle(voice)) * (v == voice) for v in range(len(VOICES))
            ]
            if errors := lore.judge(lore.excerpt(alone)).errors:
                raise Impossible(task, conflict_of(lore, errors))
        for number, section in enumerate(sections):
            match section:
                case Entry(name, form, key, count):
                    self._entry(self._numbers[name], form, lore.related_key(key), count)
                case Stretto(leader, follower):
                    self._stretto(self._numbers[leader], self._numbers[follower])
                case Episode():
                    self._episode(section, sections[number + 1 :])
        self._cadence()
        for episode in self._laid:
            self._episodes.write(episode)
        for voice, start, end in self._free:
            Opening(lore, self.texture, voice, start, end, self._random, only_new=True).fill()
        return repair(lore, self.texture, self._random)

    def _entry(self, voice: int, form: str, key: Key, count: int) -> None:
        if self._last:
            self._time = self.entries.earliest(self._last, voice, form, key)
            first = self._time + self.entries.themes.subject[0].onset
            self._carry_on(
                [v for v in self.entries.entered if v != voice], first // self._lore.pulse * self._lore.pulse
            )
            for each in self._free:
                Opening(self._lore, self.texture, *each, self._random, only_new=True).fill()
        else:
            first = self._time + self.entries.themes.subject[0].onset
            self._carry_on_from(self._time, [v for v in self.entries.entered if v != voice], first)
        self._last = self.entries.enter(voice, form, key, self._time, count)

    def _carry_on(self, voices: Sequence[int], until: Fraction) -> None:
        """Free notes from the end of the latest entry, so that the music does not stop."""
        self._carry_on_from(self._last[-1].end, voices, until)

    def _carry_on_from(self, start: Fraction, voices: Sequence[int], until: Fraction) -> None:
        onsets: set[Fraction] = set()
        for number, voice in enumerate(voices if start < until else ()):
            notes = Complement(self._lore, "holding" if number else "running", self._random).against(
                onsets, start, until
            )
            onsets |= {note.onset for note in self.texture.put(voice, notes)}
            self._free.append((voice, start, until))

    def _after_entry(self) -> None:
        """Move on to the accent on or after its last note, or after the period that this fills."""
        if self._last:
            period = self._lore.metre.period
            self._time = max(ceil(self._last[-1].onset / period), self._last[-1].end // period) * period
            self._carry_on(self.entries.entered[::-1], self._time)
            self._last = ()

    def _episode(self, episode: Episode, later: Sequence[Section]) -> None:
        self._after_entry()
        lore, goal = self._lore, next((each for each in later if not isinstance(each, Episode)), None)
        key = lore.related_key(goal.key) if isinstance(goal, Entry) else lore.key
        resting = self._numbers[goal[0]] if goal and goal is later[0] else None
        count, period = episode.chords, lore.metre.period
        count += not later and bool((self._time + count * period) % lore.metre.length)
        leaders = [self._numbers[voice] for voice in episode.voices]
        self._laid.append(self._episodes.lay(self._time, count, episode.fragment, leaders, key, resting))
        self._time += count * period

    def _stretto(self, leader: int, follower: int) -> None:
        lore, entries, texture = self._lore, self.entries, self.texture
        follower = follower if follower != leader else (leader + 1) % len(VOICES)
        time = entries.earliest(self._last, leader, "subject", lore.key) if self._last else self._time
        line = nearest_octave(entries.themes.statement("subject", lore.key, time)[0], entries.middle(leader))
        if not (found := best_stretto(entries, leader, follower, line)):
            self.remarks.append("the subject allows no stretto, so a plain entry stands there")
            self._entry(follower, "subject", lore.key, 2)
            return
        second, form, key = found
        (third,) = set(range(len(VOICES))) - {leader, follower}
        texture.harmonise(lore.harmonised([line, second], lore.key))
        entries.state(leader, line, "subject", f"{lore.key}, in stretto")
        entries.state(follower, second, form, f"{key}, in stretto")
        texture.passages.append(Passage("stretto", None, line[0].onset, second[-1].end))
        start, end = min(time, self._last[-1].end) if self._last else time, second[-1].end
        onsets = {note.onset for note in (*line, *second)}
        for voice, part, since in ((third, "holding", start), (leader, "running", line[-1].end)):
            notes = Complement(lore, part, self._random).against(onsets, since, second[-1].onset)
            texture.put(voice, [*notes, Note(None, second[-1].onset, second[-1].duration)])
            self._free.append((voice, since, end))
        self._last = second

    def _cadence(self) -> None:
        """Four chords in two periods, and the last on a downbeat. The inner voice runs on into it."""
        lore, texture, voices = self._lore, self.texture, range(len(VOICES))
        bar, period = lore.metre.length, lore.metre.period
        if self._last:
            since = self._last[-1].end
            self._time = ceil((since + 2 * period) / bar) * bar - 2 * period
            self._carry_on_from(since, voices, self._time)
        pulses = period / lore.pulse
        split = (
            ceil(pulses / 2) * lore.pulse
            if pulses > 1
            else period * Fraction(lore.division - 1, lore.division)
        )
        times = [
            self._time + each for each in (0, split, period, period + split, 2 * period, 2 * period + bar)
        ]
        lines, formula = [], dict(self._random.choice(lore.facts["cadences"]))
        for name in VOICES:
            notes: list[Note] = []
            for (start, end), place in zip(pairwise(times), formula[name], strict=True):
                if place == "tie":
                    notes[-1] = replace(notes[-1], duration=end - notes[-1].onset)
                else:
                    notes.append(Note(lore.key.tonic.moved(*place), start, end - start))
            lines.append(notes)
        lines[0] = nearest_octave(lines[0], self.entries.middle(0) - 1)
        lines[1] = nearest_octave(lines[1], height(lines[0]) - 6)
        lines[2] = nearest_octave(lines[2], min(self.entries.middle(2), height(lines[1]) - 13))
        texture.harmonise(lore.harmonised(lines, lore.key))
        for voice, line in enumerate(lines):
            texture.put(voice, line, THEMATIC)
        onsets = {note.onset for line in lines for note in line}
        texture.clear(_INNER, times[0], times[2])
        texture.put(_INNER, Complement(lore, "running", self._random).against(onsets, times[0], times[2]))
        self._free.append((_INNER, times[0], times[2]))
        texture.passages.append(Passage("cadence", None, times[0], times[-1]))
        texture.length = times[-1]
