"""A table as it was written (`Grid`), and once its columns have types (`Table`)."""

from dataclasses import dataclass, field
from typing import Literal, TypeAlias

import pandas as pd

from imbalance_explorer.data.findings import Finding

Kind: TypeAlias = Literal["number", "date", "time", "text"]  # a time of day or a duration is held as hours


@dataclass(frozen=True, eq=False)
class Grid:
    """Named columns of cells, indexed by the line or row that the user would find them on."""

    cells: pd.DataFrame
    findings: tuple[Finding, ...] = ()
    place: Literal["line", "row"] = "row"
    has_header: bool = True
    delimiter: str | None = None
    target: str | None = None  # where the format declares one
    nominal: frozenset[str] = frozenset()  # columns declared to be text, whatever they look like
    encoding: str | None = None  # of a text file


@dataclass(frozen=True)
class Form:
    """How a column is written, so that new rows can be read in the same way."""

    kind: Kind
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
    encoding: str | None = None
    # Those of "encoding", "decimal" and "date_order" that the file leaves open, each with the value in use.
    guesses: dict[str, str] = field(default_factory=dict, repr=False)
