"""`learn --good --bad`: a rule file from scores."""

import json
import os
import tempfile
from collections.abc import Iterator, Mapping, Sequence
from contextlib import contextmanager
from dataclasses import dataclass, field, replace
from functools import partial
from pathlib import Path

import numpy as np

from discant.clock import Clock, Progress
from discant.errors import InputError
from discant.formats.wording import plural
from discant.induction.contrast import Contrast
from discant.induction.covering import Coverage, Examples, held_out, theory
from discant.induction.frames import Clause, Frame, layered
from discant.induction.learned import Learned, LearnedRule
from discant.induction.rule_text import Idea, Wording, example_fact, worded
from discant.induction.situations import Occurrences, Situation, Test, situations
from discant.jobs.batches import each_of
from discant.jobs.checking import check_loaded
from discant.jobs.converting import refuse_overwriting
from discant.jobs.observing import Observed, alternatives, observe
from discant.jobs.settings import Options, settle
from discant.jobs.sources import ScoreSource
from discant.problem import Bools
from discant.prolog.rule_files import load_rules, shipped_sets
from discant.prolog.worker import prolog

MOST_TESTS = 4
"""In a ban."""
MOST_OVERLOOKED = 0.1
ROUNDS, NEW_A_ROUND = 6, 6
MOST_GROUPS, ALTERNATIVES = 40, 240
"""In one round."""
LEAST_WEIGHT, MOST_WEIGHT = 0.3, 12.0
_MOST_CELLS = 200_000_000


