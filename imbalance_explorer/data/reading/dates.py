"""Dates as people write them: 2024-01-31, 31.01.2024, 1/31/24 or 31 Jan 2024, perhaps with a time.

Also months, and times of day or durations: Dec-2011, 02:31:07, 2:31 AM or 1 day, 2:31:07.
"""

import pandas as pd

from imbalance_explorer.data.reading.cells import is_like

MONTH_FIRST, DAY_FIRST = "month_first", "day_first"

_TIME = r"(?:(?:T|,? +)\d\d?:\d\d(?::\d\d(?:\.\d+)?)? ?(?:[AaPp][Mm])? ?(?:Z|UTC|[+-]\d\d(?::?\d\d)?)?)?"
_MONTH = r"(?i:jan|feb|mar|apr|may|jun|jul|aug|sep|oct|nov|dec)[a-z]{0,6}\.?"
_DAYS = (
    r"\d{4}[-/.]\d\d?[-/.]\d\d?",
    r"\d\d?[-/.]\d\d?[-/.]\d{4}",
    r"\d\d?[-/]\d\d?[-/]\d\d|\d\d\.\d\d\.\d\d",  # 1.2.10 is a version
    rf"\d\d?[- ]{_MONTH}[- ](?:\d\d)?\d\d|{_MONTH} \d\d?,? \d{{4}}",
)
LOOKS_LIKE_DATE = f"(?:{'|'.join(_DAYS)}){_TIME}"
_YEAR, _MONTH_NUMBER = r"((?:19|20)\d\d)", "(0?[1-9]|1[0-2])"
_PERIODS = {
    rf"{_YEAR}[-/M](0[1-9]|1[0-2])": r"\1-\2-01",
    rf"{_MONTH_NUMBER}[-/]{_YEAR}": r"\2-\1-01",
    rf"({_MONTH})(?:[-/]|,? )?{_YEAR}": r"1 \1 \2",
    rf"{_YEAR}[-/ ]({_MONTH})": r"1 \2 \1",
    rf"({_MONTH})-([0-5]\d|6[0-8])": r"1 \1 20\2",
    rf"({_MONTH})-(69|[7-9]\d)": r"1 \1 19\2",
    **{rf"{_YEAR}[- ]?Q{quarter}": rf"\1-{3 * quarter - 2}-01" for quarter in range(1, 5)},
    **{rf"Q{quarter}[-/ ]{_YEAR}": rf"\1-{3 * quarter - 2}-01" for quarter in range(1, 5)},
}
_YEAR_LAST = r"^(\d\d?)[-/.](\d\d?)[-/.](\d{4})"
_MERIDIEM = r"[AaPp]\.?[Mm]\.?"
_TIME_PARTS = (
    r"^(?:(?P<days>-?\d+) days?,? \+?)?(?P<hours>\d{1,4})"
    r"(?::(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?)?"
    rf"[ \u202f]?(?P<meridiem>{_MERIDIEM})?$"
)
_LOOKS_LIKE_TIME = rf"[-+\d days,]*\d:\d\d.*|\d\d?.?{_MERIDIEM}"


def readings(text: pd.Series) -> dict[str, pd.Series]:
    """Read the cells in each order, with NaT where they do not fit it. Times with a zone become UTC."""
    is_day = is_like(text, LOOKS_LIKE_DATE)
    text = text if is_day.all() else text.where(is_day, _first_days(text[~is_day]))
    for years, century in (("[0-5]\\d|6[0-8]", "20"), ("\\d\\d", "19")):  # as strptime does
        text = text.str.replace(rf"^(\d\d?)[-/.](\d\d?)[-/.]({years})\b", rf"\1/\2/{century}\3", regex=True)
    year_last = text.str.match(_YEAR_LAST, na=False)
    if not year_last.any():
        return dict.fromkeys((MONTH_FIRST, DAY_FIRST), _parse(text))
    found = {}
    for order, month, day in ((MONTH_FIRST, r"\1", r"\2"), (DAY_FIRST, r"\2", r"\1")):
        # pandas would quietly swap a month of 13 with the day.
        year_first = text.str.replace(_YEAR_LAST, rf"\3-{month}-{day}", regex=True)
        found[order] = _parse(year_first.where(~year_last | year_first.str.match(r"\d{4}-(?:0?\d|1[0-2])-", na=False)))
    return found


def hours(text: pd.Series) -> pd.Series:
    """Read the cells as hours, with NaN where they are no time."""
    parts = text[is_like(text, _LOOKS_LIKE_TIME)].str.extract(_TIME_PARTS)
    days, hour, minutes, seconds = (parts[name].astype(float) for name in ("days", "hours", "minutes", "seconds"))
    on_dial = hour.where(hour <= 12) % 12 + 12 * parts["meridiem"].str.match("[Pp]", na=False)
    hour = hour.where(parts["meridiem"].isna(), on_dial) + 24 * days.fillna(0)
    return ((hour * 3600 + minutes.fillna(0) * 60 + seconds.fillna(0)) / 3600).reindex(text.index)


def _first_days(text: pd.Series) -> pd.Series:
    """Spell months and quarters as their first days, and anything else as NaN."""
    text = text[is_like(text, "|".join(_PERIODS))]
    seasons = text.str.extract(r"^\d\d(\d\d)[-/](\d\d)$").astype(float)
    if len(text) > 1 and ((seasons[0] + 1) % 100 == seasons[1]).all():  # 2010-11, 2011-12 and 2012-13
        return text.iloc[:0]
    for pattern, first_day in _PERIODS.items():
        text = text.str.replace(f"^{pattern}$", first_day, regex=True)
    return text


def without_zone(dates: pd.Series) -> pd.Series:
    if dates.dtype == "datetime64[us]":
        return dates
    return pd.to_datetime(dates, utc=True).dt.tz_localize(None).dt.as_unit("us")


def _parse(text: pd.Series) -> pd.Series:
    return without_zone(pd.to_datetime(text, format="mixed", errors="coerce", utc=True))
