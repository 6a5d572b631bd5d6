"""One compiled tree grower for the forests and the paper's boosters. See `Trees` for what it writes."""

# ruff: noqa: NPY002

import math
from typing import NamedTuple

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.jit import compiled, inlined, unsigned
from imbalance_explorer.learners.bins import BINS, partition
from imbalance_explorer.learners.trees.cuts import Scratch, best_split
from imbalance_explorer.learners.trees.fitted import ADAPTIVE, BAGGED, GRADIENT, RANDOM_CUTS

_SHRINKAGE = 0.1


class Job(NamedTuple):
    """What to grow, and on which of the binned rows."""

    kind: int
    depth: int
    tries: int  # how many random features that vary in its node each split looks at
    share: float  # of the rows, for each tree of a forest
    codes: IntArray
    low: FloatArray
    high: FloatArray
    y: BoolArray
    used: IntArray


class Growth(NamedTuple):
    """The trees so far, and what they leave to the next."""

    roots: IntArray
    links: IntArray
    values: FloatArray
    votes: FloatArray  # by tree
    aims: FloatArray  # each row's weight and target, side by side since a deep node's rows are scattered
    margins: FloatArray
    rows: IntArray  # those of the growing tree, node by node
    pending: IntArray  # the nodes that wait: number, first row, last row and level

    @classmethod
    def of(cls, trees: int, nodes: int, y: BoolArray, start: float) -> "Growth":
        """With room for this many trees and nodes. `start` is boosting's first guess."""
        made = np.empty(trees, np.int64), np.empty((nodes, 2), np.int32), np.empty(nodes, np.float32), np.ones(trees)
        by_row = np.column_stack([np.ones(len(y)), y]), np.full(len(y), start), np.empty(len(y), np.int32)
        return cls(*made, *by_row, np.empty((len(y) + 1, 4), np.int64))


@compiled
def grow(
    job: Job, growth: Growth, scratch: Scratch, first: int, last: int, nodes: int, seed: int
) -> tuple[int, int, bool]:
    """Grow trees `first` up to `last`, after so many `nodes`.

    Returns the trees and nodes that there then are, and whether more may follow: AdaBoost can end early.
    """
    if first == 0:
        np.random.seed(seed)  # Numba keeps this state for each thread, and from call to call
    for tree in range(first, last):
        growth.roots[tree] = nodes
        nodes = _grow_tree(job, growth, scratch, _draw_rows(job, growth), nodes)
        if job.kind == ADAPTIVE and not _reweigh(job, growth, tree, nodes):
            return tree + 1, nodes, False
    return last, nodes, True


@inlined
def _draw_rows(job: Job, growth: Growth) -> int:
    """Set the next tree's weights and targets. List the rows that have a weight, and count them."""
    used, aims = job.used, growth.aims
    if job.kind == BAGGED:
        for r in used:
            aims[r, 0] = 0
        for _ in range(round(job.share * len(used))):
            aims[used[int(np.random.random() * len(used))], 0] += 1
    elif job.kind == RANDOM_CUTS and job.share < 1:
        for r in used:
            aims[r, 0] = np.random.random() < job.share
    present = 0
    for r in used:
        growth.rows[present] = r
        present += aims[r, 0] > 0
        if job.kind == GRADIENT:
            aims[r, 1] = job.y[r] - 1 / (1 + math.exp(-growth.margins[r]))
    return present


@inlined
def _grow_tree(job: Job, growth: Growth, scratch: Scratch, present: int, nodes: int) -> int:
    """Depth first. Returns how many nodes there then are."""
    pending, links, values = growth.pending, growth.links, growth.values
    pending[0, 0], pending[0, 1], pending[0, 2], pending[0, 3] = nodes, 0, present, 0
    nodes, waiting = nodes + 1, 1
    while waiting:
        waiting -= 1
        node, first, last, level = pending[waiting, 0], pending[waiting, 1], pending[waiting, 2], pending[waiting, 3]
        here, feature = growth.rows[first:last], -1
        weight, total, is_mixed = _gather(here, growth.aims, scratch.pairs, scratch.labels)
        if is_mixed and level < job.depth:
            feature, last_left, values[node] = best_split(
                job.codes, job.low, job.high, here, scratch, weight, total, job.tries, job.kind == RANDOM_CUTS
            )
        links[node, 0], links[node, 1] = feature, nodes
        if feature < 0:
            values[node] = _leaf(job.kind, here, growth.aims, growth.margins, weight, total)
            continue
        middle = first + partition(here, scratch.spare, job.codes[feature], last_left + 1, BINS - 1)
        for begin, end in (first, middle), (middle, last):
            pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = nodes, begin, end
            pending[waiting, 3] = level + 1
            nodes, waiting = nodes + 1, waiting + 1
    return nodes


@inlined
def _gather(rows: IntArray, aims: FloatArray, pairs: FloatArray, labels: BoolArray) -> tuple[float, float, bool]:
    """Copy a node's rows together. Returns their weight, their weighted target, and whether the targets differ."""
    weight, total, is_mixed = 0.0, 0.0, False
    for i in range(len(rows)):
        r = unsigned(rows[i])
        pairs[i, 0], pairs[i, 1], labels[i] = aims[r, 0], aims[r, 0] * aims[r, 1], aims[r, 1] > 0.5
        weight, total = weight + pairs[i, 0], total + pairs[i, 1]
        is_mixed |= aims[r, 1] != aims[rows[0], 1]
    return weight, total, is_mixed


@inlined
def _leaf(kind: int, rows: IntArray, aims: FloatArray, margins: FloatArray, weight: float, total: float) -> np.float32:
    """A leaf's output. A booster's also goes to its rows' margins."""
    if kind == GRADIENT:
        curvature = 0.0
        for r in rows:
            curvature += abs(aims[r, 1]) * (1 - abs(aims[r, 1]))
        step = np.float32(_SHRINKAGE * total / curvature if curvature > 1e-30 else 0.0)
        for r in rows:
            margins[r] += step
        return step
    if kind == ADAPTIVE:
        side = np.float32(1.0 if 2 * total > weight else -1.0)
        for r in rows:
            margins[r] = side
        return side
    return np.float32(total / weight)


@inlined
def _reweigh(job: Job, growth: Growth, tree: int, nodes: int) -> bool:
    """Give AdaBoost's latest tree its vote, and the rows that it missed half the weight. False if that is the end."""
    aims, margins = growth.aims, growth.margins
    wrong = right = 0.0
    for r in job.used:
        missed = (margins[r] > 0) != job.y[r]
        wrong, right = wrong + aims[r, 0] * missed, right + aims[r, 0] * (not missed)
    vote = growth.votes[tree] = math.log(right / wrong) if wrong > 0 else 1.0
    for node in range(growth.roots[tree], nodes):
        if growth.links[node, 0] < 0:
            growth.values[node] *= vote
    if wrong == 0 or vote <= 0:
        return False
    for r in job.used:
        aims[r, 0] /= wrong if (margins[r] > 0) != job.y[r] else right
    return True
