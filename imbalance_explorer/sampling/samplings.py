"""The pool's five samplings. Each maps encoded rows, their labels and a seed to new rows and labels."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from imblearn.base import BaseSampler
from imblearn.over_sampling import ADASYN, SMOTE, RandomOverSampler
from imblearn.under_sampling import RandomUnderSampler, TomekLinks
from sklearn.neighbors import NearestNeighbors

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.sampling.neighbours import Others, is_large, search_for

Rows = tuple[FloatArray, BoolArray]
_NEIGHBOURS = 5
_LARGEST_PLAIN = 32_768  # the pool's samplings search only from the minority, so a plain search stays quick for longer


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
    neighbours = _search(X, size)
    return apply_sampler(SMOTE(sampling_strategy=strategy, k_neighbors=neighbours, random_state=seed), X, y)


def adasyn(X: FloatArray, y: BoolArray, seed: int) -> Rows:
    if (size := minority(y)[1]) == 1:
        return smote(X, y, seed)
    try:
        return apply_sampler(ADASYN(n_neighbors=_search(X, size), random_state=seed), X, y)
    except (RuntimeError, ValueError):
        # No minority row is harder than another (separable classes), or every row's share rounds to nothing
        # (nearly balanced ones). Equal shares are then the answer, and that is SMOTE.
        return smote(X, y, seed)


def undersample(X: FloatArray, y: BoolArray, seed: int) -> Rows:
    return apply_sampler(RandomUnderSampler(random_state=seed), X, y)


def tomek(X: FloatArray, y: BoolArray, seed: int) -> Rows:
    """Drop the majority end of every Tomek link."""
    return _without(_tomek_links(X, y, is_large(X, _LARGEST_PLAIN))[1], X, y)


def without_tomek_links(X: FloatArray, y: BoolArray) -> Rows:
    """Drop both ends of every Tomek link."""
    if is_large(X):
        return _without(np.concatenate(_tomek_links(X, y, large=True)), X, y)
    return apply_sampler(TomekLinks(sampling_strategy="all"), X, y)


def _tomek_links(X: FloatArray, y: BoolArray, large: bool) -> tuple[IntArray, IntArray]:
    """The minority and majority ends of the pairs of different classes that are each other's nearest.

    imbalanced-learn finds every row's neighbour. Each link has a minority end, so a search from those finds them all.
    """
    others, rare = Others(X, 1, large, "brute"), np.flatnonzero(y == minority(y)[0])
    partners = others.nearest(rare)[:, 0]
    across = y[partners] != y[rare]
    rare, partners = rare[across], partners[across]
    mutual = others.nearest(partners)[:, 0] == rare if len(rare) else np.zeros(0, bool)
    return rare[mutual], partners[mutual]


def _search(X: FloatArray, minority_size: int) -> NearestNeighbors:
    return search_for(min(_NEIGHBOURS + 1, minority_size), is_large(X, _LARGEST_PLAIN))  # a row is its own nearest


def _without(rows: IntArray, X: FloatArray, y: BoolArray) -> Rows:
    return np.delete(X, rows, axis=0), np.delete(y, rows)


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


def apply_sampler(sampler: BaseSampler, X: FloatArray, y: BoolArray) -> Rows:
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
