"""Find columns that give the label away, while the rest of the table shows that the problem is hard."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.metrics.ranking import over_thresholds, roc_auc

LEAK_AUC, EASY_AUC = 0.98, 0.95
_ROWS = 1500  # of each class, which fixes such an AUC to about 0.003
_FEWEST = 5  # cases of a class: chance alone would separate fewer
_LEVELS, _FOLDS, _MOST_FLAGS, _MOST_COLUMNS = 32, 5, 20, 30


@dataclass(frozen=True)
class Leak:
    """One column, or rare flags that only together decide the label."""

    columns: tuple[str, ...]
    auc: float


def find_leaks(X: pd.DataFrame, y: BoolArray, groups: IntArray | None) -> list[Leak]:
    """What reaches `LEAK_AUC`, unless the other columns reach `EASY_AUC` without it."""
    classes = _some_of_each_class(y)
    if min(len(rows if groups is None else np.unique(groups[rows])) for rows in classes) < _FEWEST:
        return []
    rows = np.concatenate(classes)
    # A person's rows share a fold, or a model that merely recognises them would make any table look easy.
    people = np.arange(len(rows)) if groups is None else pd.factorize(groups[rows])[0]
    y, folds = y[rows], people % _FOLDS
    columns = {name: _Column(column, y, folds) for name, column in X.iloc[rows].items()}

    suspects = {name: column for name, column in columns.items() if column.auc >= LEAK_AUC}
    if _measured_twice(list(suspects.values()), y):
        return []
    leaks = [Leak((name,), column.auc) for name, column in suspects.items()]
    leaks += _rare_flags({name: column for name, column in columns.items() if name not in suspects}, y)
    rest = [column for name, column in columns.items() if not any(name in leak.columns for leak in leaks)]
    return [] if leaks and rest and _best_auc(rest, y, folds) >= EASY_AUC else leaks


def column_aucs(X: pd.DataFrame, y: BoolArray, rows: IntArray) -> dict[str, float]:
    """The ROC AUC that each column reaches alone among these rows."""
    rows = rows[np.concatenate(_some_of_each_class(y[rows]))]
    return {name: _Column(column, y[rows], np.arange(len(rows)) % _FOLDS).auc for name, column in X.iloc[rows].items()}


def _some_of_each_class(y: BoolArray) -> list[IntArray]:
    rng = np.random.default_rng(0)
    return [rng.choice(rows, min(len(rows), _ROWS), replace=False) for rows in map(np.flatnonzero, (y, ~y))]


class _Column:
    """A column's values as `levels`, its numbers' `ranks`, and the `auc` that it reaches alone."""

    def __init__(self, column: pd.Series, y: BoolArray, folds: IntArray) -> None:
        is_ordered = column.dtype.kind in "iufM"
        codes, values = pd.factorize(column, sort=is_ordered)
        self.levels, sizes = codes + 1, np.bincount(codes + 1)
        self.unusual = self.levels != np.bincount(self.levels[~y]).argmax()
        self.is_measured = is_ordered and len(values) > _LEVELS and sizes.max() < len(y) / 10
        self.ranks, self.auc = None, 0.5
        if is_ordered and len(values):
            self.ranks = np.r_[0.5, (np.cumsum(sizes[1:]) - sizes[1:] / 2) / sizes[1:].sum()][self.levels]
            self.auc += abs(over_thresholds(roc_auc, y, self.ranks) - 0.5)
            if len(values) > _LEVELS:
                self.levels = np.where(codes < 0, 0, 1 + (self.ranks * _LEVELS).astype(int))
        self.rates = _held_out_rates(self.levels, y, folds)
        self.auc = max(self.auc, over_thresholds(roc_auc, y, self.rates))


def _held_out_rates(levels: IntArray, y: BoolArray, folds: IntArray) -> FloatArray:
    """Score each row by its level's share of positives in the other folds, so rare values earn nothing."""
    cells, size = levels * _FOLDS + folds, (levels.max() + 1) * _FOLDS
    positives, rows = (np.bincount(cells, weights, size).reshape(-1, _FOLDS) for weights in (y, None))
    elsewhere = [counts.sum(axis=1, keepdims=True) - counts for counts in (positives, rows)]
    return ((elsewhere[0] + y.mean()) / (elsewhere[1] + 1))[levels, folds]


def _measured_twice(suspects: list[_Column], y: BoolArray) -> bool:
    """Whether two unrelated measurements each part the classes, which are then simply far apart.

    Codes, gaps and zeros that are filled in after the outcome come in crowds, so those never vouch for each other.
    """
    ranks = np.array([column.ranks for column in suspects if column.is_measured])
    return len(ranks) > 1 and bool(np.abs(np.corrcoef(ranks[:, ~y])).min() < 0.9)


def _rare_flags(columns: dict[str, _Column], y: BoolArray) -> list[Leak]:
    """Columns that hardly ever leave their usual value in a negative row, if between them they mark the positives."""
    marked = {name: (column.unusual[y].mean(), column.unusual[~y].mean()) for name, column in columns.items()}
    flags = [name for name, (found, false) in marked.items() if found > 20 * false and found >= 0.02]
    flags = sorted(flags, key=lambda name: -marked[name][0])[:_MOST_FLAGS]
    if len(flags) < 2 or y.sum() < 2 * len(flags):  # with a flag for each positive, any sparse table would do
        return []
    auc = over_thresholds(roc_auc, y, sum(columns[name].unusual for name in flags) * np.ones(len(y)))
    return [Leak(tuple(name for name in columns if name in flags), auc)] if auc >= LEAK_AUC else []


def _best_auc(columns: list[_Column], y: BoolArray, folds: IntArray) -> float:
    """Held out: the best column alone, a linear model, or nearest neighbours, which also find interactions."""
    columns = sorted(columns, key=lambda column: -column.auc)[:_MOST_COLUMNS]
    plain = np.array([c.rates if c.ranks is None else c.ranks for c in columns], np.float32).T
    design = np.c_[plain, np.array([c.rates for c in columns]).T, np.ones(len(y))]
    linear, near = np.zeros((2, len(y)))
    for fold in np.unique(folds):
        held, weights = folds == fold, np.where(y, 1 / y.mean(), 1 / (1 - y.mean()))
        weighted = design[~held].T * weights[~held]
        fitted = np.linalg.solve(weighted @ design[~held] + np.eye(design.shape[1]), weighted @ y[~held])
        linear[held] = design[held] @ fitted
        distances = (plain[~held] ** 2).sum(axis=1) - 2 * plain[held] @ plain[~held].T
        count = min(15, (~held).sum() - 1)
        near[held] = y[~held][np.argpartition(distances, count, axis=1)[:, :count]].mean(axis=1)
    return max(columns[0].auc, *(over_thresholds(roc_auc, y, scores) for scores in (linear, near, linear + near)))
