"""Reading the music of one voice of a text score."""

import re
from dataclasses import replace
from fractions import Fraction
from functools import cache
from typing import NamedTuple

from discant.errors import InputError
from discant.formats.text.bars import BarCounter, quarters_text
from discant.music.pitch import Pitch
from discant.music.score import FreeBar, Note

SHORTEST = 256
TIE, FERMATA = "~", "^"
FREE_BAR, REST_OF_BAR = "?", "?..."
HYPHEN = re.compile(r"(?<=[0-9.?~^\]])[-\u2013\u2014]+|(?<!\S)[-\u2013\u2014]+(?!\S)")
"""Between notes, as opposed to the flat in B-3."""
_PLAIN = r"(?:[^\s,|~^{]|\^(?=[^\s,|~^{]))"
"""A ^ straight before a note is no fermata: in ABC it is a sharp."""
_TOKEN = re.compile(rf"\|[|\]]*|~|\[[^\]|]*\]{_PLAIN}*|{_PLAIN}+|\^|\{{[^}}]*\}}?")
"""A bar line, an event, or what belongs to the event before it: a sign, or text in braces."""
_EVENT = re.compile(r"(?P<what>\[.*\]|[^/.]+)(?:/(?P<value>[0-9]{1,3}))?(?P<dots>\.{0,3})")

Pitches = list[Pitch | None]
"""Of a note or a chord. A rest has none."""


class Braces(NamedTuple):
    """Figures or numerals, not yet read, and the time of the event before them."""

    text: str
    start: Fraction
    end: Fraction
    line: int
    bar: int


