"""The options that every job shares, and the setting that follows from them, a score and a rule set."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from statistics import median
from typing import TypedDict

from discant.errors import InputError, suggestion
from discant.jobs.sources import ScoreSource, only_one, read_scores
from discant.music.pitch import NAME, Pitch, parse_name, parse_range
from discant.music.score import Metre, Score
from discant.music.setting import Setting
from discant.prolog.rule_files import RuleSet, RuleSource
from discant.prolog.scores import Timeline, name_atom, scale_facts, setting_facts
from discant.prolog.worker import Worker


class SettingOptions(TypedDict, total=False):
    """Keyword arguments, named as on the command line. What is left out is read from the score."""

    rules: RuleSource
    species: int | str | Sequence[int] | None
    cantus_voice: int | None
    mode: str | None
    key: str | None
    meter: str | None
    scale: str | None
    range: str | None


@dataclass(frozen=True)
class Options:
    rules: RuleSource = "fux"
    species: int | str | Sequence[int] | None = None
    cantus_voice: int | None = None
    mode: str | None = None
    key: str | None = None
    meter: str | None = None
    scale: str | None = None
    range: str | None = None

    def read(self, source: ScoreSource, rules: RuleSet) -> Score:
        return only_one(self.read_all(source, rules), source)

    def read_all(self, source: ScoreSource, rules: RuleSet, cached: bool = False) -> list[Score]:
        scores = read_scores(
            source, Metre.parse(self.meter) if self.meter else None, rules.metre, cached=cached
        )
        return [self.respelled(score) for score in scores]

    def respelled(self, score: Score) -> Score:
        """MIDI that was spelled in F sharp follows the user into G flat."""
        named = re.match(rf"\s*({NAME})(\s|$)", self.key or self.mode or "", re.IGNORECASE)
        if score.spelled or not named:
            return score
        fifths = median(note.pitch.fifths for voice in score.voices for note in voice.notes if note.pitch)
        turns = round((parse_name(named[1]).fifths + 0.5 - fifths) / 12)
        voices = [
            replace(v, notes=tuple(replace(n, pitch=n.pitch and n.pitch.moved(-turns, 0)) for n in v.notes))
            for v in score.voices
        ]
        return replace(score, voices=tuple(voices))

    def fixing(self, setting: Setting) -> "Options":
        """These options with nothing left to be read from the notes."""
        species = [s for number, s in enumerate(setting.species, 1) if number != setting.cantus_voice]
        return replace(self, species=species, cantus_voice=setting.cantus_voice, mode=None, key=setting.key)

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
    cantus = options.cantus_voice
    if cantus is None:
        cantus = next((n for n, voice in enumerate(score.voices, 1) if voice.is_cantus), None)
    elif not 1 <= cantus <= count:
        raise InputError(
            f"there is no voice {cantus} to be the cantus; voices count from 1 at the top to {count}"
        )
    scale = _scale(options.scale, rules)
    facts = [*_mode_facts(worker, options, score.key), *scale_facts(scale)]
    unknown = [n for n, voice in enumerate(score.voices, 1) if voice.unknowns]
    unknown.sort(key=lambda n: -score.voices[n - 1].unknowns)
    facts += [["cantus", cantus]] if cantus and count > 1 else []
    facts.append(["signature", score.sharps or 0])
    if hint := re.fullmatch(rf"({NAME}) (\w+)", (score.key_hint or "").lower()):
        facts.append(["hint", name_atom(parse_name(hint[1])), hint[2]])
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
        general = rules.declared.get(("range", 0), []) if number in others else []
        declared = rules.declared.get(("range", number), general)
        if options.range and number in others:
            ranges[number] = _range(worker, options.range)
        elif voice.range or declared:
            ranges[number] = voice.range or parse_range(":".join(declared))
    setting = Setting(
        cantus or None,
        tuple(species),
        parse_name(final),
        mode,
        next(iter(sharps), None),
        scale,
        bool(diatonic),
        ranges,
    )
    worker.ask("settle", given=setting_facts(setting), open=unknown)
    return setting


def settle_alone(worker: Worker, options: Options) -> None:
    """Leave the worker with no score, and with the mode if the options name one."""
    worker.ask("clear", given=_mode_facts(worker, options, None))


def _mode_facts(worker: Worker, options: Options, written: str | None) -> list[list[object]]:
    if options.mode and options.key:
        raise InputError("give a mode or a key, not both")
    text = options.mode or options.key or written
    if not text:
        return []
    modes = worker.ask("modes")
    words = re.sub(r"[ -]sharp", "#", re.sub(r"[ -]flat", "b", text.lower())).replace("hypo", "").split()
    if len(words) == 1 and len(words[0]) <= 3:
        return [["mode", name_atom(parse_name(words[0])), None]]
    if not 1 <= len(words) <= 2 or words[-1] not in modes:
        hint = suggestion(words[-1] if words else "", modes)
        raise InputError(
            f"{text!r} is not a mode; write one of {', '.join(modes)}, or one like 'G dorian'{hint}"
        )
    if len(words) == 1 and written and len(written.split()) == 2:
        words.insert(0, written.split()[0])
    return [["mode", name_atom(parse_name(words[0])) if len(words) == 2 else None, words[-1]]]


def _scale(text: str | None, rules: RuleSet) -> tuple[Pitch, ...] | str | None:
    declared = rules.declared.get(("scale", 0))
    if text is None and declared is None:
        return None
    words = text.lower().replace(",", " ").split() if text is not None else declared
    if words in ("chromatic", ["chromatic"]):
        return "chromatic"
    if not words:
        raise InputError("the scale has no notes")
    return tuple(map(parse_name, words))


def _range(worker: Worker, text: str) -> tuple[Pitch, Pitch]:
    named = {name: f"{low}:{high}" for name, low, high in worker.ask("voice_ranges")}
    return parse_range(named.get(text.strip().lower(), text))
