"""The protocol's splits, and its choice of hidden size and penalty from the inner folds."""

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.errors import DataError
from imbalance_explorer.studies.protocol import Protocol
from imbalance_explorer.studies.trials import Split
from imbalance_explorer.validation.stratified import fold_numbers, holdout, related_rows


def protocol_splits(data: Dataset, protocol: Protocol, random_state: int) -> tuple[list[Split], list[Split]]:
    """Each repeat's inner folds, unless there is nothing to choose; and each repeat's own split."""
    units = related_rows(data.X, data.groups) if protocol.copies_together else data.groups
    inner, outer = [], []
    for repeat in range(protocol.repeats):
        seed, *seeds = np.random.SeedSequence([random_state, repeat]).generate_state(1 + protocol.folds).tolist()
        training, test = holdout(data.y, protocol.test_size, seed, units)
        outer.append(Split(repeat, None, training, test, seed))
        if len(protocol.candidates) == 1:
            continue
        try:
            folds = fold_numbers(data.y[training], protocol.folds, seed, None if units is None else units[training])
        except DataError as error:
            raise DataError(f"Its training part is too small for {protocol.folds} folds. {error}") from None
        for fold in range(protocol.folds):
            inner.append(Split(repeat, fold, training[folds != fold], training[folds == fold], seeds[fold]))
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
