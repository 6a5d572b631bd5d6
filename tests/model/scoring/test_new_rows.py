"""Rows to score are read as the training file was."""

import pandas as pd
import pytest

from imbalance_explorer.data.loading import load
from imbalance_explorer.errors import DataError
from imbalance_explorer.model.scoring.new_rows import NewRows

DATA = load(
    b"id;price;doors;day;class\n1;1.200,5;2;31/01/2024;no\n2;3,5;5more;01/02/2024;yes\n3;7;5more;05/02/2024;no\n"
)


def new_rows(source, data):
    ((grid, table),) = NewRows(source, data.schema).read()
    return grid.cells, table.frame


def test_one_row_follows_the_training_file_and_is_kept_as_written():
    written, X = new_rows(b"DAY;doors;id;price\n02/03/2024;2.0;007;1.500\n", DATA)
    assert written.to_numpy().tolist() == [["02/03/2024", "2.0", "007", "1.500"]]
    assert X.iloc[0].tolist() == [1500, "2", pd.Timestamp(2024, 3, 2)]
    pd.testing.assert_series_equal(X.dtypes, DATA.X.dtypes)


def test_the_new_files_own_evidence_comes_first():
    _, X = new_rows(b"price,doors,day\n1.500,2,02/03/2024\n0.25,4,12/31/2024\n", DATA)
    assert X["price"].tolist() == [1.5, 0.25]
    assert X["day"].dt.month.tolist() == [2, 12]


def test_a_frame_keeps_its_empty_rows():
    frame = pd.DataFrame({"price": [1.5, None], "doors": [2, None], "day": None}, index=["a", "b"])
    written, X = new_rows(frame, DATA)
    pd.testing.assert_frame_equal(written.set_axis(frame.index), frame)
    pd.testing.assert_series_equal(X.dtypes, DATA.X.dtypes)
    assert X.loc[0, "doors"] == "2" and X.loc[1].isna().all()


@pytest.mark.parametrize("name", ["german_credit", "breast_cancer_prognosis", "car"])
def test_each_training_row_alone_gives_its_own_features(name):
    data = load(name)
    for i in (0, 6, 100):
        row = data.X.iloc[[i]].reset_index(drop=True)
        pd.testing.assert_frame_equal(new_rows(row.to_csv(index=False).encode(), data)[1], row)


def test_without_a_header_positions_allow_for_the_absent_target():
    data = load(b"a,0.5,7\nb,1.5,9\nb,2.5,4\n", target=0)
    assert new_rows(b"3.5,8\n", data)[1].to_dict("list") == {"column_1": [3.5], "column_2": [8]}


def test_a_stray_word_is_named():
    rows = NewRows(b"price,doors,day\n1.5,2,\nfree,2,\n", DATA.schema)
    assert next(rows.read())[1].frame["price"].isna().tolist() == [False, True]
    assert 'line 3 ("free")' in rows.findings[0].message


@pytest.mark.parametrize(
    ("content", "cause"),
    [
        (b"price,day\n1,2024-01-01\n", 'lack these columns of the training data: "doors"'),
        (b"price,doors,day\n1,2,2024-01-01\n1,2\n3,4,2024-01-01\n", "Line 3 has 2 fields"),
        (b"price,doors,day\n1,2\n1,2,2024-01-01\n3,4,2024-01-01\n", "Line 2 has 2 fields"),
        (b"price,doors,day\nlow,2,2024-01-01\n", '"price" held numbers'),
    ],
)
def test_rows_that_cannot_be_scored_are_refused(content, cause):
    with pytest.raises(DataError, match=cause):
        new_rows(content, DATA)


def test_new_rows_are_taken_to_be_in_the_training_files_code_page():
    data = load("town,class\nŁódź,a\nKraków,b\nŁódź,b\n".encode("cp1250"), target="class", encoding="cp1250")
    assert new_rows("note,town\nthe usual english words,Łódź\n".encode("cp1250"), data)[1].iloc[0, 0] == "Łódź"
