"""Give each column of cells its type: numbers, dates or text."""

from collections.abc import Mapping
from dataclasses import dataclass, field, replace
from decimal import Decimal

import numpy as np
import pandas as pd
from pandas.api import types

from imbalance_explorer.data.findings import Finding
from imbalance_explorer.data.reading import dates, numerals
from imbalance_explorer.data.reading.cells import as_text, folded
from imbalance_explorer.data.table import Form, Grid, Table
from imbalance_explorer.errors import counted, quoted

_NUMBER, _DATE, _TEXT = Form("number"), Form("date"), Form("text")


@dataclass(frozen=True, eq=False)
class _Column:
    values: pd.Series
    form: Form
    findings: tuple[Finding, ...] = ()
    doubt: pd.Series = field(default_factory=pd.Series)  # cells that the other notation reads differently


def typed(grid: Grid, name: str, known: Mapping[str, Form] | None = None) -> Table:
    """Type every column, or hold it to the form that it is `known` to have had in another file."""
    known = known or {}
    cells = grid.cells.rename_axis(grid.place)
    columns = {label: _read(cells[label], known.get(label)) for label in cells}
    proven = {(column.form.kind, column.form.notation) for column in columns.values() if column.form.notation}
    for label, column in columns.items():
        if len(column.doubt):
            others = [notation for kind, notation in proven if kind == column.form.kind]
            before = known.get(label)
            notation = others[0] if len(others) == 1 else before.notation if before else None
            columns[label] = _settle(cells[label], column, before, notation, grid.delimiter)
    columns = {label: _finite(column, label) for label, column in columns.items()}
    frame = pd.DataFrame({label: column.values.array for label, column in columns.items()}, copy=False)
    findings = (*grid.findings, *(finding for column in columns.values() for finding in column.findings))
    forms = {label: column.form for label, column in columns.items()}
    return Table(name, frame, findings, forms, cells.index, grid.has_header, grid.target)


def _read(cells: pd.Series, known: Form | None = None, notation: str | None = None) -> _Column:
    kind = known.kind if known else None
    if kind is None and isinstance(cells.dtype, pd.CategoricalDtype):
        kind = "text"
    if cells.dtype == object:
        cells = cells.infer_objects()
        if cells.dtype == float:  # a workbook keeps whole numbers as floats
            cells = whole_numbers(cells)
    if types.is_any_real_numeric_dtype(cells) and kind in (None, "number"):
        return _Column(cells if isinstance(cells.dtype, np.dtype) else cells.astype(float), _NUMBER)
    if types.is_timedelta64_dtype(cells) and kind in (None, "number"):
        return _Column(cells.dt.total_seconds(), _NUMBER)
    if types.is_datetime64_any_dtype(cells) and kind in (None, "date"):
        return _Column(dates.without_zone(cells), _DATE)
    may_be_plain = kind in (None, "number") and notation != numerals.COMMA
    if may_be_plain and cells.dtype == "str" and (column := _plain(cells, cells)):
        return column
    text = as_text(cells)
    if may_be_plain and (column := _plain(cells, text)):
        return column
    for form in (_NUMBER, _DATE):
        if kind in (None, form.kind) and (column := _written(cells, text, form, known, notation)):
            return column
    return _Column(text, _TEXT) if known else _one_spelling(text, str(cells.name))


def _plain(cells: pd.Series, text: pd.Series) -> _Column | None:
    values = numerals.plain_numbers(text)
    if values is None:
        return None
    notation, doubt = numerals.plain_notation(text[_typed_in(cells)] if cells.dtype == object else text)
    return _Column(whole_numbers(values), Form("number", notation), doubt=doubt)


def _typed_in(cells: pd.Series) -> np.ndarray:
    """Mark the cells that are text. A workbook's true numbers have no notation to doubt."""
    if cells.dtype == object:
        return np.array([not isinstance(cell, float | Decimal) for cell in cells], dtype=bool)
    return np.ones(len(cells), dtype=bool)


