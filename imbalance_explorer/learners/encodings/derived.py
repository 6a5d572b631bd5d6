"""The table's columns, followed by those that are worked out from them."""

from contextlib import suppress
from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.errors import DataError
from imbalance_explorer.learners.checks import require, require_all
from imbalance_explorer.learners.encodings.lookups import FOLDS, Lookup, learn_lookups
from imbalance_explorer.learners.encodings.projections import Projections, learn_projections
from imbalance_explorer.learners.training_rows import TrainingRows


@dataclass(frozen=True, eq=False)
class Derived:
    projections: Projections
    lookups: tuple[Lookup, ...]

    def transform(self, X: FloatArray) -> FloatArray:
        return _beside(X, self.projections(X), [lookup(X) for lookup in self.lookups])

    def check(self, width: int) -> int:
        require(isinstance(self.projections, Projections), "the projections")
        require_all(self.lookups, Lookup, "the lookups")
        for lookup in self.lookups:
            lookup.check(width)
        return width + self.projections.check(width) + len(self.lookups)


def derive(rows: TrainingRows, seed: int) -> tuple[Derived, TrainingRows]:
    projections, projected = learn_projections(rows, seed)
    learned = []
    with suppress(DataError):  # with one row of a class, nothing can be cross-fitted
        learned = list(learn_lookups(rows, rows.plan.most_folds(rows.y, FOLDS, seed)))
    X = _beside(rows.X, projections(rows.X), [column for _, _, column in learned])
    kinds = np.array([*rows.kinds, *projected, *(kind for kind, _, _ in learned)], np.int64)
    return Derived(projections, tuple(lookup for _, lookup, _ in learned)), rows.encoded(X, kinds)


def _beside(X: FloatArray, projected: FloatArray, columns: list[FloatArray]) -> FloatArray:
    return np.vstack([X.T, projected.T, *columns], dtype=np.float32).T
