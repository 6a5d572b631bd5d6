"""Where results go, and how the process ends."""

import os
import sys
from collections.abc import Callable, Iterable, Iterator
from contextlib import contextmanager
from typing import TYPE_CHECKING, NoReturn

from imbalance_explorer.errors import InputError

if TYPE_CHECKING:
    import pandas as pd


def exit_now(status: int) -> NoReturn:
    """Python would wait for the worker threads, and nothing can interrupt a compiled loop in one."""
    sys.stdout.flush()
    os._exit(status)


@contextmanager
def csv_output(path: str | None, inputs: Iterable[str | None]) -> Iterator[Callable[[Iterable["pd.DataFrame"]], None]]:
    """Check the path before the work, and write it whole or not at all."""
    from imbalance_explorer.export import whole_file, write_chunks

    if path is None:
        yield lambda chunks: write_chunks(chunks, sys.stdout.buffer)
        sys.stdout.buffer.flush()
        return
    if path.lower().endswith((".xlsx", ".xls", ".ods", ".parquet", ".gz", ".zip")):
        raise InputError(f'Cannot write "{path}": the output is CSV, which Excel opens too. End its name in .csv.')
    with whole_file(path, filter(None, inputs)) as temporary:

        def write(chunks: Iterable["pd.DataFrame"]) -> None:
            with temporary.open("wb") as file:
                write_chunks(chunks, file, temporary.parent)

        yield write
