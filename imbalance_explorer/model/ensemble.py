"""An ensemble: some of a pool's members, and a threshold on the mean of their scores."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import Any

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, new_rows
from imbalance_explorer.display import captioned_html
from imbalance_explorer.ensembles.folds import Split
from imbalance_explorer.ensembles.scored import Scored, mean_over_members
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.model.predictor import Predictor


@dataclass(frozen=True, eq=False, repr=False)
class Ensemble:
    """Made by `Pool.select`. `validation`, `test` and `in_sample` give any metric by name."""

    split: Split
    chosen: list[Scored]
    chosen_without: list[list[Scored]]  # for each fold, what the other folds alone would choose
    cut: Threshold
    rule: str | None  # None for members picked by name
    data: Dataset | None

    @property
    def members(self) -> list[str]:
        return [scored.member.name for scored in self.chosen]

    @cached_property
    def threshold(self) -> float:
        return self.cut.on(self._y, self._scores)

    @cached_property
    def calibration(self) -> Calibration:
        """From the mean score to a probability, learned on the out-of-fold scores."""
        return Calibration.fit(self._y, self._scores)

    @cached_property
    def in_sample(self) -> Scorecard:
        """Chosen and scored on the same folds, as the paper does. It flatters the choice."""
        return self._card(self.split.rows, self._scores)

    @cached_property
    def test(self) -> Scorecard | None:
        """On the rows that were set aside first, or None if there are none."""
        if not len(self.split.test_rows):
            return None
        return self._card(self.split.test_rows, mean_over_members([scored.test for scored in self.chosen]))

    @cached_property
    def validation(self) -> Scorecard:
        """Cross-fitted: each fold is scored with the members, threshold and calibration from the others."""
        y, cut = self._y, self.cut
        folds = [
            (fold, self._scores if chosen == self.chosen else mean_over_members([s.out_of_fold for s in chosen]))
            for fold, chosen in zip(self.split.fold_slices, self.chosen_without, strict=True)
        ]

        def cross_fitted(apply: Callable[..., Any]) -> Any:
            return np.concatenate([apply(np.delete(y, fold), np.delete(s, fold), s[fold]) for fold, s in folds])

        return Scorecard(
            y,
            np.concatenate([scores[fold] for fold, scores in folds]),
            cross_fitted(lambda y, seen, unseen: unseen >= cut.on(y, seen)),
            lambda: cross_fitted(lambda y, seen, unseen: Calibration.fit(y, seen)(unseen)),
            self._units(self.split.rows),
        )

    @cached_property
    def predictor(self) -> Predictor:
        """The members' fold models, fitted again from their seeds."""
        return self.refit(-1)

    def refit(self, n_jobs: int | None) -> Predictor:
        return Predictor(self.split, [s.member for s in self.chosen], self.threshold, self.calibration, n_jobs)

    def estimator(self) -> Any:
        """This very ensemble as a fitted `ParetoEnsembleClassifier`, which predicts True for positive."""
        from imbalance_explorer.model.classifier import ParetoEnsembleClassifier  # it builds on this module

        return ParetoEnsembleClassifier.from_ensemble(self)

    def score_rows(self, source: Source) -> pd.DataFrame:
        """New rows, from a path or a DataFrame, with their `probability` and `label` added."""
        if self.data is None:
            raise InputError("This ensemble has no dataset to match columns with. Use its classifier's predict.")
        rows, features = new_rows(source, self.data)
        scores = self.predictor.scores(features)
        labels = np.where(scores >= self.threshold, self.data.positive_name, self.data.negative_name)
        for name, values in ("probability", self.calibration(scores).round(6)), ("label", labels):
            while name in rows:
                name = f"predicted_{name}"
            rows = rows.assign(**{name: values})
        rows.attrs = features.attrs
        return rows

    @cached_property
    def _y(self) -> Any:
        return self.split.y[self.split.rows]

    @cached_property
    def _scores(self) -> FloatArray:
        return mean_over_members([scored.out_of_fold for scored in self.chosen])

    def _units(self, rows: IntArray) -> IntArray | None:
        return None if self.split.units is None else self.split.units[rows]

    def _card(self, rows: IntArray, scores: FloatArray) -> Scorecard:
        y, seen = self._y, self._scores  # a card that held the ensemble would keep both from being freed
        called = scores >= self.threshold
        return Scorecard(
            self.split.y[rows], scores, called, lambda: Calibration.fit(y, seen)(scores), self._units(rows)
        )

    def __repr__(self) -> str:
        return (
            f"<Ensemble of {len(self.chosen)} members at threshold {self.threshold:.3f}: "
            f"validation G-mean {self.validation['g_mean']:.3f}>"
        )

    def _repr_html_(self) -> str:
        table = pd.DataFrame({"Validation (95% interval)": self.validation.texts()})
        made = f"Threshold {self.threshold:.3f} on the mean of {', '.join(self.members)}."
        return captioned_html(table, [made, "The test scores are in .test."])
