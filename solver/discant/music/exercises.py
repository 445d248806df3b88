"""Finding the exercises in a score, and giving each one bar to a note of its cantus."""

from collections.abc import Sequence
from dataclasses import replace
from fractions import Fraction
from itertools import pairwise

from discant.music.marks import with_marks_moved
from discant.music.playing import NOT_PLAYED_OUT
from discant.music.score import FreeBar, Metre, Note, Score, Voice

_SHORTEST_CANTUS = 7
"""Between double bars, fewer notes than this are only an exercise if they end where they began."""


def exercises(score: Score) -> list[Score]:
    """Double bars, or empty bars, part exercises when the parts have a cantus of their own."""
    if score.underlay or score.without_cantus:
        return [score]
    if not (score.double_bars or score.may_have_blanks):
        return [score]
    spans = _busy_bars(score)
    busy = {bar for span in spans for bar in span}
    held = {bar for span in spans for bar in span[1:]}
    cuts = {score.bar_at(time) for time in score.double_bars} - held
    cuts |= {bar for bar in busy if bar - 1 not in busy and score.may_have_blanks}
    starts = sorted({min(busy) if score.may_have_blanks else score.first_bar, *(cuts & busy)})
    parts = [_section(score, first, after) for first, after in pairwise([*starts, score.bars + 1])]
    if not _are_exercises(parts):
        return [score]
    return [
        part.remarking(f"its bar 1 is bar {first} of the file") if first > 1 else part
        for first, part in zip(starts, parts, strict=True)
    ]


def _are_exercises(parts: list[Score]) -> bool:
    """Each part has a cantus, or half of them have a full one with a note to each bar."""
    lines = [[voice.notes for voice in _possible_cantus(part)] for part in parts]
    full = [[notes for notes in own if len(notes) >= _SHORTEST_CANTUS] for own in lines]
    sure = sum(
        any(notes[0].duration >= part.metre.length and _ends_where_it_began(notes) for notes in own)
        for part, own in zip(parts, full, strict=True)
    )
    return all(any(map(_ends_where_it_began, own)) for own in lines) or all(full) or 2 * sure >= len(parts)


def is_harmony_exercise(score: Score) -> bool:
    """It has figures or numerals, or four voices of which none could be a cantus."""
    if score.figures or score.numerals or score.rules in ("harmony", "chorale"):
        return True
    counts = len(score.voices), sum(not voice.is_empty for voice in score.voices)
    if 4 not in counts or any(voice.is_cantus or voice.species for voice in score.voices):
        return False
    is_tonal = bool(score.key) and str(score.key).lower().endswith(("major", "minor"))
    if score.key and not is_tonal:
        return False
    return not any(_could_be_cantus(voice, score, is_tonal) for voice in _possible_cantus(score))


def _could_be_cantus(voice: Voice, score: Score, is_tonal: bool) -> bool:
    """One in half notes must also end where it began, and have a far quicker voice against it."""
    notes, is_long = voice.notes, len(voice.notes) >= _SHORTEST_CANTUS
    if notes[0].duration >= min(score.metre.length, Fraction(4)):
        return is_long or not is_tonal
    is_outrun = any(each.free_bars or 2 * len(each.notes) > 3 * len(notes) for each in score.voices)
    return is_long and is_outrun and not is_tonal and _ends_where_it_began(notes)


def _possible_cantus(score: Score) -> list[Voice]:
    labelled = [voice for voice in score.voices if voice.is_cantus]
    return [voice for voice in labelled or score.voices if _even_length(voice)]


def _ends_where_it_began(notes: Sequence[Note]) -> bool:
    return bool(notes[0].pitch and notes[-1].pitch and notes[0].pitch.name == notes[-1].pitch.name)


