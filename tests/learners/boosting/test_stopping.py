import numpy as np
import pandas as pd
import pytest
from lightgbm import LGBMClassifier
from sklearn.datasets import make_classification
from sklearn.metrics import log_loss, roc_auc_score

from imbalance_explorer.learners.boosting.rounds import Recipe
from imbalance_explorer.learners.boosting.stopping import Run, boost
from imbalance_explorer.learners.encodings.binned import bin_columns
from imbalance_explorer.learners.kinds import EVERY, Kind
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.validation.at_random import AtRandom
from imbalance_explorer.validation.forward import ForwardInTime

X, y = make_classification(9000, 11, n_informative=6, weights=[0.9], flip_y=0.05, random_state=0)
X, y = X.astype(np.float32), y == 1
USUAL = Recipe(15, 0.1, 3.0, 0.5, 0.8)


def fitted(X, y, plan=None, kinds=None, **options):
    step, rows = bin_columns(TrainingRows(X, y, plan or AtRandom(), known_kinds=kinds), 0)
    booster = boost(USUAL, rows, 0, **options)
    return booster, lambda new: booster.scores(step.transform(new))


def grown(recipe, X, y, rounds):
    step, rows = bin_columns(TrainingRows(X, y), 0)
    run = Run(recipe, rows, EVERY, rows.weights(None), 0)
    run.grow(rounds, rows.weights(None))
    return lambda new: run.booster().scores(step.transform(new))


@pytest.mark.parametrize("leaves, l2", [(2, 10.0), (7, 10.0), (12, 0.0), (30, 0.0)])
def test_without_chance_it_equals_lightgbm(leaves, l2):
    # Even classes, so that no step is long enough to be clipped. Large trees take no penalty, since
    # LightGBM gives up on a column wherever the penalty has once outweighed its gain.
    coarse, labels = make_classification(3000, 11, n_informative=6, flip_y=0.2, random_state=0)
    coarse, labels = coarse.round(1).astype(np.float32), labels == 1
    every_row = Recipe(leaves, 0.1, l2, 4.9, 1.0, row_share=1e6, most_chance=1.0)
    settings = {"reg_lambda": l2, "min_child_weight": 4.9, "min_child_samples": 0, "min_data_in_bin": 1}
    twin = LGBMClassifier(n_estimators=8, num_leaves=leaves, n_jobs=1, verbose=-1, **settings).fit(coarse, labels)
    np.testing.assert_allclose(grown(every_row, coarse, labels, 8)(coarse), twin.predict_proba(coarse)[:, 1], atol=1e-3)


def test_sampling_by_gradient_is_unbiased_and_as_good_as_every_row():
    sampled, whole = (grown(USUAL._replace(row_share=share), X[:4000], y[:4000], 60)(X[4000:]) for share in (0.4, 1e6))
    assert sampled.mean() == pytest.approx(whole.mean(), abs=0.005)
    assert log_loss(y[4000:], sampled) < log_loss(y[4000:], whole) + 0.005


def test_it_stops_soon_on_noise_and_late_on_signal():
    noise, signal = (fitted(X[:4000], labels)[0] for labels in (y[4000:8000], y[:4000]))
    assert len(noise.counts) <= 30 < 50 < len(signal.counts)


def test_groups_cannot_keep_it_going():
    people = np.arange(4000) % 400
    alone, together = (fitted(X[people], y[400 + people], AtRandom(units))[0] for units in (None, people))
    assert len(together.counts) <= 30 < 100 < len(alone.counts)


def test_the_latest_rows_stop_it_and_then_teach_it():
    late = np.arange(4000) >= 3600
    rows, labels = np.c_[X[:4000], late & (X[:4000, 0] > 0)], y[:4000] | (late & (X[:4000, 0] > 0))
    plan = ForwardInTime.of(pd.Series(np.arange(4000)), None, "", False)
    assert fitted(rows, labels, plan)[1](rows[rows[:, -1] == 1]).mean() > 0.6


@pytest.mark.parametrize("side", [-1, 1])
def test_gaps_go_to_whichever_side_they_resemble(side):
    labels, column = side * X[:, 0] > np.quantile(side * X[:, 0], 0.8), X[:, :1].copy()
    column[np.flatnonzero(labels)[::2]] = np.nan
    scores = grown(Recipe(2, 1.0, 1.0, 1.0, 1.0), column, labels, 1)(column)
    assert roc_auc_score(labels, scores) > 0.99


def test_text_is_split_by_value_and_not_by_order():
    level = (np.arange(4000) % 20 + 1).astype(np.float32)[:, None]
    booster, scores = fitted(level, level[:, 0] == 7, kinds=np.array([Kind.TEXT]))
    assert booster.splits[0].tolist() == [0, 0, 7, 7]
    assert (scores(np.array([[0], [7], [300]], np.float32)) > 0.5).tolist() == [False, True, False]


def test_balancing_the_classes_finds_more_positives():
    plain, balanced = (fitted(X[:4000], y[:4000], balance=b)[1](X[4000:]) >= 0.5 for b in (None, 1.0))
    assert balanced[y[4000:]].mean() > plain[y[4000:]].mean() + 0.05
