"""Where to split a node: at the greatest fall in weighted squared error.

On 0/1 labels that is Gini's criterion, and on residuals it is gradient boosting's.
"""

# ruff: noqa: NPY002

from typing import NamedTuple

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.jit import inlined, unsigned
from imbalance_explorer.learners.bins import BINS


class Scratch(NamedTuple):
    """Room to work in. The first three follow the rows of the node that is being split."""

    pairs: FloatArray  # weight, and weighted target
    labels: BoolArray
    spare: IntArray
    sums: FloatArray
    filled: IntArray
    marks: IntArray
    order: IntArray  # of the features

    @classmethod
    def of(cls, rows: int, features: int) -> "Scratch":
        by_row = np.empty((rows, 2)), np.empty(rows, bool), np.empty(rows, np.int32)
        by_bin = np.zeros((BINS, 2)), np.empty(BINS + 1, np.int64), np.zeros(BINS // 64, np.int64)
        return cls(*by_row, *by_bin, np.arange(features, dtype=np.int64))


@inlined
def _histogram(
    codes: IntArray, rows: IntArray, pairs: FloatArray, sums: FloatArray, filled: IntArray, marks: IntArray
) -> int:
    """Add each row's (weight, weighted target) to its bin's `sums`. List the filled bins and count them."""
    for i in range(len(rows)):
        b = codes[unsigned(rows[i])]
        sums[b, 0] += pairs[i, 0]
        sums[b, 1] += pairs[i, 1]
    count = 0
    if len(rows) > BINS // 2:
        for b in range(BINS):
            filled[count] = b
            count += sums[b, 0] > 0
        return count
    # Most nodes of a deep tree are tiny. A bit for each bin finds theirs without visiting all 256.
    for i in range(len(rows)):
        b = codes[unsigned(rows[i])]
        marks[b >> 6] |= 1 << (b & 63)
    for word in range(BINS // 64):
        bits, marks[word] = marks[word], 0
        while bits:
            filled[count] = 64 * word + trailing_zeros(bits)
            bits, count = bits & (bits - 1), count + 1
    return count


@inlined
def _gain(left_weight: float, left_total: float, weight: float, total: float) -> tuple[float, float]:
    """The fall in squared error, times the node's weight, as a numerator and a denominator."""
    return (left_total * weight - total * left_weight) ** 2, left_weight * (weight - left_weight)


@inlined
def _best_cut(sums: FloatArray, filled: IntArray, count: int, weight: float, total: float) -> tuple[float, int, int]:
    """The best gain (−1 if there is no cut), and the filled bins on either side of it. Clears `sums`."""
    best, place, left_weight, left_total = -1.0, 0, 0.0, 0.0
    for i in range(count):
        b = unsigned(filled[i])
        left_weight, left_total = left_weight + sums[b, 0], left_total + sums[b, 1]
        sums[b, 0] = sums[b, 1] = 0
        apart, balance = _gain(left_weight, left_total, weight, total)
        if apart > best * balance and balance > 0 and i < count - 1:
            best, place = apart / balance, i
    return best, filled[place], filled[place + 1]


@inlined
def _random_cut(
    codes: IntArray, rows: IntArray, y: BoolArray, low: FloatArray, high: FloatArray, spare: IntArray, total: float
) -> tuple[float, int, float]:
    """The gain, the last bin on the left and the value of a cut drawn between the rows' extremes."""
    least, most = BINS, 0
    for i in range(len(rows)):
        b = 0 + codes[unsigned(rows[i])]  # as a full-width integer
        spare[i], least, most = b, min(least, b), max(most, b)
    if least == most:
        return -1.0, 0, 0.0
    drawn, last, step = low[least] + np.random.random() * (high[most] - low[least]), least, BINS // 2
    while step:
        probe = min(last + step, most - 1)
        last, step = probe if low[probe] + high[probe] <= 2 * drawn else last, step // 2
    left = found = 0
    for i in range(len(rows)):
        left, found = left + (spare[i] <= last), found + ((spare[i] <= last) & y[i])
    apart, balance = _gain(float(left), float(found), float(len(rows)), total)
    return apart / balance, last, drawn


@inlined
def best_split(
    codes: IntArray,
    low: FloatArray,
    high: FloatArray,
    rows: IntArray,
    scratch: Scratch,
    weight: float,
    total: float,
    tries: int,
    at_random: bool,
) -> tuple[int, int, float]:
    """The feature (−1 for none), its last bin on the left and the threshold, among `tries` features that vary."""
    pairs, labels, spare, sums, filled, marks, order = scratch
    best, feature, last_left, threshold, tried = -1.0, -1, 0, 0.0, 0
    for k in range(len(order)):
        other = k + int(np.random.random() * (len(order) - k))
        order[k], order[other] = order[other], order[k]
        f = order[k]
        if at_random:
            gain, before, cut = _random_cut(codes[f], rows, labels, low[f], high[f], spare, total)
            after = before + 1
        else:
            count = _histogram(codes[f], rows, pairs, sums, filled, marks)
            gain, before, after = _best_cut(sums, filled, count, weight, total)
            cut = (high[f, before] + low[f, after]) / 2 if gain >= 0 else 0.0
        if gain > best:
            best, feature, last_left = gain, f, before
            threshold = cut if high[f, before] <= np.float32(cut) < low[f, after] else high[f, before]
        tried += gain >= 0
        if tried == tries:
            break
    return feature, last_left, threshold
