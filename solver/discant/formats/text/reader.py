"""Reading text scores: one voice a line, top first. A `metre:` line within the music starts a new system."""

import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise
from typing import NamedTuple

from discant.errors import InputError, suggestion
from discant.formats.stated import with_stated_fields
from discant.formats.text.bars import UPBEAT, BarCounter, parse_quarters
from discant.formats.text.voice import FERMATA, HYPHEN, VoiceReader
from discant.music.fermatas import fermata_times
from discant.music.keys import parse_mode, signature_of
from discant.music.pitch import NAME, parse_range
from discant.music.score import CLEFS, COMMON_TIME, MOST_NOTES, MOST_VOICES, Metre, Score, Voice

MOST_SCORES = 500
_HEADERS = [
    re.compile(pattern, re.IGNORECASE)
    for pattern in (
        r"\s*(title|metre|meter|time|key|mode)\s*[:=](.*)",
        # These words can also label a voice.
        r"\s*(signature)\s*[:=]([^?/|]{1,12})",
        r"\s*(rules)\s*[:=](\s*[a-z_./]{3,40}(?:\s*[,+]\s*[a-z_]{3,40})*\s*)",
        r"\s*(choose)\s*:(.*=.*|\s*[a-z_]{4}.*)",
        r"\s*(scale)\s*[:=]([^0-9?/|]+)",
        r"\s*(cantus)\s*[:=]\s*(none)\s*",
        r"\s*(upbeat|pickup|anacrusis)\s*[:=](?!.*(?:\?|\b(?:[a-g][^\s\d]{0,2}[0-9]|r\b)))(.*)",
        r"\s*(bar\s+[0-9]{1,6})\s*[:=](\s*[0-9.].*)",
    )
]
_USUAL_WORDS = {"meter": "metre", "time": "metre", "mode": "key", "pickup": "upbeat", "anacrusis": "upbeat"}
_FOREIGN_NOTE = re.compile(
    r"(ut|do|re|mi|fa|sol?|la|[st]i|[a-h](is|es|s)?)[#b]?'*[0-9./]*|[0-9]{1,3}", re.IGNORECASE
)
"""As solfège, LilyPond, ABC or MIDI has it."""
_NOTE_LIKE = re.compile(rf"\[?({NAME}[0-9]+|r(?=/)|\?+)[\]/.0-9]*", re.IGNORECASE)
_OTHER_FERMATAS = re.compile("[\N{MODIFIER LETTER CIRCUMFLEX ACCENT}\N{MUSICAL SYMBOL FERMATA}]")


class _Line(NamedTuple):
    number: int
    text: str


class _System(NamedTuple):
    metre: _Line | None
    """The line that changes it. The first system has the header's."""
    voices: list[_Line]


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
    headers, systems = _sort_lines(text, name)
    if not systems[0].voices:
        raise InputError(f"{name}: no notes found; write them like D4 F4 E4 D4")
    if len(systems[0].voices) > MOST_VOICES:
        raise InputError(f"{name}: more than {MOST_VOICES} voices; each line, and each ';', starts one")
    if "metre" in headers and metre is None:
        with _blaming_line(name, headers["metre"]):
            metre = Metre.parse(headers["metre"].text)
    score = _music(systems, headers, name, metre or default_metre)
    voices = score.voices
    if len(voices) > 4 and all(len(voice.notes) == 1 for voice in voices):
        raise InputError(f"{name}: each line, and each ';', starts a voice; put a melody's notes on one line")
    if not any(voice.notes or voice.free_bars for voice in voices):
        raise InputError(f"{name}: no notes found, only rests")
    if sum(len(voice.notes) + len(voice.free_bars) for voice in voices) > MOST_NOTES:
        raise InputError(f"{name}: more than {MOST_NOTES:,} notes")
    if sum(voice.is_cantus for voice in voices) > 1:
        raise InputError(f"{name}: two voices are labelled as the cantus; write each voice on one line")
    if "cantus" in headers and any(voice.is_cantus for voice in voices):
        raise InputError(
            f"{name}:{headers['cantus'].number}: it says that there is no cantus, but labels one"
        )
    fields = {header: line.text for header, line in headers.items()}
    sharps = None
    if fields.get("key"):
        with _blaming_line(name, headers["key"]):
            final, mode = parse_mode(fields["key"])
        sharps = signature_of(final, mode) if final and mode else None
    if "signature" in headers:
        from discant.formats.text.signatures import parse_signature

        with _blaming_line(name, headers["signature"]):
            sharps = parse_signature(fields["signature"])
    score = replace(score, title=fields.get("title", ""), sharps=sharps if abs(sharps or 0) <= 7 else None)
    return with_stated_fields(score, fields)


