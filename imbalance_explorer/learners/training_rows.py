"""The rows that a member learns from."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.learners.bins import Bins
from imbalance_explorer.learners.kinds import Kind
from imbalance_explorer.validation.at_random import AtRandom
from imbalance_explorer.validation.plan import Plan

_BLOCK = 4_000_000  # distances at a time


@dataclass(eq=False)
class TrainingRows:
    """One fold's training rows, encoded and perhaps resampled. Every learner on that sampling shares them.

    `source_plan` is for the rows before resampling, which are `source` where there was any. `known_kinds`
    is None where every column is a number.
    """

    X: np.ndarray  # numbers, or the numbers of their bins
    y: BoolArray
    source_plan: Plan = field(default_factory=AtRandom)
    source: "TrainingRows | None" = None
    known_kinds: IntArray | None = None
    # Not cached properties: on Python 3.11 those hold one lock across all instances.
    _bins: Bins | None = field(default=None, init=False)
    _plan: Plan | None = field(default=None, init=False)

    def resampled(self, X: FloatArray, y: BoolArray) -> "TrainingRows":
        return TrainingRows(X, y, self.source_plan, self)

    def encoded(self, X: np.ndarray, kinds: IntArray | None = None) -> "TrainingRows":
        """The same rows with other columns."""
        return TrainingRows(X, self.y, self.plan, known_kinds=kinds)

    def take(self, rows: IntArray) -> "TrainingRows":
        return TrainingRows(self.X[rows], self.y[rows], self.plan.take(rows), known_kinds=self.known_kinds)

    def at_most(self, count: int, seed: int) -> "TrainingRows":
        return self if len(self.y) <= count else self.take(thinned(self.y, count, seed))

    def weights(self, balance: float | None) -> FloatArray:
        """Each row's weight, 1 on average, when all positives weigh `balance` times all negatives. None is equal."""
        share = self.y.mean()
        wanted = share if balance is None else balance / (1 + balance)
        return np.where(self.y, wanted / share, (1 - wanted) / (1 - share)).astype(np.float32)

    @property
    def kinds(self) -> IntArray:
        """Each column's `Kind`."""
        return np.full(self.X.shape[1], Kind.NUMBER.value) if self.known_kinds is None else self.known_kinds

    @property
    def bins(self) -> Bins:
        if self._bins is None:
            self._bins = Bins.of(self.X)
        return self._bins

    @property
    def plan(self) -> Plan:
        """For a learner's own splits. A made-up row has the group and time of the real row nearest to it."""
        if self._plan is None:
            source, plan = self.source, self.source_plan
            self._plan = plan if source is None else plan.take(_origins(self, source))
        return self._plan

    @property
    def papers_plan(self) -> Plan:
        """The plan, except that without groups or a time every row stands alone, copy or not, as in the paper."""
        return AtRandom() if type(self.source_plan) is AtRandom else self.plan


def thinned(y: BoolArray, count: int, seed: int) -> IntArray:
    """At most `count` rows, in their order. The rarer class loses none until it is half of them."""
    rng = np.random.default_rng(seed)
    rare, common = sorted((np.flatnonzero(y), np.flatnonzero(~y)), key=len)
    rare = rng.permutation(rare)[: count // 2]
    return np.sort(np.r_[rare, rng.permutation(common)[: count - len(rare)]])


def _origins(rows: TrainingRows, source: TrainingRows) -> IntArray:
    """For each row, the place in `source` of an equal row, or else of the nearest in its class."""
    keys = [pd.util.hash_pandas_object(pd.DataFrame(r.X).assign(y=r.y), index=False).to_numpy() for r in (rows, source)]
    distinct, first = np.unique(keys[1], return_index=True)
    found = pd.Index(distinct).get_indexer(keys[0])
    origins = first[found]
    for label in True, False:
        made_up, real = np.flatnonzero((found < 0) & (rows.y == label)), np.flatnonzero(source.y == label)
        if len(made_up):
            known = source.X[real]
            half_squares = (known**2).sum(axis=1) / 2
            for block in np.array_split(made_up, 1 + len(made_up) * len(real) // _BLOCK):
                origins[block] = real[(rows.X[block] @ known.T - half_squares).argmax(axis=1)]
    return origins
