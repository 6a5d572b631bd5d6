"""An ensemble's scorecard on one part of a partition, which knows its rows."""

from collections.abc import Callable

import pandas as pd

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.calendar import spells
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.metrics.segments import segment_table
from imbalance_explorer.validation.partition import Part, Partition

_FLATTERS = " The members were picked on these same rows, so this figure flatters them."


class Result(Scorecard):
    """Any metric by name, with its interval. `flatters` says that the same rows chose the members."""

    def __init__(
        self,
        partition: Partition,
        part: Part,
        scores: FloatArray,
        called: BoolArray,
        calibrate: Callable[[], FloatArray],
        flatters: bool = False,
    ) -> None:
        self.partition, self.part, self.flatters = partition, part, flatters
        self.index = partition.rows_of(part)
        how = partition.how(part) + _FLATTERS * flatters
        super().__init__(partition.y[self.index], scores, called, calibrate, partition.blocks(part), how)

    @property
    def is_dated(self) -> bool:
        return self.partition.data is not None and self.partition.data.time is not None

    def by_period(self) -> pd.DataFrame:
        """The result week by week, or by whatever calendar period gives up to 16 rows, so that drift shows.

        Returns
        -------
        By period: `rows`, `positives`, `flag_rate`, `tpr`, `fpr`, `precision` and `g_mean`, and the rates' intervals
        as `tpr_low`, `tpr_high` and so on.

        Raises
        ------
        InputError : if the data has no time.
        """
        if (data := self.partition.data) is None or data.time is None:
            raise InputError("This data has no time. Name its column with time=.")
        return segment_table(self, spells(data.time.take(self.index))).rename_axis("period")
