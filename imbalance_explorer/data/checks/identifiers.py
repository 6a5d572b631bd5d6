"""Spot the columns that are left out by default: row identifiers and constants."""

import re

import numpy as np
import pandas as pd
from pandas.api import types

from imbalance_explorer.data.checks.names import identifier_hint

_IDENTIFIER_NAME = re.compile(
    r"(?i:(.*[\W_])?(id|uuid|guid)|id[\W_].*|index|row[\W_]?(num|number|no|names?)?|№|#|no\.?"
    r"|unnamed: \d+|__index_level_\d+__)|.*[a-z](ID|Id)"
)
_FEWEST_ROWS = 10  # below this, distinct or rising values are no evidence


def screen(name: str, column: pd.Series, has_header: bool) -> tuple[str, str] | None:
    """Return the kind of finding and the reason, if the column should be left out."""
    if all(part.nunique(dropna=False) == 1 for part in (column.iloc[:100], column)):
        return "constant", "is empty" if column.isna().all() else "has the same value in every row"
    is_text = types.is_string_dtype(column)
    named = _IDENTIFIER_NAME.fullmatch(name) or identifier_hint(name) == 2 or (has_header and name == "column_0")
    head = column.iloc[:1000].dropna()
    if not (is_text or (types.is_numeric_dtype(column) and (head % 1 == 0).all())):
        return None
    values = column.dropna()
    if named and values.nunique() > max(2, len(column) / 2):
        return "identifier", "identifies the rows"
    if len(values) < max(_FEWEST_ROWS, len(column) / 2):
        return None
    if is_text:
        unique = all(part.nunique() >= 0.95 * len(part) for part in (head, values))
        return ("identifier", "has a different text in nearly every row") if unique else None
    return ("identifier", "numbers the rows") if _numbers_rows(values.to_numpy(dtype=float)) else None


def _numbers_rows(values: np.ndarray) -> bool:
    """Recognise a count that skips, runs backwards, restarts with each class, or has been shuffled."""
    steps = np.diff(values)
    if (steps > 0).all() or (steps < 0).all():
        return True
    if (step := np.median(steps)) and (steps == step).mean() > 0.95:
        return len(np.unique(values)) > len(values) / 4  # an hour of the day also counts up
    return bool(np.ptp(values) < 1.1 * len(values)) and len(np.unique(values)) == len(values)
