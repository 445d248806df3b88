"""Reading text scores: one voice a line, top first."""

import re
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from discant.errors import InputError, suggestion
from discant.formats.stated import with_stated_fields
from discant.music.keys import parse_mode, signature_of
from discant.music.pitch import NAME, Pitch, parse_range
from discant.music.score import (
    CLEFS,
    COMMON_TIME,
    MOST_BARS,
    MOST_NOTES,
    MOST_VOICES,
    FreeBar,
    Metre,
    Note,
    Score,
    Voice,
)

SHORTEST = 256
MOST_SCORES = 500
_HEADER = re.compile(r"\s*(title|metre|meter|time|key|mode)\s*[:=](.*)", re.IGNORECASE)
_SETTING = re.compile(r"\s*(?:(scale)\s*[:=]([^0-9?/|]+)|(cantus)\s*[:=]\s*(none)\s*)", re.IGNORECASE)
"""Headers whose words can also label a voice."""
_HYPHEN = re.compile(r"(?<=[0-9.?~\]])[-\u2013\u2014]+|(?<!\S)[-\u2013\u2014]+(?!\S)")
"""Between notes, as opposed to the flat in B-3."""
_FOREIGN_NOTE = re.compile(
    r"(ut|do|re|mi|fa|sol?|la|[st]i|[a-h](is|es|s)?)[#b]?'*[0-9./]*|[0-9]{1,3}", re.IGNORECASE
)
"""As solfège, LilyPond, ABC or MIDI has it."""
_TOKEN = re.compile(r"\|[|\]]*|~|\[[^\]|]*\][^\s,|~]*|[^\s,|~]+")
_EVENT = re.compile(r"(?P<what>\[.*\]|[^/.]+)(?:/(?P<value>[0-9]{1,3}))?(?P<dots>\.{0,3})")
_NOTE_LIKE = re.compile(rf"\[?({NAME}[0-9]+|r(?=/)|\?)[\]/.0-9]*", re.IGNORECASE)


def parse_scores(text: str, name: str, metre: Metre | None, default_metre: Metre) -> list[Score]:
    """A `title:` line starts another score, where the music above has a title already."""
    lines, starts = text.split("\n"), [0]
    titles = [n for n, line in enumerate(lines) if re.match(r"\s*title\s*[:=]", line, re.IGNORECASE)]
    for before, title in pairwise(titles):
        if any(looks_like_notes(line.partition("%")[0]) for line in lines[before + 1 : title]):
            starts.append(title)
    if len(starts) > MOST_SCORES:
        raise InputError(f"{name}: more than {MOST_SCORES:,} titled scores")
    parts = ("\n" * start + "\n".join(lines[start:end]) for start, end in pairwise([*starts, len(lines)]))
    return [parse_score(part, name, metre, default_metre) for part in parts]


def parse_score(text: str, name: str = "score", metre: Metre | None = None,
                default_metre: Metre = COMMON_TIME) -> Score:  # fmt: skip
    """Read a text score. `metre` overrides its header, and `default_metre` stands in for none."""
    headers, lines = _sort_lines(text, name)
    if not lines:
        raise InputError(f"{name}: no notes found; write them like D4 F4 E4 D4")
    if len(lines) > MOST_VOICES:
        raise InputError(f"{name}: more than {MOST_VOICES} voices; each line, and each ';', starts one")
    if "metre" in headers and metre is None:
        number, written = headers["metre"]
        try:
            metre = Metre.parse(written)
        except InputError as error:
            raise InputError(f"{name}:{number}: {_brief(error)}") from None
    metre = metre or default_metre

    readers: list[_VoiceReader] = []
    for number, line in lines:
        reader = _VoiceReader(metre)
        try:
            reader.read(line)
        except InputError as error:
            bar = f", bar {reader.time // metre.length + 1}" if reader.started else ""
            raise InputError(f"{name}:{number}: voice {len(readers) + 1}{bar}: {_brief(error)}") from None
        if readers and reader.time != readers[0].time:
            bars = [f"{float(each.time / metre.length):g}" for each in (reader, readers[0])]
            raise InputError(
                f"{name}:{number}: voice {len(readers) + 1} lasts {bars[0]} bars, but voice 1 lasts "
                f"{bars[1]}; each line, and each ';', is a whole voice"
            )
        readers.append(reader)
    voices = tuple(reader.voice() for reader in readers)
    if len(voices) > 4 and all(len(voice.notes) == 1 for voice in voices):
        raise InputError(f"{name}: each line, and each ';', starts a voice; put a melody's notes on one line")
    if not any(voice.notes or voice.free_bars for voice in voices):
        raise InputError(f"{name}: no notes found, only rests")
    if sum(len(voice.notes) + len(voice.free_bars) for voice in voices) > MOST_NOTES:
        raise InputError(f"{name}: more than {MOST_NOTES:,} notes")
    if sum(voice.is_cantus for voice in voices) > 1:
        raise InputError(f"{name}: two voices are labelled as the cantus; write each voice on one line")
    if readers[0].time > MOST_BARS * metre.length:
        raise InputError(f"{name}: more than {MOST_BARS:,} bars")
    doubles = sorted({time for reader in readers for time in reader.double_bars if 0 < time < reader.time})
    if "cantus" in headers and any(voice.is_cantus for voice in voices):
        raise InputError(f"{name}:{headers['cantus'][0]}: it says that there is no cantus, but labels one")
    fields = {header: value for header, (_, value) in headers.items()}
    score = Score(voices, readers[0].time, metre, title=fields.get("title", ""), double_bars=tuple(doubles))
    try:
        final, mode = parse_mode(fields["key"]) if fields.get("key") else (None, None)
    except InputError as error:
        raise InputError(f"{name}:{headers['key'][0]}: {_brief(error)}") from None
    sharps = signature_of(final, mode) if final and mode else None
    return replace(with_stated_fields(score, fields), sharps=sharps if abs(sharps or 0) <= 7 else None)


