"""Forms as the facts of a template, and back."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from typing import Any

from discant.errors import InputError, blaming
from discant.music.keys import Key
from discant.music.score import Metre
from discant.prolog.facts import Fact, quoted
from discant.templates.form.form import MOST_BARS, Form, Span

USAGES = {
    "title": 'title("...")',
    "metre": "metre(4/4)",
    "meter": "metre(4/4)",
    "key": "key(f, major)",
    "upbeat": "upbeat(1), in quarters",
    "bars": "bars(16)",
    "last_bar": "last_bar(4), in quarters",
    "density": "density(12), in notes a bar",
    "span": "span(a, 1, 4), span(a, 4:3, 6:1) or, 7 semitones higher, span(a, 5, 8, 7)",
    "phrase_end": "phrase_end(4), phrase_end(4:3) or, held for 2 quarters, phrase_end(4:3, 2)",
}
MOST_SPANS = 500
_WIDEST = 24
_FINEST = 24


def settings_from(facts: Sequence[Fact], name: str) -> dict[str, Any]:
    """All but the spans and phrase ends, which depend on the metre."""
    for fact in [fact for fact in facts if fact.name == "span"][MOST_SPANS:]:
        raise InputError(f"{fact.place}: a form has at most {MOST_SPANS} spans")
    given: dict[str, Any] = {}
    for fact in (fact for fact in facts if fact.name not in ("span", "phrase_end")):
        with blaming(fact.place):
            setting, value = "metre" if fact.name == "meter" else fact.name, _setting(fact)
            if given.setdefault(setting, value) != value:
                mixed = "mixed metres: " * (setting == "metre")
                raise InputError(
                    f"{mixed}a form has one {setting.replace('_', ' ')}; remove this or the earlier one"
                )
    if "bars" not in given:
        raise InputError(f"{name}: it has no length; write one like bars(16).")
    return given


def form_from(facts: Sequence[Fact], name: str, metre: Metre, overriding: bool) -> Form:
    """`metre` is for a template that names none, unless it is `overriding`."""
    given = settings_from(facts, name)
    metre = metre if overriding else given.get("metre", metre)
    upbeat = given.get("upbeat", Fraction(0))
    last_bar = given.get("last_bar", metre.length - upbeat)
    if upbeat >= metre.length or not 0 < last_bar <= metre.length:
        raise InputError(
            f"{name}: the upbeat must be shorter than a bar of {metre}, and the last bar no longer"
        )
    length = upbeat + (given["bars"] - 1) * metre.length + last_bar
    form = Form(
        metre,
        length,
        upbeat,
        key=given.get("key"),
        density=given.get("density"),
        title=given.get("title", ""),
    )
    spans, ends = [], {}
    for fact in (fact for fact in facts if fact.name in ("span", "phrase_end")):
        with blaming(fact.place):
            if fact.name == "span":
                spans.append(_span(form, fact))
            else:
                time, held = _phrase_end(form, fact)
                ends[time] = held
    return replace(form, spans=spans, phrase_ends=ends)


def _setting(fact: Fact) -> object:
    match fact.name, fact.arguments:
        case "title", [str(text)]:
            return text
        case "metre" | "meter", [("/", int(beats), int(unit))]:
            return Metre.parse(f"{beats}/{unit}")
        case "metre" | "meter", [str(text)]:
            return Metre.parse(text)
        case "key", [str(), *_] as words if all(isinstance(word, str) for word in words):
            return Key.parse(" ".join(words))
        case "bars", [int(count)]:
            if not 1 <= count <= MOST_BARS:
                raise InputError(f"a form has 1 to {MOST_BARS:,} bars")
            return count
        case "upbeat" | "last_bar", [length]:
            return _quarters(length, fact)
        case "density", [int() | Fraction() as notes] if 0 < notes < 1000:
            return float(notes)
    raise _misuse(fact)


def _misuse(fact: Fact) -> InputError:
    return InputError(f"write this as {USAGES[fact.name]}")


def _quarters(value: object, fact: Fact) -> Fraction:
    if isinstance(value, tuple) and value[0] == "/" and all(isinstance(n, int) and n for n in value[1:]):
        value = Fraction(*value[1:])
    if not isinstance(value, int | Fraction) or value < 0:
        raise _misuse(fact)
    if (value * _FINEST).denominator > 1:
        raise InputError(
            f"{float(value):g} quarters is no length of a note; for a triplet, write one like 4r3"
        )
    return Fraction(value)


def _moment(form: Form, place: object, fact: Fact) -> Fraction:
    match place:
        case (":", int(bar), beat):
            if not 1 <= (quarter := _quarters(beat, fact)) < form.metre.length + 1:
                raise InputError(
                    f"a bar of {form.metre} has no beat {float(quarter):g}; beats are quarters from 1"
                )
            return form.upbeat + (bar - 1) * form.metre.length + quarter - 1
    raise _misuse(fact)


def _inside(form: Form, start: Fraction, end: Fraction) -> None:
    if start < 0 or start >= form.length or end > form.length:
        raise InputError(
            f"this lies outside the piece, which runs from {form.words(Fraction(0))} "
            f"until {form.words(form.length)}; move it, or give more bars"
        )


def _span(form: Form, fact: Fact) -> Span:
    """Whole bars take in their upbeat, and leave out the next one's."""
    match fact.arguments:
        case [str() | int() as name, first, last, *rest] if rest == [] or (
            len(rest) == 1 and isinstance(rest[0], int)
        ):
            bar = form.metre.length
            start = (first - 1) * bar if isinstance(first, int) else _moment(form, first, fact)
            end = last * bar if isinstance(last, int) else _moment(form, last, fact)
            _inside(form, start, end)
            if end <= start:
                raise InputError("the span ends before it starts; give its first bar, and then its last")
            if rest and abs(rest[0]) > _WIDEST:
                raise InputError(f"a span is transposed by at most {_WIDEST} semitones")
            return Span(str(name), start, end, rest[0] if rest else 0, fact.place)
    raise _misuse(fact)


