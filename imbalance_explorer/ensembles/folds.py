"""Fitting members fold by fold. Seeds follow from names, so any member can be fitted again on its own."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from itertools import count, pairwise
from typing import Any

import numpy as np

from imbalance_explorer.arrays import BoolArray, FloatArray, IntArray
from imbalance_explorer.data.encoding import Encoder
from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.errors import DataError, InputError
from imbalance_explorer.learners.table import Model
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.parallel import Stopped, never, run_tasks
from imbalance_explorer.sampling.samplings import SAMPLINGS, Sampling
from imbalance_explorer.validation.stratified import fold_numbers, holdout, independent_counts, related_rows


@dataclass(frozen=True, eq=False)
class Split:
    """The `rows` that are cross-validated, fold after fold, and the test rows that were set aside first."""

    X: Any
    y: BoolArray
    units: IntArray | None
    rows: IntArray
    fold_slices: list[slice]
    test_rows: IntArray
    seed: int

    @classmethod
    def of(cls, X: Any, y: BoolArray, groups: Any, folds: int, test_size: float, seed: int) -> "Split":
        if folds < 2 or not 0 <= test_size < 1:
            raise InputError("folds must be 2 or more, and test_size a share from 0 up to, not including, 1.")
        units = related_rows(X, groups)
        needed = next(n for n in count(folds) if n - max(round(n * test_size), test_size > 0) >= folds)
        for name, found in zip(("positive", "negative"), independent_counts(y, units), strict=True):
            if found < needed:
                raise DataError(
                    f"Validating on {folds} folds{' and a test part' if test_size else ''} needs at least {needed} "
                    f"{name} rows, and there {'is' if found == 1 else 'are'} {found}"
                    f"{'' if units is None else ', counting copies or a group as one'}."
                )
        rows, test_rows = holdout(y, test_size, seed, units) if test_size else (np.arange(len(y)), np.arange(0))
        fold = fold_numbers(y[rows], folds, seed, None if units is None else units[rows])
        slices = [slice(*ends) for ends in pairwise([0, *np.bincount(fold).cumsum().tolist()])]
        return cls(X, y, units, rows[np.argsort(fold, kind="stable")], slices, test_rows, seed)

    @property
    def folds(self) -> int:
        return len(self.fold_slices)

    def seed_for(self, *names: Any) -> int:
        return zlib.crc32(repr((self.seed, *names)).encode()) >> 1


@dataclass(frozen=True)
class Fitted:
    """The outcome of one fit on one fold: what `use` made of the model, or why there is none."""

    members: list[Member]
    fold: int
    result: Any = None
    failure: str | None = None


class FoldTrainer:
    """Encodes each fold once, resamples it once for each sampling, and fits members on those."""

    def __init__(self, split: Split, n_jobs: int | None, stopped: Stopped = never) -> None:
        self._split, self._run = split, partial(run_tasks, n_jobs=n_jobs, stopped=stopped)
        tasks = [partial(_encode, split, k) for k in range(split.folds)]
        encoded = sorted(run_tasks(tasks, n_jobs), key=lambda result: result[0])
        _, self.encoders, self._plain, self.unseen = zip(*encoded, strict=True)
        self._samples: dict[tuple[Sampling, int], TrainingRows | str] = {
            (SAMPLINGS["none"], k): sample for k, sample in enumerate(self._plain)
        }

    def fit(self, members: list[Member], use: Callable[[int], Callable[[Model], Any]]) -> Iterator[Fitted]:
        """Fit on every fold, the cheapest first. `use(fold)` says what to keep of a model of that fold."""
        split, folds = self._split, range(self._split.folds)
        wanted = dict.fromkeys((member.sampling, k) for member in members for k in folds)
        tasks = [
            partial(_resample, place, sampling, self._plain[k], split.seed_for(sampling.label, k))
            for place, (sampling, k) in enumerate(wanted)
            if (sampling, k) not in self._samples
        ]
        self._samples |= {list(wanted)[place]: sample for place, sample in self._run(tasks)}

        shared: dict[tuple[Any, Sampling], list[Member]] = {}
        for member in members:
            shared.setdefault((member.learner.fit, member.sampling), []).append(member)
        groups = sorted(shared.values(), key=lambda group: group[0].learner.cost)
        fits = (
            partial(_fit, place, k, first.learner.fit, self._samples[first.sampling, k], seed, use(k))
            for place, (first, *_) in enumerate(groups)
            for k in folds
            for seed in [split.seed_for(first.learner.seed_name, first.sampling.label, k)]
        )
        for place, k, result, failure in self._run(fits):
            yield Fitted(groups[place], k, result, failure)


def _encode(split: Split, k: int) -> tuple[int, Encoder, TrainingRows, FloatArray]:
    """The fold's encoder and training rows; and the rows that it never sees: its own, then the test rows."""
    training = np.sort(np.delete(split.rows, split.fold_slices[k]))
    X = split.X.take(training, axis=0)
    encoder = Encoder(X)
    unseen = split.X.take(np.r_[split.rows[split.fold_slices[k]], split.test_rows], axis=0)
    return k, encoder, TrainingRows(encoder.transform(X), split.y[training]), encoder.transform(unseen)


def _resample(place: int, sampling: Sampling, plain: TrainingRows, seed: int) -> tuple[int, TrainingRows | str]:
    try:
        return place, TrainingRows(*sampling.resample(plain.X, plain.y, seed))
    except Exception as error:  # it may be the user's own sampler, and must not sink the pool
        return place, f"{sampling.label} failed: {error}"


def _fit(
    place: int,
    k: int,
    fit: Callable[[TrainingRows, int], Model],
    sample: TrainingRows | str,
    seed: int,
    use: Callable[[Model], Any],
) -> tuple[int, int, Any, str | None]:
    if isinstance(sample, str):
        return place, k, None, sample
    try:
        return place, k, use(fit(sample, seed)), None
    except Exception as error:  # likewise
        return place, k, None, str(error) or type(error).__name__
