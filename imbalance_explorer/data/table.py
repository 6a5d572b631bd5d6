"""A table as it was written (`Grid`), and once its columns have types (`Table`)."""

from dataclasses import dataclass, field
from typing import Literal

import pandas as pd

from imbalance_explorer.data.findings import Finding


@dataclass(frozen=True, eq=False)
class Grid:
    """Named columns of cells, indexed by the line or row that the user would find them on."""

    cells: pd.DataFrame
    findings: tuple[Finding, ...] = ()
    place: Literal["line", "row"] = "row"
    has_header: bool = True
    delimiter: str | None = None
    target: str | None = None  # where the format declares one


@dataclass(frozen=True)
class Form:
    """How a column is written, so that new rows can be read in the same way."""

    kind: Literal["number", "date", "text"]
    notation: str | None = None  # None where no cell tells
    unit: str = ""


@dataclass(frozen=True, eq=False)
class Table:
    """Columns of numbers, dates or text under unique names, before a target is chosen."""

    name: str
    frame: pd.DataFrame = field(repr=False)
    findings: tuple[Finding, ...] = field(repr=False)
    forms: dict[str, Form] = field(repr=False)
    lines: pd.Index = field(repr=False)  # where each row is in the source; named "line" or "row"
    has_header: bool = True
    target: str | None = None
