"""A table divided by its plan: a test part, and folds of the rest."""

from dataclasses import dataclass, field, replace
from functools import cached_property
from itertools import count, pairwise
from typing import Literal, NamedTuple

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray, Rows
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.errors import DataError, InputError
from imbalance_explorer.metrics.intervals import Blocks
from imbalance_explorer.validation.at_random import AtRandom
from imbalance_explorer.validation.plan import Pair, Plan
from imbalance_explorer.validation.plans import plans_of
from imbalance_explorer.validation.stratified import require_enough

Part = Literal["test", "validation", "in_sample"]


class Encoded(NamedTuple):
    """A pair's rows as numbers, by an encoder that has seen only its training rows."""

    encoder: Encoder
    training: FloatArray
    scored: FloatArray


@dataclass(frozen=True, eq=False)
class Partition:
    """`test` is set aside first, and `folds` divide its training rows. Either may have no scored rows."""

    X: Rows
    y: BoolArray
    plan: Plan
    test: Pair
    folds: list[Pair]
    seed: int
    time_column: str | None = None
    data: Dataset | None = None
    withdrawn: tuple[str, ...] = ()  # the dataset's guesses, "time" or "groups", that left too few rows
    _blocks: dict[Part, tuple[Blocks, ...]] = field(default_factory=dict, init=False)
    _words: dict[Part, str] = field(default_factory=dict, init=False)

    @classmethod
    def by(
        cls, plan: Plan, X: Rows, y: BoolArray, folds: int, test_size: float, seed: int, time_column: str | None = None
    ) -> "Partition":
        """Divide rows by a plan. With 0 for `folds`, there is only the test."""
        if not 0 <= test_size < 1:
            raise InputError(f"test_size must be a share from 0 up to, not including, 1, not {test_size}.")
        if folds:
            needed = next(n for n in count(folds) if n - max(round(n * test_size), test_size > 0) >= folds)
            what = f"Validating on {folds} folds{' and a test part' if test_size else ''}"
            require_enough(y, plan.units if isinstance(plan, AtRandom) else None, needed, what)
        test = plan.holdout(y, test_size, seed) if test_size else Pair(np.arange(len(y)), np.arange(0))
        inner = plan.take(test.training).folds(y[test.training], folds, seed) if folds else []
        return cls(X, y, plan, test, [pair.among(test.training) for pair in inner], seed, time_column)

    @classmethod
    def of(cls, data: Dataset, folds: int, test_size: float, seed: int, copies_together: bool = True) -> "Partition":
        """Divide a dataset by its own plan. A guess that leaves too few rows is withdrawn."""
        for plan, withdrawn in plans_of(data, copies_together):
            try:
                divided = cls.by(plan, data.X, data.y, folds, test_size, seed, data.time_feature)
                return replace(divided, data=data, withdrawn=withdrawn)
            except DataError as error:
                failure = error
        raise failure

    def over_all_rows(self) -> "Partition":
        """The same plan and number of folds with no test part, for the model that will meet new rows."""
        if not len(self.test.scored):
            return self
        every = Pair(np.arange(len(self.y)), np.arange(0))
        return replace(self, test=every, folds=self.plan.folds(self.y, len(self.folds), self.seed))

    @cached_property
    def rows(self) -> IntArray:
        """The rows that have an out-of-fold score, fold after fold."""
        return np.concatenate([fold.scored for fold in self.folds])

    @cached_property
    def fold_slices(self) -> list[slice]:
        """Where each fold lies in `rows`."""
        return [slice(*ends) for ends in pairwise([0, *np.cumsum([len(f.scored) for f in self.folds]).tolist()])]

    @cached_property
    def fits(self) -> list[Pair]:
        """Each model that a member needs. It scores its fold's rows and then, if it is a voter, the test rows.

        Folds that look back never learn from the latest training rows, so one more model does, and votes alone.
        """
        if self.plan.looks_back:
            return [*self.folds, self.test]
        return [Pair(fold.training, np.r_[fold.scored, self.test.scored]) for fold in self.folds]

    @property
    def voters(self) -> list[int]:
        """The fits whose mean is a member's score for a test row or a new one."""
        return [len(self.folds)] if self.plan.looks_back else list(range(len(self.folds)))

    @cached_property
    def choosers(self) -> dict[int, list[int]]:
        """For each fold that validates: the folds that may choose its members, threshold and calibration."""
        every = range(len(self.folds))
        allowed = {k: [j for j in every if (j < k if self.plan.looks_back else j != k)] for k in every}
        return {k: others for k, others in allowed.items() if others}

    def rows_of(self, part: Part) -> IntArray:
        if part == "validation":
            return self.rows[self.fold_slices[min(self.choosers)].start :]
        return self.test.scored if part == "test" else self.rows

    def blocks(self, part: Part) -> tuple[Blocks, ...]:
        """What the part's intervals draw."""
        if part not in self._blocks:
            rows = self.rows_of(part)
            self._blocks[part] = self.plan.take(rows).blocks(self.y[rows])
        return self._blocks[part]

    def encoded(self, pair: Pair) -> Encoded:
        X = self.X.take(pair.training, axis=0)
        encoder = Encoder(X, time=self.time_column)
        return Encoded(encoder, encoder.transform(X), encoder.transform(self.X.take(pair.scored, axis=0)))

    def how(self, part: Part = "test", verb: str = "") -> str:
        """One sentence on how the part's score is got, and then whatever else changes what it means."""
        if part not in self._words:
            folds = [self.folds[k] for k in self.choosers] if part == "validation" else self.folds
            self._words[part] = (
                self.plan.tested(self.test, len(self.y)) if part == "test" else self.plan.validated(folds)
            )
        said = f"{verb or ('Tested' if part == 'test' else 'Validated')} on {self._words[part]}"
        if self.data is None:
            return f"{said}."
        return " ".join([f"{said}{self.data.without_leaks}.", *self.data.remarks(self.withdrawn)])
