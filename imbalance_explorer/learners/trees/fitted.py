"""Fitted forests and the paper's boosters, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.learners.checks import require, require_all, require_array, require_number, require_places
from imbalance_explorer.learners.trees.walk import add_outputs
from imbalance_explorer.metrics.calibration import Platt

BAGGED, RANDOM_CUTS, GRADIENT, ADAPTIVE = range(4)


@dataclass(frozen=True, eq=False)
class Trees:
    """`links` has each node's feature (−1 for a leaf) and left child, whose sibling comes next.

    `values` has its threshold, or a leaf's output. `start` is added to the trees' total.
    """

    kind: int
    start: float
    votes: float
    roots: IntArray
    links: IntArray
    values: FloatArray

    def scores(self, X: FloatArray) -> FloatArray:
        total = self.start + self._total(self.roots, X)
        if self.kind == GRADIENT:
            return expit(total)
        return expit(2 * total / max(self.votes, 1e-12)) if self.kind == ADAPTIVE else total / self.votes

    def each(self, X: FloatArray) -> FloatArray:
        """(rows, trees): every tree's own output."""
        return np.stack([self._total(root, X) for root in self.roots[:, None]], axis=1)

    def check(self, width: int) -> None:
        for number in self.kind, self.start, self.votes:
            require_number(number, "a forest's settings")
        require(self.kind == ADAPTIVE or (self.kind in range(4) and self.votes > 0), "a forest's settings")
        require_array(self.links, np.int32, (None, 2), "a forest's nodes")
        require_array(self.values, np.float32, (len(self.links),), "a forest's values")
        require_array(self.roots, np.int64, (None,), "a forest's roots")
        require_places(self.roots, len(self.links), "a forest's roots")
        inner = np.flatnonzero(self.links[:, 0] >= 0)
        features, children = self.links[inner].T
        require_places(features, width, "a forest's nodes")
        # Children come after their parent, so every walk ends.
        require(((children > inner) & (children < len(self.links) - 1)).all(), "a forest's nodes")

    def _total(self, roots: IntArray, X: FloatArray) -> FloatArray:
        totals = np.zeros(len(X))
        add_outputs(roots, self.links, self.values, np.require(X, np.float32, ["C", "W"]), totals)
        return totals


@dataclass(frozen=True, eq=False)
class CalibratedTrees:
    """The mean of some boosters, each with its own Platt scaling."""

    boosters: tuple[Trees, ...]
    scalings: FloatArray  # a row of slope and offset for each

    def scores(self, X: FloatArray) -> FloatArray:
        pairs = zip(self.scalings, self.boosters, strict=True)
        return np.mean([Platt(*scaling)(booster.scores(X)) for scaling, booster in pairs], axis=0)

    def check(self, width: int) -> None:
        require_all(self.boosters, Trees, "a calibrated booster")
        require_array(self.scalings, np.float64, (max(len(self.boosters), 1), 2), "a booster's calibration")
        require(self.boosters, "a calibrated booster")
        for booster in self.boosters:
            booster.check(width)
