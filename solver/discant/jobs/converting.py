"""`convert`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from discant.formats.files import plan_to_write
from discant.formats.inputs import one_job
from discant.formats.writing import write_score, writer_for
from discant.jobs.settings import Options, SettingOptions, settle
from discant.jobs.sources import ScoreSource, only_one, read_scores
from discant.music.score import Metre, Score
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog


@one_job()
def convert(score: ScoreSource, path: str | os.PathLike[str], **options: Unpack[SettingOptions]) -> Score:
    """Write a score in the format that the extension names, and return it. A `?` becomes an empty bar."""
    given = Options(**options)
    writer_for(Path(path))
    plan_to_write(Path(path))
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
