"""From a classifier's held-out scores and a decision to its results."""

from collections.abc import Mapping
from dataclasses import dataclass
from functools import cached_property, partial
from typing import Protocol

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.errors import InputError, quoted
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.costs import Stakes
from imbalance_explorer.metrics.thresholds import Cut, Threshold
from imbalance_explorer.validation.partition import Part, Partition

_Seen = tuple[BoolArray, FloatArray, FloatArray]  # the labels and scores that decide, and the scores decided on


class HeldOutScores(Protocol):
    """Scores from 0 to 1 for a partition's `rows`, and for its test rows."""

    @property
    def out_of_fold(self) -> FloatArray: ...

    @property
    def test(self) -> FloatArray: ...


@dataclass(frozen=True, eq=False)
class Evaluation:
    """`without` has, for each fold that validates, the scores of what its choosers alone would choose."""

    partition: Partition
    scores: HeldOutScores
    without: Mapping[int, HeldOutScores]
    decision: Threshold
    by_hand: bool = False

    @cached_property
    def stakes(self) -> Stakes | None:
        """Of all the partition's rows, where the decision has costs."""
        if (costs := self.decision.costs) is None:
            return None
        if (data := self.partition.data) is None:
            return costs.stakes(pd.DataFrame(self.partition.X))
        for name in costs.columns(data.frame):
            if name == data.target or name in data.leaks:
                what = "the target" if name == data.target else "left out as a leak"
                raise InputError(f"A cost cannot use {quoted(name)}: it is {what}, so new rows will not have it.")
        return costs.stakes(data.frame)

    @cached_property
    def cut(self) -> Cut:
        """Learned on all the out-of-fold scores."""
        rows = self.partition.rows
        return self.decision.fit(self.partition.y[rows], self.scores.out_of_fold, self._stakes(rows))

    def result(self, part: Part) -> Result:
        partition, stakes = self.partition, self._stakes(self.partition.rows_of(part))
        if part != "validation":
            scores = self.scores.test if part == "test" else self.scores.out_of_fold
            calibrate = partial(_calibrated, [(partition.y[partition.rows], self.scores.out_of_fold, scores)])
            return Result(partition, part, scores, self.cut.flags(scores, stakes), calibrate, stakes, part != "test")
        folds, flags = [], []
        for k, others in self.without.items():
            rows = np.concatenate([partition.folds[j].scored for j in partition.choosers[k]])
            seen = np.concatenate([others.out_of_fold[partition.fold_slices[j]] for j in partition.choosers[k]])
            y, scores = partition.y[rows], others.out_of_fold[partition.fold_slices[k]]
            cut = self.decision.fit(y, seen, self._stakes(rows))
            flags.append(cut.flags(scores, self._stakes(partition.folds[k].scored)))
            folds.append((y, seen, scores))
        scores = np.concatenate([scores for _, _, scores in folds])
        return Result(partition, part, scores, np.concatenate(flags), partial(_calibrated, folds), stakes, self.by_hand)

    def _stakes(self, rows: IntArray) -> Stakes | None:
        return self.stakes and self.stakes.take(rows)


def _calibrated(folds: list[_Seen]) -> FloatArray:
    return np.concatenate([Calibration.fit(y, seen)(scores) for y, seen, scores in folds])
