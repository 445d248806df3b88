"""The options that say how a score is to be read."""

import re
from collections.abc import Sequence
from dataclasses import dataclass, replace
from typing import Literal, TypedDict

from discant.errors import InputError
from discant.formats.pieces import Piece, all_readable
from discant.music.choices import ChoiceSource, choices_line, parse_choices
from discant.music.exercises import is_harmony_exercise, rebarred
from discant.music.keys import parse_mode, signature_of
from discant.music.score import Metre, Score
from discant.music.setting import Setting
from discant.music.spelling import fitting_signature, spelled_in_key
from discant.prolog.rule_files import RuleSet, RuleSource, load_rules
from discant.prolog.rule_sources import kept_source, shipped_names, shipped_sets
from discant.prolog.worker import Worker
from discant.setting.sources import ScoreSource, only_one, read_pieces

CantusVoice = int | Literal["none"] | None
_HARMONY_ASSUMED = "this is taken for a harmony exercise, under the rules harmony"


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
    choose: ChoiceSource


class UsualRules(str):
    """The name of the set that stands in where the user has named none."""


_FUX = UsualRules("fux")


@dataclass(frozen=True)
class Options:
    rules: RuleSource = _FUX
    species: int | str | Sequence[int] | None = None
    cantus_voice: CantusVoice = None
    mode: str | None = None
    key: str | None = None
    meter: str | None = None
    scale: str | None = None
    range: str | None = None
    choose: ChoiceSource = None

    def __post_init__(self) -> None:
        object.__setattr__(self, "rules", kept_source(self.rules))
        object.__setattr__(self, "choose", choices_line(parse_choices(self.choose)))

    def read_suited(self, worker: Worker, source: ScoreSource) -> tuple[Score, "Options", RuleSet]:
        """The score, with the options and the loaded rules that suit it."""
        rules = load_rules(worker, self.rules)
        score = self.read(source, rules)
        if (suited := self.suited_to(score)) is self:
            return score, self, rules
        return with_word_of_its_rules(score), suited, load_rules(worker, suited.rules)

    def read(self, source: ScoreSource, rules: RuleSet) -> Score:
        return only_one(all_readable(self.read_pieces(source, rules)), source)

    def read_pieces(self, source: ScoreSource, rules: RuleSet, cached: bool = False) -> list[Piece]:
        metre = Metre.parse(self.meter) if self.meter else None
        pieces = read_pieces(source, metre, rules.metre, as_species=self._as_species(rules), cached=cached)
        return [self.respelled(piece) if isinstance(piece, Score) else piece for piece in pieces]

    def suited_to(self, score: Score) -> "Options":
        """Unless the user has named rules, the score's own hold, or `harmony` if it is such an exercise."""
        if not isinstance(self.rules, UsualRules):
            return self
        if score.rules:
            if not (names := shipped_names(score.rules)):
                known = ", ".join(shipped_sets())
                raise InputError(f"the score's rules line names {score.rules!r}; it may name {known}")
            return replace(self, rules=names)
        is_open = not (self.species or self.cantus_voice or self.mode)
        return replace(self, rules="harmony") if is_open and is_harmony_exercise(score) else self

    def rebarred(self, score: Score, rules: RuleSet) -> Score:
        """As `read` has done already, unless the score's blanks have been opened since."""
        return rebarred(score) if self._as_species(rules) else score

    def _as_species(self, rules: RuleSet) -> bool:
        return rules.is_species and not rules.has_equal_voices and self.cantus_voice != "none"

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


def with_word_of_its_rules(score: Score) -> Score:
    """For a score that `suited_to` has given other rules."""
    why = f"the score names the rules {score.rules}" if score.rules else _HARMONY_ASSUMED
    return score.remarking(f"{why}; --rules names others")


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
