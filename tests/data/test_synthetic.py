import numpy as np
import pytest
from scipy.stats import multivariate_normal
from sklearn.model_selection import cross_val_score
from sklearn.neighbors import KNeighborsClassifier

from imbalance_explorer.data.loading import load
from imbalance_explorer.data.synthetic import SHAPES, bayes_boundary, gaussian_points, synthetic, true_probability


def test_gaussians_have_unit_covariance_and_the_asked_distance():
    X, y = gaussian_points(20_000, 30_000, 2 * np.sqrt(2), np.random.default_rng(0))
    for members, mean in ((y, 1), (~y, -1)):
        np.testing.assert_allclose(X[members].mean(axis=0), mean, atol=0.03)
        np.testing.assert_allclose(np.cov(X[members].T), np.eye(2), atol=0.03)


@pytest.mark.parametrize("prior", [0.01, 0.5, 0.8])
def test_the_classes_are_equally_likely_on_the_bayes_boundary(prior):
    mean = np.full(2, 1.5 / np.sqrt(2))
    point = [0.7, bayes_boundary(3, prior) - 0.7]
    positive, negative = (multivariate_normal(sign * mean).pdf(point) for sign in (1, -1))
    assert prior * positive == pytest.approx((1 - prior) * negative)


def test_the_true_probability_follows_from_the_two_densities():
    points = np.random.default_rng(0).normal(size=(5, 2))
    positive, negative = (np.exp(-np.square(points - mean / np.sqrt(2)).sum(axis=1) / 2) for mean in (1.5, -1.5))
    assert true_probability(points, 3, 0.1) == pytest.approx(0.1 * positive / (0.1 * positive + 0.9 * negative))


def test_noisy_labels_put_some_of_each_class_among_the_other():
    data = synthetic("noisy", rows=1100, separation=6)
    across = (data.X.sum(axis=1) > 0).to_numpy() != data.y
    assert (across[data.y].sum(), across[~data.y].sum()) == (15, 15)


def test_the_rare_class_lies_in_four_clusters_of_different_sizes():
    data = synthetic("clusters", rows=1100, separation=6)
    assert np.sign(data.X[data.y]).value_counts().tolist() == [40, 30, 20, 10]


@pytest.mark.parametrize("shape", [name for name in SHAPES if name != "noisy"])
def test_separation_sets_the_overlap(shape):
    sets = [synthetic(shape, rows=1000, ratio=1, separation=separation) for separation in (0, 2, 6)]
    none, some, wide = (cross_val_score(KNeighborsClassifier(15), data.X, data.y).mean() for data in sets)
    assert none < 0.56 and 0.75 < some < 0.92 and wide > 0.98


@pytest.mark.parametrize("shape", SHAPES)
def test_counts_follow_the_ratio_and_points_the_seed(shape):
    assert synthetic(shape, rows=1100).y.sum() == 100
    assert synthetic(shape, rows=300, ratio=0.5).y.sum() == 200
    assert load(shape).X.equals(synthetic(shape).X)
    assert not synthetic(shape, seed=1).X.equals(synthetic(shape).X)
