"""The options that every job shares, and the setting that follows from them, a score and a rule set."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

from discant.errors import InputError
from discant.jobs.sources import ScoreSource, only_one, read_pieces
from discant.music.exercises import rebarred
from discant.music.keys import parse_mode, signature_of
from discant.music.pitch import Pitch, parse_name, parse_range
from discant.music.score import Metre, Score
from discant.music.setting import Setting
from discant.music.spelling import fitting_signature, spelled_in_key
from discant.prolog.rule_files import RuleSet, RuleSource
from discant.prolog.scores import Timeline, name_atom, scale_facts, setting_facts, written_key_facts
from discant.prolog.worker import Worker
from discant.readers.sheet import Piece, all_readable

CantusVoice = int | Literal["none"] | None


class SettingOptions(TypedDict, total=False):
    """Keyword arguments, named as on the command line. What is left out is read from the score."""

    rules: RuleSource
    species: int | str | Sequence[int] | None
    cantus_voice: CantusVoice
    mode: str | None
    key: str | None
    meter: str | None
    scale: str | None
    range: str | None


@dataclass(frozen=True)
class Options:
    rules: RuleSource = "fux"
    species: int | str | Sequence[int] | None = None
    cantus_voice: CantusVoice = None
    mode: str | None = None
    key: str | None = None
    meter: str | None = None
    scale: str | None = None
    range: str | None = None

    def read(self, source: ScoreSource, rules: RuleSet) -> Score:
        return only_one(self.read_all(source, rules), source)

    def read_all(self, source: ScoreSource, rules: RuleSet) -> list[Score]:
        return all_readable(self.read_pieces(source, rules))

    def read_pieces(self, source: ScoreSource, rules: RuleSet, cached: bool = False) -> list[Piece]:
        metre = Metre.parse(self.meter) if self.meter else None
        pieces = read_pieces(source, metre, rules.metre, as_species=self._as_species(rules), cached=cached)
        return [self.respelled(piece) if isinstance(piece, Score) else piece for piece in pieces]

    def rebarred(self, score: Score, rules: RuleSet) -> Score:
        """As `read` has done already, unless the score's blanks have been opened since."""
        return rebarred(score) if self._as_species(rules) else score

    def _as_species(self, rules: RuleSet) -> bool:
        return rules.is_species and self.cantus_voice != "none"

    def respelled(self, score: Score) -> Score:
        """MIDI that was spelled in F sharp follows the user into G flat."""
        final, mode = parse_mode(named) if (named := self.key or self.mode) else (None, None)
        if score.spelled or not final:
            return score
        pitches = (note.pitch for voice in score.voices for note in voice.notes if note.pitch)
        sharps = signature_of(final, mode) if mode else fitting_signature(pitches, final.fifths - 2)
        return spelled_in_key(score, sharps)

    def fixing(self, setting: Setting) -> "Options":
        """These options with nothing left to be read from the notes."""
        species = [s for number, s in enumerate(setting.species, 1) if number != setting.cantus_voice]
        cantus: CantusVoice = setting.cantus_voice or "none"
        return replace(self, species=species, cantus_voice=cantus, mode=None, key=setting.key)

    def species_list(self, voices: int) -> list[int] | None:
        """One species, or one for each of that many counterpoints."""
        if self.species is None:
            return None
        given = [self.species] if isinstance(self.species, int | str) else self.species
        words = [word for item in given for word in str(item).replace(",", " ").split()]
        if not words or not set(words) <= set("12345"):
            raise InputError(f"species {','.join(words)!r}: the species are 1 to 5")
        if len(words) not in (1, voices):
            raise InputError(
                f"{len(words)} species were given for {voices} counterpoint{'s' * (voices != 1)}"
            )
        return [int(word) for word in words]