def in_metre(score: Score, metre: Metre, as_species: bool = True) -> Score:
    """The score under other bar lines. `as_species`, a lone cantus in whole notes keeps one note to a bar."""
    score = replace(score, metre=metre, metre_changes=(), bar_starts=(), double_bars=())
    if not as_species:
        return score
    (voice, *others), length = score.voices, metre.length
    if others or _even_length(voice) != 4 or voice.notes[-1].end != score.length or length == 8:
        return score
    notes = tuple(replace(note, onset=bar * length, duration=length) for bar, note in enumerate(voice.notes))
    scale = length / 4
    return replace(
        with_marks_moved(score, lambda time: time * scale),
        voices=(replace(voice, notes=notes),),
        length=len(notes) * length,
        route=tuple((start * scale, end * scale) for start, end in score.route),
        fermatas=tuple(time * scale for time in score.fermatas),
        slurs=tuple((number, first * scale, last * scale) for number, first, last in score.slurs),
    )


def with_voices(score: Score, voices: Sequence[Voice]) -> Score:
    """The score with voices added, dropped or moved. Its slurs follow the voices that stay."""
    numbers = {id(voice): number for number, voice in enumerate(voices, 1)}
    moved = {old: numbers.get(id(voice)) for old, voice in enumerate(score.voices, 1)}
    slurs = sorted((number, first, last) for old, first, last in score.slurs if (number := moved[old]))
    return replace(score, voices=tuple(voices), slurs=tuple(slurs))


def without_empty_staves(score: Score) -> Score:
    """A staff that states its species is meant, though it is silent."""
    empty = [number for number, voice in enumerate(score.voices, 1) if voice.is_empty and not voice.species]
    kept = [voice for number, voice in enumerate(score.voices, 1) if number not in empty]
    return with_voices(score, kept).remarking(*(f"staff {n} is empty, and is left out" for n in empty))


def with_blanks_open(score: Score) -> Score:
    """An empty staff, and in a notation file any empty bar, is for the solver to fill."""
    if any(voice.unknowns for voice in score.voices) or len(score.voices) == 1:
        return score
    voices = []
    for voice in score.voices:
        blank = empty_bars(score, voice) if score.may_have_blanks or not voice.notes else []
        voices.append(replace(voice, free_bars=tuple(FreeBar(score.bar_span(bar)[0]) for bar in blank)))
    return replace(score, voices=tuple(voices))


def empty_bars(score: Score, voice: Voice) -> list[int]:
    busy = {bar for n in voice.notes for bar in score.bars_of(n)}
    return [bar for bar in score.bar_numbers if bar not in busy]


def _busy_bars(score: Score) -> set[range]:
    """The bars of each note or free bar."""
    free = {score.bar_at(bar.onset) for voice in score.voices for bar in voice.free_bars}
    written = {score.bars_of(note) for voice in score.voices for note in voice.notes}
    return written | {range(bar, bar + 1) for bar in free}


def _even_length(voice: Voice) -> Fraction | None:
    """The length of its notes, if it moves like a cantus: without rests, and all alike but the last."""
    notes = voice.notes
    if len(notes) < 3 or notes[0].onset or notes[0].duration < 2:
        return None
    even = all(a.end == b.onset and a.duration == notes[0].duration for a, b in pairwise(notes))
    return notes[0].duration if even else None


