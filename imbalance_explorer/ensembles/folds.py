"""Fitting members fold by fold. Seeds follow from names, so any member can be fitted again on its own."""

import zlib
from collections.abc import Callable, Iterator
from dataclasses import dataclass
from functools import partial
from typing import Any

from imbalance_explorer.ensembles.members import Member
from imbalance_explorer.learners.table import Model
from imbalance_explorer.learners.training_rows import TrainingRows
from imbalance_explorer.parallel import Stopped, never, run_tasks
from imbalance_explorer.sampling.samplings import SAMPLINGS, Sampling
from imbalance_explorer.validation.partition import Encoded, Partition


def seed_for(partition: Partition, *names: object) -> int:
    return zlib.crc32(repr((partition.seed, *names)).encode()) >> 1


@dataclass(frozen=True)
class Fitted:
    """The outcome of one fit on one fold: what `use` made of the model, or why there is none."""

    members: list[Member]
    fold: int
    result: Any = None
    failure: str | None = None


class FoldTrainer:
    """Encodes the rows of some of a partition's `fits` once, resamples them once a sampling, and fits members."""

    def __init__(self, partition: Partition, fits: list[int], n_jobs: int | None, stopped: Stopped = never) -> None:
        self._partition, self._run = partition, partial(run_tasks, n_jobs=n_jobs, stopped=stopped)
        self.encoded = dict(run_tasks([partial(_encode, partition, k) for k in fits], n_jobs))
        self._plain = {
            k: TrainingRows(self.encoded[k].training, partition.y[rows], partition.plan.take(rows))
            for k in fits
            for rows in [partition.fits[k].training]
        }
        self._samples: dict[tuple[Sampling, int], TrainingRows | str] = {
            (SAMPLINGS["none"], k): rows for k, rows in self._plain.items()
        }

    def fit(self, members: list[Member], use: Callable[[int], Callable[[Model], Any]]) -> Iterator[Fitted]:
        """Fit on every fold, the cheapest first. `use(fold)` says what to keep of a model of that fold."""
        partition, folds = self._partition, list(self._plain)
        wanted = dict.fromkeys((member.sampling, k) for member in members for k in folds)
        tasks = [
            partial(_resample, place, sampling, self._plain[k], seed_for(partition, sampling.label, k))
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
            for seed in [seed_for(partition, first.learner.seed_name, first.sampling.label, k)]
        )
        for place, k, result, failure in self._run(fits):
            yield Fitted(groups[place], k, result, failure)


def _encode(partition: Partition, k: int) -> tuple[int, Encoded]:
    return k, partition.encoded(partition.fits[k])


def _resample(place: int, sampling: Sampling, plain: TrainingRows, seed: int) -> tuple[int, TrainingRows | str]:
    try:
        return place, plain.resampled(*sampling.resample(plain.X, plain.y, seed))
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
    except Exception as error:  # it may be the user's own estimator, and must not sink the pool
        return place, k, None, str(error) or type(error).__name__
