"""The network as a scikit-learn estimator."""

import warnings
from concurrent.futures import ThreadPoolExecutor
from numbers import Integral, Real
from typing import Any, ClassVar, Self

import numpy as np
from joblib import effective_n_jobs
from sklearn.utils._param_validation import Interval, StrOptions

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.data.estimator import TableClassifier
from imbalance_explorer.errors import quoted
from imbalance_explorer.network.losses import sigmoid
from imbalance_explorer.network.one_class import OneClassWarning, only_answer, why_one_class
from imbalance_explorer.network.optimizers import OPTIMIZERS
from imbalance_explorer.network.tiles import SHARD, Tiles
from imbalance_explorer.network.trainer import Network, Trainer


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

    _parameter_constraints: ClassVar[dict[str, Any]] = {
        "loss": [str],
        "optimizer": [StrOptions(set(OPTIMIZERS))],
        "hidden": [Interval(Integral, 1, 4096, closed="both")],
        "epochs": [Interval(Integral, 1, None, closed="left")],
        "l2": [Interval(Real, 0, None, closed="left"), StrOptions({"auto"})],
        "n_jobs": [Integral, None],
        "random_state": ["random_state"],
    }

    def __init__(
        self,
        loss: str = "g_mean",
        optimizer: str = "modified_rprop",
        hidden: int = 7,
        epochs: int = 300,
        l2: float | str = "auto",
        pos_label: Any = None,
        n_jobs: int | None = 1,
        random_state: Any = 0,
    ) -> None:
        self.loss = loss
        self.optimizer = optimizer
        self.hidden = hidden
        self.epochs = epochs
        self.l2 = l2
        self.pos_label = pos_label
        self.n_jobs = n_jobs
        self.random_state = random_state

    def fit(self, X: Any, y: Any) -> Self:
        X, positive = self._training_rows(X, y)
        threads = 1 if self.n_jobs == 1 else effective_n_jobs(self.n_jobs)
        with ThreadPoolExecutor(threads) as pool:
            spread = pool.map if threads > 1 else map
            self.encoder_ = Encoder(X, spread)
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

    def predict_proba(self, X: Any) -> FloatArray:
        """The output ŷ and 1 − ŷ, in the order of `classes_`.

        These are scores, not probabilities: a cost-sensitive loss inflates the minority's on purpose.
        `CalibratedClassifierCV` turns them into probabilities.
        """
        return self._by_class(sigmoid(self._margin(X)))

    def _margin(self, X: Any) -> FloatArray:
        X = self._new_rows(X)
        blocks = (self.encoder_.transform(X[start : start + SHARD]) for start in range(0, len(X), SHARD))
        # In float64, a row's score does not depend on the rows that it is scored with.
        return np.concatenate([self.network_.logits(block.astype(float)) for block in blocks])
