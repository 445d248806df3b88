"""A model of chant: PPM over absolute pitches, a restorer for the consensus, and the file that holds them."""

import os
from collections import Counter
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, field, replace
from itertools import product
from pathlib import Path
from statistics import fmean
from typing import TYPE_CHECKING, Any, NamedTuple

import numpy as np
from numpy.typing import NDArray

from discant.clock import Progress
from discant.lazy import cached_property
from discant.music.chant import ALPHABET
from discant.music.underlay import NEUME, Underlay
from discant.style.ppm import Context, Counts, Ppm
from discant.style.storage import checked_counts, load_model_file, save_model_file

if TYPE_CHECKING:
    from discant.style.chant_restorer import Restorer

FORMAT, VERSION = "discant-chant-model", 2
"""Version 2 adds the restorer. A model without one is saved as version 1."""
SHIPPED = Path(__file__).with_name("offertories.json")
MOST_ORDER = 4
FEWEST_TO_RESTORE = 1_000
"""Notes. A smaller corpus gets no restorer."""
SURPRISE = 8
"""Bits. The share of notes above it shows a model's tail."""
_SYMBOLS = [str(pitch) for pitch in ALPHABET]
_PLACES = ("within", "start")


class Melody(NamedTuple):
    pitches: Sequence[int]
    """Indices in the alphabet."""
    underlay: Underlay

    @property
    def starts(self) -> list[bool]:
        """Whether each note starts a neume."""
        return [kind >= NEUME for kind in self.underlay.breaks]


@dataclass(frozen=True)
class ChantModel:
    """With `neumes`, the last symbol of each context says whether the note to come starts one."""

    ppm: Ppm
    order: int
    neumes: bool
    height: float
    """Where the corpus's notes lie on average in their chant's range, from 0 to 1."""
    source: str
    restorer: "Restorer | None" = field(default=None, repr=False)
    _tables: dict[tuple[int, Context], NDArray[np.float64]] = field(
        default_factory=dict, init=False, compare=False, repr=False
    )

    @cached_property
    def _leaps(self) -> Counter[int]:
        """How often the corpus moves by each number of steps."""
        leaps = Counter[int]()
        for gram, count in self.ppm.counts.items():
            if len(gram) == 2 + self.neumes:
                leaps[abs(_SYMBOLS.index(gram[-1]) - _SYMBOLS.index(gram[0]))] += count
        return leaps

    @cached_property
    def corpus_bits(self) -> float | None:
        """The mean information in the notes that it counted, where they had a whole context."""
        grams = {gram: count for gram, count in self.ppm.counts.items() if len(gram) > self.ppm.order}
        tables = {_place(starts, self.neumes): self.bits(self.order, starts) for starts in (False, True)}
        bits = [
            tables[gram[self.order : -1]][tuple(map(_SYMBOLS.index, (*gram[: self.order], gram[-1])))]
            for gram in grams
        ]
        return float(np.average(bits, weights=[*grams.values()])) if grams else None

    def chances(self, context: Context) -> NDArray[np.float64]:
        """Of each pitch.

        Escaping to order 0 forgets the last pitch, and so makes leaps that chant never does. Unless it backs
        off, the model divides the chance of a leap wider than any seen by the number of moves seen.
        """
        chances = np.array(self.ppm.distribution(context, _SYMBOLS))
        if self.ppm.interpolated and len(context) > self.neumes and self._leaps:
            steps = abs(np.arange(len(_SYMBOLS)) - _SYMBOLS.index(context[-1 - self.neumes]))
            chances[steps > max(self._leaps)] /= self._leaps.total()
        return np.asarray(chances / chances.sum())

    def bits(self, known: int, starts: bool) -> NDArray[np.float64]:
        """The information in each pitch (the last axis) after each run of pitches, when `known`
        precede it.
        """
        key = min(known, self.order), _place(starts, self.neumes)
        if key not in self._tables:
            length, place = key
            table = np.broadcast_to(
                self.bits(length - 1, starts) if length else 0.0, (len(ALPHABET),) * (length + 1)
            ).copy()
            seen = (
                c[:length] for c in self.ppm.contexts if len(c) == length + len(place) and c[length:] == place
            )
            for context in seen if length > 1 else product(_SYMBOLS, repeat=length):
                table[tuple(map(_SYMBOLS.index, context))] = -np.log2(self.chances((*context, *place)))
            self._tables[key] = table
        return self._tables[key]

    def information(self, pitches: NDArray[np.integer], starts: Sequence[bool]) -> NDArray[np.float64]:
        """The bits of each note of some melodies, one a row."""
        columns = pitches.T
        return np.array(
            [
                self.bits(n, start)[tuple(columns[max(0, n - self.order) : n + 1])]
                for n, start in enumerate(starts)
            ]
        ).T

    @staticmethod
    def load(path: Path, with_restorer: bool = True) -> "ChantModel":
        """Only the consensus needs the restorer, which takes longer to read than the rest."""

        def build(data: Any) -> ChantModel:
            order, neumes, counts = data["order"], bool(data["neumes"]), checked_counts(data["counts"])
            if order not in range(MOST_ORDER + 1) or not (
                isinstance(data["height"], int | float) and 0 <= data["height"] <= 1
            ):
                raise ValueError(f"its order must be from 0 to {MOST_ORDER}, and its height from 0 to 1")
            if any(gram[-1] not in _SYMBOLS or not {*gram[: -1 - neumes]} <= {*_SYMBOLS} for gram in counts):
                raise ValueError("it counts notes outside the alphabet")
            places = {_place(starts, neumes) for starts in (False, True)}
            if any(gram[int(order) : -1] not in places for gram in counts if len(gram) > order + neumes):
                raise ValueError("its counts do not fit its order")
            return ChantModel(
                Ppm(counts, order + neumes, bool(data["interpolated"])),
                int(order),
                neumes,
                data["height"],
                str(data["source"]),
                _restorer_from(data["restorer"]) if with_restorer and data["version"] > 1 else None,
            )

        return load_model_file(path, FORMAT, VERSION, "chant", build)

    def save(self, path: Path) -> None:
        counts = {" ".join(gram): count for gram, count in sorted(self.ppm.counts.items())}
        settings = {
            "order": self.order,
            "interpolated": self.ppm.interpolated,
            "neumes": self.neumes,
            "height": self.height,
        }
        content: dict[str, object] = {"source": self.source, **settings, "counts": counts}
        if self.restorer:
            content["restorer"] = self.restorer.to_json()
        save_model_file(path, FORMAT, VERSION if self.restorer else 1, content)


