"""The protocol's splits, and its choice of hidden size and penalty from the inner folds."""

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.studies.protocol import Protocol
from imbalance_explorer.studies.trials import Round
from imbalance_explorer.validation.partition import Partition


def protocol_splits(data: Dataset, protocol: Protocol, random_state: int) -> tuple[list[Round], list[Round]]:
    """Each repeat's inner folds, unless there is nothing to choose; and each repeat's own split."""
    inner, outer = [], []
    folds = protocol.folds if len(protocol.candidates) > 1 else 0
    for repeat in range(protocol.repeats):
        seed, *seeds = np.random.SeedSequence([random_state, repeat]).generate_state(1 + protocol.folds).tolist()
        partition = Partition.of(data, folds, protocol.test_size, seed, protocol.copies_together)
        outer.append(Round(repeat, None, partition, partition.test, seed))
        inner += [Round(repeat, k, partition, fold, seeds[k]) for k, fold in enumerate(partition.folds)]
    return inner, outer


def choose(merits: FloatArray, mode_across_repeats: bool) -> IntArray:
    """Each repeat's candidate, from merits of repeats × folds × candidates, where higher is better.

    Of several modes, the one with the best mean merit wins.
    """
    with np.errstate(invalid="ignore"):  # a typed formula may be infinite
        means = merits.mean(axis=1)
        means[np.isnan(means)] = -np.inf
        winners = means.argmax(axis=1)
        if not mode_across_repeats:
            return winners
        wins = np.bincount(winners)
        modes = np.flatnonzero(wins == wins.max())
        return np.full_like(winners, modes[means[:, modes].mean(axis=0).argmax()])
