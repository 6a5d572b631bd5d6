"""From a table with text, dates and gaps to standardised numbers, learned from training rows only."""

from collections.abc import Callable
from itertools import pairwise
from numbers import Real
from typing import Any

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.data.calendar import Calendar
from imbalance_explorer.data.limits import MAX_CATEGORIES
from imbalance_explorer.errors import DataError

_CHUNK = 250_000  # cells at a time: small enough to stay in cache, and never a second copy of the table
_FARTHEST = 1e6  # standard deviations; a wilder value in a new row must not overflow a model


class Encoder:
    """Learns from `X`, an array or a DataFrame, how to encode it and later rows like it.

    Numbers and dates are standardised. A gap becomes the column's mean, and a column that had gaps gains
    an indicator. Text becomes one indicator for each of its commonest values, whatever their case and
    outer spaces; any other value sets none of them. `spread` may be a thread pool's `map`. `time` names the
    column that says when a row happened, which gives way to its `Calendar` features.
    """

    def __init__(self, X: Any, spread: Callable[..., Any] = map, time: str | None = None) -> None:
        self._calendar = None if time is None else Calendar(X, time)
        X = self._calendar.transform(X) if self._calendar else X
        self._names = [str(name) for name in getattr(X, "columns", range(X.shape[1]))]
        text = [] if _all_numbers(X) else [i for i in range(X.shape[1]) if _is_text(_column(X, i))]
        self._numeric = np.setdiff1d(np.arange(X.shape[1]), text) if text else np.arange(X.shape[1])
        self._levels = {i: _commonest(_column(X, i)) for i in text}

        step = max(_CHUNK // X.shape[1], 2048)
        chunks = [X[start : start + step] for start in range(0, len(X), step)] if len(X) > step else [X]
        counts, means, squares = np.stack(list(spread(self._moments, chunks)), axis=1)
        known = np.maximum(counts.sum(0), 1)
        self._mean = (counts * means).sum(0) / known
        spread = np.sqrt((squares + counts * (means - self._mean) ** 2).sum(0) / known)
        varies = spread > 1e-12 * np.abs(self._mean)  # beyond rounding
        self._scale = np.divide(1, spread, out=np.zeros_like(spread), where=varies)
        self._gappy = np.flatnonzero(counts.sum(0) < len(X))

        ends = np.cumsum([len(self._numeric) + len(self._gappy), *map(len, self._levels.values())]).tolist()
        self._blocks = [slice(*bounds) for bounds in pairwise(ends)]
        self.width: int = ends[-1]

    def transform(self, X: Any) -> FloatArray:
        """The rows as a float32 matrix of `width` columns."""
        X = self._calendar.transform(X) if self._calendar else X
        encoded = np.zeros((len(X), self.width), np.float32)
        step = max(2 * _CHUNK // X.shape[1], 16384)
        for start in range(0, len(X), step):
            self._fill(encoded[start : start + step], X[start : start + step] if len(X) > step else X)
        return encoded

    def _fill(self, encoded: FloatArray, X: Any) -> None:
        values = self._numbers(X) - self._mean
        if not np.isfinite(values.sum()):
            gaps = self._gaps(values)
            values[gaps] = 0
            encoded[:, len(self._numeric) :][:, : len(self._gappy)] = gaps[:, self._gappy]
        values *= self._scale
        np.clip(values, -_FARTHEST, _FARTHEST, out=encoded[:, : len(self._numeric)], casting="unsafe")
        for (i, levels), block in zip(self._levels.items(), self._blocks, strict=True):
            codes, keys = _coded(_column(X, i))
            places = np.array([levels.get(key, -1) for key in keys])[codes]
            encoded[:, block] = places[:, None] == np.arange(len(levels))

    def _moments(self, X: Any) -> FloatArray:
        """Each numeric column's count of values, their mean, and their squared distance from it."""
        values = self._numbers(X).astype(float)
        counts, totals, gaps = np.full(values.shape[1], len(values)), np.einsum("ij->j", values), None
        if not np.isfinite(totals).all():
            gaps = self._gaps(values)
            values[gaps] = 0
            counts, totals = counts - gaps.sum(0), values.sum(0)
        means = totals / np.maximum(counts, 1)
        values -= means
        if gaps is not None:
            values[gaps] = 0
        return np.stack([counts, means, np.einsum("ij,ij->j", values, values)])

    def _gaps(self, values: FloatArray) -> Any:
        if (infinite := np.isinf(values).any(axis=0)).any():
            name = self._names[self._numeric[infinite.argmax()]]
            raise DataError(f'Column "{name}" holds infinity. Replace it with a number or a gap.')
        return np.isnan(values)

    def _numbers(self, X: Any) -> Any:
        if not self._levels and _all_numbers(X):
            return X.to_numpy(float, na_value=np.nan) if isinstance(X, pd.DataFrame) else X
        values = np.empty((len(X), len(self._numeric)), order="F")
        for place, i in enumerate(self._numeric):
            column = _column(X, i)
            if column.dtype.kind in "mM":
                zero = pd.Timestamp(0, tz=column.dt.tz) if column.dtype.kind == "M" else pd.Timedelta(0)
                column = (column - zero).dt.total_seconds()
            try:
                values[:, place] = column.to_numpy(float, na_value=np.nan)
            except (TypeError, ValueError) as error:
                raise DataError(f'Column "{self._names[i]}" held numbers in training, but {error}.') from None
        return values


def _all_numbers(X: Any) -> bool:
    return all(dtype.kind in "biuf" for dtype in (X.dtypes if isinstance(X, pd.DataFrame) else [X.dtype]))


def _column(X: Any, i: int) -> pd.Series:
    return X.iloc[:, i] if isinstance(X, pd.DataFrame) else pd.Series(X[:, i])


def _is_text(column: pd.Series) -> bool:
    if column.dtype == object:
        numbers = "integer", "floating", "mixed-integer-float", "decimal", "boolean", "empty"
        return pd.api.types.infer_dtype(column) not in numbers
    return column.dtype.kind not in "biufmM"


def _coded(column: pd.Series) -> tuple[IntArray, list[str]]:
    """Each row's place in a list of keys. A gap's key is empty, and 2, 2.0 and "2" have the same one."""
    codes, values = pd.factorize(column.map(str, na_action="ignore") if _unhashable(column) else column)
    keys = [f"{value:.15g}" if isinstance(value, Real) else str(value).strip().casefold() for value in values.tolist()]
    return codes % (len(keys) + 1), [*keys, ""]


def _unhashable(column: pd.Series) -> bool:
    return column.dtype == object and not all(map(pd.api.types.is_hashable, column))


def _commonest(column: pd.Series) -> dict[str, int]:
    codes, keys = _coded(column)
    counts: dict[str, int] = {}
    for key, count in zip(keys, np.bincount(codes).tolist(), strict=False):
        counts[key] = counts.get(key, 0) + count
    kept = sorted(counts, key=lambda key: (-counts[key], key))[:MAX_CATEGORIES]
    return {key: place for place, key in enumerate(sorted(kept))}
