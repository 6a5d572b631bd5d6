"""The whole method, pool and rule, as a scikit-learn estimator."""

import os
from collections import deque
from collections.abc import Sequence
from typing import Self

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from sklearn.utils.validation import check_is_fitted

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.estimator import AnyRows, TableClassifier, check_number, unwrapped
from imbalance_explorer.data.loading import Source
from imbalance_explorer.data.reading.cells import cell_text
from imbalance_explorer.data.reading.frames import as_grid
from imbalance_explorer.data.schema import Schema
from imbalance_explorer.ensembles.growing import divided, grow_scores
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.ensembles.rules import ALL_RULES
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.errors import look_up
from imbalance_explorer.export import whole_file
from imbalance_explorer.metrics.thresholds import Threshold
from imbalance_explorer.model.card import Card
from imbalance_explorer.model.checking.check import Check
from imbalance_explorer.model.finishing import Origin, finished_model
from imbalance_explorer.model.fitted import FittedModel, Label, Labels
from imbalance_explorer.model.saving.file import read_model, to_bytes
from imbalance_explorer.model.scoring.batch import Batch
from imbalance_explorer.validation.arguments import given_groups, given_time
from imbalance_explorer.validation.partition import Partition
from imbalance_explorer.validation.plans import plan_for


class ParetoEnsembleClassifier(TableClassifier):
    """Cross-validates a pool of classifiers, and averages those that a rule chooses.

    It takes arrays or DataFrames with text and gaps. `predict` cuts the members' mean score at `threshold_`.
    `predict_proba` is calibrated, so `predict` need not be its argmax.

    Parameters
    ----------
    rule, t, size, threshold, cost_ratio, max_fpr, flag_rate, miss_cost, alarm_cost : as in `Pool.select`.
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

    def __init__(
        self,
        rule: str | Sequence[str] = "auto",
        pos_label: object = None,
        n_jobs: int | None = -1,
        random_state: int | np.random.RandomState | None = 0,
        *,
        members: object = None,
        samplings: object = None,
        folds: int | None = None,
        t: float = 0.4,
        size: int | None = None,
        threshold: float | str | None = None,
        cost_ratio: float | None = None,
        max_fpr: float | None = None,
        flag_rate: float | None = None,
        miss_cost: float | str | None = None,
        alarm_cost: float | str | None = None,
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
        self.flag_rate = flag_rate
        self.miss_cost = miss_cost
        self.alarm_cost = alarm_cost

    def fit(self, X: AnyRows, y: ArrayLike, groups: ArrayLike | None = None, time: ArrayLike | None = None) -> Self:
        """Rows that share a value of `groups` stay in one fold, and with a `time` folds only look back.

        A column of `X` that equals `time` gives way to its hour, weekday and month.

        Raises
        ------
        InputError : for a bad parameter, or rows that cannot be learned from.
        """
        rows, positive = self._training_rows(X, y)
        aims = self.threshold, self.cost_ratio, self.max_fpr, self.flag_rate
        decision = Threshold.of(*aims, self.miss_cost, self.alarm_cost)  # refused before the training
        if decision and decision.costs:
            decision.costs.stakes(pd.DataFrame(rows))
        by_rule = isinstance(self.rule, str) and "+" not in self.rule
        if by_rule:
            look_up(ALL_RULES, str(self.rule), "rule")
        members = members_from(self.members if by_rule or self.members is not None else self.rule, self.samplings)
        seed = self._seed()
        when, time_column = given_time(time, rows)
        units = given_groups(groups, rows)
        plan = plan_for(rows, units, when)
        partition = divided(
            lambda count: Partition.by(plan, rows, positive, count, 0, seed, time_column), members, self.folds
        )
        (scores,) = deque(grow_scores(partition, members, self.n_jobs), maxlen=1)
        selection = scores.selection(scores.choose(self.rule, self.t, self.size), decision)
        return self._adopt(finished_model(selection, self._origin(when, units), self.n_jobs))

    @classmethod
    def from_selection(cls, selection: Selection, model: FittedModel) -> Self:
        """The estimator that holds an ensemble's model. A clone of it trains the same members."""
        members, partition = [scored.member for scored in selection.chosen], selection.partition
        estimator = cls.from_model(model).set_params(members=members, folds=len(partition.folds))
        return estimator.set_params(
            random_state=partition.seed, flag_rate=model.cut.calibration and selection.decision.flag_rate
        )

    @classmethod
    def from_model(cls, model: FittedModel) -> Self:
        names = list(model.card.members)
        estimator = cls("auto" if model.mix.blend.is_weighted else names, members=names)
        estimator.threshold = None if model.cut.calibration else model.cut.threshold
        if model.costs:
            estimator.miss_cost, estimator.alarm_cost = model.costs.miss, model.costs.alarm
        estimator.classes_, estimator.pos_label_ = np.sort(model.labels.predicted), model.labels.predicted[0]
        estimator.schema_, estimator.n_features_in_ = model.schema, len(model.schema.features)
        if model.has_names:
            estimator.feature_names_in_ = np.array(model.schema.names, object)
        return estimator._adopt(model)

    def predict_proba(self, X: AnyRows) -> FloatArray:
        """Probabilities calibrated on out-of-fold scores, in the order of `classes_`."""
        rows = self._new_rows(X)
        return self._by_class(self.model_.probabilities(rows))

    def score_rows(
        self, source: Source | np.ndarray, reasons: int = 0, top: int | None = None, **reading: str | None
    ) -> pd.DataFrame:
        """Score new rows from a path, a frame or an array, and `check` them. Each finding is a `DataWarning`.

        Parameters
        ----------
        reasons : how many of each row's reasons to add, as `reason_1` and so on.
        top : flag just this many rows: the likeliest, or with costs those that should save most.
        encoding, decimal, date_order : overrule guesses about the rows, as in `load`.

        Returns
        -------
        The rows as written, with their `probability` and `label`. `attrs["findings"]` lists the findings, and
        `attrs["has_changed"]` says whether the check failed.

        Raises
        ------
        DataError : if a row or a column is missing, or cannot be read as in training.
        """
        batch = self._batch(source, **reading)
        rows = batch.frame(reasons, top)
        batch.warn()
        return rows

    def check(self, source: Source | np.ndarray, **reading: str | None) -> Check:
        """Compare new rows with the training rows. The arguments and errors are those of `score_rows`.

        Returns
        -------
        A `Check`, which is true if the rows pass, and names the `columns` that have changed.
        """
        return self._batch(source, **reading).check()

    @property
    def card(self) -> Card:
        """What the model learned from, how it was validated, its scores and its decision."""
        check_is_fitted(self)
        return self.model_.card

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write the file that `load_model` and `predict` read. It warns if a member keeps training rows.

        Raises
        ------
        InputError : if a member is your own estimator, or the file cannot be written.
        """
        with whole_file(path) as temporary:
            temporary.write_bytes(self.to_bytes())

    def to_bytes(self) -> bytes:
        """What `save` writes."""
        check_is_fitted(self)
        return to_bytes(self.model_)

    def _check_settings(self) -> None:
        super()._check_settings()
        if self.folds is not None:
            check_number("folds", self.folds, 2, whole=True)

    def _batch(
        self,
        source: Source | np.ndarray,
        encoding: str | None = None,
        decimal: str | None = None,
        date_order: str | None = None,
    ) -> Batch:
        check_is_fitted(self)
        return Batch(self.model_, source, Choices(encoding=encoding, decimal=decimal, date_order=date_order))

    def _margin(self, X: AnyRows) -> FloatArray:
        rows, model = self._new_rows(X), self.model_
        scores = model.mix.scores(rows)
        if not (model.cut.calibration and model.costs and model.cost_schema):
            return scores - model.cut.threshold
        amounts = pd.DataFrame(rows, copy=False).set_axis(model.schema.names, axis=1)
        if not set(model.cost_schema.names) <= set(amounts):  # a cost may name a column that is no feature
            amounts = model.cost_schema.apply(as_grid(pd.DataFrame(unwrapped(X)))).frame
        lead = model.cut.priority(scores, model.costs.stakes(amounts)) - model.cut.least_saving
        return np.where(lead == 0, -np.finfo(float).tiny, lead)  # a flag that saves nothing is not raised

    def _origin(self, time: pd.Series | None, groups: IntArray | None) -> Origin:
        labels = self.classes_.tolist()[:: -1 if self._positive_is_second else 1]
        predicted = [label if isinstance(label, Label) else str(label) for label in labels]
        positive, negative = map(cell_text, labels)
        named = Labels((positive, negative), (predicted[0], predicted[1]), ((positive,), (negative,)))
        schema = self.schema_ or Schema.of_numbers(self.n_features_in_)
        return Origin(schema, named, hasattr(self, "feature_names_in_"), time, groups)

    def _adopt(self, model: FittedModel) -> Self:
        self.model_, self.members_, self.threshold_ = model, list(model.card.members), model.cut.threshold
        self.weights_ = pd.Series(model.card.members, name="weight").rename_axis("member")
        self.validation_ = {name: np.nan if value is None else value for name, value in model.validation.items()}
        return self


def load_model(source: str | os.PathLike[str] | bytes) -> ParetoEnsembleClassifier:
    """Open a model file, from its path or its bytes. Nothing in it is run.

    Returns
    -------
    The fitted classifier that was saved.

    Raises
    ------
    DataError : if the file is no model, is damaged or too large, or is from a later release.
    """
    return ParetoEnsembleClassifier.from_model(read_model(source))
