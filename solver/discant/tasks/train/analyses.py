"""A folder of analysed scores, whose index.csv has the columns `analysis` and `score`."""

import csv
from collections.abc import Iterator
from dataclasses import replace
from pathlib import Path
from typing import NamedTuple

from discant.checking.report import require_finished
from discant.errors import InputError, blaming
from discant.formats.files import read_text
from discant.formats.romantext import numerals_for
from discant.music.exercises import without_empty_staves
from discant.music.score import Score
from discant.setting.sources import CORPUS, ScoreSource, file_of, only_one, read_scores

_COLUMNS = {"analysis", "score"}


class Listed(NamedTuple):
    analysis: Path
    score: str
    tune: str

    def read(self) -> Score:
        """With the analysis as its numerals."""
        score = only_one(read_scores(self.score, whole=True, as_species=False, cached=True), self.score)
        with blaming(self.score):
            require_finished(score)
        numerals = numerals_for(read_text(self.analysis), score, str(self.analysis))
        return replace(without_empty_staves(score), numerals=numerals)


def index_of(source: ScoreSource) -> Path | None:
    """The index that the source is, or that its folder has."""
    path = file_of(source)
    path = path / "index.csv" if path and path.is_dir() else path
    if not (path and path.suffix.lower() == ".csv" and path.is_file()):
        return None
    with path.open(encoding="utf-8-sig", errors="replace") as file:
        heading = file.readline(1000)
    return path if {name.strip(' "\n') for name in heading.split(",")} >= _COLUMNS else None


def listed_in(index: Path) -> Iterator[Listed]:
    """Files are named from the index's own folder."""
    try:
        rows = list(csv.DictReader(read_text(index).lstrip("\ufeff").splitlines(), skipinitialspace=True))
    except csv.Error as error:
        raise InputError(f"{index}: {error}") from None
    for line, row in enumerate(rows, 2):
        analysis, score = row.get("analysis"), row.get("score")
        if not (analysis and score):
            raise InputError(f"{index}:{line}: a row needs an analysis and a score")
        source = score if score.startswith(CORPUS) else str(index.parent / score)
        yield Listed(index.parent / analysis, source, row.get("tune") or source)
