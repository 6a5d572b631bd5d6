import numpy as np
import pytest

import imbalance_explorer as ie
from imbalance_explorer.model.explaining.explained import Explained
from tests.data.checks.tables import days, ordinary


def explained(frame, members=None):
    chosen = ie.train_pool(ie.load(frame, "target"), members).select()
    return Explained(chosen.partition, chosen.choice, chosen.decision)


@pytest.fixture(scope="module")
def chosen():
    frame, rng = ordinary(4000), np.random.default_rng(7)
    kind = rng.choice([*"pqrstuvw"], len(frame))
    risk = 2 * frame["a"] - 0.8 * frame["b"] + 2.5 * (kind == "q") + rng.logistic(size=len(frame))
    return explained(frame.assign(kind=kind, target=risk > 3.5))


def test_planted_columns_lead_by_their_own_names_and_noise_is_near_nothing(chosen):
    shares = []
    table = chosen.importance(shares.append)
    assert table.index[0] == "a" and set(table.index[1:3]) == {"b", "kind"} and shares[-1] == 1
    assert (table["low"].iloc[:3] > 0).all() and table["importance"].iloc[3:].abs().max() < 0.01
    assert (table["low"] <= table["importance"]).all() and (table["importance"] <= table["high"]).all()


def test_effects_run_the_way_that_was_planted(chosen):
    rising, falling = (chosen.effect(name)["probability"] for name in "ab")
    assert rising.iloc[-1] > 5 * rising.iloc[0] and falling.iloc[-1] < falling.iloc[0] / 1.5
    assert chosen.effect("kind")["probability"].idxmax() == "q"


def test_a_forest_that_memorises_noise_gets_no_credit_for_it():
    frame = ordinary(2000).assign(target=np.random.default_rng(1).random(2000) < 0.3)
    table = explained(frame, "extra_trees+none").importance()
    assert table["importance"].max() < 0.05 and (table["low"] < 0).sum() >= 4


def test_the_time_counts_through_its_weekday():
    frame = ordinary().assign(date=days(3000))
    frame["target"] |= (frame["date"].dt.day_of_week == 6) & (frame["c"] > -1)
    assert explained(frame, "logistic_regression+none").importance().index[0] == "date"
