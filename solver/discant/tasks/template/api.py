"""`template`: the contour of a chant, the patterns of a bare contour, or the form of a piece."""

import os
import re
from itertools import pairwise

import numpy as np

from discant.clock import Clock
from discant.errors import InputError, blaming
from discant.formats.wording import plural
from discant.limits import TIME_LIMIT
from discant.music.chant import ALPHABET, in_alphabet, melody_of
from discant.music.score import Metre
from discant.music.underlay import NEUME, SYLLABLE, WORD
from discant.prolog.facts import quoted
from discant.prolog.worker import prolog
from discant.setting.sources import ScoreSource, name_of, only_one, read_scores
from discant.templates.contour.compiling import Compiled, grounded
from discant.templates.contour.discovery import SHORTEST_PATTERN, with_discovered
from discant.templates.contour.loading import names_a_template
from discant.templates.contour.notation import MOST_NOTES, Contour, Sign, contour_text
from discant.templates.contour.repeats import nested, repeats_in
from discant.templates.contour.template import AUTOMATIC, DIRECTIONS, Suite

_OPEN = {"neumes": NEUME, "syllables": SYLLABLE, "none": WORD + 1}
_WIDTH = 88


def template(
    score: ScoreSource,
    *,
    kind: str | None = None,
    shortest: int = SHORTEST_PATTERN,
    fixed: int = 2,
    open: str = "neumes",
    bars: int | None = None,
    meter: str | None = None,
) -> str:
    """The text of a template.

    From a pitched chant: its contour, with `o` at the start of each of the `open` groups, its range, so many
    `fixed` pitches, and its repeats of `shortest` notes or more. From a template: the patterns that its
    contour shows, ranked. From a piece in several voices, or with the kind `form`: the form of its first
    `bars`.
    """
    if kind not in (None, "contour", "form"):
        raise InputError(f"unknown kind of template {kind!r}; there are contour and form")
    is_template = isinstance(score, str | os.PathLike) and names_a_template(os.fspath(score))
    if kind == "form" and is_template:
        raise InputError(f"{name_of(score)} is a template already; name a piece")
    music = None if is_template else only_one(read_scores(score, whole=True), score)
    if music and (kind == "form" or (kind is None and len(music.voices) > 1)):
        from discant.templates.form.extraction import piece_form, played_piece
        from discant.templates.form.notation import form_text

        piece = played_piece(music, name_of(score), Metre.parse(meter) if meter else None)
        return form_text(piece_form(piece, name_of(score), bars))
    if bars is not None or meter:
        raise InputError("bars and meter are for the kind form")
    if shortest < 2 or fixed < 0 or open not in _OPEN:
        raise InputError(
            f"a pattern has 2 notes or more, fixed is 0 or more, and open is one of {', '.join(_OPEN)}"
        )
    if music is None:
        return _marked(str(score), shortest)
    with blaming(name_of(score)):
        pitches, underlay = melody_of(music)
        indices, shift = in_alphabet(pitches)
        if len(indices) > MOST_NOTES:
            raise InputError(f"a template has at most {MOST_NOTES:,} notes")
    with prolog() as worker:
        letters = {min(ways): letter for letter, ways in worker.contour_letters().items() if len(ways) == 1}
    known = set(np.linspace(0, len(indices) - 1, min(fixed, len(indices))).round().tolist())
    moves = ["o", *(letters[DIRECTIONS[np.sign(b - a) + 1]] for a, b in pairwise(indices))]
    moves = ["o" if note in underlay.gaps else move for note, move in enumerate(moves)]
    unknown = _OPEN[open if music.underlay else "none"]
    signs = [
        Sign("o" if starts >= unknown else move, starts, index if note in known else None)
        for note, (index, starts, move) in enumerate(zip(indices, underlay.breaks, moves, strict=True))
    ]
    repeats = nested(repeats_in([[str(index) for index in indices]], shortest), [], len(indices), AUTOMATIC)
    contour = Contour(signs, [stretch for name, repeat in repeats for stretch in repeat.stretches(name)])
    lines = [
        f"% The contour of a pitched chant, moved by {plural(shift, 'step')} to fit."
        if shift
        else "% The contour of a pitched chant."
    ]
    lines += [f"title({quoted(music.title)})."] * bool(music.title)
    lines.append(f"range({ALPHABET[min(indices)].atom}, {ALPHABET[max(indices)].atom}).")
    return "\n".join([*lines, *_facts(contour, underlay.text), ""])


def _facts(contour: Contour, text: str) -> list[str]:
    """Some words at a time, each text above its contour."""
    words, texts, facts = re.split(r"(?<!:) ", contour_text(contour)), text.split(), []
    while words:
        count = next((n for n in range(1, len(words)) if len(" ".join(words[: n + 1])) > _WIDTH), len(words))
        facts += [f"text({quoted(' '.join(texts[:count]))})."] * bool(texts) + [
            f'contour("{" ".join(words[:count])}").'
        ]
        words, texts = words[count:], texts[count:]
    return facts


def _marked(path: str, shortest: int) -> str:
    with prolog() as worker:
        bare, rules = grounded(worker, path, None, {}, Clock(TIME_LIMIT))
        written = worker.clauses_beside_contour()
    suite, found = with_discovered(Compiled(Suite([bare]), [rules], None), shortest, AUTOMATIC)
    lines = [f"% {plural(len(found), 'pattern')} found in the contour, the most significant first."]
    for name, (starts, length, significance) in found:
        places = ", ".join(str(start + 1) for start in starts)
        lines.append(f"%   {name}: {length} notes at {places}; {significance:.0f} bits")
    marked = suite.templates[0]
    return "\n".join([*lines, *_facts(marked.contour, marked.underlay.text), *written, ""])
