"""The offline page of `vary`."""

from discant.formats.html.page import Mark, Page, Panel
from discant.formats.wording import sentence
from discant.tasks.vary.results import Variation, Variations

MOST_PANELS = 100


def variations_page(result: Variations) -> Page:
    lines = [sentence(line) for line in (result.summary, *result.remarks)]
    if result.path:
        stride = -(-len(result.path) // MOST_PANELS)
        numbers = sorted({*range(0, len(result.path), stride), len(result.path) - 1})
        lines += [f"One step in {stride} is shown."] * (stride > 1)
        pairs = zip([0, *numbers], numbers, strict=False)
        panels = [_step(number, result.path[number], result.path[before]) for before, number in pairs]
    else:
        lines += [f"Only the first {MOST_PANELS} are shown."] * (len(result.solutions) > MOST_PANELS)
        panels = [Panel("The melody", result.melody, intervals=False)] + [
            Panel(f"Variation {rank}", each.score, [sentence(each.verdict)], intervals=False)
            for rank, each in enumerate(result.solutions[:MOST_PANELS], 1)
        ]
    return Page(result.melody.title or "Variations", panels, lines)


def _step(number: int, step: Variation, before: Variation) -> Panel:
    old = {(note.onset, note.pitch) for note in before.score.placed_notes()}
    new = [note for note in step.score.placed_notes() if (note.onset, note.pitch) not in old]
    marks = [
        Mark("change", f"step {number}", f"New: {' '.join(str(note.pitch) for note in new)}.", new)
    ] * bool(new)
    lines = [f"It breaks {', '.join(step.broken)}."] * bool(step.broken)
    heading = f"{f'Step {number}' if number else 'The melody'}: distance {step.cost:.3f}"
    return Panel(heading, step.score, lines, marks, intervals=False)
