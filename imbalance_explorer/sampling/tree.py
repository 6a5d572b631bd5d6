"""A k-d tree whose leaves are scanned with the network's vectors. It serves tables too large for a plain search."""

import heapq

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import compiled, inlined
from imbalance_explorer.network.tiles import aligned
from imbalance_explorer.network.vectors import LANES, at, broadcast, load, maximum, store, total
from imbalance_explorer.parallel import checkpoint

LEAF = 128
MOST_COMPARED = 8192  # rows for each query, from the nearest leaves. This keeps the time linear in the rows
_SAMPLED = 64  # rows of a node, to choose its cut
_WORK_FOR_A_CALL = 2_000_000_000  # well under a second


class Tree:
    """Each node is cut at the mean of its most varied column, so an indicator splits by its value."""

    def __init__(self, X: FloatArray) -> None:
        order, spans, links = np.arange(len(X)), [(0, len(X))], []
        for start, end in spans:  # it grows as it is read
            if end - start <= LEAF:
                links.append(-1 - start // LEAF)
                continue
            checkpoint()
            rows = order[start:end]
            sample = X[rows[:: len(rows) // _SAMPLED]]
            values = X[rows, sample.var(axis=0).argmax()]
            leaves = round(np.count_nonzero(values <= values.mean()) / LEAF)
            cut = LEAF * min(max(leaves, 1), (len(rows) - 1) // LEAF)
            rows[:] = rows[values.argpartition(cut)]
            links.append(len(spans))
            spans += [(start, start + cut), (start + cut, end)]
        self._order, self._links = order, np.array(links)  # a node's first child, or −1 − its leaf
        self._leaves = aligned(-(-len(X) // LEAF), X.shape[1], LEAF)
        self._boxes = aligned(len(links), 2, -(-X.shape[1] // LANES) * LANES)
        _fill(np.ascontiguousarray(X, np.float32), order, self._links, self._leaves, self._boxes)

    def nearest(self, queries: FloatArray, count: int) -> tuple[FloatArray, IntArray]:
        """For each query, the distances and numbers of its `count` nearest rows. Of equals, the earlier comes first."""
        squares, found = np.full((len(queries), count), np.inf, np.float32), np.zeros((len(queries), count), np.int64)
        queries = np.ascontiguousarray(queries, np.float32)
        # Queries that are alike go one after another, and find their leaves still in the cache.
        turns = np.argsort(_homes(queries, self._links, self._boxes), kind="stable")
        step = 1 + _WORK_FOR_A_CALL // (MOST_COMPARED * queries.shape[1])
        for start in range(0, len(queries), step):
            checkpoint()
            _search(
                queries,
                turns[start : start + step],
                self._order,
                self._links,
                self._leaves,
                self._boxes,
                squares,
                found,
            )
        return np.sqrt(squares), found


@compiled
def _fill(X: FloatArray, order: IntArray, links: IntArray, leaves: FloatArray, boxes: FloatArray) -> None:
    """Lay each leaf out column by column, and give each node the box around its rows."""
    for node in range(len(links) - 1, -1, -1):
        link = links[node]
        low, high = boxes[node, 0], boxes[node, 1]
        if link >= 0:
            for j in range(X.shape[1]):
                low[j] = min(boxes[link, 0, j], boxes[link + 1, 0, j])
                high[j] = max(boxes[link, 1, j], boxes[link + 1, 1, j])
            continue
        leaf = -1 - link
        for i in range(min(LEAF, len(X) - leaf * LEAF)):
            for j in range(X.shape[1]):
                value = leaves[leaf, j, i] = X[order[leaf * LEAF + i], j]
                low[j], high[j] = (min(low[j], value), max(high[j], value)) if i else (value, value)


@inlined
def _gap(query: FloatArray, boxes: FloatArray, node: int) -> float:
    """The squared distance to a node's box, a little short so that rounding never hides a row."""
    width = boxes.shape[2]
    box, squares = at(boxes, 2 * node * width), broadcast(0)
    for j in range(0, width, LANES):
        value = load(query, j)
        outside = maximum(maximum(load(box, j) - value, value - load(box, width + j)), 0)
        squares = squares + outside * outside
    return total(squares) * 0.9999


@compiled
def _homes(queries: FloatArray, links: IntArray, boxes: FloatArray) -> IntArray:
    """For each query, the leaf that the nearer box at each cut leads to."""
    homes, query = np.empty(len(queries), np.int64), np.zeros(boxes.shape[2], np.float32)
    for i in range(len(queries)):
        for j in range(queries.shape[1]):
            query[j] = queries[i, j]
        link = links[0]
        while link >= 0:
            link = links[link + (_gap(query, boxes, link + 1) < _gap(query, boxes, link))]
        homes[i] = -1 - link
    return homes


@inlined
def _scan(query: FloatArray, leaves: FloatArray, leaf: int, squares: FloatArray) -> None:
    columns = leaves.shape[1]
    for first in range(0, LEAF, 4 * LANES):
        rows = at(leaves, leaf * columns * LEAF + first)
        a = b = c = d = broadcast(0)
        for j in range(columns):
            value, column = broadcast(query[j]), at(rows, j * LEAF)
            p, q = load(column, 0) - value, load(column, LANES) - value
            r, s = load(column, 2 * LANES) - value, load(column, 3 * LANES) - value
            a, b, c, d = a + p * p, b + q * q, c + r * r, d + s * s
        store(squares, first, a)
        store(squares, first + LANES, b)
        store(squares, first + 2 * LANES, c)
        store(squares, first + 3 * LANES, d)


@compiled
def _search(
    queries: FloatArray,
    turns: IntArray,
    order: IntArray,
    links: IntArray,
    leaves: FloatArray,
    boxes: FloatArray,
    squares: FloatArray,
    found: IntArray,
) -> None:
    """Visit the leaves nearest first, until no box is nearer than the worst row kept."""
    query, scanned = np.zeros(boxes.shape[2], np.float32), np.empty(LEAF, np.float32)
    last, waiting = squares.shape[1] - 1, [(0.0, 0)]
    for i in turns:
        for j in range(queries.shape[1]):
            query[j] = queries[i, j]
        waiting.clear()
        link, compared, worst = links[0], 0, np.float32(np.inf)
        while True:
            if link >= 0:
                left, right = (_gap(query, boxes, link), link), (_gap(query, boxes, link + 1), link + 1)
                near, far = (right, left) if right[0] < left[0] else (left, right)
                if far[0] <= worst:
                    heapq.heappush(waiting, far)
                if near[0] <= worst:
                    link = links[near[1]]
                    continue
            else:
                first = (-1 - link) * LEAF
                _scan(query, leaves, -1 - link, scanned)
                close = 0
                for r in range(LEAF):
                    close += scanned[r] <= worst
                for r in range(min(LEAF, len(order) - first) if close else 0):
                    if scanned[r] <= worst:
                        _keep(scanned[r], order[first + r], squares, found, i)
                        worst = squares[i, last]
                compared += LEAF
            if not waiting or waiting[0][0] > worst or (compared >= MOST_COMPARED and compared > last + LEAF):
                break
            link = links[heapq.heappop(waiting)[1]]


@inlined
def _keep(square: float, row: int, squares: FloatArray, found: IntArray, i: int) -> None:
    """Put a row in its place among query i's best, if it has one."""
    place = squares.shape[1]
    while place and (square, row) < (squares[i, place - 1], found[i, place - 1]):
        place -= 1
        if place + 1 < squares.shape[1]:
            squares[i, place + 1], found[i, place + 1] = squares[i, place], found[i, place]
    if place < squares.shape[1]:
        squares[i, place], found[i, place] = square, row
