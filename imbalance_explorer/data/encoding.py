"""From a table with text, dates and gaps to standardised numbers, learned from training rows only."""

from collections.abc import Callable, Iterable

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray, Rows
from imbalance_explorer.data.calendar import Calendar
from imbalance_explorer.data.limits import MAX_CATEGORIES
from imbalance_explorer.errors import DataError

_CHUNK = 250_000  # cells at a time: small enough to stay in cache, and never a second copy of the table
_FARTHEST = 1e6  # standard deviations; a wilder value in a new row must not overflow a model

Spread = Callable[[Callable[[Rows], FloatArray], list[Rows]], Iterable[FloatArray]]


class Encoder:
    """Learns from `X`, an array of numbers or a frame that a `Schema` has typed, how to encode such rows.

    Numbers and dates are standardised. A gap becomes the column's mean, and a column that had gaps gains
    an indicator. Text becomes one indicator for each of its commonest values, and any other value sets none
    of them. `spread` may be a thread pool's `map`. `time` names the column
    that says when a row happened, which gives way to its `Calendar` features.
    """

    # All that it keeps, and so what a model file holds.
    calendar: Calendar | None
    names: tuple[str, ...]
    numeric: IntArray  # the places of the columns of numbers and dates
    mean: FloatArray
    scale: FloatArray
    gappy: IntArray  # places among `numeric`
    levels: dict[int, tuple[str, ...]]  # by the place of a text column

    def __init__(self, X: Rows, spread: Spread = map, time: str | None = None) -> None:
        self.calendar = None if time is None else Calendar(X, time)
        X = self.calendar.transform(X) if self.calendar else X
        self.names = tuple(map(str, getattr(X, "columns", range(X.shape[1]))))
        frame = X if isinstance(X, pd.DataFrame) and not _all_numbers(X) else pd.DataFrame()
        text = [i for i, (_, column) in enumerate(frame.items()) if is_text(column)]
        self.numeric = np.setdiff1d(np.arange(X.shape[1]), text) if text else np.arange(X.shape[1])
        self.levels = {i: _commonest(frame.iloc[:, i]) for i in text}

        step = max(_CHUNK // X.shape[1], 2048)
        chunks = [X[start : start + step] for start in range(0, len(X), step)] if len(X) > step else [X]
        counts, means, squares = np.stack(list(spread(self._moments, chunks)), axis=1)
        known = np.maximum(counts.sum(0), 1)
        self.mean = (counts * means).sum(0) / known
        deviation = np.sqrt((squares + counts * (means - self.mean) ** 2).sum(0) / known)
        varies = deviation > 1e-12 * np.abs(self.mean)  # beyond rounding
        self.scale = np.divide(1, deviation, out=np.zeros_like(deviation), where=varies)
        self.gappy = np.flatnonzero(counts.sum(0) < len(X))

    @property
    def width(self) -> int:
        return len(self.numeric) + len(self.gappy) + sum(map(len, self.levels.values()))

    def transform(self, X: Rows) -> FloatArray:
        """The rows as a float32 matrix of `width` columns."""
        X = self.calendar.transform(X) if self.calendar else X
        encoded = np.zeros((len(X), self.width), np.float32)
        step = max(2 * _CHUNK // X.shape[1], 16384)
        for start in range(0, len(X), step):
            self._fill(encoded[start : start + step], X[start : start + step] if len(X) > step else X)
        return encoded

    def _fill(self, encoded: FloatArray, X: Rows) -> None:
        values = self._numbers(X) - self.mean
        if not np.isfinite(values.sum()):
            gaps = self._gaps(values)
            values[gaps] = 0
            encoded[:, len(self.numeric) :][:, : len(self.gappy)] = gaps[:, self.gappy]
        values *= self.scale
        np.clip(values, -_FARTHEST, _FARTHEST, out=encoded[:, : len(self.numeric)], casting="unsafe")
        start = len(self.numeric) + len(self.gappy)
        for i, levels in self.levels.items():
            codes, keys = coded(pd.DataFrame(X, copy=False).iloc[:, i])
            known = {level: place for place, level in enumerate(levels)}
            places = np.array([known.get(key, -1) for key in keys])[codes]
            encoded[:, start : start + len(levels)] = places[:, None] == np.arange(len(levels))
            start += len(levels)

    def _moments(self, X: Rows) -> FloatArray:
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

    def _gaps(self, values: FloatArray) -> BoolArray:
        if (infinite := np.isinf(values).any(axis=0)).any():
            name = self.names[self.numeric[infinite.argmax()]]
            raise DataError(f'Column "{name}" holds infinity. Replace it with a number or a gap.')
        return np.isnan(values)

    def _numbers(self, X: Rows) -> FloatArray:
        if not isinstance(X, pd.DataFrame):
            return X
        if _all_numbers(X) and not self.levels:
            return X.to_numpy(float)
        values = np.empty((len(X), len(self.numeric)), order="F")
        for place, i in enumerate(self.numeric):
            values[:, place] = numbers(X.iloc[:, i])
        return values


def is_text(column: pd.Series) -> bool:
    return column.dtype.kind not in "biufM"


def numbers(column: pd.Series) -> FloatArray:
    """A typed column of numbers or dates as floats, with NaN for gaps. A date is its seconds since 1970."""
    if column.dtype.kind == "M":
        column = (column - pd.Timestamp(0).as_unit("s")).dt.total_seconds()
    return column.to_numpy(float)


def coded(column: pd.Series) -> tuple[IntArray, list[str]]:
    """Each row's place in a list of the column's texts, which ends with "" for a gap."""
    codes, values = pd.factorize(column)
    return codes % (len(values) + 1), [*values.tolist(), ""]


def _all_numbers(X: pd.DataFrame) -> bool:
    return all(dtype.kind in "biuf" for dtype in X.dtypes)


def _commonest(column: pd.Series) -> tuple[str, ...]:
    codes, keys = coded(column)
    counts = dict(zip(keys, np.bincount(codes).tolist(), strict=False))
    kept = sorted(counts, key=lambda key: (-counts[key], key.casefold(), key))[:MAX_CATEGORIES]
    return tuple(sorted(kept, key=lambda key: (key.casefold(), key)))
