"""Read a large file a piece at a time, so that its size is no limit. Any other source comes as one piece."""

import gzip
from collections.abc import Generator, Iterator
from dataclasses import replace
from itertools import islice
from pathlib import Path
from typing import IO

import pyarrow as pa

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.reading.arff import is_arff
from imbalance_explorer.data.reading.decoding import CODE_PAGES, to_utf8
from imbalance_explorer.data.reading.delimited import read_blocks
from imbalance_explorer.data.reading.files import OLD_EXCEL, faults_named, read_grid
from imbalance_explorer.data.reading.frames import Frame, Parquet, read_frame
from imbalance_explorer.data.reading.unpacking import ZIP
from imbalance_explorer.data.table import Grid

CHUNK_BYTES, CHUNK_CELLS = 12_000_000, 3_000_000
_LONGEST_CELL = 10_000  # lines; a lone quote, as in 5", never closes


def read_chunks(source: Path | bytes | Frame, encoding: str | None, usual_encoding: str | None) -> Iterator[Grid]:
    """The cells of a Parquet file or of delimited text, gzipped or not, in order. Other formats are read whole."""
    if isinstance(source, Path) and source.is_file():
        with faults_named(), source.open("rb") as raw:
            is_packed = raw.peek(2).startswith(b"\x1f\x8b")
            file = gzip.GzipFile(fileobj=raw) if is_packed else raw
            head = file.read(100_000)
            if head.startswith(b"PAR1") and b"\0" in head[:1000] and not is_packed:
                if (yield from _parquet_chunks(source)):
                    return
            elif _is_delimited(head) and file.seek(CHUNK_BYTES) and file.read(1):
                file.seek(0)
                yield from _text_chunks(file, encoding, usual_encoding)
                return
    yield read_grid(source, encoding=encoding, usual_encoding=usual_encoding)


def _is_delimited(head: bytes) -> bool:
    """Whether the bytes are text that can be cut after any line feed, which UTF-16 cannot."""
    return b"\n" in head and b"\0" not in head and not head.startswith((ZIP, OLD_EXCEL)) and not is_arff(head)


def _parquet_chunks(path: Path) -> Generator[Grid, None, int]:
    rows = 0
    with pa.OSFile(str(path)) as file:
        for batch in Parquet(file).batches(CHUNK_CELLS):
            grid = read_frame(batch)
            yield replace(grid, cells=grid.cells.set_axis(grid.cells.index + rows))
            rows += len(batch)
    return rows


def _text_chunks(file: IO[bytes] | gzip.GzipFile, chosen: str | None, usual: str | None) -> Iterator[Grid]:
    guesses: list[Finding] = []

    def blocks() -> Iterator[bytes]:
        encoding, lines = chosen, 0
        while block := file.read(CHUNK_BYTES):
            rest, quotes = [], block.count(b'"')
            for line in islice(file, _LONGEST_CELL):
                rest.append(line)
                if (quotes := quotes + line.count(b'"')) % 2 == 0:
                    break
            text, found, findings = to_utf8(block + b"".join(rest), encoding, usual, lines)
            encoding, lines = found if found in CODE_PAGES else encoding, lines + text.count(b"\n")
            guesses.extend(findings)
            yield text

    for grid in read_blocks(blocks()):
        yield replace(grid, findings=(*guesses, *grid.findings))
        guesses.clear()
