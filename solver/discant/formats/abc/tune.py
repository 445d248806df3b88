"""One ABC tune: its fields, and the signs in its lines of music."""

import re
from fractions import Fraction
from functools import lru_cache

from discant.errors import InputError
from discant.formats.abc.fields import (
    StaffOptions,
    parse_key,
    parse_metre,
    parse_unit,
    plain_text,
    staff_options,
)
from discant.formats.abc.voice import LENGTH, NOTE, AbcVoice, Settings
from discant.formats.sheets.repeats import Repeats
from discant.formats.sheets.sheet import Sheet
from discant.formats.sheets.sizes import refuse_oversize
from discant.music.score import COMMON_TIME

_INLINE_FIELD = r"\[[A-Za-z]:[^][]*\]"
_WORDS = r'"(?:\\"(?=[A-Za-z])|[^"])*"'
_DECORATION = r"![^!|\s]*!|!(?=[^!|]{0,40}[h-t])[^!|]{0,40}!|\+[^+|]*\+"
"""Between two ! that only break lines there are notes, and no word."""
_SYMBOL = r"[.~H-Wh-w]"
_ENDINGS = r"[0-9][0-9,-]{0,40}"
_TOKEN = re.compile(
    r"(?P<spacing>[\s`\\$]+|y[0-9]*)"
    rf"|(?P<note>{NOTE})"
    rf"|(?P<field>{_INLINE_FIELD})"
    rf"|(?P<barline>(?P<bar>\[\|\](?=:\|)|:*\.?\[?\|[|\]]*:*|::+)(?:\s*\[?(?P<ending>{_ENDINGS}))?)"
    rf"|(?P<bracket>\[{_ENDINGS})"
    r"|\((?P<tuplet>(?:[1-9][0-9]|[2-9])(?::[0-9]{0,2}){0,2})"
    r"|(?P<slur>\.?\((?!&)[,']?|\))|(?P<tie>\.?-)"
    rf"|(?P<old_chord>\+(?!f+\+)(?:{NOTE} ?){{2,12}}\+)"
    rf"|(?P<words>{_WORDS})|(?P<decoration>{_DECORATION}|{_SYMBOL})|(?P<line_break>!)"
    r"|\{/?(?P<graces>[^{}]*)\}"
    rf"|(?P<chord>\[(?P<notes>[^][|]+)\](?P<stretch>{LENGTH})(?P<tied>-?))"
    rf"|(?P<rest>[zxZX]{LENGTH})"
    r"|(?P<broken>>{1,3}|<{1,3})|(?P<overlay>&)"
    r"|(?P<reserved>(?<![A-Ga-g])#|[*;?@])"
)
_MARKS = re.compile(rf"{_WORDS}|{_DECORATION}|{_SYMBOL}")
_NOT_NOTES = re.compile(rf"{_INLINE_FIELD}|{_WORDS}|{_DECORATION}")
_FIELD_CONTENTS = {"w": "lyrics", "W": "lyrics", "s": "decorations", "Q": "tempo marks", "m": "macros",
                   "P": "parts and their order", "T": "further titles"}  # fmt: skip


def refuse_oversize_music(lines: list[str]) -> None:
    """Counting letters takes a small part of the time that reading them does."""
    music = "".join(_NOT_NOTES.sub("", line) for line in lines)
    refuse_oversize(notes=sum(map(music.count, "ABCDEFGabcdefg")), rests=sum(map(music.count, "zxZX")))


