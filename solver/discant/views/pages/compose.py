"""The page of `compose`."""

from fractions import Fraction
from itertools import cycle

from discant.formats.engraving.appearance import PATTERN_COLOURS
from discant.formats.html.page import Family, Mark, Page, Panel, panel_link
from discant.formats.html.plots import Curve
from discant.formats.wording import bar_list, plural, sentence
from discant.music.score import PlacedNote, Score
from discant.tasks.compose.api import Composition, Compositions, State
from discant.views.pages.originality import likeness_plot

MOST_PANELS = 10
_DASHES = {1: "", 2: "7 4", 4: "2 3"}


def compositions_page(result: Compositions) -> Page:
    panels = [_panel(result, rank, piece) for rank, piece in enumerate(result.solutions[:MOST_PANELS], 1)]
    lines = [sentence(line) for line in (result.summary, *result.remarks)]
    lines += [f"Only the first {MOST_PANELS} pieces are shown."] * (len(result.solutions) > MOST_PANELS)
    rows = [
        (panel_link(f"No. {rank}", rank), f"{piece.cost:.2f}", len(piece.report.warnings))
        for rank, piece in enumerate(result.solutions[:MOST_PANELS], 1)
    ]
    table = [("Piece", "Cost in bits", "Warnings"), *rows] if len(rows) > 1 else []
    return Page(result.form.title or "Composition", panels, lines, result.solutions[0].report.rules, table)


def _panel(result: Compositions, rank: int, piece: Composition) -> Panel:
    score, notes, families = piece.score, piece.score.placed_notes(), []
    names = dict.fromkeys(
        span.name for span in sorted(result.form.spans, key=lambda span: span.start - span.end)
    )
    for name, colour in zip(names, cycle(PATTERN_COLOURS)):
        spans = [span for span in result.form.spans if span.name == name]
        occurrences = [
            (
                bar_list(range(score.bar_at(s.start), score.bar_before(s.end) + 1))
                + f" ({s.semitones:+})" * bool(s.semitones),
                [note for note in notes if s.start <= note.onset < s.end],
            )
            for s in spans
        ]
        families.append(Family(name, plural(len(spans), "time"), colour, occurrences))
    marks = [Mark("warning", bar_list(f.bars), f.message, f.notes, f.rule) for f in piece.report.warnings]
    marks += [join_mark(score, state) for state in piece.states if not state.seen]
    sides = (
        ("This piece", piece.originality, "#1565c0"),
        ("The template piece", result.template_originality, "#2e7d32"),
    )
    curves = [
        Curve(f"{whose}, {plural(length, 'bar')}", [each.score for each in windows], colour, _DASHES[length])
        for whose, found, colour in sides
        for length, windows in found.items()
        if windows
    ]
    heading = f"{rank}. Cost {piece.cost:.2f} bits"
    return Panel(
        heading,
        score,
        [sentence(piece.joins)],
        marks,
        intervals=False,
        families=families,
        plots=[likeness_plot(score, curves)] if curves else [],
    )


def join_mark(score: Score, state: State) -> Mark:
    """A state may strike no note: it may be a rest, or only hold what came before."""
    time = Fraction(state.onset).limit_denominator()
    sounding = [
        PlacedNote(voice, score.bar_at(note.onset), note.onset, note.pitch)
        for voice, note in score.in_order()
        if note.pitch and note.onset <= time < note.end
    ]
    text = "No piece of the corpus makes exactly this step from the chord before; one makes a similar step."
    return Mark("join", f"bar {min(score.bar_at(time), score.bars)}", text, sounding)
