"""Weighted sums of numbers. A tree cuts along one column at a time, so a slanted boundary costs it many splits."""

from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.learners.checks import require_array, require_places
from imbalance_explorer.learners.kinds import Kind
from imbalance_explorer.learners.training_rows import TrainingRows

MOST_DIFFERENCES = 12
_TOGETHER = 0.5, 0.9999  # the correlations at which a difference is news, and more than rounding
_FARTHEST = 8  # standard deviations
_RIDGE = 0.02
_FEW_VALUES = 7
_MOST_CELLS = 4_000_000


@dataclass(frozen=True, eq=False)
class Projections:
    """Standardises some `columns`, with a gap at the mean, and multiplies them by `weights`."""

    columns: IntArray
    means: FloatArray
    scales: FloatArray
    weights: FloatArray  # (columns, outputs)

    def __call__(self, X: FloatArray) -> FloatArray:
        return _standardised(X[:, self.columns], self.means, self.scales) @ self.weights

    def check(self, width: int) -> int:
        require_array(self.columns, np.int64, (None,), "a projection's columns")
        require_places(self.columns, width, "a projection's columns")
        for array in self.means, self.scales:
            require_array(array, np.float64, self.columns.shape, "a projection's scaling")
        require_array(self.weights, np.float64, (len(self.columns), None), "a projection's weights")
        return self.weights.shape[1]


def _standardised(X: FloatArray, means: FloatArray, scales: FloatArray) -> FloatArray:
    values = X - means
    values *= scales
    values[np.isnan(values)] = 0
    return values.clip(-_FARTHEST, _FARTHEST, out=values)


def learn_projections(rows: TrainingRows, seed: int) -> tuple[Projections, list[Kind]]:
    """The differences of the most correlated columns, and Fisher's discriminant."""
    rows = rows.at_most(max(_MOST_CELLS // rows.X.shape[1], 2000), seed)
    varied = [i for i in Kind.NUMBER.among(rows.kinds) if len(np.unique(rows.X[:, i])) > _FEW_VALUES]
    columns = np.array(varied if len(varied) > 1 else [], np.int64)
    if not len(columns):
        return Projections(columns, np.zeros(0), np.zeros(0), np.zeros((0, 0))), []
    X = rows.X[:, columns].astype(float)
    means, scales = np.nanmean(X, axis=0), 1 / np.nanstd(X, axis=0)
    X, identity = _standardised(X, means, scales), np.eye(len(columns))
    covariance = X.T @ X / len(X)
    correlation = covariance / np.sqrt(np.outer(covariance.diagonal(), covariance.diagonal()))

    strength = np.abs(np.tril(correlation, -1))
    firsts, seconds = np.nonzero((strength > _TOGETHER[0]) & (strength < _TOGETHER[1]))
    best = np.argsort(-strength[firsts, seconds], kind="stable")[: min(len(columns), MOST_DIFFERENCES)]
    firsts, seconds = firsts[best], seconds[best]
    differences = identity[:, firsts] - np.sign(correlation[firsts, seconds]) * identity[:, seconds]
    direction = np.linalg.solve(covariance + _RIDGE * identity, (rows.y - rows.y.mean()) @ X / len(X))
    kinds = [Kind.DIFFERENCE] * len(best) + [Kind.DIRECTION]
    return Projections(columns, means, scales, np.column_stack([differences, direction])), kinds
