"""Following a plan: first the entries, then what joins them, and last the repairs."""

from collections.abc import Sequence
from fractions import Fraction
from math import ceil

from discant.checking.report import Report
from discant.music.keys import Key
from discant.music.score import Note
from discant.tasks.fugue.draft import Draft, Passage
from discant.tasks.fugue.entries import Entries, Impossible, conflict_of
from discant.tasks.fugue.episodes import Episodes, PlannedEpisode
from discant.tasks.fugue.filling import OpenPassage
from discant.tasks.fugue.lines import Line, height, in_key, nearest_octave
from discant.tasks.fugue.plan import TURNS, Entry, Episode, Plan, Section, Stretto
from discant.tasks.fugue.repairs import Repair
from discant.tasks.fugue.rhythms import FreeRhythm
from discant.tasks.fugue.rules import ALTO, BASS, SOPRANO, VOICES
from discant.tasks.fugue.statements import Statements
from discant.tasks.fugue.strettos import best_stretto


class Builder:
    def __init__(self, draft: Draft, plan: Plan, statements: Statements, start: Fraction) -> None:
        self.draft, self.rules, self.statements, self._plan = draft, draft.rules, statements, plan
        self.remarks: list[str] = []
        self._entries = Entries(draft, statements)
        self._episodes = Episodes(self._entries)
        distances = [abs(self.rules.middle(v) - height(statements.subject)) for v in (SOPRANO, ALTO, BASS)]
        *order, _ = min(self.rules.tables["entry_order"], key=lambda r: distances[VOICES.index(r[0])] - r[3])
        self._numbers = dict(zip((*VOICES, *TURNS), map(VOICES.index, (*VOICES, *order)), strict=True))
        self._last: Line = ()
        """The latest entry, unless an episode has followed it."""
        self._time = start
        self._planned: list[PlannedEpisode] = []
        self._free: list[tuple[int, Fraction, Fraction]] = []
        """The voice, start and end of each stretch that has been given a rhythm without pitches."""

    def build(self) -> Report:
        rules, sections = self.rules, self._plan.sections
        for form, turn, task in (("subject", "first", "stated"), ("answer", "second", "answered")):
            line = self.statements.of(form, rules.key, Fraction(0))[0]
            voice, alone = self._numbers[turn], [list[Note]() for _ in VOICES]
            alone[voice] = nearest_octave(line, rules.middle(voice))
            if errors := rules.judge_part(alone).errors:
                raise Impossible(task, conflict_of(rules, errors))
        for number, section in enumerate(sections):
            match section:
                case Entry(name, form, key, count):
                    self._entry(self._numbers[name], form, rules.related_key(key), count)
                case Stretto(leader, follower):
                    self._stretto(self._numbers[leader], self._numbers[follower])
                case Episode():
                    self._episode(section, sections[number + 1 :])
        self._cadence()
        self._episodes.write(self._planned)
        self._fill_free_notes()
        if (report := Repair(self.draft).run()).errors:
            raise Impossible("worked out", conflict_of(rules, report.errors))
        return report

    def _fill_free_notes(self) -> None:
        for voice, start, end in self._free:
            OpenPassage(self.draft, voice, start, end, only_new=True).fill()

    def _entry(self, voice: int, form: str, key: Key, count: int) -> None:
        others, upbeat = [v for v in self._entries.entered if v != voice], self.statements.subject[0].onset
        if self._last:
            self._time, pulse = self._entries.earliest(self._last, voice, form, key), self.rules.pulse
            self._carry_on(others, self._last[-1].end, (self._time + upbeat) // pulse * pulse)
            self._fill_free_notes()
        else:
            self._carry_on(others, self._time, self._time + upbeat)
        self._last = self._entries.enter(voice, form, key, self._time, count)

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
            self._carry_on(self._entries.entered[::-1], self._last[-1].end, self._time)
            self._last = ()

    def _episode(self, episode: Episode, later: Sequence[Section]) -> None:
        self._after_entry()
        rules, goal = self.rules, next((each for each in later if not isinstance(each, Episode)), None)
        key = rules.related_key(goal.key) if isinstance(goal, Entry) else rules.key
        resting = self._numbers[goal[0]] if goal and goal is later[0] else None
        count, period = episode.chords, rules.metre.period
        if not later and (self._time + count * period) % rules.metre.length:
            count += 1  # so that the cadence starts on a downbeat
        leaders = [self._numbers[voice] for voice in episode.voices]
        voices = sorted({*self._entries.entered, *leaders})
        chords, step = self._episodes.plan_chords(self._time, count, key)
        self._planned.append(PlannedEpisode(chords, step, key, episode.fragment, leaders, voices, resting))
        self._time += count * period

    def _stretto(self, leader: int, follower: int) -> None:
        rules, entries, draft = self.rules, self._entries, self.draft
        follower = follower if follower != leader else (leader + 1) % len(VOICES)
        time = entries.earliest(self._last, leader, "subject", rules.key) if self._last else self._time
        line = nearest_octave(self.statements.of("subject", rules.key, time)[0], self.rules.middle(leader))
        if not (found := best_stretto(self.statements, leader, follower, line)):
            self.remarks.append("the subject allows no stretto, so a plain entry stands there")
            self._entry(follower, "subject", rules.key, 2)
            return
        second, form, key = found
        (third,) = set(range(len(VOICES))) - {leader, follower}
        draft.harmonise([line, second], rules.key)
        entries.state(leader, line, "subject", f"{rules.key}, in stretto")
        entries.state(follower, second, form, f"{key}, in stretto")
        draft.passages.append(Passage("stretto", None, line[0].onset, second[-1].end))
        start, end = min(time, self._last[-1].end) if self._last else time, second[-1].end
        onsets = {note.onset for note in (*line, *second)}
        for voice, part, since in ((third, "holding", start), (leader, "running", line[-1].end)):
            notes = FreeRhythm(draft, part).against(onsets, since, second[-1].onset)
            draft.put(voice, [*notes, Note(None, second[-1].onset, second[-1].duration)])
            self._free.append((voice, since, end))
        self._last = second

    def _cadence(self) -> None:
        """Four chords in two periods, and the last on a downbeat. One voice runs on into it."""
        rules, draft = self.rules, self.draft
        bar, period = rules.metre.length, rules.metre.period
        if self._last:
            since = self._last[-1].end
            self._time = ceil((since + 2 * period) / bar) * bar - 2 * period
            self._carry_on(range(len(VOICES)), since, self._time)
        if period > rules.pulse:
            split = ceil(period / rules.pulse / 2) * rules.pulse
        else:
            split = period - period / rules.division
        times = [self._time + t for t in (0, split, period, period + split, 2 * period, 2 * period + bar)]
        formula = draft.random.choice(rules.tables["cadence_formula"])
        lines = [_cadence_line(degrees, times, rules.key) for degrees in formula]
        top, upper_gap, lower_gap = rules["cadence_spacing"]
        lines[SOPRANO] = nearest_octave(lines[SOPRANO], rules.middle(SOPRANO) - top)
        lines[ALTO] = nearest_octave(lines[ALTO], height(lines[SOPRANO]) - upper_gap)
        lines[BASS] = nearest_octave(lines[BASS], min(rules.middle(BASS), height(lines[ALTO]) - lower_gap))
        draft.harmonise(lines, rules.key)
        for voice, line in enumerate(lines):
            draft.put(voice, line, rules["countersubject_firmness"])
        if rules["cadence_free_voice"] in VOICES:
            voice = VOICES.index(rules["cadence_free_voice"])
            onsets = {note.onset for line in lines for note in line}
            draft.clear(voice, times[0], times[2])
            draft.put(voice, FreeRhythm(draft, "running").against(onsets, times[0], times[2]))
            self._free.append((voice, times[0], times[2]))
        draft.passages.append(Passage("cadence", None, times[0], times[-1]))
        draft.length = times[-1]


def _cadence_line(degrees: Sequence[int | str], times: Sequence[Fraction], key: Key) -> list[Note]:
    altered = {"leading_note": key.tonic.moved(-1, -1), "major_third": key.tonic.moved(2, 4)}
    notes, end = list[Note](), times[-1]
    for degree, start in zip(reversed(degrees), reversed(times[:-1]), strict=True):
        if degree != "tie":
            pitch = altered[degree] if isinstance(degree, str) else in_key(key.tonic.place + degree - 1, key)
            notes.insert(0, Note(pitch, start, end - start))
            end = start
    return notes
