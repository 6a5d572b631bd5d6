import pandas as pd
import pytest

from imbalance_explorer.data.calendar import Calendar, spells


def dated(start, end, step):
    when = pd.date_range(start, end, freq=step)
    return pd.DataFrame({"x": 1.0, "t": when, "born": when - pd.Timedelta(days=10)})


@pytest.mark.parametrize(
    "frame, parts",
    [
        (dated("2020-01", "2020-10", "7h"), ["hour", "weekday"]),
        (dated("2020-01", "2020-10", "D"), ["weekday"]),
        (dated("2020-01", "2023-01", "D"), ["weekday", "month"]),
        (dated("2020-01", "2023-01", "MS"), ["month"]),
    ],
)
def test_the_time_gives_way_to_what_will_come_again(frame, parts):
    features = Calendar(frame, "t").transform(frame)
    assert list(features) == ["x", "born", *(f"t ({part})" for part in parts)]
    assert set(features["born"]) == {10}


@pytest.mark.parametrize(
    "time, first, count",
    [
        (dated("2020-01-01", "2020-01-09", "h")["t"], "2020-01-01", 9),
        (dated("2020-01-06", "2020-03-01", "D")["t"], "Week of 2020-01-06", 8),
        (dated("2020-01-01", "2020-12-31", "D")["t"], "2020-01", 12),
        (pd.Series(range(1980, 2012)), "1980 to 1981", 16),
    ],
)
def test_spells_are_the_shortest_that_fit(time, first, count):
    found = spells(time)
    assert (found[0], len(found.categories), found.isna().sum()) == (first, count, 0)
