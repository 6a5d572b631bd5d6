"""One reader for uploads, paths and DataFrames. A file's content decides its format."""

import csv
import gzip
import zipfile
import zlib
from collections.abc import Iterator
from contextlib import contextmanager
from dataclasses import replace
from pathlib import Path
from xml.etree.ElementTree import ParseError

import pyarrow as pa
from python_calamine import CalamineError

from imbalance_explorer.data.choices import Choices
from imbalance_explorer.data.limits import check_bytes
from imbalance_explorer.data.reading.arff import is_arff, read_arff
from imbalance_explorer.data.reading.bulk import read_bulk
from imbalance_explorer.data.reading.columns import typed
from imbalance_explorer.data.reading.decoding import CODE_PAGES, to_utf8
from imbalance_explorer.data.reading.delimited import read_delimited
from imbalance_explorer.data.reading.frames import Frame, Parquet, read_frame
from imbalance_explorer.data.reading.unpacking import ZIP, unpack
from imbalance_explorer.data.reading.workbook import read_workbook
from imbalance_explorer.data.table import Grid, Table
from imbalance_explorer.errors import DataError

OLD_EXCEL = b"\xd0\xcf\x11\xe0"
_DAMAGED_ARCHIVE = (gzip.BadGzipFile, zipfile.BadZipFile, zlib.error, EOFError, NotImplementedError)


def read_table(source: Path | bytes | Frame, name: str | None = None, choices: Choices | None = None) -> Table:
    """Read a table and type its columns. With bytes, `name` is a label and is never opened.

    Of the `choices`, it heeds `encoding`, `decimal` and `date_order`.
    """
    name, choices = name or (source.name if isinstance(source, Path) else "data"), choices or Choices()
    if isinstance(source, Path | bytes) and (table := read_bulk(source, name, choices)):
        return table
    table = typed(read_grid(source, name, choices.encoding), name, choices=choices)
    if table.encoding and (choices.encoding or table.encoding in CODE_PAGES):
        return replace(table, guesses=table.guesses | {"encoding": table.encoding})
    return table


def read_grid(
    source: Path | bytes | Frame, name: str = "", encoding: str | None = None, usual_encoding: str | None = None
) -> Grid:
    """Read a table's cells as they are written. The encodings are as for `to_utf8`."""
    if not isinstance(source, Path | bytes):
        return read_frame(source)
    if isinstance(source, Path):
        name, source = source.name, _contents(source)
    check_bytes(len(source))
    with faults_named():
        raw, name = unpack(source, name)
        if not raw:
            raise DataError("The file is empty.")
        if raw.startswith((ZIP, OLD_EXCEL)):
            return read_workbook(raw)
        if raw.startswith(b"PAR1") and b"\0" in raw[:1000]:
            return read_frame(Parquet(pa.BufferReader(raw)).whole())
        text, encoding, findings = to_utf8(raw, encoding, usual_encoding)
        grid = read_arff(text, name) if is_arff(text) else read_delimited(text)
        return replace(grid, encoding=encoding, findings=(*findings, *grid.findings))


@contextmanager
def faults_named() -> Iterator[None]:
    """Turn what the formats' libraries raise for a bad file into `DataError`."""
    try:
        yield
    except _DAMAGED_ARCHIVE as error:
        raise DataError(f"The file cannot be unpacked, and may be damaged or cut short: {error}.") from None
    except (CalamineError, ParseError) as error:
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
