"""From chosen members' scores back to their models."""

from imbalance_explorer.ensembles.choice import Mix
from imbalance_explorer.ensembles.fitting.fitted import FittedMix
from imbalance_explorer.ensembles.fitting.folds import Failure, FoldTrainer
from imbalance_explorer.errors import InputError
from imbalance_explorer.parallel import Stopped, never
from imbalance_explorer.validation.partition import Partition


def fitted_mix(
    partition: Partition, mix: Mix, fits: list[int] | None = None, n_jobs: int | None = -1, stopped: Stopped = never
) -> FittedMix:
    """The mix's models on these of the partition's `fits`, by default its voters. `mix` was scored on `partition`.

    Models that the pool did not keep are fitted again from their seeds.

    Raises
    ------
    InputError : if a member fails, or the work is stopped.
    """
    fits = partition.voters if fits is None else fits
    pipelines = {
        (scored.member.name, k): pipeline
        for scored in mix.scored
        for k, pipeline in zip(partition.voters, scored.voters, strict=False)
    }
    members = [scored.member for scored in mix.scored]
    missing = [member for member in members if any((member.name, k) not in pipelines for k in fits)]
    for outcome in FoldTrainer(partition, fits, n_jobs, stopped).fit(missing, keep=missing):
        if isinstance(outcome, Failure):
            raise InputError(f"{outcome.member.name} could not be fitted again. {outcome.reason}")
        if outcome.pipeline:
            pipelines[outcome.member.name, outcome.fold] = outcome.pipeline
    if stopped():
        raise InputError("The members' training was stopped.")
    return FittedMix(tuple(tuple(pipelines[member.name, k] for member in members) for k in fits), mix.blend)
