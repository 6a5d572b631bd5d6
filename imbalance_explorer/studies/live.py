"""Several losses trained side by side from one start and one split, a few epochs at a time."""

import math
from collections.abc import Iterator
from dataclasses import dataclass
from time import monotonic

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.network.losses import log_error_ratio, sigmoid
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network, Trainer
from imbalance_explorer.parallel import blas_on_one_core
from imbalance_explorer.validation.stratified import holdout, related_rows, thin_to_ratio

PARTS = ("training", "validation")
HISTOGRAM_BINS = 20
_GRID = 56
_DRAWN = 2000  # points of each class at most; all of them are trained on and scored


@dataclass(frozen=True)
class Plane:
    """For data with two numeric features: some training points, and the box around them."""

    names: tuple[str, str]
    points: FloatArray
    y: BoolArray
    low: FloatArray
    high: FloatArray


@dataclass(frozen=True)
class Reading:
    """One epoch's results. The axes are the losses, then training and validation."""

    epoch: int
    loss: FloatArray
    error_ratio: FloatArray
    counts: IntArray  # and then TP, FP, FN, TN
    pictures: FloatArray  # by loss: scores over the plane, or each class's histogram of validation scores


class LiveRun:
    """A third of the rows validates. `ratio` thins the training rows only; None leaves them whole."""

    def __init__(
        self,
        data: Dataset,
        losses: list[str],
        optimizer: str = "modified_rprop",
        hidden: int = 4,
        l2: float = 0.0,
        ratio: float | None = None,
        seed: int = 0,
    ) -> None:
        self.losses, self.epoch = losses, 0
        training, validation = holdout(data.y, 1 / 3, seed, related_rows(data.X, data.groups))
        if ratio:
            training = training[thin_to_ratio(data.y[training], ratio, seed)]
        X, y = data.X.take(training), data.y[training]
        encoder = Encoder(X)
        self._classes = [
            [encoder.transform(data.X.take(rows[data.y[rows] == label])) for label in (True, False)]
            for rows in (training, validation)
        ]
        self.sizes = [(len(positive), len(negative)) for positive, negative in self._classes]
        tiles = Tiles(np.vstack(self._classes[0]), np.arange(len(y)) < y.sum())
        start = Network.random(encoder.width, hidden, seed)
        self._trainers = [Trainer(tiles, start, loss, optimizer, l2) for loss in losses]
        self.plane = _plane(X, y)
        if self.plane:
            cells = (np.arange(_GRID) + 0.5) / _GRID
            x1, x2 = np.meshgrid(
                *(low + cells * (high - low) for low, high in zip(self.plane.low, self.plane.high, strict=True))
            )
            self._grid = encoder.transform(pd.DataFrame({0: x1.ravel(), 1: x2.ravel()}))

    def readings(self, epochs: list[int], seconds: float = math.inf) -> Iterator[Reading]:
        """Train on, with a reading at each of `epochs`. After about `seconds`, give a last one wherever it is."""
        deadline = monotonic() + seconds
        for target in epochs:
            stride = 1
            while self.epoch < target and (stride == 1 or monotonic() < deadline):
                count = min(stride, target - self.epoch)
                for trainer in self._trainers:
                    trainer.run(count)
                self.epoch, stride = self.epoch + count, 2 * stride
            with blas_on_one_core():  # its threads would spin between frames, and starve the page
                results = [self._read(trainer) for trainer in self._trainers]
            yield Reading(self.epoch, *map(np.array, zip(*results, strict=True)))
            if monotonic() >= deadline:
                return

    def _read(self, trainer: Trainer) -> tuple[object, ...]:
        values, ratios, counts = [], [], []
        for classes in self._classes:
            positive, negative = map(trainer.network.logits, classes)
            values.append(trainer.loss.value(positive, negative))
            ratios.append(np.exp(log_error_ratio(positive, negative).clip(-70, 70)))
            tp, fp = np.count_nonzero(positive >= 0), np.count_nonzero(negative >= 0)
            counts.append([tp, fp, len(positive) - tp, len(negative) - fp])
        if self.plane:
            return values, ratios, counts, trainer.network.scores(self._grid).reshape(_GRID, _GRID)
        bins = ((sigmoid(z) * HISTOGRAM_BINS).astype(int).clip(max=HISTOGRAM_BINS - 1) for z in (positive, negative))
        return values, ratios, counts, [np.bincount(b, minlength=HISTOGRAM_BINS) / len(b) for b in bins]


def _plane(X: pd.DataFrame, y: BoolArray) -> Plane | None:
    if X.shape[1] != 2 or any(dtype.kind not in "iuf" for dtype in X.dtypes):
        return None
    points = X.to_numpy(float)
    whole = np.flatnonzero(~np.isnan(points).any(axis=1))
    if not len(whole):
        return None
    low, high = points[whole].min(axis=0), points[whole].max(axis=0)
    margin = np.where(high > low, (high - low) * 0.03, 1)
    rng = np.random.default_rng(0)
    drawn = np.concatenate([rng.permutation(whole[y[whole] == label])[:_DRAWN] for label in (False, True)])
    return Plane((str(X.columns[0]), str(X.columns[1])), points[drawn], y[drawn], low - margin, high + margin)
