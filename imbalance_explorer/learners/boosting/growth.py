"""Growing one tree, always at the leaf whose split gains most (Shi, 2007; Ke et al., 2017).

A tree is a list of splits. Split number k, (leaf, column, low, high), moves those of the leaf's rows whose bin
lies from `low` to `high` to the new leaf k + 1.
"""

# ruff: noqa: NPY002

from typing import NamedTuple

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import inlined, unsigned
from imbalance_explorer.learners.bins import partition
from imbalance_explorer.learners.boosting.histograms import Layout, best_split, fill, subtract


class Leaves(NamedTuple):
    """The leaves of the tree that is growing. Each has a stretch of the sampled rows, and its best split."""

    histograms: IntArray
    totals: IntArray
    first: IntArray
    last: IntArray
    gains: FloatArray
    bins: IntArray


class Sampled(NamedTuple):
    """The rows that one tree learns from."""

    rows: IntArray
    spare: IntArray
    pairs: IntArray  # by row of the table


@inlined
def grow_tree(
    codes: IntArray,
    layout: Layout,
    sampled: Sampled,
    leaves: Leaves,
    draws: FloatArray,
    l2: float,
    least: float,
    splits: IntArray,
) -> int:
    """Write the tree to `splits` and count them. The leaves' sums are left in `leaves.totals`."""
    histograms, totals, first, last, gains, bins = leaves
    rows, pairs, size = sampled.rows, sampled.pairs, layout.starts[-1]
    first[0], last[0], totals[0] = 0, len(rows), 0
    for row in rows:
        totals[0] += pairs[unsigned(row)]
    # Leaves keep their number when split, but the larger child takes over the histogram.
    slots = np.arange(len(totals))
    small = large = 0
    for count in range(len(splits)):
        fill(histograms[slots[small]], codes, layout, rows[first[small] : last[small]], pairs)
        if count:
            subtract(histograms[slots[large]], histograms[slots[small]], size)
        for side in range(2 if count else 1):
            leaf, luck = large if side else small, draws[np.random.randint(len(draws) - size) :]
            gains[leaf], bins[leaf] = best_split(histograms[slots[leaf]], totals[leaf], layout.chances, luck, l2, least)

        leaf, new = _most_promising(gains, count + 1), count + 1
        if gains[leaf] <= 0:
            return count
        column, low, high = _bounds(histograms[slots[leaf]], layout, bins[leaf])
        splits[count, 0], splits[count, 1], splits[count, 2], splits[count, 3] = leaf, column, low, high
        totals[new] = histograms[slots[leaf], bins[leaf]]
        totals[leaf] -= totals[new]
        kept = partition(rows[first[leaf] : last[leaf]], sampled.spare, codes[column], low, high)
        first[new], last[new], last[leaf] = first[leaf] + kept, last[leaf], first[leaf] + kept
        small, large = (leaf, new) if kept < last[new] - first[new] else (new, leaf)
        slots[large], slots[small] = slots[leaf], new
    return len(splits)


@inlined
def _most_promising(gains: FloatArray, count: int) -> int:
    best, most = 0, gains[0]
    for leaf in range(1, count):
        if gains[leaf] > most:
            best, most = leaf, gains[leaf]
    return best


@inlined
def _bounds(histogram: IntArray, layout: Layout, chosen: int) -> tuple[int, int, int]:
    """The column of a histogram's bin, and the bins that a split there moves."""
    place = 0
    while layout.starts[place + 1] <= chosen:
        place += 1
    start = layout.starts[place]
    if layout.is_text[place]:
        return layout.columns[place], chosen - start, chosen - start
    # New rows may fall in the bins that are empty here, so the cut goes halfway through those.
    below = above = chosen
    while below > start and histogram[below - 1] == histogram[chosen]:
        below -= 1
    while histogram[above + 1] == histogram[chosen]:
        above += 1
    return layout.columns[place], 0, (below + above) // 2 - start
