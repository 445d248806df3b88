"""ABC 2.1. music21 runs voices together when they are marked inline or written system by system."""

import re
from dataclasses import dataclass, field, replace
from fractions import Fraction

from discant.errors import InputError
from discant.music.pitch import LETTERS, Pitch, parse_name, signature_alterations, usual_steps
from discant.music.score import CLEFS, COMMON_TIME, Metre
from discant.readers.sheet import MODE_NAMES, Head, Sheet, Staff, metre_of

_LENGTH = r"(?:\d{0,4}(?:/\d{0,3}){0,6})"
_NOTE = rf"(\^\^?|__?|=)?([A-Ga-g])([,']*)({_LENGTH})(-?)"
_TOKEN = re.compile(
    r"\[(?P<field>[A-Za-z]:[^\]]*)\]"
    r"|(?P<bar>:*\[?\|[|\]]*:*|::+)(?:\s*\[?(?P<ending>\d[\d,-]*))?"
    r"|\((?P<tuplet>[2-9](?::\d?){0,2})"
    r"""|(?P<ornament>"[^"]*"|![^!|]*!|\+[^+|]*\+|\[\d[\d,-]*|[\s().~`\\$!H-Wh-wy]\d*)"""
    r"|\{/?(?P<graces>[^}]*)\}"
    rf"|\[(?P<chord>[^\]|]+)\](?P<stretch>{_LENGTH})(?P<tied>-?)"
    rf"|(?P<rest>[zxZX])(?P<silence>{_LENGTH})"
    r"|(?P<broken>>{1,3}|<{1,3})|(?P<tie>-)|(?P<overlay>&)"
    rf"|(?P<note>{_NOTE})"
)
_FLAT_SIDE = {"lyd": -1, "maj": 0, "ion": 0, "mix": 1, "dor": 2, "min": 3, "aeo": 3, "phr": 4, "loc": 5}
_SIGNS = {"^": 1, "^^": 2, "_": -1, "__": -2, "=": 0}
_SHORTHANDS = {"H": "fermata", "S": "segno", "O": "coda"}


@dataclass
class _Voice:
    unit: Fraction | None
    metre: Metre | None
    signature: dict[int, int]
    shifts: dict[str, int] = field(default_factory=dict)
    """Semitones, by the option that asks for them."""
    staff: Staff = field(default_factory=Staff)
    time: Fraction = Fraction(0)
    barlines: list[Fraction] = field(default_factory=lambda: [Fraction(0)])
    layer: int = 0
    accidentals: dict[int, int] = field(default_factory=dict)
    ties: dict[int, int] = field(default_factory=dict)
    """The alterations of the notes that are tied onward, by their place."""
    latest: tuple[int, Fraction, dict[int, int]] = (0, Fraction(0), {})
    """The latest chord or rest: where its heads start, its onset and its alterations."""
    stretches: list[Fraction] = field(default_factory=list)
    """What tuplets and broken rhythm do to the coming notes."""
    slurs: list[int] = field(default_factory=list)
    """Where in its heads the open ones start."""
    held: bool = False
    """The coming note has a fermata."""
    directions: list[tuple[str, Fraction]] = field(default_factory=list)
    """Words in this bar, which may be such as D.C."""


def read_abc(text: str) -> list[Sheet]:
    tunes: list[_Tune] = []
    for number, whole in enumerate(text.split("\n"), 1):
        line = re.sub(r"(?<!\\)%.*", "", whole).strip()
        is_field = re.match(r"[A-Za-z+]:(?![|:])", line)
        if line.startswith("X:") or (is_field and not tunes):
            tunes.append(_Tune())
        if tunes and (layout := re.match(r"\s*(?:%%|I:)\s*(?:score|staves)\b(.*)", whole)):
            tunes[-1].order = re.findall(r"\w+", layout[1])
        try:
            if is_field:
                tunes[-1].set(line[0], line[2:].strip())
            elif tunes and tunes[-1].started and not line.startswith("#"):
                tunes[-1].read(line)
        except InputError as error:
            raise InputError(f"line {number}: {error}") from None
    if not any(tune.started for tune in tunes):
        raise InputError("no K: line, which must come before the notes of an ABC tune")
    return [tune.finished() for tune in tunes if tune.started]


