"""What each column usually holds: the stand-ins for a value whose effect is wanted. They keep no row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.calendar import period_name
from imbalance_explorer.data.encoding import numbers

_QUANTILES, _MOST_CATEGORIES = 48, 200
_FEWEST_ROWS = 5  # a rarer text might identify someone


@dataclass(frozen=True)
class Usual:
    """A column's `values` in order, with their `shares` of the rows. None is a gap, and dates are in seconds."""

    kind: str  # "number", "date" or "text"
    values: tuple[float | str | None, ...]
    shares: tuple[float, ...]

    @classmethod
    def of(cls, column: pd.Series) -> "Usual":
        kind = "date" if column.dtype.kind == "M" else "number" if column.dtype.kind in "biuf" else "text"
        known = (as_numbers(column) if kind != "text" else column).dropna()
        if kind == "text":
            counts = known.value_counts().iloc[:_MOST_CATEGORIES].loc[lambda counts: counts >= _FEWEST_ROWS]
        elif len(known):
            places = (np.arange(_QUANTILES) + 0.5) / _QUANTILES
            quantiles = pd.Series(np.quantile(known, places, method="inverted_cdf"))
            counts = quantiles.value_counts().sort_index() * len(known) / _QUANTILES
        else:
            counts = known
        values, shares = [*counts.index.tolist(), None], np.r_[counts, len(column) - len(known)] + 1e-9
        return cls(kind, tuple(values), tuple((shares / shares.sum()).tolist()))

    @property
    def typical(self) -> float | str | None:
        """The median, or the commonest text; or a gap, where most rows have one."""
        if self.shares[-1] > 0.5:
            return None
        return self.values[
            0 if self.kind == "text" else np.searchsorted(np.cumsum(self.shares), (1 - self.shares[-1]) / 2)
        ]

    def evenly(self, count: int) -> pd.Series:
        """This many values that are spread as the column is."""
        places = np.searchsorted(np.cumsum(self.shares), (np.arange(count) + 0.5) / count)
        return self.as_column([self.values[place] for place in places])

    def as_column(self, values: list[float | str | None]) -> pd.Series:
        if self.kind == "text":
            return pd.Series(values, dtype=TEXT)
        floats = np.array(values, float)
        return pd.Series((floats * 1e6).round().astype("datetime64[us]") if self.kind == "date" else floats)


def usual_values(X: pd.DataFrame) -> dict[str, Usual]:
    return {name: Usual.of(column) for name, column in X.items()}


def as_numbers(column: pd.Series) -> pd.Series:
    """Floats, with dates in seconds."""
    return pd.Series(numbers(column), column.index)


def value_text(value: object) -> str:
    if pd.isna(value):
        return "empty"
    if isinstance(value, pd.Timestamp):
        return period_name(value)
    if isinstance(value, float | int):
        return f"{value:,.0f}" if abs(value) >= 10_000 else f"{value:.5g}"
    return str(value)
