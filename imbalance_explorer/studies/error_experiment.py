"""Every run behind the thesis's figures 3.1 to 3.7."""

from dataclasses import dataclass
from functools import lru_cache
from itertools import product

import pandas as pd

from imbalance_explorer.errors import InputError
from imbalance_explorer.studies.error_ratio import MINORITIES, error_ratio


@dataclass(frozen=True, eq=False)
class ErrorExperiment:
    """`ratios` holds R by loss, optimiser and minority size: for the chosen optimiser and for standard Rprop."""

    minorities: tuple[int, ...]
    separation: float
    optimizer: str
    seed: int
    ratios: dict[tuple[str, str, int], pd.Series]


@lru_cache(maxsize=8)
def error_experiment(
    minorities: tuple[int, ...] = MINORITIES, separation: float = 2.0, optimizer: str = "modified_rprop", seed: int = 0
) -> ErrorExperiment:
    if not minorities:
        raise InputError("Choose at least one minority size.")
    runs = product(("cross_entropy", "weighted_cross_entropy"), {optimizer, "rprop"}, minorities)
    return ErrorExperiment(
        minorities, separation, optimizer, seed, {run: error_ratio(*run, seed, separation) for run in runs}
    )
