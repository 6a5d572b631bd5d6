"""95% intervals from counts. They cost about a millisecond, however many rows were counted."""

from functools import cache
from typing import Any

import numpy as np

from imbalance_explorer.arrays import FloatArray, IntArray

_Z = 1.959964
_DRAWS = 2000
_BLOCKS = 256


def wilson(hits: Any, trials: Any) -> tuple[Any, Any]:
    """Wilson's interval for a rate."""
    centre = (hits + _Z**2 / 2) / (trials + _Z**2)
    half = _Z * np.sqrt(hits * (trials - hits) / trials + _Z**2 / 4) / (trials + _Z**2)
    return np.maximum(centre - half, 0), np.minimum(centre + half, 1)


def resampled(cells: IntArray, size: int, units: IntArray | None = None) -> FloatArray:
    """(draws, size): how many rows fall in each of `size` cells, over Bayesian bootstrap draws.

    With `units`, whole units are drawn. Two imaginary rows are spread over the cells, as in Jeffreys' prior,
    so that finding 15 of 15 positives does not pass for certainty.
    """
    rng = np.random.default_rng(0)
    if units is None:
        draws = rng.standard_gamma(np.bincount(cells, minlength=size) + 2 / size, (_DRAWS, size))
    else:
        # Units are pooled into blocks at random, which leaves the variance of the totals as it is.
        block = rng.permutation(int(units.max()) + 1)[units] % _BLOCKS
        by_block = np.bincount(block * size + cells, minlength=_BLOCKS * size).reshape(_BLOCKS, size)
        draws = _block_weights() @ by_block.astype(float) + rng.standard_gamma(2 / size, (_DRAWS, size))
    return draws * (len(cells) / draws.sum(axis=1, keepdims=True))


@cache
def _block_weights() -> FloatArray:
    return np.random.default_rng(1).standard_exponential((_DRAWS, _BLOCKS))


def around(estimate: float, draws: FloatArray) -> tuple[float, float]:
    """The middle 95% of the draws, stretched to include the estimate."""
    low, high = np.quantile(draws, [0.025, 0.975])
    return min(float(low), estimate), max(float(high), estimate)
