import numpy as np
import pandas as pd
import pytest
from sklearn.utils.estimator_checks import parametrize_with_checks

import imbalance_explorer as ie
from tests.network import naive

X, y = naive.problem(600, 4)


@parametrize_with_checks([ie.NetworkClassifier(), ie.NetworkClassifier("cross_entropy", "rprop")])
def test_scikit_learn_checks(estimator, check):
    check(estimator)


def test_the_seed_decides_the_model():
    first, again, other = (ie.NetworkClassifier(random_state=s).fit(X, y).decision_function(X) for s in (3, 3, 4))
    np.testing.assert_array_equal(first, again)
    assert not np.array_equal(first, other)


@pytest.mark.parametrize("positive, negative", [("bad", "good"), ("yes", "no"), (1, 2), (2, 1), (1.0, -1.0)])
def test_the_rarer_label_is_positive_whatever_it_is_called(positive, negative):
    expected = ie.NetworkClassifier("f1").fit(X, y).predict(X)
    model = ie.NetworkClassifier("f1").fit(X, np.where(y, positive, negative))
    np.testing.assert_array_equal(model.predict(X), np.where(expected, positive, negative))
    np.testing.assert_array_equal(model.decision_function(X) > 0, model.predict(X) == model.classes_[1])


def test_true_is_positive_even_when_common():
    assert ie.NetworkClassifier(epochs=1).fit(X, ~y).pos_label_ is True


def test_an_unknown_pos_label_is_named():
    with pytest.raises(ValueError, match="pos_label='Yes' is not one of the labels"):
        ie.NetworkClassifier(pos_label="Yes").fit(X, np.where(y, "yes", "no"))


def test_text_and_gaps_carry_signal():
    frame = pd.DataFrame({"kind": np.where(y, "rare", "usual"), "size": np.where(y, np.nan, X[:, 0])})
    for column in frame:
        assert ie.NetworkClassifier().fit(frame[[column]], y).score(frame[[column]], y) == 1


def test_a_misspelt_loss_lists_the_real_ones():
    with pytest.raises(ValueError, match=r"Unknown loss gmean.*g_mean"):
        ie.NetworkClassifier("gmean").fit(X, y)
