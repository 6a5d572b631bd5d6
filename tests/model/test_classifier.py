import pickle

import numpy as np
import pytest
from sklearn.model_selection import GridSearchCV
from sklearn.pipeline import make_pipeline
from sklearn.preprocessing import StandardScaler
from sklearn.utils.estimator_checks import parametrize_with_checks

import imbalance_explorer as ie
from tests.network.naive import problem

X, y = problem(600, 3)
SMALL = {"members": ["logistic_regression", "random_forest", "ola"], "samplings": ["none", "smote"]}


@parametrize_with_checks(
    [ie.ParetoEnsembleClassifier(members=["logistic_regression+none", "bagging+smote"], folds=2, n_jobs=1)]
)
def test_scikit_learn_checks(estimator, check):
    check(estimator)


@pytest.mark.parametrize("positive, negative", [("bad", "good"), (2, 1), (1, 2)])
def test_it_answers_in_the_users_labels(positive, negative):
    plain = ie.ParetoEnsembleClassifier(**SMALL).fit(X, y)
    model = ie.ParetoEnsembleClassifier(**SMALL).fit(X, np.where(y, positive, negative))
    np.testing.assert_array_equal(model.predict(X), np.where(plain.predict(X), positive, negative))
    np.testing.assert_array_equal(model.decision_function(X) > 0, model.predict(X) == model.classes_[1])
    np.testing.assert_allclose(
        model.predict_proba(X)[:, list(model.classes_).index(positive)], plain.predict_proba(X)[:, 1]
    )


def test_it_works_in_a_pipeline_a_grid_search_and_a_pickle():
    pipeline = make_pipeline(StandardScaler(), ie.ParetoEnsembleClassifier(**SMALL))
    grid = {"paretoensembleclassifier__rule": ["auto", "FS"]}
    search = GridSearchCV(pipeline, grid, scoring="balanced_accuracy", cv=2, error_score="raise").fit(X, y)
    assert search.best_score_ > 0.6
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(search)).predict_proba(X), search.predict_proba(X))


def test_the_whole_default_pool_pickles():
    model = ie.ParetoEnsembleClassifier("FS").fit(X, y)
    np.testing.assert_array_equal(pickle.loads(pickle.dumps(model)).decision_function(X), model.decision_function(X))


def test_a_misspelt_rule_lists_the_real_ones():
    with pytest.raises(ValueError, match=r'Unknown rule "tb"\. Did you mean "TB"\? Use one of auto'):
        ie.ParetoEnsembleClassifier("tb").fit(X, y)
