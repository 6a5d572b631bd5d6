"""Times of day and durations, as hours: 02:31:07, 2:31 AM, 11 pm or 1 day, 2:31:07."""

import pandas as pd

_MERIDIEM = r"[AaPp]\.?[Mm]\.?"
_PARTS = (
    r"^(?:(?P<days>-?\d+) days?,? \+?)?(?P<hours>\d{1,4})"
    r"(?::(?P<minutes>[0-5]\d)(?::(?P<seconds>[0-5]\d(?:\.\d+)?))?)?"
    rf"[ \u202f]?(?P<meridiem>{_MERIDIEM})?$"
)
_LOOKS_LIKE_TIME = rf"[-+\d days,]*\d:\d\d.*|\d\d?.?{_MERIDIEM}"


def hours(text: pd.Series) -> pd.Series:
    """Read the cells as hours, with NaN where they are no time."""
    parts = text[text.str.fullmatch(_LOOKS_LIKE_TIME)].str.extract(_PARTS)
    days, hour, minutes, seconds = (parts[name].astype(float) for name in ("days", "hours", "minutes", "seconds"))
    on_dial = hour.where(hour <= 12) % 12 + 12 * parts["meridiem"].str.match("[Pp]")
    hour = hour.where(parts["meridiem"].isna(), on_dial) + 24 * days.fillna(0)
    return ((hour * 3600 + minutes.fillna(0) * 60 + seconds.fillna(0)) / 3600).reindex(text.index)
