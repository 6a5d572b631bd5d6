"""The short way through a large, plain CSV file.

Keeping every cell as text, as the reader does, takes four times as long as parsing numbers outright. So where
the file's head shows nothing unusual, Arrow parses the numbers, and the first surprise hands the file back.
"""

import logging
import os
from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.limits import MAX_BYTES, MAX_CELLS, MAX_ROWS
from imbalance_explorer.data.reading.columns import typed, whole_numbers
from imbalance_explorer.data.reading.delimited import read_delimited
from imbalance_explorer.data.reading.layout import tidy
from imbalance_explorer.data.reading.numerals import COMMA
from imbalance_explorer.data.table import Form, Grid, Table
from imbalance_explorer.errors import DataError

LEAST_BYTES = 20_000_000
_HEAD_BYTES = 100_000
_log = logging.getLogger(__name__)


class _Surprise(Exception):
    """The reason why only the careful reader can be trusted with a file."""


def read_bulk(source: Path | bytes, name: str, choices: Choices) -> Table | None:
    """The table that the careful reader would give, or None where that is not certain. The log says why."""
    if isinstance(source, Path) and not (source.is_file() and os.access(source, os.R_OK)):
        return None
    size = source.stat().st_size if isinstance(source, Path) else len(source)
    if not LEAST_BYTES <= size <= MAX_BYTES or choices.encoding or choices.decimal:
        return None
    try:
        return _read(source, size, name, choices)
    except (_Surprise, DataError) as reason:  # a fault in the head alone may be none in the whole file
        _log.info("%s is read the slow way: %s", name, reason)
        return None


def _read(source: Path | bytes, size: int, name: str, choices: Choices) -> Table:
    with source.open("rb") if isinstance(source, Path) else BytesIO(source) as file:
        start = file.read(_HEAD_BYTES).rpartition(b"\n")[0].replace(b"\r\n", b"\n").rstrip(b"\r") + b"\n"
    if not start.isascii() or any(odd in start for odd in (b"\0", b"\r", b"\\", b"'", b', "', b"@")):
        raise _Surprise("its head has unusual characters")
    grid = read_delimited(start)
    head = typed(grid, name, choices=choices)
    numbers = {column: form for column, form in head.forms.items() if _is_plain_number(form)}
    rows = len(head.frame) * size / len(start)
    if head.findings or not numbers or (grid.delimiter, grid.has_header, head.lines[0]) != (",", True, 2):
        raise _Surprise("its head is not a plain header and rows with numbers")
    if rows > MAX_ROWS / 2 or rows * len(head.forms) > MAX_CELLS / 2:
        raise _Surprise("its lines must be counted before they are parsed")
    cells = _parse(source, {column: pa.float64() if column in numbers else pa.large_string() for column in head.frame})
    text = [column for column in cells if column not in numbers]
    if (ends_empty := cells.iloc[:, -1].isna()).any() and cells[ends_empty].isna().all(axis=1).any():
        raise _Surprise("a row is empty")
    if any(cells[column].str.contains("[\r\n]", na=False).any() for column in text):
        raise _Surprise("a cell has several lines")
    cells = cells.fillna(dict.fromkeys(text, "")).set_axis(cells.index + 2)
    if tidy(Grid(cells.tail(3)), list(cells)).findings:
        raise _Surprise("it ends in a row of totals")
    for column in numbers:
        if np.fmax.reduce(np.abs(cells[column].to_numpy())) >= 2**53:
            raise _Surprise("a number is infinite, or too long for a float")
        cells[column] = whole_numbers(cells[column])
    table = typed(Grid(cells, (), "line", delimiter=",", encoding="utf-8"), name, choices=choices)
    return replace(table, forms=table.forms | numbers)


def _parse(source: Path | bytes, types: dict[str, pa.DataType]) -> pd.DataFrame:
    try:
        with pa.OSFile(str(source)) if isinstance(source, Path) else pa.BufferReader(source) as file:
            table = pyarrow.csv.read_csv(
                file,
                pyarrow.csv.ReadOptions(column_names=list(types), skip_rows=1),
                pyarrow.csv.ParseOptions(ignore_empty_lines=False),
                pyarrow.csv.ConvertOptions(column_types=types, null_values=[""], strings_can_be_null=True),
            )
    except pa.ArrowInvalid as error:  # a row that does not fit, a word among numbers, or bytes that are not UTF-8
        raise _Surprise(error) from error
    return table.to_pandas(types_mapper={pa.large_string(): TEXT}.get, split_blocks=True, self_destruct=True)


def _is_plain_number(form: Form) -> bool:
    return form.kind == "number" and form.notation != COMMA and not form.unit
