"""Load data to learn from, and new rows to score."""

import os
import warnings
from dataclasses import replace
from difflib import get_close_matches
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from imbalance_explorer.data.choices import Choices, Column, Columns, Guessable, several
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.labelling import label
from imbalance_explorer.data.reading.cells import label_key
from imbalance_explorer.data.reading.columns import typed
from imbalance_explorer.data.reading.files import read_grid, read_table
from imbalance_explorer.data.reading.numerals import COMMA, POINT
from imbalance_explorer.data.samples import SAMPLES, sample_table
from imbalance_explorer.data.synthetic import SHAPES, synthetic
from imbalance_explorer.data.table import Grid, Table
from imbalance_explorer.errors import DataError, DataWarning, listed, quoted

Source: TypeAlias = str | os.PathLike[str] | bytes | pd.DataFrame


def load(
    source: Source | Table,
    target: Column | None = None,
    positive: object = None,
    drop: Columns = (),
    keep: Columns = (),
    groups: Guessable = None,
    time: Guessable = None,
) -> Dataset:
    """Load a sample by its name, a file by its path, or a DataFrame.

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

    Examples
    --------
    >>> data = load("glass")
    >>> data.X.shape, int(data.y.sum())
    ((214, 9), 29)
    """
    return label(_table(source), Choices(target, several(positive), several(drop), several(keep), groups, time))


def _table(source: Source | Table) -> Table:
    if isinstance(source, Table):
        return source
    if isinstance(source, str) and source in SAMPLES:
        return sample_table(source)
    if isinstance(source, str) and source in SHAPES:
        return synthetic(source).table
    if isinstance(source, str) and source.isidentifier() and not Path(source).exists():
        names = [*SAMPLES, *SHAPES]
        close = get_close_matches(source.lower(), names, 1)
        hint = f"Did you mean {quoted(close[0])}?" if close else f"The samples are {', '.join(names)}."
        raise DataError(f"There is no file or sample called {quoted(source)}. {hint}")
    return read_table(_readable(source))


def _readable(source: Source) -> Path | bytes | pd.DataFrame:
    if isinstance(source, str | os.PathLike):
        return Path(source).expanduser()
    if isinstance(source, bytes | pd.DataFrame):
        return source
    raise DataError(f"Give a sample's name, a path or a pandas DataFrame, not a {type(source).__name__}.")


def new_rows(source: Source, data: Dataset) -> tuple[pd.DataFrame, pd.DataFrame]:
    """Read rows to score. Return all their columns as written, and their features typed like `data.X`.

    Whatever was skipped, guessed or read as missing is warned of, and listed in the features'
    `attrs["findings"]`.
    """
    grid = read_grid(_readable(source))
    for finding in grid.findings:
        if finding.kind == "ragged":
            fault = finding.message.partition(" and is left out")[0]
            raise DataError(f"{fault}. Mend it, so that every row gets a score.")
    features = grid.cells[_matching_columns(grid, data)].set_axis(data.X.columns, axis=1)
    table = typed(replace(grid, cells=features), "new rows", data.table.forms)
    X = table.frame
    for name in X:
        form, known = table.forms[name], data.table.forms[name]
        if X[name].isna().all() and any(f.kind == "stray" and f.column == name for f in table.findings):
            raise DataError(f"Column {quoted(name)} held {known.kind}s in training, but has none in the new rows.")
        if form.unit and known.unit and form.unit != known.unit:
            raise DataError(f"Column {quoted(name)} is in {quoted(form.unit)}, not {quoted(known.unit)} as before.")
        X[name] = _like(X[name], data.X[name])
    X.attrs["findings"] = tuple(finding for finding in table.findings if finding.kind != "no header")
    if grid.delimiter in (";", "\t"):
        notations = {form.notation for form in table.forms.values()}
        commas = COMMA in notations or (grid.delimiter == ";" and POINT not in notations)
        X.attrs["dialect"] = {"sep": grid.delimiter, "decimal": "," if commas else "."}
    for finding in X.attrs["findings"]:
        warnings.warn(finding.message, DataWarning, stacklevel=2)
    index = source.index if isinstance(source, pd.DataFrame) else X.index
    return grid.cells.set_axis(index), X.set_axis(index)


def _matching_columns(grid: Grid, data: Dataset) -> list[str]:
    names, wanted = list(grid.cells), list(data.X)
    if not (grid.has_header or data.table.has_header):
        # Positions are all there is, and they shift when the target is absent.
        every = list(data.table.frame)
        for layout in (every, [name for name in every if name != data.target], wanted):
            if len(layout) == len(names):
                return [names[layout.index(name)] for name in wanted]
        raise DataError(
            f"The new rows have no header and {len(names)} columns. "
            f"Give the {len(every)} columns of the training file, with or without its target."
        )
    spare = {label_key(name): name for name in names if name not in data.table.frame}
    found = {name: name if name in names else spare.get(label_key(name)) for name in wanted}
    if missing := [quoted(name) for name, match in found.items() if match is None]:
        why = "" if grid.has_header else " The file seems to have no header."
        raise DataError(f"The new rows lack these columns of the training data: {listed(missing)}.{why}")
    return [match for match in found.values() if match is not None]


def _like(column: pd.Series, training: pd.Series) -> pd.Series:
    """Spell categories as the training data does, and take its type unless that would lose something."""
    if training.dtype == "str":
        known = training.value_counts().index
        unseen = column[~column.isin(known)].dropna().unique()
        spellings = {label_key(value): value for value in known[::-1]} if len(unseen) else {}
        return column.map({value: spellings.get(label_key(value)) for value in unseen}).astype("str").fillna(column)
    if training.dtype.kind in "iu":
        fits = column.notna().all() and (column.astype(training.dtype) == column).all()
        return column.astype(training.dtype if fits else float)
    return column.astype(training.dtype)
