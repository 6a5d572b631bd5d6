from dataclasses import replace

import numpy as np
import pandas as pd
import pytest

import imbalance_explorer as ie
from imbalance_explorer.ensembles.growing import grow_scores
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.validation.at_random import AtRandom
from imbalance_explorer.validation.forward import ForwardInTime
from imbalance_explorer.validation.partition import Partition
from imbalance_explorer.validation.plan import Pair, Plan
from tests.data.checks.tables import days, ordinary, people

FEW = ["logistic_regression+none", "random_forest+undersampling", "gradient_boosting+none"]


def dated(frame, **choices):
    return ie.load(frame.assign(date=days(len(frame))), "target", **choices)


def pairs(partition):
    return [partition.test, *partition.folds]


def test_coin_tosses_by_customer_score_at_chance():
    chosen = ie.train_pool(people("Customer No", count=600), FEW).select()
    assert max(chosen.test["roc_auc"], chosen.validation["roc_auc"]) < 0.62
    assert 'whose "Customer No" was never seen' in chosen.test.how


def test_every_pair_scores_later_rows_than_it_trains_on():
    data = dated(ordinary())
    partition = Partition.of(data, 3, 0.25, 0)
    assert all(data.time[training].max() < data.time[scored].min() for training, scored in pairs(partition))
    first = data.time[partition.test.scored].min()
    assert partition.how() == f"Tested on the latest 25% of rows, from {first.day} {first:%B %Y}."
    assert partition.choosers == {1: [0], 2: [0, 1]}


def test_a_row_without_a_time_only_trains():
    frame = ordinary().assign(date=days(3000).where(np.arange(3000) >= 100))
    assert min(pair.scored.min() for pair in pairs(Partition.of(ie.load(frame, "target"), 3, 0.25, 0))) >= 100


def test_later_labels_change_nothing_about_earlier_validation_rows():
    data = dated(ordinary())
    before = ie.train_pool(data, FEW).select(threshold="f1")
    last, y = before.partition.folds[-1].scored, data.y.copy()
    late = np.r_[last, before.partition.test.scored]
    y[late] = y[late][::-1]
    after = ie.train_pool(replace(data, y=y), FEW).select(threshold="f1")
    np.testing.assert_array_equal(before.validation.called, after.validation.called)
    np.testing.assert_array_equal(before.validation.probabilities, after.validation.probabilities)


@pytest.mark.parametrize("steady, choices", [(True, {}), (False, {"groups": "customer"})], ids=["steady", "named"])
def test_with_time_and_groups_only_late_rows_of_unseen_people_are_scored(steady, choices):
    data = dated(people(steady=steady, count=500), **choices)
    partition = Partition.of(data, 3, 0.25, 0)
    for training, scored in pairs(partition):
        assert data.time[training].max() < data.time[scored].min()
        assert not set(data.groups[training]) & set(data.groups[scored])
    scored_people = [set(data.groups[pair.scored]) for pair in pairs(partition)]
    assert len(set.union(*scored_people)) == sum(map(len, scored_people))


def test_where_a_persons_label_changes_time_decides_and_the_share_seen_is_said():
    data = dated(people(steady=False))
    partition = Partition.of(data, 3, 0.25, 0)
    seen = np.isin(data.groups[partition.test.scored], data.groups[partition.test.training]).mean()
    assert seen > 0.9 and f'{seen:.0%} of them have a "customer" already seen' in partition.how()


def test_a_guess_gives_way_to_more_folds_than_it_can_fill_and_a_named_time_does_not():
    frame = ordinary().assign(date=days(3000, span=8))
    assert "withdrawn" in Partition.of(ie.load(frame, "target"), 9, 0.25, 0).how()
    with pytest.raises(ie.DataError, match="stretches of time"):
        Partition.of(ie.load(frame, "target", time="date"), 9, 0.25, 0)


@pytest.mark.parametrize("member", ["calibrated_adaboost+none", "calibrated_adaboost+smote", "ola+undersampling"])
@pytest.mark.parametrize("plan", [AtRandom, ForwardInTime])
def test_a_learners_own_splits_follow_the_plan(member, plan, monkeypatch):
    data, sizes = ie.load(people()) if plan is AtRandom else dated(ordinary()), []
    for name, original in ("holdout", plan.holdout), ("folds", plan.folds):

        def spy(self, y, *arguments, split=original):
            found = split(self, y, *arguments)
            for training, scored in found if isinstance(found, list) else [found]:
                if plan is AtRandom:
                    assert not set(self.units[training]) & set(self.units[scored])
                else:
                    assert self.period[training].max() < self.period[scored].min()
            sizes.append(len(y))
            return found

        monkeypatch.setattr(plan, name, spy)
    assert not ie.train_pool(data, member).failures
    assert len(sizes) >= 2 + 3  # the test, the folds, and a split inside each fold


def test_the_result_by_period_shows_drift():
    frame = ordinary(8000).assign(date=days(8000, span=365))
    frame["a"] *= np.where(frame["date"] >= "2022-12-01", -1, 1)
    card = ie.train_pool(ie.load(frame, "target", drop="b"), FEW[0]).select().test
    table = card.by_period()
    assert (table["rows"].sum(), table["positives"].sum()) == (len(card.y), card.y.sum())
    assert table["g_mean"].iloc[:6].mean() > table["g_mean"].iloc[-4:].mean() + 0.2


def test_the_estimator_follows_a_time_and_learns_no_trend_from_it():
    data = dated(ordinary())
    model = ie.ParetoEnsembleClassifier(members=FEW).fit(data.X, data.y, time=data.time)
    moved = data.X.assign(date=data.time + pd.Timedelta(weeks=520))
    np.testing.assert_array_equal(model.predict_proba(moved), model.predict_proba(data.X))
    with pytest.raises(ie.DataError, match="one for each row"):
        model.fit(data.X, data.y, time=data.time[:5])


def test_a_new_plan_is_one_class():
    class EveryOther(Plan):
        def take(self, rows):
            return self

        def holdout(self, y, share, seed):
            return self.folds(y, round(1 / share), seed)[0]

        def folds(self, y, count, seed):
            place = np.arange(len(y)) % count
            return [Pair(np.flatnonzero(place != k), np.flatnonzero(place == k)) for k in range(count)]

        def tested(self, pair, rows):
            return "every fourth row"

        def validated(self, folds):
            return "rows in turn"

    data = ie.load(ordinary())
    *_, scores = grow_scores(Partition.by(EveryOther(), data.X, data.y, 3, 0.25, 0), members_from(FEW[0]), 1)
    card = scores.selection(scores.choose()).test
    assert (card.how, card.index.tolist()) == ("Tested on every fourth row.", list(range(0, 3000, 4)))