class _Tune:
    def __init__(self) -> None:
        self.started = False
        self.order: list[str] = []
        """The voices' names from the top, if the file says."""
        self._sheet = Sheet()
        self._voices: dict[str, _Voice] = {}
        self._defaults = self._voice = _Voice(None, None, signature_alterations(0))

    def finished(self) -> Sheet:
        sheet, voices = self._sheet, self._voices
        lines = max((voice.barlines for voice in voices.values()), key=len, default=[])
        sheet.barlines = set(lines)
        for name, voice in voices.items():
            self._direct(voice)
            if stray := [time for time in voice.barlines if time not in sheet.barlines and time < lines[-1]]:
                bar = sum(time < stray[0] for time in lines)
                raise InputError(f"bar {bar} of voice {name or 1} is not as long as in the other voices")
        names = dict.fromkeys([*(name for name in self.order if name in voices), *voices])
        sheet.staves = [voices[name].staff for name in names if name or voices[name].time]
        return sheet

    def _select(self, name: str) -> None:
        first = self._defaults
        fresh = _Voice(
            first.unit, first.metre, first.signature, dict(first.shifts), Staff([], first.staff.label)
        )
        self._voice = self._voices.setdefault(name, fresh)

    def set(self, letter: str, value: str) -> None:
        sheet = self._sheet
        concerned = [self._voice] if self.started else [self._defaults, *self._voices.values()]
        if letter == "T":
            sheet.title = sheet.title or value
        elif letter == "V":
            if not value:
                raise InputError("V: names no voice")
            self._select(value.split()[0])
            _set_options(self._voice, value.partition(" ")[2])
        elif letter == "L":
            if not (found := re.fullmatch(r"([1-9])\s*(?:/\s*([1-9]\d{0,2}))?", value.strip())):
                raise InputError(f"cannot read the note length L:{value[:20]}")
            for voice in concerned:
                voice.unit = Fraction(4 * int(found[1]), int(found[2] or 1))
        elif letter == "M" and (metre := _metre(value)):
            sheet.metres[self._voice.time] = metre
            for voice in concerned:
                voice.metre = metre
        elif letter == "K":
            self._set_key(value.strip(), concerned)

    def _set_key(self, value: str, concerned: list[_Voice]) -> None:
        for voice in concerned:
            _set_options(voice, value)
            voice.unit = voice.unit or Fraction(1, 4 if (voice.metre or COMMON_TIME).length < 3 else 2)
        if found := re.match(r"([A-G][#b]?)\s*([A-Za-z]*)(?![=\w])", value):
            word = "min" if found[2].lower() == "m" else found[2].lower()[:3]
            mode = word if word in _FLAT_SIDE else "maj"
            sharps = 0 if "exp" in value.split() else parse_name(found[1]).fifths - _FLAT_SIDE[mode]
            extra = re.findall(r"(?:^|\s)(\^\^?|__?|=)([A-Ga-g])", value)
            for voice in concerned:
                voice.signature = signature_alterations(sharps)
                voice.signature |= {LETTERS.index(letter.upper()): _SIGNS[sign] for sign, letter in extra}
            if not any(shift % 12 for shift in concerned[0].shifts.values()):
                self._sheet.signatures.setdefault(self._voice.time, sharps)
                self._sheet.named_keys.setdefault(self._voice.time, f"{found[1]} {MODE_NAMES[mode]}")
        if not self.started:
            self.started = True
            self._voice = next(iter(self._voices.values()), self._defaults)

    def read(self, line: str) -> None:
        position = 0
        while position < len(line):
            if not (token := _TOKEN.match(line, position)):
                raise InputError(f"cannot read {line[position : position + 12]!r}")
            position = token.end()
            if token["field"]:
                self.set(token["field"][0], token["field"][2:].strip())
            elif not (token["ornament"] or "x").isspace():
                if self._voice is self._defaults:
                    self._select("")
                if token["ornament"]:
                    self._decorate(token["ornament"], self._voice)
                else:
                    self._take(token, self._voice)

    def _decorate(self, sign: str, voice: _Voice) -> None:
        name = _SHORTHANDS.get(sign[0], sign.strip('!+"^_'))
        heads = voice.staff.heads
        if sign[0] == "(":
            voice.slurs.append(len(heads))
        elif sign[0] == ")":
            if voice.slurs and (first := voice.slurs.pop()) < len(heads):
                voice.staff.slurs.append((heads[first], heads[-1]))
        elif sign[0] == "[":
            self._sheet.repeats.bracket(voice.time, sign)
        elif name in ("fermata", "invertedfermata"):
            voice.held = True
        elif len(name) > 1:
            voice.directions.append((name, voice.time))

    def _direct(self, voice: _Voice) -> None:
        for words, time in voice.directions:
            self._sheet.repeats.direct(words, time, voice.time)
        voice.directions = []

    def _take(self, token: re.Match[str], voice: _Voice) -> None:
        assert voice.unit
        heads, (first, onset, alterations) = voice.staff.heads, voice.latest
        if bar := token["bar"]:
            voice.barlines.append(voice.time)
            voice.accidentals, voice.layer = {}, 0
            voice.held = False
            self._direct(voice)
            repeats = self._sheet.repeats
            if bar.startswith(":"):
                repeats.ends[voice.time] = 2 if "|" not in bar else 1 + len(bar) - len(bar.lstrip(":"))
            if bar.endswith(":"):
                repeats.starts.add(voice.time)
            repeats.bracket(voice.time, token["ending"] or "")
            self._sheet.double_bars |= {voice.time} if len(bar) > 1 and ":" not in bar else set()
        elif token["overlay"]:
            voice.time, voice.layer = voice.barlines[-1], voice.layer + 1
        elif token["tuplet"]:
            count, within, notes = (int(n or 0) for n in [*token["tuplet"].split(":"), "", ""][:3])
            compound = voice.metre is not None and voice.metre.beats in (6, 9, 12)
            within = within or (3 if count in (2, 4, 8) or (count not in (3, 6) and compound) else 2)
            voice.stretches = [Fraction(within, count)] * (notes or count)
        elif token["tie"]:
            heads[first:], voice.ties = [head._replace(tied=True) for head in heads[first:]], alterations
        elif broken := token["broken"]:
            shift = (1 - Fraction(1, 2 ** len(broken))) * (1 if ">" in broken else -1)
            heads[first:] = [head._replace(duration=head.duration * (1 + shift)) for head in heads[first:]]
            voice.time += (voice.time - onset) * shift
            voice.stretches[:1] = [(1 - shift) * next(iter(voice.stretches), 1)]
        elif token["graces"] is not None:
            for note in re.findall(_NOTE, token["graces"]):
                heads.append(Head(_pitches(voice, note)[1], voice.time, Fraction(0), voice.layer))
        elif token["rest"]:
            whole_bars = token["rest"].isupper()
            length = _length(token["silence"]) * (
                (voice.metre or COMMON_TIME).length if whole_bars else voice.unit
            )
            voice.latest, voice.ties, voice.held = (len(heads), voice.time, {}), {}, False
            if whole_bars and length < 40_000:
                bar_length = (voice.metre or COMMON_TIME).length
                voice.barlines += [voice.time + n * bar_length for n in range(1, int(length / bar_length))]
            voice.time += length * (voice.stretches.pop(0) if voice.stretches else 1)
        else:
            _sound(voice, token["note"] or token["chord"], token["stretch"] or "", bool(token["tied"]))


