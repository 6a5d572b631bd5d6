"""Scoring copies of rows in which one column is replaced."""

from collections.abc import Callable, Iterable, Iterator
from itertools import chain

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.parallel import checkpoint

Score = Callable[[pd.DataFrame], FloatArray]  # from typed rows to probabilities
Variant = tuple[str, IntArray, pd.Series]  # a column, some rows, and the value that each takes there
_CELLS = 1_500_000  # in one call: a call costs about as much as a thousand rows


def score_variants(score: Score, X: pd.DataFrame, variants: Iterable[Variant]) -> Iterator[FloatArray]:
    """Each variant's scores, in order. Small variants share a call."""
    batch: list[Variant] = []
    for variant in chain(variants, [None]):
        if batch and (variant is None or sum(len(rows) for _, rows, _ in (*batch, variant)) * X.shape[1] > _CELLS):
            checkpoint()
            ends = np.cumsum([len(rows) for _, rows, _ in batch])
            yield from np.split(score(_stacked(X, batch, ends)), ends[:-1])
            batch = []
        if variant is not None:
            batch.append(variant)


def _stacked(X: pd.DataFrame, batch: list[Variant], ends: IntArray) -> pd.DataFrame:
    rows, columns = np.concatenate([rows for _, rows, _ in batch]), {}
    for name, column in X.items():
        sources, places = [column], rows.copy()
        for (changed, _, values), end in zip(batch, ends, strict=True):
            if changed == name and len(values):
                places[end - len(values) : end] = sum(map(len, sources)) + np.arange(len(values))
                sources.append(values)
        columns[name] = (pd.concat(sources) if sources[1:] else column).array.take(places)
    return pd.DataFrame(columns, copy=False)
