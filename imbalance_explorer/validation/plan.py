"""What every validation plan offers."""

from abc import ABC, abstractmethod
from contextlib import suppress
from typing import ClassVar, NamedTuple

from imbalance_explorer.arrays import BoolArray, IntArray
from imbalance_explorer.errors import DataError
from imbalance_explorer.metrics.intervals import Blocks


class Pair(NamedTuple):
    """The rows that a model learns from, and the rows that score it. Both hold both classes."""

    training: IntArray
    scored: IntArray

    def among(self, rows: IntArray) -> "Pair":
        """For a pair of places in `rows`: the rows themselves."""
        return Pair(rows[self.training], rows[self.scored])


class Plan(ABC):
    """How to divide some rows so that a score imitates use. A split that cannot be made raises `DataError`."""

    looks_back: ClassVar[bool] = False  # whether a fold may learn only from those before it

    @abstractmethod
    def take(self, rows: IntArray) -> "Plan":
        """The plan for just these rows, which may repeat."""

    @abstractmethod
    def holdout(self, y: BoolArray, share: float, seed: int) -> Pair:
        """One pair, which scores about this share of the rows."""

    @abstractmethod
    def folds(self, y: BoolArray, count: int, seed: int) -> list[Pair]:
        """Pairs that never score the same row twice."""

    @abstractmethod
    def tested(self, pair: Pair, rows: int) -> str:
        """The words after "Tested on", for a holdout from this many rows."""

    @abstractmethod
    def validated(self, folds: list[Pair]) -> str:
        """The words after "Validated on"."""

    def most_folds(self, y: BoolArray, count: int, seed: int) -> list[Pair]:
        """Up to `count` folds, for a learner's own use. Where not even two can be made, there is one holdout."""
        for fewer in range(count, 1, -1):
            with suppress(DataError):
                return self.folds(y, fewer, seed)
        return [self.holdout(y, 0.5, seed)]

    def blocks(self, y: BoolArray) -> tuple[Blocks, ...]:
        """Each way in which the rows depend on each other, for their intervals."""
        return ()
