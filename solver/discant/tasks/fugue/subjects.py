"""The subject of a fugue and its key, as a score gives them."""

from dataclasses import replace
from itertools import pairwise

from discant.checking.report import require_finished
from discant.errors import InputError, blaming
from discant.music.exercises import without_empty_staves
from discant.music.keys import Key
from discant.music.score import Metre, Note, Score
from discant.prolog.worker import prolog
from discant.setting.sources import ScoreSource, name_of, only_one, read_scores
from discant.tasks.fugue.lines import moved

FEWEST_NOTES, MOST_NOTES = 3, 100
_MODES = dict.fromkeys(("major", "ionian", "lydian", "mixolydian"), "major")
_MODES |= dict.fromkeys(("minor", "aeolian", "dorian", "phrygian"), "minor")


def named_key(text: str | None) -> tuple[str, str | None, list[str]]:
    """The tonic or whole key and the mode, either of which may be missing, and a remark on a church mode."""
    *tonic, last = (text or "").split() or [""]
    if (mode := _MODES.get(last.lower())) is None:
        return (text or "").strip(), None, []
    remarks = [] if last.lower() == mode else [f"a fugue is tonal, so {last} counts as {mode}"]
    return " ".join(tonic), mode, remarks


def given_subject(
    source: ScoreSource, metre: Metre | None, key: str | None
) -> tuple[list[Note], Key, Metre, list[str]]:
    """Its notes from the downbeat of its first bar, its key and metre, and remarks on what was assumed."""
    score = only_one(read_scores(source, metre, whole=True), source)
    with blaming(name_of(source)):
        line = moved(_line_of(score), score.pickup)
    tonic, mode, remarks = named_key(key or score.key)
    with prolog() as worker:
        home = worker.find_key(score, "subject", mode)
    if tonic:
        home = Key.parse(tonic, home.mode)
    else:
        remarks.append(f"took the key to be {home}; --key names another")
    return line, home, score.metre, [*score.remarks, *remarks]


def _line_of(score: Score) -> list[Note]:
    """In MIDI, a note that is played legato ends where the next starts."""
    require_finished(score)
    notes = [note for _, note in score.in_order()]
    if score.spelled and (count := len(without_empty_staves(score).voices)) > 1:
        raise InputError(f"a subject is one line, and this has {count} voices")
    for before, note in pairwise(notes):
        if note.onset < (before.end if score.spelled else before.onset + before.duration / 2):
            raise InputError(f"bar {score.bar_at(note.onset)} has a chord, and a subject is one line")
    if not FEWEST_NOTES <= len(notes) <= MOST_NOTES:
        raise InputError(f"a subject has {FEWEST_NOTES} to {MOST_NOTES} notes, and this has {len(notes)}")
    if score.metre_changes:
        raise InputError("a subject has one metre; give one with --meter")
    return [*(replace(a, duration=min(a.end, b.onset) - a.onset) for a, b in pairwise(notes)), notes[-1]]
