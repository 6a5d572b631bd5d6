"""Excel and OpenDocument workbooks."""

import io

import pandas as pd
from python_calamine import CalamineWorkbook, SheetTypeEnum, SheetVisibleEnum

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.cells import cell_text
from imbalance_explorer.data.reading.layout import HEAD_ROWS, find_layout, tidy
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError, quoted


def read_workbook(raw: bytes) -> Grid:
    """Read the largest visible sheet: the others tend to be notes and summaries."""
    with CalamineWorkbook.from_filelike(io.BytesIO(raw)) as book:
        sheets = [
            book.get_sheet_by_name(sheet.name, load_merged_cells=False)
            for sheet in book.sheets_metadata
            if sheet.typ == SheetTypeEnum.WorkSheet and sheet.visible == SheetVisibleEnum.Visible
        ]
    sheets = [sheet for sheet in sheets if sheet.height]
    if not sheets:
        raise DataError("The workbook is empty.")
    sheet = max(sheets, key=lambda sheet: sheet.height * sheet.width)
    check_shape(sheet.height - 1, sheet.width)
    rows, top = sheet.to_python(), (sheet.start or (0, 0))[0] + 1
    head = [[cell_text(cell) for cell in row] for row in rows[:HEAD_ROWS]]
    layout = find_layout(head)
    cells = pd.DataFrame(rows[layout.start :], index=range(top + layout.start, top + len(rows)), dtype=object)
    message = f"Of the workbook's {len(sheets)} sheets only the largest is read: {quoted(sheet.name)}."
    grid = Grid(cells, (Finding("sheet", message),) if len(sheets) > 1 else ())
    header = None if layout.header is None else head[layout.header]
    return tidy(grid, header, [top + i for i in layout.skipped])