def _sound(voice: _Voice, chord: str, stretch: str, tied: bool) -> None:
    notes = re.findall(_NOTE, re.sub(r'"[^"]*"|![^!]*!', "", chord))
    if not notes or not voice.unit:
        raise InputError(f"cannot read the chord [{chord[:20]}]")
    unit = voice.unit * _length(stretch) * (voice.stretches.pop(0) if voice.stretches else 1)
    heads, alterations, ties = voice.staff.heads, dict[int, int](), {}
    voice.latest = len(heads), voice.time, alterations
    for note in notes:
        written, sounding = _pitches(voice, note)
        alterations[written.place] = written.alteration
        if tied or note[4]:
            ties[written.place] = written.alteration
        head = Head(sounding, voice.time, unit * _length(note[3]), voice.layer, tied or bool(note[4]))
        heads.append(head._replace(fermata=voice.held))
    voice.time, voice.ties, voice.held = voice.time + unit * _length(notes[0][3]), ties, False


def _pitches(voice: _Voice, note: tuple[str, ...]) -> tuple[Pitch, Pitch]:
    """As written and as it sounds. An accidental holds for its letter, in every octave, to the bar line."""
    sign, name, marks = note[:3]
    letter, octave = LETTERS.index(name.upper()), 4 + name.islower() + marks.count("'") - marks.count(",")
    if sign:
        voice.accidentals[letter] = _SIGNS[sign]
    alteration = voice.accidentals.get(letter, voice.signature[letter])
    written = Pitch(letter, alteration if sign else voice.ties.get(7 * octave + letter, alteration), octave)
    shift = sum(voice.shifts.values())
    return written, written.moved(usual_steps(shift), shift)


def _length(text: str) -> Fraction:
    top, *divisors = text.split("/")
    length = Fraction(int(top or 1))
    if not length or any(divisor and not int(divisor) for divisor in divisors):
        raise InputError(f"cannot read the length {text!r}")
    for divisor in divisors:
        length /= int(divisor or 2)
    return length


def _metre(value: str) -> Metre | None:
    value = {"C": "4/4", "C|": "2/2"}.get(value.strip(), value)
    found = re.match(r"\s*\(?((?:\d{1,2}\+)*\d{1,2})\)?\s*/\s*(\d{1,2})", value)
    return metre_of(sum(map(int, found[1].split("+"))), int(found[2])) if found else None


def _set_options(voice: _Voice, text: str) -> None:
    if found := re.search(r'\b(?:name|nm)=(?:"([^"]*)"|(\S+))', text):
        voice.staff.label = replace(voice.staff.label, name=found[1] or found[2] or "")
    text = re.sub(r'"[^"]*"|\b(?:name|nm|subname|snm)=\S+', "", text)
    if found := re.search(r"\b(treble|alto|tenor|bass)\d?([+-]8)?", text):
        clef = found[1] + "8" * (found[2] == "-8")
        voice.shifts["clef"] = {"-8": -12, "+8": 12}.get(found[2], 0)
        voice.staff.label = replace(voice.staff.label, clef=clef if clef in CLEFS else None)
    for option, amount in re.findall(r"\b(octave|transpose|t)=([+-]?\d{1,2})", text):
        voice.shifts[option] = int(amount) * (12 if option == "octave" else 1)
