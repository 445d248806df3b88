"""What `train` gives, as text and JSON."""

from collections.abc import Iterator

from discant.formats.json_forms import Json
from discant.formats.wording import plural
from discant.tasks.train.api import Training


def json_form(training: Training) -> Json:
    return {
        key: getattr(training, key) for key in ("pieces", "notes", "bits_per_note", "surprises", "skipped")
    }


def lines(training: Training, file: str | None) -> Iterator[str]:
    yield f"{plural(training.pieces, 'piece')}, {plural(training.notes, 'note')}"
    for viewpoint, bits in training.bits_per_note.items():
        yield f"{viewpoint}: {bits:.3f} bits per note, cross-validated"
    if training.surprises is not None:
        yield f"{training.surprises:.2%} of the notes take more than 8 bits"
    yield f"Saved {file}." if file else "Not saved: -o FILE.json saves the model."
