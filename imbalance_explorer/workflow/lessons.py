"""The settings of the two teaching experiments, which a report on a sample runs too."""

from dataclasses import dataclass

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.network.optimizers import OPTIMIZERS
from imbalance_explorer.studies.arguments import MAX_EPOCHS, MAX_UNITS
from imbalance_explorer.studies.error_experiment import ErrorExperiment, error_experiment
from imbalance_explorer.studies.error_ratio import MINORITIES
from imbalance_explorer.studies.methods import REMEDIES
from imbalance_explorer.studies.race.price import RAREST
from imbalance_explorer.studies.race.run import LiveRun
from imbalance_explorer.studies.remedies import Remedies
from imbalance_explorer.workflow.course import LESSONS
from imbalance_explorer.workflow.fields import Choice, Flag, Number, Part, Text, setting

_OPTIMIZER = Choice("Optimiser", "modified_rprop", {key: item.label for key, item in OPTIMIZERS.items()})
_SPEEDS = {"slow": "Slow", "normal": "Normal", "fast": "Fast", "full": "Full speed"}
VIEWS = {"decisions": "Decisions", "price": "Price", "rarity": "Rarity"}
_RARITIES = (2, 3, 5, 10, 20, 50, 100, 200, 500, RAREST)


@dataclass(frozen=True)
class TrainRecipe(Part):
    losses: tuple[str, ...] = setting(
        Choice("Remedies", ("cross_entropy", "weighted_cross_entropy"), {key: v.label for key, v in REMEDIES.items()})
    )
    formula: str = setting(Text("Your own loss"))
    optimizer: str = setting(_OPTIMIZER)
    hidden: int = setting(Number("Hidden units", 4, 1, MAX_UNITS))
    l2: float = setting(Number("L2 penalty", 0.0, 0, 1, 0.001))
    ratio: int = setting(Number("Majority rows for each minority row (0 for the data's own)", 0, 0, 1_000_000))
    seed: int = setting(Number("Seed", 0, 0, 9999))
    epochs: int = setting(Number("Epochs", 300, 1, MAX_EPOCHS, 100))
    metric: str = setting(Choice("Metric to plot", "g_mean", {key: item.label for key, item in METRICS.items()}))
    speed: str = setting(Choice("Speed", "normal", _SPEEDS))
    edits: str = setting(Text("Points added and erased"))
    threshold: float = setting(Number("Threshold", 0.5, 0.01, 0.99, 0.01))
    view: str = setting(Choice("View", "decisions", VIEWS))
    surface: bool = setting(Flag("Show two features"))
    across: str = setting(Text("Across"))
    up: str = setting(Text("Up"))
    recalibrate: bool = setting(Flag("Recalibrate the scores, on folds of the training rows"))
    rarity: int = setting(Choice("One positive in", 2, {rows: f"{rows:,}" for rows in _RARITIES}))
    classifier: str = setting(Text("The remedy in the rarity view"))
    lesson: int = setting(Number("Lesson", 0, 0, len(LESSONS)))

    def start(self, data: Dataset) -> LiveRun:
        remedies = [*dict.fromkeys([*self.losses, *filter(None, [self.formula.strip()])])]
        return LiveRun(data, remedies, self.optimizer, self.hidden, self.l2, self.ratio, self.seed, self.edits)

    def run(self, data: Dataset) -> Remedies:
        run = self.start(data)
        return Remedies(run, run.finish(self.epochs), self.threshold, run.calibrations() if self.recalibrate else None)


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
