"""From scores to probabilities."""

from dataclasses import dataclass

import numpy as np
import pandas as pd
from scipy.special import expit

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.metrics.intervals import wilson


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
        targets = np.where(y, (positives + 1) / (positives + 2), 1 / (len(y) - positives + 2))
        flat = cls(0.0, float(np.log(targets.mean() / (1 - targets.mean()))))
        design, fitted = np.stack([scores, np.ones(len(y))]), np.array([0.0, flat.offset])
        reach = np.array([[scores.min(), 1], [scores.max(), 1]])
        for _ in range(100):
            p = expit(fitted @ design)
            step = np.linalg.solve((design * (p * (1 - p))) @ design.T + 1e-9 * np.eye(2), design @ (targets - p))
            change = np.abs(reach @ step).max()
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


def _log_odds(scores: FloatArray) -> FloatArray:
    return np.log((scores + 1e-3) / (1 - scores + 1e-3))  # trees give exactly 0 and 1


def reliability(y: BoolArray, probabilities: FloatArray, bins: int = 10) -> pd.DataFrame:
    """For each band of probability that holds five rows or more: its mean, and the share that was positive."""
    band = np.minimum(probabilities * bins, bins - 1).astype(int)
    rows, found, stated = (np.bincount(band, weights, bins) for weights in (None, y, probabilities))
    rows, found, stated = rows[rows >= 5], found[rows >= 5], stated[rows >= 5]
    low, high = wilson(found, rows)
    return pd.DataFrame({"stated": stated / rows, "observed": found / rows, "low": low, "high": high, "rows": rows})
