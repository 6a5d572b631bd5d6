"""Cross-validating a pool's members, and showing it as it grows."""

from collections.abc import Iterator
from functools import partial

from imbalance_explorer.arrays import IntArray
from imbalance_explorer.ensembles.folds import FoldTrainer
from imbalance_explorer.ensembles.members import REFERENCE_MEMBER, Member
from imbalance_explorer.ensembles.scored import Scored, integer_scores
from imbalance_explorer.ensembles.scores import PoolScores
from imbalance_explorer.parallel import Stopped, never
from imbalance_explorer.validation.partition import Partition


def grow_scores(
    partition: Partition, members: list[Member], n_jobs: int | None, stopped: Stopped = never
) -> Iterator[PoolScores]:
    """Yield the pool so far, at the start and whenever members have finished all their folds."""
    parts: dict[str, dict[int, IntArray]] = {}
    scored: dict[str, Scored] = {}
    failures: dict[str, str] = {}

    def so_far() -> PoolScores:
        done = [scored[member.name] for member in members if member.name in scored]
        failed = {member.name: failures[member.name] for member in members if member.name in failures}
        return PoolScores(partition, done, failed, scored.get(REFERENCE_MEMBER.name), len(members))

    yield so_far()
    fits = [k for k, fit in enumerate(partition.fits) if len(fit.scored)]
    trainer = FoldTrainer(partition, fits, n_jobs, stopped)
    # The cheapest need no resampling, so they show before any of that is done.
    first = [m for m in (*members, REFERENCE_MEMBER) if m.sampling == REFERENCE_MEMBER.sampling and m.learner.cost <= 2]
    for wave in first, [member for member in members if member not in first]:
        for fitted in trainer.fit(wave, lambda k: partial(integer_scores, trainer.encoded[k].scored)):
            for member in fitted.members:
                if fitted.failure:
                    failures.setdefault(member.name, fitted.failure)
                    continue
                parts.setdefault(member.name, {})[fitted.fold] = fitted.result[member.learner.row]
                if len(parts[member.name]) == len(fits):
                    scored[member.name] = Scored.of(member, partition, parts.pop(member.name))
            if fitted.failure or fitted.members[0].name in scored:
                yield so_far()
