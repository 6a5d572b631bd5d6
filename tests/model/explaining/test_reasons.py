import numpy as np
import pandas as pd
import pytest
import shap
from scipy.special import expit

import imbalance_explorer as ie
from imbalance_explorer.model.explaining.reasons import reasons
from imbalance_explorer.model.explaining.usual import usual_values

rng = np.random.default_rng(0)
X = pd.DataFrame(rng.normal(size=(3000, 8)).round(2), columns=[*"abcdefgh"])
Y = rng.random(3000) < expit(2 * X["a"] + 1.5 * X["b"] * (X["c"] > 0) - 1.5 * X["d"].abs() + X["e"] - 2)


def test_a_planted_cause_is_named_in_words_whatever_its_type():
    rows = X.assign(
        kind=rng.choice(["plain", "odd"], 3000, p=[0.9, 0.1]),
        day=pd.Timestamp("2020-01-01") + pd.to_timedelta(np.arange(3000) % 100, "D"),
        b=X["b"].mask(X["h"] > 1.5),
    ).astype({"day": "datetime64[us]"})

    def score(rows):
        late = rows["day"] > "2020-04-01"
        return expit(rows["a"] + 4 * (rows["kind"] == "odd") + 4 * rows["b"].isna() + 4 * late - 3).to_numpy()

    new = rows.iloc[[0] * 5].assign(a=[6.5, 0, 0, 0, -3], kind=["plain", "odd", *["plain"] * 3], b=[0, 0, np.nan, 0, 0])
    new.iloc[3, new.columns.get_loc("day")] = pd.Timestamp("2020-04-05")
    found = reasons(score, usual_values(rows), new, score(new) > 0.5, 2)
    assert [text.partition(" (")[0] for text in found["reason_1"]] == [
        *("a = 6.5", "kind = odd", "b = empty", "day = 5 April 2020", "a = -3")
    ]
    assert found["reason_1"].iloc[1] == "kind = odd (usual plain)"


def test_a_rows_reasons_do_not_depend_on_its_batch():
    def score(rows):
        return expit(rows["a"] * rows["b"] + rows["c"] - rows["d"]).to_numpy()

    usual, flagged = usual_values(X), score(X) > 0.5
    together, alone = (reasons(score, usual, X[rows], flagged[rows], 3) for rows in (slice(None), slice(2500, 2503)))
    pd.testing.assert_frame_equal(together[2500:2503], alone)


def test_no_rare_text_is_kept():
    usual = usual_values(pd.DataFrame({"who": ["common"] * 20 + ["Rare Name"] * 4}))
    assert usual["who"].values == ("common", None)


@pytest.mark.parametrize("members", [["gradient_boosting+none", "network_g_mean"], ["random_forest+undersampling"]])
def test_the_top_reason_is_shaps_where_one_stands_out(members):
    model = ie.ParetoEnsembleClassifier("FS", members=members).fit(X, Y)

    def score(rows):
        return model.predict_proba(pd.DataFrame(rows, columns=X.columns))[:, 1]

    rows = X[score(X) > 0.3][:50]
    values = shap.PermutationExplainer(score, X[:50].to_numpy(), seed=0)(
        rows.to_numpy(), max_evals=70, silent=True
    ).values
    second, first = np.sort(values, axis=1)[:, -2:].T
    clear = first > 1.5 * second
    ours = reasons(score, usual_values(X), rows, np.ones(len(rows), bool), 1)["reason_1"].str[0]
    assert clear.sum() >= 20 and np.mean((ours == X.columns[values.argmax(axis=1)])[clear]) >= 0.9
