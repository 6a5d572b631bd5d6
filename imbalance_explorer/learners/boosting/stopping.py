"""Fitting a booster, for as many rounds as help on rows from inside its training part."""

import copy
import math

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.errors import DataError
from imbalance_explorer.learners.boosting.fitted import Booster
from imbalance_explorer.learners.boosting.rounds import Recipe, run_rounds
from imbalance_explorer.learners.kinds import EVERY, Kind
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.parallel import checkpoint

HELD_OUT = 0.15
FURTHER = 0.35  # once stopped, this share of rounds again, with the held-out rows let in
MOST_ROUNDS = 1000
_STRIDE = 10  # rounds between two looks at the held-out rows
# The rest are in rounds × rate, since a booster at half the rate needs twice the rounds.
_PATIENCE = 1.5
_LEAST = 2.0
_BLIND = 5.0  # where no rows can be held out


class Run:
    """A booster in training."""

    def __init__(self, recipe: Recipe, rows: TrainingRows, kinds: Kind, weights: FloatArray, seed: int) -> None:
        self._recipe, self._columns, self._rng = recipe, kinds.among(rows.kinds), np.random.default_rng(seed)
        self._codes = np.ascontiguousarray(rows.X.T[self._columns])
        self._sizes = self._codes.max(axis=1).astype(np.int64) + 1
        self._is_text, self._y = rows.kinds[self._columns] == Kind.TEXT, rows.y.astype(np.float32)
        self._draws = self._rng.random(max(len(rows.y), self._sizes.sum()) + 8192, np.float32)
        self._start = math.log(weights[rows.y].sum() / weights[~rows.y].sum())
        self._odds = np.full(len(rows.y), math.exp(self._start), np.float32)
        self._grown: list[tuple[IntArray, IntArray, FloatArray]] = []
        self.rounds = 0

    def grow(self, rounds: int, weights: FloatArray) -> None:
        for done in range(0, rounds, _STRIDE):
            checkpoint()
            self._grow(min(_STRIDE, rounds - done), weights)

    def _grow(self, rounds: int, weights: FloatArray) -> None:
        leaves, seed = self._recipe.leaves, int(self._rng.integers(2**31))
        trees = (
            np.empty(rounds, np.int64),
            np.empty((rounds, leaves - 1, 4), np.int32),
            np.empty((rounds, leaves), np.float32),
        )
        data = self._codes, self._sizes, self._is_text, self._y, weights
        run_rounds(self._recipe, *data, self._odds, self._draws, seed, *trees)
        self._grown.append(trees)
        self.rounds += rounds

    def loss(self, rows: IntArray, weights: FloatArray) -> float:
        odds = self._odds[rows]
        return float(weights[rows] @ np.log1p(np.where(self._y[rows], 1 / odds, odds)))

    def snapshot(self) -> "Run":
        twin = copy.copy(self)
        twin._odds, twin._grown = self._odds.copy(), self._grown.copy()
        return twin

    def booster(self) -> Booster:
        counts, splits, values = map(np.concatenate, zip(*self._grown, strict=True))
        places = np.arange(self._recipe.leaves)
        splits = splits[places[:-1] < counts[:, None]]
        splits[:, 1] = self._columns[splits[:, 1]]
        return Booster(self._start, counts, splits, values[places <= counts[:, None]])


def boost(recipe: Recipe, rows: TrainingRows, seed: int, kinds: Kind = EVERY, balance: float | None = None) -> Booster:
    """Boost on the binned columns of these `kinds`. See `TrainingRows.weights` for `balance`."""
    weights = rows.weights(balance)
    run = Run(recipe, rows, kinds, weights, seed)
    try:
        training, held_out = rows.plan.holdout(rows.y, HELD_OUT, seed)
    except DataError:
        run.grow(round(_BLIND / recipe.rate), weights)
        return run.booster()
    learned_from = np.zeros_like(weights)
    learned_from[training] = weights[training]
    untrained = best = run.snapshot()
    least_loss = math.inf
    while run.rounds < min(best.rounds + max(_PATIENCE / recipe.rate, 0.25 * best.rounds), MOST_ROUNDS):
        run.grow(_STRIDE, learned_from)
        if (loss := run.loss(held_out, weights)) < least_loss:
            best, least_loss = run.snapshot(), loss
    rounds = best.rounds * (1 + FURTHER)
    if rows.plan.looks_back:  # the held-out rows are the latest and most telling, so they join from the start
        best, rounds = untrained, best.rounds / (1 - HELD_OUT)
    best.grow(math.ceil(max(rounds, _LEAST / recipe.rate)) - best.rounds, weights)
    return best.booster()
