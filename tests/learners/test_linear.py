import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression

from imbalance_explorer.learners.linear import logistic
from imbalance_explorer.learners.training_rows import TrainingRows

X, y = make_classification(3000, 12, n_informative=6, weights=[0.9], flip_y=0.05, random_state=0)
X, y = (X - X.mean(axis=0)).astype(np.float32), y == 1


@pytest.mark.parametrize("balance, class_weight", [(None, None), (1.0, "balanced")])
def test_it_equals_scikit_learn(balance, class_weight):
    curvature = y.var() / 0.25 if balance else 1
    peer = LogisticRegression(C=curvature / 20, class_weight=class_weight, tol=1e-8).fit(X.astype(float), y)
    scores = logistic(TrainingRows(X, y), 0, 20, balance).scores(X)
    np.testing.assert_allclose(scores, peer.predict_proba(X)[:, 1], atol=0.01)