def _phrase_end(form: Form, fact: Fact) -> tuple[Fraction, Fraction | None]:
    match fact.arguments:
        case [place, *rest] if len(rest) < 2:
            time = _moment(form, (":", place, 1) if isinstance(place, int) else place, fact)
            held = _quarters(rest[0], fact) if rest else None
            _inside(form, time, time + (held or 0))
            if held is not None and not 0 < held <= form.metre.length and time + held != form.length:
                raise InputError("only the last chord may be held for more than a bar, and none for no time")
            return time, held
    raise _misuse(fact)


def form_text(form: Form) -> str:
    def number(value: Fraction) -> str:
        return f"{float(value):g}" if 8 % value.denominator == 0 else f"{value.numerator}r{value.denominator}"

    def moment(time: Fraction) -> str:
        bar, beat = form.place(time)
        return f"{bar}:{number(beat)}"

    def limits(span: Span) -> str:
        bar = form.metre.length
        if span.start % bar or span.end % bar:
            return f"{moment(span.start)}, {moment(span.end)}"
        return f"{span.start // bar + 1}, {span.end // bar}"

    bars, last_bar = form.frame.bars, form.length - form.frame.barlines[-2]
    head = [f"title({quoted(form.title)})."] * bool(form.title) + [f"metre({form.metre})."]
    head += [f"key({form.key.tonic.atom[:-1]}, {form.key.mode})."] if form.key else []
    head += [f"upbeat({number(form.upbeat)})."] * bool(form.upbeat) + [f"bars({bars})."]
    head += [f"last_bar({number(last_bar)})."] * (last_bar != form.metre.length - form.upbeat)
    head += [f"density({form.density:g})."] if form.density else []
    spans = [f"span({s.name}, {limits(s)}{f', {s.semitones}' * bool(s.semitones)})." for s in form.spans]
    ends = [
        f"phrase_end({moment(t)}{f', {number(held)}' if held else ''})."
        for t, held in form.phrase_ends.items()
    ]
    return "\n\n".join("\n".join(part) for part in (head, spans, ends) if part) + "\n"
