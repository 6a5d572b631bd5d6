"""A selection that can say which columns it leans on."""

from collections.abc import Callable
from dataclasses import dataclass, field
from functools import partial

import pandas as pd

from imbalance_explorer.arrays import FloatArray
from imbalance_explorer.data.checks.target import find_column
from imbalance_explorer.ensembles.fitting.fitted import FittedMix
from imbalance_explorer.ensembles.fitting.refit import fitted_mix
from imbalance_explorer.ensembles.selection import Selection
from imbalance_explorer.model.explaining.importance import HeldOut, effect, folds_to_use, importance


@dataclass(frozen=True, eq=False, repr=False)
class Explained(Selection):
    """Both methods use fold models on rows that those did not see, and never the test rows."""

    # Not a cached property: on Python 3.11 that would make every visitor wait for one's refit.
    _held_out: list[HeldOut] = field(default_factory=list, init=False)

    def importance(self, progress: Callable[[float], object] = lambda share: None) -> pd.DataFrame:
        """How far ROC AUC falls when each original column is shuffled. `progress` is told the share done.

        Returns
        -------
        By column, the largest first: `importance`, and its 95% interval from `low` to `high`.
        """
        return importance(self.partition, self._folds(), progress)

    def effect(self, column: str) -> pd.DataFrame:
        """What one column does to the probability, on average over the rows.

        Returns
        -------
        By some of the column's usual values: the mean `probability` if every row had that value.

        Raises
        ------
        DataError : if the model has no such feature.
        """
        return effect(self.partition, self._folds(), find_column(list(pd.DataFrame(self.partition.X)), column))

    def _folds(self) -> list[HeldOut]:
        if not self._held_out:
            partition = self.partition
            refitted = partition.plan.looks_back or not all(scored.voters for scored in self.chosen)
            self._held_out[:] = [
                HeldOut(
                    partial(self._probabilities, fitted_mix(partition, self.choice.mix, [k])), partition.folds[k].scored
                )
                for k in folds_to_use(partition, refitted)
            ]
        return self._held_out

    def _probabilities(self, models: FittedMix, rows: pd.DataFrame) -> FloatArray:
        return self.calibration(models.scores(rows))
