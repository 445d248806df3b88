"""The corpus that `compose` draws on."""

from collections import Counter
from functools import partial

from discant.checking.report import require_finished
from discant.clock import Progress
from discant.formats.wording import plural
from discant.music.exercises import without_empty_staves
from discant.music.playing import played_out
from discant.music.score import Score
from discant.setting.corpora import CorpusSource, from_corpus
from discant.tasks.compose.corpus import Corpus
from discant.tasks.compose.slices import Slices, slices_of


def load_corpus(source: CorpusSource, processes: int = 1, progress: Progress | None = None) -> Corpus:
    return from_corpus(source, _sliced, partial(_joined, source == "chorales"), processes, progress)


def _sliced(score: Score) -> tuple[Slices, int]:
    require_finished(score)
    slices = slices_of(played_out(without_empty_staves(score)))
    return slices, len(slices.bar)


def _joined(is_bach: bool, pieces: dict[str, Slices], remarks: list[str]) -> Corpus:
    usual = Counter(int(piece.voices.max()) for piece in pieces.values()).most_common(1)[0][0]
    alike = {label: piece for label, piece in pieces.items() if piece.voices.max() == usual}
    if (odd := [label for label in pieces if label not in alike]) and not is_bach:
        named = ", ".join(odd[:5]) + ", ..." * bool(odd[5:])
        remarks.append(
            f"left out {plural(len(odd), 'piece')} with other than {usual} voices or staves: {named}"
        )
    return Corpus.of(alike, remarks)
