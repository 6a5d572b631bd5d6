"""Several remedies trained side by side from one start and one split, a few epochs at a time."""

import math
from collections.abc import Iterator, Sequence
from dataclasses import dataclass, replace
from functools import cache, cached_property
from time import monotonic

import numpy as np
from numpy.typing import ArrayLike
from scipy.special import expit, logit

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.errors import DataError, InputError, quoted
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.network.losses import LOSSES, log_error_ratio
from imbalance_explorer.network.one_class import why_one_class
from imbalance_explorer.network.tiles import Tiles
from imbalance_explorer.network.trainer import Network, Trainer
from imbalance_explorer.parallel import blas_on_one_core
from imbalance_explorer.sampling.samplings import Rows
from imbalance_explorer.studies.methods import Resample, remedy_named
from imbalance_explorer.studies.race.edits import edited
from imbalance_explorer.studies.race.plane import Plane, drawable, is_flat, telling_features
from imbalance_explorer.validation.partition import Partition
from imbalance_explorer.validation.plan import Pair
from imbalance_explorer.validation.stratified import thin_to_ratio

PARTS = ("training", "validation")
STEPS = 100  # a threshold is a whole number of hundredths
_CUTS = logit(np.arange(STEPS + 1) / STEPS)
_CALIBRATION_FOLDS = 3
_LARGEST_LOG = 70  # of an error ratio that a float32 still holds


@dataclass(frozen=True, eq=False)
class Reading:
    """One epoch's results. The axes are the remedies, then training and validation."""

    epoch: int
    loss: FloatArray
    error_ratio: FloatArray
    reached: IntArray  # and then positives and negatives, and how many of them score 0, 0.01, … 1 or more
    called: IntArray  # and then positives and negatives: how many pass the remedy's own threshold
    moved: BoolArray  # by remedy: whether it keeps to its own threshold
    networks: Sequence[Network] = ()

    def counts(self, threshold: float = 0.5) -> IntArray:
        """TP, FP, FN and TN along a further axis."""
        passed = np.where(self.moved[:, None, None], self.called, self.reached[..., round(threshold * STEPS)])
        return np.concatenate([passed, self.reached[..., 0] - passed], axis=-1)

    def without_networks(self) -> "Reading":
        return replace(self, networks=())


