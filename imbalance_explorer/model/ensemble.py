"""An ensemble: some of a pool's members, and a threshold on the mean of their scores."""

from functools import cached_property

import numpy as np
import pandas as pd

from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, new_rows
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.errors import InputError
from imbalance_explorer.model.classifier import ParetoEnsembleClassifier
from imbalance_explorer.model.predictor import Predictor


class Ensemble(Selection):
    """Made by `Pool.select`. `validation`, `test` and `in_sample` give any metric by name."""

    @property
    def data(self) -> Dataset | None:
        return self.partition.data

    @cached_property
    def predictor(self) -> Predictor:
        """The members' fold models, fitted again from their seeds."""
        return Predictor(self, -1)

    def estimator(self) -> ParetoEnsembleClassifier:
        """This very ensemble as a fitted classifier, which predicts True for positive."""
        return ParetoEnsembleClassifier.from_selection(self, self.predictor)

    def score_rows(
        self, source: Source, *, encoding: str | None = None, decimal: str | None = None, date_order: str | None = None
    ) -> pd.DataFrame:
        """New rows, from a path or a DataFrame, with their `probability` and `label` added.

        The options overrule guesses about the new rows, as in `load`.
        """
        if self.data is None:
            raise InputError("This ensemble has no dataset to match columns with. Use its classifier's predict.")
        rows, features = new_rows(source, self.data, Choices(encoding=encoding, decimal=decimal, date_order=date_order))
        scores = self.predictor.scores(features)
        labels = np.where(scores >= self.threshold, self.data.positive_name, self.data.negative_name)
        for name, values in ("probability", self.calibration(scores).round(6)), ("label", labels):
            while name in rows:
                name = f"predicted_{name}"
            rows = rows.assign(**{name: values})
        rows.attrs = features.attrs
        return rows
