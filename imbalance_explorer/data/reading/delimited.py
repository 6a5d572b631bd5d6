"""CSV and other delimited text."""

import csv
import io
import re
from collections import Counter
from collections.abc import Iterator
from itertools import islice

import clevercsv
import numpy as np
import pandas as pd
import pyarrow as pa
import pyarrow.csv

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.layout import HEAD_ROWS, find_layout, tidy
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError, counted, listed

_MOST_RAGGED = 1000


def read_delimited(text: bytes) -> Grid:
    """Read UTF-8 text into cells, exactly as they are written."""
    return next(read_blocks(iter([text])))


def read_blocks(blocks: Iterator[bytes]) -> Iterator[Grid]:
    """Read a file that comes in blocks of whole rows. The first settles the dialect and the columns."""
    text = next(blocks)
    lines = text.count(b"\n")
    check_shape(lines - 1, 1)
    sample = _head(text)
    if sample.lstrip().startswith(("{", "[{", "[\n", "<?xml", "<!DOCTYPE", "<html")):
        raise DataError("The file is JSON, XML or a web page. Save the table as CSV.")
    delimiter, quote = _dialect(sample)
    escape = "\\" if re.search(rf'\\"[^{delimiter}"\n]', sample) else None
    if is_unusual := delimiter == " " or quote == "'" or escape or f'{delimiter} "' in sample:
        text = plain_csv(text, delimiter, quote, escape)
    reader = csv.reader(io.StringIO(_head(text)), delimiter=delimiter)
    head, ends = [], [0]
    for row in reader:
        head.append(row)
        ends.append(reader.line_num)
    check_shape(0, max(map(len, head), default=0))
    layout = find_layout(head)
    header = None if layout.header is None else head[layout.header]
    widths = Counter(len(row) for row in head[layout.start :] if "".join(row).strip())
    if not widths:
        raise DataError("The file has no rows of data.")
    width = max(widths, key=lambda n: (widths[n], n == len(header or ())))
    check_shape(lines - 1, width)
    cells, findings = parse_rows(text, delimiter, width, ends[layout.start])
    if layout.header is not None:
        header = _fit_header(head[layout.header], cells, ends[layout.header] + 1)
        if header[1:] == head[layout.header] and header[-1]:
            message = "The header has one name too few, so the first field of each row is read as the row's name."
            findings = (*findings, Finding("row names", message))
    elif layout.skipped and len(names := head[layout.skipped[-1]]) > max(2, width / 3) and all(names):
        _fit_header(names, cells, ends[layout.skipped[-1]] + 1)
    grid = tidy(Grid(cells, findings, "line", delimiter=delimiter), header, [ends[i] + 1 for i in layout.skipped])
    columns = list(grid.cells)
    yield grid
    for text in blocks:
        if text.strip():
            plain = plain_csv(text, delimiter, quote, escape) if is_unusual else text
            grid = tidy(Grid(*parse_rows(plain, delimiter, width, 0, lines), "line", delimiter=delimiter), header)
            if list(grid.cells) != columns:
                raise DataError(f"From line {lines + 1:,} on, other unnamed columns are filled. Name every column.")
            yield grid
        lines += text.count(b"\n")


def _head(text: bytes) -> str:
    return b"".join(islice(io.BytesIO(text[:4_000_000]), HEAD_ROWS)).decode(errors="ignore")


def _dialect(sample: str) -> tuple[str, str]:
    whole_lines = sample[: sample.rfind("\n", 0, 20_000) + 1 or 20_000] if len(sample) > 20_000 else sample
    # Spaces also stand between words and thousands, so they separate fields only if nothing else does.
    lines = [line for line in whole_lines.splitlines() if line.strip()]
    share = {mark: sum(mark in line for line in lines) / max(1, len(lines)) for mark in ",;\t| "}
    marks = [mark for mark in ",;\t|" if share[mark] > 0.5] or ([" ", ","] if share[" "] > 0.9 else [","])
    dialect = clevercsv.Detector().detect("\n".join(lines), delimiters=marks) if lines else None
    return (dialect and dialect.delimiter) or marks[0], (dialect and dialect.quotechar) or '"'


