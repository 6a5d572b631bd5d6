"""Load data to learn from, and new rows to score."""

import os
import warnings
from collections.abc import Iterable
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from imbalance_explorer.data.choices import Choices, Column, Columns, Guessable, several
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.labelling import label
from imbalance_explorer.data.reading.files import read_grid, read_table
from imbalance_explorer.data.reading.frames import ArrowStream, Frame
from imbalance_explorer.data.reading.numerals import COMMA, POINT
from imbalance_explorer.data.samples import SAMPLES, sample_table
from imbalance_explorer.data.schema import OTHER_UNIT, WRONG_TYPE, Schema
from imbalance_explorer.data.synthetic import SHAPES, synthetic
from imbalance_explorer.data.table import Grid, Table
from imbalance_explorer.errors import DataError, DataWarning, quoted, suggestion

Source: TypeAlias = str | os.PathLike[str] | bytes | Frame


def load(
    source: Source | Table,
    target: Column | None = None,
    positive: object = None,
    drop: Columns = (),
    keep: Columns = (),
    groups: Guessable = None,
    time: Guessable = None,
    encoding: str | None = None,
    decimal: str | None = None,
    date_order: str | None = None,
) -> Dataset:
    """Load a sample by its name, a file by its path, or a pandas or polars DataFrame.

    Parameters
    ----------
    target
        The column of labels, by name or by position from 0. It is guessed only where that is plain.
    positive
        The label, or several, to find. By default the rarer of two.
    drop
        Columns not to learn from.
    keep
        Identifiers, constants or leaks to learn from, though they are left out by default.
    groups
        A column, such as a patient's number, whose rows must stay on one side of every split.
        None guesses it, and False declines.
    time
        The column, of dates or numbers, that says when a row happened. Models are then tested on later rows
        than they learn from. None guesses it, and False declines.
    encoding
        Of a text file, such as "cp1250", in place of the guess.
    decimal
        "point" or "comma", for columns whose cells, like 1,234, can be read both ways.
    date_order
        "day_first" or "month_first", for columns whose cells, like 01/02/2024, can be read both ways.

    Returns
    -------
    Dataset
        The features `X`, the labels `y`, and the `findings`.

    Raises
    ------
    DataError
        If the table cannot be read or learned from. The message names the cause.

    Examples
    --------
    >>> data = load("glass")
    >>> data.X.shape, int(data.y.sum())
    ((214, 9), 29)
    """
    columns = target, several(positive), several(drop), several(keep), groups, time
    choices = Choices(*columns, encoding, decimal, date_order)
    return label(_table(source, choices), choices)


def _table(source: Source | Table, choices: Choices) -> Table:
    if isinstance(source, Table):
        return source
    if isinstance(source, str) and source in SAMPLES:
        return sample_table(source)
    if isinstance(source, str) and source in SHAPES:
        return synthetic(source).table
    if isinstance(source, str) and source.isidentifier() and not Path(source).exists():
        hint = suggestion(source, [*SAMPLES, *SHAPES])
        raise DataError(f"There is no file or sample called {quoted(source)}. {hint}")
    return read_table(readable(source), choices=choices)


def readable(source: Source) -> Path | bytes | Frame:
    """The source as the reader takes it. Anything else raises `DataError`."""
    if isinstance(source, str | os.PathLike):
        return Path(source).expanduser()
    if isinstance(source, bytes | pd.DataFrame | ArrowStream):
        return source
    raise DataError(f"Give a sample's name, a path or a DataFrame, not a {type(source).__name__}.")


def new_rows(
    source: Source, data: Dataset | Schema, choices: Choices | None = None
) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read rows to score. Of the `choices`, it heeds `encoding`, `decimal` and `date_order`.

    Whatever was skipped, guessed, unknown or read as missing is warned of, and listed in the features'
    `attrs["findings"]`.

    Returns
    -------
    All the rows' columns as written, and their features typed like the training rows.

    Raises
    ------
    DataError
        If a row or a column is missing or cannot be read.
    """
    schema = data if isinstance(data, Schema) else data.schema
    choices = choices or Choices()
    grid = read_grid(readable(source), encoding=choices.encoding, usual_encoding=schema.encoding)
    table = schema.apply(grid, choices)
    refuse_unreadable(table.findings)
    for finding in table.findings:
        warnings.warn(finding.message, DataWarning, stacklevel=2)
    index = source.index if isinstance(source, pd.DataFrame) else table.frame.index
    X = table.frame.set_axis(index)
    X.attrs = {"findings": table.findings} | ({"dialect": dialect} if (dialect := dialect_of(grid, table)) else {})
    return grid.cells.set_axis(index), X


def refuse_unreadable(findings: Iterable[Finding]) -> None:
    """Raise `DataError` if a row would go without a score, or a column holds something other than it did."""
    for finding in findings:
        if finding.kind == "ragged":
            fault = finding.message.partition(" and is left out")[0]
            raise DataError(f"{fault}. Mend it, so that every row gets a score.")
        if finding.kind in (WRONG_TYPE, OTHER_UNIT):
            raise DataError(finding.message)


def dialect_of(grid: Grid, table: Table) -> dict[str, str]:
    """The arguments of `to_csv` that keep a file's semicolons or tabs, and its decimal comma."""
    if grid.delimiter not in (";", "\t"):
        return {}
    notations = {form.notation for form in table.forms.values()}
    commas = COMMA in notations or (grid.delimiter == ";" and POINT not in notations)
    return {"sep": grid.delimiter, "decimal": "," if commas else "."}
