"""When a row happened: its period, and the features that a model may draw from it."""

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import TEXT, IntArray

_DAY = pd.Timedelta(days=1)
_YEARS_FOR_SEASONS = 2  # with fewer, a month is only one stretch of the past, which will not come again
_FEWEST_PERIODS = 20
_SPELLS = {"h": "%Y-%m-%d %H:00", "D": "%Y-%m-%d", "W": "Week of %Y-%m-%d", "M": "%Y-%m", "Q": "%Y Q%q", "Y": "%Y"}
_EPOCH_RANGE = 3e8, 4e9  # seconds: 1979 to 2096
SERIAL = "D"  # days since 1899, as a spreadsheet writes a date that has lost its format
_SERIAL_OF_1970 = 25_569
_SERIAL_RANGE = 32_874, 54_789  # 1990 to 2050
_PER_SECOND = {"s": 1, "ms": 1000}
DATE_CODES = "%Y%m%d", SERIAL, *_PER_SECOND
_WEEKDAYS = dict(enumerate(("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")))


def date_code(column: pd.Series) -> str | None:
    """How a column of numbers spells dates, if it does: "%Y%m%d", `SERIAL`, or the unit of a Unix time."""
    if column.dtype.kind not in "iuf" or not column.count():
        return None
    low, high = column.min(), column.max()
    if low >= 19000101 and high <= 21001231:
        return "%Y%m%d" if as_dates(column, "%Y%m%d").count() == column.count() else None
    if _SERIAL_RANGE[0] <= low and high <= _SERIAL_RANGE[1]:
        return SERIAL
    return next((u for u, n in _PER_SECOND.items() if _EPOCH_RANGE[0] * n <= low and high <= _EPOCH_RANGE[1] * n), None)


def as_dates(column: pd.Series, code: str | None) -> pd.Series:
    """The dates that numbers in this `date_code` stand for. Without a code, the column as it is."""
    if code is None:
        return column
    if code == SERIAL:
        return pd.to_datetime(((column - _SERIAL_OF_1970) * 86_400).round().clip(-9e9, 9e9), unit="s")
    if code != "%Y%m%d":
        return pd.to_datetime(column, unit=code, errors="coerce")
    parts = {"year": column // 10_000, "month": column // 100 % 100, "day": column % 100}
    return pd.to_datetime(pd.DataFrame(parts), errors="coerce")


class Calendar:
    """Learns from training rows what to put in place of their column `time`.

    Later rows always lie beyond the times seen in training, so the time itself is no feature.
    """

    def __init__(self, X: pd.DataFrame, time: str) -> None:
        self.time, self.code = time, date_code(X[time])
        when = as_dates(X[time], self.code).dropna()
        self.parts: list[str] = []
        self.dates: list[str] = []
        if when.dtype.kind == "M" and len(when):
            has_seasons = when.max() - when.min() >= 0.95 * _YEARS_FOR_SEASONS * 365 * _DAY
            is_daily = (when.dt.day != 1).any() and not when.dt.is_month_end.all()  # not months or years
            useful = {"hour": when.dt.hour.nunique() > 1, "weekday": is_daily, "month": has_seasons}
            self.parts = [part for part, wanted in useful.items() if wanted]
            self.dates = [name for name in X if name != time and X[name].dtype.kind == "M"]

    def transform(self, X: pd.DataFrame) -> pd.DataFrame:
        """The rows with other dates as days since them, and the time's parts in place of the time."""
        when, features = as_dates(X[self.time], self.code), X.drop(columns=self.time)
        for name in self.dates:
            features[name] = (when - X[name]) / _DAY
        for part in self.parts:
            values = when.dt.day_of_week.map(_WEEKDAYS).astype(TEXT) if part == "weekday" else getattr(when.dt, part)
            features[f"{self.time} ({part})"] = values
        return features


def periods_of(time: pd.Series) -> tuple[IntArray, pd.Index]:
    """Each row's period, counted from the earliest or -1 for a gap, and where each period starts.

    A period is a day, or an hour or less where the rows span few days. Other numbers are their own periods.
    """
    when = as_dates(time, date_code(time))
    if when.dtype.kind == "M":
        span = when.max() - when.min()
        unit = next((u for u in ("D", "h", "min") if span >= _FEWEST_PERIODS * pd.Timedelta(1, u)), None)
        when = when.dt.floor(unit) if unit else when
    return pd.factorize(when, sort=True)


def period_name(start: pd.Timestamp | float) -> str:
    """Such as "3 October 2013"."""
    if not isinstance(start, pd.Timestamp):
        return f"{start:.10g}"
    return f"{start.day} {start.month_name()} {start.year}" + ("" if start == start.normalize() else f" {start:%H:%M}")


def spells(time: pd.Series, most: int = 16) -> pd.Categorical:
    """Each row's hour, day, week, month, quarter or year: the shortest of which there are at most `most`."""
    when = as_dates(time, date_code(time))
    if when.dtype.kind == "M":
        fitting = (unit for unit in _SPELLS if when.dt.to_period(unit).nunique() <= most)
        unit = next((unit for unit in fitting if unit != "h" or when.dt.hour.nunique() > 1), "Y")
        codes, periods = pd.factorize(when.dt.to_period(unit), sort=True)
        names = (periods.start_time if unit == "W" else periods).strftime(_SPELLS[unit])
        return pd.Categorical.from_codes(codes, names)
    codes, values = pd.factorize(when, sort=True)
    runs = np.array_split(np.arange(len(values)), min(most, max(len(values), 1)))
    names = [" to ".join(dict.fromkeys(map(period_name, values[run[[0, -1]]]))) for run in runs if len(run)]
    return pd.Categorical.from_codes(np.r_[np.repeat(range(len(runs)), list(map(len, runs))), -1][codes], names)
