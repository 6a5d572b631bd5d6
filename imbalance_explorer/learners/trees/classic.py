"""The pool's tree learners, with scikit-learn's default settings, over binned features."""

import math
from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.trees.kernel import ADAPTIVE, BAGGED, GRADIENT, RANDOM_CUTS, grow
from imbalance_explorer.learners.trees.walk import add_outputs
from imbalance_explorer.metrics.calibration import Platt
from imbalance_explorer.sampling.samplings import minority

# With more, as after oversampling a large table, each tree of a forest draws only enough rows to hold this many.
# Deep trees cost more than their rows, and a bound on all rows would starve a rare class.
MAX_MINORITY = 50_000


@dataclass(frozen=True, eq=False)
class Trees:
    kind: int
    start: float
    votes: float
    roots: IntArray
    links: IntArray
    values: FloatArray

    def scores(self, X: FloatArray) -> FloatArray:
        total = self._total(self.roots, X)
        if self.kind == GRADIENT:
            return expit(self.start + total)
        return expit(2 * total / max(self.votes, 1e-12)) if self.kind == ADAPTIVE else total / self.votes

    def each(self, X: FloatArray) -> FloatArray:
        """(rows, trees): every tree's own output."""
        return np.stack([self._total(root, X) for root in self.roots[:, None]], axis=1)

    def _total(self, roots: IntArray, X: FloatArray) -> FloatArray:
        totals = np.zeros(len(X))
        add_outputs(roots, self.links, self.values, np.require(X, np.float32, ["C", "W"]), totals)
        return totals


def _grown(
    kind: int, sample: TrainingRows, seed: int, count: int, depth: int = 0, tries: int = 0, rows: IntArray | None = None
) -> Trees:
    """No `depth` grows the trees in full; no `tries` looks at every feature."""
    bins, y = sample.bins, np.array(sample.y)
    used = np.arange(len(y)) if rows is None else rows
    start = math.log(y[used].sum() / (~y[used]).sum()) if kind == GRADIENT else 0.0
    room = count * (2 ** (depth + 1) if depth else 2 * len(used))  # the pages that stay unused cost nothing
    roots, links, values = np.empty(count, np.int64), np.empty((room, 2), np.int32), np.empty(room, np.float32)
    limits = depth or len(y), tries or len(bins.codes), min(MAX_MINORITY / max(minority(y[used])[1], 1), 1.0)
    trees, nodes, votes = grow(
        kind, bins.codes, bins.low, bins.high, y, used, *limits, start, seed, roots, links, values
    )
    return Trees(kind, start, votes, roots[:trees], links[:nodes].copy(), values[:nodes].copy())


def random_forest(sample: TrainingRows, seed: int) -> Trees:
    return _grown(BAGGED, sample, seed, 100, tries=math.isqrt(sample.X.shape[1]))


def extra_trees(sample: TrainingRows, seed: int) -> Trees:
    return _grown(RANDOM_CUTS, sample, seed, 100, tries=math.isqrt(sample.X.shape[1]))


def bagging(sample: TrainingRows, seed: int, rows: IntArray | None = None) -> Trees:
    return _grown(BAGGED, sample, seed, 10, rows=rows)


def gradient_boosting(sample: TrainingRows, seed: int) -> Trees:
    return _grown(GRADIENT, sample, seed, 100, depth=3)


def adaboost(sample: TrainingRows, seed: int, rows: IntArray | None = None) -> Trees:
    return _grown(ADAPTIVE, sample, seed, 50, depth=1, rows=rows)


class CalibratedAdaBoost:
    """The mean of up to five boosters, each Platt-scaled on the rows that it did not see."""

    def __init__(self, sample: TrainingRows, seed: int) -> None:
        folds = sample.papers_plan.most_folds(sample.y, 5, seed)
        self._boosters = [adaboost(sample, seed, fold.training) for fold in folds]
        self._scalers = [
            Platt.fit(sample.y[fold.scored], booster.scores(sample.X[fold.scored]))
            for fold, booster in zip(folds, self._boosters, strict=True)
        ]

    def scores(self, X: FloatArray) -> FloatArray:
        pairs = zip(self._scalers, self._boosters, strict=True)
        return np.mean([scale(booster.scores(X)) for scale, booster in pairs], axis=0)
