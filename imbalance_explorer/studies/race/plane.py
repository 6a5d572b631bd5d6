"""Two features as a picture: where encoded rows lie in it, and a grid of rows to score over it."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.errors import InputError, quoted, suggestion

GRID = 56  # cells along each side
_MOST_CATEGORIES = 8
_STUDIED = 2000  # rows of each class, to choose the features and to relate the others to them


def is_flat(data: Dataset) -> bool:
    """Whether two numeric features are all that the data has, so that a picture shows the whole of it."""
    return data.X.shape[1] == 2 and not data.time_feature and all(dtype.kind in "iuf" for dtype in data.X.dtypes)


def drawable(data: Dataset) -> list[str]:
    """The features that can be an axis."""
    columns = data.X.dtypes.items()
    return [name for name, dtype in columns if name != data.time_feature and dtype.kind not in "mM"]


def telling_features(X: pd.DataFrame, y: BoolArray) -> list[str]:
    """The columns, first those whose values differ most between the classes."""
    rows = np.concatenate([np.flatnonzero(y == label)[:_STUDIED] for label in (True, False)])
    weights = np.where(y[rows], 1 / y[rows].sum(), -1 / (~y[rows]).sum())

    def difference(column: pd.Series) -> float:
        codes, values = pd.factorize(column, sort=column.dtype.kind in "iuf")
        shares = np.bincount(codes + 1, weights)[1:]
        if column.dtype.kind in "iuf":
            return float(np.abs(shares.cumsum()).max(initial=0))
        return float(np.abs(shares).sum() / 2) * (len(values) <= 2 * _MOST_CATEGORIES)

    differences = {name: difference(column) for name, column in X.iloc[rows].items()}
    return sorted(differences, key=lambda name: -differences[name])


@dataclass(frozen=True, eq=False)
class Axis:
    """A feature's range. Categories lie at 0, 1, 2 and so on."""

    name: str
    low: float
    high: float
    categories: pd.Series | None = None

    @classmethod
    def of(cls, column: pd.Series, trimmed: float) -> "Axis":
        """`trimmed` is the share of numbers that may lie beyond each end."""
        known = column.dropna()
        if known.empty:
            raise InputError(f"Column {quoted(column.name)} has no value to draw.")
        if column.dtype.kind not in "iuf":
            common = known[known.isin(known.value_counts().index[:_MOST_CATEGORIES])].drop_duplicates()
            return cls(str(column.name), -0.5, len(common) - 0.5, common.sort_values(key=lambda v: v.astype(str)))
        low, high = np.quantile(known.to_numpy(float), [trimmed, 1 - trimmed]).tolist()
        low, high = (low, high) if low < high else (float(known.min()), float(known.max()))
        margin = (high - low) * 0.03 or 1
        return cls(str(column.name), low - margin, high + margin)

    @property
    def category_names(self) -> list[str]:
        return [] if self.categories is None else list(map(str, self.categories))

    def at(self, shares: FloatArray) -> FloatArray:
        """The places at these shares of the way along."""
        return self.low + shares * (self.high - self.low)

    def values(self, places: FloatArray) -> pd.Series:
        """The column's values at these places."""
        if self.categories is None:
            return pd.Series(places)
        return self.categories.iloc[places.round().astype(int)].reset_index(drop=True)


class Plane:
    """`grid` holds an encoded row for each cell, from the bottom left and along the first axis.

    There, any further features take the values that these two predict, by a linear fit to `training` in which the
    classes count alike. Fixed at their means, they would make every cell a typical negative.
    """

    def __init__(self, data: Dataset, names: Sequence[str], encoder: Encoder, training: FloatArray, y: BoolArray):
        if unknown := [name for name in names if name not in drawable(data)]:
            raise InputError(
                f"There is no feature {quoted(unknown[0])} to draw. {suggestion(unknown[0], drawable(data))}"
            )
        if len(names) != 2 or names[0] == names[1]:
            raise InputError("A surface needs two different features.")
        self.is_whole = is_flat(data)
        self.axes = [Axis.of(data.X[name], 0 if self.is_whole else 0.002) for name in names]
        self._encoder, self._template = encoder, data.X.iloc[:1]
        self._cells = [axis.at((np.arange(GRID) + 0.5) / GRID) for axis in self.axes]
        self.grid = self.encoded(np.stack(np.meshgrid(*self._cells), axis=-1).reshape(-1, 2))
        self._along = self.grid[:GRID].copy(), self.grid[::GRID].copy()
        if data.X.shape[1] > 2:
            self._predict_the_rest(training, y)

    def encoded(self, points: FloatArray) -> FloatArray:
        """Points of the plane as encoded rows."""
        frame = self._template.iloc[np.zeros(len(points), int)].reset_index(drop=True)
        for axis, places in zip(self.axes, points.T, strict=True):
            frame[axis.name] = axis.values(places)
        return self._encoder.transform(frame)

    def points(self, rows: FloatArray) -> FloatArray:
        """Where encoded rows lie, or NaN beyond the edges. Those of one category are spread out."""
        rng, places = np.random.default_rng(0), []
        for axis, cells, along in zip(self.axes, self._cells, self._along, strict=True):
            own = np.flatnonzero(np.ptp(along, axis=0))
            if not len(own):  # the training rows all agree, so the network cannot see this feature
                places.append(np.full(len(rows), cells.mean()))
            elif axis.categories is None:
                places.append(np.interp(rows[:, own[0]], along[:, own[0]], cells, np.nan, np.nan))
            else:
                distances = np.abs(rows[:, None, own] - along[:, own]).sum(axis=2)
                nearest = np.where(distances.min(axis=1) < 0.5, cells[distances.argmin(axis=1)].round(), np.nan)
                places.append(nearest + rng.uniform(-0.35, 0.35, len(rows)))
        return np.column_stack(places)

    def _predict_the_rest(self, training: FloatArray, y: BoolArray) -> None:
        own = np.ptp(self.grid, axis=0) > 0
        rows = np.concatenate([np.resize(np.flatnonzero(y == label)[:_STUDIED], _STUDIED) for label in (True, False)])
        known, wanted = (np.c_[part[:, own], np.ones(len(part))] for part in (training[rows], self.grid))
        self.grid[:, ~own] = wanted @ np.linalg.lstsq(known, training[rows][:, ~own], rcond=1e-4)[0]
