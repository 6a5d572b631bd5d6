"""Guess the column that says which rows are the same person, machine or account."""

from collections.abc import Iterable
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.checks.names import identifier_hint

_FEWEST_GROUPS = 20
_PAIRS, _COMPARED = 600, 24  # of rows, and columns to compare them on


@dataclass(frozen=True)
class _Evidence:
    """How alike rows that share a value are: 1 for the same, and 0 for no more than rows with neighbouring values."""

    features: float
    label: float
    groups: int
    effective: float  # Kish's number of groups, which a few large ones bring down
    regular: bool  # several rows each, and about equally many, as in a panel
    copies: bool  # nearly all such rows are the same in every column


def group_numbers(groups: ArrayLike | pd.Series) -> IntArray:
    """Number the groups from 0. A row with a gap is a group of its own."""
    codes, values = pd.factorize(pd.Series(groups))
    return np.where(codes < 0, len(values) + np.cumsum(codes < 0) - 1, codes)


def guess_groups(frame: pd.DataFrame, y: BoolArray, candidates: Iterable[str]) -> str | None:
    """The candidate whose repeated values mark rows that resemble each other, or whose name says that they do."""
    found, only_copies = {}, []
    compared = _Compared(frame)
    for name in candidates:
        hint = identifier_hint(name)
        if hint >= 0 and (evidence := _evidence(frame[name], y, compared, fewest=5 if hint == 2 else _FEWEST_GROUPS)):
            coded = is_code(frame[name]) if evidence.features > 0.1 or evidence.label > 0.1 else False
            if _convinces(evidence, hint, coded, len(y)):
                # Of orders within customers, only the customers keep both apart.
                found[name] = hint == 2, hint == 1 or coded, -evidence.groups
                only_copies += [name] * (evidence.copies and not hint)
    if len(only_copies) > 1:  # nothing tells them apart, and every split keeps copies together anyway
        found = {name: rank for name, rank in found.items() if name not in only_copies}
    return max(found, key=lambda name: found[name], default=None)


def is_identifier(column: pd.Series) -> bool:
    """Whether a column that groups the rows only names them. An income may group them too, and is a feature."""
    return identifier_hint(str(column.name)) > 0 or is_code(column)


def is_code(column: pd.Series) -> bool:
    """Text, or numbers that are spread as evenly as serial numbers and no measurement is."""
    if column.dtype.kind not in "iuf":
        return True
    values = np.unique(column.dropna().to_numpy(float))
    even = np.abs((values - values[0]) / np.ptp(values) - np.linspace(0, 1, len(values))).max()
    return bool(even < 0.03 + 1.6 / np.sqrt(len(values)) or np.ptp(values) < 0.3 * values[0])


def label_resemblance(groups: IntArray, y: BoolArray) -> float:
    """1 if a group's label never changes, and 0 if its rows agree no more than strangers do."""
    sizes, positives = np.bincount(groups), np.bincount(groups, y)
    sizes, positives = sizes[sizes > 1], positives[sizes > 1]
    if not (chance := positives.sum() * (sizes - positives).sum() / max(sizes.sum(), 1)):
        return 0.0
    return float(1 - (positives * (sizes - positives) / (sizes - 1)).sum() / chance)


def _convinces(evidence: _Evidence, hint: int, coded: bool, rows: int) -> bool:
    features, label, many = evidence.features, evidence.label, evidence.effective >= np.sqrt(rows) / 2
    if hint > 0:
        return (hint == 2 and evidence.groups >= _FEWEST_GROUPS) or features > 0.2 or label > 0.3
    if evidence.copies and not coded:  # every column of a repeated row repeats
        return False
    if evidence.effective < (0.75 if coded else 3) * _FEWEST_GROUPS:
        return False
    if coded and many and evidence.regular and features > 0.2:
        return True
    return bool(features > (0.45 if many else 0.7) or (many and label > (0.5 if features > 0.1 else 0.8)))


class _Compared:
    """Some of a table's columns, on which pairs of rows are compared."""

    def __init__(self, frame: pd.DataFrame) -> None:
        places = np.unique(np.arange(_COMPARED) * frame.shape[1] // _COMPARED)[: frame.shape[1]]
        self._columns = {name: frame[name] for name in frame.columns[places] if frame[name].dtype.kind != "M"}

    def distances(self, rows: IntArray, without: object) -> FloatArray:
        """(columns, 3, pairs): from the first of four rows to each of the others. NaN beside a gap."""
        found = [np.zeros((3, rows.shape[1]))]
        for name, column in self._columns.items():
            if name != without and column.dtype.kind in "iuf":
                values = column.to_numpy()[rows].astype(float)
                found.append(np.sqrt(np.abs(values[1:] - values[0])))  # the root tames heavy tails
            elif name != without:
                codes = column.array.take(rows.ravel()).factorize()[0].reshape(rows.shape)
                found.append(codes[1:] != codes[0])
        return np.array(found, float)


def _evidence(column: pd.Series, y: BoolArray, compared: _Compared, fewest: int) -> _Evidence | None:
    """Set each group beside the next value's. A measurement's neighbours are as alike as its equals."""
    is_number, head = column.dtype.kind in "iuf", column.iloc[:: max(len(column) // 2000, 1)].dropna()
    if column.dtype.kind == "M" or head.nunique() < fewest or (is_number and (head % 1 != 0).any()):
        return None
    codes, values = pd.factorize(column, sort=is_number)
    rows = np.flatnonzero(codes >= 0)
    codes, sizes = codes[rows], np.bincount(codes[rows])
    repeated = np.flatnonzero(sizes > 1)
    if len(repeated) < fewest or len(rows) < len(y) / 2 or sizes.max() > len(y) / 3:
        return None
    rng = np.random.default_rng(0)
    first, last = np.empty((2, len(values)), np.int64)
    first[codes[::-1]], last[codes] = rows[::-1], rows
    following = np.roll(np.arange(len(values)), -1) if is_number else rng.permutation(len(values))
    drawn = rng.permutation(repeated)[:_PAIRS]
    others = last[drawn], last[following[drawn]], last[rng.integers(len(values), size=len(drawn))]
    distances = compared.distances(np.stack([first[drawn], *others]), column.name)
    same, beside, apart = np.nan_to_num(distances * ~np.isnan(distances).any(axis=1, keepdims=True)).sum(axis=2).T
    features = ((np.minimum(beside, 1.1 * apart) - same)[apart > 0] / apart[apart > 0]).clip(-0.5, 1)

    share = np.bincount(codes, y[rows]) / sizes
    unlike = share * (1 - share[following]) + share[following] * (1 - share)
    within = 2 * share * (1 - share) * sizes / np.maximum(sizes - 1, 1)
    enough = min((share[repeated] > 0).sum(), (share[repeated] < 1).sum()) >= 5 and unlike[repeated].sum() > 4
    return _Evidence(
        features=float(features.mean()) if len(features) else 0.0,
        label=float(1 - within[repeated].sum() / unlike[repeated].sum()) if enough else 0.0,
        groups=len(values),
        effective=len(rows) ** 2 / float(sizes @ sizes),
        regular=bool(sizes.mean() >= 2 and sizes.var() < sizes.mean() / 4),
        copies=bool((np.nansum(distances[:, 0], axis=0) == 0).mean() > 0.8),
    )
