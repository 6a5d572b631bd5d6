"""Weka's ARFF, and KEEL's .dat, which borrows its header."""

import re
from dataclasses import dataclass, replace
from datetime import date

import pandas as pd

from imbalance_explorer.arrays import TEXT
from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.limits import check_shape
from imbalance_explorer.data.reading.delimited import parse_rows, plain_csv
from imbalance_explorer.data.reading.layout import tidy, unique_names
from imbalance_explorer.data.reading.numerals import plain_numbers
from imbalance_explorer.data.table import Grid
from imbalance_explorer.errors import DataError, counted, quoted

_FLAGS = re.IGNORECASE | re.MULTILINE
_ONLY_KEEL = r"^\s*@(in|out)puts?\b|^\s*@attribute.*\s(real|integer)\s*\["
# As in Weka, commas and white space both separate, and % starts a comment anywhere outside quotes.
_TOKEN = re.compile(r"""'(?:[^'\\]|\\.)*'|"(?:[^"\\]|\\.)*"|%.*|[{}]|[^\0- ,{}%]+""")
_ESCAPES = {"n": "\n", "r": "\r", "t": "\t"}
_NUMERIC = ("numeric", "real", "integer")
# The letters of Java's SimpleDateFormat. A run of one letter takes the longest key that it starts with.
_DATE_FIELDS = {
    **{"yyy": "%Y", "yy": "%y", "y": "%Y", "MMMM": "%B", "MMM": "%b", "M": "%m", "d": "%d", "D": "%j"},
    **{"EEEE": "%A", "E": "%a", "H": "%H", "h": "%I", "a": "%p", "m": "%M", "s": "%S", "S": "%f"},
    **{"z": "%Z", "Z": "%z", "X": "%z"},
}


@dataclass(frozen=True)
class _Attribute:
    name: str
    type: str  # in lower case, and "{" for a nominal one
    details: list[str]  # a nominal's values, or a date's format

    @property
    def zero(self) -> str:
        """What a sparse row means by leaving the attribute out."""
        return self.details[0] if self.type == "{" and self.details else "0" if self.type in _NUMERIC else "?"


def is_arff(text: bytes) -> bool:
    return re.match(rb"(?:\s*+%.*+)*+\s*+@relation\b", text, re.IGNORECASE) is not None


def read_arff(text: bytes, name: str) -> Grid:
    marker = re.search(rb"^[ \t]*@data\b.*\n(?=\s*\S)", text, _FLAGS)
    if marker is None:
        raise DataError("The file has no rows of data: nothing follows an @data line.")
    header = text[: marker.start()].decode()
    attributes = [_attribute(line) for line in re.findall(r"^[ \t]*@attribute\s(.*)", header, _FLAGS)]
    if not attributes:
        raise DataError("The file has no @attribute lines.")
    check_shape(text.count(b"\n", marker.end()), len(attributes))
    if name.lower().endswith(".dat") or re.search(_ONLY_KEEL, header, _FLAGS):
        grid = _keel(text, header, [attribute.name for attribute in attributes])
    else:
        grid = _weka(text[marker.end() :].decode(), header.count("\n") + 2, attributes)
    nominal = (name for name, attribute in zip(grid.cells, attributes, strict=False) if attribute.type == "{")
    return replace(grid, nominal=frozenset(nominal))


def _keel(text: bytes, header: str, names: list[str]) -> Grid:
    cells, findings = parse_rows(plain_csv(text, ","), ",", len(names), header.count("\n") + 1)
    output = re.search(r"^\s*@outputs?\s+(.*\S)", header, _FLAGS)
    target = output[1] if output and output[1] in names else names[-1]
    return tidy(Grid(cells, findings, "line", delimiter=",", target=target), names)


def _tokens(line: str) -> list[str]:
    tokens = _TOKEN.findall(line)
    return tokens[:-1] if tokens and tokens[-1].startswith("%") else tokens


def _unquoted(token: str) -> str:
    if len(token) < 2 or token[0] not in "'\"" or token[-1] != token[0]:
        return token
    return re.sub(r"\\(.)", lambda match: _ESCAPES.get(match[1], match[1]), token[1:-1])


