"""The short way through a large, plain CSV file.

Keeping every cell as text, as the reader does, takes four times as long as parsing numbers outright. So where
the file's head shows nothing unusual, pandas parses the numbers, and the first surprise hands the file back.
"""

from dataclasses import replace
from io import BytesIO
from pathlib import Path

import numpy as np
import pandas as pd

from imbalance_explorer.data.limits import MAX_BYTES, MAX_CELLS, MAX_ROWS
from imbalance_explorer.data.reading.columns import typed, whole_numbers
from imbalance_explorer.data.reading.delimited import read_delimited
from imbalance_explorer.data.reading.layout import tidy
from imbalance_explorer.data.reading.numerals import COMMA
from imbalance_explorer.data.table import Form, Grid, Table

LEAST_BYTES = 20_000_000
_HEAD_BYTES = 100_000


def read_bulk(source: Path | bytes, name: str) -> Table | None:
    """The table that the careful reader would give, or None where that is not certain."""
    try:
        size = source.stat().st_size if isinstance(source, Path) else len(source)
        if not LEAST_BYTES <= size <= MAX_BYTES:
            return None
        return _read(source, size, name)
    except (ValueError, OSError):
        return None


def _read(source: Path | bytes, size: int, name: str) -> Table | None:
    with source.open("rb") if isinstance(source, Path) else BytesIO(source) as file:
        start = file.read(_HEAD_BYTES).rpartition(b"\n")[0].replace(b"\r\n", b"\n").rstrip(b"\r") + b"\n"
    if not start.isascii() or any(odd in start for odd in (b"\0", b"\r", b"\\", b"'", b', "', b"@")):
        return None
    grid = read_delimited(start)
    head = typed(grid, name)
    numbers = {column: form for column, form in head.forms.items() if _is_plain_number(form)}
    rows = len(head.frame) * size / len(start)
    if head.findings or not numbers or (grid.delimiter, grid.has_header, head.lines[0]) != (",", True, 2):
        return None
    if rows > MAX_ROWS / 2 or rows * len(head.forms) > MAX_CELLS / 2:
        return None  # the careful reader counts the lines before it parses them
    types = {column: float if column in numbers else "str" for column in head.frame}
    cells = pd.read_csv(
        source if isinstance(source, Path) else BytesIO(source),  # an open file would lose pandas its threads
        header=0,
        names=list(types),
        dtype=types,
        keep_default_na=False,
        na_values=[""],
        skip_blank_lines=False,
    )
    text = [column for column in cells if column not in numbers]
    # pandas pads a short row, takes spare fields for an index, and does not count the lines inside a cell.
    if cells.iloc[:, -1].isna().any() or not isinstance(cells.index, pd.RangeIndex):
        return None
    if any(cells[column].str.contains("[\r\n]").any() for column in text):
        return None
    cells = cells.fillna(dict.fromkeys(text, "")).set_axis(cells.index + 2)
    if tidy(Grid(cells.tail(3)), list(cells)).findings:  # a row of totals
        return None
    for column in numbers:
        values = cells[column].to_numpy()
        if np.fmax.reduce(np.abs(values)) >= 2**53:  # a long identifier that lost digits, or infinity
            return None
        cells[column] = whole_numbers(cells[column])
    table = typed(Grid(cells, (), "line", delimiter=","), name)
    return replace(table, forms=table.forms | numbers)


def _is_plain_number(form: Form) -> bool:
    return form.kind == "number" and form.notation != COMMA and not form.unit
