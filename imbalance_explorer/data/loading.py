"""Load data to learn from."""

import os
from pathlib import Path
from typing import TypeAlias

import pandas as pd

from imbalance_explorer.data.choices import Choices, Column, Columns, Guessable, several
from imbalance_explorer.data.dataset import Dataset
from imbalance_explorer.data.labelling import label
from imbalance_explorer.data.reading.files import read_table
from imbalance_explorer.data.reading.frames import ArrowStream, Frame
from imbalance_explorer.data.samples import SAMPLES, sample_table
from imbalance_explorer.data.synthetic import SHAPES, synthetic
from imbalance_explorer.data.table import Table
from imbalance_explorer.errors import DataError, quoted, suggestion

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
    class_names: tuple[str, str] | None = None,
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
    class_names
        What sentences call the positive and the negative class, such as ("default", "repaid").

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
    names = several(class_names)
    if names and not (len(names) == 2 and all(isinstance(name, str) and name.strip() for name in names)):
        raise DataError("class_names is two words or phrases: for the positive class, and for the negative one.")
    choices = Choices(*columns, encoding, decimal, date_order, (names[0], names[1]) if names else None)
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
