"""Rows' nearest neighbours among their own table."""

import numpy as np
from sklearn.neighbors import NearestNeighbors

from imbalance_explorer.arrays import FloatArray, IntArray


def nearest_others(X: FloatArray, rows: IntArray, count: int, algorithm: str = "auto") -> IntArray:
    """The `count` nearest rows to each of `rows`, itself aside."""
    found = NearestNeighbors(n_neighbors=min(count + 1, len(X)), algorithm=algorithm).fit(X).kneighbors(X[rows])[1]
    # Among copies, a row need not come first in its own list.
    return np.take_along_axis(found, np.argsort(found == rows[:, None], kind="stable"), axis=1)[:, :-1]
