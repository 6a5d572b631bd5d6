"""The whole method, pool and rule, as a scikit-learn estimator."""

from collections import deque
from numbers import Integral
from typing import Any, ClassVar, Self

import numpy as np
from numpy.typing import ArrayLike
from sklearn.utils._param_validation import Interval

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.data.estimator import TableClassifier
from imbalance_explorer.ensembles.growing import divided, grow_scores
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.ensembles.rules import ALL_RULES
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.errors import look_up
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.model.predictor import Predictor
from imbalance_explorer.validation.arguments import given_groups, given_time
from imbalance_explorer.validation.partition import Partition
from imbalance_explorer.validation.plans import plan_for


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
    weights_ : their weights, as a Series.
    threshold_ : the cut on their mean score.
    validation_ : cross-fitted confusion metrics, by name.

    Examples
    --------
    >>> import imbalance_explorer as ie
    >>> data = ie.load("glass")
    >>> model = ie.ParetoEnsembleClassifier().fit(data.X, data.y)
    >>> round(model.weights_.sum(), 6).item(), model.validation_["g_mean"] > 0.85
    (1.0, True)
    """

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "folds": [Interval(Integral, 2, None, closed="left"), None],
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
        folds: int | None = None,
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

    def fit(self, X: ArrayLike, y: ArrayLike, groups: ArrayLike | None = None, time: ArrayLike | None = None) -> Self:
        """Rows that share a value of `groups` stay in one fold, and with a `time` folds only look back.

        A column of `X` that equals `time` gives way to its hour, weekday and month.
        """
        rows, positive = self._training_rows(X, y)
        decision = Threshold.of(self.threshold, self.cost_ratio, self.max_fpr)  # refused before the training
        by_rule = isinstance(self.rule, str) and "+" not in self.rule
        if by_rule:
            look_up(ALL_RULES, self.rule, "rule")
        members = members_from(self.members if by_rule or self.members is not None else self.rule, self.samplings)
        seed = self._seed()
        when, time_column = given_time(time, rows)
        plan = plan_for(rows, given_groups(groups, rows), when)
        partition = divided(
            lambda count: Partition.by(plan, rows, positive, count, 0, seed, time_column), members, self.folds
        )
        (scores,) = deque(grow_scores(partition, members, self.n_jobs), maxlen=1)
        selection = scores.selection(scores.choose(self.rule, self.t, self.size), decision)
        return self._adopt(selection, Predictor(selection, self.n_jobs))

    @classmethod
    def from_selection(cls, selection: Selection, predictor: Predictor) -> Self:
        partition = selection.partition
        model = cls(
            "auto" if selection.choice.mix.weighted else selection.members,
            random_state=partition.seed,
            members=[scored.member for scored in selection.chosen],
            folds=len(partition.folds),
            threshold=selection.threshold,
        )
        model._training_rows(partition.X, partition.y)
        return model._adopt(selection, predictor)

    def predict_proba(self, X: Any) -> FloatArray:
        """Probabilities calibrated on out-of-fold scores, in the order of `classes_`."""
        X = self._new_rows(X)
        return self._by_class(self.predictor_.calibration(self.predictor_.scores(X)))

    def _margin(self, X: Any) -> FloatArray:
        X = self._new_rows(X)
        return np.subtract(self.predictor_.scores(X), self.threshold_)

    def _adopt(self, chosen: Selection, predictor: Predictor) -> Self:
        self.members_, self.threshold_, self.predictor_ = chosen.members, chosen.threshold, predictor
        self.weights_ = chosen.weights
        self.validation_ = {name: chosen.validation[name] for name in METRICS}
        return self
