"""The rows that a member learns from."""

from dataclasses import dataclass, field

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.learners.trees.bins import Bins
from imbalance_explorer.validation.at_random import AtRandom
from imbalance_explorer.validation.plan import Plan

_BLOCK = 4_000_000  # distances at a time


@dataclass(eq=False)
class TrainingRows:
    """One fold's training rows, encoded and perhaps resampled. Every learner on that sampling shares them.

    `source_plan` is for the rows before resampling, which are `source` where there was any.
    """

    X: FloatArray
    y: BoolArray
    source_plan: Plan = field(default_factory=AtRandom)
    source: "TrainingRows | None" = None
    # Not cached properties: on Python 3.11 those hold one lock across all instances.
    _bins: Bins | None = field(default=None, init=False)
    _plan: Plan | None = field(default=None, init=False)

    def resampled(self, X: FloatArray, y: BoolArray) -> "TrainingRows":
        return TrainingRows(X, y, self.source_plan, self)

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
