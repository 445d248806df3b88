"""The options that every job shares, and the setting that follows from them, a score and a rule set."""

from dataclasses import replace

from discant.errors import InputError
from discant.music.choices import parse_choices
from discant.music.keys import parse_mode
from discant.music.pitch import Pitch, parse_name, parse_range
from discant.music.score import Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet
from discant.prolog.scores import Fact, name_atom, scale_facts, written_key_facts
from discant.prolog.worker import Worker
from discant.setting.options import Options, check_cantus_voice


def settle(worker: Worker, score: Score, options: Options, rules: RuleSet) -> Setting:
    """Load the score into the worker, and complete what the options, the score and the rules say."""
    count = len(score.voices)
    scale = _scale(next((s for s in (options.scale, score.scale, rules.scale) if s is not None), None))
    named = _mode_facts(options, score.key)
    facts = [*_cantus_facts(score, options), *named, *written_key_facts(score), *scale_facts(scale)]
    facts += [[kind] for kind in ("species_counterpoint", "tonal") if (kind, 0) in rules.declared]
    facts += [["equal_voices"]] if rules.has_equal_voices else []
    unknown = [n for n, voice in enumerate(score.voices, 1) if voice.unknowns]
    unknown.sort(key=lambda n: -score.voices[n - 1].unknowns)
    cantus, species, final, mode, sharps, diatonic = worker.settle_score(score, facts, unknown)

    others = [n for n in range(1, count + 1) if n != cantus]
    species = [voice.species or read for voice, read in zip(score.voices, species, strict=True)]
    wanted = options.species_list(len(others)) or []
    # A single species is for the voice that has it already, or else the quickest, or the top one to write.
    takers = sorted(others, key=lambda n: (species[n - 1] not in wanted, -species[n - 1], n not in unknown))
    if rules.has_equal_voices and not wanted[1:]:
        wanted *= len(others)
    for number, asked in zip(others if wanted[1:] else takers, wanted, strict=False):
        species[number - 1] = asked
    ranges = {}
    for number, voice in enumerate(score.voices, 1):
        is_ranged = number in others or number in unknown
        if options.range and is_ranged:
            ranges[number] = _range(worker, options.range)
        elif limits := voice.range or declared_range(rules, number, is_ranged):
            ranges[number] = limits
    if (
        scale == "chromatic"
        and unknown
        and not (named or score.sharps or rules.is_species)
        and _is_natural(score)
    ):
        sharps = 0  # the first notes of a row say nothing of a key
    setting = Setting(
        cantus, tuple(species), final, mode, sharps, scale, diatonic, ranges, rules.is_species, bool(named)
    )
    choices = _given_choices(score, options, rules)
    setting = replace(setting, choices=choices, has_equal_voices=rules.has_equal_voices)
    worker.load_setting(setting, unknown)
    remarks = () if named else _about_the_files_key(score, setting)
    if score.choose and not rules.has_choices:
        remarks += (f"the score's choose line is ignored, since {rules.name} has nothing to choose",)
    return replace(setting, remarks=remarks)


def _given_choices(score: Score, options: Options, rules: RuleSet) -> dict[str, str]:
    if options.choose and not rules.has_choices:
        raise InputError(
            f"the rules {rules.name} have nothing to choose; name a set that has, such as canon or invertible"
        )
    return parse_choices(score.choose) | parse_choices(options.choose) if rules.has_choices else {}


def declared_range(rules: RuleSet, voice: int, or_general: bool = True) -> tuple[Pitch, Pitch] | None:
    limits = rules.declared.get(("range", voice), rules.declared.get(("range", 0)) if or_general else None)
    return parse_range(":".join(limits)) if limits else None


def settle_alone(worker: Worker, options: Options) -> None:
    """Leave the worker with no score, and with the mode if the options name one."""
    worker.clear_score(_mode_facts(options, None))


def _cantus_facts(score: Score, options: Options) -> list[Fact]:
    check_cantus_voice(options.cantus_voice, len(score.voices))
    labelled = next((n for n, voice in enumerate(score.voices, 1) if voice.is_cantus), None)
    cantus = options.cantus_voice or labelled or ("none" if score.without_cantus else None)
    return [["cantus", cantus]] if cantus and score.voices[1:] else []


def _mode_facts(options: Options, written: str | None) -> list[Fact]:
    if options.mode and options.key:
        raise InputError("give a mode or a key, not both")
    if not (text := options.mode or options.key or written):
        return []
    final, mode = parse_mode(text)
    final = final or (parse_mode(written)[0] if written else None)
    return [["mode", final and name_atom(final), mode]]


def _about_the_files_key(score: Score, setting: Setting) -> tuple[str, ...]:
    """Programs write C major unasked, so overruling that needs no word."""
    if not score.key_hint:
        return ()
    try:
        final, mode = parse_mode(score.key_hint)
    except InputError:
        return ()
    if not final or f"{final.name} {mode}" in (setting.key, "C major"):
        return ()
    return (f"the file names {final.name} {mode}, but the music is in {setting.key}; --key names another",)


def _is_natural(score: Score) -> bool:
    return not any(note.pitch and note.pitch.alteration for voice in score.voices for note in voice.notes)


def _scale(text: str | None) -> tuple[Pitch, ...] | str | None:
    if text is None:
        return None
    words = text.lower().replace(",", " ").split()
    if words == ["chromatic"]:
        return "chromatic"
    if not words:
        raise InputError("the scale has no notes")
    return tuple(map(parse_name, words))


def _range(worker: Worker, text: str) -> tuple[Pitch, Pitch]:
    return worker.singers_ranges().get(text.strip().lower()) or parse_range(text)
