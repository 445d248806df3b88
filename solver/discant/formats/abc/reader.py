"""ABC 2.1 files: a header that sets defaults, then tunes, with free text between them.

verovio reads only one voice, and music21 runs voices together.
"""

import re
from collections.abc import Iterator
from dataclasses import dataclass, field
from typing import NamedTuple

from discant.errors import InputError, blaming
from discant.formats.abc.tune import Tune, refuse_oversize_music
from discant.formats.sheets.sheet import Sheet
from discant.formats.sheets.sizes import OversizeError, refuse_oversize
from discant.music.score import MOST_BARS

_FIELD = re.compile(r"(?![A-Ga-gxzZ]:[|:])([A-Za-z+]):(.*)")
_EMPTY, _MUSIC, _TEXT = "empty", "music", "text"
_WORD = re.compile(r"[a-z]*[h-tw][a-z]+|[a-z]+[h-tw]")
"""Letters that no run of notes has."""
_WORDS_AMONG_NOTES = re.compile(r'"[^"]*"|![^! ]*!|\+[^+ ]*\+|\[[A-Za-z]:[^\]]*\]')
_MOST_DEFAULTS = 1_000_000
"""Lines of the file's header, counted once for each tune."""


class _Line(NamedTuple):
    number: int
    kind: str
    """The letter of a field, or what else it is. A directive is an I: field."""
    text: str

    @property
    def is_field(self) -> bool:
        return self.kind not in (_EMPTY, _MUSIC, _TEXT)

    @property
    def looks_like_music(self) -> bool:
        has_signs = self.kind == _MUSIC and ("|" in self.text or self.text.startswith("[V:"))
        return has_signs and len(_WORD.findall(_WORDS_AMONG_NOTES.sub("", self.text))) < 2

    @property
    def opens_a_voice(self) -> bool:
        """As opposed to a sentence that happens to start with V:."""
        return self.kind == "V" and not re.fullmatch(r"[a-z]+ (?!treble|alto|tenor|bass)[^=]+", self.text)


@dataclass
class _Source:
    """The lines of one tune, and the free text that follows them."""

    lines: list[_Line]
    has_key: bool = False
    has_music: bool = False
    is_spaced_out: bool = False
    """It has an empty line before its first note, so that not every empty line can end it."""
    is_ended: bool = False
    free_text: list[_Line] = field(default_factory=list)

    def add(self, line: _Line) -> None:
        """An empty line ends a tune, unless what follows can only belong to it."""
        if line.kind == _EMPTY:
            self.is_spaced_out |= not self.has_music
            self.is_ended = self.has_key
            return
        if line.opens_a_voice or (self.is_spaced_out and line.looks_like_music):
            self.is_ended = False
        is_words = line.kind == _TEXT or (line.kind == _MUSIC and not self.has_key)
        is_late_field = line.is_field and line.kind != "V" and self.is_spaced_out
        if is_words or (self.is_ended and not is_late_field):
            self.free_text.append(line)
        else:
            self.lines.append(line)
            self.has_key |= line.kind == "K"
            self.has_music |= line.kind == _MUSIC


def read_abc(text: str) -> Iterator[Sheet | InputError]:
    """Each tune, or why it cannot be read. A slip in one tune of a collection does not spoil the others."""
    sources, bars = _sources(_lines(text)), 0
    if not any(source.has_key for source in sources):
        raise InputError("no K: line, which must come before the notes of an ABC tune")
    music = [[line.text for line in source.lines if line.kind == _MUSIC] for source in sources]
    for lines in music:
        refuse_oversize_music(lines)
    refuse_oversize(bars_in_all_its_pieces=sum(map(_bars_of_rest, music)))
    for source in sources:
        try:
            tune = _tune(source)
            refuse_oversize(bars_in_all_its_pieces=(bars := bars + tune.bars))
            yield _sheet(source, tune)
        except OversizeError:
            raise
        except InputError as error:
            yield error


def _bars_of_rest(music: list[str]) -> int:
    """As many as a tune may have: one with more is refused for itself."""
    rests = (count for line in music for count in re.findall("[ZX]([0-9]{1,9})", line))
    return min(MOST_BARS, sum(map(int, rests)))


def _lines(text: str) -> list[_Line]:
    """Without comments, and with each continued field as one line."""
    groups: list[list[_Line]] = []
    in_block = False
    for number, whole in enumerate(text.split("\n"), 1):
        line = _line(number, whole.strip())
        in_block = bool(re.match(r"\s*%%begin", whole)) or (in_block and not whole.startswith("X:"))
        if in_block:
            in_block, line = not re.match(r"\s*%%end", whole), _Line(number, _TEXT, "")
        if line and line.kind == "+" and groups and groups[-1][0].is_field:
            groups[-1].append(line)
        elif line:
            groups.append([line])
    return [parts[0]._replace(text=" ".join(part.text for part in parts)) for parts in groups]


def _line(number: int, whole: str) -> _Line | None:
    if not whole:
        return _Line(number, _EMPTY, "")
    text = re.sub(r"(?<!\\)%.*", "", re.sub("^%%", "I:", whole)).strip()
    if found := _FIELD.match(text):
        return _Line(number, found[1], found[2].strip())
    return _Line(number, _TEXT if text.startswith("#") else _MUSIC, text) if text else None


def _sources(lines: list[_Line]) -> list[_Source]:
    """The fields before the first X: are defaults for every tune, or with a K: among them, a tune."""
    starts = [index for index, line in enumerate(lines) if line.kind == "X"]
    opening = lines[: starts[0]] if starts else lines
    has_music = any(line.looks_like_music for line in opening)
    if not starts or (has_music and any(line.kind == "K" for line in opening)):
        first = next((index for index, line in enumerate(opening) if line.is_field), 0)
        starts, opening = [first, *starts], opening[:first]
    header = [line for line in opening if line.is_field and line.kind not in "KTV"]
    if len(header) * len(starts) > _MOST_DEFAULTS:
        raise InputError(f"its header has {len(header):,} lines, which is too many for {len(starts):,} tunes")
    sources = []
    for start, end in zip(starts, [*starts[1:], len(lines)], strict=True):
        sources.append(source := _Source(list(header)))
        for line in lines[start:end]:
            source.add(line)
    unused = {*opening} - {*header}
    sources[0].free_text += [line._replace(kind=_TEXT) for line in unused if line.kind != _EMPTY]
    return sources


def _first_line(source: _Source) -> int:
    return next((line.number for line in source.lines if line.kind == "X"), 1)


def _tune(source: _Source) -> Tune:
    if not source.has_key and any(line.kind == _MUSIC for line in source.free_text):
        raise InputError(f"the tune from line {_first_line(source)} has no K: line before its notes")
    tune = Tune()
    for number, kind, text in source.lines:
        with blaming(f"line {number}"):
            if kind == _MUSIC:
                tune.read(text)
            else:
                tune.set(kind, text)
    return tune


def _sheet(source: _Source, tune: Tune) -> Sheet:
    if any(line.kind != "I" or line.text.startswith(("text", "center")) for line in source.free_text):
        tune.omitted.add("lines of text")
    with blaming(f"the tune from line {_first_line(source)}"):
        sheet = tune.finished()
    if stray := next((line for line in source.free_text if line.looks_like_music), None):
        sheet.remarks.append(
            f"line {stray.number} looks like music, but was passed over: a tune runs from K: to an empty line"
        )
    return sheet
