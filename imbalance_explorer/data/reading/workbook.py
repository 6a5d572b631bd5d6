"""Excel and OpenDocument workbooks."""

import io
import zipfile
from xml.etree import ElementTree

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.cells import cell_text
from imbalance_explorer.data.reading.layout import HEAD_ROWS, find_layout, tidy
from imbalance_explorer.data.reading.unpacking import ZIP
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError, quoted

_TABLE = "{urn:oasis:names:tc:opendocument:xmlns:table:1.0}"


def read_workbook(raw: bytes) -> Grid:
    """Read the largest visible sheet: the others tend to be notes and summaries."""
    content = _open_document(raw)
    with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=content is None)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise DataError("The workbook is empty.")
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    check_shape(sheet.height - 1, sheet.width, is_sheet=True)
    rows, (above, left) = sheet.to_python(), sheet.start or (0, 0)
    layout = find_layout([[cell_text(cell) for cell in row] for row in rows[:HEAD_ROWS]])
    merged = sheet.merged_cell_ranges if content is None else _spans(content, sheet.name)
    for (first_row, first_column), (last_row, last_column) in merged:
        i, j, width = first_row - above, first_column - left, last_column - first_column + 1
        is_banner = width >= sheet.width  # a heading or a footnote, which is no column's value
        if 0 <= i < sheet.height and 0 <= j < sheet.width and not is_banner:
            for row in rows[i : last_row - above + 1]:
                row[j : j + width] = [rows[i][j]] * min(width, sheet.width - j)
    top = above + 1
    cells = pd.DataFrame(rows[layout.start :], index=range(top + layout.start, top + len(rows)), dtype=object)
    message = f"Of the workbook's {len(sheets)} sheets only the largest is read: {quoted(sheet.name)}."
    grid = Grid(cells, (Finding("sheet", message),) if len(sheets) > 1 else ())
    header = None if layout.header is None else [cell_text(cell) for cell in rows[layout.header]]
    return tidy(grid, header, [top + i for i in layout.skipped])


def _open_document(raw: bytes) -> bytes | None:
    """The XML of an OpenDocument workbook, or None for any other."""
    if not raw.startswith(ZIP):
        return None
    with zipfile.ZipFile(io.BytesIO(raw)) as archive:
        return archive.read("content.xml") if "content.xml" in archive.namelist() else None


def _spans(content: bytes, sheet: str) -> list[tuple[tuple[int, int], tuple[int, int]]]:
    """The corners of an OpenDocument sheet's merged ranges, which calamine gives only for Excel."""
    spans: list[tuple[tuple[int, int], tuple[int, int]]] = []
    if b"-spanned" not in content:
        return spans
    i, is_wanted = 0, False
    for event, element in ElementTree.iterparse(io.BytesIO(content), ("start", "end")):
        if (event, element.tag) == ("start", f"{_TABLE}table"):
            i, is_wanted = 0, element.get(f"{_TABLE}name") == sheet
        elif (event, element.tag) == ("end", f"{_TABLE}table-row"):
            j = 0
            for cell in element if is_wanted else ():
                height, width = _count(cell, "rows-spanned"), _count(cell, "columns-spanned")
                if height * width > 1:
                    spans.append(((i, j), (i + height - 1, j + width - 1)))
                j += _count(cell, "columns-repeated")
            i += _count(element, "rows-repeated")
            element.clear()
    return spans


def _count(element: ElementTree.Element, what: str) -> int:
    number = element.get(f"{_TABLE}number-{what}", "")
    return int(number) if number.isdecimal() else 1
