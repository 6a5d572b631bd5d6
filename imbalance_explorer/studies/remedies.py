"""Weights, resampling and the moved threshold side by side, with what each does to the probabilities."""

from collections.abc import Sequence
from dataclasses import dataclass
from functools import cached_property

import pandas as pd

from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.loading import Source, load
from imbalance_explorer.display import captioned_html
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.table import METRICS
from imbalance_explorer.studies.arguments import MAX_EPOCHS, MAX_UNITS, real, whole_number
from imbalance_explorer.studies.race.price import Price, prices_of
from imbalance_explorer.studies.race.run import STEPS, LiveRun, Reading

USUAL = ("none", "weights", "undersampling", "smote", "moved_threshold")


@dataclass(frozen=True, eq=False, repr=False)
class Remedies:
    """A run up to its last reading. With `calibrations`, the Brier and mean scores are of the recalibrated scores."""

    run: LiveRun
    readings: Sequence[Reading]
    threshold: float = 0.5
    calibrations: Sequence[Calibration] | None = None

    @cached_property
    def prices(self) -> list[Price]:
        return prices_of(self.run, self.readings[-1], self.calibrations)

    @property
    def table(self) -> pd.DataFrame:
        """A row for each remedy: tpr, fpr, precision, g_mean, roc_auc, brier and mean_score on the validation rows."""
        counts = self.readings[-1].counts(self.threshold)[:, 1]
        columns = {name: METRICS[name](counts).tolist() for name in ("tpr", "fpr", "precision", "g_mean")}
        columns |= {name: [getattr(p, name) for p in self.prices] for name in ("roc_auc", "brier", "mean_score")}
        return pd.DataFrame(columns, pd.Index(self.run.remedies, name="remedy"))

    @property
    def true_rate(self) -> float:
        """The share of positives in the validation rows, which an honest mean score would match."""
        return float(self.run.validation[1].mean())

    @property
    def notes(self) -> list[str]:
        """What to read beside `table`."""
        moved = f", or {self.run.prior:.3g} for the moved threshold" * any(m.moved for m in self.run.methods)
        scores = "recalibrated on folds of the training rows" if self.calibrations else "raw"
        return [
            f"{self.run.how} Of those, {self.true_rate:.1%} are positive.",
            f"Rows are flagged from a score of {self.threshold:g}{moved}. The Brier and mean scores are {scores}.",
            *self.run.one_class_notes(self.readings[-1]),
        ]

    def __repr__(self) -> str:
        return "\n".join([self.table.round(3).to_string(), *self.notes])

    def _repr_html_(self) -> str:
        return captioned_html(self.table.round(3), self.notes)


def remedies(
    data: Dataset | Source,
    methods: str | Sequence[str] = USUAL,
    *,
    threshold: float = 0.5,
    recalibrate: bool = False,
    ratio: float | None = None,
    hidden: int = 4,
    epochs: int = 300,
    l2: float = 0.0,
    optimizer: str = "modified_rprop",
    random_state: int = 0,
) -> Remedies:
    """Train one network for each remedy, from the same start, and score them all on the same untouched rows.

    It is the Train page's run, with the same defaults.

    Parameters
    ----------
    data : a loaded dataset, or anything that `load` takes.
    methods : from "none", "weights", "undersampling", "smote", "smote_tomek", "adasyn", "wwe" and "moved_threshold";
        or the names of losses, or formulas.
    threshold : in hundredths. "moved_threshold" cuts at the share of positives in training instead.
    recalibrate : give the Brier and mean scores after Platt scaling on folds of the training rows.
    ratio : thin the training rows to this many of the majority for each of the minority.

    Returns
    -------
    `Remedies`, whose `table` has a row for each method. `ie.figures.remedies` draws it.

    Raises
    ------
    InputError : if a name is unknown, a number is out of range, or the rows are too few to split.

    Examples
    --------
    >>> table = remedies("gaussians").table
    >>> bool(table.tpr["smote"] > table.tpr["none"]), bool(table.brier["smote"] > table.brier["none"])
    (True, True)
    """
    if not 1 <= (steps := round(real("threshold", threshold) * STEPS, 6)) < STEPS or steps % 1:
        raise InputError(f"threshold must be one of 0.01, 0.02 and so on to 0.99, not {threshold}.")
    run = LiveRun(
        data if isinstance(data, Dataset) else load(data),
        [methods] if isinstance(methods, str) else list(dict.fromkeys(methods)),
        optimizer,
        whole_number("hidden", hidden, most=MAX_UNITS),
        real("l2", l2),
        None if ratio is None else real("ratio", ratio, least=1),
        whole_number("random_state", random_state, least=0),
    )
    readings = run.finish(whole_number("epochs", epochs, most=MAX_EPOCHS))
    return Remedies(run, readings, threshold, run.calibrations() if recalibrate else None)
