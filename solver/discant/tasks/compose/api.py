"""`compose`: a whole texture from a corpus, in the form of a piece or a template."""

import os
from collections import Counter
from collections.abc import Sequence
from dataclasses import dataclass, field
from fractions import Fraction
from functools import partial
from pathlib import Path
from typing import NamedTuple

import numpy as np

from discant.checking.blaming import Blaming
from discant.checking.judging import declared_ranges, hold, judge_in_key
from discant.checking.presenting import for_readers
from discant.checking.report import Report, bars_by_rule
from discant.clock import Clock, Progress
from discant.display import ShownInNotebook
from discant.errors import InputError, LimitReached, RuleError
from discant.formats.wording import bar_list, plural
from discant.lazy import cached_property
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.keys import Key
from discant.music.score import Metre, Score
from discant.prolog.facts import TEMPLATES, facts_alone, find_template, read_facts
from discant.prolog.rule_files import RuleSource, load_rules, name_of_rules
from discant.prolog.worker import Worker, prolog
from discant.repetition.likeness import Likeness
from discant.setting.corpora import CorpusSource
from discant.setting.sources import ScoreSource, name_of, only_one, read_scores
from discant.solving.results import Status
from discant.tasks.compose.chain import Model
from discant.tasks.compose.corpus import Corpus
from discant.tasks.compose.corpus_loading import load_corpus
from discant.tasks.compose.draft import Draft, NoBridge
from discant.tasks.compose.layout import Layout
from discant.tasks.compose.originality import originality_of
from discant.tasks.compose.penalties import Penalties
from discant.tasks.compose.preferences import Preferences
from discant.tasks.compose.realising import Transition, Transitions
from discant.tasks.compose.revision import Revision
from discant.tasks.compose.slices import metre_code, pitch_of, slices_of
from discant.templates.form.extraction import opening_of, piece_form, played_piece
from discant.templates.form.form import Form
from discant.templates.form.notation import USAGES, form_from, settings_from

FEWEST_PIECES = 3
_PLENTY = 20
"""With fewer pieces in a metre, those of like metres are added."""
MOST_SAMPLES = 100
STATES = ("pitches", "spacing")


class State(NamedTuple):
    """A slice of a composition, and where it comes from."""

    onset: float
    source: str
    seen: bool
    """Whether the corpus goes to it from the state before. If not, only similar states do."""


@dataclass(frozen=True)
class Composition(ShownInNotebook):
    report: Report
    """Its warnings and gains."""
    cost: float
    """In bits: the information in its transitions, and the rules' costs."""
    states: Sequence[State]
    _model: Model = field(repr=False, compare=False)

    @property
    def score(self) -> Score:
        return self.report.score

    @property
    def joins(self) -> str:
        pieces = plural(len({state.source for state in self.states}), "piece")
        new = sorted({self.score.bar_at(Fraction(state.onset)) for state in self.states if not state.seen})
        joins = "every chord change is in the corpus"
        if new:
            joins = f"not every chord change in {bar_list(new)} is in the corpus"
        return f"{len(self.states)} chords from {pieces}; {joins}"

    @cached_property
    def originality(self) -> dict[int, list[Likeness]]:
        """For windows of 1, 2 and 4 bars, from each bar on."""
        return originality_of(self.score, self._model)


@dataclass(frozen=True)
class Compositions:
    solutions: Sequence[Composition]
    """The cheapest first."""
    form: Form
    summary: str
    remarks: Sequence[str]
    _model: Model = field(repr=False)
    _like: Score | None = field(repr=False)
    status: Status = "feasible"

    @property
    def key(self) -> Key:
        return self._model.key

    @cached_property
    def template_originality(self) -> dict[int, list[Likeness]]:
        """Of the piece that gave the form, if one did."""
        return originality_of(self._like, self._model) if self._like else {}


