"""Training rows laid out for the kernel: one class after the other, in feature-major tiles."""

from collections.abc import Callable, Iterable

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray, Rows

# Rows. At any vector width they split evenly into register blocks, and avoid the cache conflicts of a power of two.
TILE = 192
# A shard is the unit of work for a thread. Its size is fixed, so sums do not depend on the thread count.
SHARD = 64 * TILE


def aligned(*shape: int) -> FloatArray:
    """Zeros that start on a cache line: a vector that straddles two lines costs double."""
    size = int(np.prod(shape))
    raw = np.zeros(size + 16, np.float32)
    start = -raw.ctypes.data % 64 // 4
    return raw[start : start + size].reshape(shape)


class Tiles:
    """Rows of `X`, the positives first.

    `values` is (tiles, inputs, TILE). The last input is 1 for a real row and 0 for padding, which makes it
    both the bias and the mask. `shards` has a row of (first tile, rows, is positive) for each shard.
    `encode` maps a few rows of `X` to numbers, so that no second full copy of the data is ever made.
    `spread` may be a thread pool's `map`.
    """

    def __init__(
        self,
        X: Rows,
        y: BoolArray,
        encode: Callable[[Rows], FloatArray] = np.asarray,
        spread: Callable[..., Iterable[object]] = map,
    ) -> None:
        classes = np.flatnonzero(y), np.flatnonzero(~y)
        self.positives, self.negatives = map(len, classes)
        parts = [rows[start : start + SHARD] for rows in classes for start in range(0, len(rows), SHARD)]
        firsts = np.cumsum([0] + [-(-len(rows) // TILE) for rows in parts])
        self.shards = np.array([(first, len(rows), y[rows[0]]) for first, rows in zip(firsts, parts, strict=False)])
        self.features = encode(X[:1]).shape[1]
        self.values = aligned(firsts[-1], self.features + 1, TILE)

        def fill(first: int, rows: IntArray) -> None:
            block = encode(X.take(rows, axis=0))
            whole, rest = divmod(len(rows), TILE)
            tiles = self.values[first : first + whole]
            tiles[:, :-1] = block[: whole * TILE].reshape(whole, TILE, self.features).transpose(0, 2, 1)
            tiles[:, -1] = 1
            if rest:
                self.values[first + whole, :-1, :rest] = block[whole * TILE :].T
                self.values[first + whole, -1, :rest] = 1

        list(spread(fill, firsts, parts))
