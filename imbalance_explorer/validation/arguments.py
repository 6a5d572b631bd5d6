"""The `groups` and `time` that an estimator's `fit` is given. It guesses neither."""

import pandas as pd
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import IntArray, Rows
from imbalance_explorer.data.checks.groups import group_numbers
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.errors import DataError


def given_groups(groups: ArrayLike | None, X: Rows) -> IntArray | None:
    return None if groups is None else group_numbers(_one_for_each_row(groups, X, "groups"))


def given_time(time: ArrayLike | None, X: Rows) -> tuple[pd.Series | None, str | None]:
    """The times as dates or numbers, and the column of `X` that holds the same, if one does."""
    if time is None:
        return None, None
    when = read_table(_one_for_each_row(time, X, "time").to_frame("time")).frame["time"]
    if when.dtype.kind not in "iufM":
        raise DataError("time must hold dates or numbers, one for each row.")
    columns = X.items() if isinstance(X, pd.DataFrame) else ()
    alike = (name for name, column in columns if (column.dtype.kind == "M") == (when.dtype.kind == "M"))
    return when, next((name for name in alike if _same(pd.DataFrame(X)[name], when)), None)


def _same(column: pd.Series, when: pd.Series) -> bool:
    column = column.reset_index(drop=True)
    return bool(((column == when) | (column.isna() & when.isna())).all())


def _one_for_each_row(values: ArrayLike, X: Rows, name: str) -> pd.Series:
    if len(series := pd.Series(values).reset_index(drop=True)) != len(X):
        raise DataError(f"{name} has {len(series):,} values for {len(X):,} rows; give one for each row.")
    return series
