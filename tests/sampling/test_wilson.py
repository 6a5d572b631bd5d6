import numpy as np
import pytest
from imblearn.utils.estimator_checks import estimator_checks_generator

from imbalance_explorer.sampling.wilson import WeightedWilsonEditing


def test_the_weighted_distance_drops_a_row_that_the_plain_one_keeps():
    # Weights are 3/4 and 1/4. The row at 2 has majority rows at 1, 2 and 3 (weighted .75, 1.5, 2.25) and
    # minority rows at 4 and 5 (1, 1.25), so it is outvoted 2 to 1. The row at 1 has .75, .75 and 1.25.
    X = np.array([[-3.0], [-2], [-1], [0], [1], [2], [6], [7]])
    y = np.array(["common"] * 6 + ["rare"] * 2)
    new_X, new_y = WeightedWilsonEditing().fit_resample(X, y)
    assert new_X.ravel().tolist() == [-3, -2, -1, 0, 1, 6, 7]
    assert new_y.tolist() == ["common"] * 5 + ["rare"] * 2


@pytest.mark.parametrize("k", [1, 3, 4])
def test_editing_matches_a_naive_version(k):
    y = np.arange(120) < 30
    X = np.random.default_rng(0).normal(size=(120, 3)) + y[:, None]
    distances = np.linalg.norm(X[:, None] - X, axis=2) * np.where(y, 30 / 120, 90 / 120) ** (1 / 3)
    np.fill_diagonal(distances, np.inf)
    kept = [i for i in range(120) if y[i] or y[np.argsort(distances[i])[:k]].sum() <= k / 2]
    sampler = WeightedWilsonEditing(n_neighbors=k)
    sampler.fit_resample(X, y)
    assert sampler.sample_indices_.tolist() == kept
    assert len(kept) < 120


def test_a_class_is_never_emptied():
    X, y = np.array([[-10.0], [0], [10], [1], [-1]]), np.array([0, 0, 0, 1, 1])
    assert len(WeightedWilsonEditing().fit_resample(X, y)[1]) == 5


@pytest.mark.parametrize(("estimator", "check"), list(estimator_checks_generator(WeightedWilsonEditing())))
def test_it_keeps_the_contract_of_a_sampler(estimator, check):
    check(estimator)
