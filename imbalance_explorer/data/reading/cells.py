"""Cells as text: how any value is written, what counts as a gap, and when two spellings are one label."""

import re
import unicodedata
from datetime import datetime, time
from decimal import Decimal

import numpy as np
import pandas as pd

# "None" is absent on purpose: it is a common category.
GAPS = [
    *("", "?", "NA", "N/A", "n/a", "N/a", "NaN", "nan", "NAN", "NaT", "NULL", "null", "<NA>", "<null>", "\\N"),
    *("#N/A", "#DIV/0!", "#VALUE!", "#REF!", "#NUM!", "#NAME?", "#NULL!", "#Н/Д"),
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
    if not isinstance(column.dtype, pd.StringDtype):
        column = pd.Series([cell_text(value) for value in column.tolist()], index=column.index, dtype="str")
    text = column.astype("str").str.strip()
    gaps = text.isin(GAPS)
    return text.mask(gaps) if gaps.any() else text


def folded(text: str) -> str:
    """Remove what the eye skips: case, the kind and number of spaces, and how accents are encoded."""
    return " ".join(unicodedata.normalize("NFKC", text).split()).casefold()


def label_key(value: object) -> str | Decimal:
    """Reduce a label to what matters, so that "Yes" meets "yes " and 1 meets "1.0"."""
    text = folded(cell_text(value))
    return Decimal(text) if re.fullmatch(r"[+-]?\d+(\.\d*)?", text) else text
