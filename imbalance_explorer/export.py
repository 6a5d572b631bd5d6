"""Write results without harming the spreadsheet that opens them or the files that they came from."""

import os
import shutil
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryDirectory

import pandas as pd
from pandas.api import types

from imbalance_explorer.data.reading.cells import cell_text
from imbalance_explorer.errors import DataError

_FORMULA = r"[=+\-@\t\r]"
_NUMBER = "[+-](?:[0-9][0-9,. \xa0]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?"


def write_csv(frame: pd.DataFrame) -> bytes:
    """Write UTF-8 CSV, without the index. Text that a spreadsheet would run gets a leading apostrophe.

    Rows that came from a file go back in its `attrs["dialect"]`, which is what their owner's spreadsheet reads.
    """
    safe = pd.DataFrame({j: _defused(frame.iloc[:, j]).array for j in range(frame.shape[1])})
    header = list(_defused(pd.Series([str(name) for name in frame.columns], dtype="str")))
    # With this line end a cell that holds either character is quoted, so it cannot start a row of its own.
    text = safe.to_csv(index=False, header=header, lineterminator="\r\n", **frame.attrs.get("dialect", {}))
    # Excel reads anything beyond ASCII wrongly unless there is a byte-order mark.
    return text.encode("utf-8" if text.isascii() else "utf-8-sig")


def _defused(column: pd.Series) -> pd.Series:
    if types.is_numeric_dtype(column) or types.is_datetime64_any_dtype(column):
        return column
    text = (column.map(cell_text) if column.dtype == object else column).astype("str")  # a workbook's 7.0 is 7
    return text.mask(text.str.match(_FORMULA) & ~text.str.fullmatch(_NUMBER), "'" + text)


@contextmanager
def whole_file(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only if the block ends well."""
    given, path = path, Path(path).expanduser().resolve()
    if not path.parent.is_dir():
        raise DataError(f'Cannot write "{given}": its folder does not exist.')
    if path.exists() and not path.is_file():
        raise DataError(f'Cannot write "{given}": it is {"a folder" if path.is_dir() else "not an ordinary file"}.')
    sources = [Path(source).expanduser() for source in inputs]
    if path.exists() and any(source.exists() and path.samefile(source) for source in sources):
        raise DataError(f'Cannot write "{given}": it is one of the inputs. Choose another name.')
    if not os.access(path.parent, os.W_OK):
        raise DataError(f'Cannot write "{given}": its folder is read-only.')
    with TemporaryDirectory(dir=path.parent, prefix=".partial-") as folder:
        temporary = Path(folder) / path.name
        yield temporary
        if path.exists():
            shutil.copymode(path, temporary)
        temporary.replace(path)
