"""The same rows get the same features, and so the same scores, however they come."""

import io

import numpy as np
import pandas as pd
import polars as pl
import pytest
from click.testing import CliRunner
from scipy import sparse
from sklearn.metrics import roc_auc_score
from sklearn.model_selection import cross_val_score

import imbalance_explorer as ie
from imbalance_explorer.cli import main
from imbalance_explorer.data import limits
from imbalance_explorer.data.reading.files import read_grid


def applicants(seed, rows=240):
    """A column of each type, and a label that every one of them bears on."""
    rng = np.random.default_rng(seed)
    days, minutes = rng.integers(0, 900, rows), rng.integers(0, 1440, rows)
    frame = pd.DataFrame(
        {
            "rate": rng.integers(10, 300, rows) / 1000,
            "debts": np.where(rng.random(rows) < 0.1, np.nan, rng.integers(0, 9, rows)),
            "owner": rng.random(rows) < 0.4,
            "code": rng.choice(["a", "A", "b"], rows),
            "country": pd.Series(rng.choice(["DE", "NA", "FR"], rows)).mask(rng.random(rows) < 0.1),
            "born": (pd.Timestamp(1980, 1, 1) + pd.to_timedelta(days, "D")).date,
            "called": (pd.Timestamp(0) + pd.to_timedelta(minutes, "min")).time,
        }
    )
    risk = 9 * frame["rate"] + frame["debts"].fillna(9) / 4 + frame["owner"] + (frame["code"] == "A")
    risk += (frame["country"] == "NA") + days / 400 + minutes / 700 + rng.normal(size=rows)
    return frame.assign(late=np.where(risk > np.quantile(risk, 0.75), "yes", "no"))


def as_csv(frame):
    return frame.to_csv(index=False).encode()


def as_typed_csv(frame):
    typed = {
        "rate": [f"{100 * rate:.1f}%".replace(".", ",") for rate in frame["rate"]],
        "debts": ["na" if np.isnan(debts) else f"{debts:.0f}" for debts in frame["debts"]],
        "owner": np.where(frame["owner"], "TRUE", "FALSE"),
        "born": [f"{day:%d.%m.%Y}" for day in frame["born"]],
        "called": [f"{time:%I:%M %p}" for time in frame["called"]],
    }
    return frame.assign(**typed).to_csv(index=False, sep=";").encode("utf-16")


def as_workbook(frame):
    frame.to_excel(buffer := io.BytesIO(), index=False)
    return buffer.getvalue()


FILES = {"csv": as_csv, "typed csv": as_typed_csv, "xlsx": as_workbook, "parquet": pd.DataFrame.to_parquet}
FRAMES = {
    "numpy": lambda frame: frame.astype({"born": "datetime64[ns]"}),
    "objects": lambda frame: frame.astype(object),
    "nullable": pd.DataFrame.convert_dtypes,
    "arrow": lambda frame: pd.read_parquet(io.BytesIO(frame.to_parquet()), dtype_backend="pyarrow"),
    "categorical": lambda frame: frame.astype(dict.fromkeys(frame.columns.drop("debts"), "category")),
    "polars": pl.from_pandas,
    "polars categorical": lambda frame: pl.from_pandas(frame).cast({"code": pl.Categorical, "born": pl.Datetime}),
}
WAYS = FILES | FRAMES


def trained(source, **choices):
    return ie.train_pool(ie.load(source, target="late", **choices), members=["logistic_regression+none"]).select()


@pytest.mark.filterwarnings("error:Column:imbalance_explorer.errors.DataWarning")
@pytest.mark.parametrize(("seed", "training_way"), list(enumerate(WAYS)))
def test_the_same_rows_get_the_same_probabilities_however_they_come(seed, training_way):
    training, new = applicants(seed), applicants(100 + seed, 30).drop(columns="late")
    expected = trained(as_csv(training)).score_rows(as_csv(new))["probability"]
    chosen = trained(WAYS[training_way](training))
    assert list(chosen.data.X) == list(new) and expected.std() > 0.1
    for way, write in WAYS.items():
        np.testing.assert_allclose(chosen.score_rows(write(new))["probability"], expected, atol=1e-5, err_msg=way)
        if way in FRAMES:
            np.testing.assert_allclose(chosen.estimator().predict_proba(write(new))[:, 1], expected, atol=1e-5)


def test_the_command_line_gives_them_too(tmp_path):
    training, new = applicants(0), applicants(1, 30)
    trained(as_typed_csv(training)).estimator().save(tmp_path / "model")
    expected = trained(training).score_rows(new)["probability"]
    for way in "csv", "xlsx", "parquet":
        (tmp_path / way).write_bytes(FILES[way](new))
        result = CliRunner().invoke(main, ["predict", f"{tmp_path}/model", f"{tmp_path}/{way}"])
        np.testing.assert_allclose(pd.read_csv(io.StringIO(result.stdout))["probability"], expected, atol=1e-5)


