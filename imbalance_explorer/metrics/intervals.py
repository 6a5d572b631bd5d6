"""95% intervals from counts. They cost about a millisecond, however many rows were counted."""

from collections.abc import Iterable
from dataclasses import dataclass
from functools import cache, lru_cache

import numpy as np
from scipy.special import stdtrit

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray

_Z = 1.959964
_DRAWS = 2000
_BLOCKS = 256


def wilson(hits: np.ndarray, trials: np.ndarray) -> tuple[FloatArray, FloatArray]:
    """Wilson's interval for a rate."""
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * np.sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)


@dataclass(frozen=True, eq=False)
class Blocks:
    """Rows that fare alike, which an interval must therefore draw together.

    The other fields have a number for the positives and one for the negatives. `lump` is how many rows one
    case that was not met could have brought. `stretch` widens the draws as Student's t does, for few blocks.
    """

    block: IntArray
    lump: FloatArray
    stretch: FloatArray

    @classmethod
    def of_groups(cls, y: BoolArray, groups: IntArray) -> "Blocks":
        """A whole person may be found or missed."""
        units, sizes = _by_unit(y, groups)
        return cls._pooled(units, sizes, (sizes**2).sum(axis=1) / sizes.sum(axis=1))

    @classmethod
    def of_periods(cls, y: BoolArray, periods: IntArray) -> "Blocks":
        """A whole burst may be found or missed: the rows of a class beyond its even share of a period."""
        units, sizes = _by_unit(y, periods)
        totals = sizes.sum(axis=1, keepdims=True)
        excess = sizes - totals * sizes.sum(axis=0) / len(y)
        return cls._pooled(units, sizes, np.maximum((excess**2 / totals).sum(axis=1), 1))

    @classmethod
    def _pooled(cls, units: IntArray, sizes: FloatArray, lump: FloatArray) -> "Blocks":
        effective = np.maximum(sizes.sum(axis=1) ** 2 / (sizes**2).sum(axis=1), 3)  # Kish's number of units
        stretch = stdtrit(effective - 1, 0.975) / _Z * np.sqrt((effective + 1) / (effective - 1))
        # Units are pooled into blocks at random, which leaves the variance of the totals as it is.
        return cls(np.random.default_rng(0).permutation(sizes.shape[1])[units] % _BLOCKS, lump, stretch)


def _by_unit(y: BoolArray, given: IntArray) -> tuple[IntArray, FloatArray]:
    """The units numbered from 0, and each one's positives and negatives."""
    units = np.unique(given, return_inverse=True)[1]
    return units, np.stack([np.bincount(units, y), np.bincount(units, ~y)])


def resampled(cells: IntArray, size: int, blocks: Blocks | None = None) -> FloatArray:
    """(draws, size): how many rows fall in each of `size` cells, over Bayesian bootstrap draws.

    Even cells hold positives and odd ones negatives. Two imaginary cases are spread over the cells, as in
    Jeffreys' prior, so that finding 15 of 15 positives, or 3 of 3 patients, does not pass for certainty.
    """
    if blocks is None:
        rng = np.random.default_rng(0)
        draws = rng.standard_gamma(np.bincount(cells, minlength=size) + 2 / size, (_DRAWS, size))
    else:
        count = int(blocks.block.max()) + 1
        by_block = np.bincount(blocks.block * size + cells, minlength=count * size).reshape(count, size).astype(float)
        drawn, seen = (_block_weights()[:, :count] @ by_block).reshape(_DRAWS, -1, 2), by_block.sum(axis=0)
        # Each class's shares are stretched, and not its total, which could otherwise fall below nothing.
        totals, usual = drawn.sum(axis=1, keepdims=True), seen.reshape(-1, 2) / seen.reshape(-1, 2).sum(axis=0)
        shares = np.maximum(usual + blocks.stretch * (drawn / totals - usual), 0)
        imaginary = blocks.lump * _imaginary_cases(size).reshape(drawn.shape)
        draws = (totals * shares / shares.sum(axis=1, keepdims=True) + imaginary).reshape(_DRAWS, size)
    return draws * (len(cells) / draws.sum(axis=1, keepdims=True))


def resampled_total(values: FloatArray, blocks: Blocks | None = None) -> FloatArray:
    """Bayesian bootstrap draws of the sum of the rows' values, for as many rows."""
    block = np.random.default_rng(0).permutation(len(values)) % _BLOCKS if blocks is None else blocks.block
    sums, sizes = np.bincount(block, values), np.bincount(block)
    weights = _block_weights()[:, : len(sums)]
    stretch = 1 if blocks is None else blocks.stretch.max()
    return values.sum() + stretch * (weights @ sums / (weights @ sizes) * len(values) - values.sum())


@cache
def _block_weights() -> FloatArray:
    return np.random.default_rng(1).standard_exponential((_DRAWS, _BLOCKS))


@lru_cache(maxsize=8)
def _imaginary_cases(size: int) -> FloatArray:
    return np.random.default_rng(2).standard_gamma(2 / size, (_DRAWS, size))


def around(estimate: float, draws: Iterable[FloatArray]) -> tuple[float, float]:
    """What spans the estimate and the middle 95% of each set of draws."""
    ends = np.r_[estimate, *(np.quantile(values, [0.025, 0.975]) for values in draws)]
    return float(ends.min()), float(ends.max())