def _music(systems: list[_System], headers: dict[str, _Line], name: str, opening: Metre) -> Score:
    """The voices, in their bars."""
    odd_lengths = _odd_lengths(headers, name, opening)
    readers = [VoiceReader(BarCounter(opening, odd_lengths)) for _ in systems[0].voices]
    labels = [Voice(()) for _ in readers]
    metre, changes = opening, []
    for system in systems:
        if system.metre:
            with _blaming_line(name, system.metre):
                before, metre = metre, Metre.parse(system.metre.text)
                if len(system.voices) != len(readers):
                    raise InputError(
                        f"the number of voices changes from {len(readers)} to {len(system.voices)}; "
                        "below a change of metre, give each voice one more line"
                    )
            changes += [(readers[0].bars.time, metre)] * (metre != before)
        for index, (reader, line) in enumerate(zip(readers, system.voices, strict=True)):
            label, music = _label_and_music(line.text)
            with _blaming_line(name, line, f"voice {index + 1}: "):
                labels[index] = _relabelled(labels[index], parse_label(label))
            reader.bars.take_metre(metre)
            try:
                reader.read(music, is_last=system is systems[-1], line=line.number)
            except InputError as error:
                place = f"voice {index + 1}, bar {reader.bars.number}"
                raise InputError(f"{name}:{line.number}: {place}: {_brief(error)}") from None
        bars = _common_bars(readers, system, name)

    voices = tuple(
        replace(label, notes=tuple(reader.notes), free_bars=tuple(reader.free_bars))
        for label, reader in zip(labels, readers, strict=True)
    )
    doubles = sorted({time for reader in readers for time in reader.double_bars if 0 < time < bars.time})
    fermatas = fermata_times(span for reader in readers for span in reader.fermatas)
    score = Score(voices, bars.time, opening, tuple(changes), double_bars=tuple(doubles), fermatas=fermatas)
    if any(reader.braces for reader in readers):
        from discant.formats.text.braces import with_marks

        score = with_marks(score, [reader.braces for reader in readers], name)
    if not odd_lengths:
        return score
    starts = tuple(line for line in bars.lines if line < bars.time)
    if UPBEAT in odd_lengths or starts != score.barlines[:-1]:
        score = replace(score, bar_starts=starts)
    _check_odd_bars(score, odd_lengths, bars.number - (not bars.filled), headers, name)
    return score


def _odd_lengths(headers: dict[str, _Line], name: str, metre: Metre) -> dict[int, Fraction]:
    """What the headers `upbeat` and `bar N` say, by bar number."""
    lengths = {}
    for header, line in headers.items():
        if header == "upbeat" or header.startswith("bar "):
            with _blaming_line(name, line, f"{header}: "):
                length = parse_quarters(line.text)
                if header == "upbeat" and length >= metre.length:
                    raise InputError(
                        f"it must be shorter than a bar of {metre}, or {float(metre.length):g} quarters"
                    )
                if header != "upbeat" and not length:
                    raise InputError("a bar cannot be 0 quarters long")
            if length:
                lengths[UPBEAT if header == "upbeat" else int(header.split()[1])] = length
    return lengths


def _check_odd_bars(score: Score, lengths: dict[int, Fraction], last: int, headers: dict[str, _Line],
                    name: str) -> None:  # fmt: skip
    for bar, length in lengths.items():
        with _blaming_line(name, headers[_header_of(bar)]):
            if last == UPBEAT:
                raise InputError("the music does not go beyond its upbeat")
            if bar > last:
                raise InputError(f"there is no bar {bar}; the last is bar {last}")
            if bar == 1 and score.pickup and UPBEAT not in lengths:
                raise InputError("a short first bar is an upbeat; write 'upbeat' in place of 'bar 1'")
            if bar == last and length > score.metre_at(score.length).length:
                raise InputError(
                    "the last bar cannot be longer than its metre; tie its notes over a bar line"
                )


def _header_of(bar: int) -> str:
    return "upbeat" if bar == UPBEAT else f"bar {bar}"


def _common_bars(readers: list[VoiceReader], system: _System, name: str) -> BarCounter:
    """All the voices end together. A `?` at the end is as short as the other voices' last bar."""
    guide = next((index for index, reader in enumerate(readers) if not reader.ends_free), 0)
    bars = readers[guide].bars
    for index, (reader, line) in enumerate(zip(readers, system.voices, strict=True)):
        if reader.bars.time != bars.time and not (
            reader.ends_free and reader.bars.time == bars.end and bars.filled
        ):
            raise InputError(
                f"{name}:{line.number}: voice {index + 1} lasts {reader.bars.bars_gone} bars, but voice "
                f"{guide + 1} lasts {bars.bars_gone}; each line, and each ';', is a whole voice"
            )
    return bars


