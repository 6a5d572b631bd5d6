"""Where to cut the scores. A row is called positive at the threshold or above."""

from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.ranking import counts_by_threshold
from imbalance_explorer.metrics.table import metric_named


@dataclass(frozen=True)
class Threshold:
    """A fixed number, "prior", or the metric or formula to tune for; or else a cap on false alarms."""

    aim: float | str = 0.5
    max_fpr: float | None = None

    @classmethod
    def of(cls, threshold: float | str | None, cost_ratio: float | None, max_fpr: float | None) -> "Threshold | None":
        """The one that these arguments ask for, if any."""
        if sum(choice is not None for choice in (threshold, cost_ratio, max_fpr)) > 1:
            raise InputError("Give only one of threshold, cost_ratio and max_fpr.")
        if cost_ratio is not None:
            if not 0 < cost_ratio < np.inf:
                raise InputError(f"cost_ratio, a miss's cost in false alarms, must be above 0, not {cost_ratio}.")
            return cls(f"{float(cost_ratio)!r} * FN + FP")
        if max_fpr is not None:
            if not 0 <= max_fpr <= 1:
                raise InputError(f"max_fpr must lie between 0 and 1, not {max_fpr}.")
            return cls(max_fpr=max_fpr)
        if isinstance(threshold, str):
            if threshold != "prior":
                _require_trade_off(threshold)
        elif threshold is not None and not 0 <= threshold < np.inf:
            raise InputError(f"A threshold is a score from 0 to 1, or the name of a metric, not {threshold}.")
        return None if threshold is None else cls(threshold)

    @property
    def tuned(self) -> bool:
        return self.max_fpr is not None or isinstance(self.aim, str)

    def on(self, y: BoolArray, scores: FloatArray) -> float:
        """The threshold that these rows give."""
        if not self.tuned:
            return float(self.aim)
        if self.max_fpr is None and self.aim == "prior":
            # The best cut for balanced accuracy. Two fitted numbers are far steadier than a curve's peak.
            return Calibration.fit(y, scores).score_at(float(y.mean()))
        values, counts = counts_by_threshold(y, scores)
        # Halfway to the next score, and first a cut that calls nothing positive.
        cuts = np.r_[values[0] + 1e-6, (values[:-1] + values[1:]) / 2, values[-1]]
        counts = np.vstack([[0, 0, *counts[-1, :2]], counts])
        # Only a cut just after finding a positive can be the best one.
        useful = np.r_[True, np.diff(counts[:, 0]) > 0]
        cuts, counts = cuts[useful], counts[useful]
        if self.max_fpr is not None:
            return float(cuts[counts[:, 1] <= self.max_fpr * np.count_nonzero(~y)][-1])
        metric = metric_named(str(self.aim))
        merit = metric(counts) * (1 if metric.higher_is_better else -1)
        return float(cuts[np.nan_to_num(merit, nan=-np.inf).argmax()])


def _require_trade_off(aim: str) -> None:
    """Refuse an aim that one constant answer meets as well as a flawless classifier, whatever the class sizes."""
    metric, sizes = metric_named(aim), np.array([[1, 1000], [30, 70], [500, 500], [900, 100]])
    positives, negatives, none = *sizes.T, np.zeros(len(sizes))
    sign = 1 if metric.higher_is_better else -1
    flawless = sign * metric(np.c_[positives, none, none, negatives])
    for label, counts in ("positive", np.c_[sizes, none, none]), ("negative", np.c_[none, none, sizes]):
        if (sign * metric(counts) >= flawless - 1e-12 * np.abs(flawless)).all():
            raise InputError(
                f"Calling every row {label} is already best for {aim}, so it cannot set a threshold. Use max_fpr to "
                "find the most positives within a rate of false alarms, or an aim that counts both errors."
            )
