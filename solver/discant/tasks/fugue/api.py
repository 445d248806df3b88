"""`fugue`: a fugue in two, three or four voices, on a given or an evolved subject."""

import os
from collections.abc import Sequence
from dataclasses import dataclass, replace
from fractions import Fraction
from itertools import pairwise
from random import Random
from statistics import median

from discant.checking.judging import hold
from discant.checking.presenting import for_readers
from discant.checking.report import Report
from discant.clock import Clock, Progress
from discant.display import ShownInNotebook
from discant.errors import InputError
from discant.formats.wording import bar_list, plural
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.keys import Key
from discant.music.rule import Conflict
from discant.music.score import COMMON_TIME, Metre, Note, Score, Voice
from discant.prolog.facts import find_template, read_facts
from discant.prolog.rule_files import RuleSource, load_rules, name_of_rules
from discant.prolog.worker import prolog
from discant.setting.sources import ScoreSource, name_of
from discant.solving.results import Status
from discant.tasks.fugue.breeding import Breeder, Fitness
from discant.tasks.fugue.building import Builder
from discant.tasks.fugue.draft import Draft, Passage
from discant.tasks.fugue.entries import Impossible
from discant.tasks.fugue.lines import moved
from discant.tasks.fugue.plan import USAGES, Plan, plan_from
from discant.tasks.fugue.rules import FugueRules
from discant.tasks.fugue.statements import ANSWERS, Statements
from discant.tasks.fugue.subjects import given_subject, named_key

POPULATION, GENERATIONS = 10, 100
MOST_EVALUATIONS = 1_000_000
MOST_PULSES = 48
SLOWEST, FASTEST = 10, 400
PLANS = {2: "two_voices", 3: "three_voices", 4: "four_voices"}


@dataclass(frozen=True)
class Fugue(ShownInNotebook):
    score: Score
    report: Report
    """Its warnings and gains."""
    subject: Sequence[Note]
    answer: Sequence[Note]
    """As they first stand in the score; so do the countersubjects."""
    countersubjects: Sequence[Sequence[Note]]
    passages: Sequence[Passage]

    @property
    def cost(self) -> float:
        return self.report.cost

    def place(self, passage: Passage) -> str:
        return bar_list(range(self.score.bar_at(passage.start), self.score.bar_before(passage.end) + 1))


@dataclass(frozen=True)
class Fugues:
    status: Status
    solutions: Sequence[Fugue]
    key: Key
    summary: str
    remarks: Sequence[str]
    fitness: Sequence[Fitness] = ()
    """Of an evolved subject, by generation."""
    conflict: Sequence[Conflict] = ()
    obstacle: str = ""
    """What could not be done, when there is a conflict."""


