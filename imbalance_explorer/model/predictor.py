"""An ensemble's fitted models, for scoring new rows. It holds no training table."""

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray, Rows
from imbalance_explorer.ensembles.folds import FoldTrainer
from imbalance_explorer.ensembles.scored import integer_scores, mean_over_folds, mean_over_members
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.errors import InputError
from imbalance_explorer.learners.table import Model

_CHUNK = 100_000


class Predictor:
    """Scores a row exactly as the pool scores its test rows: by the mean over fold models and members."""

    def __init__(self, selection: Selection, n_jobs: int | None) -> None:
        self.threshold, self.calibration = selection.threshold, selection.calibration
        trainer = FoldTrainer(selection.partition, selection.partition.voters, n_jobs)
        self._encoders = {k: encoded.encoder for k, encoded in trainer.encoded.items()}
        members = [scored.member for scored in selection.chosen]
        self._models: list[tuple[int, Model, dict[str, int]]] = []
        for fitted in trainer.fit(members, lambda _: _itself):
            if fitted.failure:
                raise InputError(f"{fitted.members[0].name} could not be fitted again. {fitted.failure}")
            self._models.append((fitted.fold, fitted.result, {m.name: m.learner.row for m in fitted.members}))

    def scores(self, X: Rows) -> FloatArray:
        return np.concatenate([self._scores(X[start : start + _CHUNK]) for start in range(0, len(X), _CHUNK)])

    def _scores(self, X: Rows) -> FloatArray:
        encoded = {k: encoder.transform(X) for k, encoder in self._encoders.items()}
        by_member: dict[str, list[IntArray]] = {}
        for fold, model, rows in self._models:
            scores = integer_scores(encoded[fold], model)
            for name, row in rows.items():
                by_member.setdefault(name, []).append(scores[row])
        return mean_over_members([mean_over_folds(folds) for folds in by_member.values()])


def _itself(model: Model) -> Model:
    return model
