"""Choosing the target, the positive class and the columns, and what the user is told."""

import pickle
import subprocess
import sys

import numpy as np
import pandas as pd
import pytest

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.loading import load
from imbalance_explorer.errors import ChoiceNeeded, DataError

ROWS = 400
Y = np.arange(ROWS) < 80
NOISE = np.random.default_rng(0).normal(size=ROWS)


def table(**columns):
    return pd.DataFrame({"x": NOISE, **columns, "class": np.where(Y, "yes", "no")})


def kinds(data):
    return {(finding.kind, finding.column) for finding in data.findings}


def test_clean_data_has_a_shown_guess_and_no_findings():
    data = load(table())
    assert (data.target, data.target_guessed, data.positive, data.negative_name) == ("class", True, ("yes",), "no")
    assert data.labels == {"no": 320, "yes": 80}
    assert "(guessed)" in repr(data)
    assert not data.findings
    assert not load(table(), target="class").target_guessed


@pytest.mark.parametrize("other", ["paid", "y"])
def test_two_plausible_targets_are_a_question(other):
    frame = pd.DataFrame({"class": np.arange(ROWS) % 3, "late": Y, other: NOISE, "online": NOISE > 0})
    with pytest.raises(ChoiceNeeded) as raised:
        load(frame)
    error = pickle.loads(pickle.dumps(raised.value))
    assert (error.setting, error.candidates) == ("target", ["late", "online", "class"])


def test_several_classes_are_a_question_and_several_can_be_positive():
    frame = table().assign(**{"class": ["a"] * 300 + ["b"] * 60 + ["c"] * 40})
    with pytest.raises(ChoiceNeeded, match=r'"a" \(300\), "b" \(60\), "c" \(40\)') as raised:
        load(frame)
    assert raised.value.setting == "positive"
    data = load(frame, positive=["B ", "c"])
    assert (data.y.sum(), data.positive_name, data.negative_name) == (100, "b or c", "a")


@pytest.mark.parametrize("positive", [0, "0", 0.0, " 0.0", np.int64(0)])
def test_a_number_matches_its_label_however_written(positive):
    data = load(table().assign(**{"class": Y * 1.0}), positive=positive)
    assert data.positive == ("0",)
    np.testing.assert_array_equal(data.y, ~Y)


def test_labels_merge_across_case_and_unlabelled_rows_are_counted():
    data = load(pd.DataFrame({"x": NOISE[:8], "class": ["Y", "y ", "N", "n", "N", None, " N", "?"]}))
    assert data.y.tolist() == [True, True, False, False, False, False]
    assert data.X["x"].tolist() == NOISE[[0, 1, 2, 3, 4, 6]].tolist()
    assert 'Left out 2 rows with no label in column "class", starting on row 6.' in map(str, data.findings)


@pytest.mark.parametrize(
    ("frame", "choices", "cause"),
    [
        (table().tail(50), {}, 'only one class, "no"'),
        (table(), {"target": "x"}, "400 different values"),
        (table(), {"target": "kind"}, 'no column "kind"'),
        (table(), {"positive": "maybe"}, 'None is "maybe"'),
        (table(), {"positive": ["yes", "no"]}, "cannot all be positive"),
        (table(), {"drop": "x"}, "No feature is left"),
        (table(), {"target": "class", "drop": "class"}, "is the target"),
        ("satimag", {}, 'Did you mean "satimage"'),
        ("absent.csv", {}, "No such file"),
    ],
)
def test_bad_choices_name_their_cause(frame, choices, cause):
    with pytest.raises(DataError, match=cause):
        load(frame, **choices)


