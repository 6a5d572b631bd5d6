from dataclasses import replace

import numpy as np
import pandas as pd

from imbalance_explorer.data.synthetic import synthetic
from imbalance_explorer.studies.protocol import PRESETS, Protocol
from imbalance_explorer.studies.selection import choose, protocol_splits

DATA = synthetic("gaussians", rows=200, ratio=4)


def straddled(data, protocol, units):
    inner, outer = protocol_splits(data, protocol, 0)
    return any(set(units[split.pair.training]) & set(units[split.pair.scored]) for split in inner + outer)


def test_inner_folds_share_out_the_training_part_alone():
    inner, outer = protocol_splits(DATA, Protocol(repeats=2, folds=3), 0)
    for split in outer:
        folds = [fold for fold in inner if fold.repeat == split.repeat]
        assert (len(folds), len(split.pair.scored)) == (3, 60)
        assert sorted(np.concatenate([fold.pair.scored for fold in folds])) == split.pair.training.tolist()
        assert all(sorted([*fold.pair.training, *fold.pair.scored]) == split.pair.training.tolist() for fold in folds)
    assert outer[0].pair.scored.tolist() != outer[1].pair.scored.tolist()


def test_groups_always_stay_together_and_copies_do_outside_the_thesis_presets():
    twice, units = replace(DATA, X=pd.concat([DATA.X] * 2), y=np.tile(DATA.y, 2)), np.tile(np.arange(200), 2)
    thesis = PRESETS["chapter_4"].protocol
    assert not straddled(twice, Protocol(), units)
    assert straddled(twice, thesis, units)
    assert not straddled(replace(twice, groups=units), thesis, units)


def test_the_choice_is_each_repeats_best_or_their_mode():
    merits = np.array([[[0.5, 0.6, np.nan]], [[0.9, 0.1, 0.2]], [[0.1, 0.2, 0.0]]])
    assert choose(merits, mode_across_repeats=False).tolist() == [1, 0, 1]
    assert choose(merits, mode_across_repeats=True).tolist() == [1, 1, 1]
    assert choose(merits[:2], mode_across_repeats=True).tolist() == [0, 0]  # a tie goes to the best mean
