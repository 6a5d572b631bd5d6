"""The pool's five samplings. Each maps encoded rows, their labels and a seed to new rows and labels."""

from collections.abc import Callable
from dataclasses import dataclass
from typing import Any

import numpy as np
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.sampling.neighbours import nearest_others

Rows = tuple[FloatArray, BoolArray]
_NEIGHBOURS = 5


@dataclass(frozen=True)
class Sampling:
    label: str
    resample: Callable[[FloatArray, BoolArray, int], Rows]


def unchanged(X: FloatArray, y: BoolArray, seed: int) -> Rows:
    return X, y


def smote(X: FloatArray, y: BoolArray, seed: int, percent: int | None = None) -> Rows:
    """Add `percent` per cent to the minority, or else bring it up to the majority."""
    label, size = minority(y)
    strategy = "auto" if percent is None else {label: size + size * percent // 100}
    if size == 1:  # nothing to interpolate towards
        return apply_sampler(RandomOverSampler(sampling_strategy=strategy, random_state=seed), X, y)
    neighbours = min(_NEIGHBOURS, size - 1)
    return apply_sampler(SMOTE(sampling_strategy=strategy, k_neighbors=neighbours, random_state=seed), X, y)


def adasyn(X: FloatArray, y: BoolArray, seed: int) -> Rows:
    try:
        return apply_sampler(ADASYN(n_neighbors=min(_NEIGHBOURS, minority(y)[1] - 1), random_state=seed), X, y)
    except (RuntimeError, ValueError):
        # No minority row is harder than another (separable classes), or every row's share rounds to nothing
        # (nearly balanced ones). Equal shares are then the answer, and that is SMOTE.
        return smote(X, y, seed)


def undersample(X: FloatArray, y: BoolArray, seed: int) -> Rows:
    return apply_sampler(RandomUnderSampler(random_state=seed), X, y)


def tomek(X: FloatArray, y: BoolArray, seed: int) -> Rows:
    """Drop the majority end of every Tomek link.

    imbalanced-learn finds every row's neighbour, which is quadratic in the rows. Each link has a minority
    end, so searching from the minority finds the same links.
    """

    def nearest_other(rows: IntArray) -> IntArray:
        return nearest_others(X, rows, 1, "brute")[:, 0]

    rare = np.flatnonzero(y == minority(y)[0])
    partners = nearest_other(rare)
    across = y[partners] != y[rare]
    keep = np.ones(len(y), bool)
    if across.any():
        keep[partners[across][nearest_other(partners[across]) == rare[across]]] = False
    return X[keep], y[keep]


SAMPLINGS = {
    "none": Sampling("no sampling", unchanged),
    "undersampling": Sampling("undersampling", undersample),
    "smote": Sampling("SMOTE", smote),
    "adasyn": Sampling("ADASYN", adasyn),
    "tomek": Sampling("Tomek links", tomek),
}


def minority(y: BoolArray) -> tuple[bool, int]:
    """The rarer label and its count."""
    positives = int(np.count_nonzero(y))
    return (True, positives) if 2 * positives <= len(y) else (False, len(y) - positives)


def apply_sampler(sampler: Any, X: FloatArray, y: BoolArray) -> Rows:
    """Run an imbalanced-learn sampler, and undo any blend of categories that it made."""
    new_X, new_y = sampler.fit_resample(X, y)
    if not hasattr(sampler, "sample_indices_"):  # those that have it only pick rows
        new_X = unblend(new_X, X)
    return new_X, np.asarray(new_y, bool)


def unblend(synthetic: FloatArray, real: FloatArray) -> FloatArray:
    """Give each two-valued column of `real` its nearer value in `synthetic`, in place.

    Categories are encoded as such columns, so a row between two others takes all of the nearer one's.
    """
    low, high = real.min(axis=0), real.max(axis=0)
    for i in np.flatnonzero(((real == low) | (real == high)).all(axis=0)):
        synthetic[:, i] = np.where(synthetic[:, i] - low[i] > high[i] - synthetic[:, i], high[i], low[i])
    return synthetic