def _section(score: Score, first: int, after: int) -> Score:
    start, end = score.bar_span(first)[0], score.bar_span(after - 1)[1]
    if not start and end >= score.length:
        return score

    def inside(time: Fraction) -> bool:
        return start <= time < end

    voices = tuple(
        replace(
            voice,
            notes=tuple(replace(n, onset=n.onset - start) for n in voice.notes if inside(n.onset)),
            graces=tuple(replace(n, onset=n.onset - start) for n in voice.graces if inside(n.onset)),
            free_bars=tuple(replace(b, onset=b.onset - start) for b in voice.free_bars if inside(b.onset)),
        )
        for voice in score.voices
    )
    metre = score.metre_at(start)
    ends = [n.end for v in voices for n in v.notes] + [
        score.music_span(score.bar_at(start + b.onset))[1] - start for v in voices for b in v.free_bars
    ]
    length = max(ends, default=end - start)
    route = _route_within(score, start, end)
    signatures = [score.sharps, *(sharps for time, sharps in score.signature_changes if time <= start)]
    hints = [score.key_hint, *(hint for time, hint in score.key_hint_changes if time <= start)]
    # A signature that comes with no name ends the key that was named before.
    named_at = max((time for time, _ in score.key_hint_changes if time <= start), default=0)
    is_outdated = any(named_at < time <= start for time, _ in score.signature_changes)
    return replace(
        with_marks_moved(score, lambda time: time - start if start <= time < start + length else None),
        voices=voices,
        length=length,
        metre=metre,
        metre_changes=tuple((t - start, m) for t, m in score.metre_changes if start < t < start + length),
        sharps=signatures[-1],
        signature_changes=tuple(
            (t - start, s) for t, s in score.signature_changes if start < t < start + length
        ),
        key_hint=None if is_outdated else hints[-1],
        key_hint_changes=(),
        bar_starts=tuple(time - start for time in score.bar_starts if start <= time < start + length),
        double_bars=(),
        route=route,
        fermatas=tuple(time - start for time in score.fermatas if inside(time)),
        slurs=tuple((n, a - start, b - start) for n, a, b in score.slurs if inside(a) and inside(b)),
        remarks=tuple(remark for remark in score.remarks if route or remark != NOT_PLAYED_OUT),
    )


def _route_within(score: Score, start: Fraction, end: Fraction) -> tuple[tuple[Fraction, Fraction], ...]:
    """A section keeps its repeats if the route passes through it only once."""
    met = [index for index, (a, b) in enumerate(score.route) if a < end and b > start]
    legs = [score.route[index] for index in met]
    if (
        len(met) < 2
        or met[-1] - met[0] >= len(met)
        or any(b > end or a < start for (_, b), (a, _) in pairwise(legs))
    ):
        return ()
    return tuple((max(a, start) - start, min(b, end) - start) for a, b in legs)


def rebarred(score: Score) -> Score:
    """A long last bar needs no metre of its own, and a cantus has one note to a bar."""
    lengths = {voice.notes[0].duration for voice in _possible_cantus(score)}
    if not lengths or score.without_cantus or score.underlay or is_harmony_exercise(score):
        return score
    if not score.notated and (score.metre_changes or score.bar_starts):
        return score  # whoever types them means them
    if any(metre.length < score.metre.length for _, metre in score.metre_changes):
        return score
    last = max(note.onset for voice in score.voices for note in voice.notes)
    plain = replace(score, metre_changes=tuple(c for c in score.metre_changes if c[0] < last), bar_starts=())
    if plain.metre_changes or any(time % score.metre.length for time in score.bar_starts if time <= last):
        return score
    length = max(lengths)
    metres = {Fraction(2): Metre(2, 4), Fraction(4): Metre(2, 2), Fraction(8): Metre(2, 1)}
    metre = metres.get(length)
    if metre and length == score.metre.length and score.metre == Metre(4, 2):
        return replace(plain, metre=metre)
    is_double = 2 * min(length, score.metre.length) == max(length, score.metre.length)
    has_quicker_notes = any(v.free_bars or any(note.onset % 2 for note in v.notes) for v in score.voices)
    if not metre or not is_double or (length == 2 and not has_quicker_notes):
        return plain
    voices = [_with_free_bars_of(voice, score, length) for voice in score.voices]
    if not all(voices):
        return plain
    redrawn = replace(plain, voices=tuple(filter(None, voices)), metre=metre)
    return redrawn.remarking(f"each note of the cantus counts as a bar of {metre}")


def _with_free_bars_of(voice: Voice, score: Score, new: Fraction) -> Voice | None:
    """Its free bars halved or joined. None if one of them is only half of a new bar."""
    old = score.metre.length
    if new < old:
        halves = ((FreeBar(bar.onset), FreeBar(bar.onset + new, bar.runs_on)) for bar in voice.free_bars)
        return replace(
            voice, free_bars=tuple(half for pair in halves for half in pair if half.onset < score.length)
        )
    free = {bar.onset: bar for bar in voice.free_bars}
    joined = [FreeBar(at, free[at + old].runs_on) for at in free if not at % new and at + old in free]
    return replace(voice, free_bars=tuple(joined)) if 2 * len(joined) == len(free) else None
