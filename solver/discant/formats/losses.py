"""What a score holds that an output format does not keep."""

from collections.abc import Iterator

from discant.formats.chant.writers import original_text
from discant.formats.wording import listed
from discant.music.score import COMMON_TIME, Score
from discant.music.underlay import NONE, SYLLABLE

_FORMATS = {
    ".musicxml": "MusicXML",
    ".xml": "MusicXML",
    ".mxl": "MusicXML",
    ".svg": "a picture",
    ".png": "a picture",
    ".html": "a page",
    ".mid": "MIDI",
    ".midi": "MIDI",
    ".txt": "a text score",
    ".json": "JSON",
    ".rntxt": "RomanText",
    ".gabc": "gabc",
    ".volpiano": "Volpiano",
}
_LABELS = {"voice names", "clefs", "ranges and species"}
_MARKS = {"figures", "numerals"}
_TEXT = {"title", "rhythm", "metre", "metre changes", "upbeat", "stated key or scale", "double bars",
         "fermatas", "lacunae", *_LABELS}  # fmt: skip
_BARRED = _TEXT | {"key signature", "key signature changes", "grace notes", "instruments"}
_ENGRAVED = _BARRED | {"named key", "slurs", "neumes", "text", "pattern brackets", *_MARKS}
_KEPT = {
    "MusicXML": _ENGRAVED,
    "a picture": _ENGRAVED,
    "a page": _ENGRAVED | {"tempo"},
    "MIDI": _BARRED | {"tempo", "named key", "named modes"},
    "a text score": _TEXT | {"unknown notes", "fermatas over rests", *_MARKS},
    "JSON": {"rhythm", "grace notes", "lacunae", *_MARKS},
    "gabc": {"title", "neumes", "text"},
    "Volpiano": {"neumes", "lacunae"},
}


def losses(score: Score, extension: str) -> list[str]:
    """Sentences such as `MIDI does not keep its repeats and slurs`; none if all is kept."""
    extension = extension.lower()
    name = _FORMATS[extension]
    if name == "RomanText":
        return ["RomanText keeps its numerals and bars, but not its notes, repeats or other signs"]
    lost = [feature for feature in features(score) if feature not in _KEPT[name]]
    if original_text(score, extension):
        lost = [feature for feature in lost if name == "Volpiano" and feature in ("title", "named modes")]
    return [f"{name} does not keep its {listed(lost)}"] if lost else []


def features(score: Score) -> Iterator[str]:
    """What the score has beside its pitches. The metre and the voice's name of a chant are Discant's own."""
    voices, is_measured = score.voices, not score.underlay
    names_one_key = (score.key_hint or "").endswith(("major", "minor")) and not score.key_hint_changes
    struck = {note.onset for voice in voices for note in voice.notes if note.pitch}
    held = {
        "title": score.title,
        "rhythm": is_measured,
        "metre": is_measured and score.metre != COMMON_TIME,
        "metre changes": score.metre_changes,
        "upbeat": score.pickup,
        "stated key or scale": score.key or score.scale,
        "named key": not score.key and names_one_key,
        "named modes": not score.key and not names_one_key and (score.key_hint or score.key_hint_changes),
        "key signature": not score.key and score.sharps,
        "key signature changes": score.signature_changes,
        "tempo": score.tempo,
        "repeats": score.route,
        "double bars": score.double_bars,
        "slurs": score.slurs,
        "fermatas": struck.intersection(score.fermatas),
        "fermatas over rests": not struck.issuperset(score.fermatas),
        "figures": score.figures,
        "numerals": score.numerals,
        "grace notes": any(voice.graces for voice in voices),
        "unknown notes": any(not note.pitch for voice in voices for note in voice.notes),
        "voice names": is_measured and any(voice.name for voice in voices),
        "clefs": any(voice.clef for voice in voices),
        "ranges and species": any(voice.range or voice.species for voice in voices),
        "instruments": any(voice.program for voice in voices),
    }
    yield from (feature for feature, value in held.items() if value)
    if underlay := score.underlay:
        grouped = NONE in underlay.breaks or any(kind >= SYLLABLE for kind in underlay.breaks[1:])
        sung = {
            "neumes": grouped,
            "text": underlay.syllables,
            "pattern brackets": underlay.stretches,
            "lacunae": underlay.gaps,
        }
        yield from (feature for feature, value in sung.items() if value)
        yield from sorted(underlay.original.marks) if underlay.original else ()
