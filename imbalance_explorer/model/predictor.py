"""An ensemble's fitted models, for scoring new rows. It holds no training table."""

from typing import Any

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.ensembles.folds import FoldTrainer, Split
from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.ensembles.scored import mean_over_folds, mean_over_members, whole_scores
from imbalance_explorer.errors import InputError
from imbalance_explorer.learners.table import Model
from imbalance_explorer.metrics.calibration import Calibration

_CHUNK = 100_000


class Predictor:
    """Scores a row exactly as the pool scores its test rows: by the mean over fold models and members."""

    def __init__(
        self, split: Split, members: list[Member], threshold: float, calibration: Calibration, n_jobs: int | None
    ) -> None:
        self.threshold, self.calibration = threshold, calibration
        trainer = FoldTrainer(split, n_jobs)
        self._encoders = trainer.encoders
        self._models: list[tuple[int, Model, dict[str, int]]] = []
        for fitted in trainer.fit(members, lambda _: _itself):
            if fitted.failure:
                raise InputError(f"{fitted.members[0].name} could not be fitted again. {fitted.failure}")
            self._models.append((fitted.fold, fitted.result, {m.name: m.learner.row for m in fitted.members}))

    def scores(self, X: Any) -> FloatArray:
        return np.concatenate([self._scores(X[start : start + _CHUNK]) for start in range(0, len(X), _CHUNK)])

    def _scores(self, X: Any) -> FloatArray:
        encoded = [encoder.transform(X) for encoder in self._encoders]
        by_member: dict[str, list[IntArray]] = {}
        for fold, model, rows in self._models:
            scores = whole_scores(encoded[fold], model)
            for name, row in rows.items():
                by_member.setdefault(name, []).append(scores[row])
        return mean_over_members([mean_over_folds(folds) for folds in by_member.values()])


def _itself(model: Model) -> Model:
    return model
