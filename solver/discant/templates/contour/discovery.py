"""Adding to templates the repeats that their contours show."""

from discant.engines.consistency import consistent_domains
from discant.music.underlay import Stretch
from discant.templates.contour.compiling import Compiled
from discant.templates.contour.repeats import Repeat, contour_repeats, nested
from discant.templates.contour.template import Suite

SHORTEST_PATTERN = 20
"""Scholars agree that neumes which repeat for so many notes stand for the same pitches."""


def with_discovered(compiled: Compiled, shortest: int, prefix: str) -> tuple[Suite, list[tuple[str, Repeat]]]:
    """Add the significant repeats of the contours, but none that would make the templates impossible."""
    suite = compiled.suite

    def adding(stretches: list[Stretch]) -> Suite:
        return Suite(
            [
                own.with_patterns(
                    [Stretch(name, a - span.start, b - span.start) for name, a, b in stretches if a in span]
                )
                for own, span in zip(suite.templates, suite.spans, strict=True)
            ]
        )

    def agrees(stretches: list[Stretch]) -> bool:
        problem = Compiled(adding(stretches), compiled.rules, None).problem
        return consistent_domains(problem.tables, problem.sizes) is not None

    found = nested(contour_repeats(suite, shortest), suite.stretches, len(suite), prefix, agrees)
    return adding([stretch for name, repeat in found for stretch in repeat.stretches(name)]), found
