"""A form in ticks from the downbeat of its first bar, and the chains that can fill it."""

from bisect import bisect_right
from fractions import Fraction

import numpy as np

from discant.music.pitch import usual_steps
from discant.tasks.compose.bridging import Bridges, Gap
from discant.tasks.compose.chain import Chain, Floats, LastChord, Model
from discant.tasks.compose.joins import Joins
from discant.tasks.compose.slices import SEMITONE, ticks
from discant.templates.form.form import Form

_TRIAL_BARS = 3


class Layout:
    def __init__(self, form: Form, model: Model) -> None:
        self.whole, self.model = form, model
        self.form = form = form.body
        self.bar, self.start = ticks(form.metre.length), ticks(form.frame.pickup)
        self.end = self.tick(form.length)
        self.closes = {self.tick(time): ticks(held or Fraction(0)) for time, held in form.closes.items()}
        """How long each is held, or 0 for any length."""
        starts = [(segment.copies[0][0], segment.length) for segment in form.segments]
        self.spans = [(self.tick(start), self.tick(start + length)) for start, length in starts]
        """Of each segment's first copy."""
        self.copies = [
            [(ticks(time - s.copies[0][0]), up * SEMITONE + usual_steps(up)) for time, up in s.copies]
            for s in form.segments
        ]
        """How much later and higher each is than the first."""
        self.order = sorted(
            (self.spans[n][0] + later, n, later, up) for n, own in enumerate(self.copies) for later, up in own
        )
        self._chains: dict[int, tuple[Chain, Joins, Floats]] = {}

    def tick(self, time: Fraction) -> int:
        return self.start + ticks(time)

    def quarters(self, tick: int) -> Fraction:
        return Fraction(tick - self.start, ticks(Fraction(1)))

    def copy_at(self, tick: int) -> tuple[int, int, int]:
        """The segment there, and how much later and higher it is than its first copy."""
        return self.order[bisect_right(self.order, tick, key=lambda copy: copy[0]) - 1][1:]

    def chain(self, backoff: int) -> tuple[Chain, Joins, Floats]:
        """With the weights that give the form's density."""
        if backoff not in self._chains:
            held = {(time % self.bar, length) for time, length in self.closes.items() if length}
            last = max(self.closes)
            _, later, up = self.copy_at(last)
            chord = LastChord((last - later) % self.bar, self.end - last, up)
            chain = Chain(self.model, backoff, held, chord)
            weights = chain.weight * chain.typicality * self._density_weights(chain)
            self._chains[backoff] = chain, Joins(chain), weights
        return self._chains[backoff]

    def _density_weights(self, chain: Chain) -> Floats:
        """Common states are thin and slow, so paths need a reward for each note. Newton's method finds it."""
        corpus, rows = self.model.corpus, self.model.own_rows
        wanted = self.form.density or corpus.struck[rows].sum() * self.bar / corpus.length[rows].sum()
        wanted *= chain.prefers.density
        ends, reward, delta = np.ones(len(chain)), 0.0, 0.05
        plain = chain.weight * chain.typicality * chain.suits(chain.closes, False)

        def log_weight(reward: float) -> float:
            weights = plain * np.exp(reward * chain.notes)
            gap = Gap(0, _TRIAL_BARS * self.bar, lambda _, steps: weights[steps], ends, ends)
            return Bridges(chain, gap).log_weight

        for _ in range(2):
            low, middle, high = (log_weight(reward + each) for each in (-delta, 0, delta))
            if np.isfinite(middle):
                mean, variance = (high - low) / (2 * delta), (high - 2 * middle + low) / delta**2
                reward += float(np.clip((_TRIAL_BARS * wanted - mean) / (variance + 1), -0.4, 0.4))
        return np.asarray(np.exp(reward * chain.notes))
