"""Chosen members and a decision on their mean score, with what they achieve on rows that they did not see."""

from dataclasses import dataclass
from functools import cached_property, partial

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.display import captioned_html
from imbalance_explorer.ensembles.choice import Choice
from imbalance_explorer.ensembles.result import Result
from imbalance_explorer.ensembles.scored import Scored
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.validation.partition import Part, Partition

_Seen = tuple[BoolArray, FloatArray, FloatArray]  # the labels and scores that decide, and the scores decided on


@dataclass(frozen=True, eq=False, repr=False)
class Selection:
    """`validation`, `test` and `in_sample` give any metric by name."""

    partition: Partition
    choice: Choice
    decision: Threshold

    @property
    def chosen(self) -> tuple[Scored, ...]:
        return self.choice.mix.scored

    @property
    def members(self) -> list[str]:
        return [scored.member.name for scored in self.chosen]

    @property
    def rule(self) -> str | None:
        """None for members picked by name."""
        return self.choice.rule

    @cached_property
    def threshold(self) -> float:
        return self.decision.on(self._y, self.choice.mix.out_of_fold)

    @cached_property
    def calibration(self) -> Calibration:
        """From the mean score to a probability, learned on the out-of-fold scores."""
        return Calibration.fit(self._y, self.choice.mix.out_of_fold)

    @cached_property
    def in_sample(self) -> Result:
        """Chosen and scored on the same folds, as the paper does. It flatters the choice."""
        return self._result("in_sample", self.choice.mix.out_of_fold)

    @cached_property
    def test(self) -> Result | None:
        """On the rows that were set aside first, or None if there are none."""
        return self._result("test", self.choice.mix.test) if len(self.partition.test.scored) else None

    @cached_property
    def validation(self) -> Result:
        """Cross-fitted: each fold is scored with the members, threshold and calibration from its choosers."""
        slices, folds = self.partition.fold_slices, []
        for k, mix in self.choice.without.items():
            others = [slices[j] for j in self.partition.choosers[k]]
            y = np.concatenate([self._y[fold] for fold in others])
            seen = np.concatenate([mix.out_of_fold[fold] for fold in others])
            folds.append((y, seen, mix.out_of_fold[slices[k]]))
        return Result(
            self.partition,
            "validation",
            np.concatenate([scores for _, _, scores in folds]),
            np.concatenate([scores >= self.decision.on(y, seen) for y, seen, scores in folds]),
            partial(_calibrated, folds),
            flatters=self.choice.by_hand,
        )

    @cached_property
    def _y(self) -> BoolArray:
        return self.partition.y[self.partition.rows]

    def _result(self, part: Part, scores: FloatArray) -> Result:
        calibrate = partial(_calibrated, [(self._y, self.choice.mix.out_of_fold, scores)])
        return Result(self.partition, part, scores, scores >= self.threshold, calibrate, part == "in_sample")

    def __repr__(self) -> str:
        return (
            f"<Ensemble of {len(self.chosen)} members at threshold {self.threshold:.3f}: "
            f"validation G-mean {self.validation['g_mean']:.3f}. {self.validation.how}>"
        )

    def _repr_html_(self) -> str:
        heading = "Picked on these rows" if self.validation.flatters else "Validation"
        table = pd.DataFrame({f"{heading} (95% interval)": self.validation.texts()})
        made = f"Threshold {self.threshold:.3f} on the mean of {', '.join(self.members)}."
        return captioned_html(table, [self.validation.how, made, "The test scores are in .test."])


def _calibrated(folds: list[_Seen]) -> FloatArray:
    return np.concatenate([Calibration.fit(y, seen)(scores) for y, seen, scores in folds])
