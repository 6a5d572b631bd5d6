"""The whole method, pool and rule, as a scikit-learn estimator."""

from collections import deque
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from sklearn.utils._param_validation import Interval

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.data.estimator import TableClassifier
from imbalance_explorer.ensembles.folds import Split
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.model.ensemble import Ensemble
from imbalance_explorer.model.predictor import Predictor
from imbalance_explorer.model.training import grow_pool


class ParetoEnsembleClassifier(TableClassifier):
    """Cross-validates a pool of classifiers, and averages those that a rule chooses.

    It takes arrays or DataFrames with text and gaps. `predict` cuts the members' mean score at `threshold_`.
    `predict_proba` is calibrated, so `predict` need not be its argmax.

    Parameters
    ----------
    rule, t, size, threshold, cost_ratio, max_fpr : as in `Pool.select`.
    members, samplings, folds : as in `train_pool`.
    pos_label : the positive class. By default True for booleans, and the rarer label otherwise.
    n_jobs : threads. The model does not depend on it.

    Attributes
    ----------
    members_ : the chosen members' names.
    threshold_ : the cut on their mean score.
    validation_ : cross-fitted confusion metrics, by name.

    Examples
    --------
    >>> import imbalance_explorer as ie
    >>> data = ie.load("glass")
    >>> model = ie.ParetoEnsembleClassifier().fit(data.X, data.y)
    >>> len(model.members_), model.validation_["g_mean"] > 0.85
    (10, True)
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "folds": [Interval(Integral, 2, None, closed="left")],
        "n_jobs": [Integral, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        rule: Any = "auto",
        pos_label: Any = None,
        n_jobs: int | None = -1,
        random_state: Any = 0,
        *,
        members: Any = None,
        samplings: Any = None,
        folds: int = 3,
        t: float = 0.4,
        size: int | None = None,
        threshold: float | str | None = None,
        cost_ratio: float | None = None,
        max_fpr: float | None = None,
    ) -> None:
        self.rule = rule
        self.pos_label = pos_label
        self.n_jobs = n_jobs
        self.random_state = random_state
        self.members = members
        self.samplings = samplings
        self.folds = folds
        self.t = t
        self.size = size
        self.threshold = threshold
        self.cost_ratio = cost_ratio
        self.max_fpr = max_fpr

    def fit(self, X: Any, y: Any, groups: Any = None) -> Self:
        """Rows that share a value of `groups` stay in one fold."""
        X, positive = self._training_rows(X, y)
        cut: dict[str, Any] = {"threshold": self.threshold, "cost_ratio": self.cost_ratio, "max_fpr": self.max_fpr}
        Threshold.of(0.5, **cut)  # refuse a bad one before the training, not after
        by_name = self.members is None and not (isinstance(self.rule, str) and "+" not in self.rule)
        if isinstance(self.rule, str) and "+" not in self.rule and self.rule not in RULES:
            raise InputError(f"Unknown rule {self.rule!r}. Use one of {', '.join(RULES)}, or members' names.")
        members = members_from(self.rule if by_name else self.members, self.samplings)
        split = Split.of(X, positive, groups, self.folds, 0, self._seed())
        (pool,) = deque(grow_pool(split, members, self.n_jobs), maxlen=1)
        chosen = pool.select(self.rule, self.t, self.size, **cut)
        return self._adopt(chosen, chosen.refit(self.n_jobs))

    @classmethod
    def from_ensemble(cls, chosen: Ensemble) -> Self:
        split = chosen.split
        model = cls(chosen.members, random_state=split.seed, folds=split.folds, threshold=chosen.threshold)
        model._training_rows(split.X, split.y)
        return model._adopt(chosen, chosen.predictor)

    def predict_proba(self, X: Any) -> FloatArray:
        """Probabilities calibrated on out-of-fold scores, in the order of `classes_`."""
        X = self._new_rows(X)
        return self._by_class(self.predictor_.calibration(self.predictor_.scores(X)))

    def _margin(self, X: Any) -> FloatArray:
        X = self._new_rows(X)
        return np.subtract(self.predictor_.scores(X), self.threshold_)

    def _adopt(self, chosen: Ensemble, predictor: Predictor) -> Self:
        self.members_, self.threshold_, self.predictor_ = chosen.members, chosen.threshold, predictor
        self.validation_ = {name: chosen.validation[name] for name in METRICS}
        return self
