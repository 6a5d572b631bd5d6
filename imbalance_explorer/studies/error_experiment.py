"""Every run behind the thesis's figures 3.1 to 3.7."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

from imbalance_explorer.errors import InputError
from imbalance_explorer.studies.error_ratio import MINORITIES, ErrorRun, error_run


@dataclass(frozen=True, eq=False)
class ErrorExperiment:
    """`runs` are by loss, optimiser and minority size: for the chosen optimiser and for standard Rprop."""

    minorities: tuple[int, ...]
    separation: float
    optimizer: str
    seed: int
    runs: dict[tuple[str, str, int], ErrorRun]


@lru_cache(maxsize=8)
def error_experiment(
    minorities: tuple[int, ...] = MINORITIES, separation: float = 2.0, optimizer: str = "modified_rprop", seed: int = 0
) -> ErrorExperiment:
    if not minorities:
        raise InputError("Choose at least one minority size.")
    runs = product(("cross_entropy", "weighted_cross_entropy"), {optimizer, "rprop"}, minorities)
    return ErrorExperiment(
        minorities, separation, optimizer, seed, {run: error_run(*run, seed, separation) for run in runs}
    )
