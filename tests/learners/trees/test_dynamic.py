from types import SimpleNamespace

import numpy as np
import pytest
from sklearn.datasets import make_classification
from sklearn.linear_model import LogisticRegression
from sklearn.tree import DecisionTreeClassifier

from imbalance_explorer.learners.trees.dynamic import SELECTORS, DynamicSelection
from tests.learners.oracle import DESLIB

X, y = make_classification(1200, 6, n_informative=4, weights=[0.7], flip_y=0.1, random_state=0)


@pytest.mark.parametrize(
    "name, base",
    [(name, DecisionTreeClassifier) for name in SELECTORS]
    + [(name, LogisticRegression) for name in ("a_priori", "meta_des")],
)
def test_scores_equal_deslib_on_the_same_classifiers(name, base):
    pool = [base(random_state=0).fit(X[i : i + 40], y[i : i + 40]) for i in range(0, 400, 40)]
    options = {"selection_method": "best"} if name in ("a_priori", "mcb", "ola") else {}
    if name == "meta_des":
        options["voting"] = "soft"
    expected = DESLIB[name](pool, **options).fit(X[400:800], y[400:800]).predict_proba(X[800:])[:, 1]

    def outputs(rows):
        return np.column_stack([member.predict_proba(rows)[:, 1] for member in pool])

    scores = DynamicSelection.of(SimpleNamespace(each=outputs), X[400:800], y[400:800] == 1).scores(X[800:])[
        list(SELECTORS).index(name)
    ]
    if name == "meta_des" and base is DecisionTreeClassifier:
        # Profiles of 0s and 1s tie by the dozen, and each neighbour search breaks ties its own way.
        assert np.mean((scores > 0.5) == (expected > 0.5)) > 0.93
    else:
        np.testing.assert_allclose(scores, expected, atol=1e-9)
