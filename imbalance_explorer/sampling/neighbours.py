"""Nearest neighbours: by scikit-learn for small tables, and by the project's own tree for large ones."""

from typing import Self

import numpy as np
from sklearn.neighbors import NearestNeighbors

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.sampling.tree import Tree

# Up to here a search is quick anyway, and it breaks ties as imbalanced-learn's own samplers do.
LARGEST_PLAIN = 10_000


class TreeNeighbours(NearestNeighbors):
    """What imbalanced-learn's samplers ask of a search."""

    def fit(self, X: FloatArray, y: object = None) -> Self:
        self.tree_ = Tree(X)
        return self

    def kneighbors(
        self, X: FloatArray, n_neighbors: int | None = None, return_distance: bool = True
    ) -> tuple[FloatArray, IntArray] | IntArray:
        found = self.tree_.nearest(X, n_neighbors or self.n_neighbors)
        return found if return_distance else found[1]


def is_large(X: FloatArray, largest_plain: int = LARGEST_PLAIN) -> bool:
    return isinstance(X, np.ndarray) and len(X) > largest_plain


def search_for(count: int, large: bool, algorithm: str = "auto") -> NearestNeighbors:
    """An unfitted search for `count` neighbours."""
    return (TreeNeighbours if large else NearestNeighbors)(n_neighbors=count, algorithm=algorithm)


class Others:
    """Finds the `count` nearest rows to rows of `X`, themselves aside."""

    def __init__(self, X: FloatArray, count: int, large: bool, algorithm: str = "auto") -> None:
        self._X, self._search = X, search_for(min(count + 1, len(X)), large, algorithm).fit(X)

    def nearest(self, rows: IntArray) -> IntArray:
        found = self._search.kneighbors(self._X[rows], return_distance=False)
        # Among copies, a row need not come first in its own list.
        return np.take_along_axis(found, np.argsort(found == rows[:, None], kind="stable"), axis=1)[:, :-1]
