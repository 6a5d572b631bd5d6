import numpy as np
import pytest
from scipy.special import expit

from imbalance_explorer.ensembles import weights
from imbalance_explorer.ensembles.blend import Blend, integer_scores
from imbalance_explorer.ensembles.weights import weigh

RNG = np.random.default_rng(0)
A, B, NOISE = RNG.normal(size=(3, 40_000))
TRUTH = expit(A + 0.5 * B - 3)
Y, ROWS = RNG.random(len(A)) < TRUTH, np.arange(len(A))
# The second overstates risk and is too sure of itself, as after resampling; the last ranks rows backwards.
SCORES = [integer_scores(expit(margin)) for margin in (A - 3, 2 * B, NOISE, -A)]


@pytest.mark.parametrize("most_rows", [40_000, 8000])
def test_it_recovers_the_true_risk_from_members_that_each_know_a_part(most_rows, monkeypatch):
    monkeypatch.setattr(weights, "MOST_ROWS", most_rows)
    weighing = weigh(SCORES[:2], Y, ROWS)
    blended = weighing.blend(weighing.chosen)(SCORES[:2])
    assert np.corrcoef(np.log(blended), np.log(TRUTH))[0, 1] > 0.995
    assert blended.mean() == pytest.approx(Y.mean(), rel=0.2)


def test_members_that_know_nothing_get_no_weight():
    assert weigh(SCORES, Y, ROWS).chosen.tolist() == [0, 1]


def test_twins_share_their_weight():
    np.testing.assert_allclose(weigh([SCORES[0]] * 3, Y, ROWS).weights, 1 / 3, atol=1e-6)


def test_only_the_given_rows_count():
    first, second = (weigh(SCORES, np.r_[Y[:5000], rest], ROWS[:5000]) for rest in (Y[5000:], ~Y[5000:]))
    np.testing.assert_array_equal([first.weights, first.offsets], [second.weights, second.offsets])


def test_constant_members_give_the_share_of_positives():
    flat = [np.full(len(Y), score, np.uint16) for score in (0, 30_000)]
    weighing = weigh(flat, Y, ROWS)
    np.testing.assert_allclose(weighing.blend(weighing.chosen)(flat), Y.mean(), rtol=0.01)


def test_a_plain_blend_is_the_exact_mean():
    assert Blend.plain(3)([np.array([score], np.uint16) for score in (10_000, 20_000, 60_000)]) == [0.5]
