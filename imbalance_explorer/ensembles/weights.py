"""How `auto` weighs members: a stacked logistic regression (Wolpert, 1992; Breiman, 1996), kept non-negative."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
from scipy.linalg import cholesky, solve_triangular
from scipy.optimize import nnls
from scipy.special import expit, logit

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.ensembles.blend import Blend, log_odds
from imbalance_explorer.learners.training_rows import thinned
from imbalance_explorer.metrics.calibration import Platt

MOST_ROWS = 30_000  # a few weights need no more
LEAST_WEIGHT = 0.05  # a member below it is not worth its time when new rows are scored
HEDGE = 10.0  # the penalty on weights for leaving the shares that the members' own losses suggest
_TEMPERATURE = 0.3  # of those shares, in units of √(rows of the rarer class), as is the noise in a summed loss
_STEPS = 4


@dataclass(frozen=True, eq=False)
class Weighing:
    """Every member's weight, which is 0 for most, and the slope and offset that calibrate its log-odds."""

    weights: FloatArray
    slopes: FloatArray
    offsets: FloatArray

    @property
    def chosen(self) -> IntArray:
        return np.flatnonzero(self.weights)

    def beside(self, others: "Weighing") -> "Weighing":
        """With more members, which get no weight."""
        weights = np.r_[self.weights, np.zeros_like(others.weights)]
        return Weighing(weights, np.r_[self.slopes, others.slopes], np.r_[self.offsets, others.offsets])

    def blend(self, members: IntArray) -> Blend:
        """Of these members. One that has no weight gets the average of those that have."""
        weights = np.where(self.weights > 0, self.weights, 1 / len(self.chosen))[members]
        parts = weights / weights.sum(), self.slopes[members], self.offsets[members]
        return Blend(*(tuple(part.tolist()) for part in parts))


def weigh(scores: Sequence[IntArray], y: BoolArray, rows: IntArray) -> Weighing:
    """From the members' out-of-fold integer scores, on these `rows` alone."""
    used = rows[thinned(y[rows], MOST_ROWS, 0)] if len(rows) > MOST_ROWS else rows
    margins = np.array([log_odds().take(column[used]) for column in scores])
    slopes, offsets = np.array([(p.slope, p.offset) for p in (Platt.fit(y[used], row) for row in margins)]).T
    weights = _stacked(slopes[:, None] * margins + offsets[:, None], y[used])
    weights[weights < min(LEAST_WEIGHT, weights.max())] = 0
    thinning = logit(y[rows].mean()) - logit(y[used].mean())
    return Weighing(weights / weights.sum(), slopes, offsets + thinning)


def _stacked(margins: FloatArray, y: BoolArray) -> FloatArray:
    """Newton's method, where each step is a non-negative least squares problem. The weights sum to 1."""
    wrong = np.where(y, -margins, margins).astype(np.float32)
    losses = np.log1p(np.exp(wrong.clip(max=80))).sum(axis=1, dtype=float)
    hedge = np.exp((losses.min() - losses) / (_TEMPERATURE * np.sqrt(min(y.sum(), (~y).sum()))))
    weights = hedge = hedge / hedge.sum()
    total = weights @ margins
    for _ in range(_STEPS):
        p = expit(total).clip(1e-6, 1 - 1e-6)
        curvature = p * (1 - p)
        # Centring takes the intercept out of the problem.
        centred = margins - (margins @ curvature / curvature.sum())[:, None]
        aim = curvature * total + y - p
        root = cholesky((centred * curvature) @ centred.T + HEDGE * np.eye(len(margins)))
        weights = nnls(root, solve_triangular(root, centred @ aim + HEDGE * hedge, trans="T"))[0]
        total = weights @ centred + aim.sum() / curvature.sum()
    return weights / weights.sum() if weights.any() else hedge