def settle(worker: Worker, score: Score, options: Options, rules: RuleSet) -> Setting:
    """Load the score into the worker, and complete what the options, the score and the rules say."""
    count = len(score.voices)
    scale = _scale(next((s for s in (options.scale, score.scale, rules.scale) if s is not None), None))
    named = _mode_facts(options, score.key)
    facts = [*_cantus_facts(score, options), *named, *written_key_facts(score), *scale_facts(scale)]
    facts += [[kind] for kind in ("species_counterpoint", "tonal") if (kind, 0) in rules.declared]
    unknown = [n for n, voice in enumerate(score.voices, 1) if voice.unknowns]
    unknown.sort(key=lambda n: -score.voices[n - 1].unknowns)
    notes = Timeline(score).score_json(enumerate(score.in_order()))
    cantus, species, final, mode, sharps, diatonic = worker.ask(
        "settle", score=notes, given=facts, open=unknown
    )

    others = [n for n in range(1, count + 1) if n != cantus]
    species = [voice.species or read for voice, read in zip(score.voices, species, strict=True)]
    wanted = options.species_list(len(others)) or []
    # A single species is for the voice that has it already, or else the quickest, or the top one to write.
    takers = sorted(others, key=lambda n: (species[n - 1] not in wanted, -species[n - 1], n not in unknown))
    for number, asked in zip(others if wanted[1:] else takers, wanted, strict=False):
        species[number - 1] = asked
    ranges = {}
    for number, voice in enumerate(score.voices, 1):
        is_ranged = number in others or number in unknown
        if options.range and is_ranged:
            ranges[number] = _range(worker, options.range)
        elif limits := voice.range or declared_range(rules, number, is_ranged):
            ranges[number] = limits
    setting = Setting(
        cantus or None,
        tuple(species),
        parse_name(final),
        mode,
        next(iter(sharps), None),
        scale,
        bool(diatonic),
        ranges,
        rules.is_species,
    )
    worker.ask("settle", given=setting_facts(setting), open=unknown)
    return setting if named else replace(setting, remarks=_about_the_files_key(score, setting))


def declared_range(rules: RuleSet, voice: int, or_general: bool = True) -> tuple[Pitch, Pitch] | None:
    limits = rules.declared.get(("range", voice), rules.declared.get(("range", 0)) if or_general else None)
    return parse_range(":".join(limits)) if limits else None


def settle_alone(worker: Worker, options: Options) -> None:
    """Leave the worker with no score, and with the mode if the options name one."""
    worker.ask("clear", given=_mode_facts(options, None))


def parse_cantus_voice(text: str) -> CantusVoice:
    if text.strip().lower() == "none":
        return "none"
    if not re.fullmatch(r"\s*-?[0-9]{1,9}\s*", text):
        raise InputError(f"the cantus voice is a number, counted from 1 at the top, or none; not {text!r}")
    return int(text)


def check_cantus_voice(cantus: CantusVoice, voices: int) -> None:
    if cantus not in (None, "none", *range(1, voices + 1)):
        raise InputError(
            f"there is no voice {cantus} to be the cantus; voices count from 1 at the top to {voices}"
        )


def _cantus_facts(score: Score, options: Options) -> list[list[object]]:
    check_cantus_voice(options.cantus_voice, len(score.voices))
    labelled = next((n for n, voice in enumerate(score.voices, 1) if voice.is_cantus), None)
    cantus = options.cantus_voice or labelled or ("none" if score.without_cantus else None)
    return [["cantus", cantus]] if cantus and score.voices[1:] else []


def _mode_facts(options: Options, written: str | None) -> list[list[object]]:
    if options.mode and options.key:
        raise InputError("give a mode or a key, not both")
    if not (text := options.mode or options.key or written):
        return []
    final, mode = parse_mode(text)
    final = final or (parse_mode(written)[0] if written else None)
    return [["mode", final and name_atom(final), mode]]


def _about_the_files_key(score: Score, setting: Setting) -> tuple[str, ...]:
    """Programs write C major unasked, so overruling that needs no word."""
    hint = score.key_hint or ""
    try:
        final, mode = parse_mode(hint)
    except InputError:
        return ()
    if not final or f"{final.name} {mode}" in (setting.key, "C major"):
        return ()
    return (f"the file names {final.name} {mode}, but the music is in {setting.key}; --key names another",)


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
    named = {name: f"{low}:{high}" for name, low, high in worker.ask("voice_ranges")}
    return parse_range(named.get(text.strip().lower(), text))