def _written(cells: pd.Series, text: pd.Series, form: Form, known: Form | None, notation: str | None) -> _Column | None:
    """Read numbers or dates in people's notations, or return None if the column is not of that kind."""
    codes, distinct = text.factorize()
    if not (known or distinct.str.contains(r"\d").any()):
        return None
    distinct, unit = pd.Series(distinct, dtype="str"), ""
    if form.kind == "number":
        distinct, unit = numerals.strip_unit(distinct)
    readings = (numerals if form.kind == "number" else dates).readings(distinct)
    typed_in = _typed_in(cells)
    voters = np.bincount(codes[typed_in & (codes >= 0)], minlength=len(distinct)) > 0
    fits = {name: values[voters].count() for name, values in readings.items()}
    if max(fits.values()) > min(fits.values()):
        notation = max(fits, key=lambda name: fits[name])
    first, second = sorted(readings, key=lambda name: name != notation)
    values, other = readings[first].fillna(readings[second]), readings[second]

    def by_row(of_distinct: pd.Series) -> pd.Series:
        return of_distinct.reindex(codes).set_axis(text.index)

    column = by_row(values)
    strays = text[column.isna() & text.notna()]
    if not known and not _mostly(values.nunique(), column.count(), strays):
        return None
    if form.kind == "number" and not typed_in.all():
        column = column.where(typed_in, cells.mask(typed_in).astype(float))
    doubt = text[by_row(other.where(other != values)).notna() & typed_in]
    name = str(cells.name)
    findings = [_strays(name, form, strays)] if len(strays) else []
    if unit and not (known and known.unit == unit):
        said = f"Column {quoted(name)} is read as numbers, without the unit"
        findings.append(Finding("unit", f"{said} {quoted(unit)}.", name, f"{said} in its cells."))
    return _Column(
        whole_numbers(column) if form.kind == "number" else column,
        Form(form.kind, notation, unit),
        tuple(findings),
        doubt if notation is None else doubt.iloc[:0],
    )


def _mostly(distinct: int, count: int, strays: pd.Series) -> bool:
    """Tell numbers with a few words among them from categories such as 2, 3, 4 and "5more"."""
    if strays.empty:
        return True
    rare = len(strays) <= max(1, count / 100) and distinct >= 2 and count >= 4
    return rare or distinct > max(10, 4 * strays.nunique())


def _strays(name: str, form: Form, strays: pd.Series) -> Finding:
    said = (
        f"Column {quoted(name)} holds {form.kind}s, apart from {counted(len(strays), 'cell')} "
        f"read as missing, starting on {strays.index.name} {strays.index[0]:,}"
    )
    return Finding("stray", f"{said} ({quoted(strays.iloc[0])}).", name, f"{said}.")


def _settle(
    cells: pd.Series, column: _Column, known: Form | None, notation: str | None, delimiter: str | None
) -> _Column:
    """Read cells like 1,234 or 01/02/2024 in the given notation. Without one, guess and say so."""
    doubt, name = column.doubt, str(cells.name)
    example = doubt.iloc[0]
    if column.form.kind == "date":
        guess, customary = (dates.DAY_FIRST, True) if "." in example[:3] else (dates.MONTH_FIRST, False)
        advice = "write the dates as year-month-day"
    else:
        guess = numerals.COMMA if delimiter == ";" and "," in example else numerals.POINT
        customary = "," not in example and delimiter in (",", " ", None)
        advice = "save the numbers with a decimal point and no thousands separator"
    chosen = notation or guess
    if chosen not in (numerals.POINT, dates.MONTH_FIRST):  # these two are how it has been read so far
        column = _read(cells, known, chosen)
    column = replace(column, form=replace(column.form, notation=chosen))
    if notation or customary:
        return column
    where = f"Column {quoted(name)} can be read in two ways, starting on {doubt.index.name} {doubt.index[0]:,}"
    how = f"and is read {guess}; if that is wrong, {advice}."
    finding = Finding("ambiguous", f"{where} ({quoted(example)}), {how}", name, f"{where}, {how}")
    return replace(column, findings=(*column.findings, finding))


def _one_spelling(text: pd.Series, name: str) -> _Column:
    """Merge categories that look alike. Codes of one or two letters often differ in case on purpose."""
    counts = text.value_counts()
    commonest: dict[str, str] = {}
    words = [word for word in counts.index if len(word) > 2] if len(counts) <= 1000 else []
    spellings = {word: commonest.setdefault(folded(word), word) for word in words}
    odd = {word: usual for word, usual in spellings.items() if word != usual}
    if not odd:
        return _Column(text, _TEXT)
    said = f"In column {quoted(name)}, values that differ only in case or spacing are read as one"
    example = " and ".join(map(quoted, next(iter(odd.items()))))
    return _Column(text.replace(odd), _TEXT, (Finding("spelling", f"{said}, like {example}.", name, f"{said}."),))


def whole_numbers(values: pd.Series) -> pd.Series:
    """Make whole numbers integers, so that 6 and 6.0 give the same table."""
    for part in (values.to_numpy()[:100], values.to_numpy()):
        if not ((part == np.rint(part)) & (np.abs(part) < 2**53)).all():
            return values
    return values.astype(np.int64)


def _finite(column: _Column, name: str) -> _Column:
    if not types.is_float_dtype(column.values) or not (infinite := np.isinf(column.values)).any():
        return column
    message = (
        f"Column {quoted(name)} has {counted(infinite.sum(), 'infinite value')}, read as missing, "
        f"starting on {infinite.index.name} {infinite.idxmax():,}."
    )
    findings = (*column.findings, Finding("infinite", message, name))
    return replace(column, values=column.values.mask(infinite), findings=findings)
