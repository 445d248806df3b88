"""What `analyse` gives, as text and JSON."""

from collections import defaultdict
from collections.abc import Iterator, Sequence
from fractions import Fraction

from discant.formats.json_forms import Json, chord_json, placed_json
from discant.formats.wording import plural
from discant.music.four_parts import PARTS
from discant.music.score import PlacedNote, Score
from discant.tasks.analyse.api import Analysed, Analysis, Cadence, NonChordTone
from discant.views.common import heading

_ORNAMENTS = {
    "passing": "passing note",
    "neighbour": "neighbour note",
    "escape": "escape note",
    "pedal": "pedal note",
    "free": "outside the chord",
}


def json_form(analysis: Analysis) -> Json:
    return {
        "key": analysis.key,
        "chords": [chord_json(chord) for chord in analysis.chords],
        "cadences": [
            {"onset": float(onset), "bar": bar, "kind": kind, "key": str(key)}
            for onset, bar, kind, key in analysis.cadences
        ],
        "non_chord_tones": [placed_json(note) | {"kind": kind} for note, kind in analysis.non_chord_tones],
    }


def files_json(files: Sequence[Analysed]) -> Json:
    """One piece stands by itself, and several under `files`."""
    forms = [json_form(each.analysis) if each.analysis else {"error": each.error} for each in files]
    if len(files) == 1:
        return dict(forms[0])
    return {"files": [{"file": each.label, **form} for each, form in zip(files, forms, strict=True)]}


def summary(analysis: Analysis) -> str:
    counts = plural(len(analysis.chords), "chord"), plural(len(analysis.cadences), "cadence")
    return ", ".join([analysis.key, *counts])


def lines(analysis: Analysis, label: str = "") -> Iterator[str]:
    score = analysis.score
    yield from heading(f"{label}: " * bool(label) + summary(analysis), score.remarks)
    chords: dict[int, list[str]] = defaultdict(list)
    remarks: dict[int, list[str]] = defaultdict(list)
    for onset, numeral, key in score.numerals:
        named = f"{key}: " if key else ""
        chords[score.bar_at(onset)].append(f"{named}{numeral} ({beat_of(score, onset)})")
    for ornament in analysis.non_chord_tones:
        remarks[ornament.note.bar].append(ornament_text(score, ornament))
    for cadence in analysis.cadences:
        remarks[cadence.bar].append(cadence_text(score, cadence))
    width = len(f"bar {score.bars}  ")
    for bar in sorted(chords.keys() | remarks.keys()):
        yield f"bar {bar}".ljust(width) + ("  ".join(chords[bar]) or "the same chord")
        yield from (" " * (width + 2) + remark for remark in remarks[bar])


def beat_of(score: Score, time: Fraction) -> str:
    """Counted from 1, in the metre's own notes."""
    return f"{float(1 + score.offset(time) * score.metre_at(time).unit / 4):.4g}"


def cadence_text(score: Score, cadence: Cadence) -> str:
    return f"{cadence.kind} cadence in {cadence.key}, beat {beat_of(score, cadence.onset)}"


def ornament_text(score: Score, ornament: NonChordTone) -> str:
    note, kind = ornament
    where = f"{_voice_of(score, note)}, beat {beat_of(score, note.onset)}"
    return f"{_ORNAMENTS.get(kind, kind)}: {note.pitch} in {where}"


def _voice_of(score: Score, note: PlacedNote) -> str:
    name = score.voices[note.voice - 1].name.lower()
    if not name and len(score.voices) == len(PARTS):
        name = PARTS[note.voice - 1]
    return f"the {name}" if name in PARTS else f"voice {note.voice}"
