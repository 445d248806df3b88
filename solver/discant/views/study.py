"""What `study` gives, as text and JSON."""

from collections.abc import Callable, Iterator

from discant.formats.json_forms import Json
from discant.formats.tables import Row, aligned
from discant.formats.wording import plural
from discant.tasks.study.answers import COMPUTER, HUMAN, SOURCES
from discant.tasks.study.api import Study
from discant.tasks.study.groups import Group, Rating, Verdict
from discant.tasks.study.listeners import RECOGNISED, UNFINISHED, UNIFORM, Listener
from discant.tasks.study.significance import LEVEL, TTest, least_above_chance

REASONS = {
    UNFINISHED: "did not answer on every piece",
    RECOGNISED: "recognised a piece by a person",
    UNIFORM: "gave the same rating throughout",
}
AUTHORS = {HUMAN: "by people", COMPUTER: "by computer"}
_MOST_NAMED = 8


def lines(found: Study) -> Iterator[str]:
    yield from overview(found)
    if found.listeners:
        yield from ["", *distinguishing(found), "", *stylistic_success(found)]
        yield from ["", *aligned(piece_table(found))]
    if found.by_training:
        yield from ["", *aligned(training_table(found))]


def overview(found: Study) -> list[str]:
    everyone = len(found.listeners) + len(found.excluded)
    pieces = {(answer.stimulus, answer.source) for answer in found.answers}
    real = sum(source == HUMAN for _, source in pieces)
    said = [
        f"{plural(everyone, 'listener')} and {plural(len(pieces), 'piece')}: "
        f"{real} by people and {len(pieces) - real} by computer."
    ]
    for reason, words in REASONS.items():
        if names := [each.name for each in found.excluded if each.excluded == reason]:
            shown = ", ".join(names[:_MOST_NAMED] + ["..."] * (len(names) > _MOST_NAMED))
            said.append(f"Set aside: {len(names)} who {words} ({shown}).")
    if not found.listeners:
        said.append("No listener is left, so there are no statistics.")
    if found.mean_training is not None:
        habit = f" Asked how often they play or sing, the largest number say {found.usual_playing}."
        said.append(
            f"Those who count have a mean of {found.mean_training:.1f} years of training."
            + habit * bool(found.usual_playing)
        )
    return said


def distinguishing(group: Group) -> list[str]:
    pieces = len(group.stimuli)
    least = least_above_chance(pieces)
    said = [
        f"{group.above_chance} of {plural(len(group.listeners), 'listener')} told people from the computer "
        f"better than chance, which takes {least} of {pieces} right."
        if least
        else f"With only {plural(pieces, 'piece')}, nobody can be shown to do better than chance.",
        f"On average they had {group.mean_right:.1f} right.",
    ]
    larger = max(sum(piece.source == source for piece in group.stimuli) for source in SOURCES)
    if 2 * larger > pieces:
        said.append(f"The sources are uneven: giving one answer throughout gets {larger} right.")
    return said


def stylistic_success(group: Group) -> list[str]:
    means = " and ".join(f"{each.success.mean:.2f} {AUTHORS[name]}" for name, each in group.sources.items())
    said = [f"Mean stylistic success, from 1 to 7: {means}."]
    if agreement := group.concordance:
        said.append(
            f"The listeners' agreement is {'significant' if agreement.p < LEVEL else 'not significant'}: "
            f"Kendall's W = {agreement.w:.3f}, chi-square({agreement.df}) = {agreement.chi_square:.1f}, "
            f"{p_text(agreement.p)}."
        )
    else:
        said.append("There is no Kendall's W: it needs two listeners, and ratings that differ.")
    if test := group.t_test:
        said.append(f"On the pieces' means, {_comparison(test)}.")
    else:
        said.append("There is no t-test on the means: it needs both sources, and means that differ in one.")
    if not (agreement and agreement.p < LEVEL) and (test := group.unaveraged_t_test):
        said.append(f"On the single ratings, {_comparison(test)}.")
    return said


def _comparison(test: TTest) -> str:
    verdict = "are rated higher" if test.p < LEVEL else "are not rated significantly higher"
    return f"those by people {verdict}: t({test.df}) = {test.t:.2f}, one-sided {p_text(test.p)}"


def p_text(p: float) -> str:
    return "p < 0.001" if p < 0.001 else f"p = {p:.3f}"


def short_name(stimulus: str, source: str) -> str:
    """For where the source is shown beside it."""
    return stimulus.removeprefix(f"{source}/")