def _attribute(line: str) -> _Attribute:
    tokens = _tokens(line)
    if len(tokens) < 2:
        raise DataError(f"The attribute {quoted(line)} has no type.")
    name, declared, *details = tokens
    return _Attribute(_unquoted(name), declared.lower(), [_unquoted(token) for token in details if token != "}"])


def _weka(data: str, first_line: int, attributes: list[_Attribute]) -> Grid:
    rows, weighted = {}, 0
    zeros = [attribute.zero for attribute in attributes]
    for line, written in enumerate(data.split("\n"), first_line):
        if not (tokens := _tokens(written)):
            continue
        if len(tokens) > 3 and (tokens[-3], tokens[-1]) == ("{", "}"):
            weighted += tokens[-2] not in ("1", "1.0")
            del tokens[-3:]
        rows[line] = _dense(tokens, zeros, line) if tokens[0] == "{" else tokens
        if len(rows[line]) != len(attributes):
            raise DataError(f"There are {counted(len(tokens), 'value')} on line {line:,}, not {len(attributes)}.")
    if not rows:
        raise DataError("The file has no rows of data.")
    names, findings = unique_names(attribute.name for attribute in attributes)
    cells = pd.DataFrame(list(rows.values()), index=list(rows), dtype=TEXT)
    columns = {name: _column(cells[j], attributes[j]) for j, name in enumerate(names)}
    if weighted:
        message = f"The file gives weights to {counted(weighted, 'row')}. They are not used: each row counts once."
        findings.append(Finding("weights", message))
    return Grid(pd.DataFrame(columns), tuple(findings), "line")


def _dense(tokens: list[str], zeros: list[str], line: int) -> list[str]:
    row, places, values = zeros.copy(), tokens[1:-1:2], tokens[2:-1:2]
    if tokens[-1] != "}" or len(places) != len(values) or not all(j.isdecimal() and int(j) < len(row) for j in places):
        raise DataError(f"The sparse row on line {line:,} is not pairs of an attribute's position and a value.")
    for j, value in zip(places, values, strict=True):
        row[int(j)] = value
    return row


def _column(tokens: pd.Series, attribute: _Attribute) -> pd.Series:
    text = tokens.mask(tokens == "?")
    if text.str.match("['\"]", na=False).any():
        text = text.map({token: _unquoted(token) for token in text.dropna().unique()}).astype(TEXT)
    if attribute.type in _NUMERIC:
        values = plain_numbers(text)
        values, wanted = pd.to_numeric(text, errors="coerce") if values is None else values, "a number"
    elif attribute.type == "{":
        values, wanted = text.where(text.isin(attribute.details)), "one of its declared values"
    elif attribute.type == "date" and attribute.details:
        values, wanted = _dates(text, attribute.details[0]), f"a date like {quoted(attribute.details[0])}"
    elif attribute.type in ("date", "string"):
        return text
    else:
        raise DataError(f"The attribute {quoted(attribute.name)} is {quoted(attribute.type)}, which cannot be read.")
    if len(faults := text[values.isna() & text.notna() & (text != "NaN")]):
        raise DataError(
            f"The attribute {quoted(attribute.name)} has {quoted(faults.iloc[0])} on line {faults.index[0]:,}, "
            f"which is not {wanted}."
        )
    return values


def _dates(text: pd.Series, java_format: str) -> pd.Series:
    def translated(part: re.Match[str]) -> str:
        if part[0].startswith("'"):
            return part[0][1:-1].replace("%", "%%") or "'"
        return next((code for key, code in _DATE_FIELDS.items() if part[0].startswith(key)), f"%{part[0]}")

    pattern = re.sub(r"'[^']*'|([A-Za-z])\1*|%", translated, java_format)
    try:
        values = pd.to_datetime(text, format=pattern, errors="coerce", utc=True)
    except (ValueError, re.error):
        raise DataError(f"The date format {quoted(java_format)} cannot be read. Use yyyy-MM-dd.") from None
    if "%y" in pattern:  # Java takes the century that ends 20 years from now
        values = values.mask(values.dt.year > date.today().year + 20, values - pd.DateOffset(years=100))
    return values
