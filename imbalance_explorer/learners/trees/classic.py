"""The pool's tree learners, with scikit-learn's default settings, over binned features."""

import math
from dataclasses import astuple, replace

import numpy as np

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.learners.kinds import Kind
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.learners.trees.cuts import Scratch
from imbalance_explorer.learners.trees.dynamic import DynamicSelection
from imbalance_explorer.learners.trees.fitted import ADAPTIVE, BAGGED, GRADIENT, RANDOM_CUTS, CalibratedTrees, Trees
from imbalance_explorer.learners.trees.kernel import Growth, Job, grow
from imbalance_explorer.metrics.calibration import Platt
from imbalance_explorer.parallel import checkpoint
from imbalance_explorer.sampling.samplings import minority

# With more, as after oversampling a large table, each tree of a forest draws only enough rows to hold this many.
# Deep trees cost more than their rows, and a bound on all rows would starve a rare class.
MAX_MINORITY = 50_000
MAX_HELD_OUT = 8000  # keeps dynamic selection's neighbour search linear in the rows; the trees get the rest
_WORK_FOR_A_CALL = 4_000_000  # rows × features × trees, after which a stop gets its turn
_PRIOR_VOTES = 0.1  # for each tree


def _grown(
    kind: int, rows: TrainingRows, seed: int, count: int, depth: int = 0, tries: int = 0, used: IntArray | None = None
) -> Trees:
    """No `depth` grows the trees in full; no `tries` looks at every feature."""
    bins, y, size = rows.bins, np.array(rows.y), len(rows.y)
    used = np.arange(size) if used is None else used
    start = math.log(y[used].sum() / (~y[used]).sum()) if kind == GRADIENT else 0.0
    share = min(MAX_MINORITY / max(minority(y[used])[1], 1), 1.0)
    job = Job(kind, depth or size, tries or len(bins.codes), share, bins.codes, bins.low, bins.high, y, used)
    room = count * (2 ** (depth + 1) if depth else 2 * len(used))  # the pages that stay unused cost nothing
    growth, scratch = Growth.of(count, room, y, start), Scratch.of(size, len(bins.codes))
    trees, nodes, goes_on = 0, 0, True
    while goes_on and trees < count:
        checkpoint()
        last = min(trees + 1 + _WORK_FOR_A_CALL // (len(used) * job.tries), count)
        trees, nodes, goes_on = grow(job, growth, scratch, trees, last, nodes, seed)
    links, values = growth.links[:nodes].copy(), growth.values[:nodes].copy()
    return Trees(kind, start, sum(growth.votes[:trees].tolist()), growth.roots[:trees], links, values)


def random_forest(rows: TrainingRows, seed: int) -> Trees:
    return _grown(BAGGED, rows, seed, 100, tries=math.isqrt(rows.X.shape[1]))


def extra_trees(rows: TrainingRows, seed: int) -> Trees:
    return _grown(RANDOM_CUTS, rows, seed, 100, tries=math.isqrt(rows.X.shape[1]))


def bagging(rows: TrainingRows, seed: int, used: IntArray | None = None) -> Trees:
    return _grown(BAGGED, rows, seed, 10, used=used)


def gradient_boosting(rows: TrainingRows, seed: int) -> Trees:
    return _grown(GRADIENT, rows, seed, 100, depth=3)


def adaboost(rows: TrainingRows, seed: int, used: IntArray | None = None) -> Trees:
    return _grown(ADAPTIVE, rows, seed, 50, depth=1, used=used)


def calibrated_adaboost(rows: TrainingRows, seed: int) -> CalibratedTrees:
    """Up to five boosters, each Platt-scaled on the rows that it did not see."""
    folds = rows.papers_plan.most_folds(rows.y, 5, seed)
    boosters = tuple(adaboost(rows, seed, fold.training) for fold in folds)
    scalings = [
        astuple(Platt.fit(rows.y[fold.scored], booster.scores(rows.X[fold.scored])))
        for fold, booster in zip(folds, boosters, strict=True)
    ]
    return CalibratedTrees(boosters, np.array(scalings))


def binned_forest(rows: TrainingRows, seed: int, count: int, most_rows: int, kinds: Kind) -> Trees:
    """Extra trees on the binned columns of these `kinds`. A few votes at the prior keep its scores off 0."""
    rows, columns = rows.at_most(most_rows, seed), kinds.among(rows.kinds)
    tries = min(round(2 * math.sqrt(len(columns))), len(columns))
    trees = _grown(RANDOM_CUTS, rows.encoded(rows.X[:, columns]), seed, count, tries=tries)
    trees.links[:, 0] = np.r_[columns, -1][trees.links[:, 0]]
    return replace(trees, start=_PRIOR_VOTES * count * float(rows.y.mean()), votes=(1 + _PRIOR_VOTES) * count)


def dynamic_selection(rows: TrainingRows, seed: int) -> DynamicSelection:
    grown_on, held_out = rows.papers_plan.holdout(rows.y, min(0.5, MAX_HELD_OUT / len(rows.y)), seed)
    # Shuffled, because ties between neighbours go to the earlier row and samplers sort by class.
    held_out = np.random.default_rng(seed).permutation(held_out)
    return DynamicSelection.of(bagging(rows, seed, grown_on), rows.X[held_out].astype(np.float32), rows.y[held_out])
