"""Cells as text: how any value is written, what counts as a gap, and when two spellings are one label."""

import re
import unicodedata
from datetime import datetime, time
from decimal import Decimal

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import TEXT

# "None" is absent on purpose: it is a common category.
GAPS = [
    *("", "?", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NaT", "NULL", "null", "<NA>", "<null>", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#Н/Д"),
]
# In lower case. These are gaps among numbers and dates, and may be categories anywhere else.
GAP_WORDS = [
    *("na", "n/a", "n.a.", "n.a", "nan", "null", "nil", "none", "missing", "unknown", "not available", "blank"),
    *("nd", "n/d", "n.d.", "k.a.", "н/д", "-", "--", "---", "–", "—", ".", "..", "...", "*", "??"),
]


def cell_text(value: object) -> str:
    """Write a value as a spreadsheet shows it: 1.0 as "1", midnight as just its day, a gap as nothing."""
    if isinstance(value, str):
        return value
    if pd.isna(value) is True:
        return ""
    if isinstance(value, float | np.floating):
        return str(value).removesuffix(".0")
    if isinstance(value, datetime) and value.time() == time():
        return value.date().isoformat()
    if isinstance(value, bytes):
        return value.decode(errors="replace")
    return str(value)


def as_text(column: pd.Series) -> pd.Series:
    """Turn any column into text without surrounding spaces, with NaN for gaps."""
    return without_gaps(stripped(column))


def stripped(column: pd.Series) -> pd.Series:
    """Turn any column into text without surrounding spaces."""
    if column.dtype == object:  # its values may be unhashable, and True equals 1
        column = pd.Series([cell_text(value) for value in column.tolist()], index=column.index, dtype=TEXT)
    elif not isinstance(column.dtype, pd.StringDtype):
        codes, distinct = column.factorize()
        words = pd.array([cell_text(value) for value in distinct.tolist()], dtype=TEXT)
        column = pd.Series(words.take(codes, allow_fill=True), index=column.index)
    return column.astype(TEXT).str.strip()


def without_gaps(text: pd.Series, spare: str | None = None) -> pd.Series:
    """Put NaN for each spelling of a gap, but for the one to `spare`."""
    gaps = text.isin([gap for gap in GAPS if gap != spare])
    return text.mask(gaps) if gaps.any() else text


def is_like(text: pd.Series, pattern: str) -> pd.Series:
    """Mark the cells that the pattern matches whole. A gap matches nothing."""
    return text.str.fullmatch(f"(?:{pattern})", na=False)  # pandas 2 would anchor only the outer alternatives


def folded(text: str) -> str:
    """Remove what the eye skips: case, the kind and number of spaces, and how accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def label_key(value: object) -> str | Decimal:
    """Reduce a label to what matters, so that "Yes" meets "yes " and 1 meets "1.0"."""
    text = folded(cell_text(value))
    return Decimal(text) if re.fullmatch(r"[+-]?\d+(\.\d*)?", text) else text
