"""What a row's time may tell a model: its place in the day, week and year, and how far off other dates are."""

import pandas as pd

_DAY = pd.Timedelta(days=1)
_YEARS_FOR_SEASONS = 2  # with fewer, a month is only one stretch of the past, which will not come again
_EPOCH_RANGE = 3e8, 4e9  # seconds: 1979 to 2096
_WEEKDAYS = dict(enumerate(("Monday", "Tuesday", "Wednesday", "Thursday", "Friday", "Saturday", "Sunday")))


def date_code(column: pd.Series) -> str | None:
    """How a column of numbers spells dates, if it does: "%Y%m%d", or the unit of a Unix time."""
    if column.dtype.kind not in "iuf" or not column.count():
        return None
    low, high = column.min(), column.max()
    if low >= 19000101 and high <= 21001231:
        return "%Y%m%d" if as_dates(column, "%Y%m%d").count() == column.count() else None
    scales = {"s": 1, "ms": 1000}
    return next((u for u, n in scales.items() if _EPOCH_RANGE[0] * n <= low and high <= _EPOCH_RANGE[1] * n), None)


def as_dates(column: pd.Series, code: str | None) -> pd.Series:
    """The dates that numbers in this `date_code` stand for. Without a code, the column as it is."""
    if code is None:
        return column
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
            values = when.dt.weekday.map(_WEEKDAYS).astype("str") if part == "weekday" else getattr(when.dt, part)
            features[f"{self.time} ({part})"] = values
        return features
