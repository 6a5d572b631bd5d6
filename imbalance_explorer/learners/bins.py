"""Features cut into at most 256 bins, once, for all the trees that grow on the same rows."""

from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import compiled, inlined, unsigned

BINS = 256


@dataclass(frozen=True, eq=False)
class Bins:
    """`codes` is (features, rows). `low` and `high` are (features, BINS): the extreme values in each bin."""

    codes: IntArray
    low: FloatArray
    high: FloatArray

    @classmethod
    def of(cls, X: FloatArray) -> "Bins":
        """A feature with up to 256 values gets a bin for each; any other gets bins of about equal count."""
        columns = np.array(X.T, np.float32, order="C")
        bins = cls(np.empty(columns.shape, np.uint8), *np.full((2, len(columns), BINS), np.inf, np.float32))
        _fill(columns, np.sort(columns, axis=1), bins.codes, bins.low, bins.high)
        return bins


@compiled
def _fill(columns: FloatArray, ordered: FloatArray, codes: IntArray, low: FloatArray, high: FloatArray) -> None:
    rows = columns.shape[1]
    for f in range(len(columns)):
        values, distinct = ordered[f], 1
        for i in range(1, rows):
            distinct += values[i] != values[i - 1]
        b, first = 0, 0
        low[f, 0] = values[0]
        for i in range(1, rows):
            if values[i] != values[i - 1]:
                distinct -= 1
                room = BINS - 1 - b
                if room > 0 and (distinct <= room or (i - first) * (room + 1) >= rows - first):
                    high[f, b], low[f, b + 1] = values[i - 1], values[i]
                    b, first = b + 1, i
        high[f, b] = values[rows - 1]
        for i in range(rows):
            b, step = 0, BINS // 2
            while step:
                b += step * (low[f, b + step] <= columns[f, i])
                step //= 2
            codes[f, i] = b


@inlined
def partition(rows: IntArray, spare: IntArray, codes: IntArray, low: int, high: int) -> int:
    """Put the rows whose bin is not from `low` to `high` first, in their order, and count them."""
    kept = moved = 0
    for i in range(len(rows)):
        row = rows[i]
        rows[unsigned(kept)] = spare[unsigned(moved)] = row
        moves = int(unsigned(codes[unsigned(row)] - low) <= unsigned(high - low))
        kept, moved = kept + 1 - moves, moved + moves
    for i in range(moved):
        rows[unsigned(kept + i)] = spare[i]
    return kept
