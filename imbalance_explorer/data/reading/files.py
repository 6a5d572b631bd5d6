"""One reader for uploads, paths and DataFrames. A file's content decides its format."""

import csv
import gzip
import zipfile
import zlib
from pathlib import Path

import pandas as pd
import pyarrow as pa
import pyarrow.parquet
from python_calamine import CalamineError

from imbalance_explorer.data.limits import check_bytes, check_shape
from imbalance_explorer.data.reading.arff import is_arff, read_arff
from imbalance_explorer.data.reading.bulk import read_bulk
from imbalance_explorer.data.reading.columns import typed
from imbalance_explorer.data.reading.decoding import to_utf8
from imbalance_explorer.data.reading.delimited import read_delimited
from imbalance_explorer.data.reading.layout import unique_names
from imbalance_explorer.data.reading.unpacking import ZIP, unpack
from imbalance_explorer.data.reading.workbook import read_workbook
from imbalance_explorer.data.table import Grid, Table
from imbalance_explorer.errors import DataError

__all__ = ["Table", "read_grid", "read_table"]

_OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DAMAGED_ARCHIVE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def read_table(source: Path | bytes | pd.DataFrame, name: str | None = None) -> Table:
    """Read a table and type its columns. With bytes, `name` is a label and is never opened."""
    name = name or (source.name if isinstance(source, Path) else "data")
    return (isinstance(source, Path | bytes) and read_bulk(source, name)) or typed(read_grid(source, name), name)


def read_grid(source: Path | bytes | pd.DataFrame, name: str = "") -> Grid:
    """Read a table's cells as they are written."""
    if isinstance(source, pd.DataFrame):
        return _frame(source)
    if isinstance(source, Path):
        name, source = source.name, _contents(source)
    check_bytes(len(source))
    try:
        raw, name = unpack(source, name)
    except _DAMAGED_ARCHIVE as error:
        raise DataError(f"The file cannot be unpacked, and may be damaged or cut short: {error}.") from None
    if not raw:
        raise DataError("The file is empty.")
    try:
        if raw.startswith((ZIP, _OLD_EXCEL)):
            return read_workbook(raw)
        if raw.startswith(b"PAR1") and b"\0" in raw[:1000]:
            return _parquet(raw)
        text = to_utf8(raw)
        return read_arff(text, name) if is_arff(text) else read_delimited(text)
    except CalamineError as error:
        raise DataError(f"The file cannot be read as a workbook: {error}.") from None
    except csv.Error as error:
        raise DataError(f"The file cannot be split into cells, perhaps for an unclosed quote: {error}.") from None
    except (pa.ArrowException, OSError) as error:
        raise DataError(f"The file cannot be read, and may be damaged or cut short: {error}") from None


def _contents(path: Path) -> bytes:
    try:
        check_bytes(path.stat().st_size)
        return path.read_bytes()
    except OSError as error:
        raise DataError(f'Cannot read "{path}": {error.strerror}.') from None


def _parquet(raw: bytes) -> Grid:
    file = pyarrow.parquet.ParquetFile(pa.BufferReader(raw))
    metadata = file.metadata
    check_shape(metadata.num_rows, metadata.num_columns)
    size = sum(metadata.row_group(i).total_byte_size for i in range(metadata.num_row_groups))
    check_bytes(size, "Once unpacked, the file")
    # Without pandas's notes, a saved index comes back as the column that it is.
    return _frame(file.read().to_pandas(ignore_metadata=True))


def _frame(frame: pd.DataFrame) -> Grid:
    check_shape(*frame.shape)
    if frame.empty:
        raise DataError("The table has no rows of data.")
    names, findings = unique_names(
        " ".join(map(str, name)) if isinstance(name, tuple) else name for name in frame.columns
    )
    return Grid(frame.set_axis(names, axis=1).set_axis(range(1, len(frame) + 1)), tuple(findings))
