"""All that it takes to score and check new rows. It is what a model file holds, and it keeps no training row."""

from dataclasses import dataclass

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import FloatArray, Rows
from imbalance_explorer.data.reading.cells import as_text, label_key
from imbalance_explorer.data.reading.frames import with_plain_type
from imbalance_explorer.data.schema import Schema
from imbalance_explorer.ensembles.fitting.fitted import FittedMix
from imbalance_explorer.metrics.calibration import Calibration
from imbalance_explorer.metrics.costs import Costs
from imbalance_explorer.metrics.thresholds import Cut
from imbalance_explorer.model.card import Card
from imbalance_explorer.model.checking.reference import Reference
from imbalance_explorer.model.explaining.usual import Usual

Label = bool | int | float | str


@dataclass(frozen=True)
class Labels:
    """Each pair has the positive class first."""

    written: tuple[str, str]  # in scored rows
    predicted: tuple[Label, Label]  # by the estimator
    in_target: tuple[tuple[str, ...], tuple[str, ...]]  # the training column's values

    def truth(self, cells: pd.Series) -> FloatArray:
        """1 for a positive label, 0 for a negative one, and NaN for anything else."""
        known = {label_key(label): 1.0 - place for place in (1, 0) for label in self.in_target[place]}
        codes, values = as_text(with_plain_type(cells)).factorize()
        return np.array([*(known.get(label_key(value), np.nan) for value in values), np.nan], np.float32)[codes]


@dataclass(frozen=True, eq=False)
class FittedModel:
    schema: Schema
    has_names: bool  # or else the training table's columns went by position
    time_column: str | None
    mix: FittedMix
    calibration: Calibration
    cut: Cut
    costs: Costs | None
    cost_schema: Schema | None  # of the columns that the costs name
    labels: Labels
    usual: dict[str, Usual]
    reference: Reference
    validation: dict[str, float | None]  # cross-fitted confusion metrics
    card: Card

    def probabilities(self, X: Rows) -> FloatArray:
        """Of rows that the schema has typed."""
        return self.calibration(self.mix.scores(X))