def fugue(
    subject: "ScoreSource | None" = None,
    *,
    voices: int | None = None,
    template: str | os.PathLike[str] | None = None,
    tempo: float | None = None,
    key: str | None = None,
    meter: str | None = None,
    answer: str = "auto",
    rules: RuleSource = "fugue",
    subject_rules: RuleSource = "fugue_subject",
    population: int = POPULATION,
    generations: int = GENERATIONS,
    seed: int = 0,
    time_limit: float | None = None,
    progress: Progress | None = None,
) -> Fugues:
    """Write a fugue after the plan of a `template`. Without a subject, one is bred under `subject_rules`.

    There are three `voices`, unless the plan has another number. The `tempo` is in quarters a minute.
    """
    check_numbers(seed=seed, time_limit=time_limit)
    if voices is not None and voices not in PLANS:
        raise InputError(f"a fugue has 2, 3 or 4 voices, not {voices!r}")
    if tempo is not None and not SLOWEST <= tempo <= FASTEST:
        raise InputError(f"the tempo must be {SLOWEST} to {FASTEST} quarters a minute, not {tempo:g}")
    if answer not in ANSWERS:
        raise InputError(f"unknown answer {answer!r}; there are {', '.join(ANSWERS)}")
    if population < 2 or generations < 0 or population * (generations + 1) > MOST_EVALUATIONS:
        raise InputError(
            f"a population has 2 or more, and with its generations at most {MOST_EVALUATIONS:,} in all"
        )
    clock, random = Clock(time_limit or TIME_LIMIT, progress), Random(seed)
    metre = Metre.parse(meter) if meter else None
    path = find_template(PLANS[voices or 3] if template is None else template, "fugues")
    with prolog() as worker, clock.applied():
        facts, rule_set = read_facts(worker, path, USAGES, rules)
        known = FugueRules(worker, rule_set, Key.parse("C"), COMMON_TIME, clock).tables
        keys = [row[0] for row in known["related_key"]]
        plan = plan_from(facts, os.fspath(path), keys, dict(known["midi_program"]), voices)
        curve: Sequence[Fitness] = ()
        if subject is None:
            tonic, mode, remarks = named_key(key)
            home, fitness = Key.parse(tonic or "C", mode or "major"), load_rules(worker, subject_rules)
            breeder = Breeder(FugueRules(worker, fitness, home, metre := metre or COMMON_TIME, clock))
            line, curve = breeder.evolved(population, generations, random)
            _, rule_set = read_facts(worker, path, USAGES, rules)
        else:
            line, home, metre, remarks = given_subject(subject, metre, key)
        hold(worker, rule_set)
        fugue_rules = FugueRules(worker, rule_set, home, metre, clock, plan.voices)
        if line[-1].end - line[0].onset > MOST_PULSES * fugue_rules.pulse:
            raise InputError(
                f"{name_of(subject or '')}: a subject lasts at most {MOST_PULSES} beats; give no more"
            )
        time = line[0].onset // metre.period * metre.period
        statements = Statements(fugue_rules, moved(line, -time), answer)
        builder = Builder(Draft(fugue_rules, random), plan, statements, time % metre.length)
        summary = f"{home}, {metre}; the answer is {statements.answer_name}; rules: {name_of_rules(rules)}"
        try:
            report = builder.build()
        except Impossible as failure:
            obstacle = f"the subject cannot be {failure.task}"
            return Fugues("unsatisfiable", [], home, summary, remarks, curve, failure.conflict, obstacle)
        finally:
            if worker.alive:
                worker.know_chords([])
        found = _finished(builder, plan, for_readers(report), tempo)
    summary = f"{plural(found.score.bars, 'bar')} in {summary}"
    return Fugues("feasible", [found], home, summary, [*remarks, *builder.remarks], curve)


def _finished(builder: Builder, plan: Plan, report: Report, tempo: float | None) -> Fugue:
    draft, rules = builder.draft, builder.rules
    notes_a_minute, slowest, fastest = rules["fugue_tempo"]
    voices = []
    for name, voice in zip(plan.voices, report.score.voices, strict=True):
        instrument, program = plan.instruments.get(name, ("", None))
        voices.append(Voice(voice.notes, name=(instrument or name).capitalize(), program=program))
    onsets = sorted({note.onset for voice in voices for note in voice.notes})
    pace = median(later - earlier for earlier, later in pairwise(onsets))
    score = replace(
        report.score,
        voices=tuple(voices),
        title=plan.title or "Fugue",
        key=str(rules.key),
        sharps=rules.key.sharps,
        fermatas=(voices[0].notes[-1].onset,),
        tempo=round(tempo) if tempo else max(slowest, min(fastest, round(notes_a_minute * pace))),
    )

    def first(kind: str) -> list[Note]:
        for own in draft.passages:
            if own.kind == kind and own.voice:
                return [note for note in voices[own.voice - 1].notes if own.start <= note.onset < own.end]
        return []

    subject = first("subject") or builder.statements.of("subject", rules.key, Fraction(0))[0]
    answer = first("answer") or builder.statements.of("answer", rules.key, Fraction(0))[0]
    counters = [line for number in (1, 2) if (line := first(f"countersubject {number}"))]
    return Fugue(score, report, subject, answer, counters, sorted(draft.passages, key=lambda p: p.start))
