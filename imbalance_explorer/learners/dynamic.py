"""The seven dynamic learners, over one set of trees and one neighbour search (Cruz et al., 2018).

Each picks, row by row, among ten bagged trees by how they did on the row's nearest held-out neighbours.
"""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
from sklearn.naive_bayes import MultinomialNB
from sklearn.neighbors import NearestNeighbors

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.trees.classic import bagging

NEIGHBOURS, SIMILAR_PROFILES = 7, 5
MAX_HELD_OUT = 8000  # keeps the neighbour search linear in the rows; the trees get the rest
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


class DynamicSelection:
    """`outputs` gives each tree's score for each row. `X` and `y` are rows that the trees did not see."""

    def __init__(self, outputs: Callable[[FloatArray], FloatArray], X: FloatArray, y: BoolArray) -> None:
        self._outputs, profiles = outputs, outputs(X)
        self._votes = profiles > 0.5
        self._right = self._votes == y[:, None]
        self._support = np.where(y[:, None], profiles, 1 - profiles)
        self._k, self._kp = min(NEIGHBOURS, len(y) - 1), min(SIMILAR_PROFILES, len(y) - 1)
        self._by_features = NearestNeighbors(algorithm="brute").fit(X)
        self._by_profile = NearestNeighbors(algorithm="brute").fit(profiles)
        near = self._by_features.kneighbors(X, self._k + 1, return_distance=False)[:, 1:]  # the first is the row
        features = self._meta_features(profiles, near, self._similar(profiles, self._kp + 1)[:, 1:])
        self._meta = MultinomialNB().fit(features, self._right.ravel())

    def scores(self, X: FloatArray) -> FloatArray:
        """(selectors, rows): the chosen trees' mean score."""
        profiles = self._outputs(X)
        votes = profiles > 0.5
        scores = np.tile(profiles.mean(axis=1), (len(SELECTORS), 1))
        disputed = np.flatnonzero(votes.any(axis=1) & ~votes.all(axis=1))
        for start in range(0, len(disputed), _CHUNK):
            rows = disputed[start : start + _CHUNK]
            region = self._region(X[rows], profiles[rows])
            for selected, (_, weigh) in zip(scores, SELECTORS.values(), strict=True):
                weights = weigh(region)
                weights = weights + ~weights.any(axis=1, keepdims=True)
                selected[rows] = (weights * profiles[rows]).sum(axis=1) / weights.sum(axis=1)
        return scores

    def _region(self, X: FloatArray, profiles: FloatArray) -> Region:
        distance, near = self._by_features.kneighbors(X, self._k)
        features = self._meta_features(profiles, near, self._similar(profiles, self._kp))
        competence = (self._meta.predict_proba(features) @ self._meta.classes_).reshape(profiles.shape)
        similarity = (self._votes[near] == (profiles > 0.5)[:, None]).mean(axis=2)
        return Region(self._right[near], self._support[near], distance, similarity, competence)

    def _similar(self, profiles: FloatArray, count: int) -> IntArray:
        # Full-grown trees answer 0 or 1, so the profiles are few. Each is looked up once.
        rows = np.ascontiguousarray(profiles).view(f"V{profiles[0].nbytes}").ravel()
        _, first, inverse = np.unique(rows, return_index=True, return_inverse=True)
        return self._by_profile.kneighbors(profiles[first], count, return_distance=False)[inverse]

    def _meta_features(self, profiles: FloatArray, near: IntArray, similar: IntArray) -> FloatArray:
        """META-DES's five groups of features, in tenths, with a row for each pair of a row and a tree."""
        right, confidence = self._right[near], np.maximum(profiles, 1 - profiles)
        groups = right, self._support[near], right.mean(axis=1)[:, None], self._right[similar], confidence[:, None]
        features = np.concatenate([group.transpose(0, 2, 1) for group in groups], axis=2)
        return np.floor(10 * features.reshape(profiles.size, -1) + 1e-9)


def dynamic_selection(sample: TrainingRows, seed: int) -> DynamicSelection:
    grown_on, held_out = sample.papers_plan.holdout(sample.y, min(0.5, MAX_HELD_OUT / len(sample.y)), seed)
    # Shuffled, because ties between neighbours go to the earlier row and samplers sort by class.
    held_out = np.random.default_rng(seed).permutation(held_out)
    return DynamicSelection(bagging(sample, seed, grown_on).each, sample.X[held_out], sample.y[held_out])
