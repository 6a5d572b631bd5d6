"""Coverage by simulation, where rows depend on each other."""

import numpy as np
import pytest

from imbalance_explorer.metrics.intervals import Blocks
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.validation.forward import ForwardInTime


def card(y, called, blocks):
    return Scorecard(y, called * 1.0, called, lambda: called * 1.0, blocks)


def covered(cards, tpr, fpr=0.1):
    truths = {"tpr": tpr, "g_mean": np.sqrt(tpr * (1 - fpr))}
    return min(np.mean([low <= t <= high for low, high in (c.interval(n) for c in cards)]) for n, t in truths.items())


def grouped(rng, count, tpr, likeness):
    """Each positive person has their own chance of being found, from a beta whose mean is `tpr`."""
    groups = np.repeat(np.arange(count + 60), rng.integers(3, 40, count + 60))
    y, total = groups < count, 1 / likeness - 1
    chance = np.where(y, rng.beta(tpr * total, (1 - tpr) * total, count + 60)[groups], 0.1)
    return card(y, rng.random(len(y)) < chance, (Blocks.of_groups(y, groups),))


def bursty(rng, bursts, length, tpr):
    """Most positives come in bursts of `length` days, each of which is largely found or largely missed."""
    day = np.repeat(np.arange(90), 60)
    stormy = np.isin(day // length, rng.choice(90 // length, bursts, replace=False))
    y = rng.random(len(day)) < np.where(stormy, 0.5, 0.01)
    chance = np.where(y, rng.beta(tpr, 1 - tpr, 90)[day // length], 0.1)
    return card(y, rng.random(len(y)) < chance, ForwardInTime(day, np.arange(90)).blocks(y))


@pytest.mark.parametrize("count", [5, 10, 30])
@pytest.mark.parametrize("tpr, likeness", [(0.62, 0.99), (0.9, 0.99), (0.8, 0.5)])
def test_intervals_hold_with_few_positive_groups(count, tpr, likeness):
    rng = np.random.default_rng(count)
    assert covered([grouped(rng, count, tpr, likeness) for _ in range(200)], tpr) >= 0.92


@pytest.mark.parametrize("bursts, length", [(3, 1), (8, 1), (4, 5)])
def test_intervals_hold_when_positives_come_in_bursts(bursts, length):
    rng = np.random.default_rng(bursts)
    assert covered([bursty(rng, bursts, length, 0.75) for _ in range(150)], 0.75) >= 0.92


def test_three_patients_all_found_are_three_cases():
    groups = np.arange(3000) // 100
    assert card(groups < 3, groups < 3, (Blocks.of_groups(groups < 3, groups),)).interval("tpr")[0] < 0.55


def test_independent_rows_in_many_periods_lose_little_precision():
    rng = np.random.default_rng(0)
    y, day = rng.random(9000) < 0.1, np.arange(9000) // 100
    called = rng.random(9000) < np.where(y, 0.7, 0.1)
    dated, plain = (card(y, called, b).interval("g_mean") for b in (ForwardInTime(day, np.arange(90)).blocks(y), ()))
    assert np.ptp(plain) <= np.ptp(dated) < 1.6 * np.ptp(plain)