@pytest.mark.parametrize("way", FRAMES)
def test_an_estimator_learns_the_same_from_any_frame_as_from_the_loaded_table(way):
    data, frame = ie.load(as_csv(applicants(0)), target="late"), FRAMES[way](applicants(0).drop(columns="late"))
    expected = ie.NetworkClassifier(epochs=20).fit(data.X, data.y).decision_function(data.X)
    np.testing.assert_allclose(ie.NetworkClassifier(epochs=20).fit(frame, data.y).decision_function(frame), expected)
    assert roc_auc_score(data.y, expected) > 0.7


def features(training, new):
    """Read new cells of one column after training on others. Return their values, and the findings' kinds."""
    data = ie.load(pd.DataFrame({"x": training * 2, "class": [0] * len(training) + [1] * len(training)}))
    table = data.schema.apply(read_grid(pd.DataFrame({"x": new})))
    return table.frame["x"].tolist(), [finding.kind for finding in table.findings]


@pytest.mark.parametrize(
    ("training", "new", "expected", "kinds"),
    [
        (["5%", "12.5%"], [0.125, 0.9], [0.125, 0.9], []),
        (["5%", "12.5%"], [12.5, 7], [0.125, 0.07], ["percentages"]),
        ([0.05, 0.125], ["12.5%"], [0.125], []),
        ([5, 12.5], ["12.5%"], [12.5], ["percentages"]),
        ([True, False], [1, 0], ["True", "False"], []),
        ([1, 0], [True, None], [1, np.nan], []),
        (["Yes", "No"], ["NO", " yes", "NA"], ["No", "Yes", np.nan], []),
        (["a", "A", "b"], ["A", "B"], ["A", "B"], ["unknown"]),
        (["Yes", "No"], ["Y", "N", None], ["Y", "N", np.nan], ["all unknown"]),
        ([1.5, 2.5], ["n.a.", "-"], [np.nan, np.nan], []),
    ],
)
def test_new_cells_are_read_as_training_meant_them(training, new, expected, kinds):
    values, findings = features(training, new)
    np.testing.assert_equal(values, expected)
    assert findings == kinds


def test_unknown_values_are_counted_in_every_interface_and_never_refused_in_python():
    training = applicants(0).assign(owner=lambda frame: np.where(frame["owner"], "Yes", "No"))
    new, chosen = training.assign(owner=training["owner"].str[0]), trained(training)
    fitted = ie.NetworkClassifier(epochs=1).fit(chosen.data.X, chosen.data.y)
    for score in chosen.score_rows, chosen.estimator().predict, fitted.predict:
        with pytest.warns(ie.DataWarning) as caught:
            assert len(score(new)) == 240
        assert '"owner" has values that training never saw in 240 of 240 rows' in str(caught[0].message)


def test_rare_values_are_neither_kept_nor_news_until_there_are_too_many():
    names = [f"person {i}" for i in range(100)]
    data = ie.load(pd.DataFrame({"x": names + ["Smith", "Jones"] * 200, "class": [0, 0, 0, 1, 1] * 100}))
    assert "person" not in repr(data.schema)
    few, many = (read_grid(pd.DataFrame({"x": ["someone"] * n + ["Smith"] * (100 - n)})) for n in (20, 80))
    assert not data.schema.apply(few).findings and "80 of 100 rows" in data.schema.apply(many).findings[0].message


def test_a_column_that_is_empty_in_a_training_fold_does_not_stop_the_scoring():
    data = ie.load(applicants(0), target="late")
    X = data.X.assign(note=pd.Series(["call back", "moved"] + [None] * 238, dtype=object))
    assert cross_val_score(ie.NetworkClassifier(epochs=30), X, data.y, cv=2, error_score="raise").min() > 0.6


def test_numbered_categories_stay_text_on_their_way_to_an_estimator():
    data = ie.load(applicants(0).assign(branch=pd.Categorical([1, 2, 3] * 80)), target="late")
    model = ie.NetworkClassifier(epochs=1).fit(data.X[:100], data.y[:100])
    assert sorted(model.schema_.features[-1].categories) == ["1", "2", "3"]


def test_a_sparse_matrix_is_its_dense_twin_within_the_limits(monkeypatch):
    X = sparse.random_array((200, 5), density=0.3, format="csr", rng=0)
    dense, y = X.toarray(), np.arange(200) % 4 == 0
    expected = ie.NetworkClassifier(epochs=5).fit(dense, y).decision_function(dense)
    np.testing.assert_array_equal(ie.NetworkClassifier(epochs=5).fit(X, y).decision_function(X), expected)
    monkeypatch.setattr(limits, "MAX_CELLS", 999)
    with pytest.raises(ie.DataError, match="1,000 cells"):
        ie.NetworkClassifier().fit(X, y)
