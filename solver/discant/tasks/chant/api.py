"""`chant`: melodies for templates."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from contextlib import suppress
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path
from typing import TYPE_CHECKING, Literal, TypedDict, Unpack

import numpy as np
from numpy.typing import NDArray

from discant.clock import Clock, OutOfTime, Progress
from discant.display import ShownInNotebook
from discant.engines.elimination import Elimination
from discant.engines.problem import PER_BIT, Ints
from discant.engines.walk import Walk
from discant.errors import DiscantError, InputError, LimitReached
from discant.formats.engraving.appearance import Appearance
from discant.lazy import cached_property
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.chant import ALPHABET, chant_score
from discant.music.rule import Conflict
from discant.music.score import Score
from discant.music.underlay import NEUME
from discant.parallel import each_of
from discant.prolog.rule_files import RuleSource
from discant.prolog.worker import prolog
from discant.style.chant_model import ChantModel, ChantModelSource, load_chant_model
from discant.tasks.chant.consensus import FEWEST_DRAWS, consensus
from discant.tasks.chant.sampling import kept_draws
from discant.templates.contour.compiling import Compiled, grounded
from discant.templates.contour.conflicts import clashes
from discant.templates.contour.discovery import SHORTEST_PATTERN, with_discovered
from discant.templates.contour.loading import TemplateSource, templates_in
from discant.templates.contour.notation import Contour
from discant.templates.contour.statistics import Statistics, statistics_of
from discant.templates.contour.template import Suite, Template

if TYPE_CHECKING:
    from music21 import stream

METHODS = ("exact", "walk", "consensus")
WALKS = 1000
MOST_DRAWN_NOTES = 20_000_000
_PILOT = 64


class ChantOptions(TypedDict, total=False):
    sample: int | None
    top: int | None
    method: str
    model: ChantModelSource
    rules: RuleSource | None
    seed: int
    every_repeat: bool
    drift: bool
    discover: bool
    time_limit: float | None


@dataclass(frozen=True)
class _Options:
    sample: int | None = None
    top: int | None = None
    method: str = "exact"
    model: ChantModelSource = "offertories"
    rules: RuleSource | None = None
    seed: int = 0
    every_repeat: bool = False
    drift: bool = False
    discover: bool = False
    time_limit: float | None = None

    def __post_init__(self) -> None:
        check_numbers(sample=self.sample, top=self.top, seed=self.seed, time_limit=self.time_limit)
        if self.method not in METHODS:
            raise InputError(
                f"unknown method {self.method!r}; choose {', '.join(METHODS[:-1])} or {METHODS[-1]}"
            )

    @property
    def draws(self) -> int:
        if self.method == "consensus":
            return max(self.sample or 0, FEWEST_DRAWS)
        return self.sample or max(self.top or 0, WALKS if self.method == "walk" else 5)

    def loaded_model(self) -> ChantModel | None:
        return load_chant_model(self.model, with_restorer=self.method == "consensus")

    def clock(self, progress: Progress | None) -> Clock:
        return Clock(self.time_limit or TIME_LIMIT, progress)


@dataclass(frozen=True)
class Realisation:
    template: Template = field(repr=False)
    indices: NDArray[np.int8] = field(repr=False, compare=False)
    """Of its pitches in the alphabet."""
    cost: float
    """In bits. Exact samples are drawn in proportion to 2^-cost."""
    costs: dict[str, float]
    bits: NDArray[np.float32] = field(repr=False, compare=False)
    """The information content of each note. Its probability is 2^-bits."""
    chances: NDArray[np.float64] | None = field(default=None, repr=False, compare=False)
    """Of a consensus: for each note, the probability of each pitch, given the whole template."""

    @property
    def confidence(self) -> list[float]:
        """Of a consensus: the probability that each of its pitches is right. A sample has none."""
        if self.chances is None:
            return []
        return list(self.chances[np.arange(len(self.indices)), self.indices].round(4).tolist())

    @property
    def expected_right(self) -> float | None:
        """Of a consensus: the share of its pitches that are expected to be right."""
        return None if self.chances is None else round(float(np.mean(self.confidence)), 4)

    @property
    def bits_per_note(self) -> float:
        return round(float(self.bits.mean()), 4)

    @cached_property
    def score(self) -> Score:
        return chant_score(
            [ALPHABET[index] for index in self.indices], self.template.underlay, self.template.title
        )

    @property
    def appearance(self) -> Appearance:
        return Appearance(bits=self.bits.tolist(), confidence=self.confidence)

    def to_music21(self) -> "stream.Score":
        from music21 import converter, stream

        from discant.formats.chant.writers import to_chant_musicxml

        music = converter.parseData(to_chant_musicxml(self.score, Appearance()).decode(), format="musicxml")
        assert isinstance(music, stream.Score)
        return music


@dataclass(frozen=True)
class Realisations(ShownInNotebook):
    """What became of one template."""

    file: str
    status: Literal["feasible", "unsatisfiable", "unknown"]
    solutions: Sequence[Realisation] = ()
    """Best first."""
    method: str = ""
    """`exact`, `approximate`, `walk` or `consensus`."""
    conflict: Sequence[Conflict] = ()
    error: DiscantError | None = None
    approximate: bool = False
    """The samples are not exact, or the consensus is estimated from samples."""
    statistics: Statistics | None = None
    drawn_bits: Sequence[float] = field(default=(), repr=False)
    """The bits per note of every melody that was drawn, kept or not."""
    corpus_bits: float | None = None
    """The same of the chants that the model counted."""


def chant(
    template: TemplateSource, *, progress: Progress | None = None, **options: Unpack[ChantOptions]
) -> Realisations:
    """Draw `sample` melodies that fit a template, and keep the `top` best.

    The `method` `consensus` gives instead the one melody with the most pitches expected to be right.
    `every_repeat` counts a pattern's probability at each occurrence, `drift` leaves out the cost that keeps
    melodies from lying high, and `discover` adds the patterns that the contour itself shows.
    """
    given = _Options(**options)
    return _realised([template], given, given.clock(progress))[0]


def chant_all(
    *templates: TemplateSource,
    together: bool = False,
    processes: int = 1,
    progress: Progress | None = None,
    **options: Unpack[ChantOptions],
) -> Iterator[Realisations]:
    """Realise files and folders.

    `together`, they share patterns of one name, and their n-th solutions belong together.
    """
    given, sources = _Options(**options), template_files(templates)
    if together or len(sources) == 1:
        try:
            return iter(_realised(sources, given, given.clock(progress)))
        except LimitReached as error:
            return iter([Realisations(os.fspath(source), "unknown", error=error) for source in sources])
    given.loaded_model()
    whole = Clock(given.time_limit) if given.time_limit else None
    return each_of(partial(_alone, given, whole), sources, processes, progress, worth_a_process=1)


def template_files(templates: Sequence[TemplateSource]) -> list[TemplateSource]:
    """With each folder replaced by the templates in it."""
    return [each for source in templates for each in _expanded(source)]


def _expanded(source: TemplateSource) -> Sequence[TemplateSource]:
    if not os.path.isdir(source):  # noqa: PTH112 - Path raises on names that are too long
        return [source]
    with prolog() as worker:
        paths = templates_in(worker, Path(source))
    if not paths:
        raise InputError(f"{os.fspath(source)}: this folder holds no templates of chant (.pl)")
    return paths


def _alone(options: _Options, whole: Clock | None, source: TemplateSource) -> Realisations:
    """A time limit that is given is for all the templates, and the default one is for each."""
    try:
        return _realised([source], options, whole or options.clock(None))[0]
    except DiscantError as error:
        return Realisations(os.fspath(source), "unknown", error=error)


def _realised(sources: Sequence[TemplateSource], options: _Options, clock: Clock) -> list[Realisations]:
    clock.check("working through the templates")
    with clock.applied():
        return _drawn(sources, options, clock)


def _drawn(sources: Sequence[TemplateSource], options: _Options, clock: Clock) -> list[Realisations]:
    compiled = _compiled(sources, options, clock)
    count = options.draws
    if count * len(compiled.suite) > MOST_DRAWN_NOTES:
        raise InputError(
            f"{count:,} times {len(compiled.suite):,} notes is past the limit of {MOST_DRAWN_NOTES:,}"
        )
    engine = _engine(compiled, options, clock)
    if engine.impossible:
        conflict: Sequence[Conflict] = ()
        with suppress(OutOfTime):
            conflict = clashes(compiled)
        results = [
            Realisations(own.name, "unsatisfiable", conflict=conflict) for own in compiled.suite.templates
        ]
    elif isinstance(engine, Elimination) and options.method == "consensus":
        results = _agreed(engine, compiled, options, clock)
    else:
        results = _sampled(engine, compiled, options, clock)
    described = zip(results, statistics_of(compiled.suite), strict=True)
    usual = compiled.model.corpus_bits if compiled.model else None
    return [replace(result, statistics=statistics, corpus_bits=usual) for result, statistics in described]


def _engine(compiled: Compiled, options: _Options, clock: Clock) -> Walk | Elimination:
    if options.method == "walk":
        return Walk(compiled.problem, clock)
    if options.method == "consensus" and compiled.model and compiled.model.restorer:
        from discant.templates.contour.restoring import restoring

        return Elimination(restoring(compiled, compiled.model.restorer), clock)
    engine = Elimination(compiled.problem, clock)
    if not engine.impossible and not options.drift:
        pilot = engine.sample(_PILOT, np.random.default_rng(0))
        if levelled := compiled.levelled(pilot[:, compiled.variables]):
            return Elimination(levelled, clock, like=engine)
    return engine


def _sampled(
    engine: Walk | Elimination, compiled: Compiled, options: _Options, clock: Clock
) -> list[Realisations]:
    random, count = np.random.default_rng(options.seed), options.draws
    values, costs, exact = kept_draws(partial(engine.sample, random=random), compiled, count, random, clock)
    costs |= {name: own + costs.get(name, 0) for name, own in engine.problem.table_costs(values).items()}
    method = "walk" if isinstance(engine, Walk) else "exact" if engine.exact and exact else "approximate"
    totals = sum(costs.values(), np.zeros(count, np.int64))
    best = np.argsort(totals, kind="stable")[: options.top or (5 if method == "walk" else None)]
    breakdown = [{name: int(own[n]) / PER_BIT for name, own in costs.items() if own[n]} for n in best]
    results = []
    for template, span in zip(compiled.suite.templates, compiled.suite.spans, strict=True):
        melodies = values[:, compiled.variables[span.start : span.stop]]
        bits = _information(template, melodies, compiled.model)
        rows = zip(
            melodies[best].astype(np.int8),
            (totals[best] / PER_BIT).tolist(),
            breakdown,
            bits[best],
            strict=True,
        )
        solutions = [Realisation(template, *row) for row in rows]
        results.append(
            Realisations(
                template.name,
                "feasible",
                solutions,
                method,
                approximate=method == "approximate",
                drawn_bits=bits.mean(axis=1).tolist(),
            )
        )
    return results


def _agreed(engine: Elimination, compiled: Compiled, options: _Options, clock: Clock) -> list[Realisations]:
    """Its costs are those that a sample with its pitches has, but for the tessitura."""
    values, chances, exact = consensus(
        engine, compiled, options.draws, np.random.default_rng(options.seed), clock
    )
    charges = Counter({name: own.item() for name, own in compiled.problem.table_costs(values[None]).items()})
    tests = (test for rules in compiled.rules for test in rules.tests)
    for test, (_, charge, _) in zip(tests, compiled.judged(values[None]), strict=True):
        charges[test.name] += charge.item()
    costs = {name: charge / PER_BIT for name, charge in charges.items() if charge}
    results = []
    for template, span in zip(compiled.suite.templates, compiled.suite.spans, strict=True):
        variables = compiled.variables[span.start : span.stop]
        melody = values[variables]
        bits = _information(template, melody[None], compiled.model)[0]
        solution = Realisation(
            template, melody.astype(np.int8), charges.total() / PER_BIT, costs, bits, chances[variables]
        )
        results.append(
            Realisations(template.name, "feasible", [solution], "consensus", approximate=not exact)
        )
    return results


def _compiled(sources: Sequence[TemplateSource], options: _Options, clock: Clock) -> Compiled:
    model, patterns = options.loaded_model(), dict[str, Contour]()
    with prolog() as worker:
        templates, rules = zip(
            *(grounded(worker, source, options.rules, patterns, clock) for source in sources), strict=True
        )
    compiled = Compiled(Suite(templates), rules, model, once=not options.every_repeat)
    return (
        replace(compiled, suite=with_discovered(compiled, SHORTEST_PATTERN, "p")[0])
        if options.discover
        else compiled
    )


def _information(template: Template, melodies: Ints, model: ChantModel | None) -> NDArray[np.float32]:
    starts = [sign.starts >= NEUME for sign in template.contour.signs]
    bits = model.information(melodies, starts) if model else np.full(melodies.shape, np.log2(len(ALPHABET)))
    return bits.astype(np.float32)