class Tune:
    def __init__(self) -> None:
        self._sheet = Sheet()
        self.omitted = self._sheet.passed_over
        self._in_body = False
        self._defaults = Settings()
        self._declared: list[str] = []
        """The V: fields of the header, which build on a K: that comes after them."""
        self._voices: dict[str, AbcVoice] = {}
        self._current: AbcVoice | None = None
        self._order: list[str] = []
        """The voices' names from the top, if the file says."""
        self._symbols = {"H": "fermata", "S": "segno", "O": "coda"}

    @property
    def bars(self) -> int:
        return max((voice.bars for voice in self._voices.values()), default=0)

    def finished(self) -> Sheet:
        sheet = self._sheet
        names = dict.fromkeys([*(name for name in self._order if name in self._voices), *self._voices])
        voices = {name: self._voices[name] for name in names if name or self._voices[name].time}
        if drums := [name for name, voice in voices.items() if voice.settings.clef == "perc"]:
            self.omitted.add("percussion voices")
        voices = {name: voice for name, voice in voices.items() if name not in drums}
        lines = {name: voice.barlines() for name, voice in voices.items()}
        sheet.barlines = max(lines.values(), key=len, default=set())
        last = max(sheet.barlines, default=Fraction(0))
        for name, voice in voices.items():
            self._follow_directions(voice)
            if stray := [time for time in lines[name] - sheet.barlines if time < last]:
                first = min(stray)
                bar = sum(time < first for time in sheet.barlines)
                raise InputError(f"bar {bar} of voice {name[:20] or 1} is not as long as in the other voices")
        if sounding := [voice for voice in voices.values() if voice.staff.heads]:
            leader = min(sounding, key=lambda voice: voice.is_transposed)
            sheet.signatures = leader.signatures
            sheet.named_keys = {time: name for time, name in leader.named_keys.items() if name}
        sheet.staves = [voice.staff for voice in voices.values()]
        if any(voice.changes_clef for voice in self._voices.values()):
            self.omitted.add("clef changes")
        return sheet

    def set(self, letter: str, value: str) -> None:
        settings = self._current.settings if self._current else self._defaults
        if letter == "T" and not self._sheet.title:
            self._sheet.title = plain_text(value)
        elif letter == "V" and not value:
            raise InputError("V: names no voice")
        elif letter == "V" and not self._in_body:
            self._declared.append(value)
        elif letter == "V":
            name, *options = value.split(maxsplit=1)
            voice = self._select(name)
            if options:
                voice.configure(staff_options(options[0]))
        elif letter == "L":
            settings.unit = parse_unit(value)
        elif letter == "M":
            self._set_metre(value, settings)
        elif letter == "K":
            self._set_key(value, settings)
        elif letter == "I":
            self._instruct(value, settings)
        elif letter == "U":
            symbol, _, meaning = value.partition("=")
            self._symbols[symbol.strip()] = meaning.strip(' !+"^_')
        elif letter not in "Xr" and value:
            self.omitted.add(_FIELD_CONTENTS.get(letter, "header lines"))

    def _select(self, name: str) -> AbcVoice:
        if name not in self._voices:
            self._voices[name] = AbcVoice(self._defaults)
            refuse_oversize(voices=len(self._voices))
        self._current = self._voices[name]
        return self._current

    def _set_metre(self, value: str, settings: Settings) -> None:
        settings.metre = parse_metre(value)
        time = self._current.time if self._current else Fraction(0)
        if settings.metre:
            self._sheet.metres[time] = settings.metre
            return
        self._sheet.metres.pop(time, None)
        if value.lower() not in ("", "none"):
            self.omitted.add("metre signs")

    def _set_key(self, value: str, settings: Settings) -> None:
        options = staff_options(value)
        signature = parse_key(options.other_words, settings.signature)
        if self._current:
            self._current.configure(options, signature if options.other_words else None)
            return
        settings.signature = signature
        settings.apply(options)
        if not self._in_body:
            self._in_body = True
            is_short = (settings.metre or COMMON_TIME).length < 3
            settings.unit = settings.unit or parse_unit("1/16" if is_short else "1/8")
            for declared in self._declared:
                self.set("V", declared)
            self._current = next(iter(self._voices.values()), None)

    def _instruct(self, text: str, settings: Settings) -> None:
        """An I: field or a %% directive. Most of them concern only the look of the page."""
        name, *values = text.split() or [""]
        if name in ("score", "staves"):
            self._order = re.findall(r"\w+", " ".join(values))
        elif name == "propagate-accidentals":
            if values not in (["not"], ["octave"], ["pitch"]):
                raise InputError("propagate-accidentals is followed by not, octave or pitch")
            settings.propagation = values[0]
        elif name == "MIDI" and values == ["nobarlines"]:
            settings.propagation = "not"
        elif name == "MIDI" and re.fullmatch("transpose [+-]?[0-9]{1,2}", " ".join(values)):
            self._shift(StaffOptions(shifts={"playback": int(values[1])}))
        elif name.startswith("octave="):
            self._shift(staff_options(text))
        elif name in ("text", "center"):
            self.omitted.add("lines of text")
        elif name in ("MIDI", "transpose", "abc-include"):
            self.omitted.add(f"%%{name} directives")

    def _shift(self, options: StaffOptions) -> None:
        if self._current:
            self._current.configure(options)
        else:
            self._defaults.apply(options)

    def read(self, line: str) -> None:
        position = 0
        while position < len(line):
            if not (token := _TOKEN.match(line, position)):
                hint = "; a sharp stands before its note, as in ^F" if line[position] in "#♯" else ""
                raise InputError(f"cannot read {line[position : position + 12]!r}{hint}")
            position = token.end()
            if token["field"]:
                self.set(token[0][1], token[0][3:-1].strip())
            elif token.lastgroup not in ("spacing", "line_break"):
                self._take(token, self._current or self._select(""))
        refuse_oversize(bars=self._current.bars if self._current else 0)

    def _take(self, token: re.Match[str], voice: AbcVoice) -> None:
        text = token[0]
        match token.lastgroup:
            case "note" | "old_chord":
                voice.sound(text)
            case "chord":
                voice.sound(self._bare_notes(token["notes"], voice), token["stretch"], bool(token["tied"]))
            case "graces":
                voice.graces(token["graces"])
            case "rest" if text[0].isupper():
                voice.rest_for_bars(text[1:])
            case "rest":
                voice.rest(text[1:])
            case "barline":
                self._barline(token["bar"], token["ending"] or "", voice)
            case "bracket":
                self._sheet.repeats.bracket(voice.time, text)
            case "tuplet":
                voice.tuplet(*(int(number or 0) for number in token["tuplet"].split(":")))
            case "slur" if text == ")":
                voice.close_slur()
            case "slur":
                voice.open_slur()
            case "tie":
                voice.tie()
            case "broken":
                voice.break_rhythm(text)
            case "overlay":
                voice.overlay()
            case "reserved":
                self.omitted.add("stray signs (# * ; ? @)")
            case _:
                self._mark(text, voice)

    def _bare_notes(self, chord: str, voice: AbcVoice) -> str:
        for mark in _MARKS.findall(chord):
            self._mark(mark, voice)
        notes = re.sub(rf"[\s()`]|(?<=.)[zx]{LENGTH}", "", _MARKS.sub("", chord))
        if not notes or re.sub(NOTE, "", notes):
            raise InputError(f"cannot read the chord [{chord[:20]}]")
        return notes

    def _mark(self, text: str, voice: AbcVoice) -> None:
        name = self._symbols.get(text, text.strip('!+"^_'))
        if name in ("fermata", "invertedfermata"):
            voice.fermata = True
        elif _is_direction(name):
            voice.directions.append((name, voice.time))
        elif text[0] != '"':
            self.omitted.add("decorations")
        elif name.strip():
            self.omitted.add("chord symbols" if re.match(r'"\(?[A-G]', text) else "annotations")

    def _barline(self, sign: str, ending: str, voice: AbcVoice) -> None:
        voice.barline()
        self._follow_directions(voice)
        repeats = self._sheet.repeats
        if sign.startswith(":"):
            repeats.ends[voice.time] = 2 if "|" not in sign else 1 + len(sign) - len(sign.lstrip(":"))
        if sign.endswith(":"):
            repeats.starts.add(voice.time)
        if ending:
            repeats.bracket(voice.time, ending)
        if ":" not in sign and sign not in ("|", ".|", "[|]"):
            self._sheet.double_bars.add(voice.time)

    def _follow_directions(self, voice: AbcVoice) -> None:
        for words, time in voice.directions:
            self._sheet.repeats.direct(words, time, voice.time)
        voice.directions = []


@lru_cache(maxsize=256)
def _is_direction(words: str) -> bool:
    """Whether they say where to go on, as D.C. does."""
    return Repeats().direct(words, Fraction(0), Fraction(1))
