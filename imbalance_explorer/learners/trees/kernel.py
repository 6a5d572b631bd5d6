"""One compiled tree grower for every tree learner of the pool.

A split maximises the fall in weighted squared error. On 0/1 labels that is Gini's criterion, and on
residuals it is gradient boosting's. Trees share two arrays: `links` has each node's feature (−1 for a leaf)
and left child, whose sibling comes next; `values` has its threshold, or a leaf's output.
"""

# ruff: noqa: NPY002

import math

import numpy as np
from numba.cpython.unsafe.numbers import trailing_zeros

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.jit import compiled, inlined, unsigned
from imbalance_explorer.learners.trees.bins import BINS
from imbalance_explorer.learners.trees.fitted import ADAPTIVE, BAGGED, GRADIENT, RANDOM_CUTS

_SHRINKAGE = 0.1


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


@compiled
def grow(
    kind: int,
    codes: IntArray,
    low: FloatArray,
    high: FloatArray,
    y: BoolArray,
    used: IntArray,
    depth: int,
    tries: int,
    share: float,
    start: float,
    seed: int,
    roots: IntArray,
    links: IntArray,
    values: FloatArray,
) -> tuple[int, int, float]:
    """Grow a tree for each of `roots` on the `used` rows. Returns the trees, the nodes and their total vote.

    Each split looks at `tries` random features that vary in its node. `start` is boosting's first guess.
    A forest's tree sees `share` of the rows.
    """
    np.random.seed(seed)  # Numba keeps this state for each thread
    size, features = len(y), len(codes)
    together, margin = np.empty((size, 2)), np.empty(size)
    weight, target = together[:, 0], together[:, 1]  # a deep node's rows are scattered: one cache line each
    rows, spare, pairs = np.empty(size, np.int32), np.empty(size, np.int32), np.empty((size, 2))
    order, filled, marks = np.empty(features, np.int64), np.empty(BINS + 1, np.int64), np.empty(4, np.int64)
    sums, pending, labels = np.empty((BINS, 2)), np.empty((size + 1, 4), np.int64), np.empty(size, np.bool_)
    for b in range(BINS):
        sums[b, 0] = sums[b, 1] = marks[b % 4] = 0
    for f in range(features):
        order[f] = f
    for r in used:
        weight[r], target[r], margin[r] = 1.0, y[r], start
    nodes, votes = 0, 0.0

    for tree in range(len(roots)):
        if kind == BAGGED:
            for r in used:
                weight[r] = 0
            for _ in range(round(share * len(used))):
                weight[used[int(np.random.random() * len(used))]] += 1
        elif kind == RANDOM_CUTS and share < 1:
            for r in used:
                weight[r] = np.random.random() < share
        present = 0
        for r in used:
            rows[present] = r
            present += weight[r] > 0
            if kind == GRADIENT:
                target[r] = y[r] - 1 / (1 + math.exp(-margin[r]))
        roots[tree], waiting = nodes, 1
        pending[0, 0], pending[0, 1], pending[0, 2], pending[0, 3] = nodes, 0, present, 0
        nodes += 1
        while waiting:
            waiting -= 1
            node, first, last, level = (
                pending[waiting, 0],
                pending[waiting, 1],
                pending[waiting, 2],
                pending[waiting, 3],
            )
            here, node_weight, node_total, mixed = rows[first:last], 0.0, 0.0, False
            for i in range(len(here)):
                r = unsigned(here[i])
                pairs[i, 0], pairs[i, 1], labels[i] = weight[r], weight[r] * target[r], target[r] > 0.5
                node_weight, node_total = node_weight + pairs[i, 0], node_total + pairs[i, 1]
                mixed |= target[r] != target[here[0]]

            best, feature, last_left, tried = -1.0, -1, 0, 0
            for k in range(features if mixed and level < depth else 0):
                other = k + int(np.random.random() * (features - k))
                order[k], order[other] = order[other], order[k]
                f = order[k]
                if kind == RANDOM_CUTS:
                    gain, before, cut = _random_cut(codes[f], here, labels, low[f], high[f], spare, node_total)
                    after = before + 1
                else:
                    count = _histogram(codes[f], here, pairs, sums, filled, marks)
                    gain, before, after = _best_cut(sums, filled, count, node_weight, node_total)
                    cut = (high[f, before] + low[f, after]) / 2 if gain >= 0 else 0.0
                if gain > best:
                    best, feature, last_left = gain, f, before
                    values[node] = cut if high[f, before] <= np.float32(cut) < low[f, after] else high[f, before]
                tried += gain >= 0
                if tried == tries:
                    break

            links[node, 0], links[node, 1] = feature, nodes
            if feature >= 0:
                left = right = 0
                for i in range(len(here)):
                    r = here[i]
                    here[left] = spare[right] = r
                    goes_left = codes[feature, unsigned(r)] <= last_left
                    left, right = left + goes_left, right + 1 - goes_left
                for i in range(right):
                    here[left + i] = spare[i]
                for begin, end in (first, first + left), (first + left, last):
                    pending[waiting, 0], pending[waiting, 1], pending[waiting, 2] = nodes, begin, end
                    pending[waiting, 3] = level + 1
                    nodes, waiting = nodes + 1, waiting + 1
            elif kind == GRADIENT:
                curvature = 0.0
                for r in here:
                    curvature += abs(target[r]) * (1 - abs(target[r]))
                values[node] = _SHRINKAGE * node_total / curvature if curvature > 1e-30 else 0.0
                for r in here:
                    margin[r] += values[node]
            elif kind == ADAPTIVE:
                values[node] = 1.0 if 2 * node_total > node_weight else -1.0
                for r in here:
                    margin[r] = values[node]
            else:
                values[node] = node_total / node_weight

        if kind != ADAPTIVE:
            votes += 1
            continue
        wrong = right_weight = 0.0
        for r in used:
            missed = (margin[r] > 0) != y[r]
            wrong, right_weight = wrong + weight[r] * missed, right_weight + weight[r] * (not missed)
        vote = math.log(right_weight / wrong) if wrong > 0 else 1.0
        for node in range(roots[tree], nodes):
            if links[node, 0] < 0:
                values[node] *= vote
        votes += vote
        if wrong == 0 or vote <= 0:
            return tree + 1, nodes, votes
        for r in used:
            weight[r] /= wrong if (margin[r] > 0) != y[r] else right_weight
    return len(roots), nodes, votes