def _label_and_music(line: str) -> tuple[str, str]:
    """The label ends at the last colon that is not in braces."""
    colon = _with_braces_blank(line).partition("{")[0].rfind(":")
    return line[: max(colon, 0)], line[colon + 1 :]


def _relabelled(voice: Voice, label: Voice) -> Voice:
    """A later system may repeat a voice's label, or add to it."""
    if voice.name and label.name and voice.name.lower() != label.name.lower():
        raise InputError(
            f"it is {label.name!r} here, but {voice.name!r} above; keep the voices in the same order"
        )
    for option in ("clef", "range", "species"):
        old, new = getattr(voice, option), getattr(label, option)
        if old and new and old != new:
            raise InputError(f"its {option} cannot change")
        voice = replace(voice, **{option: old or new})
    return replace(voice, name=voice.name or label.name)


@contextmanager
def _blaming_line(name: str, line: _Line, subject: str = "") -> Iterator[None]:
    try:
        yield
    except InputError as error:
        raise InputError(f"{name}:{line.number}: {subject}{_brief(error)}") from None


def _brief(error: InputError) -> str:
    """A message quotes what it cannot read, which may be very long."""
    text = str(error)
    return text if len(text) <= 240 else f"{text[:60]}...{text[-170:]}"


def looks_like_notes(text: str) -> bool:
    tokens = re.split(r"[\s,;:|~^{]+", HYPHEN.sub(" ", _OTHER_FERMATAS.sub(FERMATA, text)))
    return any(map(_NOTE_LIKE.fullmatch, tokens))


def _header(text: str) -> tuple[str, str] | None:
    """Its usual name, and its value."""
    found = next(filter(None, (pattern.fullmatch(text) for pattern in _HEADERS)), None)
    if not found:
        return None
    word, *number = found[1].lower().split()
    return _header_of(int(number[0])) if number else _USUAL_WORDS.get(word, word), found[2].strip()


def _sort_lines(text: str, name: str) -> tuple[dict[str, _Line], list[_System]]:
    """Part the headers from the voices, and the voices into systems."""
    headers: dict[str, _Line] = {}
    systems = [_System(None, [])]
    late: list[tuple[int, str]] = []  # the headers that stand below some music
    for number, whole in enumerate(text.splitlines(), 1):
        line = _without_comment(whole).strip()
        if not systems[0].voices and _is_bare_title(line):
            first, title = headers.get("title", (number, ""))
            headers["title"] = _Line(first, f"{title} {line}".strip())
            continue
        is_title = line.lower().startswith("title") and not looks_like_notes(line.partition(";")[2])
        for part in [line] if is_title else line.split(";"):
            kind, value = _header(part) or ("", "")
            if not kind:
                if part.strip(", \t"):
                    systems[-1].voices.append(_Line(number, _OTHER_FERMATAS.sub(FERMATA, part)))
            elif kind == "metre" and systems[0].voices:
                systems.append(_System(_Line(number, value), []))
            elif kind in headers and kind != "title":
                raise InputError(f"{name}:{number}: a second {kind}; a text score has one")
            else:
                headers[kind] = _Line(number, value)
                late += [(number, kind)] * bool(systems[0].voices)
    if len(systems) == 2 and systems[1].metre and not systems[1].voices and "metre" not in headers:
        return headers | {"metre": systems[1].metre}, systems[:1]
    if idle := next((system.metre for system in systems if not system.voices), None):
        raise InputError(f"{name}:{idle.number}: no music follows this change of metre")
    if late and systems[1:]:
        raise InputError(
            f"{name}:{late[0][0]}: only the metre can change; put the {late[0][1]} above the music"
        )
    return headers, systems


def _without_comment(line: str) -> str:
    """In braces, as in `{ii%7}`, the sign is part of a numeral."""
    return line[: len(_with_braces_blank(line).partition("%")[0])]


def _with_braces_blank(line: str) -> str:
    return re.sub(r"\{[^{}]*\}", lambda found: " " * len(found[0]), line) if "{" in line else line


def _is_bare_title(line: str) -> bool:
    """Words above the music, as opposed to a voice with a mistake in it."""
    music = line.rpartition(":")[2]
    words = re.findall(r"[^\s,;|^]+", music)
    if all(re.fullmatch(rf"{NAME}|r|[a-z][#b]?[0-9/.~]+", word, re.IGNORECASE) for word in words):
        return False
    pitches = re.findall(r"(?<![a-z])[a-h][#b♯♭]?[0-9]", music, re.IGNORECASE)
    parted = re.findall(r"[^\s,|-]+", music)
    is_foreign = len(parted) > 3 and all(map(_FOREIGN_NOTE.fullmatch, parted))
    is_header = any(map(_header, line.split(";")))
    return not (is_header or is_foreign or len(pitches) > 1 or looks_like_notes(line))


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
