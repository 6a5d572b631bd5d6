"""Inputs for linear models and networks, which need even scales: quantiles, splines of them, and indicators."""

from collections.abc import Iterator
from dataclasses import dataclass

import numpy as np
from scipy.special import ndtri

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.jit import compiled, unsigned
from imbalance_explorer.learners.bins import BINS
from imbalance_explorer.learners.checks import require_array, require_places
from imbalance_explorer.learners.kinds import Kind
from imbalance_explorer.learners.training_rows import TrainingRows

KNOTS = np.array([0.03, 0.15, 0.35, 0.65, 0.85, 0.97])  # quantiles
MOST_INDICATORS, MOST_SPLINES = 256, 60  # over all columns
MOST_ROWS, MOST_CELLS = 100_000, 30_000_000  # models this small learn little from more
_FEWEST_ROWS = 3  # for an indicator
_HEIGHT = 1.5  # of a hinge or a flag, against a quantile's standard deviation of 1; the penalty is the same for all


@dataclass(frozen=True, eq=False)
class Smooth:
    """Output j is `tables[j]` at the bin of input `sources[j]`."""

    sources: IntArray
    tables: FloatArray  # (outputs, BINS)

    def transform(self, codes: IntArray) -> FloatArray:
        X = np.empty((len(codes), len(self.sources)), np.float32)
        _look_up(np.require(codes.T, np.uint8, ["C", "W"]), self.sources, self.tables, X)
        return X

    def check(self, width: int) -> int:
        require_array(self.sources, np.int64, (None,), "the quantiles' columns")
        require_places(self.sources, width, "the quantiles' columns")
        require_array(self.tables, np.float32, (len(self.sources), BINS), "the quantiles")
        return len(self.sources)


@compiled
def _look_up(codes: IntArray, sources: IntArray, tables: FloatArray, X: FloatArray) -> None:
    for i in range(len(X)):
        for j in range(len(sources)):
            X[i, j] = tables[j, codes[unsigned(sources[j]), i]]


def smooth_columns(
    rows: TrainingRows, seed: int, kinds: Kind, indicators: int, splines: bool
) -> tuple[Smooth, TrainingRows]:
    """Encode the columns of these `kinds`, with up to `indicators` for each column of text."""
    every, outputs = rows.kinds, []
    quota = min(indicators, max(MOST_INDICATORS // max(len(Kind.TEXT.among(every)), 1), 1))
    curved = _most_telling(rows, (Kind.NUMBER | Kind.DIFFERENCE).among(every)) if splines else set()
    for i in kinds.among(every):
        counts = np.bincount(rows.X[:, i], minlength=BINS).astype(float)
        if every[i] == Kind.TEXT:
            tables = _indicators(counts, quota)
        elif every[i] == Kind.GAPS_HIGH:
            tables = iter([_HEIGHT * (np.arange(BINS) == np.flatnonzero(counts)[-1])])
        else:
            tables = _curves(counts, Kind.GAPS_HIGH in every[i + 1 : i + 2], i in curved)
        outputs += [(i, table - table @ counts / len(rows.y)) for table in tables if np.ptp(table[counts > 0])]
    sources, found = zip(*outputs or [(0, np.zeros(BINS))], strict=True)
    smooth = Smooth(np.array(sources, np.int64), np.array(found, np.float32))
    rows = rows.at_most(min(MOST_ROWS, MOST_CELLS // len(sources)), seed)
    return smooth, rows.encoded(smooth.transform(rows.X))


def _most_telling(rows: TrainingRows, columns: IntArray) -> set[int]:
    """The columns that get a spline: all, or those whose eighths differ most in their share of positives."""
    if len(columns) <= MOST_SPLINES:
        return set(columns)

    def chi_square(i: int) -> float:
        eighth = rows.X[:, i].astype(int) * 8 // (int(rows.X[:, i].max()) + 1)
        return (np.bincount(eighth, rows.y - rows.y.mean()) ** 2 / np.maximum(np.bincount(eighth), 1)).sum()

    return set(sorted(columns, key=chi_square)[-MOST_SPLINES:])


def _indicators(counts: FloatArray, quota: int) -> Iterator[FloatArray]:
    is_binary = np.count_nonzero(counts) == 2
    for level in np.argsort(-counts, kind="stable")[: 1 if is_binary else quota]:
        if counts[level] >= _FEWEST_ROWS:
            yield (_HEIGHT if is_binary else 1.0) * (np.arange(BINS) == level)


def _curves(counts: FloatArray, has_gaps: bool, curved: bool) -> Iterator[FloatArray]:
    """The bins' normal scores, and then a hinge from each knot outwards. A gap counts as the median."""
    known = np.r_[0, counts[1:]] if has_gaps else counts
    filled = np.flatnonzero(known)
    if len(filled) <= 2:
        yield _HEIGHT * (np.arange(BINS) >= filled.max(initial=0))
        return
    quantiles = np.interp(np.arange(BINS), filled, (known.cumsum() - known / 2)[filled] / known.sum())
    if has_gaps:
        quantiles[0] = 0.5
    yield ndtri(quantiles)
    for knot in KNOTS if curved and len(filled) > 4 else ():
        yield _HEIGHT * np.maximum((quantiles - knot) / (round(knot) - knot), 0)
