"""Rows from the same source pass, and changed ones fail by name."""

import numpy as np
import pandas as pd
import pytest
from scipy import stats
from sklearn.metrics import recall_score, roc_auc_score

import imbalance_explorer as ie
from imbalance_explorer.model.checking.variation import Variation
from tests.model.loans import QUICK, dated_loans, loans

NEW = loans(1000, 1)


def trained(frame, **choices):
    return ie.train_pool(ie.load(frame, target="outcome", **choices), members=QUICK[:1]).select().estimator()


@pytest.mark.parametrize(("rows", "batches"), [(1, 40), (50, 60), (50_000, 2)])
def test_rows_from_the_same_source_pass(loans_model, rows, batches):
    checks = [loans_model.check(loans(rows, seed).drop(columns="outcome")) for seed in range(1, batches + 1)]
    assert np.mean([check.passed for check in checks]) >= 0.95


def test_a_large_batch_is_not_held_to_the_accidents_of_a_small_training_table():
    batch = loans(20_000, 99).drop(columns="outcome")
    assert all(trained(loans(150, seed)).check(batch) for seed in range(4))


def test_the_training_rows_pass(loans_model):
    assert loans_model.check(loans(2000))


@pytest.mark.parametrize("rows", [50, 1000])
@pytest.mark.parametrize("factor", [10, 0.1])
@pytest.mark.parametrize("column", ["income", "rate", "savings", "years"])
def test_a_tenfold_change_of_unit_is_caught(loans_model, column, factor, rows):
    check = loans_model.check(NEW.assign(**{column: NEW[column] * factor})[:rows])
    assert check.columns == [column] and "another unit" in check.changes[0].message


@pytest.mark.parametrize(
    ("column", "values", "words"),
    [
        ("rate", NEW["rate"] + 1.5, "is at most"),
        ("shoe", NEW["shoe"].mask(NEW.index % 20 == 0, 99), "outside its training range, 36 to 46, in 5% of rows"),
        ("income", NEW["income"].mask(NEW.index % 10 == 0), "is empty in 10% of rows, against 0%"),
        ("purpose", NEW["purpose"].mask(NEW.index % 10 == 0, "boat"), "never saw in 10% of rows"),
        ("purpose", NEW["purpose"].replace("home", "car"), 'is "'),
    ],
    ids=["shift", "range", "gaps", "unknown", "mix"],
)
def test_each_kind_of_change_is_named(loans_model, column, values, words):
    check = loans_model.check(NEW.assign(**{column: values}))
    assert not check and check.columns == [column] and words in check.changes[0].message


def test_the_columns_that_the_model_leans_on_come_first_and_the_flag_rate_last(loans_model):
    check = loans_model.check(NEW.assign(shoe=NEW["shoe"] + 4, rate=NEW["rate"] + 3, income=NEW["income"] / 1000))
    assert check.columns == ["income", "rate", "shoe"] and "The model flags" in check.changes[-1].message


def test_scoring_runs_the_same_check_and_warns(loans_model):
    changed = NEW.assign(income=NEW["income"] / 1000)
    with pytest.warns(ie.DataWarning) as caught:
        rows = loans_model.score_rows(changed)
    assert [str(warning.message) for warning in caught] == [c.message for c in loans_model.check(changed).changes]
    assert rows.attrs["has_changed"] and not loans_model.score_rows(NEW).attrs["has_changed"]


def test_labelled_rows_get_their_true_scores(loans_model):
    check = loans_model.check(NEW.assign(outcome=NEW["outcome"].str.upper().mask(NEW.index >= 900)))
    y, X = NEW["outcome"][:900] == "default", NEW[:900]
    assert check.labelled == 900 and check.card_scores == loans_model.card.scores
    assert check.scores["tpr"].value == pytest.approx(recall_score(y, loans_model.predict(X)))
    assert check.scores["roc_auc"].value == pytest.approx(roc_auc_score(y, loans_model.predict_proba(X)[:, 1]))
    assert list(loans_model.check(NEW[NEW["outcome"] == "repaid"]).scores) == ["fpr"]


def test_one_days_rows_pass_though_days_differ_and_another_unit_still_fails():
    frame = dated_loans(160)
    model, later = trained(frame[:7200], time="taken"), frame[7200:].drop(columns="outcome")
    days = [day for _, day in later.groupby(later["taken"].dt.date)]
    assert np.mean([model.check(day).passed for day in days]) >= 0.95
    assert all("rate" in model.check(day.assign(rate=day["rate"] / 10)).columns for day in days[::4])
    assert np.mean([trained(frame[:7200], time=False, drop="taken").check(day).passed for day in days[:3]]) == 0


def test_another_unit_that_passes_for_another_season_is_caught_by_the_columns_tied_to_it(tmp_path):
    rng, day = np.random.default_rng(0), np.arange(8000) // 20
    warmth, dryness = 35 - 30 * np.cos(day / 58) + rng.normal(0, 3, 8000), rng.gamma(4, 1, 8000)
    frame = pd.DataFrame({"warmth": warmth, "dryness": dryness, "dew": warmth - dryness + rng.normal(0, 1, 8000)})
    frame["taken"] = pd.Timestamp("2020-01-01") + pd.to_timedelta(day, "D")
    trained(frame.assign(outcome=frame["dew"] + rng.normal(0, 15, 8000) > 60), time="taken").save(tmp_path / "m.iem")
    model, summer = ie.load_model(tmp_path / "m.iem"), [frame[day == d] for d in range(130, 230, 10)]
    assert all(model.check(rows) for rows in summer)
    assert all(model.check(rows.assign(dew=rows["dew"] / 10)).columns == ["dew"] for rows in summer)


def test_a_few_people_with_many_rows_each_pass():
    def visits(people, seed):
        return loans(people, seed).loc[np.repeat(range(people), 10)].assign(shoe=36 + np.arange(10 * people) % 10)

    model = trained(visits(300, 0), groups="loan_id")
    assert np.mean([model.check(visits(6, seed).drop(columns="outcome")).passed for seed in range(1, 41)]) >= 0.95


@pytest.mark.parametrize("found", [2, 30])
def test_the_chance_is_scipys_beta_binomial_tail(found):
    twin = stats.betabinom(60, 0.2 * 99, 0.8 * 99)
    expected = twin.cdf(found) if found < 12 else twin.sf(found - 1)
    assert Variation(100).chance(found, 60, 0.2) == pytest.approx(expected)


def test_a_columns_name_stays_text_in_a_notebook():
    frame = loans(300).rename(columns={"rate": "<b>rate</b>"})
    model = trained(frame)
    for html in model.card._repr_html_(), model.check(pd.concat([frame]).assign(**{"<b>rate</b>": 900}))._repr_html_():
        assert "<b>" not in html and "&lt;b&gt;rate" in html
