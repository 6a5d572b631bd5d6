"""One batch of new rows: scored and checked in a first pass, and written out in a second."""

import warnings
from collections.abc import Iterator
from functools import cached_property
from typing import NamedTuple

import numpy as np
import pandas as pd

from imbalance_explorer.arrays import TEXT, BoolArray, FloatArray
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.loading import Source
from imbalance_explorer.data.table import Grid
from imbalance_explorer.ensembles.result import with_columns
from imbalance_explorer.errors import DataWarning, InputError
from imbalance_explorer.metrics.scorecard import Scorecard
from imbalance_explorer.model.card import SHOWN, Figure, figures_of
from imbalance_explorer.model.checking.check import Check
from imbalance_explorer.model.explaining.reasons import reasons as reasons_of
from imbalance_explorer.model.fitted import FittedModel
from imbalance_explorer.model.scoring.new_rows import NewRows


class PlainFinding(NamedTuple):
    """A `Finding` that JSON can hold, since pandas writes a frame's `attrs` into its Parquet file."""

    kind: str
    message: str
    column: str | None
    shareable: str

    def __str__(self) -> str:
        return self.message


class Batch:
    """Keeps a few numbers for each row, and never more than one chunk of their cells.

    Raises
    ------
    DataError : if the rows cannot be read as the training rows were, or lack what the costs need.
    """

    def __init__(self, model: FittedModel, source: Source | np.ndarray, choices: Choices | None = None) -> None:
        self._model, self.rows = model, NewRows(source, model.schema, choices)
        scores, tallies, truths, amounts = [], [], [], []
        for grid, table in self.rows.read():
            scores.append(model.mix.scores(table.frame))
            tallies.append(model.reference.tally(table.frame, model.schema))
            truths.append(self._truth_of(grid))
            if model.cost_schema:
                amounts.append(self.rows.typed(grid, model.cost_schema).frame)
        self._scores, self._tally, self._truth = np.concatenate(scores), np.sum(tallies, axis=0), np.concatenate(truths)
        self._stakes = model.costs.stakes(pd.concat(amounts)) if model.costs else None
        self._probabilities = model.calibration(self._scores)
        self._flags = model.cut.flags(self._scores, self._stakes)

    @cached_property
    def changes(self) -> tuple[Finding, ...]:
        """How the rows differ from the training rows."""
        return tuple(self._model.reference.changes(self._tally, self._probabilities, self._flags))

    @property
    def findings(self) -> tuple[Finding, ...]:
        return *self.rows.findings, *self.changes

    def check(self) -> Check:
        model, labelled = self._model, ~np.isnan(self._truth)
        return Check(
            rows=len(self._scores),
            changes=self.changes,
            notes=self.rows.findings,
            flag_rate=float(self._flags.mean()),
            expected_flag_rate=model.reference.out_of_fold.flag_rate,
            labelled=int(labelled.sum()),
            scores=self._true_scores(labelled) if labelled.any() else {},
            card_scores=model.card.scores,
        )

    def warn(self) -> None:
        for finding in self.findings:
            warnings.warn(finding.message, DataWarning, stacklevel=3)

    def scored(self, reasons: int = 0, top: int | None = None) -> Iterator[pd.DataFrame]:
        """The rows as written, chunk by chunk, with their probability, label and `reasons`.

        With `top`, just so many are flagged: the likeliest, or with costs those that should save most.
        """
        model, flags, start = self._model, self._flags if top is None else self._top(top), 0
        for grid, table in self.rows.read_again(with_features=bool(reasons)):
            rows = slice(start, start := start + len(grid.cells))
            labels = pd.array(model.labels.written, TEXT).take((~flags[rows]).astype(int))
            added = {"probability": self._probabilities[rows].round(6), "label": labels}
            if reasons and table:
                why = reasons_of(model.probabilities, model.usual, table.frame, flags[rows], reasons)
                added |= {name: column.array for name, column in why.items()}
            index = pd.RangeIndex(rows.start, rows.stop) if self.rows.index is None else self.rows.index
            chunk = with_columns(grid.cells.set_axis(index), **added)
            chunk.attrs = {"dialect": self.rows.dialect}
            yield chunk

    def frame(self, reasons: int = 0, top: int | None = None) -> pd.DataFrame:
        """All the `scored` rows, with the `findings`, and whether the batch `has_changed`, in their `attrs`."""
        rows = pd.concat(self.scored(reasons, top))
        findings = tuple(PlainFinding(f.kind, f.message, f.column, f.shareable) for f in self.findings)
        rows.attrs |= {"findings": findings, "has_changed": bool(self.changes)}
        return rows

    def _top(self, count: int) -> BoolArray:
        if not isinstance(count, int | np.integer) or count < 0:
            raise InputError(f"top must be a whole number of 0 or more, not {count!r}.")
        priority = self._stakes.expected_saving(self._probabilities) if self._stakes else self._scores
        flags = np.zeros(len(priority), bool)
        flags[np.argsort(-priority, kind="stable")[:count]] = True
        return flags

    def _truth_of(self, grid: Grid) -> FloatArray:
        column = self._model.schema.target_column(grid)
        return (
            np.full(len(grid.cells), np.nan, np.float32)
            if column is None
            else self._model.labels.truth(grid.cells[column])
        )

    def _true_scores(self, labelled: BoolArray) -> dict[str, Figure]:
        y = self._truth[labelled] == 1
        card = Scorecard(y, self._scores[labelled], self._flags[labelled], lambda: self._probabilities[labelled])
        return figures_of(card, ("fpr",) if not y.any() else ("tpr",) if y.all() else SHOWN)
