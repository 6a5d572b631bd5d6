import re
from dataclasses import replace

import numpy as np
import pandas as pd
import pytest
from distributed import LocalCluster
from imblearn.over_sampling import BorderlineSMOTE
from sklearn.linear_model import LogisticRegression
from sklearn.naive_bayes import GaussianNB, MultinomialNB
from sklearn.svm import LinearSVC

import imbalance_explorer as ie
from imbalance_explorer.ensembles.fitting import folds, preparing
from imbalance_explorer.ensembles.fitting.refit import fitted_mix
from imbalance_explorer.ensembles.growing import grow_scores
from imbalance_explorer.ensembles.members import members_from
from imbalance_explorer.ensembles.rules import RULES
from imbalance_explorer.ensembles.scored import Scored
from imbalance_explorer.ensembles.summary import VERDICT, Summary
from imbalance_explorer.learners.encodings.table import QUANTILES
from imbalance_explorer.learners.table import LEARNERS, Learner
from imbalance_explorer.learners.weighted_sums import Linear
from imbalance_explorer.model.training import grow_pool
from imbalance_explorer.parallel import on_dask

FEW = ["logistic_regression", "random_forest", "knora_u", "network_g_mean"]
NEW = ["boosted_6+undersampling", "boosted_31+none", "forest+none", "splines+none", "quantile_network+none"]


def table(rows, positives, gap=1.0, seed=0, **columns):
    y = np.arange(rows) < positives
    X = np.random.default_rng(seed).normal(size=(rows, 4)) + gap * y[:, None]
    frame = pd.DataFrame(X, columns=[*"abcd"]).assign(**columns, target=np.where(y, "yes", "no"))
    return ie.load(frame, positive="yes", groups="patient" if "patient" in columns else None)


@pytest.fixture(scope="module")
def credit():
    return ie.load("german_credit")


@pytest.fixture(scope="module")
def pool(credit):
    return ie.train_pool(credit)


@pytest.fixture(scope="module")
def classic(credit):
    return ie.train_pool(credit, "classic")


def test_the_papers_pool_is_70_on_three_folds_and_the_default_is_on_five(pool, classic):
    assert len(members_from("paper")) == 70
    assert (len(classic.table), classic.failures, len(classic.partition.folds)) == (75, {}, 3)
    assert (len(pool.table), pool.failures, len(pool.partition.folds)) == (len(members_from()), {}, 5)


def test_the_default_pool_spreads_along_the_front(pool):
    front = pool.table[pool.table["on_front"]]
    assert len(front) >= 5 and front["fnr"].min() < 0.15 and front["fpr"].min() < 0.15
    assert all(len(pool.select(rule).members) >= 2 for rule in ("PB", "CD", "TB"))


def test_a_member_scores_the_same_alone_and_on_any_number_of_workers(pool, classic, credit):
    old = ["ola+smote", "extra_trees+adasyn", "calibrated_adaboost+tomek", "network_f1+none"]
    for names, whole in (old, classic), (NEW, pool):
        pd.testing.assert_frame_equal(ie.train_pool(credit, names, n_jobs=1).scores, whole.scores[names])


def test_folds_that_take_turns_for_lack_of_room_score_the_same(pool, credit, monkeypatch):
    monkeypatch.setattr(folds, "ROOM", 1)
    monkeypatch.setattr(preparing, "_MOST_SCORED_CELLS", 1)
    pd.testing.assert_frame_equal(ie.train_pool(credit, NEW).scores, pool.scores[NEW])


def test_dask_gives_the_same_scores(pool, classic, credit):
    cluster = LocalCluster(n_workers=2, threads_per_worker=1, host="127.0.0.1", dashboard_address=None)
    with cluster, on_dask(cluster.scheduler_address):
        old, new = (ie.train_pool(credit, members).scores for members in (FEW, NEW))
    pd.testing.assert_frame_equal(old, classic.scores[old.columns])
    pd.testing.assert_frame_equal(new, pool.scores[NEW])


def test_test_rows_touch_nothing_but_the_test_scores(pool, classic, credit):
    X = credit.X.copy()
    X.loc[pool.partition.test.scored, "duration"] *= 1000
    X.loc[pool.partition.test.scored, "purpose"] = "only in the test rows"
    for members, whole in (FEW, classic), (NEW, pool):
        changed = ie.train_pool(replace(credit, X=X), members)
        pd.testing.assert_frame_equal(changed.scores, whole.scores[changed.scores.columns])


def test_a_folds_labels_touch_neither_its_encoding_nor_its_early_stopping(pool):
    partition, first = pool.partition, pool.partition.fold_slices[0]
    y = partition.y.copy()
    y[partition.rows[first]] ^= True
    *_, other = grow_scores(replace(partition, y=y), members_from(NEW), 1)
    pd.testing.assert_frame_equal(other.scores[first], pool.scores[NEW][first])
    assert not other.scores.equals(pool.scores[NEW])


