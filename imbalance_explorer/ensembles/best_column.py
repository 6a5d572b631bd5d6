"""A baseline: the one column that tells most, alone."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.calendar import Calendar
from imbalance_explorer.data.checks.leaks import column_aucs
from imbalance_explorer.metrics.calibration import Platt
from imbalance_explorer.validation.partition import Partition

_LEVELS, _SMOOTHING = 12, 10  # bands of a number; and imaginary positives in each level, as the trend expects


@dataclass(frozen=True, eq=False)
class ColumnScores:
    name: str
    out_of_fold: FloatArray
    test: FloatArray


def best_column(partition: Partition) -> tuple[ColumnScores, dict[int, ColumnScores]]:
    """The scores of the column that all training rows choose, and of the one that each fold's own would."""
    X, y = pd.DataFrame(partition.X), partition.y
    if partition.time_column:
        X = Calendar(X.take(partition.test.training), partition.time_column).transform(X)

    def best(rows: IntArray) -> str:
        aucs = column_aucs(X, y, rows)
        return max(aucs, key=lambda name: aucs[name])

    def scores(name: str) -> ColumnScores:
        pairs = [*partition.folds, partition.test]
        *folds, test = (_scores(X[name].take(seen), y[seen], X[name].take(scored)) for seen, scored in pairs)
        return ColumnScores(name, np.concatenate(folds), test)

    overall, by_fold = best(partition.test.training), {k: best(partition.folds[k].training) for k in partition.choosers}
    scored = {name: scores(name) for name in {overall, *by_fold.values()}}
    return scored[overall], {k: scored[name] for k, name in by_fold.items()}


def _scores(seen: pd.Series, y: BoolArray, new: pd.Series) -> FloatArray:
    """Each level's share of positives. Numbers start from a trend, so that rows within a band keep their order."""
    both, known = pd.concat([seen, new]), len(y)
    if both.dtype.kind in "iufM" and seen.nunique() > _LEVELS:
        ordered, gaps = np.sort(seen.dropna().to_numpy()), both.isna().to_numpy()
        ranks = np.where(gaps, 0.5, np.searchsorted(ordered, both.to_numpy()) / (len(ordered) + 1))
        levels = np.where(gaps, _LEVELS, ranks * _LEVELS).astype(int)
        rising = ranks if ranks[:known][y].mean() > ranks[:known].mean() else -ranks
        trend = Platt.fit(y, rising[:known])(rising)
    else:
        levels, trend = pd.factorize(both, use_na_sentinel=False)[0], np.full(len(both), y.mean())
    found, expected = (np.bincount(levels[:known], values, levels.max() + 1) for values in (y, trend[:known]))
    return np.clip(trend * ((found + _SMOOTHING) / (expected + _SMOOTHING))[levels], 0, 1)[known:]