def _brief(error: InputError) -> str:
    """A message quotes what it cannot read, which may be very long."""
    text = str(error)
    return text if len(text) <= 240 else f"{text[:60]}...{text[-170:]}"


def looks_like_notes(text: str) -> bool:
    return any(_NOTE_LIKE.fullmatch(token) for token in re.split(r"[\s,;:|~]+", _HYPHEN.sub(" ", text)))


def _sort_lines(text: str, name: str) -> tuple[dict[str, tuple[int, str]], list[tuple[int, str]]]:
    """Part header lines from voices, each with its line number."""
    headers: dict[str, tuple[int, str]] = {}
    voices: list[tuple[int, str]] = []
    for number, whole in enumerate(text.splitlines(), 1):
        line = whole.partition("%")[0].strip()
        if not voices and _is_bare_title(line):
            first, title = headers.get("title", (number, ""))
            headers["title"] = (first, f"{title} {line}".strip())
            continue
        is_title = line.lower().startswith("title") and not looks_like_notes(line.partition(";")[2])
        for part in [line] if is_title else line.split(";"):
            if header := _HEADER.fullmatch(part) or _SETTING.fullmatch(part):
                kind, value = (group for group in header.groups() if group is not None)
                kind = kind.lower()
                kind = {"meter": "metre", "time": "metre", "mode": "key"}.get(kind, kind)
                if kind in headers and kind != "title":
                    raise InputError(f"{name}:{number}: a second {kind}; a text score has one")
                headers[kind] = (number, value.strip())
            elif part.strip(", \t"):
                voices.append((number, part))
    return headers, voices


def _is_bare_title(line: str) -> bool:
    """Words above the music, as opposed to a voice with a mistake in it."""
    music = line.rpartition(":")[2]
    words = re.findall(r"[^\s,;|]+", music)
    if all(re.fullmatch(rf"{NAME}|r|[a-z][#b]?[0-9/.~]+", word, re.IGNORECASE) for word in words):
        return False
    pitches = re.findall(r"(?<![a-z])[a-h][#b♯♭]?[0-9]", music, re.IGNORECASE)
    parted = re.findall(r"[^\s,|-]+", music)
    is_foreign = len(parted) > 3 and all(map(_FOREIGN_NOTE.fullmatch, parted))
    is_header = any(_HEADER.fullmatch(part) or _SETTING.fullmatch(part) for part in line.split(";"))
    return not (is_header or is_foreign or len(pitches) > 1 or looks_like_notes(line))


