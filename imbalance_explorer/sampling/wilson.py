"""Weighted Wilson's Editing."""

import numpy as np
from imblearn.under_sampling.base import BaseCleaningSampler
from sklearn.utils import Tags

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.estimator import check_number
from imbalance_explorer.sampling.neighbours import is_large, search_for


class WeightedWilsonEditing(BaseCleaningSampler):
    """Drop each majority row that its nearest neighbours outvote (Barandela and others, 2004).

    The distance to a row of class i is (Nᵢ / M)^(1 / features) times the Euclidean one, which brings the
    minority nearer. A class that would lose every row keeps them all.

    Parameters
    ----------
    sampling_strategy : the classes to edit, as in imbalanced-learn. By default all but the rarest.
    n_neighbors : the number of voters. A tie keeps the row.

    Examples
    --------
    >>> X, y = [[0], [1], [2], [3], [8], [9], [10]], [0, 0, 0, 0, 1, 0, 1]
    >>> WeightedWilsonEditing().fit_resample(X, y)[0]
    [[0], [1], [2], [3], [8], [10]]
    """

    def __init__(self, *, sampling_strategy: object = "auto", n_neighbors: int = 3) -> None:
        super().__init__(sampling_strategy=sampling_strategy)
        self.n_neighbors = n_neighbors

    def _fit_resample(self, X: FloatArray, y: np.ndarray) -> tuple[FloatArray, np.ndarray]:
        check_number("n_neighbors", self.n_neighbors, 1, whole=True)
        classes = {label: np.flatnonzero(y == label) for label in np.unique(y)}
        keep = np.ones(len(y), bool)
        for label in self.sampling_strategy_:
            outvoted = self._outvoted(X, classes[label], [classes[c] for c in classes if c != label])
            keep[classes[label]] = ~outvoted | outvoted.all()
        self.sample_indices_ = np.flatnonzero(keep)
        return X[self.sample_indices_], y[self.sample_indices_]

    def _outvoted(self, X: FloatArray, own: IntArray, others: list[IntArray]) -> BoolArray:
        # The weight is the same throughout a class, so the voters are among each class's plain nearest.
        distances, classes = [], []
        for number, rows in enumerate([own, *others]):
            itself = int(rows is own)
            search = search_for(min(self.n_neighbors + itself, len(rows)), is_large(X)).fit(X[rows])
            nearest = search.kneighbors(X[own])[0][:, itself:]
            distances.append(nearest * (len(rows) / X.shape[0]) ** (1 / X.shape[1]))
            classes += [number] * nearest.shape[1]
        voters = np.array(classes)[np.argsort(np.hstack(distances), kind="stable")[:, : self.n_neighbors]]
        votes = (voters[:, :, None] == np.arange(len(distances))).sum(axis=1)
        return votes[:, 0] < votes.max(axis=1)

    def __sklearn_tags__(self) -> Tags:
        tags = super().__sklearn_tags__()
        tags.sampler_tags.sample_indices = True
        return tags