class LiveRun:
    """A third of the rows validates, by the data's own plan, and is never thinned, edited or resampled.

    `ratio` thins the training rows; None leaves them whole. `edits` then add and erase some.
    """

    def __init__(
        self,
        data: Dataset,
        remedies: Sequence[str],
        optimizer: str = "modified_rprop",
        hidden: int = 4,
        l2: float = 0.0,
        ratio: float | None = None,
        seed: int = 0,
        edits: str = "",
    ) -> None:
        if not remedies:
            raise InputError("Choose at least one remedy, or type a loss.")
        self.data, self.remedies, self.epoch = data, list(remedies), 0
        self.methods = [remedy_named(name) for name in remedies]
        self._optimizer, self._l2, self._seed = optimizer, l2, seed

        partition = Partition.of(data, 0, 1 / 3, seed)
        self.how, self._plan = partition.how("test", "Validated"), partition.plan
        rows, scored = partition.test
        self._rows = rows[thin_to_ratio(data.y[rows], ratio, seed)] if ratio else rows
        self._encoder, X, new_X = partition.encoded(Pair(self._rows, scored))
        self.training, self.validation = (X, data.y[self._rows]), (new_X, data.y[scored])
        self.plane = self.plane_of(list(data.X)) if is_flat(data) and data.X.count().all() else None
        if edits and self.plane:
            kept, added, labels = edited(edits, self.plane, *self.training)
            self._rows, self.how = self._rows[kept], f"{self.how} The training rows are edited by hand."
            self.training = np.vstack([X[kept], added]), np.r_[data.y[self._rows], labels]

        self._classes = [(X[y], X[~y]) for X, y in (self.training, self.validation)]
        self.sizes = [(len(positive), len(negative)) for positive, negative in self._classes]
        self.prior = float(self.training[1].mean())
        self._start = Network.random(self._encoder.width, hidden, seed)
        self.resampled, self._trainers = self._racers(*self.training)
        self.trained_sizes = [(int(y.sum()), int((~y).sum())) for _, y in self.resampled]

    def thresholds(self, threshold: float = 0.5) -> list[float]:
        """Where each remedy cuts its scores, when all but the moved threshold cut at `threshold`."""
        return [self.prior if method.moved else round(threshold * STEPS) / STEPS for method in self.methods]

    def plane_of(self, names: Sequence[str] = ()) -> Plane:
        """The plane of two features. One that is not named is the one that best tells the classes apart."""
        if not all(names := list(names) or ["", ""]):
            best = telling_features(self.data.X[drawable(self.data)].take(self._rows), self.data.y[self._rows])
            others = (name for name in best if name not in names)
            names = [name or next(others, "") for name in names]
        return Plane(self.data, list(filter(None, names)), self._encoder, *self.training)

    def readings(self, epochs: Sequence[int], seconds: float = math.inf) -> Iterator[Reading]:
        """Train on, with a reading at each of `epochs`. After about `seconds`, give a last one wherever it is."""
        deadline = monotonic() + seconds
        for target in epochs:
            stride = 1
            while self.epoch < target and (stride == 1 or monotonic() < deadline):
                count = min(stride, target - self.epoch)
                for trainer in self._trainers:
                    trainer.run(count)
                self.epoch, stride = self.epoch + count, 2 * stride
            networks = [trainer.network for trainer in self._trainers]
            with blas_on_one_core():  # its threads would spin between frames, and starve the page
                loss, ratio, reached, called = map(np.array, zip(*map(self._read, range(len(networks))), strict=True))
            yield Reading(self.epoch, loss, ratio, reached, called, np.array([m.moved for m in self.methods]), networks)
            if monotonic() >= deadline:
                return

    def finish(self, epochs: int, readings: int = 60) -> list[Reading]:
        """Train to the last epoch, with most readings near the start, where most happens."""
        return list(
            self.readings(np.unique((epochs * np.linspace(0, 1, readings + 1) ** 2).round().astype(int)).tolist())
        )

    def calibrations(self) -> list[Calibration]:
        """Each remedy's Platt scaling at this epoch, from out-of-fold scores of the training rows."""
        X, y = self.training
        for _, trainers in self._folds:
            for trainer in trainers:
                trainer.run(self.epoch - trainer.epoch)
        labels = np.concatenate([y[scored] for scored, _ in self._folds])
        with blas_on_one_core():
            logits = [[trainer.network.logits(X[scored]) for trainer in trainers] for scored, trainers in self._folds]
            return [
                Calibration.fit(labels, expit(np.concatenate(own, dtype=float))) for own in zip(*logits, strict=True)
            ]

    def one_class_notes(self, reading: Reading) -> list[str]:
        """For each remedy that gives every training row the same answer at its usual threshold: that, and why."""
        notes = []
        for i, (tp, fp, fn, tn) in enumerate(reading.counts()[:, 0]):
            if not (tp + fp and fn + tn):
                answer, method = bool(tp + fp), self.methods[i]
                loss = LOSSES["weighted_cross_entropy"] if method.moved else self._trainers[i].loss  # the same costs
                label = quoted(self.data.positive_name if answer else self.data.negative_name)
                why = why_one_class(answer, loss, *self.trained_sizes[i], reading.epoch, self._l2)
                notes.append(f"{method.label} calls every training row {label}. {why}")
        return notes

    def _racers(self, X: FloatArray, y: BoolArray) -> tuple[list[Rows], list[Trainer]]:
        @cache
        def prepared(resample: Resample) -> tuple[Rows, Tiles]:
            rows = resample(X, y, self._seed, None)
            if rows[1].all() or not rows[1].any():
                raise DataError("A resampling left only one class. It needs more rows of the rarer one.")
            return rows, Tiles(*rows)

        return [prepared(method.resample)[0] for method in self.methods], [
            Trainer(prepared(method.resample)[1], self._start, method.loss, self._optimizer, self._l2)
            for method in self.methods
        ]

    @cached_property
    def _folds(self) -> list[tuple[IntArray, list[Trainer]]]:
        """The same race on each fold of the training rows. Points added by hand only ever train."""
        X, y = self.training
        try:
            pairs = self._plan.take(self._rows).most_folds(y[: len(self._rows)], _CALIBRATION_FOLDS, self._seed)
        except DataError as error:
            raise DataError(f"The training rows are too few to recalibrate on. {error}") from None
        taught = (np.r_[pair.training, len(self._rows) : len(y)] for pair in pairs)
        return [(pair.scored, self._racers(X[rows], y[rows])[1]) for pair, rows in zip(pairs, taught, strict=True)]

    def _read(self, remedy: int) -> tuple[Sequence[ArrayLike], ...]:
        trainer, values, ratios, reached, called = self._trainers[remedy], [], [], [], []
        cuts = np.r_[_CUTS, logit(self.thresholds()[remedy])]
        # Resampling changes how much each class counts, so the real rows are weighed likewise.
        sizes = None if self.trained_sizes[remedy] == self.sizes[0] else self.trained_sizes[remedy]
        for classes in self._classes:
            positive, negative = map(trainer.network.logits, classes)
            values.append(trainer.loss.value(positive, negative, sizes))
            ratios.append(np.exp(log_error_ratio(positive, negative).clip(-_LARGEST_LOG, _LARGEST_LOG)))
            passed = np.array([len(z) - np.searchsorted(np.sort(z), cuts) for z in (positive, negative)], np.int32)
            reached.append(passed[:, :-1])
            called.append(passed[:, -1])
        return values, ratios, reached, called
