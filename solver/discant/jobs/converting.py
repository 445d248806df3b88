"""`convert`, and the guard that keeps any output off its inputs."""

import os
from collections.abc import Iterable
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from discant.errors import InputError
from discant.formats.files import exists
from discant.formats.writing import write_score, writer_for
from discant.jobs.settings import Options, SettingOptions, settle
from discant.jobs.sources import ScoreSource, file_of, only_one, read_scores
from discant.music.score import Metre, Score
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog


def convert(score: ScoreSource, path: str | os.PathLike[str], **options: Unpack[SettingOptions]) -> Score:
    """Write a score in the format that the extension names, and return it. A `?` becomes an empty bar."""
    given = Options(**options)
    writer_for(Path(path))
    refuse_overwriting([Path(path)], [score, given.rules])
    music = only_one(read_scores(score, Metre.parse(given.meter) if given.meter else None, whole=True), score)
    music = given.respelled(music)
    if given.key or given.mode or given.species or given.range or (music.key and music.sharps is None):
        music = _with_setting(music, given)
    write_score(music, path)
    return music


def _with_setting(score: Score, options: Options) -> Score:
    """Write in what the options say, and the signature of the key."""
    with prolog() as worker:
        setting = settle(worker, score, options, load_rules(worker, options.rules))
    voices = [
        replace(
            v, range=setting.ranges.get(n), species=setting.species[n - 1] if options.species else v.species
        )
        if n != setting.cantus_voice
        else v
        for n, v in enumerate(score.voices, 1)
    ]
    score = replace(score, voices=tuple(voices))
    return (
        replace(score, key=setting.key, sharps=setting.sharps)
        if options.key or options.mode or score.key
        else score
    )


def refuse_overwriting(outputs: Iterable[Path], inputs: Iterable[object]) -> None:
    def identity(path: Path) -> tuple[int, int]:
        return path.stat().st_dev, path.stat().st_ino

    files = {identity(path) for source in inputs if (path := file_of(source))}
    for output in outputs:
        if exists(str(output)) and identity(output) in files:
            raise InputError(f"{output} is an input; write the result to another file")
