import numpy as np
import pandas as pd
import pytest

import imbalance_explorer as ie
from tests.data.checks.tables import days, ordinary

FRAME = ordinary(1000)
WHEN, BIRTH = days(1000), days(1000, "1945-01-01", 20_000)


def guess(**columns):
    return ie.load(FRAME.assign(**columns), target="target").time_column


@pytest.mark.parametrize("name", ["date", "order_date", "q7", "Datum"])
@pytest.mark.parametrize("birth", ["birth_date", "DOB", "Geburtsdatum", "q1"])
def test_the_rows_time_is_told_from_a_birth_date(name, birth):
    assert guess(**{birth: BIRTH, name: WHEN}) == name
    assert guess(**{birth: BIRTH}) is None


def test_of_several_dates_the_event_is_the_time():
    later, earlier = WHEN + pd.Timedelta(days=30), WHEN - pd.to_timedelta(np.arange(1000), "D")
    assert guess(signup_date=earlier, date=WHEN, due_date=later, closed=later) == "date"
    assert guess(p=earlier, q=WHEN, r=later.where(FRAME["a"] > 0)) == "q"


@pytest.mark.parametrize("numbers", [WHEN.strftime("%Y%m%d").astype(int), WHEN.as_unit("s").astype(int)])
def test_dates_written_as_numbers_are_a_time_only_under_a_name_that_says_so(numbers):
    assert (guess(order_date=numbers), guess(revenue=numbers)) == ("order_date", None)


def test_a_spreadsheets_day_numbers_split_as_its_dates_do():
    serial = (WHEN - pd.Timestamp("1899-12-30")).days
    assert guess(finish_time=serial) is None
    dated, numbered = (ie.train_pool(ie.load(FRAME.assign(date=d), "target"), "splines") for d in (WHEN, serial))
    assert "latest" in dated.select().test.how and numbered.select().test.how == dated.select().test.how
    pd.testing.assert_frame_equal(numbered.scores, dated.scores)


def test_a_year_is_a_time_when_named_and_text_never_is():
    frame = FRAME.assign(year=WHEN.year, kind=np.where(FRAME["a"] > 0, "p", "q"))
    assert ie.load(frame, "target").time is None
    assert ie.load(frame, "target", time="year").time.equals(frame["year"])
    with pytest.raises(ie.DataError, match="neither dates nor numbers"):
        ie.load(frame, "target", time="kind")


def test_declining_or_keeping_leaves_the_date_a_plain_feature():
    for choice in {"time": False}, {"keep": "date"}:
        data = ie.load(FRAME.assign(date=WHEN), "target", **choice)
        assert data.time is None and "date" in data.X


def test_a_time_without_late_positives_is_withdrawn():
    data = ie.load(FRAME.assign(date=WHEN, target=FRAME["target"] & (WHEN < "2022-09-01")), "target")
    assert data.time is None and "withdrawn" in data.remarks()[0]
