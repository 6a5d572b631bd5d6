"""The network as a scikit-learn estimator."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from typing import Self

import numpy as np
from joblib import effective_n_jobs
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.data.estimator import AnyRows, TableClassifier, check_number
from imbalance_explorer.errors import InputError, quoted
from imbalance_explorer.network.losses import loss_named, sigmoid
from imbalance_explorer.network.one_class import OneClassWarning, only_answer, why_one_class
from imbalance_explorer.network.optimizers import optimizer_named
from imbalance_explorer.network.tiles import SHARD, Tiles
from imbalance_explorer.network.trainer import MAX_HIDDEN, Network, Trainer
from imbalance_explorer.validation.arguments import given_groups, given_time


class NetworkClassifier(TableClassifier):
    """A one-hidden-layer network trained on a cost-sensitive loss (Aurelio, 2017).

    It takes arrays or DataFrames with text and gaps, and does its own encoding and scaling.

    Parameters
    ----------
    loss : "cross_entropy", "weighted_cross_entropy", "balanced_accuracy", "g_mean", "f1",
        "adjusted_g_mean", or a formula such as "5*FN + FP".
    optimizer : "modified_rprop", "rprop", "gradient_descent" or "adam".
    hidden : the number of hidden units.
    epochs : the exact number of full-batch updates.
    l2 : the penalty ½ · l2 · Σw², biases excluded. "auto" takes the one that suits the loss.
    pos_label : the positive class. By default True for booleans, and the rarer label otherwise.
    n_jobs : threads for large data. The model does not depend on it.
    random_state : seeds the starting weights.

    Examples
    --------
    >>> import imbalance_explorer as ie
    >>> data = ie.load("glass")
    >>> model = ie.NetworkClassifier(loss="5*FN + FP").fit(data.X, data.y)
    >>> bool(model.predict(data.X)[data.y].mean() > 0.8)
    True
    """

    def __init__(
        self,
        loss: str = "g_mean",
        optimizer: str = "modified_rprop",
        hidden: int = 7,
        epochs: int = 300,
        l2: float | str = "auto",
        pos_label: object = None,
        n_jobs: int | None = 1,
        random_state: int | np.random.RandomState | None = 0,
    ) -> None:
        self.loss = loss
        self.optimizer = optimizer
        self.hidden = hidden
        self.epochs = epochs
        self.l2 = l2
        self.pos_label = pos_label
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: AnyRows, y: ArrayLike, groups: ArrayLike | None = None, time: ArrayLike | None = None) -> Self:
        """Train on all the rows.

        `time` says when each row happened. A column of `X` that holds the same gives way to its hour, weekday and
        so on, since later rows lie beyond every time seen. `groups` are only checked: the network splits no rows.

        Returns
        -------
        The classifier itself. It warns with `OneClassWarning` if it calls every training row the same class.

        Raises
        ------
        InputError : if the loss is no formula, or the rows, labels, groups or times cannot be used.
        """
        X, positive = self._training_rows(X, y)
        given_groups(groups, X)
        _, time_column = given_time(time, X)
        threads = 1 if self.n_jobs == 1 else effective_n_jobs(self.n_jobs)
        with ThreadPoolExecutor(threads) as pool:
            spread = pool.map if threads > 1 else map
            self.encoder_ = Encoder(X, spread, time=time_column)
            rows = Tiles(X, positive, self.encoder_.transform, spread)
        start = Network.random(rows.features, int(self.hidden), self._seed())
        l2 = None if self.l2 == "auto" else float(self.l2)
        trainer = Trainer(rows, start, self.loss, self.optimizer, l2, threads=threads)
        self.network_ = trainer.run(int(self.epochs))
        if (answer := only_answer(self.network_, rows)) is not None:
            label = self.classes_[int(answer == self._positive_is_second)]
            why = why_one_class(answer, trainer.loss, rows.positives, rows.negatives, trainer.epoch, trainer.l2)
            warnings.warn(f"The network calls every training row {quoted(label)}. {why}", OneClassWarning, stacklevel=2)
        return self

    def predict_proba(self, X: AnyRows) -> FloatArray:
        """The output ŷ and 1 − ŷ, in the order of `classes_`.

        These are scores, not probabilities: a cost-sensitive loss inflates the minority's on purpose.
        `CalibratedClassifierCV` turns them into probabilities.
        """
        return self._by_class(sigmoid(self._margin(X)))

    def _check_settings(self) -> None:
        super()._check_settings()
        if not isinstance(self.loss, str):
            raise InputError(f"loss must be a name or a formula, as text, not {self.loss!r}.")
        loss_named(self.loss)
        optimizer_named(self.optimizer)
        check_number("hidden", self.hidden, 1, MAX_HIDDEN, whole=True)
        check_number("epochs", self.epochs, 1, whole=True)
        if self.l2 != "auto":
            check_number("l2", self.l2, 0)

    def _margin(self, X: AnyRows) -> FloatArray:
        X = self._new_rows(X)
        blocks = (self.encoder_.transform(X[start : start + SHARD]) for start in range(0, len(X), SHARD))
        # In float64, a row's score does not depend on the rows that it is scored with.
        return np.concatenate([self.network_.logits(block.astype(float)) for block in blocks])
