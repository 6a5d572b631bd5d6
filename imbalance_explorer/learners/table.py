"""The learners of the pool. To add one, add a line to `LEARNERS`."""

from collections.abc import Callable
from dataclasses import dataclass
from functools import partial
from typing import Any, Protocol

from scipy.special import expit
from sklearn.base import clone
from sklearn.linear_model import LogisticRegression

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.learners.dynamic import SELECTORS, dynamic_selection
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.trees import classic as trees
from imbalance_explorer.network.losses import LOSSES
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import train_network


class Model(Protocol):
    def scores(self, X: FloatArray) -> FloatArray:
        """A score in [0, 1] for each row; or a row of them for each learner that shares this fit."""


@dataclass(frozen=True)
class Learner:
    """Learners with the same `fit` share one fit, and read their own `row` of its scores."""

    label: str
    family: str  # for colour and shape on the plane
    fit: Callable[[TrainingRows, int], Model]
    cost: float  # roughly, against the other learners: cheap ones are trained first
    row: int = 0
    resampled: bool = True  # whether it is crossed with the samplings by default

    @property
    def seed_name(self) -> str:
        """The same for the learners that share a fit, so that each gives the same scores without the others."""
        return getattr(self.fit, "__name__", self.label)


def seeded(estimator: Any, seed: int) -> Any:
    """A fresh copy in which every seed that was left open is set, so that refitting gives the same model."""
    copy = clone(estimator)
    open_seeds = [name for name, value in copy.get_params().items() if name.endswith("random_state") and value is None]
    return copy.set_params(**dict.fromkeys(open_seeds, seed))


class EstimatorModel:
    """Any scikit-learn classifier."""

    def __init__(self, estimator: Any, sample: TrainingRows, seed: int) -> None:
        self._fitted = seeded(estimator, seed).fit(sample.X.astype(float), sample.y.copy())

    def scores(self, X: FloatArray) -> FloatArray:
        X = X.astype(float)
        if hasattr(self._fitted, "predict_proba"):
            return self._fitted.predict_proba(X)[:, 1]
        if hasattr(self._fitted, "decision_function"):
            return expit(self._fitted.decision_function(X))
        return self._fitted.predict(X).astype(float)


def _logistic(**settings: Any) -> Callable[[TrainingRows, int], Model]:
    return partial(EstimatorModel, LogisticRegression(max_iter=1000, **settings))


def _network(loss: str, sample: TrainingRows, seed: int) -> Model:
    return train_network(Tiles(sample.X, sample.y), loss, seed=seed)


_PAPER = {
    "logistic_regression": Learner("Logistic regression", "Linear", _logistic(), 1),
    "adaboost": Learner("AdaBoost", "Boosting", trees.adaboost, 2),
    "calibrated_adaboost": Learner("Calibrated AdaBoost", "Boosting", trees.CalibratedAdaBoost, 6),
    "gradient_boosting": Learner("Gradient boosting", "Boosting", trees.gradient_boosting, 8),
    "bagging": Learner("Bagging", "Forests", trees.bagging, 4),
    "random_forest": Learner("Random forest", "Forests", trees.random_forest, 7),
    "extra_trees": Learner("Extra trees", "Forests", trees.extra_trees, 9),
} | {
    name: Learner(label, "Dynamic selection", dynamic_selection, 5, row)
    for row, (name, (label, _)) in enumerate(SELECTORS.items())
}

LEARNERS = _PAPER | {
    f"network_{name}": Learner(f"Network, {loss.label}", "Networks", partial(_network, name), 3, resampled=False)
    for name, loss in LOSSES.items()
    if name != "cross_entropy"
}
PRESETS = {"paper": list(_PAPER), "default": list(LEARNERS)}

# What an analyst would try first. Every pool is scored beside it, but it joins no ensemble.
REFERENCE = Learner("Class-weighted logistic regression", "Linear", _logistic(class_weight="balanced"), 1)