def plain_csv(text: bytes, delimiter: str, quote: str = '"', escape: str | None = None) -> bytes:
    """Rewrite padded fields and unusual quoting, which Arrow cannot read, line for line."""
    lines = (line.decode().strip(" \n") + "\n" for line in io.BytesIO(text))
    rows = csv.reader(lines, delimiter=delimiter, quotechar=quote, escapechar=escape, skipinitialspace=True)
    plain = io.StringIO()
    csv.writer(plain, delimiter=delimiter, lineterminator="\n").writerows(rows)
    return plain.getvalue().encode()


def parse_rows(
    text: bytes, delimiter: str, width: int, skip: int, before: int = 0
) -> tuple[pd.DataFrame, tuple[Finding, ...]]:
    """Split what follows the first `skip` lines into `width` columns of text, indexed by line.

    The file has `before` more lines ahead of the text.
    """
    odd: dict[int, str] = {}

    def set_aside(row: pyarrow.csv.InvalidRow) -> str:
        odd[row.number - 1] = row.text
        return "skip"

    offset = sum(map(len, islice(io.BytesIO(text), skip)))
    names = [str(j) for j in range(width)]
    cells = pyarrow.csv.read_csv(
        pa.py_buffer(text).slice(offset),
        # Arrow numbers the odd rows only when it has one thread.
        pyarrow.csv.ReadOptions(column_names=names, use_threads=False, block_size=1 << 24),
        pyarrow.csv.ParseOptions(
            delimiter=delimiter, newlines_in_values=True, ignore_empty_lines=False, invalid_row_handler=set_aside
        ),
        pyarrow.csv.ConvertOptions(column_types=dict.fromkeys(names, pa.large_string())),
    ).to_pandas(types_mapper=lambda _: TEXT)

    heights = np.ones(len(cells) + len(odd), dtype=int)
    regular = np.delete(np.arange(len(heights)), list(odd))
    if b'"' in text and text.count(b"\n", offset, -1) >= len(heights):
        heights[regular] += sum(cells[name].str.count("\n").to_numpy() for name in names)
        heights[list(odd)] += np.array([row.count("\n") for row in odd.values()], dtype=int)
    lines = before + skip + 1 + np.cumsum(heights) - heights
    cells.index = lines[regular]

    padded, ragged = {}, {}
    for i, row in odd.items():
        fields = next(csv.reader([row], delimiter=delimiter))
        if len(fields) > width and not "".join(fields[width:]).strip():
            padded[lines[i]] = fields[:width]
        elif "".join(fields).strip():
            ragged[int(lines[i])] = len(fields)
    if padded:
        cells = pd.concat([cells, pd.DataFrame.from_dict(padded, "index", TEXT, names)]).sort_index()
    findings = [_ragged(ragged, width, len(cells))] if ragged else []
    if len(tall := lines[heights > 1]):
        message = (
            f"A quoted cell runs over {heights[heights > 1][0]:,} lines from line {tall[0]:,}; "
            "if its closing quote is missing, it hides the rows on those lines."
        )
        findings.append(Finding("multiline", message))
    return cells, tuple(findings)


def _ragged(fields: dict[int, int], width: int, rows: int) -> Finding:
    """Rows with too few or too many fields are never padded: their cells may be in the wrong columns."""
    line, count = next(iter(fields.items()))
    said = f"Line {line:,} has {counted(count, 'field')} instead of {width}"
    if len(fields) > min(max(2, rows / 20), _MOST_RAGGED):
        raise DataError(
            f"{said}, and {len(fields) - 1:,} more lines do not fit either. "
            "Give every row all its fields, and put quotes around cells that hold the separator."
        )
    others = f", as are these lines that do not fit: {listed(list(fields)[1:])}" if len(fields) > 1 else ""
    return Finding("ragged", f"{said} and is left out{others}.")


def _fit_header(header: list[str], cells: pd.DataFrame, line: int) -> list[str]:
    width, last = cells.shape[1], cells.iloc[:, -1]
    if len(header) >= width and not "".join(header[width:]).strip():
        return header[:width]
    if len(header) == width - 1 and last.str.strip().eq("").all():
        return [*header, ""]
    first = cells.iloc[:, 0]
    if 1 < len(header) == width - 1 and first[first != ""].is_unique:
        return ["", *header]  # R writes no name above its row names
    raise DataError(
        f"The header on line {line:,} has {counted(len(header), 'name')}, but the rows have {width} fields. "
        "Name every column, and put quotes around cells that hold the separator."
    )
