import numpy as np
import pytest
from scipy.special import expit
from scipy.stats import binomtest, norm
from sklearn.calibration import _sigmoid_calibration
from sklearn.metrics import brier_score_loss

from imbalance_explorer.metrics.calibration import Platt, reliability
from imbalance_explorer.metrics.intervals import Blocks
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.metrics.table import confusion, metric_named
from imbalance_explorer.metrics.thresholds import Threshold


def drawn(seed, rows=400, copies=1):
    """Unit Gaussians 1.5 apart, with one row in five positive."""
    rng = np.random.default_rng(seed)
    y = rng.random(rows) < 0.2
    z, units = rng.normal(size=rows) + 1.5 * y, np.arange(rows * copies) % rows
    probabilities = expit(1.5 * (z - 0.75) + np.log(0.25))[units]
    blocks = (Blocks.of_groups(y[units], units),) if copies > 1 else ()
    return Scorecard(y[units], expit(z)[units], z[units] > 0.75, lambda: probabilities, blocks)


@pytest.mark.parametrize("copies", [1, 5])
def test_intervals_cover_the_truth_about_95_times_in_100(copies):
    huge = drawn(999, 2_000_000)
    truth = {"g_mean": norm.cdf(0.75), "fnr": norm.cdf(-0.75), "roc_auc": norm.cdf(1.5 / np.sqrt(2))}
    truth |= {name: huge[name] for name in ("f1", "average_precision", "brier")}
    cards = [drawn(seed, copies=copies) for seed in range(150)]
    for name, value in truth.items():
        covered = np.mean([low <= value <= high for low, high in (card.interval(name) for card in cards)])
        assert 0.89 < covered < 0.995, name


def test_a_rate_has_wilsons_interval():
    card = drawn(0)
    expected = binomtest(card.counts[0], card.y.sum()).proportion_ci(method="wilson")
    assert card.interval("tpr") == pytest.approx(expected, abs=1e-6)
    assert card["brier"] == pytest.approx(brier_score_loss(card.y, card.probabilities))


def test_a_perfect_score_on_few_positives_is_not_certain():
    y = np.arange(100) < 10
    assert Scorecard(y, y * 1.0, y, lambda: y * 1.0).interval("g_mean")[0] < 0.93


def test_pairing_tells_apart_classifiers_whose_intervals_overlap():
    card = drawn(0, 2000)
    called = card.called.copy()
    called[np.flatnonzero(card.y & card.called)[:15]] = False
    worse = Scorecard(card.y, card.scores, called, lambda: card.probabilities)
    assert worse.interval("g_mean")[1] > card.interval("g_mean")[0]
    assert card.lead_over(worse)[0] > 0 > worse.lead_over(card)[1]
    assert card.lead_over(card)[0] < 0 < card.lead_over(card)[1]


@pytest.mark.parametrize("gap", [0, 30])
def test_platt_scaling_matches_scikit_learn(gap):
    card = drawn(0)
    scores = card.scores + gap * card.y
    slope, offset = _sigmoid_calibration(scores, card.y)
    np.testing.assert_allclose(Platt.fit(card.y, scores)(scores), expit(-slope * scores - offset), atol=2e-3)


def test_true_probabilities_lie_on_the_diagonal():
    card = drawn(0, 100_000)
    bands = reliability(card.y, card.probabilities)
    np.testing.assert_allclose(bands["observed"], bands["stated"], atol=0.03)


@pytest.mark.parametrize("aim", ["g_mean", "f1", "mcc", "5*FN + FP", "0.001*FN + FP"])
def test_a_tuned_threshold_is_as_good_as_any(aim):
    card, metric = drawn(0), metric_named(aim)
    every = metric(confusion(card.y, card.scores >= np.r_[card.scores, 2][:, None]))
    reached = metric(confusion(card.y, card.scores >= Threshold(aim).on(card.y, card.scores)))
    assert reached == (every.max() if metric.higher_is_better else every.min())


@pytest.mark.parametrize("cap", [0, 0.05, 1])
def test_a_cap_on_false_alarms_finds_the_most_positives_within_it(cap):
    card = drawn(0)
    every = confusion(card.y, card.scores >= np.r_[card.scores, 2][:, None])
    tp, fp, _, tn = confusion(card.y, card.scores >= Threshold(max_fpr=cap).on(card.y, card.scores))
    assert fp / (fp + tn) <= cap
    assert tp == every[every[:, 1] <= cap * (fp + tn), 0].max()


def test_the_prior_threshold_falls_midway_between_two_gaussians():
    card = drawn(0, 50_000)
    assert Threshold("prior").on(card.y, card.scores) == pytest.approx(expit(0.75), abs=0.01)


@pytest.mark.parametrize("aim", ["tpr", "tnr", "fpr", "fnr", "TN / N", "FN", "2 * RECALL", "TP"])
def test_an_aim_that_a_constant_answer_meets_is_refused(aim):
    with pytest.raises(ValueError, match="Use max_fpr"):
        Threshold.of(aim, None, None)


@pytest.mark.parametrize("aim", ["precision", "accuracy", "adjusted_g_mean", "1e-6 * FN + FP"])
def test_an_aim_that_counts_both_errors_is_taken(aim):
    assert Threshold.of(aim, None, None) == Threshold(aim)
