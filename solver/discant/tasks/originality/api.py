"""`originality`: how near each passage of a score comes to one of a corpus."""

from collections.abc import Mapping, Sequence
from dataclasses import dataclass
from numbers import Integral

import numpy as np

from discant.checking.report import require_finished
from discant.clock import Clock, Progress
from discant.engines.problem import Ints
from discant.errors import InputError
from discant.formats.wording import plural
from discant.limits import TIME_LIMIT, check_numbers
from discant.music.score import Metre, Score
from discant.repetition.likeness import Likeness, likenesses, notes_of
from discant.setting.corpora import CorpusSource, from_corpus
from discant.setting.sources import ScoreSource, name_of, only_one, read_scores

USUAL_WINDOWS = (1, 2, 4, 8, 16)


@dataclass(frozen=True)
class Originality:
    score: Score
    windows: Mapping[int, Sequence[Likeness]]
    """For each length in bars, one from each bar on."""
    pieces: int
    """How many it was compared with."""
    remarks: Sequence[str]

    def nearest(self, length: int) -> tuple[range, Likeness]:
        """The bars of the window that comes nearest to the corpus."""
        first, likeness = max(
            enumerate(self.windows[length], self.score.first_bar), key=lambda each: each[1].score
        )
        return range(first, first + length), likeness


def originality(
    score: ScoreSource,
    *,
    corpus: CorpusSource = "music21:bach",
    windows: int | Sequence[int] | None = None,
    meter: str | None = None,
    others: bool = False,
    time_limit: float | None = None,
    processes: int = 1,
    progress: Progress | None = None,
) -> Originality:
    """The highest cardinality score of each window of bars. By default they have 1, 2, 4, 8 and 16.

    With `others`, pieces that have just the notes of the score are left out of the corpus.
    """
    check_numbers(time_limit=time_limit)
    metre = Metre.parse(meter) if meter else None
    windows = [windows] if isinstance(windows, int) else windows
    if not all(isinstance(length, Integral) for length in windows or ()):
        raise InputError(f"a window is a whole number of bars, and these are {windows}")
    piece = only_one(read_scores(score, metre, whole=True, as_species=False), score)
    require_finished(piece)
    notes, bars = notes_of(piece), len(piece.bar_numbers)
    if not notes.size:
        raise InputError(f"{name_of(score)}: it has no notes")
    lengths = sorted(set(windows)) if windows else [length for length in USUAL_WINDOWS if length <= bars]
    if not 1 <= lengths[0] <= lengths[-1] <= bars:
        raise InputError(f"{name_of(score)} has {plural(bars, 'bar')}, so a window has from 1 to {bars}")
    with (clock := Clock(time_limit, progress)).applied():
        pieces, remarks = from_corpus(corpus, _notes, _as_they_are, processes, progress)
    for name in [name for name, own in pieces.items() if np.array_equal(own[:2], notes[:2])]:
        if others:
            del pieces[name]
        remarks.append(
            f"left out {name}, which has the same notes"
            if others
            else f"{name} has the same notes; --others leaves it out"
        )
    if not pieces:
        raise InputError(f"{corpus}: it has no other piece")
    with (clock if time_limit else Clock(TIME_LIMIT, progress)).applied():
        return Originality(piece, likenesses(piece, pieces.items(), lengths), len(pieces), remarks)


def _notes(score: Score) -> tuple[Ints, int]:
    notes = notes_of(score)
    return notes, len(set(notes[0].tolist()))


def _as_they_are(pieces: dict[str, Ints], remarks: list[str]) -> tuple[dict[str, Ints], list[str]]:
    return pieces, remarks
