"""The seven dynamic learners, over one set of trees and one neighbour search (Cruz et al., 2018).

Each picks, row by row, among ten bagged trees by how they did on the row's nearest held-out neighbours.
"""

from collections.abc import Callable
from dataclasses import dataclass
from functools import cached_property
from typing import ClassVar

import numpy as np
from scipy.special import expit

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.learners.checks import require, require_array
from imbalance_explorer.learners.trees.fitted import Trees
from imbalance_explorer.parallel import checkpoint

NEIGHBOURS, SIMILAR_PROFILES = 7, 5
_MOST_TREES = 100  # in a model from a file
_CHUNK = 8192


@dataclass(frozen=True)
class Region:
    """What the trees did around each row. The axes are rows, then neighbours from the nearest, then trees."""

    right: BoolArray
    support: FloatArray  # the tree's probability for the neighbour's true class
    distance: FloatArray
    similarity: FloatArray  # the share of trees that vote alike on the row and the neighbour
    competence: FloatArray  # (rows, trees), by META-DES's meta-classifier


def _best(competence: FloatArray) -> BoolArray:
    return np.arange(competence.shape[1]) == competence.argmax(axis=1)[:, None]


def _a_priori(region: Region) -> BoolArray:
    return _best(np.einsum("rnt,rn->rt", region.support, 1 / np.maximum(region.distance, 1e-10)))


def _mcb(region: Region) -> BoolArray:
    alike = region.similarity > 0.7
    alike |= ~alike.any(axis=1, keepdims=True)
    return _best((region.right & alike[:, :, None]).sum(axis=1))


def _knora_e(region: Region) -> BoolArray:
    streak = np.logical_and.accumulate(region.right, axis=1).sum(axis=1)
    return streak == streak.max(axis=1, keepdims=True)


# Each gives the trees' voting weights for each row. Where it picks none, they all vote.
SELECTORS: dict[str, tuple[str, Callable[[Region], FloatArray | BoolArray]]] = {
    "a_priori": ("A Priori", _a_priori),
    "mcb": ("MCB", _mcb),
    "ola": ("OLA", lambda region: _best(region.right.sum(axis=1))),
    "des_p": ("DES-P", lambda region: region.right.mean(axis=1) > 0.5),
    "knora_e": ("KNORA-E", _knora_e),
    "knora_u": ("KNORA-U", lambda region: region.right.sum(axis=1)),
    "meta_des": ("META-DES", lambda region: region.competence > 0.5),
}


@dataclass(frozen=True, eq=False)
class DynamicSelection:
    """`X` and `y` are rows that the `trees` did not see.

    META-DES's meta-classifier is naive Bayes: `evidence` has each meta-feature's log-odds that a tree is right,
    and then the prior's.
    """

    keeps_rows: ClassVar[bool] = True

    trees: Trees
    X: FloatArray
    y: BoolArray
    evidence: FloatArray

    @classmethod
    def of(cls, trees: Trees, X: FloatArray, y: BoolArray) -> "DynamicSelection":
        held_out = _HeldOut(trees.each(X), X, y)
        fitted = cls(trees, X, y, _naive_bayes(held_out.own_meta_features(), held_out.right.ravel()))
        vars(fitted)["_held_out"] = held_out
        return fitted

    def scores(self, X: FloatArray) -> FloatArray:
        """(selectors, rows): the chosen trees' mean score."""
        profiles = self.trees.each(X)
        votes = profiles > 0.5
        scores = np.tile(profiles.mean(axis=1), (len(SELECTORS), 1))
        disputed = np.flatnonzero(votes.any(axis=1) & ~votes.all(axis=1))
        for start in range(0, len(disputed), _CHUNK):
            rows = disputed[start : start + _CHUNK]
            checkpoint()
            region = self._held_out.region(X[rows], profiles[rows], self.evidence)
            for selected, (_, weigh) in zip(scores, SELECTORS.values(), strict=True):
                weights = weigh(region)
                weights = weights + ~weights.any(axis=1, keepdims=True)
                selected[rows] = (weights * profiles[rows]).sum(axis=1) / weights.sum(axis=1)
        return scores

    def check(self, width: int) -> None:
        require(isinstance(self.trees, Trees), "a dynamic learner's trees")
        self.trees.check(width)
        require_array(self.X, np.float32, (None, width), "a dynamic learner's rows")
        require_array(self.y, np.bool_, (len(self.X),), "a dynamic learner's rows")
        require(len(self.y) >= 2 and 0 < len(self.trees.roots) <= _MOST_TREES, "a dynamic learner's size")
        near, similar = _neighbour_counts(len(self.y))
        require_array(self.evidence, np.float64, (2 * near + similar + 3,), "a dynamic learner's meta-classifier")

    @cached_property
    def _held_out(self) -> "_HeldOut":
        return _HeldOut(self.trees.each(self.X), self.X, self.y)


