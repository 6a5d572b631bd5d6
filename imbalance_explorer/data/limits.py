"""How large a table may be."""

from imbalance_explorer.errors import DataError

MAX_BYTES = 600_000_000  # of a file, and again once it is unpacked
MAX_ROWS = 5_000_000
MAX_CELLS = 200_000_000
MAX_SHEET_CELLS = 100_000_000  # a workbook's cells are read as Python objects
MAX_CATEGORIES = 32  # the commonest values of a text column, which get an encoded column each
MAX_ENCODED_COLUMNS = 2_000
MAX_CLASSES = 50  # offered as choices for the positive class


def check_bytes(size: int, what: str = "The file") -> None:
    if size > MAX_BYTES:
        raise DataError(f"{what} is larger than the limit of {MAX_BYTES / 1e6:,.0f} MB. Keep fewer rows or columns.")


def check_shape(rows: int, columns: int, is_sheet: bool = False) -> None:
    for count, limit, unit in (
        (rows, MAX_ROWS, "rows"),
        (columns, MAX_ENCODED_COLUMNS, "columns"),
        (rows * columns, MAX_SHEET_CELLS if is_sheet else MAX_CELLS, "cells"),
    ):
        if count > limit:
            raise DataError(f"The table has {count:,} {unit}, and the limit is {limit:,}. Keep fewer of them.")
