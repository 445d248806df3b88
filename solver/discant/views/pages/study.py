"""The page of `study`."""

from collections import Counter
from collections.abc import Callable, Sequence

from discant.formats.html.charts import Chart, Measure
from discant.formats.html.page import Page, Panel
from discant.formats.tables import Row
from discant.tasks.study.answers import COMPUTER, HIGHEST, HUMAN, LOWEST
from discant.tasks.study.api import Study
from discant.tasks.study.groups import Rating, Verdict
from discant.tasks.study.significance import least_above_chance
from discant.views.study import (
    AUTHORS,
    distinguishing,
    overview,
    piece_table,
    rating_text,
    short_name,
    stylistic_success,
    training_table,
)

_COLOURS = {AUTHORS[HUMAN]: "#1565c0", AUTHORS[COMPUTER]: "#d9730d"}
_BETTER, _NO_BETTER = "better than chance", "no better than chance"


def study_page(found: Study) -> Page:
    panels = _statistics(found) if found.listeners else []
    if comments := _comments(found):
        lines = ["From all the listeners, also those who were set aside."]
        panels.append(Panel("Comments", lines=lines, table=[("Piece", "Comment"), *comments]))
    return Page(f"Listening test: {found.label}", panels, overview(found))


def _statistics(found: Study) -> list[Panel]:
    success, pleasure = (
        _ratings(found, lambda each: each.success),
        _ratings(found, lambda each: each.pleasure),
    )
    panels = [
        Panel("A person, or a computer?", lines=distinguishing(found), charts=[_scores(found)]),
        Panel("Stylistic success", lines=stylistic_success(found), charts=[success]),
        Panel("Pleasure", charts=[pleasure]),
        Panel("The pieces", table=piece_table(found), charts=_faults(found)),
    ]
    if found.by_training:
        lines = ["The listeners are parted at the median of their years of training."]
        panels.append(Panel("By training", lines=lines, table=training_table(found)))
    return panels


def _ratings(found: Study, rating_of: Callable[[Verdict], Rating]) -> Chart:
    rated = sorted(((each, rating_of(each)) for each in found.stimuli), key=lambda pair: -pair[1].mean)
    measures = [
        Measure(
            short_name(each.name, each.source),
            rating.mean,
            rating_text(rating),
            AUTHORS[each.source],
            rating.deviation or 0,
        )
        for each, rating in rated
    ]
    return Chart("Mean rating and standard deviation", range(LOWEST, HIGHEST + 1), measures, _COLOURS)


def _scores(found: Study) -> Chart:
    pieces, counts = len(found.stimuli), Counter(listener.right for listener in found.listeners)
    least = least_above_chance(pieces) or pieces + 1
    measures = [
        Measure(
            f"{right} right", counts[right], str(counts[right]), _BETTER if right >= least else _NO_BETTER
        )
        for right in range(pieces, min(counts) - 1, -1)
    ]
    colours = {_BETTER: "#00897b", _NO_BETTER: "#9aa4b0"}
    return Chart("Listeners with each score", _scale(max(counts.values())), measures, colours, as_bars=True)


def _faults(found: Study) -> list[Chart]:
    """None if nobody marked a bar."""
    measures = [
        Measure(
            short_name(each.name, each.source),
            100 * each.faulted,
            f"{each.faulted:.0%}",
            AUTHORS[each.source],
        )
        for each in sorted(found.stimuli, key=lambda each: each.faulted)
    ]
    chart = Chart(
        "Per cent of listeners who marked a bar", range(0, 101, 25), measures, _COLOURS, as_bars=True
    )
    return [chart] if measures[-1].value else []


def _scale(most: int) -> Sequence[int]:
    step = next(s * 10**power for power in range(9) for s in (1, 2, 5) if most <= 6 * s * 10**power)
    return range(0, most + step, step)


def _comments(found: Study) -> list[Row]:
    return [
        (f"{short_name(answer.stimulus, answer.source)} ({answer.source})", f"{text} ({answer.listener})")
        for answer in sorted(found.answers, key=lambda answer: (answer.source != HUMAN, answer.stimulus))
        for text in (answer.success_comment, answer.comment)
        if text
    ]
