"""The thesis's networks as members."""

from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.weighted_sums import MemberNetwork
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import train_network


def network(
    rows: TrainingRows, seed: int, loss: str, hidden: int = 7, epochs: int = 300, prior: float | None = None
) -> MemberNetwork:
    """With a `prior`, the penalty is that against the rows that the loss rests on, so it fades as they grow."""
    tiles = Tiles(rows.X, rows.y)
    evidence = len(rows.y) if loss == "cross_entropy" else min(tiles.positives, tiles.negatives)
    trained = train_network(tiles, loss, hidden, epochs, None if prior is None else prior / evidence, seed)
    return MemberNetwork(trained.weights, trained.hidden)
