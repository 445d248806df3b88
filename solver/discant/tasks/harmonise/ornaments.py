"""Adding ornaments to a plain setting. Prolog says where there is room, and the rules may refuse them."""

from collections.abc import Iterable, Mapping, Sequence
from dataclasses import replace
from fractions import Fraction
from random import Random

from discant.checking.report import Finding, Report, check_loaded
from discant.clock import Clock
from discant.engines.mending import Fault, Judged, Mender
from discant.engines.problem import PER_BIT
from discant.music.score import Note, Score
from discant.prolog.requests.scores import Ornament
from discant.prolog.worker import Worker
from discant.solving.chords import CHORD_COST
from discant.solving.results import Solution, priced_by_check
from discant.solving.task import Blank

_HELD = "suspension"


def held_over_the_bass(frame: Score, solution: Score) -> Score:
    """Where only the figure changes, an added voice does not strike its note again."""
    struck = {note.onset for note in solution.voices[-1].notes}
    voices = []
    for given, voice in zip(frame.voices, solution.voices, strict=True):
        free, notes = {note.onset for note in given.notes if not note.pitch}, list[Note]()
        for note in voice.notes:
            is_same = notes and (notes[-1].pitch, notes[-1].end) == (note.pitch, note.onset)
            if is_same and note.onset not in struck and {note.onset, notes[-1].onset} <= free:
                notes[-1] = replace(notes[-1], duration=note.end - notes[-1].onset)
            else:
                notes.append(note)
        voices.append(replace(voice, notes=tuple(notes)))
    return replace(solution, voices=tuple(voices))


class Decorator:
    def __init__(
        self, worker: Worker, blank: Blank, chances: Mapping[str, float], seed: int, clock: Clock
    ) -> None:
        self._worker, self._blank, self._chances, self._clock = worker, blank, chances, clock
        self._random = Random(seed)
        self._free = {
            (n, note.onset)
            for n, voice in enumerate(blank.score.voices, 1)
            for note in voice.notes
            if not note.pitch
        }

    def decorated(self, solution: Solution) -> Solution:
        self._worker.load_score(solution.score, self._blank.setting)
        report = _Weeding(
            self._worker, self._blank, solution.score, self._drawn(solution.score), self._clock
        ).run()
        chords = round(solution.costs.get(CHORD_COST, 0) * PER_BIT)
        return priced_by_check(replace(solution, score=report.score), {CHORD_COST: chords}, report)

    def _drawn(self, score: Score) -> list[Ornament]:
        """A note is shortened for one ornament at most, and two notes have one between them at most."""
        notes, options = score.in_order(), self._worker.ornaments()
        shortened, followed, taken = set[int](), set[int](), []
        for kind, chance in self._chances.items():
            for option in (option for option in options if option.kind == kind):
                own = option.second if kind == _HELD else option.first
                altered = {own, option.first}
                is_free = all((notes[n][0], notes[n][1].onset) in self._free for n in altered)
                if (
                    is_free
                    and own not in shortened
                    and option.first not in followed
                    and self._random.random() < chance
                ):
                    shortened.add(own)
                    followed.add(option.first)
                    taken.append(option)
        return taken


class _Weeding(Mender[Report, Ornament]):
    """Takes out the ornaments that the rules find fault with."""

    def __init__(
        self, worker: Worker, blank: Blank, plain: Score, ornaments: Sequence[Ornament], clock: Clock
    ) -> None:
        super().__init__(clock, "adding ornaments")
        self._worker, self._blank, self._plain = worker, blank, plain
        self._notes, self._kept = plain.in_order(), list(ornaments)
        self._blamed: set[Ornament] = set()

    def attempt(self, is_mended: bool) -> Sequence[Judged[Report]]:
        if not is_mended:
            return []
        self._worker.load_score(score := self._score(), self._blank.setting)
        report = check_loaded(self._worker, score, self._blank.setting, self._blank.rules)
        self._blamed = {each for finding in report.findings for each in self._behind(finding)}
        return [Judged(len(self._blamed), -self.round, report)]

    def _behind(self, finding: Finding) -> list[Ornament]:
        """The last ornament that it touches. An error that touches none is laid to the nearest."""
        places = {(note.voice, note.onset) for note in finding.notes}
        touched = [each for each in self._kept if not places.isdisjoint(self._places(each))]
        if touched or finding.severity != "error" or finding.rule in self._blank.forgiven:
            return touched[-1:]
        time = max((note.onset for note in finding.notes), default=Fraction(0))
        return sorted(self._kept, key=lambda each: abs(self._notes[each.second][1].onset - time))[:1]

    def faults(self, latest: Sequence[Judged[Report]]) -> Iterable[Fault[Ornament]]:
        return [Fault(each, each) for each in self._blamed]

    def _places(self, ornament: Ornament) -> set[tuple[int, Fraction]]:
        """Of the notes that it brings in, or holds on."""
        voice, first = self._notes[ornament.first]
        if ornament.kind == _HELD:
            return {(voice, first.onset), (voice, first.end + ornament.length)}
        return {(voice, first.end - ornament.length)}

    def mend(self, blame: Ornament, times: int) -> bool:
        self._kept.remove(blame)
        return True

    def is_late(self) -> bool:
        return False

    def _score(self) -> Score:
        spans = [[note.onset, note.end] for _, note in self._notes]
        voices: list[list[Note]] = [[] for _ in self._plain.voices]
        for kind, first, second, length, pitch in self._kept:
            if kind == _HELD:
                spans[first][1] += length
                spans[second][0] += length
            else:
                spans[first][1] -= length
                voices[self._notes[first][0] - 1].append(Note(pitch, spans[first][1], length))
        for (voice, note), (onset, end) in zip(self._notes, spans, strict=True):
            voices[voice - 1].append(Note(note.pitch, onset, end - onset))
        lines = (tuple(sorted(notes, key=lambda note: note.onset)) for notes in voices)
        return replace(
            self._plain,
            voices=tuple(replace(v, notes=own) for v, own in zip(self._plain.voices, lines, strict=True)),
        )
