"""From members' scores to an ensemble's. Nothing here holds a training row, so a fitted model can keep it.

A member's scores are kept as whole 60,000ths. That halves the pool, and makes a plain mean exact: a tie with
the threshold falls the same way in any order of summing, and in the report's script.
"""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cache

import numpy as np
from scipy.special import expit

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.learners.checks import require, require_number

SCALE = 60_000
MARGIN = 2e-4  # trees give exactly 0 and 1, whose log-odds are infinite


def integer_scores(scores: FloatArray) -> IntArray:
    """Scores from 0 to 1 in whole parts of SCALE."""
    if not np.isfinite(scores).all():
        raise InputError("It gave scores that are not numbers.")
    return np.rint(scores.clip(0, 1) * SCALE).astype(np.uint16)


def mean_over_folds(scores: Sequence[IntArray]) -> IntArray:
    return np.rint(np.mean(scores, axis=0)).astype(np.uint16)


@cache
def log_odds() -> FloatArray:
    """Of every integer score."""
    scores = np.arange(SCALE + 1) / SCALE
    return np.log((scores + MARGIN) / (1 - scores + MARGIN))


@dataclass(frozen=True)
class Blend:
    """The weighted mean of members' calibrated log-odds; or, without `slopes`, the plain mean of their scores."""

    weights: tuple[float, ...]  # they sum to 1
    slopes: tuple[float, ...] | None = None
    offsets: tuple[float, ...] | None = None

    @classmethod
    def plain(cls, count: int) -> "Blend":
        return cls((1 / count,) * count)

    @property
    def is_weighted(self) -> bool:
        return self.slopes is not None

    def __call__(self, scores: Sequence[IntArray]) -> FloatArray:
        """The ensemble's score, from 0 to 1, from each member's integer scores."""
        if self.slopes is None or self.offsets is None:
            total = np.zeros(len(scores[0]), np.uint32)
            for column in scores:
                total += column
            return total / (len(scores) * SCALE)
        margins = np.full(len(scores[0]), np.dot(self.weights, self.offsets))
        for weight, slope, column in zip(self.weights, self.slopes, scores, strict=True):
            margins += (weight * slope * log_odds()).take(column)
        return expit(margins, out=margins)

    def check(self, members: int) -> None:
        plain = self.slopes is None and self.offsets is None
        for numbers in [self.weights] if plain else [self.weights, self.slopes, self.offsets]:
            require(isinstance(numbers, tuple) and len(numbers) == members > 0, "the members' weights")
            for number in numbers or ():
                require_number(number, "the members' weights")
