"""Write results without harming the spreadsheet that opens them or the files that they came from."""

import codecs
import errno
import os
import secrets
import shutil
import signal
import threading
from collections.abc import Iterable, Iterator
from contextlib import contextmanager
from pathlib import Path
from tempfile import TemporaryFile
from types import FrameType
from typing import IO

import pandas as pd
from pandas.api import types

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.reading.cells import cell_text, is_like
from imbalance_explorer.errors import DataError

_FAILED_WRITES = errno.ENOSPC, errno.EFBIG, errno.EDQUOT, errno.EROFS  # these come without a file's name
# Spreadsheets may trim a cell before they look at it, and take full-width signs for the usual ones.
_FORMULA = "[\t\r]|[\\s\x0b\xa0\u2000-\u200b\u202f\u3000\ufeff]*[-=+@＝＋－＠]"
_NUMBER = " *[+-](?:[0-9][0-9,. \xa0]*|[.,][0-9]+)(?:[eE][+-]?[0-9]+)?%?"


def write_csv(frame: pd.DataFrame) -> bytes:
    """Write UTF-8 CSV, without the index. Text that a spreadsheet would run gets a leading apostrophe.

    Rows that came from a file go back in its `attrs["dialect"]`, which is what their owner's spreadsheet reads.
    Text beyond ASCII gets a byte-order mark, without which Excel misreads it.
    """
    text = _csv(frame, has_header=True)
    return text if text.isascii() else codecs.BOM_UTF8 + text


def write_chunks(chunks: Iterable[pd.DataFrame], file: IO[bytes], folder: Path | None = None) -> None:
    """As `write_csv`, for rows that come in chunks. Nothing reaches the file until the last one is done.

    Till then they wait in `folder`, or in the system's temporary one.
    """
    with TemporaryFile(dir=folder) as spool:
        is_ascii = True
        for chunk in chunks:
            spool.write(text := _csv(chunk, has_header=not spool.tell()))
            is_ascii &= text.isascii()
        spool.seek(0)
        file.write(b"" if is_ascii else codecs.BOM_UTF8)
        shutil.copyfileobj(spool, file)


def _csv(frame: pd.DataFrame, has_header: bool) -> bytes:
    dialect, plain = frame.attrs.get("dialect", {}), pd.DataFrame(frame, copy=False)  # without attrs to copy
    safe = pd.DataFrame({j: _defused(column).array for j, (_, column) in enumerate(plain.items())}, copy=False)
    header = has_header and list(_defused(pd.Series([str(name) for name in frame.columns], dtype=TEXT)))
    # With this line end a cell that holds either character is quoted, so it cannot start a row of its own.
    return safe.to_csv(index=False, header=header, lineterminator="\r\n", **dialect).encode()


def _defused(column: pd.Series) -> pd.Series:
    if types.is_numeric_dtype(column) or types.is_datetime64_any_dtype(column):
        return column
    text = (column.map(cell_text) if column.dtype == object else column).astype(TEXT)  # a workbook's 7.0 is 7
    distinct = pd.Series(text.unique())
    signed = distinct[distinct.str.match(f"(?:{_FORMULA})", na=False)]
    formulas = signed[~is_like(signed, _NUMBER)]
    return text.mask(text.isin(formulas), "'" + text) if len(formulas) else text


@contextmanager
def whole_file(path: str | os.PathLike[str], inputs: Iterable[str | os.PathLike[str]] = ()) -> Iterator[Path]:
    """Yield a temporary path, which replaces `path` only if the block ends well.

    Raises
    ------
    DataError
        Before the block if the path cannot be written or is among the `inputs`, and after it if the writing failed.
    """
    given, path = path, Path(path).expanduser().resolve()
    if obstacle := _obstacle(path, [Path(source).expanduser() for source in inputs]):
        raise DataError(f'Cannot write "{given}": {obstacle}.')
    temporary = path.with_name(f".partial-{secrets.token_hex(6)}{path.suffix}")
    try:
        with _removed_on_termination(temporary):
            yield temporary
            if path.exists():
                shutil.copymode(path, temporary)
            temporary.replace(path)
    except OSError as error:
        if str(error.filename) != str(temporary) and error.errno not in _FAILED_WRITES:
            raise
        raise DataError(f'Cannot write "{given}": {error.strerror}.') from error
    finally:
        temporary.unlink(missing_ok=True)


def _obstacle(path: Path, inputs: list[Path]) -> str | None:
    if not path.parent.is_dir():
        return "its folder does not exist"
    if not os.access(path.parent, os.W_OK):
        return "its folder is read-only"
    if not path.exists():
        return None
    if not path.is_file():
        return "it is a folder" if path.is_dir() else "it is not an ordinary file"
    if any(source.exists() and path.samefile(source) for source in inputs):
        return "it is one of the inputs. Choose another name"
    # Renaming over a file needs no leave from the file itself, and an administrator has access to any.
    is_writable = os.access(path, os.W_OK) and path.stat().st_mode & 0o222
    return None if is_writable else "it is read-only. Choose another name"


@contextmanager
def _removed_on_termination(temporary: Path) -> Iterator[None]:
    """SIGTERM ends Python without running `finally`, unless the program has a handler of its own."""
    if threading.current_thread() is not threading.main_thread() or signal.getsignal(signal.SIGTERM) != signal.SIG_DFL:
        yield
        return

    def terminate(number: int, _: FrameType | None) -> None:
        temporary.unlink(missing_ok=True)
        signal.signal(number, signal.SIG_DFL)
        signal.raise_signal(number)

    signal.signal(signal.SIGTERM, terminate)
    try:
        yield
    finally:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
