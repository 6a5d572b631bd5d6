import numpy as np
import pytest
from scipy.spatial.distance import cdist

from imbalance_explorer.parallel import cancellable
from imbalance_explorer.sampling import neighbours, samplings
from imbalance_explorer.sampling.ramoboost import RAMOBoost
from imbalance_explorer.sampling.tree import LEAF, MOST_COMPARED, Tree
from imbalance_explorer.studies.methods import METHODS
from tests.network.naive import problem


@pytest.mark.parametrize(
    "rows, columns, count", [(1, 1, 1), (7, 3, 7), (LEAF, 16, 2), (LEAF + 1, 17, LEAF + 1), (3000, 40, 6)]
)
@pytest.mark.parametrize("levels", [1, 2, 9])
def test_the_tree_finds_the_nearest_rows_and_of_equals_the_earliest(rows, columns, count, levels):
    rng = np.random.default_rng(0)
    X, queries = rng.integers(levels, size=(rows, columns)), rng.integers(-1, levels + 1, size=(200, columns))
    every = cdist(queries, X)
    distances, found = Tree(X).nearest(queries, count)
    np.testing.assert_array_equal(found, every.argsort(kind="stable")[:, :count])
    np.testing.assert_allclose(distances, np.sort(every)[:, :count], rtol=1e-6)


def test_beyond_the_cap_nearly_all_neighbours_are_still_the_nearest():
    X = np.random.default_rng(0).normal(size=(4 * MOST_COMPARED, 16))
    true = cdist(X[:100], X).argsort()[:, :6]
    assert (Tree(X).nearest(X[:100], 6)[1][:, :, None] == true[:, None]).any(axis=2).mean() > 0.95


def test_every_sampling_gives_the_same_rows_by_the_tree_as_by_scikit_learn(monkeypatch):
    X, y = problem(2000, 5)

    def sampled():
        drawn = RAMOBoost(X, y).draw(np.full(len(y), 1 / len(y)), np.random.default_rng(0))
        rest = (METHODS[name].resample(X, y, 0, None) for name in ("smote", "adasyn", "smote_tomek", "wwe"))
        return [rows for rows, _ in (samplings.tomek(X, y, 0), drawn, *rest)]

    expected = sampled()
    for module in "samplings", "ramoboost", "wilson":
        monkeypatch.setattr(f"imbalance_explorer.sampling.{module}.is_large", lambda *_: True)
    monkeypatch.delattr(neighbours.NearestNeighbors, "fit")
    for ours, theirs in zip(sampled(), expected, strict=True):
        np.testing.assert_array_equal(ours, theirs)


def test_a_stop_ends_a_search():
    X, _ = problem(1000, 3)
    tree, found = Tree(X), None
    with cancellable(lambda: True):
        found = tree.nearest(X, 2)
    assert found is None
