"""What the solver may write in a voice: its pitches, and the rhythms of its free bars."""

from collections.abc import Callable, Sequence

from discant.errors import InputError, blaming
from discant.music.score import Note, Score
from discant.prolog.rule_files import RuleSet, parse_rhythm
from discant.prolog.worker import Worker
from discant.solving.grounding.rhythm_graph import Rhythm, rhythm_graph
from discant.solving.grounding.view import OpenVoice

MOST_BARS = 1000
MOST_PITCHES = 64


def check_solvable(score: Score) -> None:
    if score.bars > MOST_BARS:
        raise InputError(f"{score.bars:,} bars is more than the {MOST_BARS:,} that can be solved at once")
    if score.metre_changes:
        raise InputError("the solver needs one metre throughout")


def open_voice(worker: Worker, score: Score, number: int, rules: RuleSet, final_bar: int,
               vary: Callable[[int, list[Rhythm]], list[Rhythm]] = lambda _, usual: usual,
               written: Sequence[Note] = ()) -> OpenVoice:  # fmt: skip
    """The choices of a voice of the settled score. `vary` may change the rhythms that a bar is offered."""
    pitches, figures = worker.candidates(number)
    if not 0 < len(pitches) <= MOST_PITCHES:
        raise InputError(
            f"voice {number}: its range holds {len(pitches)} notes of the scale, not 1 to {MOST_PITCHES}"
        )
    declared = [parse_rhythm(cells) for cells in rules.declared.get(("rhythms", 0), [])]
    for rhythm in declared:
        if (total := sum(cell.length for cell in rhythm)) != score.metre.length:
            raise InputError(
                f"{rules.name}: a rhythm of {total} quarters does not fill a bar of {score.metre}"
            )
    by_place: dict[str, list[Rhythm]] = {}
    for place, cells in figures:
        by_place.setdefault(place, []).append(parse_rhythm(cells))
    places = {final_bar - 1: "penultimate", 1: "first", final_bar: "last"}
    with blaming(f"voice {number}"):
        graph = rhythm_graph(
            score.voices[number - 1],
            score,
            lambda bar: vary(bar, declared or by_place[places.get(bar, "inner")]),
        )
    return OpenVoice(number, pitches, graph, written)
