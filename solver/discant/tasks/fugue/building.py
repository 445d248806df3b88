"""Following a plan: first the entries, then what joins them, and last the repairs."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from discant.checking.report import Report
from discant.music.keys import Key
from discant.music.score import Note
from discant.tasks.fugue.cadences import Stretch, write_cadence
from discant.tasks.fugue.draft import Draft, Passage
from discant.tasks.fugue.entries import Entries, Impossible, conflict_of
from discant.tasks.fugue.episodes import Episodes, PlannedEpisode
from discant.tasks.fugue.filling import OpenPassage
from discant.tasks.fugue.lines import Line, height, nearest_octave
from discant.tasks.fugue.plan import TURNS, Entry, Episode, InnerCadence, Plan, Section, Stretto
from discant.tasks.fugue.repairs import Repair
from discant.tasks.fugue.rhythms import FreeRhythm
from discant.tasks.fugue.statements import Statements
from discant.tasks.fugue.strettos import best_stretto


class Builder:
    def __init__(self, draft: Draft, plan: Plan, statements: Statements, start: Fraction) -> None:
        self.draft, self.rules, self.statements, self._plan = draft, draft.rules, statements, plan
        self.remarks: list[str] = []
        self._entries = Entries(draft, statements)
        self._episodes = Episodes(self._entries)
        names, order = plan.voices, self.rules.entry_order(height(statements.subject))
        self._numbers = dict(zip((*names, *TURNS), map(names.index, (*names, *order)), strict=False))
        self._voices = range(len(names))
        self._sounding: Sequence[int] = ()
        """The voices of the latest section, unless a rest has followed it."""
        self._last: Line = ()
        """The latest entry, unless an episode has followed it."""
        self._time = start
        self._planned: list[PlannedEpisode] = []
        self._free: list[Stretch] = []

    def build(self) -> Report:
        rules, sections = self.rules, self._plan.sections
        for form, turn, task in (("subject", "first", "stated"), ("answer", "second", "answered")):
            line = self.statements.of(form, rules.key, Fraction(0))[0]
            voice, alone = self._numbers[turn], [list[Note]() for _ in self._voices]
            alone[voice] = nearest_octave(line, rules.middle(voice))
            if errors := rules.judge_part(alone).errors:
                raise Impossible(task, conflict_of(rules, errors))
        for number, section in enumerate(sections):
            later = sections[number + 1 :]
            match section:
                case Entry(name, form, key, count):
                    self._entry(self._numbers[name], form, rules.related_key(key), count, later)
                case Stretto(leader, follower):
                    self._stretto(self._numbers[leader], self._numbers[follower], later)
                case Episode():
                    self._episode(section, later)
                case InnerCadence(key):
                    self._inner_cadence(rules.related_key(key), later)
        self._last_cadence()
        self._episodes.write(self._planned)
        self._fill_free_notes()
        if (report := Repair(self.draft).run()).errors:
            raise Impossible("worked out", conflict_of(rules, report.errors))
        return report

    def _fill_free_notes(self) -> None:
        for voice, start, end in self._free:
            OpenPassage(self.draft, voice, start, end, only_new=True).fill()

    def _entering(self, later: Sequence[Section]) -> int | None:
        """The voice that opens the next section with the subject."""
        match later:
            case [Entry(voice, _, _, _) | Stretto(voice, _), *_]:
                return self._numbers[voice]
        return None

    def _entry(self, voice: int, form: str, key: Key, count: int, later: Sequence[Section]) -> None:
        """If not all voices go with it, the one that enters next is the first to rest."""
        latest = [v for v in reversed(self._entries.entered) if v != voice]
        chosen = sorted(latest, key=lambda v: v == self._entering(later))[:count]
        others, upbeat = [v for v in latest if v in chosen], self.statements.upbeat(form)
        if self._last:
            self._time, pulse = self._entries.earliest(self._last, voice, form, key), self.rules.pulse
            going_on = [v for v in self._entries.entered if v in self._sounding and v != voice]
            self._carry_on(going_on, self._last[-1].end, (self._time + upbeat) // pulse * pulse)
            self._fill_free_notes()
        elif self._sounding:
            self._carry_on(others[::-1], self._time, self._time + upbeat)
        self._last = self._entries.enter(voice, form, key, self._time, others)
        self._sounding = [voice, *others]

    def _carry_on(self, voices: Sequence[int], start: Fraction, until: Fraction) -> None:
        """Free notes, so that the music does not stop."""
        onsets: set[Fraction] = set()
        for number, voice in enumerate(voices if start < until else ()):
            notes = FreeRhythm(self.draft, "holding" if number else "running").against(onsets, start, until)
            onsets |= {note.onset for note in self.draft.put(voice, notes)}
            self._free.append((voice, start, until))

    def _after_entry(self) -> None:
        """Move on to the accent on or after its last note, or after the period that this fills."""
        if self._last:
            period = self.rules.metre.period
            self._time = max(ceil(self._last[-1].onset / period), self._last[-1].end // period) * period
            self._carry_on(self._sounding, self._last[-1].end, self._time)
            self._last = ()

    def _episode(self, episode: Episode, later: Sequence[Section]) -> None:
        self._after_entry()
        rules, time, count = self.rules, self._time, episode.chords
        goal = next((each for each in later if not isinstance(each, Episode) or each.has_pedal), None)
        key = rules.related_key(goal.key) if isinstance(goal, Entry | InnerCadence) else rules.key
        is_closing = not later or isinstance(later[0], InnerCadence)
        if is_closing and (time + count * rules.metre.period) % rules.metre.length:
            count += 1  # so that the cadence starts on a downbeat
        resting, leaders = self._entering(later), [self._numbers[voice] for voice in episode.voices]
        needed = {*leaders, rules.bass} if episode.has_pedal else {*leaders}
        others = sorted({*self._entries.entered} - needed, key=lambda voice: (voice == resting, -voice))
        voices = sorted([*needed, *others[: episode.companions]])
        if episode.has_pedal:
            chords, step = self._episodes.plan_pedal(time, count), 0
        else:
            chords, step = self._episodes.plan_chords(time, count, key)
        leaving = [voice for voice in self._sounding if voice not in voices]
        self._planned.append(
            PlannedEpisode(
                chords, step, key, episode.fragment, leaders, voices, resting, leaving, episode.has_pedal
            )
        )
        self._time, self._sounding = chords[-1].end, voices

    def _stretto(self, leader: int, follower: int, later: Sequence[Section]) -> None:
        rules, entries, draft = self.rules, self._entries, self.draft
        follower = follower if follower != leader else (leader + 1) % len(self._voices)
        time = entries.earliest(self._last, leader, "subject", rules.key) if self._last else self._time
        line = nearest_octave(self.statements.of("subject", rules.key, time)[0], self.rules.middle(leader))
        if not (found := best_stretto(self.statements, leader, follower, line)):
            self.remarks.append("the subject allows no stretto, so a plain entry stands there")
            self._entry(leader, "subject", rules.key, len(self._voices), later)
            return
        second, form, key = found
        draft.harmonise([line, second], rules.key)
        entries.state(leader, line, "subject", f"{rules.key}, in stretto")
        entries.state(follower, second, form, f"{key}, in stretto")
        draft.passages.append(Passage("stretto", None, line[0].onset, second[-1].end))
        start, end = min(time, self._last[-1].end) if self._last else time, second[-1].end
        start = start if self._sounding else second[0].onset // rules.pulse * rules.pulse
        others = [v for v in reversed(self._voices) if v not in (leader, follower, self._entering(later))]
        for voice, part, since in (
            *((v, "holding", start) for v in others),
            (leader, "running", line[-1].end),
        ):
            notes = FreeRhythm(draft, part).against(draft.onsets(since, end), since, second[-1].onset)
            draft.put(voice, [*notes, Note(None, second[-1].onset, second[-1].duration)])
            self._free.append((voice, since, end))
        self._last, self._sounding = second, [follower, leader, *others]

    def _before_cadence(self) -> Fraction:
        """Move on to where a cadence can start, and return the time of its last chord."""
        bar, period = self.rules.metre.length, self.rules.metre.period
        since = self._last[-1].end if self._last else self._time
        arrival = ceil((since + 2 * period) / bar) * bar
        self._time, self._last = arrival - 2 * period, ()
        self._carry_on(self._voices, since, self._time)
        return arrival

    def _inner_cadence(self, key: Key, later: Sequence[Section]) -> None:
        """Its last chord lasts until the next entry, which starts in the same period after a long upbeat."""
        rules, arrival = self.rules, self._before_cadence()
        entering = self._entering(later)
        form = later[0].form if later and isinstance(later[0], Entry) else "subject"
        upbeat = Fraction(0) if entering is None else self.statements.upbeat(form)
        onward = arrival if upbeat > rules.pulse else arrival + rules.metre.period
        end = onward + upbeat
        self._free += write_cadence(self.draft, "inner_cadence_formula", key, self._time, end)
        if entering is not None:
            breath = rules.pulse / rules.division * rules["cadence_breath"]
            released = max(arrival + rules.pulse, (end - breath) // rules.pulse * rules.pulse)
            self.draft.clear(entering, released if breath and released < end else end - breath, end)
        self.draft.passages.append(Passage("cadence", None, self._time, end, f"in {key}"))
        self._time, self._sounding = onward, ()

    def _last_cadence(self) -> None:
        draft, end = self.draft, self._before_cadence() + self.rules.metre.length
        self._free += write_cadence(draft, "cadence_formula", self.rules.key, self._time, end)
        draft.passages.append(Passage("cadence", None, self._time, end))
        draft.length = end
