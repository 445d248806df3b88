"""`chant`: melodies for templates."""

import os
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
from discant.tasks.chant.sampling import kept_draws
from discant.templates.contour.compiling import Compiled, grounded
from discant.templates.contour.conflicts import clashes
from discant.templates.contour.discovery import SHORTEST_PATTERN, with_discovered
from discant.templates.contour.loading import TemplateSource, templates_in
from discant.templates.contour.notation import Contour
from discant.templates.contour.template import Suite, Template

if TYPE_CHECKING:
    from music21 import stream

METHODS = ("exact", "walk")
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
            raise InputError(f"unknown method {self.method!r}; choose {' or '.join(METHODS)}")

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
        return Appearance(bits=self.bits.tolist())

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
    """`exact`, `approximate` or `walk`."""
    conflict: Sequence[Conflict] = ()
    error: DiscantError | None = None


def chant(
    template: TemplateSource, *, progress: Progress | None = None, **options: Unpack[ChantOptions]
) -> Realisations:
    """Draw `sample` melodies that fit a template, and keep the `top` best.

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
    load_chant_model(given.model)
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
    random = np.random.default_rng(options.seed)
    compiled = _compiled(sources, options, clock)
    templates, is_walk = compiled.suite.templates, options.method == "walk"
    count = options.sample or max(options.top or 0, WALKS if is_walk else 5)
    if count * len(compiled.suite) > MOST_DRAWN_NOTES:
        raise InputError(
            f"{count:,} times {len(compiled.suite):,} notes is past the limit of {MOST_DRAWN_NOTES:,}"
        )
    engine = Walk(compiled.problem, clock) if is_walk else Elimination(compiled.problem, clock)
    if engine.impossible:
        conflict: Sequence[Conflict] = ()
        with suppress(OutOfTime):
            conflict = clashes(compiled)
        return [Realisations(template.name, "unsatisfiable", conflict=conflict) for template in templates]
    if isinstance(engine, Elimination) and not options.drift:
        pilot = engine.sample(_PILOT, np.random.default_rng(0))
        if levelled := compiled.levelled(pilot[:, compiled.variables]):
            engine = Elimination(levelled, clock, like=engine)
    values, costs, exact = kept_draws(partial(engine.sample, random=random), compiled, count, random, clock)
    costs |= {name: own + costs.get(name, 0) for name, own in engine.problem.table_costs(values).items()}
    method = "walk" if isinstance(engine, Walk) else "exact" if engine.exact and exact else "approximate"
    totals = sum(costs.values(), np.zeros(count, np.int64))
    best = np.argsort(totals, kind="stable")[: options.top or (5 if is_walk else None)]
    melodies = values[best][:, compiled.variables]
    breakdown = [{name: int(own[n]) / PER_BIT for name, own in costs.items() if own[n]} for n in best]
    return [
        Realisations(
            template.name,
            "feasible",
            _solutions(template, melodies[:, span], totals[best], breakdown, compiled.model),
            method,
        )
        for template, span in zip(templates, compiled.suite.spans, strict=True)
    ]


def _compiled(sources: Sequence[TemplateSource], options: _Options, clock: Clock) -> Compiled:
    model, patterns = load_chant_model(options.model), dict[str, Contour]()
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


def _solutions(
    template: Template, melodies: Ints, totals: Ints, costs: list[dict[str, float]], model: ChantModel | None
) -> list[Realisation]:
    starts = [sign.starts >= NEUME for sign in template.contour.signs]
    bits = model.information(melodies, starts) if model else np.full(melodies.shape, np.log2(len(ALPHABET)))
    rows = zip(melodies.astype(np.int8), totals.tolist(), costs, bits.astype(np.float32), strict=True)
    return [
        Realisation(template, indices, total / PER_BIT, own, information)
        for indices, total, own, information in rows
    ]
