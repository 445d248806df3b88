"""Short ways to read a file's text and to say what came of it."""

from pathlib import Path

from discant.formats.reading import read_notation
from fuzzing import mutated, rarer_outcome
from places import ROOT
from thoroughness import THOROUGH

CASES = ROOT / "tests/cases/reading"


def read_all(content, extension):
    return read_notation(content if isinstance(content, bytes) else content.encode(), extension, "x")


def read(content, extension):
    (score,) = read_all(content, extension)
    return score


def case(name):
    return read((CASES / name).read_bytes(), Path(name).suffix)


def pitches(score):
    return "; ".join(" ".join(str(note.pitch) for note in voice.notes) for voice in score.voices)


def rhythm(score):
    """Each note's onset and length in quarters, as in `0:1 1:1/2`."""
    return "; ".join(" ".join(f"{n.onset}:{n.duration}" for n in voice.notes) for voice in score.voices)


def survives_damage(extension, *samples):
    """With the cases of that format as further samples. Both outcomes must be common."""
    cases = [path.read_bytes() for path in sorted(CASES.glob(f"*{extension}"))]
    own = [sample if isinstance(sample, bytes) else sample.encode() for sample in samples]
    rounds = 20_000 if THOROUGH else 300
    files = mutated(own * 4 + cases, rounds)
    return rarer_outcome(lambda data: read_all(data, extension), files) > rounds / 20