def compose(
    *,
    corpus: CorpusSource = "chorales",
    like: "ScoreSource | None" = None,
    template: str | os.PathLike[str] | None = None,
    bars: int | None = None,
    key: str | None = None,
    meter: str | None = None,
    rules: RuleSource | None = None,
    states: str = "pitches",
    sample: int = 1,
    seed: int = 0,
    time_limit: float | None = None,
    processes: int = 1,
    progress: Progress | None = None,
) -> Compositions:
    """Write `sample` pieces in the style of a corpus.

    The form is that of the first `bars` of the piece that they are to be `like`, or a `template`. With both,
    the piece is only left out of the model. Raises LimitReached if no piece is found.
    """
    check_numbers(seed=seed, time_limit=time_limit)
    if states not in STATES or not 1 <= sample <= MOST_SAMPLES:
        raise InputError(f"states are {' or '.join(STATES)}, and a sample has 1 to {MOST_SAMPLES} pieces")
    if bars is not None and (like is None or template is not None):
        raise InputError("bars says how much of a piece gives the form; a template has its own bars(N)")
    metre, path = Metre.parse(meter) if meter else None, template and find_template(template, "forms")
    if key and key.lower() not in ("major", "minor"):
        Key.parse(key)
    whole = form = None
    clock = Clock(time_limit, progress)
    _try_before_the_corpus(Path(path) if path else None, rules, metre)
    if like is not None:
        whole = played_piece(only_one(read_scores(like, whole=True, cached=True), like), name_of(like), metre)
        form = None if path else piece_form(whole, name_of(like), bars)
    with clock.applied():
        pieces = load_corpus(corpus, processes, progress)
    if not time_limit:  # the default limit leaves out the first reading of a corpus
        clock = Clock(TIME_LIMIT, progress)
    rules = rules or ("hymn" if pieces.is_choral else "mazurka" if pieces.staves == 2 else "tonal")
    with prolog() as worker, clock.applied():
        if form:
            rule_set = load_rules(worker, rules)
        else:
            usual = metre or pieces.pieces_by_metre().most_common(1)[0][0]
            path = path or _usual_form(worker, rules, pieces, usual)
            facts, rule_set = read_facts(worker, Path(path), USAGES, rules)
            form = form_from(facts, os.fspath(path), usual, overriding=bool(metre))
        hold(worker, rule_set)
        left_out = pieces.versions_of(slices_of(whole)) if whole else []
        if pieces.pieces_by_metre()[form.metre] < _PLENTY:
            pieces = pieces.rewritten_in(form.metre)
        home = _key(key, form, pieces)
        ranges = declared_ranges(rule_set, pieces.staves)
        preferences = Preferences(worker, rule_set, pieces, home, form.metre)
        model = Model(pieces, home, form.metre, preferences, left_out, ranges, states == "spacing")
        used = _require_enough(model, os.fspath(corpus))
        layout = Layout(form, model)
        judge, blaming = partial(judge_in_key, worker, rule_set, home), Blaming(worker)
        penalties, transitions = Penalties(), Transitions(layout)
        solutions = []
        for random in np.random.default_rng(seed).spawn(sample):
            try:
                best = Revision(Draft(layout, penalties, random, clock), transitions, judge, blaming).run()
            except NoBridge as gap:
                raise LimitReached(
                    f"no path through the corpus leads from {form.words(gap.start)} to "
                    f"{form.words(gap.end)}, even by similar chords; put the spans and phrase ends there "
                    "on beats, transpose less, widen the ranges, or try another seed or a larger corpus"
                ) from None
            _require_no_error(best.report)
            steps = [Transition(form.frame.barlines[0], 0, True), *best.transitions]
            names = (pieces.names[pieces.piece[each.row]] for each in best.slices)
            found = [State(float(t.onset), name, t.seen) for t, name in zip(steps, names, strict=True)]
            cost = round(sum(step.bits for step in steps) + best.report.cost, 3)
            solutions.append(Composition(for_readers(best.report), cost, found, model))
    size = plural(form.frame.bars, "bar")
    summary = f"{home}, {form.metre}, {size}; from {used} pieces; rules: {name_of_rules(rules)}"
    remarks = [
        *pieces.remarks,
        *(f"left out {pieces.names[n]}, which has the template's tune" for n in left_out),
    ]
    pattern = opening_of(whole, bars) if whole and bars else whole
    solutions.sort(key=lambda each: each.cost)
    return Compositions(solutions, form, summary, remarks, model, pattern)


def _try_before_the_corpus(path: Path | None, rules: RuleSource | None, metre: Metre | None) -> None:
    """Reading a corpus can take long, and most mistakes in a template or in rules show without one."""
    with prolog() as worker:
        if rules:
            load_rules(worker, rules)
        facts = facts_alone(worker, path, USAGES) if path else []
    if path and (own := metre or settings_from(facts, os.fspath(path)).get("metre")):
        form_from(facts, os.fspath(path), own, overriding=True)


def _usual_form(worker: Worker, rules: RuleSource, corpus: Corpus, metre: Metre) -> Path:
    load_rules(worker, rules)
    forms = {path.stem: path for path in sorted((TEMPLATES / "forms").glob("*.pl"))}
    [name] = worker.defined("usual_form", "choral" if corpus.is_choral else "other", metre)[0]
    if name not in forms:
        raise RuleError(
            f"{name_of_rules(rules)}: usual_form gives {name:.40}, and not one of {', '.join(forms)}"
        )
    return forms[name]


def _key(text: str | None, form: Form, corpus: Corpus) -> Key:
    """A tonic alone takes the form's mode, and a mode alone its tonic."""
    if not text:
        return form.key or _usual_key(corpus, form.metre, None)
    if (mode := text.lower()) in ("major", "minor"):
        return Key.parse(form.key.tonic.name, mode) if form.key else _usual_key(corpus, form.metre, mode)
    return Key.parse(text, form.key.mode if form.key else "major")


def _usual_key(corpus: Corpus, metre: Metre, mode: str | None) -> Key:
    """The commonest of that metre, in its commoner mode unless one is given."""
    last = corpus.is_last & (corpus.metre == metre_code(metre))
    minor = mode == "minor" if mode else 2 * corpus.minor[last].sum() > last.sum()
    tonics = Counter(corpus.tonic[last & (corpus.minor == minor)].tolist())
    tonic = pitch_of(tonics.most_common(1)[0][0]).name if tonics else "C"
    return Key.parse(tonic, "minor" if minor else "major")


def _require_enough(model: Model, name: str) -> int:
    """How many pieces the model has."""
    corpus, mode, metre = model.corpus, model.key.mode, model.metre
    metres = corpus.pieces_by_metre()
    if metre not in metres:
        listed = ", ".join(f"{count} in {each}" for each, count in metres.most_common())
        raise InputError(
            f"{name}: no piece is in {metre} ({listed}); choose a form in one of these, or use --meter"
        )
    if (count := len(np.unique(corpus.piece[model.own_rows]))) < FEWEST_PIECES:
        besides = ", besides the template piece" * bool(model.left_out)
        raise InputError(
            f"{name}: the corpus is too small: it has {plural(count, 'piece')} in {metre} and a {mode} "
            f"key{besides}, and needs {FEWEST_PIECES} ({_PLENTY} or more are better); add pieces, "
            "or choose another --key or --meter"
        )
    return count


def _require_no_error(report: Report) -> None:
    if report.errors:
        broken = "; ".join(f"{rule} ({bar_list(bars)})" for rule, bars in bars_by_rule(report.errors).items())
        raise LimitReached(
            f"every draft broke a rule, and the best broke {broken}. Drop it or give it a weight, "
            "or try another form, seed or corpus"
        )
