import re
from decimal import Decimal, localcontext

import numpy as np
import pytest

import imbalance_explorer as ie
from imbalance_explorer.network.losses import log_error_ratio
from imbalance_explorer.plots.error_ratio import error_ratio_figures
from imbalance_explorer.studies.error_experiment import error_experiment
from imbalance_explorer.studies.error_ratio import cross_entropy_terms, two_gaussians, weighted_ratio

# The final R of an independent float64 implementation: the range of six medians, each of nine seeds.
REFERENCE = {
    "cross_entropy": {5: (1.7, 2.8), 50: (1.37, 1.54), 100: (1.18, 1.30), 200: (0.95, 1.06)},
    "weighted_cross_entropy": {5: (0.009, 0.014), 50: (0.23, 0.26), 100: (0.49, 0.54), 200: (0.96, 1.06)},
}


@pytest.mark.parametrize("loss", REFERENCE)
@pytest.mark.parametrize("minority", [5, 50, 100, 200])
def test_the_ratio_starts_at_the_class_ratio_and_ends_as_in_the_reference(loss, minority):
    runs = np.array([ie.error_ratio(loss, minority=minority, random_state=seed) for seed in range(9)])
    assert runs.shape == (9, 1001)
    assert runs[:, 0] == pytest.approx(minority / 200, rel=0.01)
    low, high = REFERENCE[loss][minority]
    slack = (high - low) / 2  # a seventh median falls outside the range of six two times in seven
    assert low - slack <= np.median(runs[:, -1]) <= high + slack


@pytest.mark.parametrize("optimizer", ["rprop", "gradient_descent", "adam"])
def test_separable_points_give_a_finite_logarithm(optimizer):
    ratio = ie.error_ratio(optimizer=optimizer, minority=5, separation=20, log=True)
    assert np.isfinite(ratio).all() and (ratio != 0).all()
    assert 0 < ratio.attrs["separable_from"] < 1000
    assert ie.error_ratio(optimizer=optimizer).attrs["separable_from"] is None


@pytest.mark.parametrize("dtype", [np.float32, float])
@pytest.mark.parametrize("positive, negative", [(0, 0), (-900, 5), (30, 45), (120, 3), (800, 900), (2000, 1)])
def test_the_logarithm_of_the_ratio_is_exact_however_small_the_sums(positive, negative, dtype):
    margins = dtype(positive) + np.arange(3, dtype=dtype), dtype(negative) + np.arange(7, dtype=dtype)
    with localcontext(prec=1000):
        sums = [sum((1 + Decimal(-float(margin)).exp()).ln() for margin in side) for side in margins]
        expected = float((sums[0] / sums[1]).ln())
    assert log_error_ratio(margins[0], -margins[1]) == pytest.approx(expected, abs=1e-5)


def test_the_figures_say_when_the_classes_have_become_separable():
    captions = {key: text for key, (_, text) in error_ratio_figures(error_experiment((5, 200), 5.0)).items()}
    ratio = ie.error_ratio(optimizer="rprop", minority=5, separation=5, log=True)
    assert f"separable, from iteration {ratio.attrs['separable_from']} with 5 positives" in captions["3.6"]
    assert re.search("0.025 → 10⁻?[⁰¹²³⁴-⁹]+ with 5,", captions["3.6"])
    assert "separable" not in error_ratio_figures()["3.3"][1]


def test_the_weighted_ratio_starts_at_one():
    assert weighted_ratio(ie.error_ratio(minority=5), 5)[0] == pytest.approx(1, rel=0.01)


def test_a_smaller_minority_is_part_of_a_larger_one():
    (few, y), (many, _) = two_gaussians(5), two_gaussians(50)
    assert (y.sum(), (~y).sum()) == (5, 200)
    assert set(map(tuple, few)) < set(map(tuple, many))


def test_the_weighted_positive_term_is_five_times_the_negative_as_the_thesis_says():
    plain, weighted = cross_entropy_terms(), cross_entropy_terms(0.2)
    assert plain.iloc[99].tolist() == pytest.approx([np.log(2)] * 2)
    assert weighted["positive"].to_numpy() == pytest.approx(5 * weighted["negative"].to_numpy()[::-1])


@pytest.mark.parametrize(
    "bad", [{"minority": 0}, {"minority": 201}, {"separation": -1}, {"optimizer": "sgd"}, {"loss": "nope"}]
)
def test_a_bad_setting_is_named(bad):
    with pytest.raises(ValueError, match=next(iter(bad))):
        ie.error_ratio(**bad)
