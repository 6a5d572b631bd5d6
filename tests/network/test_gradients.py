import numpy as np
import pytest

from imbalance_explorer.network.tiles import SHARD, TILE, Tiles
from imbalance_explorer.network.trainer import Network, Trainer
from tests.network import naive


def assert_gradient_is_right(loss, rows, features, units, l2):
    X, y = naive.problem(rows, features)
    start = Network.random(features, units, seed=1, spread=0.8)
    trainer = Trainer(Tiles(X, y), start, loss, l2=l2, warm_up=0)
    trainer.run(1)
    expected = naive.gradient(loss, start.weights, X, y, units, l2)
    np.testing.assert_allclose(trainer.gradient, expected, atol=2e-5 * np.abs(expected).max())


@pytest.mark.parametrize("l2", [0, 0.05])
@pytest.mark.parametrize("loss", naive.LOSSES)
def test_gradient_matches_finite_differences(loss, l2):
    assert_gradient_is_right(loss, 300, 5, 3, l2)


@pytest.mark.parametrize("loss", ["cross_entropy", "g_mean"])
@pytest.mark.parametrize(
    "rows, features, units",
    [(2, 1, 1), (17, 2, 2), (6 * TILE, 3, 4), (6 * TILE + 6, 7, 5), (500, 12, 7), (130, 9, 14), (2 * SHARD, 2, 6)],
)
def test_gradient_is_right_at_the_edges_of_blocks_tiles_and_shards(loss, rows, features, units):
    assert_gradient_is_right(loss, rows, features, units, 0.01)