def test_a_folds_labels_do_not_choose_its_own_members_or_threshold(pool):
    split, first = pool.partition, pool.partition.fold_slices[0]
    y = split.y.copy()
    y[split.rows[first]] = y[split.rows[first]][::-1]
    other = replace(split, y=y)
    scored = [
        Scored.of(s.member, other, dict(enumerate(np.r_[s.out_of_fold[f], s.test] for f in split.fold_slices)))
        for s in pool.scored
    ]
    for rule in RULES:
        before, after = (p.select(rule, threshold="f1") for p in (pool, replace(pool, partition=other, scored=scored)))
        np.testing.assert_array_equal(before.validation.called[first], after.validation.called[first])
        np.testing.assert_array_equal(before.validation.probabilities[first], after.validation.probabilities[first])


def test_shuffled_labels_score_at_chance():
    pools = [ie.train_pool(table(1000, 200, gap=0, seed=seed), test_size=0.5) for seed in range(3)]
    for rule in RULES:
        chosen = [pool.select(rule, t=0.7) for pool in pools]
        for part in "test", "validation":
            assert np.mean([getattr(c, part)["balanced_accuracy"] for c in chosen]) == pytest.approx(0.5, abs=0.045)


@pytest.mark.parametrize("tie", ["copies", "groups"])
def test_related_rows_cannot_vouch_for_each_other(tie):
    rng = np.random.default_rng(0)
    X, y, patient = rng.normal(size=(300, 4)), rng.random(300) < 0.3, np.arange(1500) % 300
    frame = pd.DataFrame(X[patient] + (tie == "groups") * rng.normal(0, 0.01, (1500, 4)), columns=[*"abcd"])
    frame = frame.assign(target=y[patient], **({"patient": patient} if tie == "groups" else {}))
    chosen = ie.train_pool(ie.load(frame, groups="patient" if tie == "groups" else None), "random_forest+none").select()
    assert max(chosen.validation["roc_auc"], chosen.test["roc_auc"]) < 0.7  # 1.0 if they are split apart


@pytest.mark.parametrize(
    "data",
    [
        table(200, 4, gap=3),
        table(200, 8),
        table(200, 30, gap=50),
        table(200, 99),
        table(200, 170),
        table(200, 30, e=[np.nan, 1.5, 2.5, 4] * 50, kind=["a", "b", None, "c"] * 49 + [*"wxyz"]),
    ],
    ids=["4 positives", "8 positives", "separable", "nearly balanced", "positive majority", "gaps and categories"],
)
@pytest.mark.parametrize("preset", ["default", "classic"])
def test_awkward_data_trains_every_member(data, preset):
    pool = ie.train_pool(data, preset)
    assert (len(pool.table), pool.failures) == (len(members_from(preset)), {})
    assert pool.select().validation["roc_auc"] > 0.6


def test_too_few_positives_says_how_many_are_needed():
    with pytest.raises(ie.DataError, match="needs at least 4 positive rows, and there are 3"):
        ie.train_pool(table(100, 3))


def test_own_estimators_and_samplers_join_and_a_failure_is_listed():
    members = {"bayes": GaussianNB(), "svm": LinearSVC(), "counts": MultinomialNB()}
    pool = ie.train_pool(table(300, 50), members, samplings=["none", BorderlineSMOTE()])
    assert list(pool.table.index) == [f"{a}+{b}" for a in ("bayes", "svm") for b in ("none", "BorderlineSMOTE")]
    assert "Negative values" in pool.failures["counts+none"]
    assert pool.table["g_mean"].min() > 0.6


def test_two_estimators_of_one_class_are_two_members():
    assert len(ie.train_pool(table(100, 30), [LogisticRegression(), LogisticRegression(C=0.01)]).table) == 2


@pytest.mark.parametrize("steps", [1, 3, 6], ids=["at once", "after two members", "later"])
def test_stopping_starts_no_more_members_and_keeps_those_that_finished(pool, credit, steps):
    pools = []
    for growing in grow_pool(credit, members_from(), n_jobs=1, stopped=lambda: len(pools) >= steps):
        pools.append(growing)
    assert len(pools) == steps and not pools[-1].is_complete
    assert len(pools[-1].table) + (pools[-1].reference is not None) == steps - 1
    for name, scores in pools[-1].scores.items():
        pd.testing.assert_series_equal(scores, pool.scores[name])


def test_an_ensemble_is_the_mean_of_its_members_cut_at_a_half(pool, credit):
    chosen = pool.select("TB")
    members = pool.table.loc[chosen.members]
    assert members["on_front"].all() and members[["fnr", "fpr"]].max().max() <= 0.4
    called, y = pool.scores[chosen.members].mean(axis=1) >= 0.5, credit.y[pool.scores.index]
    assert chosen.in_sample["g_mean"] == pytest.approx(np.sqrt(called[y].mean() * (~called[~y]).mean()))


def test_an_empty_tb_names_the_smallest_t_that_works(pool):
    with pytest.raises(ValueError, match="TB is empty") as caught:
        pool.select("TB", t=0.05)
    t = float(re.search(r"works is ([\d.]+)\.", str(caught.value))[1])
    assert pool.select("TB", t=t).members
    with pytest.raises(ValueError, match="TB is empty"):
        pool.select("TB", t=t - 0.001)


