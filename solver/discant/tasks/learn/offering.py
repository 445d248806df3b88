"""Offering the solver the rhythms of good scores that it would otherwise never write."""

from collections import Counter
from collections.abc import Sequence
from dataclasses import replace

from discant.grounding.rhythm_graph import Rhythm
from discant.prolog.rule_files import Cell, load_rules, parse_rhythm
from discant.prolog.worker import Worker, prolog
from discant.tasks.learn.learned import LearnedRule, Lesson
from discant.tasks.learn.learner import Learner
from discant.tasks.learn.observing import Observed
from discant.tasks.learn.rule_text import commented

FEWEST_EXERCISES = 2
_SPECIES = range(1, 6)


def learn_new_rhythms(learner: Learner, good: Sequence[Observed]) -> Lesson:
    """`rhythms` holds for every bar, and suits one metre. It takes species rules to choose among them."""
    with prolog() as worker:
        is_species = load_rules(worker, learner.options.rules).is_species
        used = Counter(
            rhythm for each in good for rhythm in _inner_bars(each) - _offered(worker, each, each.species)
        )
        if not (new := sorted(rhythm for rhythm, count in used.items() if count >= FEWEST_EXERCISES)):
            return Lesson()
        kinds = {(each.score.metre, each.score.metre_changes, each.species) for each in good}
        if not is_species or len(kinds) > 1 or good[0].score.metre_changes:
            learner.remarks.append(
                f"solve will not write these bars of the good scores: {_listed(new, ', ')}; "
                "to teach them, give species rules and scores of one species and one metre"
            )
            return Lesson()
        usual = {rhythm for species in _SPECIES for rhythm in _offered(worker, good[0], species)}
    metre = good[0].score.metre
    every = [*new, *sorted(own for own in usual - {*new} if sum(cell.length for cell in own) == metre.length)]
    comment = commented(
        f"The rhythms that solve may give a bar. New, and in {FEWEST_EXERCISES} good scores or more: "
        f"{_listed(new, ', ')}. They are all for {metre}; take this out to solve in bars of another length."
    )
    listed = _listed(every, ",\n            ")
    return Lesson(rules=[LearnedRule("rhythms", f"{comment}\n:- rhythms([{listed}]).", None)])


def _offered(worker: Worker, score: Observed, species: int) -> set[Rhythm]:
    every = tuple(species if n == score.line else own for n, own in enumerate(score.setting.species, 1))
    worker.load_score(score.score, replace(score.setting, species=every))
    return {
        parse_rhythm(rhythm) for _, (_, rhythms) in worker.candidates(score.line)[1] for rhythm in rhythms
    }


def _inner_bars(score: Observed) -> set[Rhythm]:
    """The full bars in which its line has no rest, before the last."""
    bars = set()
    for start, end in map(score.score.bar_span, score.score.bar_numbers[:-1]):
        sounding = (
            note for note in score.score.voices[score.line - 1].notes if note.onset < end and note.end > start
        )
        cells = tuple(
            Cell("tie" if note.end > end else "note", min(note.end, end) - max(note.onset, start))
            for note in sounding
        )
        if sum(cell.length for cell in cells) == score.score.metre.length:
            bars.add(cells)
    return bars


def _listed(rhythms: Sequence[Rhythm], separator: str) -> str:
    def written(cell: Cell) -> str:
        length = str(cell.length).replace("/", "r")
        return length if cell.kind == "note" else f"{cell.kind}({length})"

    return separator.join(f"[{', '.join(map(written, rhythm))}]" for rhythm in rhythms)
