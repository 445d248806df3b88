"""Writing a score's setting into it, so that what was solved is checked as it was solved."""

from collections.abc import Callable
from dataclasses import replace
from functools import partial

from discant.music.choices import choices_line
from discant.music.score import Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.rule_sources import shipped_names
from discant.prolog.worker import Worker, prolog
from discant.setting.options import Options
from discant.setting.settling import declared_range, settle

_DUET = ("upper voice", "lower voice")


def with_setting(worker: Worker, score: Score, setting: Setting, rules: RuleSet) -> Score:
    """The settled score with its key, its scale, and a label for each voice."""
    voices, is_harmony = [], rules.reads_chords and not rules.is_species
    for number, (voice, unnamed) in enumerate(zip(score.voices, _names(worker, score), strict=True), 1):
        is_cantus = number == setting.cantus_voice
        if setting.has_equal_voices and len(score.voices) == 2 and not setting.cantus_voice:
            unnamed = _DUET[number - 1]
        name = "" if voice.is_cantus and not is_cantus else voice.name
        if not is_cantus:
            name = name or unnamed or ("counterpoint" if score.voices[1:] else "melody")
        elif name.lower() in ("", "cantus"):
            name = f"{unnamed} (cantus)" if unnamed else name or "cantus"
        elif not voice.is_cantus:
            name = f"{name} (cantus)"
        limits = setting.ranges.get(number)
        voices.append(
            replace(
                voice,
                name=name,
                species=voice.species if is_cantus or is_harmony else setting.species[number - 1],
                range=None if limits == declared_range(rules, number, not is_cantus) else limits,
            )
        )
    return replace(
        with_signature(score, setting),
        voices=tuple(voices),
        key=setting.key,
        rules=rules.name
        if (score.rules or rules.name == "chorale" or rules.has_equal_voices or rules.has_choices)
        and shipped_names(rules.name)
        else None,
        choose=choices_line(setting.choices),
        scale=setting.scale_text if setting.scale_text != rules.scale else None,
        without_cantus=not setting.cantus_voice
        and bool((score.voices[1:] and not is_harmony and not rules.has_equal_voices) or score.double_bars),
        notated=False,
    )


def with_signature(score: Score, setting: Setting) -> Score:
    """The score as it is shown: with what was assumed, and with its key's signature unless it has its own."""
    has_its_own = (
        (score.notated and score.sharps) or setting.scale or (score.figures and score.sharps is not None)
    )
    return replace(score, sharps=score.sharps if has_its_own else setting.sharps).remarking(*setting.remarks)


def _names(worker: Worker, score: Score) -> list[str]:
    """In a choir, `soprano 1`, `soprano 2`, `alto` and so on, unless the score has one of these itself."""
    parts = worker.choir_parts() if score.voices[2:] else []
    names = [
        f"{part} {parts[:index].count(part)}" if parts.count(part) > 1 else part
        for index, part in enumerate(parts, 1)
    ]
    own = [voice.name.lower() for voice in score.voices]
    if not names or any(name in parts and name != usual for name, usual in zip(own, names, strict=True)):
        return [""] * len(own)
    return names


def text_writer(worker: Worker, setting: Setting, rules: RuleSet) -> Callable[[Score], str]:
    """Gives a solution as text, with whatever of its setting matters and `check` would not find by itself."""
    key_matters = rules.is_species or not setting.scale or worker.rules_read("key")
    return partial(
        _pasteable_text, setting, rules, key_matters, rules.is_species or worker.rules_read("species")
    )


def _pasteable_text(
    setting: Setting, rules: RuleSet, key_matters: bool, species_matters: bool, score: Score
) -> str:
    from discant.formats.text.signatures import signature_text
    from discant.formats.text.writer import music_lines, voice_label

    bare = replace(
        score,
        voices=tuple(replace(voice, species=None, range=None, clef=None) for voice in score.voices),
        key=None,
        sharps=None,
        key_hint=None,
    )
    with prolog() as worker:
        found = settle(worker, bare, Options(), rules)
    headers = {
        "metre": score.metre != rules.metre and score.metre,
        "key": key_matters and (found.key != setting.key or rules.reads_chords) and setting.key,
        "signature": signature_text(score),
        "scale": score.scale,
        "rules": score.rules,
        "choose": score.choose,
        "cantus": score.without_cantus and "none",
    }
    labels = [
        voice_label(
            replace(
                voice,
                clef=None,
                species=voice.species
                if voice.is_empty or (species_matters and voice.species != species)
                else None,
                range=voice.range if number in found.ranges else None,
            )
        )
        for number, (voice, species) in enumerate(zip(score.voices, found.species, strict=True), 1)
    ]
    return "\n".join(
        [*(f"{name}: {value}" for name, value in headers.items() if value), *music_lines(score, labels)]
    )
