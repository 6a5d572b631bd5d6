import numpy as np
import pandas as pd
import pytest
from imblearn.under_sampling import TomekLinks

from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.sampling.samplings import SAMPLINGS, smote, tomek
from tests.network.naive import problem


@pytest.mark.parametrize("flip", [False, True])
def test_tomek_drops_what_imbalanced_learn_drops(flip):
    X, y = problem(900, 4)
    expected = TomekLinks().fit_resample(X, y ^ flip)[0]
    assert len(expected) < len(X)
    np.testing.assert_array_equal(tomek(X, y ^ flip, 0)[0], expected)


@pytest.mark.parametrize("name", ["smote", "adasyn", "undersampling"])
@pytest.mark.parametrize("positives, gap", [(1, 0), (2, 0), (4, 0), (30, 100), (49, 0), (50, 0), (90, 0)])
def test_awkward_classes_still_come_out_balanced(name, positives, gap):
    y = np.arange(100) < positives
    X = np.random.default_rng(0).normal(size=(100, 3)) + gap * y[:, None]
    assert SAMPLINGS[name].resample(X, y, 0)[1].mean() == pytest.approx(0.5, abs=0.03)


@pytest.mark.parametrize("name", ["smote", "adasyn"])
def test_oversampling_invents_no_blend_of_categories(name):
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(
        {"x": rng.normal(size=200), "flag": rng.integers(2, size=200), "c": rng.choice([*"abcde"], 200)}
    )
    X = Encoder(frame).transform(frame)
    new = SAMPLINGS[name].resample(X, np.arange(200) < 12, 0)[0]
    assert len(np.unique(new[:, 0])) > 300
    assert set(map(tuple, new[:, 1:])) <= set(map(tuple, X[:, 1:]))


def test_smote_by_percentage():
    assert smote(*problem(600, 2), 0, percent=800)[1].sum() == 900
