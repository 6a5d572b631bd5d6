"""An ensemble's scorecard on one part of a partition, which knows its rows."""

from collections.abc import Callable, Iterator

import numpy as np
import pandas as pd
from numpy.typing import ArrayLike

from imbalance_explorer.arrays import BoolArray, FloatArray
from imbalance_explorer.data.calendar import spells
from imbalance_explorer.data.checks.target import find_column
from imbalance_explorer.data.class_names import class_names
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.segments import segments_of
from imbalance_explorer.errors import InputError
from imbalance_explorer.metrics.costs import Stakes
from imbalance_explorer.metrics.intervals import around, resampled_total
from imbalance_explorer.metrics.scorecard import LABELS, Scorecard
from imbalance_explorer.metrics.segments import ALPHA, TESTED, segment_table
from imbalance_explorer.metrics.thresholds import SAVING
from imbalance_explorer.metrics.wording import money, worth_in_words
from imbalance_explorer.validation.partition import Part, Partition

_FLATTERS = " The members were picked on these same rows, so this figure flatters them."


def label_of(name: str) -> str:
    """For a metric's name, or a formula."""
    return "Saving" if name == SAVING else LABELS.get(name, name)


class Result(Scorecard):
    """Any metric by name, with its interval; and with costs, the "saving" against flagging none.

    `how` says how the scores were got. `flatters` says that the same rows chose the members.
    """

    def __init__(
        self,
        partition: Partition,
        part: Part,
        scores: FloatArray,
        called: BoolArray,
        calibrate: Callable[[], FloatArray],
        stakes: Stakes | None = None,
        flatters: bool = False,
    ) -> None:
        self.partition, self.part, self.stakes, self.flatters = partition, part, stakes, flatters
        self.index = partition.rows_of(part)
        how = partition.how(part) + _FLATTERS * flatters
        super().__init__(partition.y[self.index], scores, called, calibrate, partition.blocks(part), how)

    def __getitem__(self, name: str) -> float:
        return float(self._savings[self.called].sum()) if name == SAVING else super().__getitem__(name)

    def __iter__(self) -> Iterator[str]:
        return iter([*[SAVING] * (self.stakes is not None), *LABELS])

    def texts(self) -> dict[str, str]:
        return {label_of(name): self.text(name) for name in self}

    def text(self, name: str) -> str:
        if name != SAVING:
            return super().text(name)
        return "{} ({} to {})".format(*map(money, (self[name], *self.interval(name))))

    def interval(self, name: str) -> tuple[float, float]:
        return self._total_interval(self._savings * self.called) if name == SAVING else super().interval(name)

    def lead_over(self, other: Scorecard, name: str = "g_mean") -> tuple[float, float]:
        if name != SAVING:
            return super().lead_over(other, name)
        return self._total_interval(self._savings * (1.0 * self.called - other.called))

    @property
    def class_names(self) -> tuple[str, str]:
        return class_names(self.partition.data) if self.partition.data else ("positive", "negative")

    @property
    def worth(self) -> str:
        """What a flag is worth, in words."""
        saves = "" if self.stakes is None else f" Against flagging none, that saves {self.text(SAVING)}."
        return worth_in_words(self, self.class_names[0]) + saves

    @property
    def constant_brier(self) -> float:
        """The Brier score of giving every row the training rows' share of positives."""
        return float(np.mean((self.partition.y[self.partition.test.training].mean() - self.y) ** 2))

    @property
    def rows(self) -> pd.DataFrame:
        """The scored rows with all their columns, indexed as the data's `X`, with their probability and label."""
        data = self._data
        labels = np.where(self.called, data.positive_name, data.negative_name)
        return with_columns(data.frame.take(self.index), probability=self.probabilities, label=labels).sort_index()

    def gains(self, steps: int = 20) -> pd.DataFrame:
        """What reviewing the top rows finds: those most likely positive, or with costs those that should save most.

        Returns
        -------
        By `flag_rate`, in this many steps: the rows `flagged`, the positives `found`, `tpr`, `precision`, `lift`
        over chance, and with costs the `saving`.
        """
        priority = self.stakes.expected_saving(self.probabilities) if self.stakes else self.scores
        # Ties fall in a shuffled order, or a file sorted by class would flatter them.
        shuffled = np.random.default_rng(0).permutation(len(self.y))
        order = shuffled[np.argsort(-priority[shuffled], kind="stable")]
        flagged = np.unique(np.ceil(len(order) * np.arange(1, steps + 1) / steps).astype(int))
        found = self.y[order].cumsum()[flagged - 1]
        table = {"flagged": flagged, "found": found, "tpr": found / self.y.sum(), "precision": found / flagged}
        table["lift"] = table["precision"] / self.y.mean()
        if self.stakes:
            table[SAVING] = self._savings[order].cumsum()[flagged - 1]
        return pd.DataFrame(table, pd.Index(flagged / len(order), name="flag_rate"))

    def by(self, column: str) -> pd.DataFrame:
        """The result by the values of any column, dropped ones included. Numbers are binned and thin groups pooled.

        Returns
        -------
        By value: `rows`, `positives`, `flag_rate`, `tpr`, `fpr`, `precision` and `g_mean`; the rates' intervals, as
        `tpr_low`, `tpr_high` and so on; and whether the segment `differs` from the rest by more than chance.

        Raises
        ------
        DataError : if there is no such column.
        """
        name = find_column(list(self._data.frame), column)
        return segment_table(self, segments_of(self._data.frame[name].take(self.index))).rename_axis(name)

    def weak_segments(self, most: int = 4) -> pd.DataFrame:
        """Where more positives are missed, or more negatives flagged, than chance allows over all the features.

        Returns
        -------
        Each such feature's clearest case, the clearest first: `column`, `value`, `rows`, `rate` ("tpr" or "fpr"),
        and that rate `here` and `overall`.
        """
        tables = {name: self.by(name) for name in self._data.X}
        level = ALPHA / (len(TESTED) * sum(map(len, tables.values())))
        found = [
            (row[f"{rate}_p"], name, value, row["rows"], rate, row[rate], self[rate])
            for name, table in tables.items()
            for rate, worse in (("tpr", table["tpr"] < self["tpr"]), ("fpr", table["fpr"] > self["fpr"]))
            for value, row in table[worse & (table[f"{rate}_p"] < level)].iterrows()
        ]
        weak = pd.DataFrame(found, columns=["p", "column", "value", "rows", "rate", "here", "overall"])
        weak = weak.sort_values("p", kind="stable").drop_duplicates("column").drop(columns="p")
        return weak.groupby("rate", sort=False).head(-(-most // 2)).head(most).reset_index(drop=True)

    @property
    def is_dated(self) -> bool:
        return self.partition.data is not None and self.partition.data.time is not None

    def by_period(self) -> pd.DataFrame:
        """As `by`, week by week or by whatever period gives up to 16 rows, so that drift shows.

        Raises
        ------
        InputError : if the data has no time.
        """
        if (time := self._data.time) is None:
            raise InputError("This data has no time. Name its column with time=.")
        return segment_table(self, spells(time.take(self.index))).rename_axis("period")

    @property
    def _data(self) -> Dataset:
        if self.partition.data is None:
            raise InputError("These scores have no dataset. Train the pool on what `load` gives.")
        return self.partition.data

    @property
    def _savings(self) -> FloatArray:
        if self.stakes is None:
            raise InputError("A saving needs costs. Give miss_cost and alarm_cost.")
        return self.stakes.saving(self.y)

    def _total_interval(self, values: FloatArray) -> tuple[float, float]:
        return around(float(values.sum()), (resampled_total(values, blocks) for blocks in (None, *self.blocks)))


def with_columns(rows: pd.DataFrame, **added: ArrayLike) -> pd.DataFrame:
    """The rows with these columns added, under names that begin with "predicted_" where theirs are taken."""
    for name, values in added.items():
        while name in rows:
            name = f"predicted_{name}"
        rows = rows.assign(**{name: values})
    return rows
