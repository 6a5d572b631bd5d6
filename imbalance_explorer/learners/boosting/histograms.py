"""A node's histogram, and the best split in it.

A row's gradient and curvature are whole numbers in the two halves of one 64-bit *pair*. One addition then sums
both, and a node's histogram is exactly its parent's less its sibling's. Each bin holds the pair of the rows
that a split there would send left: those up to it in a column of numbers, and its own in a column of text.
"""

from typing import NamedTuple

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.jit import inlined, unsigned

TOGETHER = 4  # columns in one pass over the rows; alone, each addition to a common bin would wait for the last


class Layout(NamedTuple):
    """The columns that one tree sees, and where their bins lie in a histogram."""

    columns: IntArray
    starts: IntArray  # one more than the columns
    is_text: BoolArray
    chances: FloatArray  # by bin: the chance that a node tries a split there


@inlined
def pair_of(gradient: float, curvature: float) -> np.int64:
    return (np.int64(np.int32(gradient)) << 32) + np.int64(np.int32(curvature))


@inlined
def halves(pair: int) -> tuple[np.float32, np.float32]:
    """The gradient and the curvature."""
    return np.float32(np.int32(pair >> 32)), np.float32(np.int32(pair))


@inlined
def fill(histogram: IntArray, codes: IntArray, layout: Layout, rows: IntArray, pairs: IntArray) -> None:
    """Make the histogram of `rows`. `codes` is (columns, rows)."""
    columns, starts = layout.columns, layout.starts
    for b in range(starts[-1]):
        histogram[unsigned(b)] = 0
    grouped = len(columns) - len(columns) % TOGETHER
    for first in range(0, grouped, TOGETHER):
        c0, c1, c2, c3 = columns[first], columns[first + 1], columns[first + 2], columns[first + 3]
        s0, s1, s2, s3 = starts[first], starts[first + 1], starts[first + 2], starts[first + 3]
        for i in range(len(rows)):
            row = unsigned(rows[i])
            pair = pairs[row]
            histogram[unsigned(s0 + codes[unsigned(c0), row])] += pair
            histogram[unsigned(s1 + codes[unsigned(c1), row])] += pair
            histogram[unsigned(s2 + codes[unsigned(c2), row])] += pair
            histogram[unsigned(s3 + codes[unsigned(c3), row])] += pair
    for place in range(grouped, len(columns)):
        column, start = unsigned(columns[place]), starts[place]
        for i in range(len(rows)):
            row = unsigned(rows[i])
            histogram[unsigned(start + codes[column, row])] += pairs[row]
    for place in range(len(columns)):
        if not layout.is_text[place]:
            running = 0
            for b in range(starts[place], starts[place + 1]):
                running += histogram[unsigned(b)]
                histogram[unsigned(b)] = running


@inlined
def subtract(histogram: IntArray, part: IntArray, size: int) -> None:
    for b in range(size):
        histogram[b] -= part[b]


@inlined
def best_split(
    histogram: IntArray, total: int, chances: FloatArray, draws: FloatArray, l2: float, least: float
) -> tuple[float, int]:
    """The greatest gain and its bin, among the bins whose draw is below their chance. No split gains 0.

    Each side needs a curvature of `least`.
    """
    penalty, floor, best = np.float32(l2), np.float32(least), np.int64(0)
    for b in range(len(chances)):
        left_gradient, left_curvature = halves(histogram[b])
        right_gradient, right_curvature = halves(total - histogram[b])
        left, right = left_curvature + penalty, right_curvature + penalty
        merit = (left_gradient * left_gradient * right + right_gradient * right_gradient * left) / (left * right)
        allowed = (left_curvature >= floor) & (right_curvature >= floor) & (draws[b] < chances[b])
        # Positive floats sort as their bits do, and the compiler vectorises a maximum only over integers.
        best = max(best, (np.int64(np.float32(merit).view(np.int32)) << 32 | b) if allowed else np.int64(0))
    gradient, curvature = halves(total)
    merit = np.int32(best >> 32).view(np.float32)
    return max(merit - gradient * gradient / (curvature + penalty), 0.0), int(best & 0xFFFFFFFF)
