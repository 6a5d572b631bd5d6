"""The settings of the two teaching experiments, which a report on a sample runs too."""

from dataclasses import dataclass

import numpy as np

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.network.losses import LOSSES
from imbalance_explorer.network.optimizers import OPTIMIZERS
from imbalance_explorer.studies.error_experiment import ErrorExperiment, error_experiment
from imbalance_explorer.studies.error_ratio import MINORITIES
from imbalance_explorer.studies.live import LiveRun, Reading
from imbalance_explorer.workflow.fields import Choice, Number, Part, Text, setting

_OPTIMIZER = Choice("Optimiser", "modified_rprop", {key: item.label for key, item in OPTIMIZERS.items()})
_SPEEDS = {"slow": "Slow", "normal": "Normal", "fast": "Fast", "full": "Full speed"}
_READINGS = 60


@dataclass(frozen=True)
class TrainRecipe(Part):
    losses: tuple[str, ...] = setting(
        Choice("Losses", ("cross_entropy", "weighted_cross_entropy"), {key: v.label for key, v in LOSSES.items()})
    )
    formula: str = setting(Text("Your own loss"))
    optimizer: str = setting(_OPTIMIZER)
    hidden: int = setting(Number("Hidden units", 4, 1, 64))
    l2: float = setting(Number("L2 penalty", 0.0, 0, 1, 0.001))
    ratio: int = setting(Number("Majority rows for each minority row (0 for the data's own)", 0, 0, 1_000_000))
    seed: int = setting(Number("Seed", 0, 0, 9999))
    epochs: int = setting(Number("Epochs", 300, 1, 20_000, 100))
    metric: str = setting(Choice("Metric to plot", "g_mean", {key: item.label for key, item in METRICS.items()}))
    speed: str = setting(Choice("Speed", "normal", _SPEEDS))

    def start(self, data: Dataset) -> LiveRun:
        if not (losses := [*dict.fromkeys([*self.losses, *filter(None, [self.formula.strip()])])]):
            raise InputError("Choose at least one loss, or type a formula.")
        return LiveRun(data, losses, self.optimizer, self.hidden, self.l2, self.ratio, self.seed)

    def finish(self, run: LiveRun) -> list[Reading]:
        """Train to the last epoch, with most readings near the start, where most happens."""
        marks = np.unique((self.epochs * np.linspace(0, 1, _READINGS + 1) ** 2).round().astype(int))
        return list(run.readings(marks.tolist()))


@dataclass(frozen=True)
class ErrorRatioRecipe(Part):
    minorities: tuple[int, ...] = setting(
        Choice("Minority sizes", tuple(MINORITIES), {size: str(size) for size in (2, 5, 10, 20, 50, 100, 150, 200)})
    )
    separation: float = setting(Number("Separation", 2.0, 0, 6, 0.1))
    optimizer: str = setting(_OPTIMIZER)
    seed: int = setting(Number("Seed", 0, 0, 9999))

    def run(self) -> ErrorExperiment:
        return error_experiment(tuple(sorted(set(self.minorities))), self.separation, self.optimizer, self.seed)
