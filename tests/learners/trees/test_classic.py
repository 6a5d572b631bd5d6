import numpy as np
import pytest
from sklearn import ensemble
from sklearn.calibration import CalibratedClassifierCV
from sklearn.datasets import make_classification
from sklearn.metrics import roc_auc_score

from imbalance_explorer.learners.bins import Bins
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.trees import classic as trees

X, y = make_classification(6000, 12, n_informative=6, weights=[0.8], flip_y=0.05, random_state=0)
X, y = X.astype(np.float32), y == 1


@pytest.mark.parametrize(
    "ours, peer",
    [(trees.adaboost, ensemble.AdaBoostClassifier()), (trees.gradient_boosting, ensemble.GradientBoostingClassifier())],
)
def test_boosting_equals_scikit_learn_when_every_value_has_its_own_bin(ours, peer):
    coarse, labels = X[:2000].round(1), y[:2000]
    expected = peer.set_params(random_state=0).fit(coarse, labels).predict_proba(coarse)[:, 1]
    np.testing.assert_allclose(ours(TrainingRows(coarse, labels), 0).scores(coarse), expected, atol=1e-4)


@pytest.mark.parametrize(
    "ours, peer, gap",
    [
        (trees.random_forest, ensemble.RandomForestClassifier(random_state=0), 0.04),
        (trees.extra_trees, ensemble.ExtraTreesClassifier(random_state=0), 0.04),
        (trees.bagging, ensemble.BaggingClassifier(random_state=0), 0.08),
        (trees.gradient_boosting, ensemble.GradientBoostingClassifier(random_state=0), 0.03),
        (trees.calibrated_adaboost, CalibratedClassifierCV(ensemble.AdaBoostClassifier(random_state=0)), 0.04),
    ],
)
def test_scores_on_new_rows_are_close_to_scikit_learn_and_as_good(ours, peer, gap):
    expected = peer.fit(X[:2000], y[:2000]).predict_proba(X[2000:])[:, 1]
    scores = ours(TrainingRows(X[:2000], y[:2000]), 0).scores(X[2000:])
    assert np.abs(scores - expected).mean() < gap
    assert roc_auc_score(y[2000:], scores) > roc_auc_score(y[2000:], expected) - 0.012


def test_full_grown_trees_send_each_training_row_to_its_own_leaf():
    np.testing.assert_array_equal(trees.extra_trees(TrainingRows(X[:1500], y[:1500]), 0).scores(X[:1500]), y[:1500])


@pytest.mark.parametrize("learner", [trees.adaboost, trees.gradient_boosting, trees.random_forest, trees.extra_trees])
def test_constant_features_give_one_finite_score(learner):
    scores = learner(TrainingRows(np.ones((40, 2), np.float32), np.arange(40) < 20), 0).scores(X[:5, :2])
    np.testing.assert_allclose(scores, 0.5, atol=0.05)


def test_bins_hold_their_values_and_a_common_value_wastes_none():
    column = np.r_[np.zeros(5000), X[:1000, 0]].astype(np.float32)
    bins = Bins.of(column[:, None])
    codes = bins.codes[0]
    assert (bins.low[0, codes] <= column).all() and (column <= bins.high[0, codes]).all()
    assert len(np.unique(codes)) == 256


@pytest.mark.parametrize("forest", [trees.random_forest, trees.extra_trees])
def test_only_a_large_minority_bounds_a_forests_trees(forest, monkeypatch):
    sample = TrainingRows(X[:4000], y[:4000])
    whole = forest(sample, 0)
    monkeypatch.setattr(trees, "MAX_MINORITY", sample.y.sum())
    np.testing.assert_array_equal(forest(sample, 0).values, whole.values)
    monkeypatch.setattr(trees, "MAX_MINORITY", sample.y.sum() // 3)
    bounded = forest(sample, 0)
    assert 0.3 < len(bounded.values) / len(whole.values) < 0.5
    ours, full = (roc_auc_score(y[4000:], model.scores(X[4000:])) for model in (bounded, whole))
    assert ours > full - 0.02
