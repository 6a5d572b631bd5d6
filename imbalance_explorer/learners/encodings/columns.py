"""A table as one compact matrix, with a column for each of its own."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import FloatArray, IntArray, Rows
from imbalance_explorer.data.calendar import Calendar
from imbalance_explorer.data.encoding import coded, is_text, numbers
from imbalance_explorer.errors import DataError, quoted
from imbalance_explorer.learners.checks import require, require_all, require_array
from imbalance_explorer.learners.kinds import Kind

FEWEST_ROWS = 2  # a value of one row teaches nothing about others, and may identify it
_FARTHEST = 1e30


@dataclass(frozen=True, eq=False)
class Columns:
    """Numbers and dates stay numbers, with NaN for a gap. Text becomes its place in `levels`, from 1, or else 0.

    Numbers are measured from their `origins`, so that large ones that lie close stay apart as 32-bit floats.
    """

    calendar: Calendar | None
    levels: tuple[tuple[str, ...] | None, ...]
    origins: FloatArray

    @classmethod
    def of(cls, X: Rows, time: str | None = None) -> "Columns":
        calendar = None if time is None else Calendar(X, time)
        columns = _columns(X, calendar)
        levels = tuple(_levels(column) if is_text(column) else None for column in columns)
        return cls(calendar, levels, np.array([0.0 if is_text(column) else _origin(column) for column in columns]))

    @property
    def kinds(self) -> IntArray:
        return np.array([(Kind.NUMBER if levels is None else Kind.TEXT).value for levels in self.levels])

    def transform(self, X: Rows) -> FloatArray:
        matrix = np.empty((len(X), len(self.levels)), np.float32, order="F")
        for place, (column, levels) in enumerate(zip(_columns(X, self.calendar), self.levels, strict=True)):
            if levels is None:
                matrix[:, place] = (_finite(column) - self.origins[place]).clip(-_FARTHEST, _FARTHEST)
            else:
                codes, texts = coded(column)
                known = {text: number for number, text in enumerate(levels, 1)}
                matrix[:, place] = np.array([known.get(text, 0) for text in texts], np.float32)[codes]
        return matrix

    def check(self, width: int) -> int:
        """`width` counts the table's columns once the calendar has replaced its time."""
        require(isinstance(self.levels, tuple) and len(self.levels) == width, "the list of columns")
        require(self.calendar is None or isinstance(self.calendar, Calendar), "the calendar")
        for levels in self.levels:
            require_all(() if levels is None else levels, str, "a column's values")
        require_array(self.origins, np.float64, (width,), "the columns' origins")
        return width


def _columns(X: Rows, calendar: Calendar | None) -> list[pd.Series]:
    frame = pd.DataFrame(X, copy=False)
    return [column for _, column in (calendar.transform(frame) if calendar else frame).items()]


def _levels(column: pd.Series) -> tuple[str, ...]:
    codes, texts = coded(column)
    counts = dict(zip(texts, np.bincount(codes).tolist(), strict=False))
    return tuple(sorted((text for text in counts if counts[text] >= FEWEST_ROWS), key=lambda t: (-counts[t], t)))


def _origin(column: pd.Series) -> float:
    """The point of the column's range that is nearest to 0."""
    values = _finite(column)
    return float(np.nan_to_num(np.clip(0, np.fmin.reduce(values), np.fmax.reduce(values))))


def _finite(column: pd.Series) -> FloatArray:
    values = numbers(column)
    if np.isinf(values).any():
        raise DataError(f"Column {quoted(column.name)} holds infinity. Replace it with a number or a gap.")
    return values
