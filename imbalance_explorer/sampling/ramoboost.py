"""RAMOBoost (Chen, He and Garcia, 2010): AdaBoost.M2, oversampling the hard minority rows in each round."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.network.losses import sigmoid
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network
from imbalance_explorer.sampling.neighbours import Others, is_large
from imbalance_explorer.sampling.samplings import Rows, minority

ROUNDS = 20
_LEAST_LOSS = 1e-10  # a flawless round would otherwise get an infinite vote


@dataclass(frozen=True, eq=False)
class Committee:
    """Networks whose outputs are averaged, each weighted by its vote."""

    networks: list[Network]
    votes: FloatArray

    def logits(self, X: FloatArray) -> FloatArray:
        """The log odds of the average. A row is called positive at 0 or more."""
        logits = np.array([network.logits(X) for network in self.networks], float)
        return np.log(self.votes @ sigmoid(logits)) - np.log(self.votes @ sigmoid(-logits))


class RAMOBoost:
    """Encoded training rows with their neighbours found, ready to be boosted any number of times.

    Each round adds `percent` per cent of the minority's size in synthetic rows, or else enough to balance
    the given classes. A minority row is their source in proportion to 1 / (1 + exp(−alpha · δ)), δ being
    the majority rows among its `k1` nearest; each lies on the way to one of its `k2` nearest minority rows.
    """

    def __init__(
        self, X: FloatArray, y: BoolArray, percent: int | None = None, k1: int = 5, k2: int = 10, alpha: float = 0.3
    ) -> None:
        self._X, self._y = X, y
        self._label, size = minority(y)
        if size == 0:
            raise InputError("RAMOBoost needs rows of both classes.")
        self._rare, self._common = np.flatnonzero(y == self._label), np.flatnonzero(y != self._label)
        self._extra = len(y) - 2 * size if percent is None else size * percent // 100
        delta = (y[Others(X, k1, is_large(X)).nearest(self._rare)] != self._label).sum(axis=1)
        self.difficulty = sigmoid(alpha * delta)
        self._partners = (
            self._rare[Others(X[self._rare], k2, is_large(X)).nearest(np.arange(size))]
            if size > 1
            else self._rare[:, None]
        )
        self._categories = np.flatnonzero([len(np.unique(column)) == 2 for column in X.T])

    def draw(self, weights: FloatArray, rng: np.random.Generator) -> Rows:
        """One round's rows: as many as were given, drawn by their weights, and then the synthetic ones."""
        times = rng.multinomial(len(weights), weights)
        for rows in self._rare, self._common:
            if not times[rows].any():  # a network cannot be trained on one class
                times[rows[weights[rows].argmax()]] = 1
        drawn = np.repeat(np.arange(len(times)), times)

        chances = times[self._rare] * self.difficulty
        sources = np.repeat(np.arange(len(chances)), rng.multinomial(self._extra, chances / chances.sum()))
        partners = self._partners[sources, rng.integers(self._partners.shape[1], size=self._extra)]
        X = self._X.take(np.concatenate([drawn, self._rare[sources]]), axis=0)
        synthetic, steps = X[len(drawn) :], self._X.take(partners, axis=0)
        steps -= synthetic
        gaps = rng.random((self._extra, 1), np.float32)
        # A category is never blended: as with `unblend`, a row takes those of its nearer end.
        whole_steps = steps[:, self._categories] * (gaps > 0.5)
        steps *= gaps
        steps[:, self._categories] = whole_steps
        synthetic += steps
        return X, np.concatenate([self._y[drawn], np.full(self._extra, self._label)])

    def boost(self, train: Callable[[Tiles, int], Network], seed: int, rounds: int = ROUNDS) -> Committee:
        """Boost the networks that `train` makes from a round's rows and a seed."""
        rng = np.random.default_rng(seed)
        weights, signs = np.full(len(self._y), 1 / len(self._y)), np.where(self._y, 1.0, -1.0)
        networks, votes = [], np.zeros(rounds)
        for turn in range(rounds):
            networks.append(train(Tiles(*self.draw(weights, rng)), int(rng.integers(2**31))))
            # With two classes, AdaBoost.M2's pseudo-loss is the weighted output for the wrong one.
            right = sigmoid(signs * networks[-1].logits(self._X))
            loss = min(max(weights @ (1 - right), _LEAST_LOSS), 0.5)  # no better than chance: no vote
            votes[turn] = np.log((1 - loss) / loss)
            weights = weights * np.exp(-votes[turn] * right)
            weights /= weights.sum()
        return Committee(networks, votes if votes.any() else np.ones(rounds))