class VoiceReader:
    """It is given the voice's line of each system in turn."""

    def __init__(self, bars: BarCounter) -> None:
        self.bars = bars
        self.notes: list[Note] = []
        self.free_bars: list[FreeBar] = []
        self.double_bars: list[Fraction] = []
        self.fermatas: list[tuple[Fraction, Fraction]] = []
        """The start and end of each note, rest or free bar that has one."""
        self.braces: list[Braces] = []
        self._written = Fraction(0), bars.number  # the time and bar of the latest event, tied to or not
        self._latest = 0  # how many notes the latest event has
        self._since = Fraction(0)  # when it began, or the note that it is tied from
        self._signs: set[str] | None = None  # those that it has; None before the first event
        self._has_fermata = False

    @property
    def ends_free(self) -> bool:
        return bool(self.free_bars) and self.free_bars[-1].onset == self._since

    @property
    def _tied(self) -> bool:
        return TIE in (self._signs or ())

    def read(self, music: str, is_last: bool, line: int) -> None:
        start, tokens = self.bars.time, _TOKEN.findall(HYPHEN.sub(" ", music))
        for count, token in enumerate(tokens, 1):
            if token.startswith("|"):
                self._bar_line(token, closes_score=is_last and count == len(tokens))
            elif token in (TIE, FERMATA):
                self._sign(token, follows_event=count > 1 and not tokens[count - 2].startswith("|"))
            elif token.startswith("{"):
                if count == 1 or tokens[count - 2].startswith("|"):
                    raise InputError(f"{token} must follow a note or a rest")
                self.braces.append(Braces(token, self._written[0], self.bars.time, line, self._written[1]))
            else:
                self._event(token)
        if self.bars.time == start:
            raise InputError("no notes; write ? for each bar that the solver should fill")
        if is_last and self._tied:
            raise InputError("the last note is tied to nothing")
        if not is_last and self.bars.filled:
            raise InputError(f"the metre changes {self.bars.shortfall()}")

    def _bar_line(self, token: str, closes_score: bool) -> None:
        bars = self.bars
        if bars.filled and not (closes_score and bars.completes_upbeat):
            may_be_upbeat = bars.number == 1 and len(bars.lines) == 1
            hint = f"; for an upbeat, put the line 'upbeat: {quarters_text(bars.filled)}' above the music"
            raise InputError(f"a bar line {bars.shortfall()}{hint * may_be_upbeat}")
        if len(token) > 1:
            self.double_bars.append(bars.time)

    def _sign(self, sign: str, follows_event: bool) -> None:
        """A tie may also stand after the bar line."""
        fits = self._latest or self.ends_free if sign == TIE else follows_event
        if self._signs is None or sign in self._signs or not fits:
            raise InputError(f"{sign} must follow a note")
        self._signs.add(sign)
        if sign == FERMATA and not self._has_fermata:
            self.fermatas.append((self._since, self.bars.time))
            self._has_fermata = True
        elif sign == TIE and self.ends_free:
            self.free_bars[-1] = replace(self.free_bars[-1], runs_on=True)

    def _event(self, token: str) -> None:
        self._written = self.bars.time, self.bars.number
        is_held = self._tied and self._latest > 0 and token not in (FREE_BAR, REST_OF_BAR)
        if not is_held:
            self._since, self._has_fermata = self.bars.time, False
        duration = (
            self._free_bar(token) if token in (FREE_BAR, REST_OF_BAR) else self._timed_event(token, is_held)
        )
        self._signs = set()
        self.bars.advance(duration)
        if self._has_fermata:
            self.fermatas[-1] = (self._since, self.bars.time)

    def _timed_event(self, token: str, is_held: bool) -> Fraction:
        event = _EVENT.fullmatch(token)
        if FERMATA in token:
            raise InputError(f"cannot read {token!r}; write a fermata like G4/2^, and a sharp like G#4")
        if not event:
            raise InputError(f"cannot read {token!r}; write a note like C#4/2, a rest like r/2, or ?")
        value = int(event["value"] or 1)
        if not 1 <= value <= SHORTEST:
            raise InputError(f"{token!r} has no such length; /2 is a half note and /32 a thirty-second")
        duration = _length(value, len(event["dots"]))
        pitches = _parse_pitches(event["what"])
        if self._tied and not pitches:
            raise InputError("a note is tied to a rest")
        if is_held:
            held = self.notes[-self._latest :]
            pitches = _tied_pitches([note.pitch for note in held], pitches)
            self.notes[-self._latest :] = [Note(p, self._since, held[0].duration + duration) for p in pitches]
        else:
            self.notes += [Note(pitch, self._since, duration) for pitch in pitches]
        self._latest = len(pitches)
        return duration

    def _free_bar(self, token: str) -> Fraction:
        if self.bars.filled and token == FREE_BAR:
            raise InputError(
                "a bare ? is a whole bar; within a bar give it a length, like ?/4, or write ?... for the rest"
            )
        if self._tied and self._latest:
            self.notes[-self._latest :] = [replace(n, runs_on=True) for n in self.notes[-self._latest :]]
        self.free_bars.append(FreeBar(self.bars.time))
        self._latest = 0
        return self.bars.length - self.bars.filled


@cache
def _length(value: int, dots: int) -> Fraction:
    return Fraction(4, value) * (2 - Fraction(1, 2**dots))


def _parse_pitches(text: str) -> Pitches:
    if text.lower() == "r":
        return []
    if text == "?":
        return [None]
    if not text.startswith("["):
        return [Pitch.parse(text)]
    words = re.findall(r"\?|[^\s,?]+", text[1:-1])
    if not words:
        raise InputError("an empty chord")
    return _in_order([None if word == "?" else Pitch.parse(word) for word in words])


def _in_order(chord: Pitches) -> Pitches:
    """Each given pitch once, from the bottom up. An unknown keeps its place among them."""
    rising = sorted(set(filter(None, chord)), key=lambda pitch: pitch.height, reverse=True)
    return [rising.pop() if pitch else None for pitch in chord if rising or not pitch]


def _tied_pitches(before: Pitches, after: Pitches) -> Pitches:
    """An unknown on one side of a tie takes a pitch that only the other side gives."""
    new = list(set(filter(None, after)).difference(before))
    if len(before) != len(after) or len(new) > before.count(None):
        names = [" ".join(str(pitch or "?") for pitch in each) for each in (before, after)]
        raise InputError(f"{names[0]} is tied to {names[1]}; a tie joins equal pitches")
    if set(filter(None, before)) <= set(after):
        return after
    return _in_order([pitch or (new.pop() if new else None) for pitch in before])
