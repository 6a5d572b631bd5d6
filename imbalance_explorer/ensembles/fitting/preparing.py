"""The route from a fold's table to the rows that a member reads: encodings and a sampling, stage by stage."""

import zlib
from dataclasses import dataclass, replace
from enum import Enum

import numpy as np

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.ensembles.members import Member, seed_key
from imbalance_explorer.learners.encodings.columns import Columns
from imbalance_explorer.learners.encodings.table import DERIVED, Encoding
from imbalance_explorer.learners.pipeline import Model, Pipeline, Step, scores_of
from imbalance_explorer.learners.training_rows import TrainingRows, thinned
from imbalance_explorer.parallel import checkpoint
from imbalance_explorer.sampling.samplings import SAMPLINGS, Sampling
from imbalance_explorer.validation.partition import Partition

MOST_ROWS = 400_000  # that the default pool's learners read; beyond it, the commoner class is thinned
_MOST_SCORED_CELLS = 20_000_000
_CHUNK = 50_000


class Source(Enum):
    """How the table is first turned into numbers."""

    STANDARD = "standardised numbers and indicators"
    COMPACT = "a column for each of the table's"


@dataclass(frozen=True)
class Picking:
    """A sampling that picks rows without looking at them, and so can follow any encoding."""

    sampling: Sampling


Stage = Source | Encoding | Sampling | Picking
Route = tuple[Stage, ...]


def route_of(member: Member) -> Route:
    sampling, encodings = member.sampling, member.learner.encodings
    if sampling == SAMPLINGS["none"]:
        return (Source.COMPACT, DERIVED, *encodings) if encodings else (Source.STANDARD,)
    if sampling == SAMPLINGS["undersampling"] and encodings:
        return Source.COMPACT, DERIVED, *encodings, Picking(sampling)
    return Source.STANDARD, sampling, *encodings  # neighbours need distances, and so standardised columns


def seed_for(partition: Partition, *names: object) -> int:
    """Seeds follow from names, so any member can be fitted again on its own."""
    return zlib.crc32(repr((partition.seed, *names)).encode()) >> 1


@dataclass(frozen=True, eq=False)
class Prepared:
    """One fit's rows, some way along a route. `scored` has been through all the `steps` but those `put_off`."""

    steps: tuple[Step, ...]
    rows: TrainingRows
    scored: np.ndarray
    put_off: tuple[Step, ...] = ()

    def scores(self, model: Model) -> FloatArray:
        if not self.put_off:
            return model.scores(self.scored)
        rest = [Pipeline(self.put_off, model)]
        chunks = (self.scored[start : start + _CHUNK] for start in range(0, len(self.scored), _CHUNK))
        return np.concatenate([next(scores_of(rest, chunk)) for chunk in chunks])


def advance(partition: Partition, k: int, before: Prepared | str | None, stage: Stage) -> Prepared | str:
    """Take the rows of fit `k` through one more stage. A text is the reason why there are none."""
    checkpoint()
    if isinstance(stage, Source):
        return _from_table(partition, k, stage)
    if not isinstance(before, Prepared):
        return str(before)
    rows = before.rows
    if isinstance(stage, Encoding):
        return _encoded(before, stage, seed_for(partition, stage.key, k))
    sampling = stage.sampling if isinstance(stage, Picking) else stage
    seed = seed_for(partition, seed_key(sampling), k)
    if isinstance(stage, Picking):
        picked = sampling.resample(np.arange(len(rows.y), dtype=float)[:, None], rows.y, seed)[0]
        return replace(before, rows=rows.take(picked[:, 0].astype(int)))
    try:
        return replace(before, rows=rows.resampled(*sampling.resample(rows.X, rows.y, seed)))
    except Exception as error:  # it may be the user's own sampler, and must not sink the pool
        return f"{sampling.label} failed: {error}"


def _from_table(partition: Partition, k: int, source: Source) -> Prepared:
    training, scored = pair = partition.fits[k]
    if source is Source.STANDARD:
        encoder, X, new = partition.encoded(pair)
        return Prepared((encoder,), TrainingRows(X, partition.y[training], partition.plan.take(training)), new)
    if len(training) > MOST_ROWS:
        training = training[thinned(partition.y[training], MOST_ROWS, seed_for(partition, "thinning", k))]
    table = partition.X.take(training, axis=0)
    columns = Columns.of(table, partition.time_column)
    plan = partition.plan.take(training)
    rows = TrainingRows(columns.transform(table), partition.y[training], plan, known_kinds=columns.kinds)
    return Prepared((columns,), rows, columns.transform(partition.X.take(scored, axis=0)))


def _encoded(before: Prepared, encoding: Encoding, seed: int) -> Prepared:
    step, rows = encoding.learn(before.rows, seed)
    steps = *before.steps, step
    if before.put_off or (encoding.widens and len(before.scored) * rows.X.shape[1] > _MOST_SCORED_CELLS):
        return Prepared(steps, rows, before.scored, (*before.put_off, step))
    return Prepared(steps, rows, step.transform(before.scored))
