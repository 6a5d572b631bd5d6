import numpy as np
import pandas as pd
import pytest

from imbalance_explorer.data.checks.groups import group_numbers
from imbalance_explorer.errors import DataError
from imbalance_explorer.validation.stratified import fold_numbers, holdout, related_rows, thin_to_ratio

rng = np.random.default_rng(0)
y = rng.permutation(1200) < 120


def test_splits_are_stratified():
    train, test = holdout(y, 0.25, seed=0)
    assert sorted([*train, *test]) == list(range(1200))
    assert (len(test), y[test].sum()) == (300, 30)
    assert np.bincount(fold_numbers(y, 3, seed=0)[y]).tolist() == [40, 40, 40]


@pytest.mark.parametrize("count", [8, 300])
def test_a_group_stays_on_one_side(count):
    groups = rng.integers(count, size=1200)
    train, test = holdout(y, 0.25, 0, groups)
    assert not set(groups[train]) & set(groups[test])
    assert pd.Series(fold_numbers(y, 3, 0, groups)).groupby(groups).nunique().max() == 1


def test_copies_and_groups_chain_into_one_unit():
    X = rng.normal(size=(6, 4))
    X[1] = X[2]
    units = related_rows(X, group_numbers(["a", "a", "b", "b", None, None]))
    assert pd.factorize(units)[0].tolist() == [0, 0, 0, 0, 1, 2]


def test_repeats_of_few_values_are_not_copies():
    assert related_rows(rng.integers(2, size=(1000, 5))) is None


def test_too_few_positives_says_how_many_are_needed():
    with pytest.raises(DataError, match="at least 3 positive rows, and there are 2"):
        fold_numbers(np.arange(50) < 2, 3, seed=0)


@pytest.mark.parametrize("ratio, counts", [(1, (120, 120)), (4, (120, 480)), (9, (120, 1080)), (90, (12, 1080))])
def test_thinning_cuts_the_majority_below_the_own_ratio_and_the_minority_above(ratio, counts):
    kept = y[thin_to_ratio(y, ratio, seed=0)]
    assert (kept.sum(), (~kept).sum()) == counts
