"""Weka's ARFF, and KEEL's .dat, which borrows its header."""

import re
from dataclasses import replace

import arff
import pandas as pd

from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.delimited import parse_rows, plain_csv
from imbalance_explorer.data.reading.layout import tidy, unique_names
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError

_FLAGS = re.IGNORECASE | re.MULTILINE
_ATTRIBUTE = r"""^[ \t]*@attribute\s+('[^']*'|"[^"]*"|[^\s{]+)"""
_ONLY_KEEL = r"^\s*@(in|out)puts?\b|^\s*@attribute.*\s(real|integer)\s*\["


def is_arff(text: bytes) -> bool:
    return re.match(rb"(?:\s*+%.*+)*+\s*+@relation\b", text, re.IGNORECASE) is not None


def read_arff(text: bytes, name: str) -> Grid:
    marker = re.search(rb"^[ \t]*@data\b.*\n\s*\S", text, _FLAGS)
    if marker is None:
        raise DataError("The file has no rows of data: nothing follows an @data line.")
    header = text[: marker.start()].decode()
    attributes = re.findall(rf"{_ATTRIBUTE}\s*(\{{?)", header, _FLAGS)
    if not attributes:
        raise DataError("The file has no @attribute lines.")
    check_shape(text.count(b"\n", marker.end()), len(attributes))
    names = [name.strip("'\"") for name, _ in attributes]
    if name.lower().endswith(".dat") or re.search(_ONLY_KEEL, header, _FLAGS):
        grid = _keel(text, header, names)
    else:
        grid = _arff(header, text[marker.start() :].decode(), names)
    nominal = [name for name, (_, brace) in zip(grid.cells, attributes, strict=True) if brace]
    return replace(grid, cells=grid.cells.astype(dict.fromkeys(nominal, "category")))


def _keel(text: bytes, header: str, names: list[str]) -> Grid:
    cells, findings = parse_rows(plain_csv(text, ","), ",", len(names), header.count("\n") + 1)
    output = re.search(r"^\s*@outputs?\s+(.*\S)", header, _FLAGS)
    target = output[1] if output and output[1] in names else names[-1]
    return tidy(Grid(cells, findings, "line", delimiter=",", target=target), names)


def _arff(header: str, data: str, given: list[str]) -> Grid:
    # liac-arff refuses dates, and cuts the fraction off an "integer", which to Weka is any number.
    header = re.sub(rf"({_ATTRIBUTE})[ \t]+date\b.*", r"\1 string", header, flags=_FLAGS)
    header = re.sub(rf"({_ATTRIBUTE})[ \t]+integer\b.*", r"\1 numeric", header, flags=_FLAGS)
    try:
        rows = arff.loads(header + data)["data"]
    except arff.ArffException as error:
        raise DataError(f"The ARFF file has a fault: {error}") from None
    names, findings = unique_names(given)
    return Grid(pd.DataFrame(rows, index=range(1, len(rows) + 1), columns=names), tuple(findings))
