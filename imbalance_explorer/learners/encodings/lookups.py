"""What the training rows say of one exact value, or of two together: its target mean, and how often it occurs.

A training row gets these from other folds only, so they tell a learner no more than they will of a new row.
They are also rounded, or a tree could tell the folds apart by them, and so work back to the labels.
"""

from collections.abc import Callable, Iterator
from dataclasses import dataclass
from itertools import combinations

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.jit import compiled, unsigned
from imbalance_explorer.learners.checks import require_array, require_places
from imbalance_explorer.learners.encodings.columns import FEWEST_ROWS
from imbalance_explorer.learners.kinds import Kind
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.parallel import checkpoint
from imbalance_explorer.validation.plan import Pair

FOLDS = 5
PRIOR_ROWS = 10  # of the overall share of positives, added to each value's own rows
STEP = 0.3  # of the rounding, in log-odds or in the logarithm of a count
MOST_PAIRS, MOST_PAIRED, MOST_COUNTS = 6, 12, 12
_FEW_TEXTS, _FEW_NUMBERS = 4, 10  # with no more values than this, a tree can try each for itself


@dataclass(frozen=True, eq=False)
class Lookup:
    """Gives a row the output of its key, which is the bits of its numbers in two `columns`; or 0 for a new key."""

    columns: IntArray
    keys: IntArray
    outputs: FloatArray

    def __call__(self, X: FloatArray) -> FloatArray:
        return np.r_[self.outputs, np.float32(0)][pd.Index(self.keys).get_indexer(_keys(X, *self.columns))]

    def check(self, width: int) -> None:
        require_array(self.columns, np.int64, (2,), "a lookup's columns")
        require_places(self.columns, width, "a lookup's columns")
        require_array(self.keys, np.int64, (None,), "a lookup's keys")
        require_array(self.outputs, np.float32, (len(np.unique(self.keys)),), "a lookup's outputs")
        require_array(self.outputs, np.float32, self.keys.shape, "a lookup's outputs")


def _keys(X: FloatArray, first: int, second: int) -> IntArray:
    # Adding 0 turns −0 into 0, and fmin gives every NaN the same bits.
    high, low = (np.fmin(X[:, i] + np.float32(0), np.float32(np.inf)).view(np.uint32) for i in (first, second))
    return high.astype(np.int64) << 32 | low


@compiled
def _tally_apart(
    codes: IntArray, size: int, y: BoolArray, trains: BoolArray, folds: IntArray, rows: FloatArray, found: FloatArray
) -> None:
    """For each row, count the rows and the positives with its code among those that its fold trains on."""
    tallies = np.zeros((size, len(trains) + 1), np.int64)  # the last is for the rows that no fold scores
    for i in range(len(codes)):
        both = 1 + (np.int64(y[i]) << 32)
        for k in range(len(trains)):
            tallies[unsigned(codes[i]), k] += both * trains[k, i]
    for i in range(len(codes)):
        both = tallies[unsigned(codes[i]), unsigned(folds[i])]
        rows[i], found[i] = both & 0xFFFFFFFF, both >> 32


class _Folds:
    """The plan's folds as arrays."""

    def __init__(self, y: BoolArray, pairs: list[Pair]) -> None:
        self.y, self.prior = y, float(y.mean())
        self.trains, self.scoring = np.zeros((len(pairs), len(y)), bool), np.full(len(y), len(pairs))
        for k, pair in enumerate(pairs):
            self.trains[k, pair.training], self.scoring[pair.scored] = True, k
        self.scale = np.r_[len(y) / self.trains.sum(axis=1), 1].astype(np.float32)[self.scoring]

    def share(self, rows: FloatArray, found: FloatArray) -> FloatArray:
        """Of positives, shrunk towards the prior."""
        counted = rows >= FEWEST_ROWS
        return (found * counted + PRIOR_ROWS * self.prior) / (rows * counted + PRIOR_ROWS)


class _Tally:
    """The rows and positives of each key in two columns, which may be the same one."""

    def __init__(self, X: FloatArray, folds: _Folds, first: int, second: int) -> None:
        checkpoint()
        self._folds, self._columns = folds, np.array([first, second], np.int64)
        self._codes, self.keys = pd.factorize(_keys(X, first, second))
        self._rows, self._found = np.empty((2, len(X)), np.float32)
        _tally_apart(self._codes, len(self.keys), folds.y, folds.trains, folds.scoring, self._rows, self._found)

    def loss(self) -> float:
        """The log loss of the target mean, as a classifier in its own right."""
        return -float(np.log(np.abs(self._folds.share(self._rows, self._found) - ~self._folds.y)).mean())

    def target_mean(self) -> tuple[Lookup, FloatArray]:
        def lift(rows: FloatArray, found: FloatArray, _: FloatArray | float) -> FloatArray:
            share, prior = self._folds.share(rows, found), self._folds.prior
            return np.log(share / (1 - share) * ((1 - prior) / prior))

        return self._lookup(lift)

    def count(self) -> tuple[Lookup, FloatArray]:
        return self._lookup(lambda rows, _, scale: np.log(np.where(rows >= FEWEST_ROWS, rows * scale, 1)))

    def _lookup(
        self, measure: Callable[[FloatArray, FloatArray, FloatArray | float], FloatArray]
    ) -> tuple[Lookup, FloatArray]:
        """For new rows, and the training rows' own column. `measure` also takes all rows ÷ those counted."""
        whole = measure(
            np.bincount(self._codes).astype(float), np.bincount(self._codes, self._folds.y).astype(float), 1.0
        )
        apart = measure(self._rows, self._found, self._folds.scale)
        outputs, column = (np.rint(values / STEP).astype(np.float32) for values in (whole, apart))
        kept = np.flatnonzero(outputs)
        kept = kept[np.argsort(self.keys[kept])]  # not in the order of the rows
        return Lookup(self._columns, self.keys[kept], outputs[kept]), column


def learn_lookups(rows: TrainingRows, pairs: list[Pair]) -> Iterator[tuple[Kind, Lookup, FloatArray]]:
    """Each lookup that is worth a column, with that column for the training rows."""
    X, folds, losses, repeating = rows.X, _Folds(rows.y, pairs), {}, {}
    for i, kind in enumerate(rows.kinds):
        tally = _Tally(X, folds, i, i)
        distinct = len(tally.keys)
        if 1 < distinct < 0.9 * len(X):
            losses[i] = tally.loss()
        if kind == Kind.TEXT and distinct > _FEW_TEXTS:
            yield Kind.TARGET_MEAN, *tally.target_mean()
        if kind == Kind.NUMBER and _FEW_NUMBERS < distinct < 0.9 * len(X):
            repeating[i] = distinct
    for i in sorted(repeating, key=lambda i: -repeating[i])[:MOST_COUNTS]:
        yield Kind.COUNT, *_Tally(X, folds, i, i).count()

    telling = sorted(losses, key=losses.__getitem__)[:MOST_PAIRED]
    gains = {(i, j): min(losses[i], losses[j]) - _Tally(X, folds, i, j).loss() for i, j in combinations(telling, 2)}
    for pair in sorted(gains, key=lambda pair: -gains[pair])[:MOST_PAIRS]:
        if gains[pair] > 0:
            yield Kind.PAIR_MEAN, *_Tally(X, folds, *pair).target_mean()
