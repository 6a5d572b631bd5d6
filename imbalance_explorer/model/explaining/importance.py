"""How much an ensemble leans on each column, and which way, on rows that its models did not see."""

from collections.abc import Callable
from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.metrics.intervals import around, resampled_total
from imbalance_explorer.model.explaining.usual import Usual
from imbalance_explorer.model.explaining.variants import Score, score_variants
from imbalance_explorer.validation.partition import Partition

_ROWS = 600  # of each class, over all the folds that are used
_ENOUGH_POSITIVES = 150
_MOST_SHUFFLES, _EFFECT_ROWS, _EFFECT_VALUES = 3, 150, 12


@dataclass(frozen=True, eq=False)
class HeldOut:
    """A fold's model, and some of the rows that it did not learn from."""

    score: Score
    rows: IntArray


def folds_to_use(partition: Partition, refitted: bool) -> list[int]:
    """The last folds, until they hold enough positives. To refit most of them would cost as much as the pool."""
    latest = list(range(len(partition.folds)))[::-1][: max(len(partition.folds) // (1 + refitted), 1)]
    found = np.cumsum([partition.y[partition.folds[k].scored].sum() for k in latest])
    return latest[: np.searchsorted(found, _ENOUGH_POSITIVES) + 1]


def importance(partition: Partition, folds: list[HeldOut], progress: Callable[[float], object]) -> pd.DataFrame:
    """By column, the largest first: the fall in ROC AUC when it is shuffled, and that fall's 95% interval."""
    X, rng = pd.DataFrame(partition.X), np.random.default_rng(0)
    used, falls = [], []
    for place, fold in enumerate(folds):
        classes = (fold.rows[partition.y[fold.rows] == label] for label in (True, False))
        rows = np.concatenate([rng.permutation(some)[: _ROWS // len(folds)] for some in classes])
        y, held = partition.y[rows], X.take(rows)
        shuffles = int(np.clip(2 * _ROWS // len(folds) // len(rows), 1, _MOST_SHUFFLES))
        places, donors = np.tile(np.arange(len(rows)), shuffles), rng.choice(fold.rows, shuffles * len(rows))
        before = _pairs_won(y, fold.score(held))
        fall = np.zeros((X.shape[1], len(rows)))
        for j, scores in enumerate(score_variants(fold.score, held, ((n, places, X[n].take(donors)) for n in X))):
            fall[j] = before - np.mean([_pairs_won(y, each) for each in scores.reshape(shuffles, -1)], axis=0)
            progress((place + (j + 1) / X.shape[1]) / len(folds))
        used.append(rows)
        falls.append(fall)
    rows = np.concatenate(used)
    y = partition.y[rows]
    blocks, table = (None, *partition.plan.take(rows).blocks(y)), []
    for fall in np.hstack(falls):
        # An AUC is the mean of either class's shares, and each class adds its own part to the error (DeLong).
        estimate = float(fall[y].mean())
        errors = np.where(y, (fall - estimate) / y.sum(), (fall - fall[~y].mean()) / (~y).sum())
        table.append((estimate, *around(estimate, (estimate + resampled_total(errors, each) for each in blocks))))
    found = pd.DataFrame(table, X.columns.rename("column"), ["importance", "low", "high"])
    return found.sort_values("importance", ascending=False, kind="stable")


def effect(partition: Partition, folds: list[HeldOut], name: str) -> pd.DataFrame:
    """By some usual values of a column: the mean probability, if every held-out row had that value."""
    X, rng = pd.DataFrame(partition.X), np.random.default_rng(0)
    usual = Usual.of(X[name].take(partition.test.training))
    common = usual.as_column(list(usual.values[:-1][:_EFFECT_VALUES]))
    values = common if usual.kind == "text" or len(usual.values) <= _EFFECT_VALUES else usual.evenly(_EFFECT_VALUES)
    values = values.dropna().drop_duplicates()
    means = []
    for fold in folds if len(values) else ():
        held = X.take(rng.permutation(fold.rows)[:_EFFECT_ROWS])
        variant = name, np.tile(np.arange(len(held)), len(values)), values.repeat(len(held))
        means.append(next(score_variants(fold.score, held, [variant])).reshape(len(values), -1).mean(axis=1))
    return pd.DataFrame({"probability": np.mean(means, axis=0) if means else []}, pd.Index(values, name=name))


def _pairs_won(y: BoolArray, scores: FloatArray) -> FloatArray:
    """For each row, the share of the other class's rows with which it stands in the right order. A tie is half."""
    shares = np.empty(len(y))
    for own in y, ~y:
        others = np.sort(scores[~own])
        shares[own] = sum(np.searchsorted(others, scores[own], side) for side in ("left", "right")) / (2 * len(others))
    return np.where(y, shares, 1 - shares)
