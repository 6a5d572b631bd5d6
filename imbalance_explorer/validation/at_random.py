"""Plans that draw the scored rows by lot: single rows, or whole groups."""

from dataclasses import dataclass, replace

import numpy as np

from imbalance_explorer.arrays import BoolArray, IntArray
from imbalance_explorer.errors import quoted
from imbalance_explorer.metrics.intervals import Blocks
from imbalance_explorer.validation.plan import Pair, Plan
from imbalance_explorer.validation.stratified import fold_numbers, holdout


@dataclass(frozen=True, eq=False)
class AtRandom(Plan):
    """Stratified by class. Rows that share one of the `units`, as copies do, stay on one side."""

    units: IntArray | None = None

    def take(self, rows: IntArray) -> "AtRandom":
        return self if self.units is None else replace(self, units=self.units[rows])

    def holdout(self, y: BoolArray, share: float, seed: int) -> Pair:
        return Pair(*holdout(y, share, seed, self.units))

    def folds(self, y: BoolArray, count: int, seed: int) -> list[Pair]:
        fold = fold_numbers(y, count, seed, self.units)
        return [Pair(np.flatnonzero(fold != k), np.flatnonzero(fold == k)) for k in range(count)]

    def tested(self, pair: Pair, rows: int) -> str:
        return f"a random {len(pair.scored) / rows:.0%} of rows"

    def validated(self, folds: list[Pair]) -> str:
        return f"{len(folds)} random folds"

    def blocks(self, y: BoolArray) -> tuple[Blocks, ...]:
        return () if self.units is None else (Blocks.of_groups(y, self.units),)


@dataclass(frozen=True, eq=False)
class ByGroup(AtRandom):
    """The units are people, or whatever `column` names, so every scored one is new to the model."""

    column: str = "group"

    def tested(self, pair: Pair, rows: int) -> str:
        return f"the {len(pair.scored) / rows:.0%} of rows whose {quoted(self.column)} was never seen in training"

    def validated(self, folds: list[Pair]) -> str:
        return f"{len(folds)} folds that share no {quoted(self.column)}"