ChantModelSource = str | os.PathLike[str] | ChantModel | None
"""`offertories`, a model or its file, or `none`."""


def load_chant_model(model: ChantModelSource, with_restorer: bool = False) -> ChantModel | None:
    if model is None or isinstance(model, ChantModel):
        return model
    if model == "none":
        return None
    return ChantModel.load(SHIPPED if model == "offertories" else Path(model), with_restorer)


def _restorer_from(data: Any) -> "Restorer":
    from discant.style.chant_restorer import Restorer

    return Restorer.from_json(data)


def _place(starts: bool, neumes: bool) -> Context:
    return (_PLACES[starts],) * neumes


def _grams(melody: Melody, order: int, neumes: bool) -> Iterator[Context]:
    symbols = [_SYMBOLS[pitch] for pitch in melody.pitches]
    return (
        (*symbols[max(0, n - order) : n], *_place(start, neumes), symbols[n])
        for n, start in enumerate(melody.starts)
    )


def _counts(melodies: Sequence[Melody], order: int, neumes: bool) -> Counts:
    return Counter(
        gram[cut:]
        for melody in melodies
        for gram in _grams(melody, order, neumes)
        for cut in range(len(gram))
    )


def fit_chants(
    melodies: Sequence[Melody],
    order: int,
    interpolated: bool,
    neumes: bool,
    source: str,
    progress: Progress | None = None,
) -> ChantModel:
    from discant.style.chant_clues import Outline
    from discant.style.chant_examples import Example
    from discant.style.chant_learning import fit_restorer

    spans = ((melody.pitches, min(melody.pitches), max(melody.pitches)) for melody in melodies)
    heights = [
        (pitch - low) / (high - low) if high > low else 0.5
        for pitches, low, high in spans
        for pitch in pitches
    ]
    examples = [Example(Outline.of(*melody), melody.pitches) for melody in melodies]
    return ChantModel(
        Ppm(_counts(melodies, order, neumes), order + neumes, interpolated),
        order,
        neumes,
        round(fmean(heights), 3),
        source,
        fit_restorer(examples, progress=progress) if neumes and len(heights) >= FEWEST_TO_RESTORE else None,
    )


def held_out_bits(melodies: Sequence[Melody], model: ChantModel, folds: int) -> NDArray[np.float64]:
    """The bits of each note when its chant is left out, with those of its fold, from the model of all."""
    bits: list[float] = []
    for fold in range(folds):
        held = melodies[fold::folds]
        counts = Counter(model.ppm.counts) - _counts(held, model.order, model.neumes)
        rest = replace(model, ppm=Ppm(counts, model.ppm.order, model.ppm.interpolated))
        grams = Counter(gram for melody in held for gram in _grams(melody, model.order, model.neumes))
        chances = {context: rest.chances(context) for context in {gram[:-1] for gram in grams}}
        bits += (chances[gram[:-1]][_SYMBOLS.index(gram[-1])] for gram in grams.elements())
    return -np.log2(bits)