def rating_text(rating: Rating) -> str:
    deviation = "" if rating.deviation is None else f" ({rating.deviation:.2f})"
    return f"{rating.mean:.2f}{deviation}"


def piece_table(group: Group) -> list[Row]:
    def row(name: str, each: Verdict, bars: str = "") -> Row:
        ratings = map(rating_text, (each.success, each.pleasure))
        return (name, each.source, *ratings, f"{each.taken_for_human:.0%}", bars)

    rows = [
        ("Piece", "Source", "Success (SD)", "Pleasure (SD)", "Taken for human", "Faulty bars (listeners)"),
        *(row(short_name(each.name, each.source), each, _most_marked(each)) for each in group.stimuli),
        *(row(f"All {AUTHORS[name]}", each) for name, each in group.sources.items()),
    ]
    return rows if _has_marks(group) else [each[:-1] for each in rows]


def _has_marks(group: Group) -> bool:
    return any(each.faulted for each in group.sources.values())


def _most_marked(piece: Verdict, most: int = 3) -> str:
    ranked = sorted(piece.faulty_bars.items(), key=lambda each: -each[1])
    return ", ".join([f"{bar} ({count})" for bar, count in ranked[:most]] + ["..."] * (len(ranked) > most))


def training_table(found: Study) -> list[Row]:
    def row(label: str, measure: Callable[[Group], float | None], form: str = "") -> Row:
        values = map(measure, found.by_training)
        return (label, *("none" if value is None else format(value, form) for value in values))

    def of_sources(label: str, measure: Callable[[Verdict], float], form: str) -> list[Row]:
        return [
            (
                f"{label}, {name} pieces",
                *(format(measure(g.sources[name]), form) for g in found.by_training),
            )
            for name in found.sources
        ]

    return [
        ("Training", *(group.label for group in found.by_training)),
        row("Listeners", lambda group: len(group.listeners)),
        row("Better than chance", lambda group: group.above_chance),
        row("Mean right", lambda group: group.mean_right, ".1f"),
        *of_sources("Success", lambda each: each.success.mean, ".2f"),
        *of_sources("Pleasure", lambda each: each.pleasure.mean, ".2f"),
        *(of_sources("A bar marked", lambda each: each.faulted, ".0%") if _has_marks(found) else []),
        row("Kendall's W", lambda group: group.kendall_w, ".3f"),
        row("t on the means", lambda group: group.t, ".2f"),
    ]


def json_form(found: Study) -> Json:
    """The comments are everyone's, also of those who were set aside."""
    return _group_json(found) | {
        "excluded": [{"listener": each.name, "reason": each.excluded} for each in found.excluded],
        "by_listener": list(map(_listener_json, found.listeners)),
        "by_training": [{"training": group.label} | _group_json(group) for group in found.by_training],
        "comments": [
            {"listener": each.listener, "stimulus": each.stimulus, "on": topic, "text": text}
            for each in found.answers
            for topic, text in (("success", each.success_comment), ("other", each.comment))
            if text
        ],
    }


def _group_json(group: Group) -> Json:
    agreement, test, unaveraged = group.concordance, group.t_test, group.unaveraged_t_test
    return {
        "listeners": len(group.listeners),
        "above_chance": group.above_chance,
        "right_needed": least_above_chance(len(group.stimuli)),
        "mean_right": group.mean_right,
        "mean_training": group.mean_training,
        "kendall_w": group.kendall_w,
        "chi_square": agreement and agreement.chi_square,
        "chi_square_df": agreement and agreement.df,
        "chi_square_p": agreement and agreement.p,
        "t": group.t,
        "t_df": test and test.df,
        "t_p": test and test.p,
        "t_p_two_sided": test and test.p_two_sided,
        "unaveraged": unaveraged and unaveraged._asdict(),
        "sources": {name: _verdict_json(each) for name, each in group.sources.items()},
        "stimuli": [
            {"stimulus": each.name, "source": each.source, "faulty_bars": each.faulty_bars}
            | _verdict_json(each)
            for each in group.stimuli
        ],
    }


def _verdict_json(verdict: Verdict) -> Json:
    return {
        "success": verdict.success._asdict(),
        "pleasure": verdict.pleasure._asdict(),
        "taken_for_human": verdict.taken_for_human,
        "faulted": verdict.faulted,
    }


def _listener_json(listener: Listener) -> Json:
    return {
        "listener": listener.name,
        "training": listener.training,
        "right": listener.right,
        "p": listener.p,
        "above_chance": listener.is_above_chance,
    }
