import math

import numpy as np
import pytest

from imbalance_explorer.network.trainer import train_network
from imbalance_explorer.sampling.ramoboost import RAMOBoost

X = np.array([[0], [1], [10], [9], [11], [12], [20], [21]], np.float32)
y = np.arange(8) < 3
EVEN = np.full(8, 1 / 8)


class Fixed:
    """Stands for a network with these outputs on the rows of X."""

    def __init__(self, *outputs):
        self.outputs = np.array(outputs)

    def logits(self, X):
        return np.log(self.outputs / (1 - self.outputs))


def test_difficulty_grows_with_the_majority_neighbours():
    # The two nearest to 0 are 1 and 9; to 1, they are 0 and 9; to 10, they are 9 and 11.
    expected = [1 / (1 + math.exp(-0.3 * delta)) for delta in (1, 1, 2)]
    assert RAMOBoost(X, y, k1=2).difficulty == pytest.approx(expected)


def test_synthetic_rows_come_from_the_hard_rows_in_proportion():
    # With one partner each, rows made from 0 and 1 lie in [0, 1], and those from 10 in [1, 10].
    boost, rng = RAMOBoost(X, y, percent=1000, k1=1, k2=1, alpha=50), np.random.default_rng(0)
    weights = np.array([1, 1, 1, 0, 0, 0, 0, 0]) / 3
    rounds = [boost.draw(weights, rng) for _ in range(400)]
    assert all(labels[-30:].all() and not labels.all() for _, labels in rounds)
    synthetic = np.concatenate([rows[-30:, 0] for rows, _ in rounds])
    assert synthetic.min() >= 0 and synthetic.max() <= 10
    # Their difficulties are 1/2, 1/2 and 1, and 10 is drawn t times out of 8.
    share = sum(math.comb(8, t) * 2 ** (8 - t) / 3**8 * t / (t + (8 - t) / 2) for t in range(9))
    assert (synthetic > 1).mean() == pytest.approx(share, abs=0.03)


def test_categories_are_not_blended():
    rows = np.column_stack([X, np.arange(8) % 2]).astype(np.float32)
    drawn, _ = RAMOBoost(rows, y, percent=1000).draw(EVEN, np.random.default_rng(0))
    assert set(drawn[:, 1]) == {0, 1}


def test_two_rounds_follow_adaboost_m2():
    first, second = Fixed(0.9, 0.9, 0.2, 0.6, 0.1, 0.1, 0.1, 0.1), Fixed(0.6, 0.6, 0.9, *[0.2] * 5)
    networks = iter([first, second])
    committee = RAMOBoost(X, y).boost(lambda rows, seed: next(networks), seed=0, rounds=2)
    # The first round is right by .9 on six rows, and by .2 and .4 on the others: ε = 1/4, so β = 1/3.
    weights = (1 / 3) ** np.array([0.9, 0.9, 0.2, 0.4, 0.9, 0.9, 0.9, 0.9])
    loss = np.average([0.4, 0.4, 0.1, *[0.2] * 5], weights=weights)
    votes = [math.log(3), math.log((1 - loss) / loss)]
    assert committee.votes == pytest.approx(votes)
    average = np.average([first.outputs, second.outputs], axis=0, weights=votes)
    assert 1 / (1 + np.exp(-committee.logits(X))) == pytest.approx(average)


def test_a_round_worse_than_chance_gets_no_vote():
    networks = iter([Fixed(*np.where(y, 0.1, 0.9)), Fixed(*np.where(y, 0.8, 0.2))])
    committee = RAMOBoost(X, y).boost(lambda rows, seed: next(networks), seed=0, rounds=2)
    assert committee.votes == pytest.approx([0, math.log(4)])


@pytest.mark.parametrize("rare", [1, 2, 10])
@pytest.mark.parametrize("label", [True, False])
def test_boosted_networks_separate_distant_classes(rare, label):
    labels = (np.arange(60) < rare) == label
    rows = (np.random.default_rng(0).normal(size=(60, 2)) + 8 * labels[:, None] - 4).astype(np.float32)
    committee = RAMOBoost(rows, labels).boost(
        lambda tiles, seed: train_network(tiles, "cross_entropy", 2, 50, seed=seed), seed=0, rounds=5
    )
    assert ((committee.logits(rows) >= 0) == labels).all()
