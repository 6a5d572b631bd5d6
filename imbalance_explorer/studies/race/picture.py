"""What a plane shows of a run: the training points, what each resampling did to them, and the scores."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.parallel import blas_on_one_core
from imbalance_explorer.studies.race.plane import GRID, Plane
from imbalance_explorer.studies.race.run import LiveRun, Reading

_DRAWN = 2000  # points of each kind at most; all of them are trained on and scored


@dataclass(frozen=True, eq=False)
class Change:
    """One remedy's work: which of the drawn points it `removed`, and the points that it `made_up`."""

    removed: BoolArray
    made_up: FloatArray


@dataclass(frozen=True, eq=False)
class Picture:
    plane: Plane
    points: FloatArray
    y: BoolArray
    changes: list[Change]

    @classmethod
    def of(cls, run: LiveRun, plane: Plane) -> "Picture":
        X, y = run.training
        drawn = np.concatenate([_some(np.flatnonzero(y == label)) for label in (False, True)])
        changes = []
        for new_X, new_y in run.resampled:
            if new_X is X:
                changes.append(Change(np.zeros(len(drawn), bool), np.empty((0, 2))))
                continue
            real, new = _keys(X, y), _keys(new_X, new_y)
            made = _some(np.flatnonzero(~np.isin(new, real)))
            changes.append(Change(~np.isin(real[drawn], new), plane.points(new_X[made])))
        return cls(plane, plane.points(X[drawn]), y[drawn], changes)

    def surfaces(self, reading: Reading) -> FloatArray:
        """Each remedy's logits over the grid."""
        with blas_on_one_core():
            return np.reshape([network.logits(self.plane.grid) for network in reading.networks], (-1, GRID, GRID))


def _some(rows: IntArray) -> IntArray:
    """The last rows are always among them, since those are the ones added by hand."""
    if len(rows) <= _DRAWN:
        return rows
    last = _DRAWN // 10
    return np.r_[np.random.default_rng(0).choice(rows[:-last], _DRAWN - last, replace=False), rows[-last:]]


def _keys(X: FloatArray, y: BoolArray) -> IntArray:
    """A number for each row that resampling leaves as it is. Each further copy of a row gets the next number."""
    keys = pd.Series(np.fromiter((hash(row.tobytes()) for row in X), np.int64, len(X)) ^ (y.astype(np.int64) << 40))
    return (keys + keys.groupby(keys).cumcount()).to_numpy()