def _neighbour_counts(rows: int) -> tuple[int, int]:
    return min(NEIGHBOURS, rows - 1), min(SIMILAR_PROFILES, rows - 1)


def _naive_bayes(counts: FloatArray, right: BoolArray) -> FloatArray:
    """Multinomial, with Laplace's smoothing. If the trees are always right or always wrong, it says only that."""
    if right.all() or not right.any():
        return np.r_[np.zeros(counts.shape[1]), 50.0 if right.all() else -50.0]
    totals = np.array([counts[rows].sum(axis=0) + 1 for rows in (right, ~right)])
    logs = np.log(totals) - np.log(totals.sum(axis=1, keepdims=True))
    return np.r_[logs[0] - logs[1], np.log(right.sum() / (~right).sum())]


class _HeldOut:
    """How the trees did on the held-out rows, and the searches among those. `profiles` is (rows, trees)."""

    def __init__(self, profiles: FloatArray, X: FloatArray, y: BoolArray) -> None:
        from sklearn.neighbors import NearestNeighbors  # slow to import, and most saved models never need it

        self._X, self._profiles, self._votes = X, profiles, profiles > 0.5
        self.right = self._votes == y[:, None]
        self._support = np.where(y[:, None], profiles, 1 - profiles)
        self._k, self._kp = _neighbour_counts(len(y))
        self._by_features = NearestNeighbors(algorithm="brute").fit(X)
        self._by_profile = NearestNeighbors(algorithm="brute").fit(profiles)

    def own_meta_features(self) -> FloatArray:
        near = self._by_features.kneighbors(self._X, self._k + 1, return_distance=False)[:, 1:]  # the first is the row
        return self._meta_features(self._profiles, near, self._similar(self._profiles, self._kp + 1)[:, 1:])

    def region(self, X: FloatArray, profiles: FloatArray, evidence: FloatArray) -> Region:
        distance, near = self._by_features.kneighbors(X, self._k)
        features = self._meta_features(profiles, near, self._similar(profiles, self._kp))
        competence = expit(features @ evidence[:-1] + evidence[-1]).reshape(profiles.shape)
        similarity = (self._votes[near] == (profiles > 0.5)[:, None]).mean(axis=2)
        return Region(self.right[near], self._support[near], distance, similarity, competence)

    def _similar(self, profiles: FloatArray, count: int) -> IntArray:
        # Full-grown trees answer 0 or 1, so the profiles are few. Each is looked up once.
        rows = np.ascontiguousarray(profiles).view(f"V{profiles[0].nbytes}").ravel()
        _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
        return self._by_profile.kneighbors(profiles[first], count, return_distance=False)[inverse]

    def _meta_features(self, profiles: FloatArray, near: IntArray, similar: IntArray) -> FloatArray:
        """META-DES's five groups of features, in tenths, with a row for each pair of a row and a tree."""
        right, confidence = self.right[near], np.maximum(profiles, 1 - profiles)
        groups = right, self._support[near], right.mean(axis=1)[:, None], self.right[similar], confidence[:, None]
        features = np.concatenate([group.transpose(0, 2, 1) for group in groups], axis=2)
        return np.floor(10 * features.reshape(profiles.size, -1) + 1e-9)
