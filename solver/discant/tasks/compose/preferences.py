"""What the rules prefer in a composed piece. kb/compose.pl explains each weight."""

from typing import NamedTuple

from discant.checking.judging import load_in_key
from discant.music.keys import Key
from discant.music.score import Metre, Score, Voice
from discant.prolog.rule_files import RuleSet
from discant.prolog.worker import Worker
from discant.tasks.compose.corpus import PLACES, Corpus
from discant.tasks.compose.slices import metre_code, ticks


class Boundary(NamedTuple):
    """How a piece opens, or ends."""

    weights: list[float]
    """For a chord from each of the PLACES."""
    harmony_place: int
    """The place whose harmonies it takes after."""
    power: float


class Preferences:
    def __init__(self, worker: Worker, rules: RuleSet, corpus: Corpus, key: Key, metre: Metre) -> None:
        self.pulses: dict[int, int] = {}
        """In ticks, by the code of each metre."""
        for each in (*corpus.pieces_by_metre(), metre):
            load_in_key(worker, rules, key, Score((Voice(()),) * corpus.staves, each.length, each))
            self.pulses[metre_code(each)] = ticks(worker.defined("pulse")[0][0])
        self.opening, self.ending = _boundary(worker, "opening"), _boundary(worker, "ending")
        self.thin_ending = worker.defined_number("thin_ending_weight")
        marks = "fermatas" if corpus.has_fermatas else "slurs"
        self.misplaced_close = worker.defined_number("misplaced_close_weight", marks)
        self.rare_share, self.rarest = map(float, worker.defined("rare_harmony")[0])
        self.texture = worker.defined_number("texture_strength")
        self.density = worker.defined_number("density_factor")
        self.reused_chord = worker.defined_number("reused_chord_weight")
        self.unseen_join = worker.defined_number("unseen_join_weight")
        self.unseen_join_cost = worker.defined_number("unseen_join_cost")


def _boundary(worker: Worker, name: str) -> Boundary:
    given = dict(reversed(worker.defined(f"{name}_weight")))
    chosen, power = worker.defined(f"{name}_harmony")[0]
    return Boundary([float(given.get(place, 0)) for place in PLACES], PLACES.index(chosen), float(power))
