"""Stratified splits that keep related rows together, and thinning to a chosen imbalance ratio.

A *unit* is a set of rows that must stay on one side. `units` gives each row's, or is None for single rows.
"""

import numpy as np
import pandas as pd
from scipy.sparse import coo_array
from scipy.sparse.csgraph import connected_components

from imbalance_explorer.arrays import BoolArray, IntArray, Rows
from imbalance_explorer.errors import DataError


def related_rows(X: Rows, groups: IntArray | None = None) -> IntArray | None:
    """The units that join rows of one group, and copies of a row unless repeats are natural."""
    frame = pd.DataFrame(X)
    ties = [tie for tie in (_copies(frame), groups) if tie is not None]
    if len(ties) < 2:
        return ties[0] if ties else None
    size = 2 * len(frame)
    links = coo_array((np.ones(len(frame), bool), (ties[0], len(frame) + ties[1])), shape=(size, size))
    return connected_components(links, directed=False)[1][ties[0]]


def _copies(frame: pd.DataFrame) -> IntArray | None:
    key, chance = np.zeros(len(frame), np.int64), 1.0
    for _, column in frame.items():
        codes, values = pd.factorize(column.map(str) if column.dtype == object else column, use_na_sentinel=False)
        chance *= np.square(np.bincount(codes) / len(frame)).sum()
        key, distinct = pd.factorize(key * len(values) + codes)
        if len(distinct) == len(frame):
            return None
    # Where one row in ten would have a twin by chance alone, twins are different cases that look alike.
    return None if chance * len(frame) > 0.1 else key


def holdout(y: BoolArray, share: float, seed: int, units: IntArray | None = None) -> tuple[IntArray, IntArray]:
    """The training rows and the held-out rows, each with both classes."""
    units, strata = _strata(y, units, seed, needed=2)
    sizes = np.bincount(units)
    held = np.zeros(len(sizes), bool)
    for members in strata:
        middles = np.cumsum(sizes[members]) - sizes[members] / 2
        count = np.searchsorted(middles, share * sizes[members].sum())
        held[members[: min(max(count, 1), len(members) - 1)]] = True
    _require_both(y, held[units].astype(int), 2)
    return np.flatnonzero(~held[units]), np.flatnonzero(held[units])


def fold_numbers(y: BoolArray, folds: int, seed: int, units: IntArray | None = None) -> IntArray:
    """Each row's fold. Every fold has both classes."""
    units, strata = _strata(y, units, seed, needed=folds)
    sizes = np.bincount(units)
    # Dealt like cards, the largest units first, so that the folds come out even.
    order = np.concatenate([members[np.argsort(-sizes[members], kind="stable")] for members in strata])
    fold = np.empty(len(sizes), np.int64)
    fold[order] = np.arange(len(order)) % folds
    _require_both(y, fold[units], folds)
    return fold[units]


def require_enough(y: BoolArray, units: IntArray | None, needed: int, what: str = "This split") -> None:
    """Refuse rows in which fewer than `needed` units hold one of the classes."""
    for name, rows in ("positive", y), ("negative", ~y):
        if (found := rows.sum() if units is None else len(np.unique(units[rows]))) < needed:
            raise DataError(
                f"{what} needs at least {needed} {name} rows, and there {'is' if found == 1 else 'are'} {found}"
                f"{'' if units is None else ', counting copies or a group as one'}."
            )


def _strata(y: BoolArray, units: IntArray | None, seed: int, needed: int) -> tuple[IntArray, list[IntArray]]:
    """Units numbered from 0; and, shuffled, the all-positive, the mixed and the all-negative ones."""
    require_enough(y, units, needed)
    numbered = np.arange(len(y)) if units is None else np.unique(units, return_inverse=True)[1]
    share = np.bincount(numbered, weights=y) / np.bincount(numbered)
    rng = np.random.default_rng(seed)
    kinds = share == 1, (share > 0) & (share < 1), share == 0
    return numbered, [rng.permutation(np.flatnonzero(kind)) for kind in kinds if kind.any()]


def _require_both(y: BoolArray, part: IntArray, parts: int) -> None:
    if not np.bincount(2 * part + y, minlength=2 * parts).all():
        raise DataError(f"The groups are too few to put both classes in each of {parts} parts.")


def thin_to_ratio(y: BoolArray, ratio: float, seed: int) -> IntArray:
    """The rows to keep so that the majority is `ratio` times the minority.

    Below the data's own ratio the majority is thinned, above it the minority. With one seed, the rows kept
    at a harsher thinning are among those kept at a milder one.
    """
    rng = np.random.default_rng(seed)
    minority, majority = sorted((rng.permutation(np.flatnonzero(rows)) for rows in (y, ~y)), key=len)
    if ratio * len(minority) <= len(majority):
        majority = majority[: round(ratio * len(minority))]
    else:
        minority = minority[: max(round(len(majority) / ratio), 1)]
    return np.sort(np.r_[minority, majority])
