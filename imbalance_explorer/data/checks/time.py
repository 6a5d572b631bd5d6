"""Guess the column that says when a row happened."""

from collections.abc import Iterable

import pandas as pd

from imbalance_explorer.data.calendar import SERIAL, as_dates, date_code
from imbalance_explorer.data.checks.names import mentions

_BIRTH = r".*birth.*|dob|born|bday|geb(urt.*)?|naissance|nacimiento|nascita|nascimento|urodzenia|.*рожд.*|.*生.*"
# Dates that look ahead of the row, or that the outcome itself sets.
_LATER = (
    "expir.*|due|maturity|end(ed)?|until|clos(e|ed|ing)|cancel.*|churn.*|terminat.*|exit|left|death|died|resolved"
    "|last|next|updated?|modified"
)
_BACKGROUND = "sign(ed)?(up)?|regist.*|join.*|since|hired?|open(ed)?|first|start(ed)?|discharged?|ship.*|deliver.*"
_EVENT = (
    "order(ed)?|transaction|trans|txn|visit|event|created|scheduled|appl(ied|ication)|issued?|admi(t|ssion|tted)"
    "|purchase|claim|booking|snapshot|observ.*|recorded|invoice|timestamp"
)
_DATE = "date|timestamp|datetime|datum|fecha|дата"
_CLOCK = f"{_DATE}|time|ts|dt|day|month|when|at"
_LIFETIME = pd.Timedelta(days=25 * 365)
_FEWEST_TIMES = 6  # a test part, and folds with a stretch before them


def guess_time(frame: pd.DataFrame, candidates: Iterable[str]) -> str | None:
    """Of the dates that nearly every row has, the likeliest by name, by the rows' order, and then the latest."""
    found = {}
    for name in candidates:
        column = frame[name]
        if column.dtype.kind in "iuf" and mentions(name, f"{_DATE}|time"):
            code = date_code(column)
            column = as_dates(column, code if code != SERIAL or mentions(name, _DATE) else None)  # or a race's time
        if column.dtype.kind != "M" or mentions(name, f"{_BIRTH}|{_LATER}") or column.count() < 0.9 * len(column):
            continue
        when = column.dropna().iloc[:: max(len(column) // 5000, 1)]
        in_order = when.is_monotonic_increasing or when.is_monotonic_decreasing
        of_day = bool((when != when.dt.normalize()).any())
        named = mentions(name, f"{_EVENT}|{_CLOCK}")
        like_births = when.max() - when.min() > _LIFETIME and not (in_order or of_day or named)
        if when.nunique() >= _FEWEST_TIMES and not like_births:
            hint = 2 * mentions(name, _EVENT) - mentions(name, _BACKGROUND)
            found[name] = hint, in_order, when.median()
    return max(found, key=lambda name: found[name], default=None)
