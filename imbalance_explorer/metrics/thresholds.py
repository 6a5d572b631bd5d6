"""Whom to flag: what the user aims at, and the cut that some scored rows give for it."""

from dataclasses import dataclass
from typing import Protocol, runtime_checkable

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.costs import Costs, Stakes
from imbalance_explorer.metrics.ranking import counts_by_threshold
from imbalance_explorer.metrics.table import metric_named

SAVING = "saving"
_ABOVE = 1e-6  # puts a cut beyond the highest score


@runtime_checkable
class Aim(Protocol):
    """A way of your own to place a threshold, from out-of-fold labels and scores."""

    def __call__(self, y: BoolArray, scores: FloatArray) -> float: ...


@dataclass(frozen=True)
class Cut:
    """Flags a row from a score of `threshold`; or, given a `calibration`, above an expected saving of `least_saving`.

    Rows then differ in the score that they need, and `threshold` is only a typical row's.
    """

    threshold: float
    calibration: Calibration | None = None
    least_saving: float = 0.0

    def priority(self, scores: FloatArray, stakes: Stakes | None) -> FloatArray:
        """Higher for the rows to review first."""
        if self.calibration is None or stakes is None:
            return scores
        return stakes.expected_saving(self.calibration(scores))

    def flags(self, scores: FloatArray, stakes: Stakes | None = None) -> BoolArray:
        return self.priority(scores, stakes) > self.least_saving if self.calibration else scores >= self.threshold


@dataclass(frozen=True)
class Threshold:
    """What decides: the `aim`, a cap on false alarms, or a share to flag; and `costs`, which decide if none does.

    The aim is a fixed score, "prior", "saving", a metric or formula to tune for, or an `Aim`. Beside an aim or a
    cap, costs only price the result. Beside a share, they say which rows fill it.
    """

    aim: float | str | Aim | None = None
    max_fpr: float | None = None
    flag_rate: float | None = None
    costs: Costs | None = None

    @classmethod
    def of(
        cls,
        threshold: float | str | Aim | None = None,
        cost_ratio: float | None = None,
        max_fpr: float | None = None,
        flag_rate: float | None = None,
        miss_cost: float | str | None = None,
        alarm_cost: float | str | None = None,
    ) -> "Threshold | None":
        """The decision that these arguments of `Pool.select` ask for, if any."""
        if sum(choice is not None for choice in (threshold, cost_ratio, max_fpr, flag_rate)) > 1:
            raise InputError("Give only one of threshold, cost_ratio, max_fpr and flag_rate.")
        if (miss_cost is None) != (alarm_cost is None):
            raise InputError("Give both costs: that of a miss, and that of a false alarm.")
        costs = None if miss_cost is None or alarm_cost is None else Costs(miss_cost, alarm_cost)
        for name, share in ("max_fpr", max_fpr), ("flag_rate", flag_rate):
            if share is not None and not 0 <= share <= 1:
                raise InputError(f"{name} must lie between 0 and 1, not {share}.")
        if cost_ratio is not None:
            if not 0 < cost_ratio < np.inf:
                raise InputError(f"cost_ratio, a miss's cost in false alarms, must be above 0, not {cost_ratio}.")
            threshold = f"{float(cost_ratio)!r} * FN + FP"
        elif threshold is not None:
            _check_aim(threshold, costs)
        decision = cls(threshold, max_fpr, flag_rate, costs)
        return None if decision == cls() else decision

    @property
    def tuned(self) -> bool:
        return self.aim is None or isinstance(self.aim, str | Aim)

    @property
    def measure(self) -> str | None:
        """The metric by which to judge ensembles under this decision, or None if it states no aim."""
        if self.costs:
            return SAVING
        if self.aim is None:
            return "tpr" if self.flag_rate is None else "precision"
        return self.aim if isinstance(self.aim, str) and self.aim != "prior" else None

    def fit(self, y: BoolArray, scores: FloatArray, stakes: Stakes | None = None) -> Cut:
        """The cut that these rows give. `stakes` are theirs, where there are costs."""
        if stakes is not None and self.aim == SAVING:
            return Cut(_most_saving(scores, stakes.saving(y)))
        if stakes is None or self.aim is not None or self.max_fpr is not None:
            return Cut(self.on(y, scores))
        calibration, least = Calibration.fit(y, scores), 0.0
        if self.flag_rate is not None:  # room to review a row is no reason to flag it at a loss
            least = max(_top_share(stakes.expected_saving(calibration(scores)), self.flag_rate), 0)
        even = np.median((stakes.alarm + least) / np.maximum(stakes.miss + stakes.alarm, 1e-300))
        return Cut(calibration.score_at(min(float(even), 1)), calibration, least)

    def on(self, y: BoolArray, scores: FloatArray) -> float:
        """The threshold that these rows give, costs aside."""
        if self.flag_rate is not None:
            return _top_share(scores, self.flag_rate)
        if self.aim == "prior":
            # The best cut for balanced accuracy. Two fitted numbers are far steadier than a curve's peak.
            return Calibration.fit(y, scores).score_at(float(y.mean()))
        if self.aim is not None and not isinstance(self.aim, str):
            return float(self.aim(y, scores) if isinstance(self.aim, Aim) else self.aim)
        values, counts = counts_by_threshold(y, scores)
        cuts, counts = _cuts(values), np.vstack([[0, 0, *counts[-1, :2]], counts])
        # Only a cut just after finding a positive can be the best one.
        useful = np.r_[True, np.diff(counts[:, 0]) > 0]
        cuts, counts = cuts[useful], counts[useful]
        if self.max_fpr is not None:
            return float(cuts[counts[:, 1] <= self.max_fpr * np.count_nonzero(~y)][-1])
        metric = metric_named(str(self.aim))
        merit = metric(counts) * (1 if metric.higher_is_better else -1)
        return float(cuts[np.nan_to_num(merit, nan=-np.inf).argmax()])


def _cuts(values: FloatArray) -> FloatArray:
    """For distinct values from the highest down: a cut above them all, then one halfway to each next, then the last."""
    return np.r_[values[0] + _ABOVE, (values[:-1] + values[1:]) / 2, values[-1]]


def _top_share(values: FloatArray, share: float) -> float:
    """The lowest cut that leaves no more than this share of the values above it."""
    ordered, room = np.sort(values)[::-1], int(share * len(values) + 1e-9)
    if room == len(values):
        return 0.0
    higher = ordered[:room][ordered[:room] > ordered[room]]
    return float((higher[-1] + ordered[room]) / 2 if len(higher) else ordered[0] + _ABOVE)


def _most_saving(scores: FloatArray, savings: FloatArray) -> float:
    values, places = np.unique(scores, return_inverse=True)
    return float(_cuts(values[::-1])[np.r_[0, np.bincount(places, savings)[::-1].cumsum()].argmax()])


def _check_aim(aim: float | str | Aim, costs: Costs | None) -> None:
    if aim == SAVING and costs is None:
        raise InputError("A threshold tuned for the saving needs miss_cost and alarm_cost.")
    if isinstance(aim, str):
        if aim not in ("prior", SAVING):
            _require_trade_off(aim)
    elif not isinstance(aim, Aim) and not 0 <= aim < np.inf:
        raise InputError(f"A threshold is a score from 0 to 1, or the name of a metric, not {aim}.")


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