@pytest.mark.parametrize(
    ("name", "values"),
    [
        ("n", np.arange(ROWS)),
        ("n", np.arange(ROWS)[::-1] * 7.0),
        ("n", np.r_[:80, :320]),
        ("n", np.r_[:200, 199:399] * 10),
        ("n", np.random.default_rng(0).permutation(ROWS)),
        ("CustomerID", np.random.default_rng(0).integers(10**6, size=ROWS)),
        ("who", [f"person {i}" for i in range(ROWS)]),
        ("same", 7),
        ("empty", np.nan),
    ],
)
def test_identifiers_and_constants_are_left_out_visibly_and_reversibly(name, values):
    data = load(table(**{name: values}))
    assert list(data.X) == ["x"] and name in data.left_out
    assert name in {finding.column for finding in data.findings}
    assert list(load(data.table, keep=name).X) == ["x", name]


def test_a_saved_index_is_left_out():
    frame = table().sample(100, random_state=0)
    r_style = frame.to_csv().removeprefix(",").encode()
    for content in (frame.to_csv().encode(), frame.to_parquet(), r_style):
        assert list(load(content).X) == ["x"]


def test_measurements_that_resemble_identifiers_are_kept():
    income = np.random.default_rng(0).permutation(10**6)[:ROWS]
    frame = table(income=income, paid=income, hour=np.arange(ROWS) % 24, age=np.sort(income % 60))
    assert not load(frame.assign(**{"class": np.arange(ROWS) % 7 == 0})).left_out


@pytest.mark.parametrize(
    "leak",
    [
        -5.0 * Y + NOISE,
        np.where(Y, "sent", "kept"),
        np.where(Y, NOISE, np.nan),
        np.where(Y, NOISE / 10, np.sign(NOISE) * 5 + NOISE),
    ],
    ids=["threshold", "category", "gaps", "interval"],
)
def test_a_column_that_decides_the_label_is_flagged(leak):
    assert {column for kind, column in kinds(load(table(z=leak))) if kind == "leak"} == {"z"}


def test_many_rare_categories_are_no_leak():
    found = kinds(load(table(z=[f"w{i}" for i in np.random.default_rng(0).integers(1000, size=ROWS)])))
    assert found == {("many categories", "z")}


def test_duplicates_conflicts_gaps_and_few_positives_are_counted():
    frame = pd.DataFrame({"a": [1, 1, 2, 2, 3], "b": [None] * 4 + [1.5], "class": [0, 0, 0, 1, 1]})
    said = {finding.kind: finding.message for finding in load(frame).findings}
    assert "1 duplicate row, starting on row 2" in said["duplicates"]
    assert "2 rows, starting on row 3" in said["conflicts"]
    assert "80%" in said["mostly empty"]
    assert "only 2 positive rows" in said["few positives"]


def test_groups_are_no_feature_and_a_gap_is_a_group_of_its_own():
    data = load(table(patient=["a", "b", "a", None] * 100), groups="patient")
    assert list(data.X) == ["x"]
    assert data.groups[0] == data.groups[2] != data.groups[1]
    assert len(set(data.groups)) == 102


def test_the_users_frame_is_untouched_and_any_column_type_is_read():
    frame = table(
        endless=np.where(Y, np.inf, NOISE),
        nullable=pd.array([1, None] * 200),
        flag=NOISE > 0,
        code=pd.Categorical([1, 2] * 200),
        zoned=pd.date_range("2024", periods=ROWS, tz="Asia/Tokyo"),
        mixed=[1, "a", [2], None] * 100,
    ).set_axis([0] * ROWS)
    before = frame.copy(deep=True)
    data = load(frame, keep=["endless", "zoned"])
    assert data.findings
    assert data.X.dtypes.tolist() == [*["float64"] * 3, TEXT, TEXT, "datetime64[us]", TEXT]
    data.X.iloc[0, 0] = 99
    pd.testing.assert_frame_equal(frame, before)


def test_html_shows_names_as_text():
    html = load(table(**{"<img src=x>": 1}))._repr_html_()
    assert "<img" not in html and "&lt;img src=x&gt;" in html


def test_loading_imports_nothing_heavy():
    heavy = {"sklearn", "numba", "scipy.stats"}
    code = f"import sys, imbalance_explorer.data.loading; print({heavy} & set(sys.modules))"
    assert subprocess.check_output([sys.executable, "-c", code], text=True).strip() == "set()"