class _VoiceReader:
    def __init__(self, metre: Metre) -> None:
        self.metre = metre
        self.time = Fraction(0)
        self.started = False
        self.double_bars: list[Fraction] = []
        self._label = Voice(())
        self._notes: list[Note] = []
        self._free: list[FreeBar] = []
        self._latest = 0  # how many notes the latest event has
        self._tied = False

    def voice(self) -> Voice:
        return replace(self._label, notes=tuple(self._notes), free_bars=tuple(self._free))

    def read(self, line: str) -> None:
        label, _, music = line.rpartition(":")
        self._label = parse_label(label)
        self.started = True
        previous = ""
        for token in _TOKEN.findall(_HYPHEN.sub(" ", music)):
            if token.startswith("|"):
                if filled := self.time % self.metre.length:
                    hint = "; put rests before an upbeat" if self.time < self.metre.length else ""
                    raise InputError(
                        f"a bar line after {float(filled):g} quarters, but a bar of {self.metre} "
                        f"has {float(self.metre.length):g}{hint}"
                    )
                self.double_bars += [self.time] if len(token) > 1 else []
                continue
            if token == "~":
                self._tie(previous)
            else:
                self._event(token)
            previous = token
        if self._tied:
            raise InputError("the last note is tied to nothing")
        if not self.time:
            raise InputError("no notes; write ? for each bar that the solver should fill")

    def _tie(self, previous: str) -> None:
        if previous == "?":
            self._free[-1] = replace(self._free[-1], runs_on=True)
        elif not self._latest or previous == "~":
            raise InputError("~ must follow a note")
        self._tied = True

    def _event(self, token: str) -> None:
        if token == "?":
            self._free_bar()
            return
        event = _EVENT.fullmatch(token)
        if not event:
            raise InputError(f"cannot read {token!r}; write a note like C#4/2, a rest like r/2, or ?")
        value = int(event["value"] or 1)
        if not 1 <= value <= SHORTEST:
            raise InputError(f"{token!r} has no such length; /2 is a half note and /32 a thirty-second")
        duration = Fraction(4, value) * (2 - Fraction(1, 2 ** len(event["dots"])))
        pitches = _parse_pitches(event["what"])
        if self._tied and not pitches:
            raise InputError("a note is tied to a rest")
        if self._tied and self._latest:
            self._lengthen(pitches, duration)
        else:
            self._notes += [Note(pitch, self.time, duration) for pitch in pitches]
        self._latest, self._tied = len(pitches), False
        self.time += duration

    def _free_bar(self) -> None:
        if self.time % self.metre.length:
            raise InputError("a bare ? is a whole bar; within a bar give it a length, like ?/4")
        if self._tied and self._latest:
            self._notes[-1] = replace(self._notes[-1], runs_on=True)
        self._free.append(FreeBar(self.time))
        self._latest, self._tied = 0, False
        self.time += self.metre.length

    def _lengthen(self, pitches: list[Pitch | None], duration: Fraction) -> None:
        held = self._notes[-self._latest :]
        before = [note.pitch for note in held]
        if len(pitches) == len(before) == 1 and None in (before[0], pitches[0]):
            pitches = [before[0] or pitches[0]]
        elif pitches != before:
            names = [" ".join(str(pitch or "?") for pitch in each) for each in (before, pitches)]
            raise InputError(f"{names[0]} is tied to {names[1]}; a tie joins equal pitches")
        self._notes[-self._latest :] = [
            Note(pitch, note.onset, note.duration + duration)
            for pitch, note in zip(pitches, held, strict=True)
        ]


def _parse_pitches(text: str) -> list[Pitch | None]:
    if text.lower() == "r":
        return []
    if text == "?":
        return [None]
    if not text.startswith("["):
        return [Pitch.parse(text)]
    chord = {Pitch.parse(word) for word in re.findall(r"[^\s,]+", text[1:-1])}
    if not chord:
        raise InputError("an empty chord")
    return [*sorted(chord, key=lambda pitch: pitch.height)]


def parse_label(label: str) -> Voice:
    voice, words = Voice(()), []
    for word in re.sub(r"\s*=\s*", "=", label).replace(",", " ").split():
        option, is_option, value = word.lower().partition("=")
        if not is_option:
            words.append(word)
        elif option == "range":
            voice = replace(voice, range=parse_range(value))
        elif option == "clef" and value in CLEFS:
            voice = replace(voice, clef=value)
        elif option == "clef":
            raise InputError(f"unknown clef {value!r}; choose from {', '.join(CLEFS)}")
        elif option == "species" and value in tuple("12345"):
            voice = replace(voice, species=int(value))
        elif option == "species":
            raise InputError(f"species={value}: the species are 1 to 5")
        else:
            raise InputError(f"unknown option {option!r}" + suggestion(option, ["clef", "range", "species"]))
    if ":" in "".join(words) or sum(map(looks_like_notes, words)) > 1:
        raise InputError("notes stand before a colon, where the voice's label belongs")
    return replace(voice, name=" ".join(words))
