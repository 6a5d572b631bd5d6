"""The 16 datasets of Aurelio (2017), under the aliases of the thesis's tables."""

import sys
from collections.abc import Iterable
from pathlib import Path

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import load
from imbalance_explorer.data.samples import SAMPLES

ALIASES = (
    *("iono", "pid", "gmn", "wpbc", "veh", "hrt", "seg", "gls7"),
    *("euth", "sat", "vow", "a18-9", "y9-1", "car", "y5", "a19"),
)
# Rows, features and hidden units that span the thesis's experiments.
THESIS_SHAPES = [(400, 2, 2), (540, 8, 7), (700, 24, 7), (2900, 8, 13), (4500, 36, 13)]
RESTRICTED = Path(__file__).resolve().parents[2] / "shared" / "data" / "restricted"
RESTRICTED_SMOTE_PERCENT = {"pid": 100, "euth": 600}


def thesis_sets(aliases: Iterable[str] = ALIASES) -> dict[str, Dataset]:
    """The sets in the thesis's order. Two may not be redistributed, and are left out where absent."""
    samples = {sample.alias: name for name, sample in SAMPLES.items()}
    sets = {}
    for alias in aliases:
        if alias in samples:
            sets[alias] = load(samples[alias])
        elif (path := RESTRICTED / f"{alias}.csv").exists():
            sets[alias] = load(path, target="class", positive="positive")
        else:
            print(f"Going on without {alias}: it is not redistributed, and {path} is absent.", file=sys.stderr)
    return sets
