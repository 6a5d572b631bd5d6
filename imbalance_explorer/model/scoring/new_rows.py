"""Rows to score, read a chunk at a time and typed by a schema."""

from collections.abc import Iterator
from dataclasses import replace

import numpy as np
import pandas as pd

from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.loading import Source, readable
from imbalance_explorer.data.reading.chunks import read_chunks
from imbalance_explorer.data.reading.columns import SETTINGS, chosen_notations
from imbalance_explorer.data.reading.numerals import COMMA, POINT
from imbalance_explorer.data.schema import ALL_UNKNOWN, OTHER_UNIT, UNKNOWN, WRONG_TYPE, Schema
from imbalance_explorer.data.table import Grid, Table
from imbalance_explorer.errors import DataError, quoted


class NewRows:
    """Of the `choices`, it heeds `encoding`, `decimal` and `date_order`. An array's columns go by position."""

    def __init__(self, source: Source | np.ndarray, schema: Schema, choices: Choices | None = None) -> None:
        if isinstance(source, np.ndarray):
            if source.ndim != 2 or source.shape[1] != len(schema.features):
                raise DataError(
                    f"An array needs {len(schema.features)} columns, and this one's shape is {source.shape}."
                )
            source = pd.DataFrame(source, columns=schema.names, copy=False)
        self._source, self._schema, self.choices = readable(source), schema, choices or Choices()
        self.index = source.index if isinstance(source, pd.DataFrame) else None
        self._only: tuple[Grid, Table] | None = None  # a pipe cannot be read twice
        self._findings: dict[tuple[str, str | None], Finding] = {}
        self._unknown: dict[str, tuple[int, int, list[str]]] = {}
        self._notations: dict[str, str] = {}
        self._delimiter: str | None = None

    def read(self) -> Iterator[tuple[Grid, Table]]:
        """Each chunk's cells as written, and its features. It gathers the `findings`, and so is for calling once.

        Raises
        ------
        DataError
            If a row would go without a score, or a column is missing or holds something other than it did.
        """
        for number, grid in enumerate(self._grids()):
            table = self.typed(grid)
            self._note(table)
            self._only, self._delimiter = None if number else (grid, table), grid.delimiter
            yield grid, table

    def read_again(self, with_features: bool) -> Iterator[tuple[Grid, Table | None]]:
        if self._only:
            return iter([self._only])
        return ((grid, self.typed(grid) if with_features else None) for grid in self._grids())

    def typed(self, grid: Grid, schema: Schema | None = None) -> Table:
        """The features, or the columns of another `schema`."""
        table = (schema or self._schema).apply(grid, self.choices)
        for finding in table.findings:
            if finding.kind == "ragged":
                fault = finding.message.partition(" and is left out")[0]
                raise DataError(f"{fault}. Mend it, so that every row gets a score.")
            if finding.kind in (WRONG_TYPE, OTHER_UNIT):
                raise DataError(finding.message)
        return table

    @property
    def findings(self) -> tuple[Finding, ...]:
        """Whatever was skipped, guessed, read as missing or unknown."""
        features = (feature for feature in self._schema.features if feature.name in self._unknown)
        return *self._findings.values(), *filter(None, (each.unknown(*self._unknown[each.name]) for each in features))

    @property
    def wholly_unknown(self) -> list[Finding]:
        return [finding for finding in self.findings if finding.kind == ALL_UNKNOWN]

    @property
    def dialect(self) -> dict[str, str]:
        """The arguments of `to_csv` that keep a file's semicolons or tabs, and its decimal comma."""
        if self._delimiter not in (";", "\t"):
            return {}
        notations = self._notations.values()
        commas = COMMA in notations or (self._delimiter == ";" and POINT not in notations)
        return {"sep": self._delimiter, "decimal": "," if commas else "."}

    def _grids(self) -> Iterator[Grid]:
        return read_chunks(self._source, self.choices.encoding, self._schema.encoding)

    def _note(self, table: Table) -> None:
        earlier, more = dict(self._findings), " Later rows have more of this."
        for finding in table.findings:
            key = finding.kind, finding.column or finding.message
            if first := earlier.get(key):
                if first.kind in ("stray", "infinite"):  # these count the cells of their own chunk
                    self._findings[key] = replace(first, message=first.message.removesuffix(more) + more)
            elif finding.kind not in (UNKNOWN, ALL_UNKNOWN):
                self._findings[key] = finding
        for feature in self._schema.features:
            name, form = feature.name, table.forms[feature.name]
            if feature.form.kind == "text":
                count, filled, examples = feature.count_unknown(table.frame[name])
                before = self._unknown.get(name, (0, 0, []))
                self._unknown[name] = before[0] + count, before[1] + filled, before[2] or examples
            differs = form.notation and self._notations.setdefault(name, form.notation) != form.notation
            if differs and (setting := SETTINGS[form.kind]) not in chosen_notations(self.choices):
                raise DataError(
                    f"From {table.lines.name} {table.lines[0]:,} on, column {quoted(name)} seems to be written "
                    f"in another way than before. Set the {setting.replace('_', ' ')}."
                )
