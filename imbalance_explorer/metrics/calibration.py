"""From scores to probabilities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit, logit

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.metrics.intervals import wilson

_CELLS = 2048
_MARGIN = 1e-3  # trees give exactly 0 and 1, whose log-odds are infinite


@dataclass(frozen=True)
class Platt:
    """Platt scaling: σ(slope · score + offset). It never reverses the order of two scores."""

    slope: float
    offset: float

    def __call__(self, scores: FloatArray) -> FloatArray:
        return expit(self.slope * scores + self.offset)

    @classmethod
    def fit(cls, y: BoolArray, scores: FloatArray) -> "Platt":
        """Newton's method on Platt's smoothed targets, which keep the fit finite when the classes separate."""
        positives = np.count_nonzero(y)
        high, low = (positives + 1) / (positives + 2), 1 / (len(y) - positives + 2)
        # Rows with all but equal scores are pooled, so that the steps cost the same for any number of rows.
        cell = ((scores - scores.min()) * (_CELLS / max(float(np.ptp(scores)), 1e-12))).astype(int)
        rows, found, summed = (
            np.bincount(cell),
            np.bincount(cell[y], minlength=cell.max() + 1),
            np.bincount(cell, scores),
        )
        rows, found, summed = rows[rows > 0], found[rows > 0], summed[rows > 0]
        targets = found * high + (rows - found) * low
        flat = cls(0.0, float(logit(targets.sum() / len(y))))
        if len(rows) == 1:
            return flat
        design, fitted = np.stack([summed / rows, np.ones(len(rows))]), np.array([0.0, flat.offset])
        for _ in range(100):
            p = expit(fitted @ design)
            curvature = (design * (rows * p * (1 - p))) @ design.T + 1e-9 * np.eye(2)
            step = np.linalg.solve(curvature, design @ (targets - rows * p))
            change = np.abs(step @ design).max()
            fitted += step / max(1, change / 3)  # a full step can overshoot while far from the answer
            if change < 1e-4:
                break
        return cls(*fitted.tolist()) if fitted[0] > 0 else flat


@dataclass(frozen=True)
class Calibration:
    """Platt scaling of the log-odds of scores that lie in [0, 1]."""

    platt: Platt

    def __call__(self, scores: FloatArray) -> FloatArray:
        return self.platt(_log_odds(scores))

    @classmethod
    def fit(cls, y: BoolArray, scores: FloatArray) -> "Calibration":
        return cls(Platt.fit(y, _log_odds(scores)))

    def score_at(self, probability: float) -> float:
        """The score that has this probability, or 0.5 if the scores tell nothing."""
        if self.platt.slope == 0:
            return 0.5
        share = expit((logit(probability) - self.platt.offset) / self.platt.slope)
        return float(np.clip(share * (1 + 2 * _MARGIN) - _MARGIN, 1e-9, 1))


def _log_odds(scores: FloatArray) -> FloatArray:
    return np.log((scores + _MARGIN) / (1 - scores + _MARGIN))


def reliability(y: BoolArray, probabilities: FloatArray, bins: int = 10) -> pd.DataFrame:
    """For bands of probability with about equal numbers of rows: their mean, and the share that was positive."""
    bins = max(min(bins, len(y) // 20), 1)
    band = np.searchsorted(np.quantile(probabilities, np.arange(1, bins) / bins), probabilities)
    rows, found, stated = (np.bincount(band, weights, bins) for weights in (None, y, probabilities))
    rows, found, stated = rows[rows > 0], found[rows > 0], stated[rows > 0]
    low, high = wilson(found, rows)
    return pd.DataFrame({"stated": stated / rows, "observed": found / rows, "low": low, "high": high, "rows": rows})