def test_probabilities_are_calibrated_where_resampled_scores_overstate():
    card = ie.train_pool(table(6000, 600, gap=0.5), "random_forest+undersampling").select("FS").test
    assert card.scores.mean() > 0.3
    assert card.probabilities.mean() == pytest.approx(0.1, abs=0.015)


@pytest.mark.parametrize("rule", ["CD", "auto"])
def test_new_rows_are_scored_alike_by_name_and_by_the_estimator(pool, credit, rule):
    chosen, rows = pool.select(rule, threshold="g_mean"), credit.X.iloc[pool.partition.test.scored]
    scored = chosen.score_rows(rows[rows.columns[::-1]].assign(label="mine"))
    np.testing.assert_allclose(scored["probability"], chosen.estimator().predict_proba(rows)[:, 1], atol=1e-6)
    np.testing.assert_array_equal(scored["predicted_label"] == "positive", chosen.estimator().predict(rows))
    np.testing.assert_allclose(fitted_mix(pool.partition, chosen.choice.mix).scores(rows), chosen.test.scores)
    assert chosen.score_rows(rows.head(1).assign(purpose="never seen"))["probability"].between(0, 1).all()


def test_the_summary_has_reference_rows_and_verdicts(pool):
    table = Summary(pool).table(pool.select("PB"), t=0.05)
    assert table.loc["TB", "Members"] == "0"
    assert table.loc["Always negative", "Missed positives (FNR)"].startswith("1.000")
    assert table.loc["Always negative", VERDICT] == "worse"
    assert table.loc["Class-weighted logistic regression", VERDICT] == "not distinguishable"


def test_auto_is_weighted_and_the_papers_rules_are_plain_means(pool):
    auto = pool.select()
    assert auto.weights.sum() == pytest.approx(1) and auto.weights.min() > 0 and auto.weights.nunique() > 1
    assert auto.test.scores.mean() == pytest.approx(0.3, abs=0.04)
    assert pool.select("PB").weights.nunique() == 1


def test_autos_members_by_name_show_autos_figure_and_a_click_keeps_the_others_weights(pool):
    auto = pool.select()
    assert pool.select(auto.members).validation["g_mean"] == auto.validation["g_mean"]
    assert pool.select(auto.members, weighted=False).weights.nunique() == 1
    for newcomer in pool.table.index.difference(auto.members)[0], "adaboost+none":
        clicked = pool.select([*auto.members, newcomer], weighted=True)
        np.testing.assert_allclose(clicked.weights[auto.members] / (1 - clicked.weights[newcomer]), auto.weights)
        assert clicked.in_sample["g_mean"] == pytest.approx(auto.in_sample["g_mean"], abs=0.03)
        assert clicked.validation.flatters


def test_a_member_that_the_pool_lacks_is_trained_when_it_is_named(pool, credit):
    names, members = ["random_forest+smote", "network_g_mean+none"], list(pool.table.index)
    expected = ie.train_pool(credit, names, folds=5).select(names)
    np.testing.assert_array_equal(pool.select(names).test.scores, expected.test.scores)
    assert pool.select("FS").members == members
    with pytest.raises(ie.InputError, match="neither a rule nor a member"):
        pool.select(["random_forest+smotte"])


def test_the_new_learners_take_the_samplings_that_are_named():
    pool = ie.train_pool(table(300, 40, kind=[*"abc"] * 100), ["boosted_6", "splines"], samplings=["none", "smote"])
    missed = pool.table["fnr"]
    assert not pool.failures and missed["splines+smote"] < missed["splines+none"]


def test_a_text_column_with_hundreds_of_values_keeps_its_signal():
    rng = np.random.default_rng(0)
    shop, risky = rng.integers(600, size=12_000), rng.random(600) < 0.15
    y = rng.random(len(shop)) < np.where(risky[shop], 0.5, 0.03)
    frame = pd.DataFrame({"shop": [f"s{i}" for i in shop], "noise": rng.normal(size=len(y)), "target": y})
    pool = ie.train_pool(ie.load(frame, groups=False), ["boosted_31", "splines", "logistic_regression+none"])
    areas = pool.table["roc_auc"]
    assert min(areas["boosted_31+none"], areas["splines+none"]) > 0.78 > 0.6 > areas["logistic_regression+none"]


def test_a_learner_of_a_new_family_needs_only_its_line_in_the_table(monkeypatch):
    def centroids(rows, seed):
        return Linear((rows.X[rows.y].mean(axis=0) - rows.X[~rows.y].mean(axis=0)).astype(float), 0.0)

    monkeypatch.setitem(LEARNERS, "centroids", Learner("Centroids", "Prototypes", centroids, 1, "centroids", QUANTILES))
    data = table(300, 50)
    pool = ie.train_pool(data, ["centroids+none", "boosted_6+none"])
    assert pool.table.loc["centroids+none", "roc_auc"] > 0.85
    assert pool.select("centroids+none").score_rows(data.X)["probability"][:50].mean() > 0.4
