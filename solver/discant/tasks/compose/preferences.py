"""What the rules prefer in a composed piece. kb/compose_and_vary.pl explains each weight."""

from typing import NamedTuple

from discant.checking.judging import load_in_key
from discant.errors import RuleError
from discant.music.keys import Key
from discant.music.score import Metre, Score, Voice
from discant.prolog.definitions import Definitions, number, one_of
from discant.prolog.rule_files import RuleSet
from discant.tasks.compose.corpus import PLACES, Corpus
from discant.tasks.compose.slices import metre_code, ticks

_SHARE = number(1e-9, 1)


class Boundary(NamedTuple):
    """How a piece opens, or ends."""

    weights: list[float]
    """For a chord from each of the PLACES."""
    harmony_place: int
    """The place whose harmonies it takes after."""
    power: float


class Preferences:
    def __init__(self, defined: Definitions, rules: RuleSet, corpus: Corpus, key: Key, metre: Metre) -> None:
        self.pulses: dict[int, int] = {}
        """In ticks, by the code of each metre."""
        for each in (*corpus.pieces_by_metre(), metre):
            load_in_key(defined.worker, rules, key, Score((Voice(()),) * corpus.staves, each.length, each))
            self.pulses[metre_code(each)] = ticks(defined.first("pulse", number(1 / 32, 400))[0])
        self.opening, self.ending = _boundary(defined, "opening"), _boundary(defined, "ending")
        self.thin_ending = defined.number("thin_ending_weight")
        marks = "fermatas" if corpus.has_fermatas else "slurs"
        self.misplaced_close = defined.number("misplaced_close_weight", marks)
        self.rare_share, self.rarest = map(float, defined.first("rare_harmony", _SHARE, _SHARE))
        self.texture = defined.number("texture_strength", most=10)
        self.density = defined.number("density_factor", least=0.1, most=10)
        self.reused_chord = defined.number("reused_chord_weight", most=10)
        self.unseen_join = defined.number("unseen_join_weight", least=1e-12, most=0.1)
        self.unseen_join_cost = defined.number("unseen_join_cost", most=1000)


def _boundary(defined: Definitions, name: str) -> Boundary:
    given = dict(reversed(defined.every(f"{name}_weight", one_of(*PLACES), number(0, 1))))
    if not any(given.values()):
        raise RuleError(f"{defined.file}: {name}_weight leaves no chord; give one place a weight above 0")
    chosen, power = defined.first(f"{name}_harmony", one_of(*PLACES), number(0, 10))
    return Boundary([float(given.get(place, 0)) for place in PLACES], PLACES.index(chosen), float(power))
