"""Find the table among what people put around it: titles, units, empty rows and totals."""

import re
from collections.abc import Iterable, Sequence
from dataclasses import dataclass, replace
from itertools import pairwise
from statistics import median

import pandas as pd

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.reading.cells import GAPS, as_text, cell_text
from imbalance_explorer.data.reading.dates import LOOKS_LIKE_DATE
from imbalance_explorer.data.reading.numerals import LOOKS_NUMERIC
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError, counted, listed, quoted

HEAD_ROWS = 120  # enough to see what the data looks like below a long preamble
_VALUE = re.compile(f"{LOOKS_NUMERIC}|{LOOKS_LIKE_DATE}")
_TOTAL = re.compile(r"(grand )?totals?:?|sum|summe|gesamt|итого:?|всего:?", re.IGNORECASE)

Row = Sequence[str]


@dataclass(frozen=True)
class Layout:
    """Positions among the first rows of a file."""

    header: int | None
    start: int  # of the data
    skipped: list[int]


def find_layout(head: Sequence[Row]) -> Layout:
    """Take as the header the fullest row above the first that looks like the data below it."""
    rows = {i: [cell.strip() for cell in row] for i, row in enumerate(head) if "".join(row).strip()}
    if not rows:
        raise DataError("The file is empty.")
    order = list(rows)
    body = [rows[i] for i in order[len(order) // 2 :]]
    width, usual = median(map(len, body)), median(map(_filled, body))
    numeric = {j for j, cells in enumerate(_by_column(body)) if _mostly_values(cells)}

    def votes(i: int) -> tuple[int, int]:
        return _votes(rows[i], [rows[k] for k in order if k > i], numeric)

    def is_data(i: int) -> bool:
        numbers, categories = votes(i)
        return 2 * numbers + categories > 0

    solid = [i for i in order if _filled(rows[i]) > usual / 2 and len(rows[i]) >= width - 1]
    first = next((i for i in solid[:40] if _filled(rows[i]) >= usual and is_data(i)), None)
    above = solid[:1] if first is None else [i for i in solid if i < first and not is_data(i)]
    header = max(above, key=lambda i: _header_rank(rows[i], width), default=None)
    if header is None and len(solid) > 1 and _is_series(rows[solid[0]], numeric, votes(solid[0])[1]):
        header = solid[0]
    if header is None:
        start = next(i for i in order if i == first or (len(rows[i]) >= width and is_data(i)))
    else:
        below = [i for i in order if i > header]
        start = below[0] if below else header + 1
        if len(below) > 1 and _is_units(rows[start], numeric) and votes(start)[1] <= 0:
            start = below[1]
    return Layout(header, start, [i for i in order if i < start and i != header])


def _filled(row: Row) -> int:
    return sum(map(bool, row))


def _header_rank(row: Row, width: float) -> tuple[bool, int, bool]:
    return len(row) >= width, len(set(row) - {""}), not row[0].startswith("#")


def _by_column(rows: Sequence[Row]) -> list[list[str]]:
    width = max(map(len, rows), default=0)
    return [[row[j] for row in rows if j < len(row) and row[j] not in GAPS] for j in range(width)]


def _mostly_values(cells: Sequence[str]) -> bool:
    return sum(bool(_VALUE.fullmatch(cell)) for cell in cells) > 0.8 * len(cells)


def _is_units(row: Row, numeric: set[int]) -> bool:
    cells = [cell for j, cell in enumerate(row) if j in numeric and cell not in GAPS]
    return bool(cells) and not any(map(_VALUE.fullmatch, cells))


def _votes(row: Row, below: Sequence[Row], numeric: set[int]) -> tuple[int, int]:
    """Count the cells like those below them, less the unlike: in columns of numbers, and of categories."""
    numbers = categories = 0
    columns = _by_column(below)
    for j, cell in enumerate(row):
        seen = columns[j] if j < len(columns) else []
        if cell in GAPS:
            continue
        if j in numeric:
            # Above bare numbers, "10m" or "1st" is a name.
            unlike = cell[-1].isalpha() and cell[0].isdigit() and {other[-1].isalpha() for other in seen} == {False}
            numbers += 1 if _VALUE.fullmatch(cell) and not unlike else -1
        elif seen.count(cell) > 1 or (cell in seen and len(below) < 20):
            categories += 1
        elif len(set(seen)) < len(seen) / 2:
            categories -= 1
    return numbers, categories


def _is_series(row: Row, numeric: set[int], category_votes: int) -> bool:
    """Recognise columns named 0, 1, 2, or 2021, 2022, 2023, or 400, 450, 500 and "class"."""
    whole = [int(cell) for cell in row if re.fullmatch("[0-9]{1,4}", cell)]
    steps = {b - a for a, b in pairwise(whole)}
    if len(steps) != 1 or min(steps) <= 0 or len(whole) < len(numeric) - 1 or category_votes > 0:
        return False
    words = [cell for j, cell in enumerate(row) if j in numeric and cell not in GAPS and not _VALUE.fullmatch(cell)]
    counts = steps == {1} and len(whole) > 2 and (whole[0] == 0 or whole[0] > 1800)
    return counts or bool(words) or (category_votes < 0 and len(whole) > 2)


def unique_names(header: Iterable[object]) -> tuple[list[str], list[Finding]]:
    """Name unnamed columns by their position, and number the repeats of a name."""
    given = [" ".join(cell_text(name).split()) or f"column_{j}" for j, name in enumerate(header)]
    names: dict[str, None] = {}
    findings, reserved = [], set(given)
    for name in given:
        unique, copy = name, 1
        while unique in names or (copy > 1 and unique in reserved):
            copy += 1
            unique = f"{name} ({copy})"
        if copy > 1:
            message = f"The column name {quoted(name)} is repeated, so the later one is called {quoted(unique)}."
            findings.append(Finding("repeated name", message, unique))
        names[unique] = None
    return list(names), findings


def tidy(grid: Grid, header: Row | None, skipped: Sequence[int] = ()) -> Grid:
    """Name the columns, and take out the rows and columns that are not data."""
    blank = _rows_equal_to(grid.cells, [""] * grid.cells.shape[1])
    cells = grid.cells.drop(index=blank) if len(blank) else grid.cells
    if cells.empty:
        raise DataError("The file has no rows of data.")
    given = [name.strip() for name in header or [""] * cells.shape[1]]
    repeats = list(_rows_equal_to(cells, given)) if header else []
    last = next(filter(None, (cell_text(cell).strip() for cell in cells.iloc[-1])))
    is_total = len(cells) > 2 and _TOTAL.fullmatch(last) and not (cells.iloc[:-1] == last).any(axis=None)
    totals = [cells.index[-1]] if is_total else []
    findings = list(grid.findings)
    for lines, what in ((skipped, "above the data"), (repeats, "repeating the header"), (totals, "of totals")):
        if lines:
            message = f"Left out {counted(len(lines), grid.place)} {what}: {grid.place} {listed(lines)}."
            findings.append(Finding("skipped", message))
    cells = cells.drop(index=repeats + totals) if repeats or totals else cells
    used = [j for j, name in enumerate(given) if name or _has_text(cells.iloc[:, j])]
    names, repeated = unique_names(given[j] for j in used)
    if header is None:
        message = f"The file has no header, so its columns are called {names[0]} to {names[-1]}."
        findings.append(Finding("no header", message))
    cells = cells.iloc[:, used].set_axis(names, axis=1)
    return replace(grid, cells=cells, findings=(*findings, *repeated), has_header=header is not None)


def _has_text(column: pd.Series) -> bool:
    return bool(as_text(column[:100]).notna().any() or column.astype(TEXT).str.strip().ne("").any())


def _rows_equal_to(cells: pd.DataFrame, row: Row) -> pd.Index:
    for j, cell in enumerate(row):
        if len(cells):
            cells = cells[cells.iloc[:, j].astype(TEXT).str.strip() == cell]
    return cells.index
