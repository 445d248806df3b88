"""How much a template says, in the measures of the paper's table of templates."""

from typing import NamedTuple

from discant.music.underlay import NEUME, SYLLABLE, WORD
from discant.templates.contour.template import DIRECTIONS, Suite


class Statistics(NamedTuple):
    notes: int
    fixed_pitches: int
    words: int
    syllables: int
    neumes: int
    in_patterns: float
    """The share of notes that must have the pitch of another."""
    without_contour: float
    """The share of notes that may move in any direction."""


def statistics_of(suite: Suite) -> list[Statistics]:
    """For each template."""
    tied = {note for table, _ in suite.demands if table.name == "pattern" for note in table.variables}
    rows = []
    for template, span in zip(suite.templates, suite.spans, strict=True):
        words, syllables, neumes = (template.underlay.numbers(level)[-1] for level in (WORD, SYLLABLE, NEUME))
        free = sum(len(template.moves[letter]) == len(DIRECTIONS) for letter in template.with_features()[0])
        shares = len(tied.intersection(span)) / len(span), free / len(span)
        rows.append(Statistics(len(span), len(template.fixed_pitches), words, syllables, neumes, *shares))
    return rows
