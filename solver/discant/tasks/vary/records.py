"""How a session file writes melodies and settings: as notes and words, not as the search holds them."""

import json
import re
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import asdict
from fractions import Fraction
from functools import cache, lru_cache
from itertools import pairwise
from pathlib import Path
from typing import Any, TypeVar

from discant.errors import InputError
from discant.music.pitch import Pitch, parse_name
from discant.music.score import CLEFS, Metre, Note, Score, Voice
from discant.prolog.rule_sources import RuleSource, RuleText, each_source, kept_source
from discant.tasks.vary.journal import FORMAT, VERSION, Entry
from discant.tasks.vary.line import MOST_NOTES, single_line
from discant.tasks.vary.melody import Melody, Scale
from discant.tasks.vary.population import MOST_CLUSTERS, MOST_MELODIES, Population, Settings
from discant.tasks.vary.similarity import Weights
from discant.tasks.vary.tune import Tune, ticks_for

_Value = TypeVar("_Value")


@contextmanager
def reading(place: str) -> Iterator[None]:
    try:
        yield
    except KeyError as error:
        raise InputError(f"{place}: the session is damaged: {error} is missing") from None
    except (InputError, ValueError, TypeError, AttributeError, IndexError, ArithmeticError) as error:
        raise InputError(f"{place}: the session is damaged: {error}") from None


def typed(value: object, kind: type[_Value]) -> _Value:
    if type(value) is not kind:
        raise ValueError(f"{value!r:.40} is not of type {kind.__name__}")
    return value


def whole(value: object, least: int, most: int) -> int:
    if not least <= (number := typed(value, int)) <= most:
        raise ValueError(f"{number} is not from {least} to {most}")
    return number


def header_entry(tune: Tune, settings: Settings) -> Entry:
    score = tune.score
    return {
        "format": FORMAT,
        "version": VERSION,
        "title": score.title,
        "notes": " ".join(map(_word, score.voices[0].notes)),
        "length": str(score.length),
        "metres": [[str(time), str(metre)] for time, metre in ((0, score.metre), *score.metre_changes)],
        "bar_starts": [str(time) for time in score.bar_starts],
        "clef": score.voices[0].clef,
        "scales": [
            {"key": scale.key, "sharps": scale.sharps, "notes": " ".join(name.name for name in scale.names)}
            for scale in tune.scales
        ],
        "strict": tune.strict,
        **settings_entry(settings),
    }


def same_melody(saved: Entry, header: Entry) -> bool:
    return all(saved.get(part) == header[part] for part in ("notes", "metres", "scales"))


def same_settings(saved: Entry, header: Entry) -> bool:
    """`header` has yet to be saved, which turns its tuples into lists."""
    return all(saved.get(part) == json.loads(json.dumps(header[part])) for part in ("settings", "strict"))


def tune_from(entry: Entry) -> Tune:
    scales = tuple(map(_scale, entry["scales"]))
    (_, metre), *changes = ((_time(time), Metre.parse(metre)) for time, metre in entry["metres"])
    starts = tuple(map(_time, entry["bar_starts"]))
    if entry["clef"] not in (None, *CLEFS) or any(starts[:1]) or any(a >= b for a, b in pairwise(starts)):
        raise ValueError("its clef or its bars are impossible")
    score = Score(
        (Voice(_notes(entry["notes"], _time(entry["length"])), clef=entry["clef"]),),
        _time(entry["length"]),
        metre,
        tuple(changes),
        typed(entry["title"], str),
        scales[0].key,
        scales[0].sharps,
        bar_starts=starts,
    )
    return Tune(single_line(score), scales, ticks_for(score), typed(entry["strict"], bool))


def settings_entry(settings: Settings) -> Entry:
    rules = [
        {"text": each, "folder": str(each.folder)} if isinstance(each, RuleText) else each
        for each in each_source(settings.rules)
    ]
    return {"settings": asdict(settings) | {"rules": rules if rules[1:] else rules[0]}}


def settings_from(entry: Entry) -> Settings:
    own = entry["settings"]
    seed, population, clusters = (typed(own[name], int) for name in ("seed", "population", "clusters"))
    weights = Weights.parse(own["weights"])
    return Settings(seed, population, clusters, float(own["mutation"]), weights, _rules(own["rules"]))


def _rules(saved: Any) -> RuleSource:
    if isinstance(saved, dict):
        return RuleText.written_in(Path(typed(saved["folder"], str)), typed(saved["text"], str))
    if isinstance(saved, list):
        return kept_source([each for part in saved for each in each_source(_rules(part))])
    return typed(saved, str)


def population_json(population: Population, tune: Tune) -> list[list[Any]]:
    @cache
    def word(scale: int, start: int, end: int, step: int, alter: int) -> str:
        onset, duration = Fraction(start, tune.ticks), Fraction(end - start, tune.ticks)
        return _word(Note(tune.scales[scale].pitch(step, alter), onset, duration))

    def text(melody: Melody) -> str:
        return " ".join(word(melody.scale, *note) for note in melody.notes)

    return [[[melody.scale, text(melody)] for melody in cluster] for cluster in population.clusters]


def population_from(clusters: Any, tune: Tune) -> Population:
    whole(len(clusters), 1, MOST_CLUSTERS)
    for cluster in clusters:
        whole(len(cluster), 1, MOST_MELODIES)
    return Population(tuple(tuple(_melody(scale, text, tune) for scale, text in own) for own in clusters))


def _melody(scale: object, text: str, tune: Tune) -> Melody:
    notes = _notes(text, tune.score.length)
    if any(tune.ticks % time.denominator for note in notes for time in (note.onset, note.duration)):
        raise ValueError("a note lies off the melody's beats")
    return tune.melody_of(notes, whole(scale, 0, len(tune.scales) - 1))


def _scale(entry: Entry) -> Scale:
    final, mode = entry["key"].split()
    names = tuple(map(parse_name, entry["notes"].split()))
    whole(len(names), 1, 35)
    return Scale(names, parse_name(final), mode, whole(entry["sharps"], -8, 8))


def _word(note: Note) -> str:
    return f"{note.pitch}:{note.onset}:{note.duration}"


def _notes(text: str, length: Fraction) -> tuple[Note, ...]:
    words = [word.split(":") for word in text.split()]
    whole(len(words), 1, 3 * MOST_NOTES)
    notes = tuple(Note(Pitch.parse(pitch), _time(onset), _time(duration)) for pitch, onset, duration in words)
    limits = [*(note.onset for note in notes[1:]), length]
    if not all(note.duration and note.end <= limit for note, limit in zip(notes, limits, strict=True)):
        raise ValueError("its notes overlap, or run past the end")
    return notes


@lru_cache(maxsize=4096)
def _time(text: str) -> Fraction:
    if not re.fullmatch(r"[0-9]{1,12}(/[1-9][0-9]{0,9})?", text):
        raise ValueError(f"{text!r:.40} is not a time")
    return Fraction(text)
