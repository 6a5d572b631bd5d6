"""The user's own scikit-learn classifiers as members."""

from typing import TypeVar

from scipy.special import expit
from sklearn.base import BaseEstimator, clone

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.learners.training_rows import TrainingRows

Estimator = TypeVar("Estimator", bound=BaseEstimator)


def seeded(estimator: Estimator, seed: int) -> Estimator:
    """A fresh copy in which every seed that was left open is set, so that refitting gives the same model."""
    copy = clone(estimator)
    open_seeds = [name for name, value in copy.get_params().items() if name.endswith("random_state") and value is None]
    return copy.set_params(**dict.fromkeys(open_seeds, seed))


class EstimatorModel:
    """Any scikit-learn classifier."""

    def __init__(self, estimator: BaseEstimator, rows: TrainingRows, seed: int) -> None:
        self._fitted = seeded(estimator, seed).fit(rows.X.astype(float), rows.y.copy())

    def scores(self, X: FloatArray) -> FloatArray:
        X = X.astype(float)
        if hasattr(self._fitted, "predict_proba"):
            return self._fitted.predict_proba(X)[:, 1]
        if hasattr(self._fitted, "decision_function"):
            return expit(self._fitted.decision_function(X))
        return self._fitted.predict(X).astype(float)