@dataclass
class Lesson:
    options: Options
    output: Path | None
    seed: int
    processes: int
    clock: Clock
    progress: Progress | None
    remarks: list[str] = field(default_factory=list)

    def learn(self, good: Sequence[ScoreSource], bad: Sequence[ScoreSource]) -> Learned:
        with prolog() as worker:
            base = load_rules(worker, self.options.rules)
            refuse_overwriting([self.output] if self.output else [], list(base.texts))
            self._taken, self._situations = set(base.rules), situations(worker)
        self._random, self._skipped = np.random.default_rng(self.seed), list[str]()
        accepted = self._observed(good)
        if refused := sum(each.is_rejected for each in accepted):
            self.remarks.append(
                f"{os.fspath(self.options.rules)} finds errors in {refused} of the good scores"
            )
        learned = self._bans(accepted, self._observed(bad)) if bad else self._weights(accepted)
        return replace(learned, remarks=[*learned.remarks, *self.remarks], skipped=self._skipped)

    def _observed(self, sources: Sequence[ScoreSource]) -> list[Observed]:
        scores, skipped = observe(sources, self.options, self.processes, self.progress)
        self._skipped += skipped
        if not scores:
            raise InputError(skipped[0] if skipped else "no scores to learn from")
        return scores

    def _bans(self, good: list[Observed], bad: list[Observed]) -> Learned:
        known = {tuple(voice.notes for voice in each.score.voices): each for each in good}
        for each in bad:
            if twin := known.get(tuple(voice.notes for voice in each.score.voices)):
                raise InputError(f"the same notes are given as good ({twin.name}) and as bad ({each.name})")
        if explained := sum(each.is_rejected for each in bad):
            self.remarks.append(
                f"{os.fspath(self.options.rules)} already rejects {explained} of the {len(bad)} bad scores"
            )
        scores = [each for each in bad if not each.is_rejected] + good
        labels = np.arange(len(scores)) < len(scores) - len(good)
        if not labels.any():
            return Learned("", (), None, None, ["the rules already reject every bad score"])
        frames = dict(filter(None, (_frame(situation, scores) for situation in self._situations)))
        examples = Examples.of(labels)
        if not (clauses := self._clauses(list(frames), examples)):
            why = "no short rule tells the bad scores from the good; more scores with each fault may help"
            return Learned("", (), examples.coverage([]), None, [why])
        unseen = None
        if (held := held_out(labels, self._random)) is not None:
            unseen = Examples.of(labels, held).coverage(
                self._clauses(list(frames), Examples.of(labels, ~held))
            )
        ideas = [
            Idea(frames[c.frame][0], tuple(frames[c.frame][1][test] for test in c.tests)) for c in clauses
        ]
        wordings = self._worded(dict.fromkeys(ideas))
        rules, found = [], self._found(wordings, scores) > 0
        for wording, own in zip(wordings, found.T, strict=True):
            coverage, example = Coverage.of(own, labels), _shortest(scores, own & labels, wording)
            rules.append(
                LearnedRule(wording.name, wording.text(f"Found in {_counted(coverage)}.", example), coverage)
            )
        coverage = Coverage.of(found.sum(axis=1) > 0, labels)
        heading = [f"Learned from examples. These rules reject {_counted(coverage)}."]
        heading += (
            [f"Learned again without a fifth of them, the rules reject {_counted(unseen)} of that fifth."]
            if unseen
            else []
        )
        return Learned(
            self._file(heading, [rule.text for rule in rules], self.output), rules, coverage, unseen, []
        )

    def _clauses(self, frames: list[Frame], examples: Examples) -> list[Clause]:
        """A teacher may have overlooked a fault now and then, but what good scores often do is no fault."""
        clauses = theory(frames, examples, self._random, self.clock)
        coverages = ((clause, examples.coverage([clause])) for clause in clauses)
        return [
            c for c, (right, bad, wrong, good) in coverages if wrong / good <= MOST_OVERLOOKED * right / bad
        ]

    def _weights(self, good: list[Observed]) -> Learned:
        """Each round samples from the rules so far, and learns what still tells the samples from
        the good scores.
        """
        order = self._random.permutation(len(good)).tolist()
        held = [good[n] for n in order[: len(good) // 5 * (len(good) >= 10)]]
        rest, weights = [good[n] for n in order[len(held) :]], dict[Idea, float]()
        seen: list[Observed] = []
        for number in range(ROUNDS):
            contrast, scores = self._contrast(rest, weights)
            seen += scores if not number else []
            changes = contrast.extended(list(weights), NEW_A_ROUND, self.clock)
            totals = {
                idea: round(float(np.clip(weights.get(idea, 0) + more, -MOST_WEIGHT, MOST_WEIGHT)), 1)
                for idea, more in changes.items()
            }
            weights = {idea: weight for idea, weight in totals.items() if abs(weight) >= LEAST_WEIGHT}
            if not weights:
                return Learned(
                    "",
                    (),
                    None,
                    None,
                    ["nothing short tells these scores from sampled alternatives; more scores may help"],
                )
        weights = dict(sorted(weights.items(), key=lambda item: -item[1]))
        scores = [*good, *(each for each in seen if not each.name)]
        wordings, real = self._worded(weights), np.arange(len(scores)) < len(good)
        rules = []
        for wording, own in zip(wordings, self._found(wordings, scores).T, strict=True):
            often, otherwise = own[real].mean(), own[~real].mean()
            evidence = f"Found {often:.2f} times in a good score, and {otherwise:.2f} in an alternative."
            rules.append(
                LearnedRule(wording.name, wording.text(evidence, _shortest(scores, own > 0, wording)), None)
            )
        heading, higher = (
            [f"Learned from {plural(len(rest), 'good score')}, in contrast with sampled alternatives."],
            None,
        )
        if held:
            contrast, _ = self._contrast(held, {})
            costs, (reals, rivals) = contrast.counts(list(weights)) @ list(weights.values()), contrast.pairs()
            higher = float((costs[reals] < costs[rivals])[reals != rivals].mean())
            heading.append(
                f"{len(held)} more were held out. They cost less than {higher:.1%} of their alternatives."
            )
        return Learned(
            self._file(heading, [rule.text for rule in rules], self.output), rules, None, None, [], higher
        )

    def _contrast(
        self, good: list[Observed], weights: Mapping[Idea, float]
    ) -> tuple[Contrast, list[Observed]]:
        """Scores that leave the same blank share their alternatives."""
        groups: dict[object, list[Observed]] = {}
        for each in good:
            groups.setdefault(
                (tuple(voice.notes for voice in each.blank.voices), str(each.setting)), []
            ).append(each)
        chosen = [list(groups.values())[n] for n in self._random.permutation(len(groups))[:MOST_GROUPS]]
        with self._saved(self._worded(weights)) as path:
            job = partial(alternatives, path, ALTERNATIVES // len(chosen), int(self._random.integers(2**31)))
            drawn = list(
                each_of(
                    job,
                    [(group[0].blank, group[0].setting) for group in chosen],
                    self.processes,
                    self.progress,
                )
            )
        if not any(drawn):
            raise InputError(
                "the solver finds no alternative to any of these scores; add --bad ones, or use fewer --rules"
            )
        members = [(n, each) for n, own in enumerate(drawn) if own for each in (*chosen[n], *own)]
        scores, near = [each for _, each in members], [each for each in self._situations if each.is_near]
        real = np.array([bool(each.name) for each in scores])
        return Contrast(
            near, [each.observation for each in scores], np.array([n for n, _ in members]), real
        ), scores

    def _worded(self, weights: Mapping[Idea, float | None]) -> list[Wording]:
        wordings: list[Wording] = []
        with prolog() as worker:
            for idea, weight in weights.items():
                wordings.append(worded(worker, idea, weight, self._taken | {each.name for each in wordings}))
        return wordings

    def _found(self, wordings: Sequence[Wording], scores: Sequence[Observed]) -> np.ndarray:
        """Scores by rules: what `check` finds with the rules as written."""
        rows = []
        with self._saved(wordings, alone=True) as path, prolog() as worker:
            rules = load_rules(worker, path)
            for each in scores:
                self.clock.tick("checking the learned rules")
                report = check_loaded(
                    worker,
                    each.score,
                    settle(worker, each.score, self.options.fixing(each.setting), rules),
                    rules,
                )
                names = [finding.rule for finding in (*report.findings, *report.gains)]
                rows.append([names.count(wording.name) for wording in wordings])
        return np.array(rows)

    @contextmanager
    def _saved(self, wordings: Sequence[Wording], alone: bool = False) -> Iterator[Path]:
        texts = [wording.text("") for wording in wordings]
        with tempfile.TemporaryDirectory() as folder:
            path = Path(folder, "learned.pl")
            path.write_text("\n".join(texts) if alone else self._file([], texts, None), encoding="utf-8")
            yield path

    def _file(self, heading: Sequence[str], rules: Sequence[str], path: Path | None) -> str:
        base = os.fspath(self.options.rules)
        if not (isinstance(self.options.rules, str) and base in ("none", *shipped_sets())):
            whole = Path(base).resolve()
            base = json.dumps(
                os.path.relpath(whole, path.resolve().parent) if path else str(whole), ensure_ascii=False
            )
        parts = [
            "\n".join(f"% {line}" for line in heading),
            f":- extends({base})." * (base != "none"),
            *rules,
        ]
        return "\n\n".join(filter(None, parts)) + "\n"


def _frame(
    situation: Situation, scores: Sequence[Observed]
) -> tuple[Frame, tuple[Situation, list[Test]]] | None:
    occurrences = Occurrences(situation, [each.observation for each in scores])
    if not len(owners := occurrences.owners):
        return None
    tests, holds = occurrences.tests()
    if len(tests) * np.bincount(owners).max() * len(scores) > _MOST_CELLS * 4:
        raise InputError("these scores are too many for the length of the longest; cut it into exercises")
    rows, passing = layered(holds, owners, len(scores))
    prices, needs = np.array([situation.price_of(test) for test in tests]), np.zeros(len(tests), np.uint64)
    return Frame(rows, passing, prices, needs, 0, situation.price, MOST_TESTS), (situation, tests)


def _counted(coverage: Coverage) -> str:
    return "{} of {} bad scores and {} of {} good ones".format(*coverage)


def _shortest(scores: Sequence[Observed], among: Bools, wording: Wording) -> str:
    chosen = min(
        (scores[n] for n in np.flatnonzero(among).tolist()), key=lambda each: each.score.length, default=None
    )
    return example_fact(wording.name, chosen.score, chosen.setting) if chosen else ""
