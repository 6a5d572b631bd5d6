"""The two-Gaussian experiment: each class's share of the error (Aurelio, 2017, figures 3.1 to 3.7)."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.synthetic import gaussian_points
from imbalance_explorer.errors import InputError
from imbalance_explorer.network.losses import log_error_ratio
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network, Trainer
from imbalance_explorer.studies.arguments import whole_number

MAJORITY = 200
MINORITIES = (5, 50, 100, 200)
ITERATIONS = 1000


def two_gaussians(
    minority: int = MAJORITY, random_state: int = 0, separation: float = 2.0
) -> tuple[FloatArray, BoolArray]:
    """The experiment's points and labels (figure 3.2). A smaller minority is part of a larger one."""
    if whole_number("minority", minority) > MAJORITY:
        raise InputError(f"minority can be at most the majority's {MAJORITY} points, not {minority}.")
    if not 0 <= separation <= 1000:
        raise InputError(f"separation must lie between 0 and 1000, not {separation}.")
    rng = np.random.default_rng(whole_number("random_state", random_state, least=0))
    X, y = gaussian_points(MAJORITY, MAJORITY, separation, rng)
    kept = ~y | (np.cumsum(y) <= minority)
    return X[kept], y[kept]


@dataclass(frozen=True, eq=False)
class ErrorRun:
    """log R at each iteration, and the first iteration at which every point is on its right side, if there is one."""

    log_ratio: FloatArray
    separable_from: int | None


def error_run(loss: str, optimizer: str, minority: int, seed: int, separation: float) -> ErrorRun:
    """Train a 2-2-1 network on `two_gaussians`, from a start that only `seed` decides."""
    X, y = two_gaussians(minority, seed, separation)
    X = X.astype(np.float32)
    start = Network.random(features=2, hidden=2, seed=seed, spread=0.001)
    rate = None if optimizer == "adam" else 0.5  # the thesis's η; it has no Adam, which keeps its own
    trainer = Trainer(Tiles(X, y), start, loss, optimizer, l2=0, learning_rate=rate)
    logits = np.array([start.logits(X), *(trainer.run(1).logits(X) for _ in range(ITERATIONS))], float)
    flawless = np.flatnonzero(((logits >= 0) == y).all(axis=1))
    return ErrorRun(log_error_ratio(logits[:, y], logits[:, ~y]), int(flawless[0]) if len(flawless) else None)


def error_ratio(
    loss: str = "cross_entropy",
    optimizer: str = "modified_rprop",
    minority: int = 50,
    random_state: int = 0,
    separation: float = 2.0,
    *,
    log: bool = False,
) -> pd.Series:
    """R = S₊ / S₋, the positives' cross-entropy over the negatives', on two Gaussians.

    R is unweighted whatever the loss. Once the classes are separable both sums vanish, and R can leave the range
    of a float, to read 0 or inf. `log=True` gives its natural logarithm, which is always finite.

    Returns
    -------
    A Series by iteration, from 0 to 1000. Its `attrs["separable_from"]` is the first iteration without a
    misclassified point, or None.

    Raises
    ------
    InputError : if a name is unknown or a number is out of range.

    Examples
    --------
    >>> ratio = error_ratio("cross_entropy", minority=50)
    >>> round(float(ratio.iloc[0]), 2), bool(ratio.iloc[-1] > 1)
    (0.25, True)
    """
    run = error_run(loss, optimizer, minority, random_state, separation)
    with np.errstate(over="ignore"):
        ratio = pd.Series(run.log_ratio if log else np.exp(run.log_ratio), name=f"{'log_' * log}error_ratio")
    ratio.attrs["separable_from"] = run.separable_from
    return ratio.rename_axis("iteration")


def weighted_ratio(ratio: pd.Series, minority: int) -> pd.Series:
    """λS₊ / qS₋ from `error_ratio`'s R (figures 3.5 and 3.7)."""
    return (ratio * MAJORITY / minority).rename("weighted_error_ratio")


def cross_entropy_terms(class_ratio: float | None = None) -> pd.DataFrame:
    """What a `positive` and a `negative` row add to the loss, by the output ŷ.

    They are plain (figure 3.1), or weighted by λ and q for `class_ratio` positives to each negative
    (figure 3.4 has 0.2).
    """
    if class_ratio is not None and not 0 < class_ratio < np.inf:
        raise InputError(f"class_ratio must be above 0, not {class_ratio}.")
    lam, q = (1, 1) if class_ratio is None else (1 + 1 / class_ratio, 1 + class_ratio)
    output = np.linspace(0.005, 0.995, 199)
    terms = {"positive": -lam * np.log(output), "negative": -q * np.log(1 - output)}
    return pd.DataFrame(terms, pd.Index(output, name="output"))
