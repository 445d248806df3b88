"""Templates as a Problem whose costs are those of a restorer."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
from numpy.typing import NDArray

from discant.engines.problem import PER_BIT, Problem, Table
from discant.music.underlay import NONE
from discant.style.chant_clues import LETTERS, OPEN, Outline
from discant.style.chant_model import ChantModel
from discant.style.chant_restorer import Restorer
from discant.templates.contour.compiling import MODEL, Compiled
from discant.templates.contour.template import DIRECTIONS, WHOLE_RANGE, Template

_WITHOUT_RANGE = 0.8, 0.3
"""What the restorer and the counts each weigh for such a note. The restorer has only learned with ranges."""


def outline_of(template: Template) -> Outline:
    """A note whose direction is not certain counts as the start of a neume."""
    certain = {frozenset([way]): letter for way, letter in zip(DIRECTIONS, LETTERS, strict=True)}
    (letters, ranges), fixed = template.with_features(), template.fixed_pitches
    moves = (
        certain.get(template.moves[letter], OPEN) if kind == NONE else OPEN
        for letter, kind in zip(letters, template.underlay.breaks, strict=True)
    )
    known = [None if own == WHOLE_RANGE else own for own in ranges]
    return Outline("".join(moves), template.underlay, known, fixed.get(0), fixed.get(len(template) - 1))


def restoring(compiled: Compiled, restorer: Restorer) -> Problem:
    bare = replace(compiled, model=None).problem
    return replace(bare, tables=[*bare.tables, *_tables(compiled, restorer)])


def _tables(compiled: Compiled, restorer: Restorer) -> Iterator[Table]:
    """Where a pattern counts once, it costs the mean of its occurrences."""
    occurrences: dict[tuple[int, int], list[NDArray[np.float64]]] = {}
    for template, span in zip(compiled.suite.templates, compiled.suite.spans, strict=True):
        for note, bits in zip(span, _bits(outline_of(template), restorer, compiled.model), strict=True):
            pair = compiled.variables[max(note - 1, span.start)], compiled.variables[note]
            occurrences.setdefault(pair, []).append(bits)
    for pair, own in occurrences.items():
        bits = np.sum(own, axis=0) / (len(own) if compiled.once else 1)
        yield Table(MODEL, (0, 1), np.rint(bits * PER_BIT).astype(np.int64)).renamed(pair)


def _bits(outline: Outline, restorer: Restorer, model: ChantModel | None) -> NDArray[np.float64]:
    bits, (own, counted) = restorer.bits(outline), _WITHOUT_RANGE
    for note, span in enumerate(outline.ranges):
        if model and span is None:
            bits[note] = own * bits[note] + counted * model.bits(1, outline.letters[note] == OPEN)
    return bits
