import numpy as np
import pandas as pd
import pytest
from sklearn.metrics import roc_auc_score

from imbalance_explorer.errors import DataError
from imbalance_explorer.learners.encodings.binned import bin_columns
from imbalance_explorer.learners.encodings.columns import Columns
from imbalance_explorer.learners.encodings.derived import derive
from imbalance_explorer.learners.encodings.table import QUANTILES, SPLINES
from imbalance_explorer.learners.kinds import Kind
from imbalance_explorer.learners.training_rows import TrainingRows, thinned
from imbalance_explorer.validation.at_random import AtRandom
from imbalance_explorer.validation.forward import ForwardInTime

SIZE = 6000


def derived(frame, y, kind, plan=None):
    """The first derived column of this kind: for the training rows, and as they would get it were they new."""
    columns = Columns.of(frame)
    X = columns.transform(frame)
    step, rows = derive(TrainingRows(X, y, plan or AtRandom(), known_kinds=columns.kinds), 0)
    place = kind.among(rows.kinds)[0]
    return rows.X[:, place], step.transform(X)[:, place]


def texts(codes):
    return [f"v{code}" for code in codes]


def test_a_rows_target_mean_knows_nothing_of_its_own_label():
    rng = np.random.default_rng(0)
    y = rng.random(SIZE) < 0.3
    own, as_new = derived(pd.DataFrame({"shop": texts(rng.integers(1000, size=SIZE))}), y, Kind.TARGET_MEAN)
    assert roc_auc_score(y, own) == pytest.approx(0.5, abs=0.03)
    assert roc_auc_score(y, as_new) > 0.7


def test_nor_of_its_own_group():
    person = np.arange(SIZE) % 600
    frame, y = pd.DataFrame({"address": texts(person)}), person < 150
    assert roc_auc_score(y, derived(frame, y, Kind.TARGET_MEAN)[0]) > 0.99
    assert not derived(frame, y, Kind.TARGET_MEAN, AtRandom(person))[0].any()


def test_nor_of_later_rows():
    rng = np.random.default_rng(0)
    shop = rng.integers(20, size=SIZE)
    frame, y = pd.DataFrame({"shop": texts(shop)}), rng.random(SIZE) < shop / 30
    plan, other = ForwardInTime.of(pd.Series(np.arange(SIZE)), None, "", False), y.copy()
    other[4000:] = rng.permutation(y[4000:])
    before, after = (derived(frame, labels, Kind.TARGET_MEAN, plan)[0] for labels in (y, other))
    np.testing.assert_array_equal(before[:4000], after[:4000])
    assert (before[5000:] != after[5000:]).any()


def test_two_columns_that_matter_only_together_are_paired():
    rng = np.random.default_rng(0)
    frame = pd.DataFrame(rng.integers(20, size=(SIZE, 5)))
    y = (rng.random((20, 20)) < 0.2)[frame[1], frame[3]]
    assert roc_auc_score(y, derived(frame, y, Kind.PAIR_MEAN)[0]) > 0.99


def test_the_difference_of_two_columns_that_move_together_is_a_column():
    a, gap, noise = np.random.default_rng(0).normal(size=(3, SIZE))
    own, as_new = derived(pd.DataFrame({"a": a, "noise": noise, "b": a + gap / 10}), gap > 1, Kind.DIFFERENCE)
    assert abs(np.corrcoef(own, gap)[0, 1]) > 0.99
    np.testing.assert_array_equal(own, as_new)


def test_a_value_of_one_row_is_not_kept():
    columns = Columns.of(pd.DataFrame({"name": ["b", "a", "Ada Lovelace", "b", "a", "b", None, None]}))
    assert columns.levels == (("b", "", "a"),)
    assert columns.transform(pd.DataFrame({"name": ["a", None, "new"]})).ravel().tolist() == [3, 2, 0]


def test_large_numbers_that_lie_close_stay_apart_and_infinity_is_refused():
    X = 1e12 + np.arange(100.0)[:, None]
    assert len(np.unique(Columns.of(X).transform(X))) == 100
    with pytest.raises(DataError, match="holds infinity"):
        Columns.of(X).transform(X * np.inf)


def test_bins_equal_a_search_and_a_new_gap_is_the_median():
    X = np.random.default_rng(0).lognormal(size=(SIZE, 1)).astype(np.float32)
    step, rows = bin_columns(TrainingRows(X, X[:, 0] > 2), 0)
    np.testing.assert_array_equal(rows.X[:, 0], np.searchsorted(step.edges[0], X[:, 0]))
    assert step.transform(np.array([[np.nan], [-1], [1e20]])).ravel().tolist() == pytest.approx([128, 0, 255], abs=3)


@pytest.mark.parametrize("encodings", [QUANTILES, SPLINES])
def test_quantiles_tame_a_heavy_tail_and_mark_gaps(encodings):
    X = np.random.default_rng(0).pareto(0.5, (SIZE, 1)).astype(np.float32)
    X[::10] = np.nan
    rows = TrainingRows(X, np.arange(SIZE) % 7 == 0)
    for encoding in encodings:
        _, rows = encoding.learn(rows, 0)
    assert np.abs(rows.X).max() < 3.5 and np.abs(rows.X.mean(axis=0)).max() < 1e-3
    assert rows.X[:, 0].std() == pytest.approx(0.95, abs=0.03)
    np.testing.assert_array_equal(rows.X[:, -1] > 0, np.isnan(X[:, 0]))


@pytest.mark.parametrize("positives, kept", [(30, 30), (400, 100), (950, 150)])
def test_thinning_spares_the_rarer_class(positives, kept):
    y = np.arange(1000) < positives
    rows = thinned(y, 200, 0)
    assert (len(set(rows)), y[rows].sum()) == (200, kept)
