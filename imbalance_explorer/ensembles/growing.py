"""Cross-validating a pool's members, and showing it as it grows."""

from collections.abc import Callable, Iterator
from contextlib import suppress

from imbalance_explorer.ensembles.fitting.folds import Failure, cross_validate
from imbalance_explorer.ensembles.fitting.memory import require_memory
from imbalance_explorer.ensembles.members import Member, reference_for
from imbalance_explorer.ensembles.scored import Scored
from imbalance_explorer.ensembles.scores import PoolScores
from imbalance_explorer.errors import DataError, InputError
from imbalance_explorer.parallel import Stopped, never
from imbalance_explorer.validation.partition import Partition

FOLDS, PAPERS_FOLDS = 5, 3


def divided(divide: Callable[[int], Partition], members: list[Member], folds: int | None) -> Partition:
    """The partition that `divide` makes with this many folds.

    Without a number, the default pool's learners get five where the rows allow, and any others the paper's three.
    """
    if folds is not None and folds < 2:
        raise InputError(f"folds must be 2 or more, not {folds}.")
    if folds is None and any(member.learner.encodings for member in members):
        with suppress(DataError):
            if not (partition := divide(FOLDS)).withdrawn:
                return partition
    return divide(folds or PAPERS_FOLDS)


def grow_scores(
    partition: Partition, members: list[Member], n_jobs: int | None, stopped: Stopped = never
) -> Iterator[PoolScores]:
    """Yield the pool so far, at the start and whenever a member has finished all its folds.

    Raises
    ------
    InputError : at once, if the pool would not fit in the free memory.
    """
    scored: dict[str, Scored] = {}
    failures: dict[str, str] = {}
    reference, costs = reference_for(members), {member.name: member.cost for member in members}
    require_memory(partition, members, n_jobs)

    def so_far() -> PoolScores:
        done = [scored[member.name] for member in members if member.name in scored]
        failed = {member.name: failures[member.name] for member in members if member.name in failures}
        work = sum(cost for name, cost in costs.items() if name in scored or name in failures) / sum(costs.values())
        return PoolScores(partition, done, failed, scored.get(reference.name), len(members), n_jobs, work)

    yield so_far()
    # With no test part, these very models will score new rows. Only the default pool's are small enough to keep.
    keep = [member for member in members if member.learner.encodings and not len(partition.test.scored)]
    for outcome in cross_validate(partition, [*members, reference], n_jobs, stopped, keep):
        if isinstance(outcome, Failure):
            failures[outcome.member.name] = outcome.reason
        else:
            scored[outcome.member.name] = outcome
        yield so_far()
