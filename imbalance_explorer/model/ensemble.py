"""An ensemble: some of a pool's members, and a decision on their joint score."""

import numpy as np
import pandas as pd

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source
from imbalance_explorer.errors import InputError
from imbalance_explorer.model.classifier import ParetoEnsembleClassifier
from imbalance_explorer.model.explaining.explained import Explained
from imbalance_explorer.model.finishing import Origin, finished_model
from imbalance_explorer.model.fitted import FittedModel


class Ensemble(Explained):
    """Made by `Pool.select`. `validation`, `test` and `in_sample` give any metric by name."""

    @property
    def data(self) -> Dataset | None:
        return self.partition.data

    @property
    def fitted(self) -> FittedModel:
        """These members and weights, trained on all the rows."""
        if self.data is None:
            raise InputError("This ensemble has no dataset to match columns with. Train the pool on what `load` gives.")
        # Before Python 3.12, a cached_property would hold one lock for every visitor's ensemble while it trained.
        if "_fitted" not in vars(self):
            vars(self)["_fitted"] = finished_model(self, Origin.of(self.data))
        return vars(self)["_fitted"]

    def estimator(self) -> ParetoEnsembleClassifier:
        """The model for new rows, to use or to `save`. The first call trains it on all the rows, the test's too.

        Returns
        -------
        A fitted classifier, which predicts True for positive.
        """
        return ParetoEnsembleClassifier.from_selection(self, self.fitted)

    def score_rows(
        self, source: Source | np.ndarray, reasons: int = 0, top: int | None = None, **reading: str | None
    ) -> pd.DataFrame:
        """New rows with their `probability` and `label` added: `score_rows` of the `estimator`."""
        return self.estimator().score_rows(source, reasons, top, **reading)
