"""`convert`."""

import os
from dataclasses import replace
from pathlib import Path
from typing import Unpack

from discant.errors import blaming
from discant.formats.files import plan_to_write
from discant.formats.inputs import one_job
from discant.formats.losses import losses
from discant.formats.writing import write_score, writer_for
from discant.music.score import Metre, Score
from discant.music.short_score import on_staves
from discant.prolog.rule_files import load_rules
from discant.prolog.worker import prolog
from discant.setting.options import Options, SettingOptions
from discant.setting.settling import settle
from discant.setting.sources import ScoreSource, name_of, only_one, read_scores
from discant.setting.stating import with_setting
from discant.tasks.convert.knowledge_base import write_knowledge_base


@one_job()
def convert(
    score: ScoreSource,
    path: str | os.PathLike[str],
    *,
    staves: int | None = None,
    **options: Unpack[SettingOptions],
) -> Score:
    """Write a score in the format that the extension names, and return it. A `?` becomes an empty bar.

    A `.pl` file is for plain SWI-Prolog. It has the vocabulary, and the `rules` if any are named.
    With `staves`, four voices are engraved on 2 staves or on 4.
    """
    given = Options(**options)
    if Path(path).suffix.lower() == ".pl":
        return write_knowledge_base(score, Path(path), given, with_rules="rules" in options)
    writer_for(Path(path), others=[".pl"])
    plan_to_write(Path(path))
    music = only_one(read_scores(score, Metre.parse(given.meter) if given.meter else None, whole=True), score)
    music = given.respelled(music)
    if replace(given, rules=Options.rules, meter=None) != Options() or (music.key and music.sharps is None):
        music = _with_options(music, given)
    if staves is not None:
        with blaming(name_of(score)):
            music = on_staves(music, staves)
    write_score(music, path)
    return music.remarking(*losses(music, Path(path).suffix))


def _with_options(score: Score, options: Options) -> Score:
    """Write in what the options say, and the signature of the key."""
    with prolog() as worker:
        rules = load_rules(worker, options.rules)
        setting = settle(worker, score, options, rules)
        stated = with_setting(worker, score, setting, rules)
    voices = tuple(
        replace(
            voice,
            name=label.name if options.cantus_voice and label.is_cantus != voice.is_cantus else voice.name,
            range=setting.ranges.get(number),
            species=label.species if options.species else voice.species,
        )
        for number, (voice, label) in enumerate(zip(score.voices, stated.voices, strict=True), 1)
    )
    score = replace(score, voices=voices, scale=setting.scale_text if options.scale else score.scale)
    if options.cantus_voice:
        score = replace(score, without_cantus=stated.without_cantus)
    if options.key or options.mode or score.key:
        score = replace(score, key=setting.key, sharps=setting.sharps)
    return score
