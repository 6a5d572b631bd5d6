"""Every column as one byte: the number of its bin."""

from dataclasses import dataclass

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import compiled, unsigned
from imbalance_explorer.learners.bins import BINS, Bins
from imbalance_explorer.learners.checks import require_array, require_places
from imbalance_explorer.learners.kinds import Kind
from imbalance_explorer.learners.training_rows import TrainingRows

_BEYOND = 1e38  # farther than any row's number


@dataclass(frozen=True, eq=False)
class Binned:
    """Output j counts the `edges[j]` that lie below input `sources[j]`, in which a gap stands for `fills[j]`.

    A column that had gaps in training appears twice, with its gaps lowest and highest, so that a split can
    send them either way. In any other, a gap is the median.
    """

    sources: IntArray
    fills: FloatArray
    edges: FloatArray  # (outputs, BINS − 1), rising

    def transform(self, X: FloatArray) -> IntArray:
        codes = np.empty((len(self.sources), len(X)), np.uint8)
        _count_edges(np.require(X.T, np.float32, ["C", "W"]), self.sources, self.fills, self.edges, codes)
        return codes.T

    def check(self, width: int) -> int:
        require_array(self.sources, np.int64, (None,), "the binned columns")
        require_places(self.sources, width, "the binned columns")
        require_array(self.fills, np.float32, self.sources.shape, "the values for gaps")
        require_array(self.edges, np.float32, (len(self.sources), BINS - 1), "the bins' edges")
        return len(self.sources)


@compiled
def _count_edges(columns: FloatArray, sources: IntArray, fills: FloatArray, edges: FloatArray, codes: IntArray) -> None:
    for j in range(len(sources)):
        column, own, fill = columns[sources[j]], edges[j], fills[j]
        for i in range(len(column)):
            value, below = fill if np.isnan(column[i]) else column[i], np.int64(0)
            for power in range(7, -1, -1):
                below += np.int64(own[unsigned(below + (1 << power) - 1)] < value) << power
            codes[j, i] = below


def bin_columns(rows: TrainingRows, seed: int) -> tuple[Binned, TrainingRows]:
    outputs: list[tuple[int, int, float, FloatArray]] = []
    for i, kind in enumerate(rows.kinds):
        column = rows.X[:, i]
        known = np.sort(column[~np.isnan(column)])
        if kind == Kind.TEXT:
            outputs.append((i, kind, 0, np.arange(BINS - 1) + 0.5))
        elif len(known) == len(column):
            outputs.append((i, kind, known[len(known) // 2], _edges(known)))
        else:
            inner = _edges(known)[: BINS - 2]
            outputs.append((i, kind, -_BEYOND, np.r_[-_BEYOND, inner]))
            outputs.append((i, Kind.GAPS_HIGH, _BEYOND, np.r_[inner, _BEYOND / 2]))
    sources, kinds, fills, found = zip(*outputs, strict=True)
    edges = np.array([np.r_[own, np.full(BINS - 1 - len(own), _BEYOND)] for own in found], np.float32)
    binned = Binned(np.array(sources, np.int64), np.array(fills, np.float32), edges)
    return binned, rows.encoded(binned.transform(rows.X), np.array(kinds, np.int64))


def _edges(values: FloatArray) -> FloatArray:
    """Halfway between the bins."""
    if not len(values):
        return values
    bins = Bins.of(values[:, None])
    below, above = bins.high[0, :-1], bins.low[0, 1:]
    middle = below / 2 + above / 2
    return np.where(middle < above, middle, below)[np.isfinite(above)]
