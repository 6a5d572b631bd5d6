"""Each row's top reasons, from an estimate of its columns' Shapley values.

A column's value is the mean of its effect when it is the first thing known about a row and when it is the last. That
is exact where columns interact only in pairs.
"""

import numpy as np
import pandas as pd
from scipy.special import logit

from imbalance_explorer.arrays import TEXT, BoolArray, FloatArray
from imbalance_explorer.errors import InputError
from imbalance_explorer.model.explaining.usual import Usual, as_numbers, value_text
from imbalance_explorer.model.explaining.variants import Score, score_variants

_BACKGROUND = 24  # made-up rows, on which a value's effect as the first thing known is measured
_ROUGH, _FINE = 2, 12  # stand-ins for a value: for every column, and then for a row's leading ones
_SPARE = 2  # leading columns beyond those asked for
_CHUNK = 2000


def reasons(score: Score, usual: dict[str, Usual], X: pd.DataFrame, flagged: BoolArray, count: int) -> pd.DataFrame:
    """`reason_1` and so on: what most raises a flagged row's score, and what most lowers another's."""
    if not isinstance(count, int) or count < 0:
        raise InputError(f"reasons must be a whole number of 0 or more, not {count!r}.")
    names, count, signs = list(usual), min(count, len(usual)), np.where(flagged, 1, -1)[:, None]
    X, order = X[names], np.zeros((len(X), count), int)

    def log_odds(rows: pd.DataFrame) -> FloatArray:
        return logit(np.clip(score(rows), 1e-6, 1 - 1e-6))

    curves = _first_effects(log_odds, usual) if count else {}
    for start in range(0, len(X) if count else 0, _CHUNK):
        rows = slice(start, start + _CHUNK)
        order[rows] = _leading(log_odds, usual, curves, X[rows], signs[rows], count)
    texts = np.empty(order.shape, object)
    for j, name in enumerate(names):
        chosen, places = np.nonzero(order == j)
        typical = value_text(usual[name].as_column([usual[name].typical]).tolist()[0])
        texts[chosen, places] = [f"{name} = {value_text(v)} (usual {typical})" for v in X[name].take(chosen).tolist()]
    return pd.DataFrame(texts, X.index, [f"reason_{i + 1}" for i in range(count)], dtype=TEXT)


def _leading(
    score: Score, usual: dict[str, Usual], curves: dict[str, FloatArray], X: pd.DataFrame, signs: np.ndarray, count: int
) -> np.ndarray:
    own = score(X)[:, None]
    first = np.column_stack([_on_curve(usual[name], curves[name], X[name]) for name in X])

    def effects_of(wanted: BoolArray, stand_ins: int) -> FloatArray:
        last = own - _without(score, usual, X, wanted, stand_ins)
        return signs * (np.where(np.isnan(first), last, first) + last) / 2

    wanted = np.ones(first.shape, bool)
    if X.shape[1] > count + _SPARE:
        rough = effects_of(wanted, _ROUGH)
        wanted = np.argsort(np.argsort(-rough, axis=1), axis=1) < count + _SPARE
    effects = np.where(wanted, effects_of(wanted, _FINE), -np.inf)
    return np.argsort(-effects, axis=1, kind="stable")[:, :count]


def _without(score: Score, usual: dict[str, Usual], X: pd.DataFrame, wanted: BoolArray, stand_ins: int) -> FloatArray:
    """(rows, columns), where wanted: the row's mean score with usual values in place of its own."""
    rows = [np.flatnonzero(marks) for marks in wanted.T]
    values = [usual[name].evenly(stand_ins) for name in X]
    distinct = [pd.factorize(column, use_na_sentinel=False) for column in values]  # a flag has one or two
    variants = (
        (name, np.repeat(some, len(kinds)), pd.Series(kinds.take(np.tile(np.arange(len(kinds)), len(some)))))
        for name, some, (_, kinds) in zip(X, rows, distinct, strict=True)
    )
    means = np.zeros(wanted.shape)
    for j, scores in enumerate(score_variants(score, X, variants)):
        weights = np.bincount(distinct[j][0]) / stand_ins
        means[rows[j], j] = scores.reshape(-1, len(weights)) @ weights
    return means


def _first_effects(score: Score, usual: dict[str, Usual]) -> dict[str, FloatArray]:
    """For each of a column's usual values: its mean score among made-up rows, less that of the column's average."""
    rng = np.random.default_rng(0)
    made_up = pd.DataFrame(
        {name: u.evenly(_BACKGROUND).array[rng.permutation(_BACKGROUND)] for name, u in usual.items()}
    )
    variants = (
        (name, np.tile(np.arange(_BACKGROUND), len(u.values)), u.as_column(list(u.values)).repeat(_BACKGROUND))
        for name, u in usual.items()
    )
    means = (scores.reshape(-1, _BACKGROUND).mean(axis=1) for scores in score_variants(score, made_up, variants))
    return {name: mean - mean @ u.shares for (name, u), mean in zip(usual.items(), means, strict=True)}


def _on_curve(usual: Usual, curve: FloatArray, column: pd.Series) -> FloatArray:
    """NaN for a value that the curve does not reach."""
    known = usual.values[:-1]
    if usual.kind == "text" or not known:
        effects = np.r_[curve[:-1], np.nan][pd.Index(known, dtype=object).get_indexer(column)]
    else:
        effects = np.interp(as_numbers(column), np.array(known, float), curve[:-1], left=np.nan, right=np.nan)
    return np.where(column.isna(), curve[-1], effects)
