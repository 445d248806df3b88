"""One offline HTML file with engraved scores, marks on their notes, and playback."""

import re
from collections.abc import Iterator, Mapping, Sequence
from dataclasses import dataclass, field, replace
from fractions import Fraction
from itertools import count
from typing import NamedTuple

from jinja2 import Environment, PackageLoader, StrictUndefined
from markupsafe import Markup

from discant.errors import InputError
from discant.formats.engraving.appearance import COLOURS, Appearance, note_id
from discant.formats.html.charts import Chart
from discant.formats.html.plots import Plot
from discant.formats.midi.writer import quarters_a_minute
from discant.formats.pictures import NARROW, WIDE, engrave, engraver
from discant.formats.wording import sentence
from discant.music.pitch import Pitch
from discant.music.rule import Rule
from discant.music.score import PlacedNote, Score

LOADER = PackageLoader("discant.formats.html", ".")
TEMPLATES = Environment(loader=LOADER, autoescape=True, undefined=StrictUndefined, trim_blocks=True)


class Mark(NamedTuple):
    """A sentence about some notes."""

    kind: str
    """A key of COLOURS."""
    place: str
    text: str
    notes: Sequence[PlacedNote]
    rule: str = ""


class Family(NamedTuple):
    """A pattern: some passages that are alike, each with its place in words."""

    label: str
    text: str
    colour: str
    occurrences: Sequence[tuple[str, Sequence[PlacedNote]]]


class Link(NamedTuple):
    text: str
    address: str


@dataclass(frozen=True)
class Panel:
    heading: str
    score: Score | None = None
    lines: Sequence[str] = ()
    marks: Sequence[Mark] = ()
    costs: Sequence[tuple[str, float]] = ()
    intervals: bool = True
    bits: Sequence[float] = ()
    cantus_voice: int | None = None
    """Its notes are only coloured by marks that concern no other voice."""
    families: Sequence[Family] = ()
    """Where two share a note, it has the colour of the smaller."""
    plots: Sequence[Plot] = ()
    charts: Sequence[Chart] = ()
    table: Sequence[Sequence[object]] = ()
    """As that of a page."""
    confidence: Sequence[float] = ()

    @property
    def appearance(self) -> Appearance:
        """A note with several marks has the colour of the gravest."""
        colours: dict[tuple[int, Fraction, Pitch], str] = {}
        for family in sorted(self.families, key=lambda family: -len(family.occurrences[0][1])):
            notes = (note for _, own in family.occurrences for note in own)
            colours |= {(note.voice, note.onset, note.pitch): family.colour for note in notes}
        labels: dict[tuple[int, Fraction], list[tuple[str, str]]] = {}
        for family in self.families:
            for start in {(own[0].voice, own[0].onset) for _, own in family.occurrences if own}:
                labels.setdefault(start, []).append((family.label, family.colour))
        for mark in sorted(self.marks, key=lambda mark: list(COLOURS).index(mark.kind), reverse=True):
            blamed = [note for note in mark.notes if note.voice != self.cantus_voice] or mark.notes
            colours |= {(note.voice, note.onset, note.pitch): COLOURS[mark.kind] for note in blamed}
        return Appearance(
            colours, self.intervals, blanks=True, bits=self.bits, confidence=self.confidence, labels=labels
        )


@dataclass(frozen=True)
class Page:
    title: str
    panels: Sequence[Panel]
    lines: Sequence[str] = ()
    rules: Mapping[str, Rule] = field(default_factory=dict)
    """Those that marks and costs name are printed."""
    table: Sequence[Sequence[object]] = ()
    """Its first row is the heading, and a cell may be a Link."""
    index: Link | None = None
    """The page that lists this one."""


def panel_link(text: str, number: int) -> Link:
    """To a panel of the same page. They count from 1."""
    return Link(text, f"#panel-{number}")


def drawn(panel: Panel, seeds: Iterator[int]) -> dict[str, object]:
    """What a template needs to show and play a panel."""
    pictures, sounds, tempo = {}, [], 0
    if score := panel.score:
        try:
            pages = engraver(score, panel.appearance)
            for name, width in (("wide", WIDE), ("narrow", NARROW)):
                pictures[name] = _inline(pages(width, next(seeds)))
        except InputError as error:
            if not (panel.lines or panel.marks or panel.families):
                raise
            panel = replace(panel, lines=[*panel.lines, sentence(f"the notes are not shown: {error}")])
        sounds = [
            [note_id(voice, n.onset, n.pitch), float(n.onset), float(n.duration), n.pitch.midi, voice]
            for voice, n in score.in_order()
            if n.pitch
        ]
        tempo = quarters_a_minute(score)
    return {"panel": panel, "pictures": pictures, "sounds": sounds, "tempo": tempo}


def render(page: Page) -> str:
    seeds = count(1)
    panels = [drawn(panel, seeds) for panel in page.panels]
    named = {mark.rule for panel in page.panels for mark in panel.marks}
    named |= {name for panel in page.panels for name, _ in panel.costs}
    rules = {name: rule for name, rule in sorted(page.rules.items()) if name in named}
    return TEMPLATES.get_template("page.html").render(
        page=page, panels=panels, rules=rules, ids=_ids, Link=Link
    )


def snippet(page: Page) -> str:
    """The panels without style or script, for a notebook."""
    pictures = [
        _inline(engrave(panel.score, panel.appearance, seed=seed)) if panel.score else ""
        for seed, panel in enumerate(page.panels, 1)
    ]
    shown = zip(page.panels, pictures, strict=True)
    return TEMPLATES.get_template("snippet.html").render(page=page, shown=shown, colours=COLOURS)


def _inline(pages: list[str]) -> Markup:
    """A note is in both pictures, and when tied has several heads, so its id becomes a shared attribute."""
    return Markup(re.sub(r'<g id="(n\d+-[\w-]+)_\d+"', r'<g data-note="\1"', "".join(pages)))


def _ids(notes: Sequence[PlacedNote]) -> str:
    return " ".join(note_id(note.voice, note.onset, note.pitch) for note in notes)
