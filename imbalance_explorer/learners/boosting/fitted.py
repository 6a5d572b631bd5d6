"""A fitted booster, as plain arrays."""

from dataclasses import dataclass

import numpy as np
from scipy.special import expit

from imbalance_explorer.arrays import FloatArray, IntArray
from imbalance_explorer.learners.boosting.routing import add_margins
from imbalance_explorer.learners.checks import require, require_array, require_number, require_places

MOST_LEAVES = 256  # a leaf's number is one byte


@dataclass(frozen=True, eq=False)
class Booster:
    """Tree t has `counts[t]` of the `splits`, and one more of the `values`, which add to the log-odds `start`."""

    start: float
    counts: IntArray
    splits: IntArray
    values: FloatArray

    def scores(self, codes: IntArray) -> FloatArray:
        margins = np.full(len(codes), self.start, np.float32)
        add_margins(self.counts.cumsum(), self.splits, self.values, np.require(codes.T, np.uint8, ["C", "W"]), margins)
        return expit(margins)

    def check(self, width: int) -> None:
        require_number(self.start, "a booster's start")
        require_array(self.counts, np.int64, (None,), "a booster's trees")
        require_places(self.counts, MOST_LEAVES, "a booster's trees")
        require_array(self.splits, np.int32, (self.counts.sum(), 4), "a booster's splits")
        require_array(self.values, np.float32, (len(self.splits) + len(self.counts),), "a booster's leaves")
        earlier = np.arange(len(self.splits)) - np.repeat(self.counts.cumsum() - self.counts, self.counts)
        leaves, columns, low, high = self.splits.T
        require_places(leaves, earlier + 1, "a booster's splits")
        require_places(columns, width, "a booster's splits")
        require(((low >= 0) & (low <= high) & (high < 256)).all(), "a booster's splits")
