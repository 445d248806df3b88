"""`analyse`: hearing a score's chords, and asking the vocabulary what follows from them."""

from dataclasses import dataclass, replace
from fractions import Fraction
from functools import partial
from typing import NamedTuple, cast

from discant.checking.report import require_finished, with_heard_chords
from discant.clock import Progress
from discant.display import ShownInNotebook
from discant.errors import InputError, blaming
from discant.harmony.hearing import chords_of
from discant.harmony.model import ModelSource, harmony_model
from discant.music.chords import Chord, Numeral
from discant.music.exercises import without_empty_staves
from discant.music.keys import Key
from discant.music.marks import keys_where_they_change
from discant.music.pitch import parse_name
from discant.music.score import PlacedNote, Score
from discant.parallel import each_of
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.scores import patience_for
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, expand, name_of


class Cadence(NamedTuple):
    onset: Fraction
    """Of its last chord."""
    bar: int
    kind: str
    key: Key


class NonChordTone(NamedTuple):
    note: PlacedNote
    kind: str


@dataclass(frozen=True)
class Analysis(ShownInNotebook):
    score: Score
    """With a numeral for each chord."""
    key: str
    chords: tuple[Chord, ...]
    cadences: tuple[Cadence, ...]
    non_chord_tones: tuple[NonChordTone, ...]


class Analysed(NamedTuple):
    """One piece of a file, or why it could not be analysed."""

    file: str
    analysis: Analysis | None
    number: int | None = None
    """Where the file has several."""
    error: str = ""

    @property
    def label(self) -> str:
        return f"{self.file}#{self.number}" if self.number else self.file


def analyse(
    score: ScoreSource,
    *,
    key: str | None = None,
    meter: str | None = None,
    model: ModelSource = None,
    rules: RuleSource = "none",
) -> Analysis:
    """Name the keys, chords, cadences and notes outside the chord. Numerals that the score has are kept."""
    options = Options(rules, cantus_voice="none", key=key, meter=meter)
    with prolog() as worker:
        loaded = load_rules(worker, options.rules)
        return _analysis(worker, options.read(score, loaded), name_of(score), options, loaded, model)


def analyse_all(
    *scores: ScoreSource,
    key: str | None = None,
    meter: str | None = None,
    model: ModelSource = None,
    rules: RuleSource = "none",
    processes: int = 1,
    progress: Progress | None = None,
) -> list[Analysed]:
    """Each piece of some files, folders or `music21:` composers."""
    sources = [source for score in scores for source in expand(score)]
    options = Options(rules, cantus_voice="none", key=key, meter=meter)
    job = partial(_on_file, options, model and harmony_model(model), len(sources) > 1)
    return [each for of_file in each_of(job, sources, processes, progress) for each in of_file]


def _on_file(options: Options, model: ModelSource, cached: bool, source: ScoreSource) -> list[Analysed]:
    name, found = name_of(source), []
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        try:
            pieces = options.read_pieces(source, rules, cached)
        except InputError as error:
            return [Analysed(name, None, error=str(error))]
        for number, piece in zip(range(1, len(pieces) + 1) if pieces[1:] else [None], pieces, strict=True):
            try:
                if isinstance(piece, str):
                    raise InputError(piece)
                label = Analysed(name, None, number).label
                found.append(Analysed(name, _analysis(worker, piece, label, options, rules, model), number))
            except InputError as error:
                found.append(Analysed(name, None, number, str(error)))
    return found


def _analysis(
    worker: Worker, score: Score, name: str, options: Options, rules: RuleSet, model: ModelSource
) -> Analysis:
    with blaming(name):
        require_finished(score)
        if all(voice.is_empty for voice in score.voices):
            raise InputError("the score has no notes")
        score = without_empty_staves(score)
        is_named = bool(options.key or score.key)
        if not is_named:
            options = replace(options, key=str(worker.find_key(score)))
        setting = settle(worker, score, options, rules)
        score = with_heard_chords(worker, score, replace(setting, is_key_named=is_named), model)
    chords = chords_of(worker, score)
    ask = partial(worker.query, notes=score.placed_notes(), patience=patience_for(score))
    closes = [
        (Fraction(str(row["Time"])), str(row["Kind"]), Key(parse_name(str(row["Tonic"])), str(row["Mode"])))
        for row in ask("cadence_at(Time, Kind), cadence_key(Time, Tonic, Mode)")
    ]
    numerals = keys_where_they_change(Numeral(chord.onset, chord.numeral, chord.key) for chord in chords)
    return Analysis(
        replace(score, numerals=numerals),
        setting.key,
        chords,
        tuple(Cadence(time, score.bar_at(time), kind, key) for time, kind, key in closes),
        tuple(
            NonChordTone(cast(PlacedNote, row["Note"]), str(row["Kind"]))
            for row in ask("non_chord_tone(Note, Kind)")
        ),
    )
