"""What a remedy does to the scores as probabilities, and what rarity does to the figures of a fixed classifier."""

from collections.abc import Sequence
from dataclasses import dataclass

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike
from scipy.special import expit

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.synthetic import true_probability
from imbalance_explorer.metrics.calibration import Calibration, reliability
from imbalance_explorer.metrics.ranking import average_precision, counts_by_threshold, roc_auc
from imbalance_explorer.network.trainer import Network
from imbalance_explorer.parallel import blas_on_one_core
from imbalance_explorer.studies.methods import brier
from imbalance_explorer.studies.race.plane import Plane
from imbalance_explorer.studies.race.run import LiveRun, Reading

RAREST = 1000  # rows for each positive
_DRAWN = 120  # points of a curve


@dataclass(frozen=True, eq=False)
class Price:
    """One network's scores on the validation rows. A `calibration` changes the probabilities, and not the ranking."""

    network: Network
    calibration: Calibration | None
    true_rate: float
    mean_score: float
    brier: float
    reliability: pd.DataFrame
    roc_auc: float
    average_precision: float
    curve: IntArray  # TP, FP, FN and TN at some thresholds, from the highest down

    @classmethod
    def of(cls, network: Network, X: FloatArray, y: BoolArray, calibration: Calibration | None = None) -> "Price":
        logits = network.logits(X)
        stated, counts = _stated(logits, calibration), counts_by_threshold(y, logits)[1]
        found, alarms = counts[:, 0], counts[:, 1]
        # Evenly along the ROC curve, so that the few positives keep their steps.
        drawn = np.unique(np.searchsorted(found / found[-1] + alarms / alarms[-1], np.linspace(0, 2, _DRAWN)))
        areas = float(roc_auc(found, alarms)), float(average_precision(found, alarms))
        means = float(y.mean()), float(stated.mean()), brier(y, stated)
        return cls(network, calibration, *means, reliability(y, stated), *areas, counts[drawn])

    def stated(self, X: FloatArray) -> FloatArray:
        """What it gives as the probability of these encoded rows."""
        return _stated(self.network.logits(X), self.calibration)


@dataclass(frozen=True, eq=False)
class Profile:
    """Along the line x1 = x2 through the two Gaussians: the true probability, and what each remedy states."""

    places: FloatArray
    truth: FloatArray
    stated: list[FloatArray]

    @classmethod
    def of(cls, plane: Plane, prices: Sequence[Price], separation: float) -> "Profile":
        """`separation` is negative if the positives are the Gaussian at the lower left."""
        places = np.linspace(max(axis.low for axis in plane.axes), min(axis.high for axis in plane.axes), 60)
        points = np.column_stack([places, places])
        rows = plane.encoded(points)
        return cls(places, true_probability(points, separation, prices[0].true_rate), [p.stated(rows) for p in prices])


def prices_of(run: LiveRun, reading: Reading, calibrations: Sequence[Calibration] | None = None) -> list[Price]:
    with blas_on_one_core():
        return [
            Price.of(network, *run.validation, calibrations[i] if calibrations else None)
            for i, network in enumerate(reading.networks)
        ]


def at_rarity(counts: IntArray, one_in: ArrayLike) -> FloatArray:
    """The shares of TP, FP, FN and TN where one row in `one_in` is positive, if each class is treated as before."""
    share = 1 / np.asarray(one_in, float)[..., None]
    return counts / (counts + np.roll(counts, 2, axis=-1)) * np.where([True, False, True, False], share, 1 - share)


def whole_rows(shares: FloatArray, rows: int) -> IntArray:
    """Shares of TP, FP, FN and TN as whole rows, with each class at its own rounded size."""
    positives, found = round(rows * float(shares[0] + shares[2])), round(rows * float(shares[0]))
    alarms = min(round(rows * float(shares[1])), rows - positives)
    return np.array([found, alarms, positives - found, rows - positives - alarms])


def _stated(logits: FloatArray, calibration: Calibration | None) -> FloatArray:
    scores = expit(logits.astype(float))
    return calibration(scores) if calibration else scores
