import numpy as np
import pytest

import imbalance_explorer as ie
from imbalance_explorer.data.samples import SAMPLES
from tests.data.checks.tables import ordinary, people
from tests.shared_data import shared_file

NAMES = ["customer_id", "CLIENTNUM", "policy_number", "patient", "Customer No", "zzq", "顧客", "εγγραφή"]


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("rows_each", [1.2, 1.8, 5])
@pytest.mark.parametrize("name", NAMES)
def test_repeated_people_are_found_under_any_name(name, rows_each, text):
    frame = people(name, rows_each=rows_each, text=text)
    data = ie.load(frame)
    assert data.guessed == {"groups": name} and name not in data.X
    np.testing.assert_array_equal(data.groups, frame[name].factorize()[0])


@pytest.mark.parametrize("text", [False, True])
@pytest.mark.parametrize("how", [{"steady": False}, {"noise": 20}, {"noise": 0}, {"count": 40, "rows_each": 100}])
def test_either_alike_features_or_a_steady_label_is_evidence(how, text):
    assert ie.load(people("q7", text=text, **how)).group_column == "q7"


@pytest.mark.parametrize("name", ["q7", "zip", "dest"])
@pytest.mark.parametrize("count", [12, 50, 400])
@pytest.mark.parametrize("text", [False, True])
def test_a_place_with_its_own_risk_and_climate_stays_a_feature(name, count, text):
    frame, rng = ordinary(), np.random.default_rng(1)
    place = rng.integers(count, size=len(frame))
    frame["target"] |= rng.random(len(frame)) < rng.beta(1, 8, count)[place]
    frame = frame.assign(climate=rng.normal(size=count)[place], region=(place % 4).astype(str))
    codes = rng.choice(90_000, count, replace=False)[place] + 10_000
    data = ie.load(frame.assign(**{name: [f"P{code}" for code in codes] if text else codes}), target="target")
    assert data.groups is None and name in data.X


def test_an_amount_that_every_other_column_follows_stays_a_feature():
    frame = ordinary()
    amount = (np.exp(frame["a"]) * 40).round() * 25
    frame = frame[["b", "target"]].assign(q=amount, fee=amount * 0.013, tax=amount * 0.21 + 0.5, due=amount / 36)
    assert ie.load(frame, target="target").groups is None


def test_copies_of_rows_do_not_turn_a_measurement_into_groups():
    frame = ordinary(600).assign(q=lambda f: np.exp(f["c"] + 8).round())
    assert not ie.load(frame.iloc[np.arange(1200) % 600], target="target").left_out


def test_of_orders_within_customers_the_customers_are_the_groups_and_their_names_are_left_out():
    frame = people("k", count=200, rows_each=8)
    order = frame["k"] * 10 + np.arange(len(frame)) % 3
    data = ie.load(frame.assign(order_id=order, who="Name " + frame["k"].astype(str)), target="target")
    assert len(set(data.groups)) == 200 and {"k", "who"} <= set(data.left_out)


def test_a_guess_is_undone_by_one_argument_and_never_overrides_one():
    frame = people().assign(site=lambda f: np.arange(len(f)) % 9)
    assert ie.load(frame, "target", groups=False).groups is None
    kept = ie.load(frame, "target", keep="customer")
    assert kept.groups is None and "customer" in kept.X
    named = ie.load(frame, "target", groups="site")
    assert (named.group_column, named.guessed) == ("site", {})


def test_a_dropped_identifier_still_groups_the_rows():
    assert ie.load(people(), drop="customer").group_column == "customer"


def test_a_guess_that_leaves_too_few_positives_is_withdrawn_and_said_to_be():
    frame = people(count=60, rows_each=10)
    frame["target"] = frame["customer"].isin(frame["customer"].unique()[:2])
    chosen = ie.train_pool(frame, "logistic_regression+none").select()
    assert chosen.data.groups is None and "withdrawn" in chosen.test.how


@pytest.mark.parametrize("name", [name for name in SAMPLES if name != "flights"])
def test_the_benchmark_sets_keep_their_features(name):
    data = ie.load(name)
    assert not data.guessed and set(data.left_out.values()) <= {"has the same value in every row"}


@pytest.mark.parametrize(
    "name", ["attrition", "caravan", "churn", "covid", "documentary", "flights", "lending", "parking", "spam"]
)
def test_analysts_tables_get_no_guess(name):
    data = ie.load(shared_file(f"data/field/{name}.csv.gz"))
    assert not data.guessed and not data.left_out


def test_real_patients_are_found_without_their_columns_name():
    frame = ie.load(shared_file("data/traps/liver_visits.csv.gz")).frame
    assert ie.load(frame.rename(columns={"id": "v1"}).sample(frac=1, random_state=0)).group_column == "v1"


def test_a_panel_needs_only_a_few_steady_columns():
    frame, who = ordinary(), np.arange(3000) // 6
    steady = np.random.default_rng(2).normal(size=(2, 500))[:, who]
    assert ie.load(frame.assign(q=who, born=steady[0], height=steady[1]), "target").group_column == "q"


def test_a_persons_number_that_never_repeats_is_only_an_identifier():
    data = ie.load(people("CLIENTNUM", rows_each=1))
    assert data.groups is None and data.left_out == {"CLIENTNUM": "identifies the rows"}
